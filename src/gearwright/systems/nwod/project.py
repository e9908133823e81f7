"""The record of work under way, and of an item that is being built."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core.action import Standing, WorkLeft
from gearwright.core.choices import Choices, Saved
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import entries_of, joined, split_list
from gearwright.core.marks import about
from gearwright.core.names import Name, pick, unknown
from gearwright.core.offer import Offer
from gearwright.core.record import CHARACTER, Description, Thing
from gearwright.core.result import Section
from gearwright.core.wording import listed, number, spoken, timed
from gearwright.systems.nwod.aftermath import conclude
from gearwright.systems.nwod.check import result_in_words
from gearwright.systems.nwod.choices import crafters_choices
from gearwright.systems.nwod.clock import Clock
from gearwright.systems.nwod.craft import Craft
from gearwright.systems.nwod.crafter import Conditions, Crafter
from gearwright.systems.nwod.from_sheet import assistant_inputs, assistant_named, crafter_inputs
from gearwright.systems.nwod.game import SUCCESSES
from gearwright.systems.nwod.job import Judge
from gearwright.systems.nwod.machine import worst
from gearwright.systems.nwod.piece import Piece, Stage
from gearwright.systems.nwod.promises import Scheduled, promised, waited
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.things import Design, craft_offers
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


class Work(Scheduled):
    rule: ClassVar[type[Crafter]]

    assistants: Annotated[
        tuple[Helper, ...],
        Field(max_length=MOST_ASSISTANTS),
        about("Who assists every roll: characters, or pools like 5."),
    ] = ()
    fixed: Annotated[
        dict[Name, Dots], about("Dots in place of the owner's own, like fixed.crafts.")
    ] = Field(default_factory=dict)

    def with_stages(self, stages: Mapping[str, Stage]) -> Self:
        raise NotImplementedError

    def crafter_of(self, component: str, owner: str | None) -> str | None:
        """The id of a component's crafter. An item is the component with no name."""
        return owner

    def busy(self, owner: str | None) -> list[str | None]:
        left = (name for name, stage in self.stages.items() if not stage.outcome)
        return list(dict.fromkeys(self.crafter_of(name, owner) for name in left))

    def with_hours(self, crafter: str | None, owner: str | None, more: int) -> Self:
        return self.replace(hours=self.hours + more)

    def values_of(self, crafter: str | None, owner: str | None) -> Raw:
        """The specialities that a crafter's part calls for, and their `fixed` dots."""
        return self.only("speciality", "science_speciality", "fixed")

    def subject(self, crafter: str | None, owner: str | None) -> Raw:
        """The rule's inputs that say what one crafter builds."""
        raise NotImplementedError

    def faults(self) -> Iterable[Problem]:
        for name in self.fixed.keys() - set(FIXABLE):
            yield Problem(unknown(name, FIXABLE, "value to fix called"), "fixed")

    def known(self) -> Raw:
        known = self.only(*Conditions.model_fields, *Stage.model_fields, "components")
        known |= self.only("assistants", "fixed", "hours", "item", "detail", "aftermath", "made")
        known |= self.only("urgent", "waited", "meanwhile")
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

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        """From its design if it has one, or else the same piece afresh."""
        if not self.standing().outcome:
            return
        name, rule = self.item or thing.name, self.rule.command
        design = draft.world.named(Design.kind, name)
        if design and not design.retired:
            yield from craft_offers(draft, "Craft again", rule, name, {"item": design.name})
        elif isinstance(self, Stage):
            piece = {"item": name} | self.only("tier", "complexity", "size")
            yield from craft_offers(draft, "Craft again", rule, name, piece)

    def standing(self) -> Standing:
        stages = self.stages.values()
        needed = sum(stage.needed or 0 for stage in stages)
        progress = [stage.progress for stage in stages]
        if len(stages) > 1:
            # One component's surplus does nothing for another.
            progress = [min(stage.progress, stage.needed or 0) for stage in stages]
        outcome = worst(stages)
        return Standing(sum(progress), needed, outcome, outcome not in (None, *SUCCESSES))

    def rest(self, draft: Draft, owner: str | None, crafter: str | None, **named: str) -> Raw:
        """The rule's inputs for a crafter's work that is left, done by `draft.by`.

        `named` are specialities in place of the project's.
        """
        who = draft.actor(Sheet)
        values: Raw = {**self.values_of(crafter, owner), **named}
        fixed = values.pop("fixed")
        inputs = self.only(*Conditions.model_fields) | self.subject(crafter, owner) | values
        inputs |= crafter_inputs(
            draft, who.record, values["speciality"], values["science_speciality"]
        )
        inputs |= {
            "hours": self.spent_by(crafter, owner)[0],
            "crafter_name": draft.name_of(crafter),
        }
        if who.id == crafter:
            inputs |= {n: v for n, v in fixed.items() if n in self.rule.model_fields}
        # A plan to spend Willpower is the owner's, and lasts only as long as their points.
        left = self.willpower if who.record.willpower is None else who.record.willpower
        inputs["willpower"] = min(self.willpower, left) if who.id == crafter == owner else 0
        helpers = self.assistants if crafter == owner else ()
        return inputs | {"assistants": self.crew(draft, helpers, values["speciality"])}

    def rule_for(self, thing: Thing[Any], draft: Draft) -> Crafter:
        return draft.rule(self.rule, **self.rest(draft, thing.owner, draft.actor(Sheet).id))

    def to_forecast(self, thing: Thing[Any], draft: Draft) -> Raw:
        """The same inputs for the part of `draft.by`, with their other work."""
        who = draft.actor(Sheet)
        first = promised(draft, who, thing, urgent=self.urgent) if self.due else ()
        return self.rest(draft, thing.owner, who.id) | {
            "waited": waited(draft, thing, who.id, secrets=draft.sees_secrets),
            "promised": list(first),
        }

    def with_others(self, thing: Thing[Any], draft: Draft, inputs: Raw) -> Raw:
        """The owner's inputs for a forecast, joined by those of any other crafters."""
        return inputs

    def crew(self, draft: Draft, helpers: Iterable[Helper], speciality: str | None) -> list[Raw]:
        crew = []
        for helper in helpers:
            who = draft.get(Sheet, helper.character)
            if helper.plain:
                crew.append(helper.plain.model_dump())
            elif who and not who.retired and who.id != draft.actor(Sheet).id:
                crew.append(assistant_inputs(draft, who, speciality))
        return crew

    def work_left(self, thing: Thing[Any], draft: Draft) -> Iterator[WorkLeft]:
        inputs = self.with_others(thing, draft, self.to_forecast(thing, draft))
        rule = draft.rule(self.rule, **inputs)
        if unmet := list(rule.unmet()):
            yield WorkLeft(note=" ".join(unmet))
        else:
            yield WorkLeft(rule=rule)

    def choices(
        self, thing: Thing[Any], draft: Draft, rule: Any, saved: Sequence[Saved]
    ) -> Choices:
        usual = [*filter(None, (helper.in_words(draft) for helper in self.assistants))]
        return crafters_choices(draft, rule, usual, self.busy(thing.owner))

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        tables, judge = draft.book.tables, Judge.of(draft.book)
        Clock.of(self.begins, self.due, self.hours_a_day, tables)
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

    def words_for(self, entries: Iterable[str]) -> str:
        return f"words the {self.to_word}" if self.to_word and [*entries] == ["detail"] else ""

    def wordings(self) -> tuple[InputField, ...]:
        about = "The rules leave this to you: say in a few words what sets the item apart."
        return (InputField("detail", about, own_label=f"The {self.to_word}"),) * bool(self.to_word)

    def entries(self, draft: Draft) -> dict[str, str]:
        helpers = filter(None, (helper.in_words(draft) for helper in self.assistants))
        entries = super().entries(draft) | {"assistants": joined(helpers)}
        return entries | {n: entries[n].removesuffix(".0") for n in ("hours_a_day", "waited")}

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
            clock = Clock.of(self.begins, self.due, self.hours_a_day, draft.book.tables)
        except BadInput:
            # A named time went with its house rule. The forecast says so, and the rest still shows.
            clock = Clock()
        entries, usual = self.entries(draft), Conditions()
        crafters = list(dict.fromkeys(self.crafter_of(name, thing.owner) for name in self.stages))
        hours = {who: self.spent_by(who, thing.owner)[0] for who in crafters}
        rows, clocks = [], {}
        for who in crafters:
            whose = f", {draft.name_of(who)}" if crafters != [thing.owner] else ""
            other = max(0, waited(draft, thing, who, secrets=draft.sees_secrets))
            clocks[who] = hours[who] + other
            rows += [(f"Hours of work{whose}", f"{hours[who]:,}")]
            rows += [(f"Hours on other work{whose}", number(other) if other else "")]
            rows += [(f"Clock{whose}", clock.reading(clocks[who]))]
        rows += [("Urgent", "yes")] * self.urgent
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
        now = min((clocks[who] for who in self.busy(thing.owner)), default=max(clocks.values()))
        return Description(
            timed(max(hours.values()), "hours"),
            (Section.of("", [row for row in rows if row[1]]), Section.of("Result", results)),
            {"hours": max(hours.values()), "detail": self.detail, "hours_left": clock.left(now)},
        )


def enter_stage(stage: Raw, field: str, value: Any, draft: Draft) -> None:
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


STAGE_ENTRIES = tuple(field.name for field in fields_of(Stage))


class ItemProject(Work, Stage):
    form: ClassVar[str] = "craft"
    rule: ClassVar[type[Crafter]] = Craft

    @property
    def stages(self) -> Mapping[str, Stage]:
        return {"": Stage(**self.only(*Stage.model_fields))}

    def with_stages(self, stages: Mapping[str, Stage]) -> Self:
        return self.replace(**dict(stages[""]))

    def subject(self, crafter: str | None, owner: str | None) -> Raw:
        return self.only(*Piece.model_fields)

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        if (field := cls.field_named(name)) in STAGE_ENTRIES and field:
            enter_stage(values, field, value, draft)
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
