"""A pool of d6s, and the inputs that the quest's rules share."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.marks import Helps, Mark, about
from gearwright.core.modifier import Modifier, Modifiers
from gearwright.core.result import Part, itemised
from gearwright.core.rule import Lever, Rule
from gearwright.dice.draws import Successes
from gearwright.dice.table import Table
from gearwright.systems.quest.game import GAME, HARDEST_ROLL, HIGHEST_DIFFICULTY


def _written_with(ending: str) -> BeforeValidator:
    """Take a number with the ending that players give it, as in 8d6 and 4+."""
    pattern = re.compile(rf"(?<=[0-9]){ending} *$", re.IGNORECASE)
    return BeforeValidator(lambda given: pattern.sub("", given) if type(given) is str else given)


AS_D6S = _written_with("d6")
SuccessOn = Annotated[
    int | None,
    about("The lowest face that succeeds, if not the usual 5.", 2, 6),
    _written_with(r"\+"),
    Helps.LESS,
]
RollDifficulty = Annotated[
    int, about("How hard it is: the successes that a roll must reach.", 1, HARDEST_ROLL), Helps.LESS
]
# The attribute and skills behind a pool that came from a sheet.
Stats = Annotated[Modifiers, Mark.INTERNAL]
_PART = attrgetter("part")


class Pool(NamedTuple):
    parts: tuple[Part, ...]
    success_on: int

    @classmethod
    def of(
        cls, dice: int, stats: Iterable[Modifier], modifiers: Iterable[Modifier], success_on: int
    ) -> "Pool":
        parts = itemised("Pool", dice, map(_PART, stats))
        return cls(parts + tuple(map(_PART, modifiers)), success_on)

    @property
    def dice(self) -> int:
        return max(0, sum(part.amount for part in self.parts))

    def plus(self, part: Part, success_on: int | None = None) -> "Pool":
        return Pool((*self.parts, part), min(self.success_on, success_on or self.success_on))

    def roll(self, table: Table, label: str = "") -> int:
        return table.draw(label, _draw(self), self.parts)

    def faults(self, field: str) -> Iterable[Problem]:
        if self.dice > limits.POOL:
            yield Problem(
                f"{field} with its modifiers is past the limit of {limits.POOL:,}.", field
            )


@lru_cache(maxsize=1024)
def _draw(pool: Pool) -> Successes:
    """Remembered, because a forecast asks for it again on every branch."""
    return Successes(pool.dice, 6, pool.success_on)


class PoolRule(Rule):
    game = GAME

    pool: Annotated[
        int,
        about(
            "How many d6s are rolled: an attribute plus the skills that apply.",
            -limits.POOL,
            limits.POOL,
        ),
        AS_D6S,
        Helps.MORE,
    ]
    success_on: SuccessOn = None
    modifiers: Modifiers = ()
    stats: Stats = ()

    @property
    def own_pool(self) -> Pool:
        success_on = self.success_on or self.book.tables.success_on
        return Pool.of(self.pool, self.stats, self.modifiers, success_on)

    def faults(self) -> Iterable[str | Problem]:
        return self.own_pool.faults("pool") if self.modifiers else ()

    def levers(self) -> Iterable[Lever]:
        yield Lever("One more die", {"pool": self.pool + 1})


class DifficultyRule(PoolRule):
    difficulty: Annotated[
        int,
        about("How hard it is: the successes that a roll must reach.", 1, HIGHEST_DIFFICULTY),
        Helps.LESS,
    ]
    lowered: Annotated[
        int, about("Lower the Difficulty by this much for one attempt.", 0, HIGHEST_DIFFICULTY)
    ] = 0

    @property
    def this_difficulty(self) -> int:
        return max(1, self.difficulty - self.lowered)

    @property
    def against_difficulty(self) -> str:
        lowered = (
            f" (lowered from {self.difficulty})" if self.this_difficulty < self.difficulty else ""
        )
        return f"Difficulty {self.this_difficulty}{lowered}"
