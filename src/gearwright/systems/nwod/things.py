"""Known designs, and the items that projects leave behind."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.items import Ingredient, Usable
from gearwright.core.marks import Mark, OneOf, about
from gearwright.core.names import Name, Note
from gearwright.core.offer import Offer
from gearwright.core.record import Description, Record, Thing
from gearwright.core.result import Section
from gearwright.core.wording import counted, spoken
from gearwright.systems.nwod.component import MOST_COMPONENTS, Component, parsed
from gearwright.systems.nwod.game import CONDITIONS
from gearwright.systems.nwod.piece import Piece, Quantity, Size
from gearwright.systems.nwod.typed import Complexity, TierName, tier_named, tier_title

SALVAGE = "salvage"


class Design(Record):
    kind: ClassVar[str] = "design"
    form: ClassVar[str] = "design"

    tier: Annotated[TierName, about("The tier at which it is built now.")] = "reproduction"
    complexity: Annotated[
        Complexity | None, about("How intricate it is, from simple to advanced.")
    ] = None
    size: Annotated[
        Size | None, about("Its Size in the rules. A larger item needs more successes.")
    ] = None
    components: Annotated[
        dict[Name, Note], about("A component of a machine, like 'elaborate, size 8'.")
    ] = Field(default_factory=dict, max_length=MOST_COMPONENTS)
    speciality: Annotated[
        Name | None, about("The Crafts speciality that the work calls for, like Gunsmithing.")
    ] = None
    description: Annotated[Note, about("What it looks like and does, in your own words.")] = ""

    def faults(self) -> Iterable[Problem]:
        if not self.components and (self.complexity is None or self.size is None):
            yield Problem("A design needs its complexity and size, or components.", "complexity")

    def known(self) -> Raw:
        return self.only("tier", "complexity", "size", "components", "speciality", "description")

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        super().enter(values, name, tier_named(value) if name == "tier" else value, draft)

    @property
    def typed_components(self) -> list[str]:
        return [f"{name}: {text}" for name, text in self.components.items()]

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        tables = draft.book.tables
        if not self.components:
            faults = list(Piece(**self.only("tier", "complexity", "size")).beyond(tables))
        else:
            faults = []
        for text in self.typed_components:
            try:
                faults += Component(**parsed(text)).staged(tables, self.tier).beyond(tables)
            except BadInput as error:
                faults += [Problem(f"{text}: {p.text}", "components") for p in error.problems]
        if faults:
            raise BadInput(faults)

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        rule = "machine" if self.components else "craft"
        yield from craft_offers(draft, "Craft it", rule, thing.name, {"item": thing.name})

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        what = f"{self.complexity}, Size {self.size}"
        words = [
            tier_title(self.tier),
            counted(len(self.components), "component") if self.components else what,
            f"calls for {self.speciality}" if self.speciality else "",
        ]
        sections = (
            Section.of("", [(self.description,)] if self.description else []),
            Section.of("Components", self.components.items()),
        )
        return Description(", ".join(filter(None, words)), sections, self.known())


def craft_offers(draft: Draft, label: str, rule: str, name: str, inputs: Raw) -> Iterator[Offer]:
    """A project. The game master, who keeps the time, may also roll it to its end."""
    yield Offer(label, rule, inputs, starts=name)
    if draft.sees_secrets:
        yield Offer(f"{label}, all at once", rule, inputs)


class Item(Usable):
    kind: ClassVar[str] = "item"
    form: ClassVar[str] = "item"

    condition: Annotated[str, OneOf(*CONDITIONS, SALVAGE), about("How it turned out.")] = "working"
    quantity: Annotated[Quantity, about("How many there are.")] = 1
    description: Annotated[Note, about("What it looks like and does, in your own words.")] = ""
    # It shows its project's unforeseen effect or the like, so that that is worded in one place.
    project: Annotated[str | None, Mark.INTERNAL] = None

    def known(self) -> Raw:
        return self.only("condition", "quantity", "description", "project")

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        if project := draft.peek(self.project):
            yield from project.record.next_steps(project, draft)

    def ingredient(self, draft: Draft) -> Ingredient:
        if self.condition == SALVAGE:
            return Ingredient(quantity=self.quantity)
        project = draft.peek(self.project)
        made = project and draft.world.named(Design.kind, project.record.item or project.name)
        return Ingredient(
            made.id if made else None, CONDITIONS.index(self.condition), self.quantity
        )

    @property
    def in_words(self) -> str:
        return self.condition + (f", ×{self.quantity}" if self.quantity > 1 else "")

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        project = draft.peek(self.project)
        detail = project.record.detail if project else ""
        lines = [(text,) for text in (self.description, detail) if text]
        figures = self.only("condition", "quantity", "description") | {"detail": detail}
        return Description(spoken(self.in_words), (Section.of("", lines),), figures)
