"""Each rule in a campaign: its inputs from the sheet, and the effects of its result."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from gearwright.core.action import Action, SystemCommand
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.lists import entries_of, split_long_entries
from gearwright.core.marks import Authority, Names, OnSheet, ProjectName, about
from gearwright.core.names import Name, key, match_loosely, pick, unknown
from gearwright.core.near_miss import NewDesign, check_new_design
from gearwright.core.offer import Offer
from gearwright.core.record import PROJECT, Thing, split_list
from gearwright.core.result import Result
from gearwright.core.rule import Rule
from gearwright.core.wording import spoken
from gearwright.systems.nwod.aftermath import Left, salvage_key
from gearwright.systems.nwod.check import Check
from gearwright.systems.nwod.clock import Clock
from gearwright.systems.nwod.colleagues_from_sheets import (
    shares_of,
    with_colleagues,
    with_their_specialities,
)
from gearwright.systems.nwod.component import parsed
from gearwright.systems.nwod.craft import Craft
from gearwright.systems.nwod.crafter import Conditions, Crafter
from gearwright.systems.nwod.from_sheet import (
    assistant_inputs,
    assistant_named,
    check_helpers,
    crafter_inputs,
    spend_willpower,
)
from gearwright.systems.nwod.game import SUCCESSES
from gearwright.systems.nwod.machine import Machine
from gearwright.systems.nwod.machine_project import MachineProject
from gearwright.systems.nwod.next_roll import WithWillpower, advance
from gearwright.systems.nwod.piece import Piece, Stage
from gearwright.systems.nwod.project import FIXABLE, Helper, ItemProject, Work
from gearwright.systems.nwod.promises import Urgent, joined_at, promised
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.specialities import fitting
from gearwright.systems.nwod.things import Design
from gearwright.systems.nwod.typed import MOST_ASSISTANTS, Assistant


class CheckAction(WithWillpower, Action[Check]):
    rule: ClassVar[type[Rule]] = Check

    using: Annotated[
        Name | None, about("The traits to add up, like wits,crafts."), Authority.CHOICE
    ] = None
    speciality: Annotated[
        Name | None,
        about("One on the sheet that fits the task, for its bonus die."),
        Authority.CHOICE,
        OnSheet(lambda sheet: [name for held in sheet.specialities.values() for name in held]),
    ] = None

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return False

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        many = field.name == "using" and len(split_list((self.using or "").replace("+", ","))) > 2
        return Authority.GAME_MASTER if many else super().authority(draft, field, value)

    def __init__(self, /, **raw: Any) -> None:
        if isinstance(raw.get("using"), list | tuple):
            raw["using"] = ",".join(map(str, raw["using"]))
        super().__init__(**raw)

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        if draft.by is None and not (self.using or self.speciality):
            return {}
        who = draft.actor(Sheet)
        sheet = who.record
        names = list(dict.fromkeys(map(key, split_list((self.using or "").replace("+", ",")))))
        if not names and "pool" not in typed:
            raise BadInput(f"Say which traits {who.name} is using, like resolve,crafts.", "using")
        tables = draft.book.tables
        # A Skill that the sheet leaves out has no dots.
        dots = dict.fromkeys(map(key, tables.unskilled), 0) | sheet.stats
        if missing := [name for name in names if name not in dots]:
            where = f"trait on {who.name}'s sheet called"
            raise NotFound([unknown(name, sheet.stats, where) for name in missing], "using")
        stats = [{"name": spoken(name), "amount": dots[name]} for name in names]
        inputs: Raw = {"willpower_left": sheet.willpower, "stats": stats}
        inputs["pool"] = sum(dots[name] for name in names)
        penalties = [] if "pool" in typed else [tables.unskilled_dice(n, dots[n]) for n in names]
        inputs["modifiers"] = [{"name": "Unskilled", "amount": n} for n in penalties if n]
        if self.speciality:
            held = sheet.speciality(names or sheet.specialities, self.speciality)
            if held is None:
                text = f"{who.name} has no speciality {self.speciality} in these traits."
                raise NotAllowed(text, "speciality")
            inputs["modifiers"] += [{"name": held, "amount": tables.speciality_dice}]
        return inputs

    def settle(self, draft: Draft, rule: Check, result: Result) -> None:
        spend_willpower(draft, rule.willpower)


class _Building(WithWillpower, Action[Any]):
    starts: ClassVar[bool] = True
    repeatable: ClassVar[bool] = True

    item: Annotated[
        Name | None,
        about("What is built: a design of the campaign, or any other name."),
        Names(Design.kind),
        Authority.CHOICE,
    ] = None
    new: NewDesign = False
    urgent: Urgent = False
    kept_as: ProjectName = None

    def designed(self, draft: Draft, typed: Raw) -> Raw:
        """What was typed, over what the campaign's designs say."""
        raise NotImplementedError

    def project(self, rule: Any, shared: Raw) -> Work:
        raise NotImplementedError

    def design(self, draft: Draft, name: object, *, required: bool) -> Thing[Design] | None:
        if name is None or not (required or draft.lookup(Design, str(name))):
            return None
        project = draft.world.named(PROJECT, str(name))
        if project and draft.peek(project.id) and draft.lookup(Design, project.name) is None:
            raise NotAllowed(
                f"{project.name} has left no design: that takes a new invention that succeeds. "
                "Say what is to be built.",
                "item",
            )
        return draft.find(Design, str(name), "item")

    def inputs(self, draft: Draft, typed: Raw) -> Raw:
        inputs = self.designed(draft, typed)
        if self.item and not (self.new or inputs.get("design")):
            check_new_design(draft, Design.kind, self.item, "item")
        wanted = [inputs.get(name) for name in ("speciality", "science_speciality")]
        speciality, science = (None if name is None else str(name) for name in wanted)
        if draft.by:
            sheet = draft.actor(Sheet).record
            own = {n: grade for n, grade in sheet.only("workshop", "tools").items() if grade}
            given = own | inputs
            inputs = crafter_inputs(draft, sheet, speciality, science) | given
            if not (speciality and science):
                alone: Any = draft.rule(self.rule, **inputs | {"assistants": ()})
                if alone := alone.shares.get("") if isinstance(alone, Machine) else alone:
                    names = [self.item, getattr(alone, "like", None), *(j.name for j in alone.jobs)]
                    given |= fitting(draft, alone, list(filter(None, names)))
                speciality = given.get("speciality")
                science = given.get("science_speciality")
                inputs = crafter_inputs(draft, sheet, speciality, science) | given
        crew = inputs.get("assistants")
        if isinstance(crew, list | tuple) and len(crew) <= MOST_ASSISTANTS:
            named = {
                n: assistant_named(draft, one)
                for n, one in enumerate(crew)
                if Assistant.names_a_character(one)
            }
            check_helpers(list(named.values()), draft.by)
            inputs["assistants"] = [
                assistant_inputs(draft, named[n], speciality) if n in named else one
                for n, one in enumerate(crew)
            ]
        return self._with_other_work(draft, self.completed(draft, inputs))

    def completed(self, draft: Draft, inputs: Raw) -> Raw:
        """The inputs with whatever only a whole rule can tell."""
        return inputs

    def _with_other_work(self, draft: Draft, inputs: Raw) -> Raw:
        """The inputs with each crafter's clock, and with the work that they have promised."""
        inputs = inputs | ({"crafter_name": draft.by.name} if draft.by else {})
        typed: Raw = {name: inputs.get(name) for name in ("begins", "due", "hours_a_day")}
        times = Conditions(**typed)
        if not (times.begins or times.due):
            return inputs
        clock = Clock.of(times.begins, times.due, times.hours_a_day, draft.book.tables)
        crafters = [(draft.actor(Sheet), inputs)] if draft.by else []
        crafters += [(draft.find(Sheet, one["name"]), one) for one in inputs.get("crafters", ())]
        inputs["promised"] = []
        for who, values in crafters:
            values["waited"] = joined_at(draft, who, clock)
            inputs["promised"] += (
                promised(draft, who, None, urgent=self.urgent) if times.due else ()
            )
        return inputs

    def _item(self, rule: Crafter) -> str | None:
        """The name of what is made, spelled as its design has it."""
        if rule.design and (self.item is None or key(self.item) == key(rule.design)):
            return rule.design
        return self.item

    def again(self, draft: Draft, rule: str, typed: Raw) -> Offer:
        """A design may be easier by now, and the first one's clock has run on."""
        spent = ["begins", "due", "progress", "rolls", "hours_spent"]
        if draft.lookup(Design, self.item or ""):
            spent += ["like", "tier", "complexity", "size", "components"]
        return Offer("Craft again", rule, {n: v for n, v in typed.items() if n not in spent})

    def crafts(self, draft: Draft, rule: Crafter) -> tuple[Thing[Design] | None, int]:
        return draft.lookup(Design, rule.design or ""), getattr(rule, "quantity", 1)

    def start(self, draft: Draft, rule: Crafter, typed: Raw) -> Work:
        sheet = draft.actor(Sheet).record
        own = crafter_inputs(draft, sheet, rule.speciality, rule.science_speciality)
        fixed = {
            name: int(getattr(rule, name))
            for name in FIXABLE
            if rule.given.get(name) is not None and getattr(rule, name) != own.get(name)
        }
        if "resolve" in fixed and draft.book.rulings["roll_limit"] != "resolve":
            draft.tell("Resolve is kept, but limits the rolls only under roll_limit=resolve.")
        helpers = [
            Helper.typed(one.name, draft) if one.character and one.name else Helper(plain=one)
            for one in rule.assistants
        ]
        shared = rule.model_dump(include=set(Conditions.model_fields))
        shared |= {"assistants": helpers, "fixed": fixed, "hours": rule.hours_spent}
        shared |= {"urgent": self.urgent, "waited": rule.waited or None}
        return self.project(rule, shared | {"item": self._item(rule)})

    def settle(self, draft: Draft, rule: Crafter, result: Result) -> None:
        if draft.by is None:
            draft.tell("No character did this, so nothing is kept.")
            return
        work = self.start(draft, rule, {})
        name = self.kept_as or work.item or getattr(rule, "like", None) or rule.title
        advance(draft, draft.keep_project(name, work), rule, result)


class CraftAction(_Building):
    rule: ClassVar[type[Rule]] = Craft

    def designed(self, draft: Draft, typed: Raw) -> Raw:
        inputs = dict(typed)
        if design := self.design(draft, typed.get("like"), required=False):
            del inputs["like"]
        elif self.item and typed.get("like") is None:
            example = match_loosely(self.item, draft.book.tables.catalogue)
            bare = not (example or typed.keys() & {"tier", "complexity", "size"})
            design = self.design(draft, self.item, required=bare)
            says = Craft.catalogue(draft.book).get(example or "", {})
            inputs |= {"like": example} if says.keys() - typed.keys() and not design else {}
        if design and design.record.components:
            raise BadInput(f"{design.name} has components: build it with machine.", "item")
        known = design.record.only("tier", "complexity", "size", "speciality") if design else {}
        return known | inputs | ({"design": design.name} if design else {})

    def project(self, rule: Craft, shared: Raw) -> Work:
        piece = rule.model_dump(include=set(Piece.model_fields))
        piece["needed"] = rule.jobs[0].needed
        return ItemProject(**shared, **piece)


class MachineAction(_Building):
    rule: ClassVar[type[Rule]] = Machine

    def designed(self, draft: Draft, typed: Raw) -> Raw:
        return with_colleagues(draft, self._from_designs(draft, typed))

    def completed(self, draft: Draft, inputs: Raw) -> Raw:
        if not inputs.get("crafters"):
            return inputs
        return with_their_specialities(draft, draft.rule(Machine, **inputs), inputs)

    def start(self, draft: Draft, rule: Any, typed: Raw) -> Work:
        return super().start(draft, rule, typed).replace(**shares_of(draft, rule))

    def _from_designs(self, draft: Draft, typed: Raw) -> Raw:
        components = entries_of(typed.get("components"), split_long_entries)
        if isinstance(components, list | tuple) and components:
            return typed | {"components": [self._component(draft, one) for one in components]}
        design = self.design(draft, self.item, required=True)
        if design is None:
            return dict(typed)
        if not design.record.components:
            raise BadInput(f"{design.name} has no components: build it with craft.", "item")
        known = design.record.only("tier", "speciality")
        return known | typed | {"components": design.record.typed_components, "design": design.name}

    def _component(self, draft: Draft, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        values = parsed(given)
        only_by = values.keys() == {"name", "crafter", "words"} and not values["words"]
        design = self.design(draft, values["name"] if only_by else given, required=False)
        if design is None or design.record.components:
            return given
        known = {"name": design.name, "crafter": values["crafter"] if only_by else None}
        return known | design.record.only("tier", "complexity", "size")

    def project(self, rule: Machine, shared: Raw) -> Work:
        return MachineProject(**shared, components=rule.stages)


class Rebuild(SystemCommand):
    """Begin a failed component of a machine afresh, with new materials.

    The other components stand, and the hours spent so far still count.
    """

    command: ClassVar[str] = "rebuild"
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = (
        {"project": "Steam wagon", "component": "Wheels"},
    )

    project: Annotated[
        Name, about("The machine's project, in which a component has failed."), Names(PROJECT)
    ]
    component: Annotated[Name, about("The part that failed, by its name, like Wheels.")]

    def perform(self, draft: Draft) -> Result:
        project = draft.find(Work, self.project, "project")
        work = project.record
        if not isinstance(work, MachineProject):
            raise BadInput(f"{project.name} is not a machine. Start it afresh instead.", "project")
        name = pick(self.component, work.components, "component", "component")
        stage = work.components[name]
        if stage.outcome is None or stage.outcome in SUCCESSES:
            raise NotAllowed(f"{name} has not failed, so there is nothing to rebuild.", "component")
        fresh = Stage(**stage.model_dump(exclude={"progress", "rolls", "inspired", "outcome"}))
        # The failure did happen, so its salvage stays.
        work = work.replace(left=work.left | {salvage_key(name): Left()})
        work.with_stages(work.components | {name: fresh}).follow(project, draft)
        return Result("Rebuilding", f"Work on {name} for {project.name} begins again.")
