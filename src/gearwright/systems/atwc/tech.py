"""A character's tech rating, and the sheet that holds it."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from gearwright.core.description import DESCRIPTION, Described, described
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.marks import about
from gearwright.core.record import CHARACTER, Description, Record, Thing
from gearwright.core.result import Result, Section, Step
from gearwright.core.wording import spoken
from gearwright.engine import Calculation, Public
from gearwright.systems.atwc.game import GAME, MOST_BONUS, Book
from gearwright.systems.atwc.ratings import HIGHEST_RATING

Bonus = Annotated[
    int, about("A class bonus, such as a scholar's or a brass man's.", -MOST_BONUS, MOST_BONUS)
]
_SCORE = "The Intelligence score, from 3 to 18."


def _summary(book: Book, tech: int) -> str:
    reached = [least for least in book.tables.reach if least <= tech]
    return f"Tech {tech}: {book.tables.reach[max(reached)] if reached else 'below average'}"


class Rating(Calculation):
    """Work out a tech rating from Intelligence."""

    game = GAME
    command = "rating"
    examples = (
        {"intelligence": 13},
        {"intelligence": 16, "bonus": 1},
    )

    class OwnResult(Result):
        tech: Public[int]

    intelligence: Annotated[int, about(_SCORE)]
    bonus: Bonus = 0

    def faults(self) -> Iterable[Problem]:
        for fault in self.book.tables.score_faults(self.intelligence):
            yield Problem(fault, "intelligence")

    def calculate(self) -> Result:
        modifier = self.book.tables.modifier(self.intelligence)
        steps = [Step(f"Intelligence {self.intelligence} gives {modifier:+}.")]
        steps += [Step(f"The class bonus is {self.bonus:+}.")] if self.bonus else []
        tech = modifier + self.bonus
        verdict = f"{_summary(self.book, tech)}."
        return self.OwnResult("Tech rating", verdict, figures={"tech": tech}, steps=tuple(steps))


class Sheet(Record):
    kind: ClassVar[str] = CHARACTER
    form: ClassVar[str] = CHARACTER

    intelligence: Annotated[int | None, about(_SCORE)] = None
    bonus: Bonus = 0
    tech: Annotated[
        int | None,
        about(
            "The tech rating, in place of Intelligence and a bonus.",
            -HIGHEST_RATING,
            HIGHEST_RATING,
        ),
    ] = None
    description: Described = ""

    def known(self) -> Raw:
        return self.only("intelligence", "bonus", "tech", DESCRIPTION)

    def rating(self, book: Book) -> int | None:
        if self.tech is not None or self.intelligence is None:
            return self.tech
        modifier = book.tables.modifier(self.intelligence)
        return None if modifier is None else modifier + self.bonus

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        name = {"int": "intelligence", "technology": "tech"}.get(name.casefold(), name)
        super().enter(values, name, value, draft)
        if cls.field_named(name) == "intelligence":
            score = cls(intelligence=values.pop("intelligence", None)).intelligence
            if score is not None and (faults := list(draft.book.tables.score_faults(score))):
                raise BadInput(faults)
            values["intelligence"] = score

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        tech = self.rating(draft.book)
        values = {"intelligence": self.intelligence, "bonus": self.bonus or None, "tech": tech}
        stats = {name: value for name, value in values.items() if value is not None}
        rows = {spoken(name): str(value) for name, value in stats.items()}
        if self.tech is not None and len(stats) > 1:
            rows["Tech"] += " (as typed, whatever the Intelligence and bonus)"
        return Description(
            "No tech rating yet" if tech is None else _summary(draft.book, tech),
            (described(self.description), Section.of("", rows.items())),
            {"stats": stats, DESCRIPTION: self.description},
        )
