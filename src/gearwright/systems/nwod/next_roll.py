"""A project's next roll, and how rolls are written into their project."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from gearwright.core.action import Options, ProjectTurn
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Names, about
from gearwright.core.modifier import Modifiers
from gearwright.core.names import Name
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.systems.nwod.craft import Craft
from gearwright.systems.nwod.crafter import CRAFTS_HELD, Crafter, Magic
from gearwright.systems.nwod.from_sheet import (
    check_helpers,
    spend_willpower,
)
from gearwright.systems.nwod.machine import Machine
from gearwright.systems.nwod.machine_project import MachineProject
from gearwright.systems.nwod.piece import Stage
from gearwright.systems.nwod.project import Helper, Work
from gearwright.systems.nwod.promises import waited, with_hours_noted
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.specialities import fitting
from gearwright.systems.nwod.typed import MOST_ASSISTANTS, Tools, Workshop


class WithWillpower(Options):
    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        """A sheet that does not count Willpower has no points to spend."""
        uncounted = field.name == "willpower" and draft.actor(Sheet).record.willpower is None
        return Authority.GAME_MASTER if uncounted else field.authority


def advance(draft: Draft, project: Thing[Work], rule: Crafter, result: Result) -> None:
    """Write some rolls into their project."""
    assert isinstance(result, Craft.OwnResult | Machine.OwnResult)
    work = project.record
    if isinstance(result, Machine.OwnResult):
        stages = {
            one["name"]: Stage(**{field: one[field] for field in Stage.model_fields})
            for one in result.components
        }
    else:
        state: Raw = {"outcome": None if result.succeeded is None else result.outcome}
        state |= {"progress": result.successes, "rolls": result.rolls, "inspired": result.inspired}
        stages = {"": work.stages[""].model_copy(update=state)}
    actor, own_rolls = draft.actor(Sheet).id, 0
    theirs = {one.name for one in getattr(rule, "components", ()) if one.crafter}
    for job in rule.jobs:
        rolls = stages[job.name].rolls - job.piece.rolls
        crafter, hours = work.crafter_of(job.name, project.owner), rolls * job.hours_per_roll
        work = work.with_hours(crafter, project.owner, hours)
        roller = crafter if job.name in theirs else actor
        work = with_hours_noted(draft, project, work, roller, hours, standing_in=roller != crafter)
        own_rolls += rolls * (job.name not in theirs)
    spent = min(rule.willpower, own_rolls)
    spend_willpower(draft, spent)
    planned = work.willpower - spent * (actor == project.owner)
    work.with_stages(stages).replace(willpower=max(0, planned)).follow(project, draft)


class NextRoll(WithWillpower, ProjectTurn):
    """Each option holds for this roll only."""

    modifiers: Modifiers = ()
    willpower: Annotated[
        bool, about("Spend a point of Willpower on this roll."), Authority.CHOICE
    ] = False
    keep_willpower: Annotated[
        bool, about("Spend none on this roll, though the project plans to."), Authority.CHOICE
    ] = False
    assistants: Annotated[
        tuple[Name, ...],
        Field(max_length=MOST_ASSISTANTS),
        about("Who assists this roll, in place of the usual ones: a character, or a pool."),
        Authority.PARTY,
        Names(Sheet.kind),
    ] = ()
    alone: Annotated[bool, about("The usual assistants sit this roll out."), Authority.CHOICE] = (
        False
    )
    magic: Annotated[Magic | None, about("Bonus dice from magic on this roll.")] = None
    workshop: Annotated[
        Workshop | None, about("Where this roll is made, if not in the project's usual workshop.")
    ] = None
    tools: Annotated[
        Tools | None, about("What this roll is made with, if not the project's usual tools.")
    ] = None
    component: Annotated[
        Name | None,
        about("The part of a machine to work on, if not the next one."),
        Authority.CHOICE,
    ] = None
    speciality: Annotated[
        Name | None,
        about("The Crafts speciality that fits this roll, if not the project's."),
        CRAFTS_HELD,
    ] = None

    def faults(self) -> list[str]:
        if self.willpower and self.keep_willpower:
            return ["Spend Willpower or keep it, not both."]
        both = self.alone and self.assistants
        return ["Work alone or with an assistant, not both."] if both else []

    def _component(self, draft: Draft, project: Thing[Work]) -> str:
        if isinstance(project.record, MachineProject):
            actor = draft.actor(Sheet).id
            return project.record.next_component(self.component, actor, project.owner)
        if self.component:
            raise BadInput("This project is not a machine, so it has no components.", "component")
        return ""

    def touches(self, draft: Draft, project: Thing[Work]) -> Iterator[Thing[Any]]:
        crafter = project.record.crafter_of(self._component(draft, project), project.owner)
        yield from filter(None, [draft.peek(crafter)])

    def rule(self, draft: Draft, project: Thing[Work]) -> Crafter:
        component, work = self._component(draft, project), project.record
        if isinstance(work, MachineProject) and draft.actor(Sheet).id == project.owner:
            self._leave_to(draft, work.crafter(draft, component, project.owner), component)
        named = {"speciality": self.speciality} if self.speciality else {}
        rule = draft.rule(work.rule, **self._inputs(draft, project, component, named))
        if more := fitting(draft, rule, [component] if component else []):
            return draft.rule(work.rule, **self._inputs(draft, project, component, named | more))
        return rule

    def _leave_to(self, draft: Draft, crafter: Thing[Sheet], component: str) -> None:
        """Where the owner would roll, a component's own crafter does."""
        if crafter.id == draft.actor(Sheet).id:
            return
        if self.willpower:
            text = f"{component} is built by {crafter.name}, who alone spends Willpower on it."
            raise NotAllowed(f"{text} Make the roll with `by`.", "willpower")
        draft.by = draft.use(crafter)
        draft.tell(f"{crafter.name} rolls, as the crafter of {component}.")

    def _inputs(
        self, draft: Draft, project: Thing[Work], component: str, named: dict[str, str]
    ) -> Raw:
        work, owner = project.record, project.owner
        crafter = work.crafter_of(component, owner)
        inputs = work.rest(draft, owner, crafter, **named)
        # Everyone reads the clock in an open roll, so it leaves out the hours of secret work.
        inputs["waited"] = waited(draft, project, crafter, secrets=project.secret)
        inputs |= work.around(project, draft, component) if isinstance(work, MachineProject) else {}
        inputs |= self.model_dump(include={"magic", "workshop", "tools"}, exclude_none=True)
        planned = 0 if self.keep_willpower else inputs["willpower"]
        inputs["willpower"] = max(planned, int(self.willpower))
        roll = 1 + sum(
            s.rolls for n, s in work.stages.items() if work.crafter_of(n, owner) == crafter
        )
        inputs["roll_modifiers"] += [
            {"first": roll, "last": roll, "modifier": dict(one)} for one in self.modifiers
        ]
        if self.alone or self.assistants:
            helpers = [Helper.typed(text, draft) for text in self.assistants]
            found = filter(None, (draft.get(Sheet, helper.character) for helper in helpers))
            check_helpers(list(found), draft.by)
            inputs["assistants"] = work.crew(draft, helpers, inputs["speciality"])
        return inputs

    def settle(self, draft: Draft, project: Thing[Work], rule: Any, result: Result) -> None:
        advance(draft, project, rule, result)
