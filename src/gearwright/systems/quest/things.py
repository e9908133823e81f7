"""Known designs, and the items made from them."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field

from gearwright.core.draft import Draft
from gearwright.core.inputs import Raw
from gearwright.core.items import Ingredient, Usable
from gearwright.core.marks import Mark, OneOf, about
from gearwright.core.names import Note
from gearwright.core.offer import Offer
from gearwright.core.record import PROJECT, Description, Record, Thing
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed, quoted, spoken
from gearwright.systems.quest.crafting import QUALITIES, Craft
from gearwright.systems.quest.game import HIGHEST_DIFFICULTY, HIGHEST_TIER

Count = Annotated[int, about("A count.", 0, 10**6)]


class Marked(Record):
    """Boons and penalties. The game master words each, by its number."""

    boons: Annotated[Count, about("Boons so far.")] = 0
    penalties: Annotated[Count, about("Penalties so far.")] = 0
    boon: Annotated[dict[str, Note], about("The words of a boon, by number.")] = Field(
        default_factory=dict
    )
    penalty: Annotated[dict[str, Note], about("The words of a penalty, by number.")] = Field(
        default_factory=dict
    )

    def faults(self) -> list[str]:
        return [
            f"Give a {mark} by its number, like {mark}.1, not {quoted(number)}."
            for mark, _, words in self.marks
            for number in words
            if not (number.isdecimal() and len(number) < 9 and str(int(number)) == number != "0")
        ]

    @property
    def marks(self) -> list[tuple[str, int, Mapping[str, str]]]:
        return [("boon", self.boons, self.boon), ("penalty", self.penalties, self.penalty)]

    @property
    def tally(self) -> str:
        return f"{counted(self.boons, 'boon')}, {counted(self.penalties, 'penalty', 'penalties')}"

    @property
    def current_words(self) -> dict[str, dict[str, str]]:
        """The words of the boons and penalties that it has. An undone roll leaves others."""
        return {
            mark: {n: words[n] for n in sorted(words, key=int) if int(n) <= count}
            for mark, count, words in self.marks
        }

    def described_marks(self) -> Description:
        rows, figures = [], {}
        for mark, worded in self.current_words.items():
            rows += [(f"{spoken(mark)} {n}", text) for n, text in worded.items()]
            figures[f"{mark}_words"] = worded
        totals = {"boons": self.boons, "penalties": self.penalties}
        return Description(self.tally, (Section.of("Boons and penalties", rows),), totals | figures)


class Design(Record):
    kind: ClassVar[str] = "design"
    form: ClassVar[str] = "design"

    difficulty: Annotated[
        int, about("The successes that make one of Normal Quality.", 1, HIGHEST_DIFFICULTY)
    ]
    tier: Annotated[
        int | None,
        about("How advanced it is: 1 is a matchlock, 5 a steam engine.", 1, HIGHEST_TIER),
    ] = None
    lowered: Annotated[
        int, about("How much lower the next craft's Difficulty is.", 0, HIGHEST_DIFFICULTY)
    ] = 0
    description: Annotated[Note, about("What it looks like and does, in your own words.")] = ""

    def known(self) -> Raw:
        return self.only("difficulty", "tier", "lowered", "description")

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        words = [
            f"Difficulty {self.difficulty}",
            f"tier {self.tier}" if self.tier else "",
            f"lowered by {self.lowered} for the next craft" if self.lowered else "",
        ]
        about_it = Section.of("", [(self.description,)] if self.description else [])
        return Description(", ".join(filter(None, words)), (about_it,), self.known())

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        yield craft_offer(draft, thing, "Craft it")


def craft_offer(draft: Draft, design: Thing[Any], label: str) -> Offer:
    """With the stats that the character last crafted with, or else those that invented it."""
    project = draft.world.named(PROJECT, design.name)
    using = {"using": ",".join(project.record.using)} if project and project.record.using else {}
    return Offer(label, Craft.command, {"item": design.name, **using}, remembered=("using",))


class Item(Usable):
    kind: ClassVar[str] = "item"
    form: ClassVar[str] = "item"

    quality: Annotated[
        str,
        OneOf(*QUALITIES, "prototype"),
        about("How well it was made, from Terrible to Mythical."),
    ] = "normal"
    description: Annotated[Note, about("What it looks like and does, in your own words.")] = ""
    # A prototype shows its project's boons and penalties, so that they are worded in one place.
    project: Annotated[str | None, Mark.INTERNAL] = None
    design: Annotated[str | None, Mark.INTERNAL] = None

    def known(self) -> Raw:
        return self.only("quality", "description", "project", "design")

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        invented = draft.world.named(Design.kind, draft.name_of(self.project) or "")
        design = draft.peek(self.design) or invented
        if design and not design.retired:
            yield craft_offer(draft, design, "Craft another" if self.design else "Craft one")

    def ingredient(self, draft: Draft) -> Ingredient:
        return Ingredient(self.design, (*QUALITIES, "prototype").index(self.quality))

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        project = draft.peek(self.project)
        marks = project.record.described_marks() if project else Description()
        quality = "Prototype" if self.quality == "prototype" else f"{spoken(self.quality)} Quality"
        return Description(
            listed(filter(None, [quality, marks.summary]), "with"),
            (Section.of("", [(self.description,)] if self.description else []), *marks.sections),
            self.only("quality", "description") | dict(marks.figures),
        )
