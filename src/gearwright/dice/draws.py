"""The draws that several games share. Each has a reader and a distribution."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from gearwright.core.forecast import BARELY_POSSIBLE
from gearwright.core.result import Die
from gearwright.core.wording import counted
from gearwright.dice.arrays import Chances, np
from gearwright.dice.table import Hand, Reading, Spread

T = TypeVar("T")
# Dice that can add dice for ever are cut off where less than this much chance is left.
TOLERANCE = 1e-12


@dataclass(frozen=True, slots=True)
class Face:
    """One die, with a bonus added. The summary is the total."""

    sides: int
    bonus: int = 0

    def read(self, hand: Hand) -> Reading[int]:
        (face,) = hand.roll(1, self.sides)
        total = face + self.bonus
        sign = "−" if self.bonus < 0 else "+"
        text = f"{face} {sign} {abs(self.bonus)} = {total}" if self.bonus else ""
        return Reading(total, (Die(face, self.sides),), text)

    def distribution(self) -> Mapping[int, float]:
        return dict.fromkeys(range(1 + self.bonus, self.sides + 1 + self.bonus), 1 / self.sides)


@dataclass(frozen=True, slots=True)
class Bands(Generic[T]):
    """One die whose faces fall into a few results, such as miss, hit and threat.

    `results` has one entry for each face. Coarse summaries keep the odds quick.
    """

    results: tuple[T, ...]
    bonus: int = 0

    def read(self, hand: Hand) -> Reading[T]:
        total, dice, text = Face(len(self.results), self.bonus).read(hand)
        result = self.results[total - self.bonus - 1]
        return Reading(result, dice, f"{text}: {result}" if text else str(result))

    def distribution(self) -> Mapping[T, float]:
        return {result: n / len(self.results) for result, n in Counter(self.results).items()}


@dataclass(frozen=True, slots=True)
class Successes:
    """A pool in which each face of `at_least` or more is a success.

    Each face of `again` or more adds a die, without limit. With `rote`, the failed dice of the
    first pool are rolled once more. Faces come in that order: pool, re-rolls, added dice.
    """

    count: int
    sides: int
    at_least: int
    again: int | None = None
    rote: bool = False

    def read(self, hand: Hand) -> Reading[int]:
        dice = self._roll(hand, self.count, "")
        if self.rote:
            dice = [die._replace(mark="dropped") if die.mark == "miss" else die for die in dice]
            dice += self._roll(hand, sum(die.mark == "dropped" for die in dice), "re-rolled")
        latest = dice
        while self.again and (more := sum(die.face >= self.again for die in latest)):
            latest = self._roll(hand, more, "added")
            dice = dice + latest
        successes = sum(die.mark == "hit" for die in dice)
        return Reading(successes, tuple(dice), counted(successes, "success", "successes"))

    def _roll(self, hand: Hand, count: int, handful: str) -> list[Die]:
        return [
            Die(face, self.sides, "hit" if face >= self.at_least else "miss", bool(handful))
            for face in (hand.roll(count, self.sides, handful) if count > 0 else ())
        ]

    def distribution(self) -> Mapping[int, float]:
        pool = _pool(max(0, self.count), self.sides, self.at_least, self.again, self.rote).tolist()
        uncertain = 1 < self.at_least <= self.sides
        spread = Spread(enumerate(pool))
        if min(pool) < BARELY_POSSIBLE:
            # Where every count can happen, so can one whose chance a float cannot hold.
            least = BARELY_POSSIBLE if uncertain and not self.again else 0.0
            spread = Spread({n: max(p, least) for n, p in spread.items() if p or least})
        spread.whole = not self.again or self.again > self.sides or self.count <= 0
        return spread


@lru_cache(maxsize=2048)
def _pool(count: int, sides: int, at_least: int, again: int | None, rote: bool) -> Chances:
    if count <= 1:
        return _die(sides, at_least, again, rote) if count else np.ones(1)
    half = _pool(count // 2, sides, at_least, again, rote)
    pool = np.convolve(half, _pool(count - count // 2, sides, at_least, again, rote))
    return _cut(pool) if again else pool


def _die(sides: int, at_least: int, again: int | None, rote: bool) -> Chances:
    """The successes from one die and from all that it adds. A face that adds a die succeeds."""
    hit = min(1.0, max(0.0, (sides - at_least + 1) / sides))
    adds = max(0.0, (sides - again + 1) / sides) if again else 0.0
    exactly_one = hit - adds + adds * (1 - hit)
    depth = int(np.log(TOLERANCE**2) / np.log(adds)) + 1 if adds else 1
    die = np.concatenate([[1 - hit], exactly_one * adds ** np.arange(depth)])
    if rote:
        die = np.concatenate([[die[0] ** 2], die[1:] * (1 + die[0])])
    return _cut(die) if again else die


def _cut(chances: Chances) -> Chances:
    # Far below the tolerance, so that the cuts of a thousand dice together stay within it.
    left = chances[::-1].cumsum()
    return chances[: len(chances) - int(left.searchsorted(TOLERANCE * 1e-4))]
