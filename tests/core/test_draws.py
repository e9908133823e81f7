"""Each draw's reader and distribution, against brute force and Icepool."""

from collections import Counter
from fractions import Fraction

import icepool
import pytest

from gearwright.dice.draws import Bands, Face, Successes
from gearwright.dice.live import LiveTable
from gearwright.dice.sources import DiceWanted, Generated, Typed


def brute_force(draw, most_dice):
    """Read every sequence of faces, up to a length. Gives the chances, and what was cut off."""
    chances, waiting, cut = Counter(), [((), Fraction(1))], 0
    while waiting:
        faces, chance = waiting.pop()
        try:
            chances[LiveTable(Typed(faces)).draw("", draw)] += chance
        except DiceWanted as wanted:
            if len(faces) == most_dice:
                cut += chance
            else:
                waiting += [((*faces, n + 1), chance / wanted.sides) for n in range(wanted.sides)]
    return chances, float(cut)


@pytest.mark.parametrize(
    "draw",
    [
        Face(6),
        Face(20, -3),
        Bands(("miss",) * 3 + ("hit",) * 2 + ("threat",), 4),
        Successes(0, 6, 5),
        Successes(4, 6, 5),
        Successes(3, 6, 2),
        Successes(2, 4, 3, rote=True),
        Successes(2, 4, 3, again=4),
        Successes(2, 4, 3, again=4, rote=True),
    ],
    ids=repr,
)
def test_the_distribution_is_what_the_reader_gives(draw):
    chances, cut = brute_force(draw, 9)
    assert cut < 0.002
    spread = draw.distribution()
    for value in {*chances, *spread}:
        assert -1e-12 <= spread.get(value, 0) - chances[value] <= cut + 1e-12


def assert_same(draw, die):
    spread = draw.distribution()
    for value in {*spread, *die}:
        assert spread.get(value, 0) == pytest.approx(float(die.probability(value)), abs=1e-12)


def test_plain_draws_match_icepool():
    assert_same(Face(20, 4), icepool.d20 + 4)
    assert_same(Bands((0, 0, 0, 1, 1, 2)), icepool.Die([0, 0, 0, 1, 1, 2]))
    assert_same(Successes(30, 6, 5), 30 @ icepool.d6.map(lambda face: int(face >= 5)))


@pytest.mark.parametrize("again", [8, 9, 10])
@pytest.mark.parametrize("rote", [False, True])
def test_added_and_rerolled_dice_match_icepool(again, rote):
    faces = [0] * 7 + [1 + icepool.Again if face >= again else 1 for face in (8, 9, 10)]
    die = icepool.Die(faces, again_depth=30)
    die = die.map(lambda successes: successes or die) if rote else die
    assert_same(Successes(5, 10, 8, again, rote), 5 @ die)


def test_a_seed_gives_the_same_faces_in_every_python():
    table = LiveTable(Generated(1))
    assert list(table.roll(8, 6)) == [1, 6, 5, 2, 3, 3, 4, 5]


def test_the_operating_system_gives_every_face_and_no_other():
    assert set(LiveTable(Generated()).roll(2000, 6)) == {1, 2, 3, 4, 5, 6}
