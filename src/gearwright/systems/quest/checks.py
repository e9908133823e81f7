"""Tests against a Difficulty, and contests."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, NamedTuple

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.marks import Authority, Helps, about
from gearwright.core.modifier import Modifiers
from gearwright.core.wording import counted, spoken
from gearwright.dice.table import Table
from gearwright.engine import Public, Result, SingleRoll
from gearwright.systems.quest.pool import (
    AS_D6S,
    DifficultyRule,
    Pool,
    PoolRule,
    RollDifficulty,
    Stats,
    SuccessOn,
)


class Checked(NamedTuple):
    outcome: str
    successes: int


class Contested(NamedTuple):
    outcome: str
    successes: int
    successes_against: int


class Check(DifficultyRule, SingleRoll):
    """Test a pool against a Difficulty."""

    command = "check"
    outcomes = ("failure", "success", "critical")
    successes = frozenset({"success", "critical"})
    examples = (
        {"pool": 8, "difficulty": 2},
        {"pool": 5, "difficulty": 2, "modifiers": ["Rain=-1"]},
    )

    class OwnResult(Result):
        successes: Public[int]

    difficulty: Annotated[RollDifficulty, Authority.FIGURE]

    def play(self, table: Table) -> Checked:
        successes = self.own_pool.roll(table)
        double = self.book.tables.critical_multiple * self.this_difficulty
        if successes >= double + (self.book.rulings["critical"] == "above"):
            return Checked("critical", successes)
        return Checked("success" if successes >= self.this_difficulty else "failure", successes)

    def verdict(self, played: Checked) -> str:
        result = "Critical success" if played.outcome == "critical" else spoken(played.outcome)
        short = self.this_difficulty - played.successes
        return (
            f"{result}: {counted(played.successes, 'success', 'successes')} against "
            f"{self.against_difficulty}{f', {short} short' if short > 0 else ''}."
        )


class Contest(PoolRule, SingleRoll):
    """Roll one pool against another.

    A tie is a success for both sides. Faces come in order: the pool, then the opponent's.
    """

    command = "contest"
    outcomes = ("critical_failure", "failure", "tie", "success", "critical")
    successes = frozenset({"tie", "success", "critical"})
    examples = ({"pool": 6, "against": 7},)

    class OwnResult(Result):
        successes: Public[int]
        successes_against: Public[int]

    against: Annotated[
        int,
        about("Dice in the opponent's pool.", -limits.POOL, limits.POOL),
        AS_D6S,
        Helps.LESS,
        Authority.FIGURE,
    ]
    against_success_on: Annotated[
        SuccessOn, about("The lowest face that succeeds for the opponent."), Helps.MORE
    ] = None
    against_modifiers: Annotated[Modifiers, about("A named modifier to the opponent's pool.")] = ()
    against_stats: Stats = ()

    @cached_property
    def pools(self) -> tuple[Pool, Pool]:
        success_on = self.against_success_on or self.book.tables.success_on
        theirs = Pool.of(self.against, self.against_stats, self.against_modifiers, success_on)
        return self.own_pool, theirs

    def faults(self) -> Iterable[str | Problem]:
        return [*super().faults(), *self.pools[1].faults("against")]

    def play(self, table: Table) -> Contested:
        ours, theirs = self.pools[0].roll(table), self.pools[1].roll(table, "Opponent")
        if ours == theirs:
            return Contested("tie", ours, theirs)
        crushing = max(ours, theirs) >= max(2, 2 * min(ours, theirs))
        if ours > theirs:
            return Contested("critical" if crushing else "success", ours, theirs)
        return Contested("critical_failure" if crushing else "failure", ours, theirs)

    def verdict(self, played: Contested) -> str:
        words = {"tie": "A tie, so both succeed", "critical": "Critical success"}
        result = words.get(played.outcome, spoken(played.outcome))
        return f"{result}: {played.successes} against {played.successes_against}."
