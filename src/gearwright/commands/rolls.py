"""Commands that play a system's rules in a campaign."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from gearwright.campaign.events import Event
from gearwright.campaign.preparing import (
    Prepared,
    action_fields,
    prepare,
    prepare_work,
    rule_named,
    split,
)
from gearwright.campaign.recorder import account
from gearwright.campaign.reports import Entry
from gearwright.campaign.rolling import roll_and_log
from gearwright.commands.actor import Role
from gearwright.commands.base import Command, Versioned, WithInputs
from gearwright.commands.call import Call
from gearwright.commands.shared import (
    By,
    Character,
    Noted,
    OtherRules,
    Secret,
    WithDice,
    Within,
)
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import InputField, fields_of
from gearwright.core.forecast import Forecast
from gearwright.core.marks import Mark, Names, about
from gearwright.core.record import PROJECT
from gearwright.core.result import Result, known_steps
from gearwright.core.system import System
from gearwright.engine import Calculation, DiceRule

_AN_INVENTION = {"using": "mind", "tier": 2, "difficulty": 2}


class OfRule(By, WithInputs):
    rule: Annotated[str, about("One of the system's rules, or roll."), Mark.POSITIONAL]

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return action_fields(system, rule_named(system, name)) if name else ()


class Rolling(Noted, WithDice):
    def roll(self, call: Call, prepared: Prepared) -> Entry:
        done = roll_and_log(
            call.recorder, prepared, self.source, self.choices, ask=self.ask, note=self.note
        )
        if isinstance(done, Event):
            return call.entry(done)
        if own := call.character:
            # The real sheet would show what secret events did to it, and leave no trace in the log.
            rule = call.view.rule(prepared.rule.command, by=own.name, **prepared.typed)
            assert isinstance(rule, Calculation)
            done = rule.public(rule.result())
        return _unlogged(done, prepared.draft)


def _unlogged(result: Result, draft: Draft) -> Entry:
    return Entry.of(account(result, draft, (), None, ""), turn=draft.turn)


class Play(Secret, OtherRules, Rolling, OfRule, Command[Entry]):
    """Play a rule with the numbers from a sheet, apply its effects, and log it."""

    command = "rule roll"
    route = "/rules/{rule}/roll"
    role = Role.PLAYER
    examples = ({"rule": "check", "by": "Greta", "inputs": {"using": "mind", "difficulty": 2}},)

    def perform(self, call: Call) -> Entry:
        draft, typed = call.draft(self.by, secret=self.secret), self.typed(call) | self.other_rules
        return self.roll(call, prepare(draft, call.system, self.rule, typed))


class Start(Noted, Secret, OtherRules, OfRule, Command[Entry]):
    """Open a project, to be rolled a turn at a time."""

    command = "rule start"
    route = "/rules/{rule}/start"
    role = Role.PLAYER
    examples = ({"rule": "invention", "name": "Rifle", "by": "Greta", "inputs": _AN_INVENTION},)

    name: Annotated[str, about("The project's name."), Mark.POSITIONAL]

    def perform(self, call: Call) -> Entry:
        if self.other_rules:
            raise BadInput(
                "A project follows the campaign's rules. Change its house rules, or give the "
                "ruling each time you work on it.",
                "rulings",
            )
        draft = call.draft(self.by, secret=self.secret)
        owner = draft.actor(call.system.sheet)
        prepared = prepare(draft, call.system, self.rule, self.typed(call))
        prepared.rule.require()
        action, typed = split(call.system, type(prepared.rule), prepared.typed)
        project = draft.create(self.name, action.start(draft, prepared.rule, typed), owner)
        project.record.overridden(project, draft)
        result = Result("New project", f"{owner.name} starts {project.name}.")
        return call.log(draft, "start", result, subject=project.name, note=self.note)


class Work(Versioned, OtherRules, Rolling, WithInputs, Command[Entry]):
    """Make a project's next roll.

    The campaign's system adds options, such as a modifier.
    """

    command = "work"
    verb = "Roll"
    role = Role.PLAYER
    examples = (
        {"project": "Boiler"},
        {"project": "Boiler", "inputs": {"modifiers": ["Rain=-1"]}, "note": "The roof leaks"},
    )

    project: Annotated[str, about("The project."), Names(PROJECT), Mark.POSITIONAL]
    by: Annotated[Character, about("Who does the work this once, if not its owner.")] = None

    @property
    def subject(self) -> tuple[str, str]:
        return self.project, PROJECT

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return fields_of(system.project_turn) if system.project_turn else ()

    def perform(self, call: Call) -> Entry:
        draft = call.draft(self.by)
        project = draft.find(Project, self.project, PROJECT)
        if call.actor.character and not project.record.open_to(project, call.actor.character):
            raise NotAllowed(f"{project.name} is not yours to work on.")
        prepared = prepare_work(draft, call.system, project, self.typed(call) | self.other_rules)
        # The next open roll would show the gap, and players would miss what this one reveals.
        hidden = [used.name for used in draft.used.values() if used.secret]
        if hidden and not project.secret:
            raise NotAllowed(
                f"{hidden[0]} is secret, and {project.name} is not. Reveal them first, or give "
                "their help as a hidden modifier."
            )
        return self.roll(call, prepared)


class Odds(Within, OtherRules, OfRule, Command[Forecast]):
    """Forecast a rule with the numbers from a sheet. Nothing is logged."""

    command = "rule odds"
    route = "/rules/{rule}/odds"
    role = Role.READER
    writes = False
    examples = Play.examples

    def perform(self, call: Call) -> Forecast:
        typed = self.typed(call) | self.other_rules
        rule = call.view.rule(self.rule, by=call.whose(self.by), **typed)
        if not isinstance(rule, DiceRule):
            raise BadInput(f"{rule.title} has no dice, so it has no odds.", "odds")
        forecast: Forecast = call.compute(rule.odds, within=self.within)
        return forecast


class RunSystemCommand(Noted, Secret, By, WithInputs, Command[Entry]):
    """Run one of the system's own commands, such as awarding experience."""

    command = "system command"
    route = "/commands/{name}"
    role = Role.READER
    examples = ({"name": "award", "by": "Greta", "inputs": {"stat": "mind"}},)

    name: Annotated[str, about("The command."), Mark.POSITIONAL]

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return fields_of(system.command(name)) if name else ()

    def input_fields(self, call: Call) -> Sequence[InputField]:
        return self.possible_inputs(call.system, self.name)

    def access(self, system: System) -> tuple[Role, bool]:
        kind = system.command(self.name)
        if not kind.writes:
            return Role.READER, False
        return Role.PLAYER if kind.for_players else Role.GAME_MASTER, True

    def perform(self, call: Call) -> Entry:
        own: Any = call.system.command(self.name)(**self.typed(call))
        with call.view.reading(call.whose(self.by)) as seen:
            if not own.writes:
                answer = own.perform(seen)
                steps = answer.steps if seen.sees_secrets else known_steps(answer.steps)
                return _unlogged(replace(answer, steps=steps), seen)
        draft = call.draft(self.by, secret=self.secret)
        result = own.perform(draft)
        steps = known_steps(result.steps)
        known = Result(result.title, result.verdict, steps=steps, sections=result.sections)
        return call.log(draft, "command", result, known=known, note=self.note)
