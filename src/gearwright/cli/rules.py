"""A command for each rule of a system, made from the rule's input class."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import click

from gearwright.cli import lab, options
from gearwright.cli.asking import with_answers
from gearwright.cli.base import ClickCommand, Group
from gearwright.cli.options import (
    IN_A_CAMPAIGN,
    Option,
    field_options,
    given_fields,
    input_options,
    typed_inputs,
    typed_out,
)
from gearwright.cli.output import Report, emit, output_options
from gearwright.commands.shared import By, Noted, OtherRules, Secret, WithDice, Within
from gearwright.core.errors import BadInput
from gearwright.core.fields import fields_of
from gearwright.core.forecast import Forecast
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.result import Result, known_steps
from gearwright.core.rule import Rule
from gearwright.core.terms import Costs, Terms
from gearwright.engine import DiceRule, LongWork, roll_rule
from gearwright.systems import load, load_rule

if TYPE_CHECKING:
    from gearwright.campaign.view import View
    from gearwright.commands.campaign import Campaign
    from gearwright.core.action import SystemCommand
    from gearwright.core.system import System

ROLLING = "Rolling and forecasting"


class SystemGroup(Group):
    @cached_property
    def system(self) -> "System":
        return load(self.name or "")

    def sections(self) -> dict[str, list[str]]:
        return {
            "Rules": [rule.command for rule in self.system.rules],
            IN_A_CAMPAIGN: [command.command for command in self.system.commands],
        }

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """A rule that is given only its own flags, and no campaign, runs without its system."""
        alone = not (ctx.resilient_parsing or options.campaign_path(None, ctx))
        if alone and (rule := load_rule(self.name or "", args[0])):
            command = rule_command(rule, None)
            own = (one for one in command.params if getattr(one, "heading", "") != IN_A_CAMPAIGN)
            flags = {flag for one in own for flag in (*one.opts, *one.secondary_opts)}
            if {word.partition("=")[0] for word in args if re.match(r"-\D", word)} <= flags:
                return args[0], command, args[1:]
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for rule in self.system.rules:
            if key(rule.command) == key(cmd_name):
                return rule_command(rule, self.system, self.name or "")
        for command in self.system.commands:
            if command.command == cmd_name:
                return _campaign_command(command, self.system)
        return None


def __getattr__(name: str) -> click.Command:
    # Built on demand, so that other commands do not pay for the notation.
    if name != "roll_command":
        raise AttributeError(name)
    from gearwright.engine.roll import Roll

    return rule_command(Roll, None)


def rule_command(rule: type[Rule], system: "System | None", group: str = "") -> ClickCommand:
    """`group` is the word before the rule's name, if not the name of its system."""
    played = system.action(rule) if system else None
    own = {field.name for field in fields_of(rule)}
    parameters = input_options(fields_of(rule), "Inputs")
    prefix = f"{group or system.name} {rule.command}" if system else rule.command
    examples = [f"{prefix} {typed_out(rule, example)}".strip() for example in rule.examples]
    if issubclass(rule, DiceRule):
        parameters.append(
            Option(
                ["--odds"], is_flag=True, help="Forecast it instead of rolling.", heading=ROLLING
            )
        )
        parameters += field_options(Within, ROLLING) if issubclass(rule, LongWork) else []
        parameters += field_options(WithDice, ROLLING)
        examples[1:1] = [f"{example} --odds" for example in examples[:1]]
    parameters += [
        *lab.lab_options(rule),
        options.campaign_option(IN_A_CAMPAIGN),
        *field_options(By, IN_A_CAMPAIGN),
        *input_options(
            [field for field in (fields_of(played) if played else ()) if field.name not in own],
            IN_A_CAMPAIGN,
        ),
    ]
    if played and played.starts:
        about = "Open a project of this name instead of rolling it to its end."
        parameters.append(Option(["--start"], metavar="NAME", help=about, heading=IN_A_CAMPAIGN))
    parameters += [
        *field_options(Terms, IN_A_CAMPAIGN),
        *field_options(Secret, IN_A_CAMPAIGN),
        *field_options(Noted, IN_A_CAMPAIGN),
        options.as_player_option(IN_A_CAMPAIGN),
        options.as_character_option(IN_A_CAMPAIGN),
        *(field_options(OtherRules) if rule.game else []),
        *output_options(),
    ]
    return ClickCommand(
        rule.command,
        callback=partial(_run, rule, system),
        params=options.apart(parameters),
        help=rule.help(),
        examples=examples,
        # An expression may start with a minus.
        context_settings={"ignore_unknown_options": rule.game is None},
    )


def _run(rule: type[Rule], system: "System | None", /, **given: Any) -> None:
    typed = typed_inputs(given)
    looking = _check_flags(given)
    recorded = (
        any(given.get(name) for name in ("by", "as_character", "secret", *Noted.model_fields))
        or given.get("start") is not None
        or bool(given_fields(Terms, given))
    )
    needed = recorded or given["as_player"] or any(not rule.field_named(name) for name in typed)
    path = (
        options.needed_path(given["campaign"])
        if needed
        else options.campaign_path(given["campaign"])
    )
    with options.viewing(given) if path else nullcontext() as campaign:
        if campaign and system and not _same(campaign.system, system):
            if needed or given["campaign"]:
                raise BadInput(_other_rules(campaign, system))
            campaign = None
            click.get_current_context().meta[options.SEES_SECRETS] = False
        if campaign and needed and not (looking or given["as_player"]):
            report = _record(campaign, rule, typed, given)
        else:
            with options.for_players(campaign, given) if campaign else nullcontext() as view:
                given["by"] = view.call.whose(given["by"]) if view else None
                report = _answer(rule, typed | given_fields(OtherRules, given), view, given)
            if options.pasting(given) and isinstance(report, Result):
                report = replace(report, steps=known_steps(report.steps))
    lab.save_chart(report, given)
    emit(report, given)


def _same(one: "System", other: "System") -> bool:
    return one.text == other.text if one.text else one is other


def _other_rules(campaign: "Campaign", system: "System") -> str:
    if campaign.system.from_file or system.from_file:
        return f"{campaign.name} has other rules than these. Use 'gearwright play' for its own."
    return f"{campaign.name} uses the {campaign.system.name} rules, not {system.name}."


def _check_flags(given: Mapping[str, Any]) -> bool:
    """Refuse flags that clash, and say whether the rest only ask for a forecast."""
    lab.check_flags(given)
    asking = [*lab.questions(given), *(f"--{name}" for name in ("odds", "plot") if given.get(name))]
    if asking == ["--plot"] and "odds" not in given:
        raise BadInput("A rule without dice has no forecast to draw. Add --sweep or --compare.")
    rolled = [f"--{name}" for name in ("dice", "seed") if given.get(name) is not None]
    starting = ["--start"] if given.get("start") is not None else []
    logged = (*fields_of(Noted), *fields_of(Secret), *fields_of(Terms))
    if asking == ["--odds"]:
        logged = tuple(field for field in logged if field not in fields_of(Costs))
    remarks = [field.flag for field in logged if given.get(field.name)]
    if given["as_player"] and remarks:
        raise BadInput(f"--as-player only looks, so leave out {remarks[0]}.")
    if asking and (clash := rolled + starting + remarks):
        raise BadInput(f"{asking[0]} only forecasts, so leave out {clash[0]}.")
    if starting and rolled:
        raise BadInput(f"--start rolls nothing. Give {rolled[0]} to 'gearwright work' afterwards.")
    if given.get("within") is not None and not asking:
        raise BadInput("--within asks about a forecast, so add --odds.")
    if given["as_player"] and "odds" in given and not asking:
        raise BadInput("--as-player only looks, so add --odds, or leave it out to roll.")
    return bool(asking)


def _answer(rule: type[Rule], typed: Raw, view: "View | None", given: Mapping[str, Any]) -> Report:
    """Play or forecast a rule without logging it."""
    if lab.questions(given):
        from gearwright.lab.cells import Setup

        return lab.answer(Setup(rule, typed, view, given["by"]), given)
    work = rule(**(view.inputs(rule.command, by=given["by"], **typed) if view else typed))
    if not isinstance(work, DiceRule) or given["odds"] or given["plot"]:
        from gearwright.lab.questions import odds_or_result

        answer = odds_or_result(work, given.get("within"))
        terms = Terms(**given_fields(Costs, given))
        purse = view.purse(rule.command, terms, by=given["by"], **typed) if view else None
        return purse.noted(work, answer) if purse and isinstance(answer, Forecast) else answer
    return with_answers(given, lambda dice, choices, ask: roll_rule(work, dice, choices, ask=ask))


def _record(campaign: "Campaign", rule: type[Rule], typed: Raw, given: Raw) -> Any:
    from gearwright.cli.derived import run
    from gearwright.commands.rolls import Play, Start

    fields = {"rule": rule.command, "inputs": typed} | given_fields(Play, given)
    if given.get("start") is not None:
        return run(campaign, Start, fields | {"name": given["start"]}, given)
    return run(campaign, Play, fields, given)


def _campaign_command(command: "type[SystemCommand]", system: "System") -> ClickCommand:
    from gearwright.cli.derived import Derived
    from gearwright.commands.system_commands import RunSystemCommand

    unlogged: Raw = {**dict.fromkeys(Noted.model_fields, ""), "secret": False}
    fixed = {"name": command.command} | ({} if command.writes else unlogged)
    examples = [
        f"{system.name} {command.command} {typed_out(command, e)}" for e in command.examples
    ]
    words: Raw = {"name": command.command, "help": command.help(), "examples": examples}
    return Derived(
        RunSystemCommand, *input_options(fields_of(command), "Inputs"), fixed=fixed, **words
    )
