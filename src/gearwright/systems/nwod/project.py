"""The records of an item and a machine that are being built."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core.action import Standing, WorkLeft
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import entries_of, joined, split_list
from gearwright.core.marks import about
from gearwright.core.names import Name, key, pick, unknown
from gearwright.core.record import CHARACTER, Description, Thing
from gearwright.core.result import Section
from gearwright.core.wording import listed, spoken, timed
from gearwright.systems.nwod.aftermath import Outcomes, conclude
from gearwright.systems.nwod.check import result_in_words
from gearwright.systems.nwod.clock import Clock
from gearwright.systems.nwod.component import MOST_COMPONENTS
from gearwright.systems.nwod.craft import Craft
from gearwright.systems.nwod.crafter import Conditions, Crafter, Hours
from gearwright.systems.nwod.from_sheet import assistant_inputs, assistant_named, crafter_inputs
from gearwright.systems.nwod.game import SUCCESSES
from gearwright.systems.nwod.job import Judge
from gearwright.systems.nwod.machine import Machine, in_figures, in_rows, worst
from gearwright.systems.nwod.piece import Piece, Stage
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.typed import MOST_ASSISTANTS, Assistant, Dots, tier_named

# The inputs of a rule that a sheet would give.
FIXABLE = (
    *("attribute", "intelligence", "composure", "crafts", "science", "resolve"),
    *("no_speciality", "no_science_speciality"),
)


class Helper(Inputs):
    """A character, by id, or else a plain pool."""

    character: str | None = None
    plain: Assistant | None = None

    @classmethod
    def typed(cls, text: str, draft: Draft) -> Self:
        if Assistant.names_a_character(text):
            return cls(character=assistant_named(draft, text).id)
        return cls(plain=Assistant.typed(text))

    def in_words(self, draft: Draft) -> str:
        return str(self.plain or draft.name_of(self.character) or "")


class Work(Outcomes):
    rule: ClassVar[type[Crafter]]

    assistants: Annotated[
        tuple[Helper, ...],
        Field(max_length=MOST_ASSISTANTS),
        about("Who assists every roll: characters, or pools like 5."),
    ] = ()
    fixed: Annotated[
        dict[Name, Dots], about("Dots in place of the owner's own, like fixed.crafts.")
    ] = Field(default_factory=dict)
    hours: Hours = 0

    def with_stages(self, stages: Mapping[str, Stage]) -> Self:
        raise NotImplementedError

    def subject(self, first: str | None) -> Raw:
        """The rule's inputs that say what is built, beginning with the component `first`."""
        raise NotImplementedError

    def faults(self) -> Iterable[Problem]:
        for name in self.fixed.keys() - set(FIXABLE):
            yield Problem(unknown(name, FIXABLE, "value to fix called"), "fixed")

    def known(self) -> Raw:
        known = self.only(*Conditions.model_fields, *Stage.model_fields, "components")
        known |= self.only("assistants", "fixed", "hours", "item", "detail", "aftermath", "made")
        known["modifiers"] = [modifier.known for modifier in self.modifiers]
        known["roll_modifiers"] = [
            {"first": one.first, "last": one.last, "modifier": one.modifier.known}
            for one in self.roll_modifiers
        ]
        return known

    def revealed(self) -> Self:
        return self.replace(
            modifiers=[one.revealed for one in self.modifiers],
            roll_modifiers=[
                dict(one) | {"modifier": one.modifier.revealed} for one in self.roll_modifiers
            ],
        )

    def standing(self) -> Standing:
        stages = self.stages.values()
        needed = sum(stage.needed or 0 for stage in stages)
        progress = [stage.progress for stage in stages]
        if len(stages) > 1:
            # One component's surplus does nothing for another.
            progress = [min(stage.progress, stage.needed or 0) for stage in stages]
        outcome = worst(stages)
        return Standing(sum(progress), needed, outcome, outcome not in (None, *SUCCESSES))

    def rest(self, draft: Draft, owner: str | None, first: str | None = None) -> Raw:
        """The rule's inputs for the work that is left, done by `draft.by`."""
        who = draft.actor(Sheet)
        inputs = self.only(*Conditions.model_fields, "hours") | self.subject(first)
        inputs |= crafter_inputs(draft, who.record, self.speciality, self.science_speciality)
        if who.id == owner:
            inputs |= {n: v for n, v in self.fixed.items() if n in self.rule.model_fields}
        # A plan to spend Willpower is the owner's, and lasts only as long as their points.
        left = self.willpower if who.record.willpower is None else who.record.willpower
        inputs["willpower"] = min(self.willpower, left) if who.id == owner else 0
        return inputs | {"assistants": self.crew(draft, self.assistants)}

    def crew(self, draft: Draft, helpers: Iterable[Helper]) -> list[Raw]:
        crew = []
        for helper in helpers:
            who = draft.get(Sheet, helper.character)
            if helper.plain:
                crew.append(helper.plain.model_dump())
            elif who and not who.retired and who.id != draft.actor(Sheet).id:
                crew.append(assistant_inputs(draft, who, self.speciality))
        return crew

    def work_left(self, thing: Thing[Any], draft: Draft) -> Iterator[WorkLeft]:
        rule = draft.rule(self.rule, **self.rest(draft, thing.owner))
        if unmet := list(rule.unmet()):
            yield WorkLeft(note=" ".join(unmet))
        else:
            yield WorkLeft(rule=rule)

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        tables, judge = draft.book.tables, Judge.of(draft.book)
        Clock.of(self.begins, self.due, tables)
        if faults := [fault for stage in self.stages.values() for fault in stage.beyond(tables)]:
            raise BadInput(faults)
        for helper in self.assistants:
            who = draft.peek(helper.character)
            if (
                who
                and who.secret
                and not (thing.secret or draft.secret or thing.id in draft.created)
            ):
                raise BadInput(f"{who.name} is secret. Give their pool instead.", "assistants")
        stages = {}
        for name, stage in self.stages.items():
            needed = stage.needed or stage.by_the_tables(tables)
            reached = stage.progress >= needed and judge(stage.progress - needed, stage.inspired)
            outcome = stage.outcome or reached or None
            stages[name] = stage.model_copy(update={"needed": needed, "outcome": outcome})
        self.with_stages(stages).follow(thing, draft)

    def follow(self, thing: Thing[Any], draft: Draft) -> None:
        """Store these values, with the consequences of every result that is new."""
        draft.update(thing, **dict(self) | conclude(draft, thing, self))

    @property
    def to_word(self) -> str:
        """What the results leave for the Storyteller to make up."""
        return listed(dict.fromkeys(one.detail for one in self.aftermath.values() if one.detail))

    def wordings(self) -> tuple[InputField, ...]:
        return (InputField("detail", f"The {self.to_word}, in words."),) if self.to_word else ()

    def entries(self, draft: Draft) -> dict[str, str]:
        helpers = filter(None, (helper.in_words(draft) for helper in self.assistants))
        return super().entries(draft) | {"assistants": joined(helpers)}

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        field = cls.field_named(name)
        if field == "assistants":
            known = draft.world.names(CHARACTER, secret=draft.sees_secrets)
            given = value if isinstance(value, list | tuple) else str(value)
            texts = entries_of(given, lambda text: split_list(text, known))
            values[field] = [Helper.typed(str(text), draft) for text in texts]
        elif field in ("workshop", "tools") and value != "":
            super().enter(values, name, getattr(Conditions(**{field: value}), field), draft)
        else:
            super().enter(values, name, value, draft)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        try:
            clock = Clock.of(self.begins, self.due, draft.book.tables)
        except BadInput:
            # A named time went with its house rule. The forecast says so, and the rest still shows.
            clock = Clock()
        entries, usual = self.entries(draft), Conditions()
        rows = [("Hours of work", f"{self.hours:,}"), ("Clock", clock.reading(self.hours))]
        rows += [
            (field.label, entries[field.name])
            for field in fields_of(Conditions)
            if field.name not in ("begins", "due")
            and getattr(self, field.name) != getattr(usual, field.name)
        ]
        rows += [("Assistants", entries["assistants"])]
        rows += [(f"Fixed {name.replace('_', ' ')}", str(n)) for name, n in self.fixed.items()]
        results = [
            (name or result_in_words(one.outcome), one.text) for name, one in self.aftermath.items()
        ]
        results += [(spoken(self.to_word or "detail"), self.detail)] if self.detail else []
        return Description(
            timed(self.hours, "hours"),
            (Section.of("", [row for row in rows if row[1]]), Section.of("Result", results)),
            self.only("hours", "detail") | {"hours_left": clock.left(self.hours)},
        )


def _enter_stage(stage: Raw, field: str, value: Any, draft: Draft) -> None:
    """Change one value of a piece. Its successes are then looked up afresh if they have to be."""
    tables, value = draft.book.tables, str(value).strip()
    if field in ("tier", "complexity"):
        names = tables.tiers if field == "tier" else tables.complexity
        value = pick(tier_named(value), names, field, field)
    if field in ("complexity", "size", "quantity") and value != str(stage.get(field)):
        stage["needed"] = None
    stage[field] = value
    if not value:
        del stage[field]


_OPEN = tuple(field.name for field in fields_of(Stage))


class ItemProject(Work, Stage):
    form: ClassVar[str] = "craft"
    rule: ClassVar[type[Crafter]] = Craft

    @property
    def stages(self) -> Mapping[str, Stage]:
        return {"": Stage(**self.only(*Stage.model_fields))}

    def with_stages(self, stages: Mapping[str, Stage]) -> Self:
        return self.replace(**dict(stages[""]))

    def subject(self, first: str | None) -> Raw:
        if first:
            raise BadInput("This project is not a machine, so it has no components.", "component")
        return self.only(*Piece.model_fields)

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        if (field := cls.field_named(name)) in _OPEN and field:
            _enter_stage(values, field, value, draft)
        else:
            super().enter(values, name, value, draft)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        shared, after = super().describe(thing, draft), self.aftermath.get("")
        facts, *rest = shared.sections
        figures = self.only("tier", "complexity", "size", "quantity", "rolls") | {
            "materials_fate": after and after.materials,
            "consequence": after and after.text,
        }
        return Description(
            f"{self.in_words}; {shared.summary}",
            (Section.of("", [("Rolls", self.rolls), *facts.rows]), *rest),
            figures | dict(shared.figures),
        )


class MachineProject(Work):
    form: ClassVar[str] = "machine"
    rule: ClassVar[type[Crafter]] = Machine

    components: Annotated[
        dict[Name, Stage],
        Field(min_length=1, max_length=MOST_COMPONENTS),
        about("A value of a component, like components.Boiler.progress."),
    ]

    @property
    def stages(self) -> Mapping[str, Stage]:
        return self.components

    def with_stages(self, stages: Mapping[str, Stage]) -> Self:
        return self.replace(components={name: stages[name] for name in self.components})

    def subject(self, first: str | None) -> Raw:
        first = first and pick(first, self.components, "component", "component")
        if first and self.components[first].outcome:
            raise BadInput(f"{first} has its result. To try it again, use rebuild.", "component")
        names = sorted(self.components, key=lambda name: name != first)
        return {"components": [{"name": n, "stage": dict(self.components[n])} for n in names]}

    def entries(self, draft: Draft) -> dict[str, str]:
        entries = super().entries(draft)
        for name, stage in self.components.items():
            del entries[f"components.{name}"]
            for field in _OPEN:
                value = getattr(stage, field)
                entries[f"components.{name}.{field}"] = "" if value is None else str(value)
        return entries

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        table, _, entry = name.partition(".")
        if key(table) not in ("component", "components"):
            super().enter(values, name, value, draft)
            return
        component, _, field = entry.rpartition(".")
        if not component:
            raise BadInput("Name a component and its value, like components.Boiler.progress.")
        stage = values["components"][pick(component, values["components"], "component")]
        _enter_stage(stage, pick(field, _OPEN, "value of a component called"), value, draft)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        shared = super().describe(thing, draft)
        ended = sum(stage.outcome is not None for stage in self.components.values())
        fates = {name: one.materials for name, one in self.aftermath.items()}
        components = [
            one | {"materials_fate": fates.get(one["name"])} for one in in_figures(self.components)
        ]
        return Description(
            f"{ended} of {len(self.components)} components done; {shared.summary}",
            (in_rows(self.components), *shared.sections),
            {"components": components, **shared.figures},
        )
