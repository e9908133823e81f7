"""A pool of d10s with its special die, as players write it and as it is rolled."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from gearwright.core import limits
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.marks import Helps, Mark, about
from gearwright.core.modifier import Modifiers
from gearwright.core.result import Part, itemised
from gearwright.core.rule import Lever, Rule
from gearwright.core.wording import quoted
from gearwright.dice.sets import SIDES, Ranking, Sets
from gearwright.systems.reign.game import GAME

Face = Annotated[int | None, about("A face.", 1, SIDES)]
ExpertDie = Annotated[Face, about("Add an Expert Die, set to this face before the roll.")]
SetMaster = Annotated[Face, about("Set the Master Die to this face, and take the set it joins.")]
_WRITTEN = re.compile(
    r"(?:(?P<dice>[0-9]{1,9})(?:d10|dice|d)?)?"
    r"(?:(?:\+1?)?(?:(?P<master>md|master(?:die)?)|(?P<expert>ed|expert(?:die)?)"
    r"(?:[=(]?(?P<face>[0-9]{1,2})\)?)?))?"
)


class Rating(NamedTuple):
    """Dice as a sheet or a player writes them: 8, 8d, 8+MD, 8d10+ED, 8+ED7."""

    dice: int
    master: bool = False
    expert: bool = False
    face: int | None = None

    @classmethod
    def typed(cls, text: str) -> "Rating":
        found = _WRITTEN.fullmatch("".join(text.casefold().split()))
        if not found or not found[0]:
            raise BadInput(
                f"{quoted(text)} is not a number of dice. Write it like 8, 8+MD or 8+ED, "
                "with one special die at most."
            )
        face = int(found["face"]) if found["face"] else None
        return cls(int(found["dice"] or 0), bool(found["master"]), bool(found["expert"]), face)

    def __str__(self) -> str:
        special = "+MD" if self.master else f"+ED{self.face or ''}" if self.expert else ""
        return f"{self.dice}{special}"

    @property
    def inputs(self) -> Raw:
        """The same dice as a rule's inputs. No face serves an Expert Die better than the top."""
        if self.expert:
            return {"pool": self.dice, "expert_die": SIDES if self.face is None else self.face}
        return {"pool": self.dice} | ({"master_die": True} if self.master else {})


class Pool(NamedTuple):
    """What is left to roll after penalties and the cap. `parts` add up to the rolled dice."""

    rolled: int
    master: bool
    fixed: int | None
    parts: tuple[Part, ...]

    @property
    def dice(self) -> int:
        return self.rolled + bool(self.master or self.fixed)

    def sets(self, ranking: Ranking, *, difficulty: int = 1, ask: bool) -> Sets:
        return Sets(self.rolled, ranking, self.master, self.fixed, difficulty, ask)


def _rolled_dice(given: Any) -> Any:
    return Rating.typed(given).dice if isinstance(given, str) else given


class PoolRule(Rule):
    game = GAME

    pool: Annotated[
        int,
        about("Rolled dice, like 8, or 8+MD with a Master Die.", 0, limits.POOL),
        BeforeValidator(_rolled_dice),
        Helps.MORE,
    ]
    master_die: Annotated[bool, about("Add a Master Die, which is set after the roll.")] = False
    expert_die: ExpertDie = None
    modifiers: Modifiers = ()
    # The stat and the skill behind a pool that came from a sheet.
    stats: Annotated[Modifiers, Mark.INTERNAL] = ()

    @classmethod
    def respelled(cls, raw: Mapping[str, Any]) -> Raw:
        """Split "8+MD" into a number and a switch, so that the pool can be swept and solved."""
        inputs = super().respelled(raw)
        pool = inputs.get("pool")
        if not isinstance(pool, str):
            return inputs
        try:
            rating = Rating.typed(pool)
        except BadInput:
            # Validation reports it, together with whatever else is wrong.
            return inputs
        face = inputs.get("expert_die") if rating.face is None else None
        return inputs | rating.inputs | ({} if face is None else {"expert_die": face})

    @cached_property
    def own_pool(self) -> Pool:
        most, special = self.book.tables.most_dice, int(self.master_die or bool(self.expert_die))
        parts = [*itemised("Pool", self.pool, (stat.part for stat in self.stats))]
        special_at = len(parts)
        parts += [Part(self.special_name, 1)] * special + [m.part for m in self.modifiers]
        before_penalties = sum(max(0, part.amount) for part in parts)
        total = sum(part.amount for part in parts)
        if total > most:
            parts.append(Part(f"Past {most} dice", most - total))
        dice = max(0, min(total, most))
        # Dice past the cap soak up penalties; the next penalty takes the special die.
        if not special or dice < min(before_penalties, most):
            return Pool(dice, False, None, tuple(parts))
        del parts[special_at]
        return Pool(dice - 1, self.master_die, self.expert_die, tuple(parts))

    @property
    def special_name(self) -> str:
        return "Master Die" if self.master_die else "Expert Die"

    @property
    def pool_notes(self) -> tuple[str, ...]:
        pool = self.own_pool
        lost = (self.master_die or self.expert_die) and pool.dice == pool.rolled
        return (f"The penalty takes the {self.special_name} first.",) if lost else ()

    def faults(self) -> Iterable[str | Problem]:
        if self.master_die and self.expert_die:
            yield Problem(
                "A pool has one special die at most. Drop the Master Die or the Expert Die.",
                "expert_die",
            )

    def levers(self) -> Iterable[Lever]:
        if self.own_pool.dice < self.book.tables.most_dice:
            yield Lever("One more die", {"pool": self.pool + 1})
        if not self.master_die:
            yield Lever("Gain a Master Die", {"master_die": True, "expert_die": None})
        if not self.master_die and self.expert_die != SIDES:
            change = "Set the Expert Die to" if self.expert_die else "Gain an Expert Die, set to"
            yield Lever(f"{change} {SIDES}", {"expert_die": SIDES})
        if any(modifier.amount < 0 for modifier in self.modifiers):
            bonuses = [modifier for modifier in self.modifiers if modifier.amount >= 0]
            yield Lever("Work without the penalties", {"modifiers": bonuses})
