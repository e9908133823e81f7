"""The d10 pool and the chance die, against worked faces, brute force and Icepool."""

from collections import defaultdict

import icepool
import pytest

from gearwright import BadInput, nwod
from gearwright.dice.chance_die import DRAMATIC, ChanceDie


@pytest.mark.parametrize(
    ("inputs", "faces", "outcome", "successes"),
    [
        ({"pool": 2}, "8,10,5", "success", 2),
        ({"pool": 1}, "10,10,10,3", "success", 3),
        ({"pool": 2}, "1,1", "failure", 0),
        ({"pool": 5}, "8,8,9,9,8", "exceptional", 5),
        ({"pool": 2, "again": 9}, "9,8,8", "success", 3),
        ({"pool": 2, "again": 8}, "8,7,7", "success", 1),
        ({"pool": 2, "rote": True}, "10,2,10,3,4", "success", 2),
        ({"pool": 0}, "1", "dramatic_failure", 0),
        ({"pool": -3}, "9", "failure", 0),
        ({"pool": 0}, "10,1", "success", 1),
        ({"pool": 0, "again": 8}, "10,9", "success", 1),
        ({"pool": 0, "rote": True}, "1", "dramatic_failure", 0),
        ({"pool": 0, "rote": True}, "5,1", "failure", 0),
        ({"pool": 0, "rote": True}, "5,10,4", "success", 1),
        ({"pool": -1, "willpower": 1}, "8,1", "success", 1),
        ({"pool": 2, "modifiers": ["Darkness=-2"]}, "8", "failure", 0),
    ],
)
def test_faces(inputs, faces, outcome, successes):
    result = nwod.Check(**inputs).roll(dice=faces)
    assert (result.outcome, result.successes) == (outcome, successes)


def test_an_added_die_is_asked_for():
    with pytest.raises(BadInput, match="1d10"):
        nwod.Check(pool=1).roll(dice="10")


class Scripted:
    def __init__(self, faces):
        self.faces = iter(faces)

    def roll(self, count, sides, handful=""):
        return [next(self.faces)]


@pytest.mark.parametrize("rote", [False, True])
def test_the_chance_die_agrees_with_every_way_to_read_it(rote):
    die, chances, waiting = ChanceDie(10, rote), defaultdict(float), [()]
    while waiting:
        faces = waiting.pop()
        try:
            chances[die.read(Scripted(faces)).value] += 0.1 ** len(faces)
        except StopIteration:
            waiting += [(*faces, face) for face in range(1, 11) if len(faces) < 20]
    spread = die.distribution()
    for value in spread.keys() | chances.keys():
        assert spread.get(value, 0) == pytest.approx(chances[value], abs=1e-14)
    assert spread[DRAMATIC] == 0.1


def chain(at_least, again):
    die = icepool.d10.map(lambda face: int(face >= at_least))
    for _ in range(14):
        die = icepool.Die([1 + die if f >= again else int(f >= at_least) for f in range(1, 11)])
    return die


def outcomes(successes):
    named = successes.map(
        lambda n: {DRAMATIC: "dramatic_failure", 0: "failure"}.get(
            n, "exceptional" if n >= 5 else "success"
        )
    )
    return {name: float(named.probability(name)) for name in named.outcomes()}


@pytest.mark.parametrize("rote", [False, True])
@pytest.mark.parametrize("again", [8, 9, 10])
@pytest.mark.parametrize("pool", [0, 1, 6])
def test_odds_agree_with_icepool(pool, again, rote):
    die = chain(8, again) if pool else chain(10, 10)
    if pool:
        expected = pool @ (die.reroll([0], depth=1) if rote else die)
    else:
        expected = icepool.Die([DRAMATIC, *[die if rote else 0] * 8, 1 + die])
    odds = nwod.Check(pool=pool, again=again, rote=rote).odds().odds
    assert odds == pytest.approx(outcomes(expected), rel=1e-9)
