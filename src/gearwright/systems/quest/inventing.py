"""Inventing: actions that add progress, and leave boons and penalties on the prototype."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.inputs import Raw
from gearwright.core.marks import Helps, Listed, Mark, about
from gearwright.core.modifier import Modifier
from gearwright.core.names import match_loosely
from gearwright.core.rulebook import Rulebook
from gearwright.core.wording import counted
from gearwright.dice.table import Call, Table
from gearwright.engine import NEVER, UNFINISHED, Ending, Forecast, Public, RaceRule, Result, Summary
from gearwright.odds.finish import Finish
from gearwright.odds.race import Race, Run, Turn, each_turn
from gearwright.systems.quest.game import HIGHEST_DIFFICULTY, HIGHEST_TIER, Book
from gearwright.systems.quest.pool import DifficultyRule, Pool, SuccessOn


def invent(table: Table, leftover: int, pool: Pool, difficulty: int, book: Book) -> Turn:
    """One action. Nothing here may name the total: players read it before the reveal."""
    successes = pool.roll(table)
    progress, over = divmod(successes + leftover, difficulty)
    over = over if book.rulings["leftover"] == "carried" else 0
    boons = progress if book.rulings["boon_per"] == "progress" else min(1, progress)
    have = f"({successes} + {leftover} carried)" if leftover else successes
    mark = "a penalty" if not boons else "a boon" if boons == 1 else f"{boons} boons"
    carried = f"; {over} carried" if over else ""
    table.say(f"{have} ÷ Difficulty {difficulty} = {progress} progress, and {mark}{carried}.")
    return Turn(progress, over, tally=(boons, int(not progress)))


MOST_USES = 100
_IN_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# The source's own words for some of the catalogue's examples.
_AS_WRITTEN = {
    "Water/Windmill powered infrastructure": "Windmill",
    "Watermill powered infrastructure": "Watermill",
    "Windmill powered infrastructure": "Windmill",
    "Sewer Creation": "Sewer",
    "Empire Fortress Creation": "Empire fortress",
    "Empire Grenade Launching Blunderbuss": "Grenade-launching blunderbuss",
    "Empire Great Cannon": "Great cannon",
    "Canal Creation": "Canal",
    "Advanced sewage system creation": "Advanced sewage system",
    "Beginnings of Industrialization proper with Factory Creation": "Factory",
    "Factory Creation": "Factory",
    "Formation of Dawi Runecraft": "Dawi runecraft",
}


def _tier(given: Any) -> Any:
    """The source spells its tiers out, as in Tier Three."""
    if not isinstance(given, str):
        return given
    word = given.casefold().strip().removeprefix("tier").strip()
    return _IN_WORDS.index(word) + 1 if word in _IN_WORDS else word if word.isdecimal() else given


TypedTier = Annotated[
    int | None,
    about(
        "How advanced it is, which sets the progress needed: 1 is a matchlock, 5 a steam engine.",
        1,
        HIGHEST_TIER,
    ),
    BeforeValidator(_tier),
]


class Boost(Modifier):
    """A trait that lasts for only the next few actions."""

    actions: Annotated[int, about("How many.", 1, MOST_USES)]
    success_on: SuccessOn = None


def _invented(surplus: int, leftover: int) -> str:
    return "invented"


class Invention(DifficultyRule, RaceRule):
    """Invent something, an action at a time.

    Each action gives one progress for every full Difficulty of successes.
    """

    command = "invention"
    revision = 2
    unit = "actions"
    outcomes = (NEVER, UNFINISHED, "invented")
    successes = frozenset({"invented"})
    examples = (
        {"pool": 8, "difficulty": 2, "tier": 3},
        {"pool": 6, "difficulty": 2, "like": "flintlock", "progress": 4},
    )

    class OwnResult(Result):
        progress: Public[int]
        target: int
        boons: Public[int]
        penalties: Public[int]
        actions: Public[int]
        leftover: Public[int]

    class OwnForecast(Forecast):
        boons: float | None
        penalties: float | None

    tier: Annotated[TypedTier, Helps.LESS] = None
    target: Annotated[
        int | None,
        about("The total progress needed, if not the tier's.", 1, limits.TARGET),
        Helps.LESS,
    ] = None
    like: Annotated[
        str | None,
        about("An example invention, which gives the tier."),
        Listed("invention", lambda tables: tables.catalogue),
    ] = None
    progress: Annotated[
        int,
        about("Points already gained, to take up work that was begun elsewhere.", 0, limits.TARGET),
        Helps.MORE,
    ] = 0
    leftover: Annotated[
        int, about("Successes carried over, if leftovers are carried.", 0, HIGHEST_DIFFICULTY)
    ] = 0
    actions: Annotated[int, about("Actions so far.", 0), Mark.INTERNAL] = 0
    boosts: Annotated[tuple[Boost, ...], Field(max_length=limits.MODIFIERS), Mark.INTERNAL] = ()

    @classmethod
    def catalogue(cls, book: Rulebook[Any]) -> Mapping[str, Mapping[str, Any]]:
        return {name: {"tier": tier} for name, tier in book.tables.catalogue.items()}

    @classmethod
    def example_named(cls, name: str, catalogue: Iterable[str]) -> str:
        written = None if match_loosely(name, catalogue) else match_loosely(name, _AS_WRITTEN)
        return super().example_named(_AS_WRITTEN[written] if written else name, catalogue)

    def overruling(self, entry: Mapping[str, Any]) -> list[str]:
        usual = self.book.tables.tiers.get(self.tier, self.total)
        return super().overruling(entry) or (["target"] if self.total != usual else [])

    @property
    def total(self) -> int:
        total: int = self.target or self.book.tables.tiers.get(self.tier, 0)
        return total

    def faults(self) -> Iterable[str | Problem]:
        yield from super().faults()
        total = self.total
        if not total and self.tier:
            yield Problem(
                f"Tier {self.tier} has no progress total: give one as the target.", "target"
            )
        elif not total:
            yield Problem(
                "Give the tier, or the target progress, or an invention it is like.", "tier"
            )
        elif self.progress >= total:
            yield Problem("That progress finishes the invention already. Give less.", "progress")

    def _action(self, action: int) -> tuple[Pool, int]:
        """The pool and the Difficulty of an action, counted from 1."""
        pool = self.own_pool
        for boost in self.boosts:
            if action <= boost.actions:
                pool = pool.plus(boost.part, boost.success_on)
        return pool, self.this_difficulty if action == 1 else self.difficulty

    def _turn(self, action: int) -> Call[Turn]:
        return each_turn(invent, *self._action(action), self.book)

    @property
    def _opening(self) -> int:
        return max(boost.actions for boost in self.boosts) if self.boosts else int(self.lowered > 0)

    def race(self) -> Race:
        *opening, usual = map(self._turn, range(1, self._opening + 2))
        carried = self.leftover if self.book.rulings["leftover"] == "carried" else 0
        return Race(self.total - self.progress, usual, _invented, tuple(opening), carry=carried)

    def heading(self, turn: int) -> str:
        return f"Action {self.actions + turn}"

    def stuck(self, turn: int) -> str | None:
        carried = self.book.rulings["leftover"] == "carried"
        for pool, difficulty in map(self._action, range(turn, max(turn, self._opening + 1) + 1)):
            if pool.dice >= (1 if carried else difficulty):
                return None
        dice = counted(self._action(turn)[0].dice, "die", "dice")
        return (
            f"Never: {dice} cannot reach Difficulty {self.difficulty}, so no action makes progress."
        )

    def conclude(self, run: Run) -> Ending:
        boons, penalties = run.tally or (0, 0)
        progress, actions = self.progress + run.gained, self.actions + run.turns
        if run.verdict:
            verdict = f"Invented after {counted(actions, 'action')}!"
        else:
            verdict = f"Progress {progress}/{self.total}."
        if run.turns > 1:
            verdict += f" {counted(boons, 'boon')}, {counted(penalties, 'penalty', 'penalties')}."
        figures: Raw = {"progress": progress, "target": self.total, "boons": boons}
        figures |= {"penalties": penalties, "actions": actions, "leftover": run.carry}
        return Ending(str(run.verdict or UNFINISHED), verdict, figures)

    def public(self, result: Result) -> Result:
        verdict = result.verdict if result.succeeded else ""
        if result.outcome == NEVER:
            verdict = "This pool cannot make any progress."
        return replace(super().public(result), verdict=verdict)

    def summarise(self, finish: Finish) -> Summary:
        if finish.never:
            return Summary({"boons": None, "penalties": None})
        boons, penalties = finish.tallies
        note = (
            f"Expect {counted(round(boons, 1), 'boon')} and "
            f"{counted(round(penalties, 1), 'penalty', 'penalties')}."
        )
        return Summary({"boons": boons, "penalties": penalties}, notes=(note,))
