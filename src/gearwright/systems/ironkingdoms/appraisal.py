"""A duel's first step: sizing up a foe, who may bluff."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field

from gearwright.core.errors import Problem
from gearwright.core.inputs import Frozen, Inputs
from gearwright.core.lists import Separated
from gearwright.core.marks import Authority, Helps, OneOf, about
from gearwright.core.result import Result, itemised
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, listed, percent
from gearwright.dice.table import Table
from gearwright.engine import Forecast, Public, SingleRoll, Summary
from gearwright.systems.ironkingdoms.d20 import Parts, check
from gearwright.systems.ironkingdoms.game import Book, IronRule
from gearwright.systems.ironkingdoms.shots import Bonus, SheetParts, Veiled
from gearwright.systems.ironkingdoms.tables import HIGHEST_SCORE, MOST_BONUS


class Look(NamedTuple):
    """The inputs of one appraisal. `truth` holds those of the foe's facts that are given."""

    bonus: Parts
    asks: tuple[str, ...]
    bluff: Parts | None
    charisma: int | None
    lie: int | None
    lie_about: str | None
    truth: Mapping[str, int]
    secret: bool = False


class Appraised(NamedTuple):
    outcome: str
    facts: int
    deceived: bool
    learned: Mapping[str, int]


def appraise(table: Table, look: Look, book: Book) -> Appraised:
    """Roll one appraisal. Its public steps are the same whether or not the Bluff works."""
    roll = check(table, "Appraise", look.bonus, secret=look.secret)
    outbid = look.bluff is not None and check(table, "Bluff", look.bluff, secret=True) > roll
    count = sum(roll >= dc for dc in book.tables.duel.appraise)
    facts = list(dict.fromkeys([*look.asks, *FACTS]))[:count]
    learned = {fact: look.truth[fact] for fact in FACTS if fact in facts and fact in look.truth}
    able = look.lie != 0 and (look.charisma is None or look.charisma > 0)
    deceived = bool(facts) and outbid and able
    if deceived:
        fact = look.lie_about if look.lie_about in facts else facts[0]
        if fact in learned:
            true = learned[fact]
            shift = look.lie or (look.charisma or 0) * (-1 if true > _LEAST[fact] else 1)
            learned[fact] = max(_LEAST[fact], true + shift)
            deceived = learned[fact] != true
            table.say(f"The Bluff is higher. The truth: {told({fact: true})}.", secret=True)
    return Appraised(OUTCOMES[count], count, deceived, Frozen(learned))


FACTS = ("bab", "dex", "familiarity")
OUTCOMES = ("nothing", "one_fact", "two_facts", "three_facts")
_FACT = OneOf(*FACTS, aliases={"dexterity": "dex"})
# A figure below these is impossible, so it would give the lie away.
_LEAST = {"bab": 0, "dex": 1, "familiarity": 0}
_WORDS = {"bab": "BAB {:+}", "dex": "Dex {}", "familiarity": "weapon feats {}"}


class Tells(Inputs):
    """What an appraiser looks for, and how a bluffer lies."""

    asks: Annotated[
        tuple[Annotated[str, _FACT], ...],
        Field(max_length=len(FACTS)),
        Separated(),
        about("A fact to learn, most wanted first: bab, dex or familiarity."),
        Authority.CHOICE,
    ] = ()
    lie: Annotated[
        int | None,
        about(
            "How far a successful Bluff shifts a fact; 0 is honest. By default, down by the "
            "whole Charisma bonus.",
            -HIGHEST_SCORE,
            HIGHEST_SCORE,
        ),
    ] = None
    lie_about: Annotated[
        str | None, _FACT, about("The fact to shift, if it is learned. Otherwise the first one.")
    ] = None

    def overreach(self, charisma: int | None) -> Iterator[str]:
        if self.lie and charisma is not None and abs(self.lie) > charisma:
            most = max(0, charisma)
            yield f"A lie is limited to the Charisma bonus: {most}, not {abs(self.lie)}."


def told(learned: Mapping[str, int]) -> str:
    return listed(_WORDS[fact].format(learned[fact]) for fact in FACTS if fact in learned)


class Appraise(Tells, IronRule, SingleRoll):
    """Size up a foe before a duel.

    Faces come in order: Appraise, then Bluff. Give the foe's true figures to be told what the
    appraiser believes.
    """

    command = "appraise"
    outcomes = OUTCOMES
    successes = frozenset(OUTCOMES[1:])
    examples = (
        {"bonus": 5, "bluff": 4, "charisma": 3},
        {"bonus": 5, "bluff": 4, "charisma": 3, "bab": 7, "dex": 16, "familiarity": 2},
    )

    class OwnResult(Result):
        facts: Public[int]
        deceived: bool
        learned: Public[Mapping[str, int]]

    class OwnForecast(Forecast):
        facts: float
        deceived: float

    bonus: Annotated[Bonus, about("The appraiser's BAB plus Wisdom bonus."), Helps.MORE]
    bluff: Annotated[
        Bonus | None, about("The foe's Bluff bonus, if the foe bluffs."), Authority.FIGURE
    ] = None
    charisma: Annotated[
        Bonus | None,
        about("The foe's Charisma bonus, which limits how big a lie can be."),
        Authority.FIGURE,
    ] = None
    bab: Annotated[
        int | None,
        about("The foe's true base attack bonus, which the appraiser may learn.", 0, MOST_BONUS),
        Authority.FIGURE,
    ] = None
    dex: Annotated[
        int | None, about("The foe's true Dexterity.", 1, HIGHEST_SCORE), Authority.FIGURE
    ] = None
    familiarity: Annotated[
        int | None, about("The foe's feats for the weapon.", 0, 100), Authority.FIGURE
    ] = None
    bonus_parts: SheetParts = ()
    veiled: Veiled = False

    @property
    def _truth(self) -> dict[str, int]:
        return {fact: figure for fact in FACTS if (figure := getattr(self, fact)) is not None}

    def faults(self) -> Iterable[Problem]:
        if self._truth and self.bluff is not None and self.charisma is None:
            yield Problem("Give the foe's Charisma bonus: it limits the lie.", "charisma")

    def unmet(self) -> Iterable[str]:
        return self.overreach(self.charisma)

    def play(self, table: Table) -> Appraised:
        bonus = itemised("Bonus", self.bonus, self.bonus_parts)
        bluff = None if self.bluff is None else itemised("Bonus", self.bluff, ())
        lie = self.charisma, self.lie, self.lie_about
        return appraise(
            table, Look(bonus, self.asks, bluff, *lie, self._truth, self.veiled), self.book
        )

    def verdict(self, played: Appraised) -> str:
        bluffed = " One is false: the Bluff worked." if played.deceived else ""
        return _believed(played.facts, played.learned) + bluffed

    def public(self, result: Result) -> Result:
        assert isinstance(result, Appraise.OwnResult)
        if self.veiled:
            return Result(result.title, "The foe is sized up.")
        return replace(super().public(result), verdict=_believed(result.facts, result.learned))

    def summarise(self, spread: Mapping[Appraised, float]) -> Summary:
        facts = sum(one.facts * chance for one, chance in spread.items())
        deceived = sum((chance for one, chance in spread.items() if one.deceived), 0.0)
        note = f"The appraiser is deceived {percent(round(deceived, 12))} of the time."
        return Summary(
            {"facts": facts, "deceived": deceived}, notes=(note,) * (self.bluff is not None)
        )

    def levers(self) -> Iterable[Lever]:
        yield Lever("Gain +1 BAB or Wisdom bonus", {"bonus": self.bonus + 1}, "a level")


def _believed(facts: int, learned: Mapping[str, int]) -> str:
    if not facts:
        return "Learns nothing."
    return f"Learns {counted(facts, 'fact')}{f': {told(learned)}' if learned else ''}."
