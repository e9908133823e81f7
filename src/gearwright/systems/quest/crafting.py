"""Crafting a known item: its Quality, and the way to Expertise and Mastery."""

from collections.abc import Mapping
from typing import Annotated, Any

from gearwright.core.errors import Problem
from gearwright.core.marks import Authority, Helps, Mark, OneOf, about
from gearwright.core.result import Part, Result
from gearwright.core.wording import counted, spoken
from gearwright.dice.table import Table, bind
from gearwright.engine import UNFINISHED, Ending, Forecast, Public, RaceRule, SingleRoll, Summary
from gearwright.odds.branches import merged
from gearwright.odds.race import Race, Run, Turn, each_turn
from gearwright.systems.quest.checks import Checked
from gearwright.systems.quest.game import Book
from gearwright.systems.quest.pool import DifficultyRule, Pool, RollDifficulty


def craft(table: Table, pool: Pool, difficulty: int, book: Book) -> Checked:
    successes = pool.roll(table)
    outcome = "terrible" if successes >= least_to_make(book, difficulty) else "nothing"
    for quality, multiple in book.tables.quality:
        if successes >= multiple * difficulty:
            outcome = quality
    return Checked(outcome, successes)


def practise(table: Table, short: int, pool: Pool, difficulty: int, book: Book) -> Turn:
    """One craft. `short` is the Experience that Expertise still needs."""
    pool = practised(pool, book, None if short else "expertise")
    crafted = craft(table, pool, difficulty, book)
    made = crafted.outcome != "nothing"
    table.say(f"{spoken(crafted.outcome)} Quality: +1 Experience." if made else "Nothing made.")
    return Turn(int(made), max(0, short - made))


QUALITIES = ("terrible", "normal", "uncommon", "rare", "epic", "legendary", "mythical")
MOST_EXPERIENCE = 1_000_000


def milestones(book: Book, difficulty: int) -> dict[str, int]:
    """The Experience with an item that each standing needs."""
    tables = book.tables
    return {
        "expertise": tables.expertise_multiple * difficulty,
        "mastery": tables.mastery_multiple * difficulty,
    }


def standing(book: Book, difficulty: int, experience: int) -> str | None:
    reached = [name for name, need in milestones(book, difficulty).items() if experience >= need]
    return reached[-1] if reached else None


def practised(pool: Pool, book: Book, standing: str | None) -> Pool:
    tables = book.tables
    if standing == "mastery":
        kept = tables.expertise_dice if book.rulings["mastery_dice"] == "3" else 0
        return pool.plus(Part("Mastery", tables.mastery_dice + kept), tables.mastery_success_on)
    return pool.plus(Part("Expertise", tables.expertise_dice)) if standing else pool


def least_to_make(book: Book, difficulty: int) -> int:
    return max(1, (difficulty + (book.rulings["half"] == "up")) // 2)


class CraftRule(DifficultyRule):
    experience: Annotated[
        int,
        about(
            "How many of these were made before. Enough give Expertise, then Mastery.",
            0,
            MOST_EXPERIENCE,
        ),
        Helps.MORE,
    ] = 0

    def pool_at(self, experience: int) -> Pool:
        reached = standing(self.book, self.usual_difficulty, experience)
        return practised(self.own_pool, self.book, reached)

    @property
    def usual_difficulty(self) -> int:
        """The Difficulty that sets the Experience for Expertise and Mastery."""
        return self.difficulty


class Craft(CraftRule, SingleRoll):
    """Craft a known item, and see its Quality.

    The pool leaves out the dice of Expertise and Mastery: they follow from the Experience.
    """

    command = "craft"
    outcomes = ("nothing", *QUALITIES)
    successes = frozenset(QUALITIES[1:])
    examples = (
        {"pool": 8, "difficulty": 3},
        {"pool": 8, "difficulty": 2, "experience": 8},
    )

    class OwnResult(Result):
        successes: Public[int]

    class OwnForecast(Forecast):
        crafts_to_expertise: float | None
        crafts_to_mastery: float | None

    difficulty: Annotated[RollDifficulty, Authority.FIGURE]
    # That of the campaign's design, where another is typed for this craft.
    design_difficulty: Annotated[int | None, Mark.INTERNAL] = None

    @property
    def usual_difficulty(self) -> int:
        return self.design_difficulty or self.difficulty

    def play(self, table: Table) -> Checked:
        return craft(table, self.pool_at(self.experience), self.this_difficulty, self.book)

    def verdict(self, played: Checked) -> str:
        made = (
            "Nothing made" if played.outcome == "nothing" else f"{spoken(played.outcome)} Quality"
        )
        successes = counted(played.successes, "success", "successes")
        return f"{made}: {successes} against {self.against_difficulty}."

    def summarise(self, spread: Mapping[Any, float]) -> Summary:
        figures: dict[str, float | None] = {}
        notes = []
        crafts: float | None = 0.0
        experience = self.experience
        for name, needed in milestones(self.book, self.usual_difficulty).items():
            if experience < needed:
                pool = self.pool_at(experience)
                odds = merged(bind(craft, pool, self.usual_difficulty, self.book))
                made = sum(p for crafted, p in odds.items() if crafted.outcome != "nothing")
                crafts = (
                    crafts + (needed - experience) / made if made and crafts is not None else None
                )
                experience = needed
                when = (
                    f"takes {counted(crafts, 'craft')} on average" if crafts else "is out of reach"
                )
                notes.append(f"{spoken(name)} {when}.")
            figures[f"crafts_to_{name}"] = crafts
        return Summary(figures, notes=tuple(notes))


def _reached(surplus: int, carry: int) -> str:
    return "reached"


class Practice(CraftRule, RaceRule):
    """Craft one item again and again, until Expertise or Mastery."""

    command = "practice"
    only_forecast = True
    unit = "crafts"
    outcomes = ("never", UNFINISHED, "reached")
    successes = frozenset({"reached"})
    examples = (
        {"pool": 6, "difficulty": 3},
        {"pool": 6, "difficulty": 3, "experience": 2, "goal": "mastery"},
    )

    class OwnResult(Result):
        crafts: Public[int]
        experience: Public[int]

    goal: Annotated[
        str,
        OneOf("expertise", "mastery"),
        about("Craft until this is reached: Expertise, or the Mastery beyond it."),
    ] = "expertise"

    def faults(self) -> list[str | Problem]:
        faults = list(super().faults())
        if self.experience >= milestones(self.book, self.difficulty)[self.goal]:
            faults.append(
                Problem(f"That experience is enough for {self.goal} already.", "experience")
            )
        if self.lowered:
            faults.append(Problem("Practice is many attempts, so leave out lowered.", "lowered"))
        return faults

    def race(self) -> Race:
        needed = milestones(self.book, self.difficulty)
        turn = each_turn(practise, self.own_pool, self.difficulty, self.book)
        short = max(0, needed["expertise"] - self.experience)
        return Race(needed[self.goal] - self.experience, turn, _reached, carry=short)

    def stuck(self, turn: int) -> str | None:
        dice = self.pool_at(self.experience).dice
        if dice >= least_to_make(self.book, self.difficulty):
            return None
        return f"Never: {counted(dice, 'die', 'dice')} cannot make even a Terrible one."

    def conclude(self, run: Run) -> Ending:
        experience = self.experience + run.gained
        reached = spoken(self.goal) if run.verdict else f"{experience} Experience"
        return Ending(
            str(run.verdict or UNFINISHED),
            f"{reached} after {counted(run.turns, 'craft')}.",
            {"crafts": run.turns, "experience": experience},
        )
