"""Saved designs, and the devices built from them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, Self

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.items import Ingredient, Usable
from gearwright.core.marks import Mark, about
from gearwright.core.names import key
from gearwright.core.offer import Offer
from gearwright.core.record import CHARACTER, Description, Record, Thing
from gearwright.core.result import Section
from gearwright.core.wording import counted, spoken
from gearwright.dice.sets import SIDES
from gearwright.systems.reign.building import Build, with_height
from gearwright.systems.reign.checks import Check
from gearwright.systems.reign.days import FAMILIARITY, Purpose, words_in
from gearwright.systems.reign.designing import Options, priced, sized, wealth
from gearwright.systems.reign.game import Complexity

MOST_DEVICES = 10**10


class Clockwork(Options, Record):
    """The base record of a design, a project and a device."""

    complexity: Annotated[
        Complexity | None, about("Its Complexity, if its options do not give it.")
    ] = None
    description: Purpose = ""

    def total(self, draft: Draft) -> int:
        return self.complexity or self.worked_out(draft.book.tables)

    @property
    def plan(self) -> Raw:
        """The inputs that say what this is, its description aside."""
        return self.options or ({"complexity": self.complexity} if self.complexity else {})

    @property
    def word_limit(self) -> int:
        return SIDES

    def known(self) -> Raw:
        return self.only(*Clockwork.model_fields)

    def faults(self) -> Iterable[str | Problem]:
        if (words := words_in(self.description)) > self.word_limit:
            yield Problem(
                f"The description has {words} words, and height {self.word_limit} allows only "
                f"{self.word_limit}. Shorten it.",
                "description",
            )

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        field = "armor" if key(name) == "ar" else name
        super().enter(values, field, sized(str(value)) if key(name) == "size" else value, draft)

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        record = super().entered(entries, draft, old)
        tables = draft.book.tables
        if old and (record.options, record.complexity) == (old.options, old.complexity):
            return record
        if old and old.complexity and record.complexity == old.complexity:
            # New options make the Complexity that was there out of date.
            record = record.replace(complexity=record.worked_out(tables))
        if faults := list(record.option_faults(tables, record.complexity)):
            raise BadInput(faults)
        return record

    def figures(self, draft: Draft) -> Raw:
        complexity = self.total(draft)
        cost = wealth(draft.book.tables, complexity)
        return Clockwork.known(self) | {"complexity": complexity, "wealth": cost}


class SavedDesign(Clockwork):
    kind: ClassVar[str] = "design"
    form: ClassVar[str] = "design"

    def total(self, draft: Draft) -> int:
        # Unlike a device, a design follows the costs that are in force.
        return self.worked_out(draft.book.tables) if self.options else super().total(draft)

    @property
    def signature(self) -> str:
        """Its options as text. A design with other options has never been tried."""
        plan = {} if self.plan == {"complexity": 1} else self.plan
        return ", ".join(f"{option} {value}" for option, value in plan.items())

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        yield from build_offers(draft, thing.id, "Build it")

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        tables, complexity = draft.book.tables, self.total(draft)
        people = [who for who in draft.world.every(CHARACTER) if not who.secret]
        known = {who.name: who.record.familiarity(thing) for who in people}
        known = {name: known[name] for name in known if known[name] != "first"}
        best = max(known.values(), key=list(FAMILIARITY).index, default="first")
        rows = [(name, spoken(FAMILIARITY[familiarity])) for name, familiarity in known.items()]
        return Description(
            f"Complexity {complexity}, {priced(tables, complexity)}, {FAMILIARITY[best]}",
            (
                Section.of("", [(self.description,)] if self.description else []),
                self.stat_block(tables, complexity),
                *([self.itemised(tables)] if self.options else []),
                Section.of("Who knows it", rows),
            ),
            self.figures(draft) | {"familiarity": best, "known_by": known},
        )


def build_offers(draft: Draft, design_id: str | None, label: str) -> Iterator[Offer]:
    """A first build is a project. One who has made the design needs only one roll."""
    design = draft.peek(design_id)
    if design and draft.by and not design.retired:
        first = draft.by.record.familiarity(design) == "first"
        name = design.name if first or design.terms.roll_cost else ""
        yield Offer(label, Build.command, {"design": design.name}, starts=name)


class Device(Clockwork, Usable):
    kind: ClassVar[str] = "device"
    form: ClassVar[str] = "device"

    height: Annotated[
        int, about("From the roll that built it. It is the Difficulty of beating it.", 1, SIDES)
    ]
    quantity: Annotated[int, about("How many there are.", 1, MOST_DEVICES)] = 1
    design: Annotated[str | None, Mark.INTERNAL] = None

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        yield from build_offers(draft, self.design, "Build another")
        yield Offer("Try to beat it", Check.command, {"device": thing.name}, asks=True)

    def ingredient(self, draft: Draft) -> Ingredient:
        return Ingredient(self.design, self.height, self.quantity, rolled_quantity=True)

    @property
    def word_limit(self) -> int:
        return self.height

    def known(self) -> Raw:
        return super().known() | self.only("height", "quantity", "design")

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        complexity = self.total(draft)
        block = self.stat_block(draft.book.tables, complexity)
        several = f"{counted(self.quantity, 'device')}, " if self.quantity > 1 else ""
        does = f": {' '.join(self.description.split())}" if self.description else ""
        return Description(
            f"{several}Complexity {complexity}, height {self.height}{does}",
            (with_height(block, self.height, self.description),),
            self.figures(draft) | self.only("height", "quantity"),
        )
