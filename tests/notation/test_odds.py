"""The odds of notation, against brute force, Icepool and exact fractions."""

import json
import math
import operator
from collections import defaultdict

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright.core.errors import BadInput
from gearwright.dice.notation import parse
from gearwright.engine.roll import Roll


class OutOfFaces(Exception):
    pass


class Scripted:
    def __init__(self, faces):
        self.faces = list(faces)

    def roll(self, count, sides, handful=""):
        if count > len(self.faces):
            raise OutOfFaces(sides)
        return [self.faces.pop(0) for _ in range(count)]


def every_roll(expression, floor):
    """The reader's totals over every run of faces, and the chance of those too long to follow."""
    chances, lost, waiting = defaultdict(float), 0.0, [((), 1.0)]
    while waiting:
        faces, chance = waiting.pop()
        try:
            chances[expression.read(Scripted(faces)).value] += chance
        except OutOfFaces as wanted:
            (sides,) = wanted.args
            if chance < floor:
                lost += chance
            else:
                waiting += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances, lost


@pytest.mark.parametrize(
    "text",
    [
        *("3d4", "0d6", "d1", "2d4-d6", "(d4-2)*(d4-3)", "d4*1000000+d6", "-(d4+1)*2"),
        *("4d4kh2", "4d4kl3", "3d4dh3", "3d4kh3", "3d1kh2", "4d4kh2>=3", "4d4kl2<=1"),
        *("3d4>=3", "3d4<=2", "3d4cs=2", "3d4>=1", "3d4kh2cs=2"),
        *("2d4!", "2d4x1", "2d4>=3!", "2d4x1cs>=3", "d6x>=5cs>=6", "3-d4!"),
        *("2d4ro1", "2d4ro<=4", "3d3ro>=2kl2", "2d4rr1", "3d4rr2kh1", "2d4ro1cs>=3", "2d4x<=1"),
        *("3dF", "3dFkh2", "3dFkl1-1", "3dF>=0", "3dF<=-1", "d4[a]+(d4+1)[b]"),
        *("d4+1>=d6", "(2d4)<5", "(d4)=d3", "(d4)!=2", "(d4)>4", "(d4+1>=3)*d6"),
        *("max(d4, d6-2, 2)", "min(2d4, 5)", "max(d6!, d4)", "min(d4!, 6)"),
        *("(d6-4)/2 rounded up", "(d6-4)/-d3 rounded down", "12/d4 rounded up"),
    ],
)
def test_the_reader_and_the_distribution_agree(text):
    expression = parse(text)
    read, lost = every_roll(expression, 1e-7)
    stated = expression.distribution()
    assert lost < 1e-3
    assert read.keys() <= stated.keys()
    for total, chance in stated.items():
        assert read.get(total, 0) - 1e-12 <= chance <= read.get(total, 0) + lost + 1e-12
    if not lost:
        assert (expression.minimum, expression.maximum) == (min(read), max(read))
        assert stated.keys() == read.keys()


@st.composite
def pools(draw):
    count, sides = draw(st.integers(1, 5)), draw(st.integers(2, 8))
    face, kept = draw(st.integers(1, sides)), draw(st.integers(1, count))
    die, dice = icepool.d(sides), f"{count}d{sides}"
    hit = die.map(lambda n: int(n >= face))
    once = icepool.Die([die if n <= face else n for n in die])

    def exploding(score):
        chain = icepool.Die([0])
        for _ in range(int(36 / math.log2(sides))):
            chain = icepool.Die([score(n) + (chain if n == sides else 0) for n in die])
        return min(count, 2) @ chain

    options = {
        dice: lambda: count @ die,
        f"{dice}kh{kept}": lambda: die.highest(count, kept),
        f"{dice}kl{kept}": lambda: die.lowest(count, kept),
        f"{dice}dl{count - kept}": lambda: die.highest(count, kept),
        f"{dice}>={face}": lambda: count @ hit,
        f"{min(count, 2)}d{sides}!": lambda: exploding(int),
        f"{min(count, 2)}d{sides}>={face}!": lambda: exploding(lambda n: int(n >= face)),
        f"{dice}ro<={face}kh{kept}": lambda: once.highest(count, kept),
        f"{dice}ro<={face}": lambda: count @ once,
        f"{dice}rr{face}kl{kept}": lambda: die.reroll([face], depth="inf").lowest(count, kept),
        f"{count}dFkh{kept}": lambda: icepool.Die([-1, 0, 1]).highest(count, kept),
        str(face): lambda: icepool.Die([face]),
    }
    text = draw(st.sampled_from(list(options)))
    return text, options[text]()


def joined(parts):
    forms = {
        "({})+({})": operator.add,
        "({})-({})": operator.sub,
        "({})*({})": operator.mul,
        "max({}, {})": icepool.highest,
        "min({}, {})": icepool.lowest,
        "({})>=({})": lambda a, b: (a - b).map(lambda gap: int(gap >= 0)),
        "({})=({})": lambda a, b: (a - b).map(lambda gap: int(gap == 0)),
        "({})/max({}, 2) rounded down": lambda a, b: a // icepool.highest(b, 2),
        "({})/min({}, -3) rounded up": lambda a, b: -(-a // icepool.lowest(b, -3)),
    }
    return st.builds(
        lambda a, form, b: (form.format(a[0], b[0]), forms[form](a[1], b[1])),
        parts,
        st.sampled_from(list(forms)),
        parts,
    )


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.recursive(pools(), joined, max_leaves=3))
def test_generated_expressions_match_icepool(generated):
    text, die = generated
    expression = parse(text)
    ours, ways = expression.distribution(), die.denominator()
    theirs = {total: count / ways for total, count in die.items()}
    assert max(abs(ours.get(n, 0) - theirs.get(n, 0)) for n in {*ours, *theirs}) < 1e-9
    assert parse(str(expression)) == expression


def test_known_answers():
    ability = Roll("4d6kh3").odds()
    assert ability.mean == pytest.approx(15869 / 1296)
    assert ability.odds["18"] == pytest.approx(21 / 1296)
    assert ability.answer == "Averages 12.24; at least 9 times in 10 it is from 7 to 17."
    assert Roll("3d6!").odds().mean == 12.6
    assert Roll("100d20").odds().mean == 1050
    assert json.loads(json.dumps(Roll("0d6").odds().to_json()))["odds"] == {"0": 1}


@pytest.mark.parametrize("total", [1600, 2000, 3000, 3500, 5400])
def test_the_far_tails_of_a_thousand_dice_are_true(total):
    ways = sum(
        (-1) ** n * math.comb(1000, n) * math.comb(total - 6 * n - 1, 999)
        for n in range((total - 1000) // 6 + 1)
    )
    odds = Roll("1000d6").odds().odds
    assert odds.get(str(total), 0) == pytest.approx(ways / 6**1000, rel=1e-9, abs=1e-299)
    assert min(odds.values()) > 0


def test_a_likely_total_is_not_called_certain():
    odds = Roll("1000d6kh1").odds().odds
    assert odds["6"] < 1
    assert odds["5"] == pytest.approx((5**1000 - 4**1000) / 6**1000, rel=1e-9, abs=0)


def test_a_test_gives_its_chance():
    assert Roll("1d20+13>=19").odds().answer == "The test holds 75.0% of the time."
    assert Roll("1d20+1>=2").odds().odds == {"1": 1}
    assert Roll("(1d6!)>=900").odds().answer == "The test holds <0.1% of the time."
    assert Roll("(300d6)>=1800").odds().odds["1"] == pytest.approx(6.0**-300, rel=1e-9, abs=0)


def test_a_roll_has_no_deadline():
    with pytest.raises(BadInput, match="within"):
        Roll("d6").odds(within=3)
