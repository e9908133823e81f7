"""Commands that play a system's rules in a campaign."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from gearwright.campaign.bills import bill_of
from gearwright.campaign.events import Event
from gearwright.campaign.paying import pay, require_one_roll
from gearwright.campaign.preparing import (
    FREE_ROLL,
    Prepared,
    action_fields,
    prepare,
    prepare_work,
    project_name,
    rule_named,
    split,
)
from gearwright.campaign.pricing import (
    acting,
    check_names,
    design_terms,
    priced,
    terms_for,
    terms_of,
)
from gearwright.campaign.reports import Entry
from gearwright.campaign.rolling import roll_and_log
from gearwright.campaign.series import NO_NEXT_ROLL, Series, stop_after
from gearwright.commands.actor import Role
from gearwright.commands.authority import Proposable
from gearwright.commands.base import Command, Versioned, WithInputs
from gearwright.commands.call import Call
from gearwright.commands.series import roll_series
from gearwright.commands.shared import (
    By,
    Character,
    Noted,
    OtherRules,
    Secret,
    WithDice,
    Within,
)
from gearwright.commands.unlogged import refuse_remarks, unlogged
from gearwright.core import limits
from gearwright.core.action import Action, Project, ProjectTurn
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError, NotAllowed, Problem
from gearwright.core.fields import InputField, fields_of, flattened
from gearwright.core.forecast import Forecast
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Mark, Names, about
from gearwright.core.names import key
from gearwright.core.record import PROJECT, Thing
from gearwright.core.result import Result
from gearwright.core.system import System
from gearwright.core.terms import NO_TERMS, Amounts, Costs, Terms
from gearwright.core.wording import plain, spoken
from gearwright.dice.sources import DiceSource
from gearwright.engine import Calculation, DiceRule

# The kinds of event after which an offer to make a project's next roll is out of date.
PROJECT_MOVES = ("start", "work", "amend", "undo")
_AN_INVENTION = {"using": "mind", "tier": 2, "difficulty": 2}


class OfRule(By, WithInputs):
    rule: Annotated[
        str, about("One of the system's rules, or roll."), Mark.POSITIONAL, Authority.CHOICE
    ]

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return action_fields(system, rule_named(system, name)) if name else ()


class _ProposedRule(OfRule, Proposable):
    def options(self, call: Call, typed: Raw) -> Action[Any]:
        return split(call.system, rule_named(call.system, self.rule), typed)[0]

    def supplied(self, call: Call, draft: Draft, typed: Raw) -> Iterable[str]:
        action, own = split(call.system, rule_named(call.system, self.rule), typed)
        return dict(flattened(action.inputs(draft, own), self.input_fields(call)))

    def prepared(self, call: Call, draft: Draft, typed: Raw) -> Prepared:
        if not draft.sees_secrets:
            self._check_figures(call, typed)
        prepared = prepare(draft, call.system, self.rule, typed)
        assert isinstance(prepared.options, Action)
        if call.system.game.secret_tables and getattr(prepared.rule, "like", None):
            # House rules may change an example in secret, which a player's refusals would tell.
            draft.require_game_master("The game master says what an example stands for.", "like")
        prepared.draft.given_secretly = prepared.options.hidden_inputs
        return prepared

    def _check_figures(self, call: Call, typed: Raw) -> None:
        """Refuse a number outside its range, even while the sheet's part is still missing."""
        rule = rule_named(call.system, self.rule)
        ranged = {f.name for f in fields_of(rule) if f.kind == "number" and not f.repeatable}
        try:
            rule.check_fields({name: typed[name] for name in ranged & typed.keys()})
        except BadInput as refusal:
            if wrong := [one for one in refusal.problems if one.field in ranged & typed.keys()]:
                raise BadInput(wrong) from None


class Rolling(Noted, WithDice):
    def roll(self, call: Call, prepared: Prepared, terms: Terms) -> Entry:
        done = roll_and_log(
            call.recorder,
            prepared,
            self.source,
            self.choices,
            ask=self.ask,
            note=self.note,
            terms=terms,
        )
        if isinstance(done, Event):
            return call.entry(done)
        refuse_remarks(self, f"{done.title} changed nothing here")
        if own := call.character:
            # The real sheet would show what secret events did to it, and leave no trace in the log.
            return _as_known(call, prepared, own)
        entry = unlogged(done, prepared.draft)
        with suppress(GearwrightError):
            if not prepared.draft.is_secret:
                return replace(entry, for_players=_as_known(call, prepared, prepared.draft.by))
        return entry


def _as_known(call: Call, prepared: Prepared, by: Thing[Any] | None) -> Entry:
    """A calculation that changed nothing, made again from what players know."""
    rule = call.players.rule(prepared.rule.command, by=by.name if by else None, **prepared.typed)
    assert isinstance(rule, Calculation)
    return unlogged(rule.public(rule.result()), replace(prepared.draft, effects=[]))


class Play(Terms, Secret, OtherRules, Rolling, _ProposedRule, Command[Entry]):
    """Play a rule with the numbers from a sheet, apply its effects, and log it."""

    command = "rule roll"
    route = "/rules/{rule}/roll"
    role = Role.PLAYER
    examples = ({"rule": "check", "by": "Greta", "inputs": {"using": "mind", "difficulty": 2}},)

    def perform(self, call: Call) -> Entry:
        draft, typed = call.draft(self.by, secret=self.secret), self.typed(call) | self.other_rules
        check_names(draft, self.terms)
        return self.roll(call, self.prepared(call, draft, typed), self.terms)

    def in_words(self, call: Call) -> str:
        name = self.typed(call).get("save")
        if name and not issubclass(rule_named(call.system, self.rule), DiceRule):
            return f"save the design {plain(str(name))}"
        rule = self.rule.strip().casefold()
        article = "an" if rule.startswith(tuple("aeiou")) else "a"
        return "roll dice" if rule == FREE_ROLL else f"make {article} {rule} roll"

    def only_asks(self, call: Call) -> bool:
        typed = self.typed(call)
        return not (
            issubclass(rule_named(call.system, self.rule), DiceRule)
            or self.options(call, typed).changes_campaign(call.players_draft(), typed)
            or not self.is_empty
        )

    def rehearse(self, call: Call, draft: Draft, typed: Raw) -> Iterable[Thing[Any]]:
        if self.options(call, typed).only_in_steps:
            raise NotAllowed("Start it as a project, so that the other side has its say.")
        prepared = self.prepared(call, draft, typed)
        prepared.require()
        check_names(draft, self.terms)
        require_one_roll(prepared, terms_of(prepared, self.terms))
        bill_of(draft, terms_of(prepared, self.terms)).require()
        if isinstance(prepared.rule, Calculation):
            prepared.settle(prepared.rule.result())
        return draft.used.values()


class Start(Terms, Noted, Secret, OtherRules, _ProposedRule, Command[Entry]):
    """Open a project, to be rolled a turn at a time."""

    command = "rule start"
    route = "/rules/{rule}/start"
    role = Role.PLAYER
    examples = ({"rule": "invention", "name": "Rifle", "by": "Greta", "inputs": _AN_INVENTION},)

    name: Annotated[
        str, about("What the board and the log will call it."), Mark.POSITIONAL, Authority.CHOICE
    ]

    def perform(self, call: Call) -> Entry:
        if self.other_rules:
            raise BadInput(
                "A project follows the campaign's rules. Change its house rules, or give the "
                "ruling each time you work on it.",
                "rulings",
            )
        draft = call.draft(self.by, secret=self.secret)
        check_names(draft, self.terms)
        owner, project, bill = self._started(call, draft, self.typed(call))
        pay(draft, bill, call.recorder.players)
        result = Result("New project", f"{owner.name} starts {project.name}.")
        return call.log(
            draft, "start", result, subject=project.name, note=self.note, shown=self.show_payment
        )

    def _started(
        self, call: Call, draft: Draft, typed: Raw
    ) -> tuple[Thing[Any], Thing[Any], Terms]:
        """The owner, the new project, and what is due now."""
        owner, name = draft.actor(call.system.sheet), self._free_name(call, draft, typed)
        prepared = self.prepared(call, draft, typed)
        rule, terms = prepared.rule, design_terms(prepared).plus(self.terms)
        rule.require()
        action, own = split(call.system, type(rule), typed)
        if (named := project_name(action)) and key(named[1]) != key(self.name):
            raise BadInput(f"The project is called {name}, so leave out `{named[0]}`.", named[0])
        project = draft.create(name, action.start(draft, rule, own), owner)
        project.record.overridden(project, draft)
        priced(draft, project, terms)
        return owner, project, terms.plus(rule.terms()).but(roll_cost={}, yields={})

    def _free_name(self, call: Call, draft: Draft, typed: Raw) -> str:
        """A rematch or a second craft is numbered. Other work that is under way keeps its name."""
        earlier = draft.world.named(PROJECT, self.name)
        repeats = earlier is not None and (
            earlier.retired
            or earlier.record.standing().outcome
            or self.options(call, typed).repeatable
        )
        return draft.claim(PROJECT, draft.free_name(PROJECT, self.name) if repeats else self.name)

    def in_words(self, call: Call) -> str:
        return f"start {plain(self.name)}"

    def game_master_can_fill(self, lacking: Iterable[InputField]) -> bool:
        # "I want to build a rifle" is enough to ask with.
        return True

    def rehearse(self, call: Call, draft: Draft, typed: Raw) -> Iterable[Thing[Any]]:
        if not self.options(call, typed).starts:
            raise NotAllowed(f"{spoken(self.rule)} is settled at once, so it is not a project.")
        check_names(draft, self.terms)
        bill_of(draft, self._started(call, draft, typed)[2]).require()
        return draft.used.values()


class Work(Versioned, OtherRules, Rolling, Proposable, Command[Entry]):
    """Make a project's next roll, or several.

    The campaign's system adds options, such as a modifier.
    """

    command = "work"
    verb = "Roll"
    role = Role.PLAYER
    examples = (
        {"project": "Boiler"},
        {"project": "Boiler", "times": 5},
        {"project": "Boiler", "inputs": {"modifiers": ["Rain=-1"]}, "note": "The roof leaks"},
    )

    project: Annotated[
        str,
        about("The project to roll, by its name."),
        Names(PROJECT),
        Mark.POSITIONAL,
        Authority.CHOICE,
    ]
    by: Annotated[
        Character, about("Who does the work this once, if not its owner."), Authority.CHOICE
    ] = None
    cost: Annotated[
        Amounts, about("Paid for this roll alone, on top of its roll cost."), Authority.CHOICE
    ] = Field(default_factory=dict)
    times: Annotated[
        int,
        Field(ge=1, le=limits.ROLLS_A_SERIES),
        about("Make up to this many rolls. It stops at a choice, a shortfall or the end."),
        Authority.CHOICE,
    ] = 1

    def faults(self) -> Iterable[Problem]:
        if self.times > 1 and self.choices:
            yield Problem("Several rolls stop at a choice, so leave out `choices`.", "choices")

    def asked_terms(self) -> Terms:
        return Terms(cost=self.cost) if self.cost else NO_TERMS

    @property
    def subject(self) -> tuple[str, str]:
        return self.project, PROJECT

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return fields_of(system.project_turn) if system.project_turn else ()

    def perform(self, call: Call) -> Entry:
        if self.times == 1:
            return self._roll_once(call)

        def roll(dice: DiceSource, first: bool) -> Entry:
            own = {"dice": dice, "seed": None, "ask": False, "note": self.note if first else ""}
            return self.model_copy(update=own)._roll_once(call)

        return roll_series(
            call,
            self,
            roll,
            project=self.project,
            times=self.times,
            source=self.source,
            ask=self.ask,
        )

    def repeated(self, entries: Sequence[Entry]) -> Entry:
        rolls = [entry for entry in entries if entry.kind == "work"]
        if self.times == 1 or not rolls:
            return entries[-1]
        cut_short = NO_NEXT_ROLL if len(rolls) < self.times else None
        return Series.summing_up(rolls, stop_after(rolls[-1]) or cut_short)

    def _roll_once(self, call: Call) -> Entry:
        draft = call.draft(self.by)
        project = draft.find(Project, self.project, PROJECT)
        prepared = prepare_work(draft, call.system, project, self.typed(call) | self.other_rules)
        check_names(draft, self.asked_terms(), project)
        # The next open roll would show the gap, and players would miss what this one reveals.
        hidden = [used.name for used in draft.used.values() if used.secret]
        if hidden and not project.secret:
            raise NotAllowed(
                f"{hidden[0]} is secret, and {project.name} is not. Reveal them first, or give "
                "their help as a hidden modifier."
            )
        return self.roll(call, prepared, self.asked_terms())

    def in_words(self, call: Call) -> str:
        return f"work on {plain(self.project)}" + f" up to {self.times} times" * (self.times > 1)

    def options(self, call: Call, typed: Raw) -> ProjectTurn:
        return (call.system.project_turn or ProjectTurn)(**typed)

    def after_event(self, call: Call) -> int | None:
        project = call.players.thing(self.project, PROJECT)
        return call.players.latest_about(project, PROJECT_MOVES)

    def rehearse(self, call: Call, draft: Draft, typed: Raw) -> Iterable[Thing[Any]]:
        project = draft.find(Project, self.project, PROJECT)
        check_names(draft, self.asked_terms())
        terms = terms_for(draft, project).plus(self.asked_terms())
        bill_of(acting(draft, project), terms).require()
        try:
            prepare_work(draft, call.system, project, typed).require()
        except BadInput as refusal:
            # The players' copy of a project may lack a hidden value that its rule needs.
            if any(problem.field.partition(".")[0] in typed for problem in refusal.problems):
                raise
        # Whoever the project has always used, such as an assistant, was agreed at its start.
        yield from () if project.record.open_to(project, call.actor.character or "") else [project]
        yield from self.options(call, typed).touches(draft, project)


class Odds(Costs, Within, OtherRules, OfRule, Command[Forecast]):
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
        terms = Terms(cost=self.cost, roll_cost=self.roll_cost)
        if purse := call.view.purse(self.rule, terms, by=call.whose(self.by), **typed):
            forecast = call.compute(purse.noted, rule, forecast)
        return forecast
