"""A command for each rule of a system, made from the rule's input class."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import click

from gearwright.cli import lab, options
from gearwright.cli.asking import with_answers
from gearwright.cli.base import Command, Group
from gearwright.cli.options import IN_A_CAMPAIGN, Option, input_options, typed_inputs
from gearwright.cli.output import Report, emit, output_options
from gearwright.core import action
from gearwright.core.errors import BadInput
from gearwright.core.fields import fields_of
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.rule import Documented, Rule
from gearwright.core.system import System
from gearwright.engine import Calculation, DiceRule, LongWork, roll_rule
from gearwright.systems import load

if TYPE_CHECKING:
    from gearwright.campaign.view import View
    from gearwright.commands.campaign import Campaign

ROLLING = "Rolling and forecasting"


class SystemGroup(Group):
    @cached_property
    def system(self) -> System:
        return load(self.name or "")

    def sections(self) -> dict[str, list[str]]:
        return {
            "Rules": [rule.command for rule in self.system.rules],
            IN_A_CAMPAIGN: [command.command for command in self.system.commands],
        }

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in self.sections().values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for rule in self.system.rules:
            if rule.command == cmd_name:
                return rule_command(rule, self.system)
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


def rule_command(rule: type[Rule], system: System | None) -> Command:
    played = system.action(rule) if system else action.Action
    own = {field.name for field in fields_of(rule)}
    parameters = input_options(fields_of(rule), "Inputs")
    prefix = f"{system.name} {rule.command}" if system else rule.command
    examples = [f"{prefix} {typed_out(rule, example)}".strip() for example in rule.examples]
    if issubclass(rule, DiceRule):
        parameters.append(
            Option(
                ["--odds"], is_flag=True, help="Forecast it instead of rolling.", heading=ROLLING
            )
        )
        parameters += [options.within_option(ROLLING)] if issubclass(rule, LongWork) else []
        parameters += options.dice_options(ROLLING)
        examples[1:1] = [f"{example} --odds" for example in examples[:1]]
    parameters += [
        *lab.lab_options(rule),
        options.campaign_option(IN_A_CAMPAIGN),
        options.by_option(
            "Take the numbers from this character's sheet, and log the result.", IN_A_CAMPAIGN
        ),
        *input_options(
            [field for field in fields_of(played) if field.name not in own], IN_A_CAMPAIGN
        ),
    ]
    if played.starts:
        about = "Open a project of this name instead of rolling it to its end."
        parameters.append(Option(["--start"], metavar="NAME", help=about, heading=IN_A_CAMPAIGN))
    parameters += [
        options.secret_option(IN_A_CAMPAIGN),
        options.note_option(IN_A_CAMPAIGN),
        options.as_player_option(IN_A_CAMPAIGN),
        *(options.rulebook_options() if system else []),
        *output_options(),
    ]
    return Command(
        rule.command,
        callback=partial(_run, rule, system),
        params=parameters,
        help=rule.help(),
        examples=examples,
        # An expression may start with a minus.
        context_settings={"ignore_unknown_options": system is None},
    )


def _run(rule: type[Rule], system: System | None, /, **given: Any) -> None:
    typed = typed_inputs(given)
    looking = _check_flags(given)
    recorded = (
        any(given.get(name) for name in ("by", "secret", "note")) or given.get("start") is not None
    )
    needed = recorded or given["as_player"] or any(not rule.field_named(name) for name in typed)
    path = (
        options.needed_path(given["campaign"])
        if needed
        else options.campaign_path(given["campaign"])
    )
    with options.opened(path) if path else nullcontext() as campaign:
        if campaign and system and campaign.system is not system:
            if needed:
                raise _other_system(campaign, system)
            campaign = None
        if campaign and needed and not (looking or given["as_player"]):
            report = _record(campaign, rule, typed, given)
        else:
            view = campaign.players if campaign and given["as_player"] else campaign
            report = _answer(rule, typed, view, given)
    lab.save_chart(report, given)
    emit(report, given)


def _other_system(campaign: "Campaign", system: System) -> BadInput:
    return BadInput(f"{campaign.name} uses the {campaign.system.name} rules, not {system.name}.")


def _check_flags(given: Mapping[str, Any]) -> bool:
    """Refuse flags that clash, and say whether the rest only ask for a forecast."""
    lab.check_flags(given)
    asking = [*lab.questions(given), *(f"--{name}" for name in ("odds", "plot") if given.get(name))]
    if asking == ["--plot"] and "odds" not in given:
        raise BadInput("A rule without dice has no forecast to draw. Add --sweep or --compare.")
    rolled = [f"--{name}" for name in ("dice", "seed") if given.get(name) is not None]
    starting = ["--start"] if given.get("start") is not None else []
    if asking and (clash := rolled + starting):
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
    if isinstance(work, Calculation):
        return work.result()
    assert isinstance(work, DiceRule)
    if given["odds"] or given["plot"]:
        return work.odds(within=given.get("within"))
    return with_answers(given, lambda dice, choices, ask: roll_rule(work, dice, choices, ask=ask))


def _record(campaign: "Campaign", rule: type[Rule], typed: Raw, given: Mapping[str, Any]) -> Report:
    inputs = typed | {name: given[name] for name in ("by", "note", "secret")}
    if given.get("start") is not None:
        return campaign.start(rule.command, given["start"], **inputs)
    return with_answers(
        given,
        lambda dice, choices, ask: campaign.roll(
            rule.command, dice=dice, choices=choices, ask=ask, **inputs
        ),
    )


def _campaign_command(command: type[action.Command], system: System) -> Command:
    def run(**given: Any) -> None:
        with options.opened(given["campaign"]) as campaign:
            if campaign.system is not system:
                raise _other_system(campaign, system)
            inputs = typed_inputs(given) | {"by": given["by"]}
            report: Report
            if command.writes:
                report = campaign.command(
                    command.command, note=given["note"], secret=given["secret"], **inputs
                )
            else:
                report = (campaign.players if given["as_player"] else campaign).ask(
                    command.command, **inputs
                )
        emit(report, given)

    logged = [options.secret_option(), options.note_option()]
    return Command(
        command.command,
        callback=run,
        params=[
            *input_options(fields_of(command), "Inputs"),
            options.by_option("The character concerned."),
            *(logged if command.writes else [options.as_player_option()]),
            options.campaign_option(),
            *output_options(),
        ],
        help=command.help(),
        examples=[
            f"{system.name} {command.command} {typed_out(command, e)}".strip()
            for e in command.examples
        ],
    )


def typed_out(model: type[Documented], inputs: Mapping[str, Any]) -> str:
    """Inputs as the flags that give them."""
    by_name = {field.name: field for field in fields_of(model)}
    words: list[str] = []
    for name, value in _flattened(model, inputs):
        field = by_name.get(name)
        flag = field.flag if field else "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{inner}={one}" for inner, one in value.items()]
            flag = flag.removesuffix("s")
        for one in value if isinstance(value, list | tuple) else [value]:
            if isinstance(one, bool):
                words.append(flag if one else f"--no-{flag[2:]}")
            else:
                words += [str(one)] if field and field.positional else [flag, str(one)]
    return shlex.join(words)


def _flattened(model: type[Inputs], inputs: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    nested = {field.name.partition(".")[0] for field in fields_of(model) if "." in field.name}
    for name, value in model.respelled(inputs).items():
        if name in nested and isinstance(value, Mapping):
            yield from ((f"{name}.{inner}", one) for inner, one in value.items())
        else:
            yield name, value
