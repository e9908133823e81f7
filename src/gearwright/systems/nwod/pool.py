"""A pool of d10s, alone or with assistants."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Helps, Mark, about
from gearwright.core.modifier import Modifiers
from gearwright.core.result import Part
from gearwright.core.rule import Rule
from gearwright.core.wording import counted
from gearwright.dice.chance_die import DRAMATIC, ChanceDie
from gearwright.dice.draws import Successes
from gearwright.dice.table import Call, Draw, Table, bind
from gearwright.systems.nwod.game import GAME, SIDES, Tables


class Pool(NamedTuple):
    dice: int
    parts: tuple[Part, ...]
    success_on: int
    again: int
    rote: bool = False

    def roll(self, table: Table) -> int:
        """The successes, or `DRAMATIC`."""
        return table.draw("", self.draw, self.parts)

    @property
    def draw(self) -> Draw[int]:
        if self.dice <= 0:
            return ChanceDie(SIDES, self.rote)
        return Successes(self.dice, SIDES, self.success_on, self.again, self.rote)


def assist(table: Table, pool: Pool, penalty: int) -> int:
    """The dice that one assistant gives the crafter."""
    successes = pool.roll(table)
    return penalty if successes == DRAMATIC else successes


class Crew(NamedTuple):
    """Assistants' rolls, and what the explanation calls each."""

    rolls: tuple[Call[int], ...]
    labels: tuple[str, ...]

    @classmethod
    def of(cls, pools: Iterable[tuple[str | None, int]], tables: Tables) -> "Crew":
        rolls, labels = [], []
        for n, (name, dice) in enumerate(pools, 1):
            pool = Pool(dice, (Part("Pool", dice),), tables.success_on, tables.again)
            rolls.append(bind(assist, pool, tables.dramatic_assistant_dice))
            labels.append(f"{name} assists" if name else f"Assistant {n}")
        return cls(tuple(rolls), tuple(labels))


def teamwork(table: Table, pool: Pool, crew: Crew) -> tuple[Draw[int], tuple[Part, ...]]:
    """The assistants roll, which decides what the crafter rolls."""
    if crew.rolls:
        given = Part("Assistants", table.total(*crew))
        pool = Pool(pool.dice + given.amount, (*pool.parts, given), *pool[2:])
    return pool.draw, pool.parts


def dice_in_words(dice: int) -> str:
    return counted(dice, "die", "dice") if dice > 0 else "a chance die"


class Rolling(Inputs):
    """The inputs that every roll takes."""

    modifiers: Modifiers = ()
    again: Annotated[
        int | None, about("The lowest face that adds a die: 9 for 9-again.", 8, SIDES), Helps.LESS
    ] = None
    rote: Annotated[bool, about("A rote action: failed dice are rolled once more.")] = False


class PoolRule(Rule, Rolling):
    game = GAME

    # The points on the sheet, if it keeps count.
    willpower_left: Annotated[int | None, Mark.INTERNAL] = None

    @property
    def tables(self) -> Tables:
        tables: Tables = self.book.tables
        return tables

    def pool_of(self, parts: Iterable[Part]) -> Pool:
        parts, tables = tuple(parts), self.tables
        dice = sum(part.amount for part in parts)
        return Pool(dice, parts, tables.success_on, self.again or tables.again, self.rote)

    def pool_faults(self, dice: int, field: str) -> Iterable[Problem]:
        if dice > limits.POOL:
            yield Problem(
                f"The pool with its modifiers is past the limit of {limits.POOL:,} dice.", field
            )
        if self.again and self.again < self.tables.success_on:
            yield Problem(f"again must be {self.tables.success_on} or more here.", "again")

    def unmet_willpower(self, points: int) -> Iterable[str]:
        if self.willpower_left is not None and points > self.willpower_left:
            yield (
                f"This spends {points} Willpower, but the sheet has {self.willpower_left} left. "
                "Spend less, or set the sheet's willpower."
            )

    def can_spend(self, points: int) -> bool:
        return not any(self.unmet_willpower(points))
