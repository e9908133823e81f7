"""Commands that take a forum's turn from the vote to its rolls: saved actions and plans."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from gearwright.campaign.paying import pay
from gearwright.campaign.preparing import Modified, prepare, with_more
from gearwright.campaign.pricing import check_names, priced
from gearwright.campaign.reports import Entry
from gearwright.campaign.saved import ACTION, NO_ROLL, SavedAction, saved_fields, without_dice
from gearwright.commands import gate
from gearwright.commands.base import Command, WithInputs
from gearwright.commands.call import Call
from gearwright.commands.rolls import OfRule, Rolling
from gearwright.commands.shared import Character, Noted, OtherRules, Secret, WithDice
from gearwright.commands.system_commands import log_command
from gearwright.commands.things import log_added
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import InputField, fields_of, flattened
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Flag, Mark, Names, about
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.core.system import System
from gearwright.core.terms import Terms

if TYPE_CHECKING:
    from gearwright.votes.plans import Plan
    from gearwright.votes.resolving import Resolution

POSTING = "From the vote to the post"


class SaveAction(Terms, Noted, Secret, OfRule, Command[Entry]):
    """Keep a rule with its character and inputs under a name, for plans to use.

    It takes the same inputs as the rule. The sheet is read anew each time the action is rolled.
    For an action without a roll, give one of the system's commands as the rule, or none.
    """

    command = "action save"
    verb = "Save the action"
    route = "/rules/{rule}/save"
    section = POSTING
    examples = ({"rule": "check", "name": "Tinker", "inputs": {"pool": 5, "difficulty": 2}},)

    name: Annotated[str, about("The words that voters will use for it."), Mark.POSITIONAL]
    show_inputs: Annotated[
        bool, about("Let players see inputs such as a Difficulty, so that a ballot has its odds.")
    ] = False

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return saved_fields(system, name) if name else ()

    def perform(self, call: Call) -> Entry:
        draft = call.draft(self.by, secret=self.secret)
        check_names(draft, self.terms)
        record = SavedAction.of(draft, call.system, self.rule, self.typed(call))
        if record.rule == NO_ROLL and not (self.cost or self.roll_cost or self.yields):
            raise BadInput("That action would do nothing. Give it `cost` or `yields`.", "cost")
        record = record.replace(shown=self._shows(call, draft, record))
        thing = priced(draft, draft.create(self.name, record, draft.by), self.terms)
        for label, text in self.terms.rows():
            draft.tell(f"{label}: {text}.")
        sentence = "It rolls {}." if record.rolls(call.system) else "{}."
        return log_added(call, draft, thing, "Saved action", sentence, self.note)

    def _shows(self, call: Call, draft: Draft, record: SavedAction) -> bool:
        """Unasked, players know only inputs that they could have chosen themselves."""
        fields = self.input_fields(call)
        given = dict(flattened(record.inputs, fields))
        theirs = {field.name for field in fields if field.authority.is_choice}
        if not (self.show_inputs or (record.rolls(call.system) and given.keys() <= theirs)):
            return False
        if record.may_be_shown(call.recorder.players.draft(), draft.by):
            return True
        if self.show_inputs:
            raise NotAllowed(
                "It has an input that is hidden from players, so leave out `show_inputs`.",
                "show_inputs",
            )
        return False


class RollAction(Terms, OtherRules, Rolling, WithInputs, Command[Entry]):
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
        return saved_fields(call.system, action.record.rule)

    def perform(self, call: Call) -> Entry:
        draft = call.draft(self.by)
        action = draft.find(SavedAction, self.name, ACTION)
        with call.recorder.rolling(action.name):
            return self._rolled(call, draft, action)

    def _rolled(self, call: Call, draft: Draft, action: Thing[SavedAction]) -> Entry:
        draft.by = draft.by or draft.get(call.system.sheet, action.owner)
        if draft.by and draft.by.retired:
            raise NotAllowed(f"{draft.by.name} is retired. Hand {action.name} to someone else.")
        typed = with_more(action.record.typed(draft), self.typed(call) | self.other_rules)
        check_names(draft, self.terms)
        terms = action.terms.changed(self.terms)
        if action.record.rolls(call.system):
            return self.roll(call, prepare(draft, call.system, action.record.rule, typed), terms)
        if isinstance(self.dice, str | list) or self.seed is not None or self.other_rules:
            raise BadInput(f"{action.name} has no roll, so leave out the dice and rulings.", "dice")
        source = self.source
        source.rewind()
        source.finish()
        bill = pay(draft, terms, call.recorder.players)
        command = without_dice(call.system)[action.record.rule]
        result = command(**typed).perform(draft) if command else Result("Action")
        bill.gain(draft)
        more = {"subject": action.name, "note": self.note, "shown": terms.show_payment}
        return log_command(call, draft, result, **more)


class _OfPlan(Inputs):
    # A program may also give the plan that it was shown, and correct a line to what that offered.
    plan: Annotated[Any, about("The winning plan, as the forum gives it.")]
    corrections: Annotated[
        dict[int, Any],
        about("By line: what to roll, like 'Boiler x2 by Greta', or null for story."),
    ] = {}  # noqa: RUF012
    top: Annotated[
        int | None, about("How many of a tally's options win in each task, if not one.", 1, 1_000)
    ] = None
    winners: Annotated[
        tuple[int, ...],
        about("The line of an option that wins, such as in a tie."),
        Flag("--winner"),
    ] = ()

    def matched(self, call: Call) -> "Plan":
        from gearwright.votes.plans import Plan, preview

        if isinstance(self.plan, Plan):
            if self.top or self.winners:
                raise BadInput("That plan is matched already, so leave out `top` and `winners`.")
            return self.plan
        with call.view.reading() as draft:
            return preview(
                draft,
                str(self.plan),
                self.corrections,
                players=call.recorder.players.draft(),
                top=self.top,
                winners=self.winners,
            )


class PreviewPlan(_OfPlan, Command["Plan"]):
    """Match a plan or a tally, and add up its bill. Nothing is rolled."""

    command = "plan"
    writes = False
    examples = ({"plan": "[X] Boiler"},)

    def perform(self, call: Call) -> "Plan":
        return self.matched(call)


class Resolve(WithDice, _OfPlan, Command["Resolution"]):
    """Roll all that a plan matches, or nothing. An unsure line or a shortfall refuses it."""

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
