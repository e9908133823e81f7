"""The sets draw, against every hand and against Icepool."""

from collections import Counter
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright.dice.sets import MOST_DICE, Set, Sets, sets_in
from gearwright.systems.reign.checks import Widest
from gearwright.systems.reign.days import Job
from gearwright.systems.reign.game import GAME

BOOK = GAME.rulebook()
RANKINGS = [Widest(), Job(4, "routine", BOOK), Job(4, "routine", BOOK, "highest")]


class Holding:
    def __init__(self, faces, answer=None):
        self.faces, self.answer, self.options = faces, answer, None

    def roll(self, count, sides, handful=""):
        assert (count, sides) == (len(self.faces), 10)
        return self.faces

    def choose(self, question, options, default):
        self.options = options
        return default if self.answer is None else self.answer


def best_by_trial(draw, faces):
    """Put the special die down on every face that it may show, and look at all the sets."""
    specials = (
        [[draw.fixed]] if draw.fixed else [[n] for n in range(1, 11)] if draw.master else [[]]
    )
    hands = [[*faces, *special] for special in specials]
    found = [
        Set(hand.count(face), face)
        for hand in hands
        for face in hand
        if hand.count(face) > 1 and face >= draw.difficulty
    ]
    return max(found, key=draw.ranking.rank, default=None)


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize(
    "options",
    [{}, {"master": True}, {"fixed": 7}, {"master": True, "fixed": 2}, {"difficulty": 6}],
)
@pytest.mark.parametrize("count", [0, 1, 3])
def test_the_distribution_is_that_of_reading_every_hand(count, options, ranking):
    draw = Sets(count, ranking, **options)
    hands = product(range(1, 11), repeat=count)
    read = Counter(draw.read(Holding(faces)).value for faces in hands)
    assert draw.distribution() == {found: n / 10**count for found, n in read.items()}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    faces=st.lists(st.integers(1, 10), max_size=10),
    ranking=st.sampled_from(RANKINGS),
    master=st.booleans(),
    fixed=st.none() | st.integers(1, 10),
    difficulty=st.integers(1, 10),
)
def test_reading_finds_the_best_set(faces, ranking, master, fixed, difficulty):
    draw = Sets(len(faces), ranking, master, fixed, difficulty)
    assert draw.read(Holding(faces)).value == best_by_trial(draw, faces)


class BestSet(icepool.MultisetEvaluator):
    """The widest set, then the highest, with `extra` dice joining it."""

    def __init__(self, extra):
        self.extra = extra

    def next_state(self, state, *arguments):
        face, count = arguments[-2:]
        width = count + self.extra
        return max(state or (0, 0), (width, face) if width > 1 else (0, 0))


@pytest.mark.parametrize(("count", "master"), [(6, False), (10, False), (9, True)])
def test_large_pools_agree_with_icepool(count, master):
    theirs = BestSet(int(master)).evaluate(icepool.d10.pool(count))
    expected = {
        Set(*found) if found[0] else None: ways / theirs.denominator()
        for found, ways in theirs.items()
    }
    assert Sets(count, Widest(), master).distribution() == pytest.approx(expected, rel=1e-12)


def test_the_largest_pool_does_not_overflow():
    chances = Sets(MOST_DICE, Widest()).distribution()
    assert sum(chances.values()) == pytest.approx(1)
    assert chances[Set(MOST_DICE, 1)] == 1 / 10**MOST_DICE


def test_every_set_is_offered_best_first_and_the_answer_is_taken():
    hand = Holding([8, 5, 4, 4, 3, 3, 3, 1], answer=2)
    reading = Sets(8, Widest(), master=True, ask=True).read(hand)
    assert [option[:3] for option in hand.options] == ["4x3", "3x4", "2x8", "2x5", "2x1"]
    assert reading.value == Set(2, 8)
    assert reading.text == "2x8, with the Master Die set to 8"
    assert [die.face for die in reading.dice if die.mark == "hit"] == [8]


def test_sets_that_are_too_low_are_named():
    reading = Sets(4, Widest(), difficulty=7).read(Holding([2, 2, 6, 6]))
    assert (reading.value, reading.text) == (None, "2x6 and 2x2, below Difficulty 7")
    assert sets_in([1, 9, 1, 9, 1]) == [Set(3, 1), Set(2, 9)]
