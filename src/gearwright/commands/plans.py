"""Commands that take a forum's turn from the vote to its rolls: saved actions and plans."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from gearwright.campaign.preparing import Modified, action_fields, prepare, rule_named, with_more
from gearwright.campaign.reports import Entry
from gearwright.campaign.saved import ACTION, SavedAction
from gearwright.commands import gate
from gearwright.commands.base import Command, WithInputs
from gearwright.commands.call import Call
from gearwright.commands.rolls import OfRule, Rolling
from gearwright.commands.shared import Character, Noted, OtherRules, Secret, WithDice
from gearwright.commands.things import log_added
from gearwright.core.errors import NotAllowed
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Mark, Names, about
from gearwright.core.system import System

if TYPE_CHECKING:
    from gearwright.votes.plans import Plan
    from gearwright.votes.resolving import Resolution

POSTING = "From the vote to the post"


class SaveAction(Noted, Secret, OfRule, Command[Entry]):
    """Keep a rule with its character and inputs under a name, for plans to use.

    It takes the same inputs as the rule. The sheet is read anew each time the action is rolled.
    """

    command = "action save"
    verb = "Save the action"
    route = "/rules/{rule}/save"
    section = POSTING
    examples = ({"rule": "check", "name": "Tinker", "inputs": {"pool": 5, "difficulty": 2}},)

    name: Annotated[str, about("The words that voters will use for it."), Mark.POSITIONAL]

    def perform(self, call: Call) -> Entry:
        draft = call.draft(self.by, secret=self.secret)
        record = SavedAction.of(draft, call.system, self.rule, self.typed(call))
        thing = draft.create(self.name, record, draft.by)
        return log_added(call, draft, thing, "Saved action", "It rolls {}.", self.note)


class RollAction(OtherRules, Rolling, WithInputs, Command[Entry]):
    """Roll a saved action. Any inputs change it this once."""

    command = "action roll"
    verb = "Roll"
    route = "/actions/roll"
    section = POSTING
    examples = ({"name": "Craft flintlocks", "inputs": {"modifiers": ["Rain=-1"]}},)

    name: Annotated[str, about("The saved action."), Names(ACTION), Mark.POSITIONAL]
    by: Annotated[Character, about("Who does it this once, if not its own character.")] = None

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return fields_of(Modified)

    def input_fields(self, call: Call) -> Sequence[InputField]:
        action = call.draft().find(SavedAction, self.name, ACTION)
        return action_fields(call.system, rule_named(call.system, action.record.rule))

    def perform(self, call: Call) -> Entry:
        draft = call.draft(self.by)
        action = draft.find(SavedAction, self.name, ACTION)
        draft.by = draft.by or draft.get(call.system.sheet, action.owner)
        if draft.by and draft.by.retired:
            raise NotAllowed(f"{draft.by.name} is retired. Hand {action.name} to someone else.")
        typed = with_more(action.record.typed(draft), self.typed(call) | self.other_rules)
        return self.roll(call, prepare(draft, call.system, action.record.rule, typed))


class _OfPlan(Inputs):
    # A program may also give the plan that it was shown, and correct a line to what that offered.
    plan: Annotated[Any, about("The winning plan, as the forum gives it.")]
    corrections: Annotated[
        dict[int, Any],
        about("By line: what to roll, like 'Boiler x2 by Greta', or null for story."),
    ] = {}  # noqa: RUF012

    def matched(self, call: Call) -> "Plan":
        from gearwright.votes.plans import Plan, preview

        if isinstance(self.plan, Plan):
            return self.plan
        with call.view.reading() as draft:
            return preview(draft, str(self.plan), self.corrections)


class PreviewPlan(_OfPlan, Command["Plan"]):
    """Match a plan's lines to projects and saved actions. Nothing is rolled."""

    command = "plan"
    writes = False
    examples = ({"plan": "[X] Boiler"},)

    def perform(self, call: Call) -> "Plan":
        return self.matched(call)


class Resolve(WithDice, _OfPlan, Command["Resolution"]):
    """Roll all that a plan matches, or nothing. A plan with an unsure line is refused."""

    command = "resolve"
    section = POSTING
    examples = PreviewPlan.examples

    again: Annotated[bool, about("Roll it though it was rolled in this turn already.")] = False

    def perform(self, call: Call) -> "Resolution":
        from gearwright.votes.resolving import resolve

        plan, run = self.matched(call), gate.runner(call)
        return resolve(
            run, call.recorder, plan, self.source, self.choices, ask=self.ask, again=self.again
        )

    def repeated(self, entries: Sequence[Entry]) -> "Resolution":
        from gearwright.votes.resolving import Resolution

        return Resolution(tuple(entries))
