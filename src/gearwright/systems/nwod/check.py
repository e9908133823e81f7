"""A single roll of a pool."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Authority, Helps, about
from gearwright.core.result import Part, Result, itemised
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, spoken
from gearwright.dice.chance_die import DRAMATIC
from gearwright.dice.table import Table
from gearwright.engine import Public, SingleRoll, Summary
from gearwright.systems.nwod.game import RESULTS, SUCCESSES
from gearwright.systems.nwod.pool import Pool, PoolRule, dice_in_words
from gearwright.systems.nwod.typed import AS_D10S, FromSheet


class Checked(NamedTuple):
    outcome: str
    successes: int


class _Dice(Inputs):
    pool: Annotated[
        int,
        about("Dice in the pool. 0 or less is a chance die.", -limits.POOL, limits.POOL),
        AS_D10S,
        Helps.MORE,
    ]


def result_in_words(outcome: str) -> str:
    return "Exceptional success" if outcome == "exceptional" else spoken(outcome)


class Check(PoolRule, SingleRoll, _Dice):
    """Roll a pool of d10s once.

    Faces come in order: the pool, a rote action's re-rolls, then the added dice.
    """

    command = "check"
    outcomes = RESULTS
    successes = SUCCESSES
    examples = (
        {"pool": 5},
        {"pool": 6, "again": 9, "rote": True},
        {"pool": 2, "modifiers": ["Darkness=-3"]},
    )

    class OwnResult(Result):
        successes: Public[int]

    willpower: Annotated[
        int, about("Spend a point of Willpower: 1.", 0, 1), Helps.MORE, Authority.CHOICE
    ] = 0
    stats: FromSheet = ()

    @cached_property
    def own_pool(self) -> Pool:
        parts = [*itemised("Pool", self.pool, (stat.part for stat in self.stats))]
        parts += [modifier.part for modifier in self.modifiers]
        parts += [Part("Willpower", self.tables.willpower_dice)] * self.willpower
        return self.pool_of(parts)

    def faults(self) -> Iterable[Problem]:
        return self.pool_faults(self.own_pool.dice, "pool")

    def unmet(self) -> Iterable[str]:
        return self.unmet_willpower(self.willpower)

    def levers(self) -> Iterable[Lever]:
        yield Lever("One more die", {"pool": self.pool + 1})
        if not self.willpower and self.can_spend(1):
            yield Lever("Spend Willpower", {"willpower": 1}, "1 Willpower")

    def play(self, table: Table) -> Checked:
        successes = self.own_pool.roll(table)
        if successes == DRAMATIC:
            return Checked("dramatic_failure", 0)
        if successes >= self.tables.exceptional:
            return Checked("exceptional", successes)
        return Checked("success" if successes else "failure", successes)

    def verdict(self, played: Checked) -> str:
        successes = counted(played.successes, "success", "successes")
        return f"{result_in_words(played.outcome)}: {successes}."

    def summarise(self, spread: Mapping[Any, float]) -> Summary:
        dice = self.own_pool.dice
        if dice <= 0:
            return Summary(notes=("No dice are left, so this is a chance die.",))
        why = f"A dramatic failure takes a chance die, and this pool is {dice_in_words(dice)}."
        return Summary(notes=(why,))
