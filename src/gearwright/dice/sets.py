"""The One-Roll Engine's draw: a pool of d10s, of which the player picks one set of equal faces."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import comb
from typing import NamedTuple, Protocol

from gearwright.core.result import Die
from gearwright.core.wording import listed
from gearwright.dice.arrays import np
from gearwright.dice.table import Hand, Reading

SIDES = 10
FACES = range(1, SIDES + 1)
# Hands are counted in 64-bit integers, which hold those of up to 18 dice.
MOST_DICE = 18


class Set(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


class Ranking(Protocol):
    """What the player is after. It is hashable."""

    def rank(self, found: Set) -> tuple[float, ...]:
        """Greater is better. No two sets tie, and a wider set of one height is never worse."""

    def worth(self, found: Set) -> str:
        """What the set would give, in words."""


def sets_in(faces: Iterable[int]) -> list[Set]:
    """The sets among these faces, widest first."""
    return sorted((Set(n, face) for face, n in Counter(faces).items() if n > 1), reverse=True)


@dataclass(frozen=True, slots=True)
class Sets:
    """`count` rolled dice and at most one special die. The summary is the set picked, or None.

    A `master` die joins whichever set is picked, unless it is `fixed` to a face. A fixed die that
    is no master is an Expert Die. With `ask`, the ranking only suggests a set.
    """

    count: int
    ranking: Ranking
    master: bool = False
    fixed: int | None = None
    difficulty: int = 1
    ask: bool = False

    def offer(self, face: int, rolled: int) -> Set | None:
        """The set that a face makes when that many rolled dice show it."""
        width = rolled + (face == self.fixed if self.fixed else self.master)
        return Set(width, face) if width > 1 and face >= self.difficulty else None

    def special_face(self, picked: Set | None) -> int | None:
        """What the special die shows once a set is picked."""
        return self.fixed or (picked.height if picked and self.master else None)

    def read(self, hand: Hand) -> Reading[Set | None]:
        faces = hand.roll(self.count, SIDES)
        offers = filter(None, (self.offer(face, n) for face, n in Counter(faces).items()))
        ranked = sorted(offers, key=self.ranking.rank, reverse=True)
        picked = ranked[0] if ranked else None
        if ranked and self.ask:
            options = [f"{found}: {self.ranking.worth(found)}" for found in ranked]
            free = self.master and not self.fixed
            question = "Which set does the Master Die join?" if free else "Which set do you take?"
            picked = ranked[hand.choose(question, options, 0)]
        height = picked.height if picked else None
        dice = tuple(Die(face, SIDES, "hit" if face == height else "miss") for face in faces)
        return Reading(picked, dice, self._worded(faces, picked))

    def _worded(self, faces: Iterable[int], picked: Set | None) -> str:
        special = self.special_face(picked)
        text = str(picked or "no set")
        if not picked and (low := sets_in([*faces, special] if special else faces)):
            text = f"{listed(low)}, below Difficulty {self.difficulty}"
        if special:
            text += f", with the {'Master' if self.master else 'Expert'} Die set to {special}"
        return text

    def distribution(self) -> Mapping[Set | None, float]:
        return _distribution(self)


@lru_cache(maxsize=1024)
def _distribution(draw: Sets) -> dict[Set | None, float]:
    """For each set, count the hands that offer nothing better, a face at a time.

    The difference between one set's count and the next's is the hands in which it is picked.
    """
    counts = range(draw.count + 1)
    offers = [[draw.offer(face, rolled) for rolled in counts] for face in FACES]
    possible = sorted({found for row in offers for found in row if found}, key=draw.ranking.rank)
    places = {found: place for place, found in enumerate([None, *possible])}
    offered = np.array([[places[found] for found in row] for row in offers])
    # ways[n, k]: which k of n dice show the face in hand. rest[n, k]: the dice left for the others.
    ways = np.array([[comb(n, k) for k in counts] for n in counts], dtype=np.int64)
    rest = np.maximum(0, np.subtract.outer(counts, counts))
    hands = np.zeros((len(places), len(counts)), dtype=np.int64)
    hands[:, 0] = 1
    for no_better in offered[:, None, :, None] <= np.arange(len(places))[:, None, None]:
        hands = ((hands[:, rest] * ways) @ no_better)[..., 0]
    picked = [more - fewer for fewer, more in pairwise([0, *hands[:, -1].tolist()])]
    return {found: n / SIDES**draw.count for found, n in zip(places, picked, strict=True) if n}
