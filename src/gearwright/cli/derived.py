"""A campaign command's flags, made from its declaration."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import click

from gearwright.campaign.saved import saved_rule
from gearwright.cli import options
from gearwright.cli.asking import with_answers
from gearwright.cli.base import ClickCommand
from gearwright.cli.options import field_options, input_options, opened, typed_inputs
from gearwright.cli.output import emit, output_options
from gearwright.cli.output_file import write
from gearwright.commands import base
from gearwright.commands.actor import Role
from gearwright.commands.campaign import Campaign
from gearwright.commands.shared import WithDice
from gearwright.core.errors import GearwrightError, NotFound
from gearwright.core.fields import fields_of
from gearwright.core.inputs import Raw
from gearwright.core.system import System


class Derived(ClickCommand):
    """`fixed` fills in fields, which then have no flag. Override `answer` to do more than print."""

    def __init__(
        self,
        kind: type[base.Command[Any]],
        *more: click.Parameter,
        fixed: Mapping[str, Any] | None = None,
        output: Sequence[click.Parameter] | None = None,
        **words: Any,
    ) -> None:
        self.kind, self.fixed = kind, dict(fixed or {})
        self.fields = [field for field in fields_of(kind) if field.name not in self.fixed]
        self._inputs: list[click.Parameter] = []
        examples = [
            f"{kind.command} {options.typed_out(kind, one)}".strip() for one in kind.examples
        ]
        parameters = [*field_options(self.fields), *more]
        parameters += [options.as_player_option()] if kind.role is Role.READER else []
        parameters += [options.as_character_option()] if kind.role is not Role.GAME_MASTER else []
        parameters += [options.campaign_option(), *(output_options() if output is None else output)]
        words = {
            "name": kind.command.split()[-1],
            "help": kind.help(),
            "examples": examples,
        } | words
        super().__init__(params=parameters, callback=self._run, **words)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A command that takes a system's inputs has their flags once the campaign is known."""
        if issubclass(self.kind, base.WithInputs):
            path = options.campaign_among(args)
            lenient = ctx.resilient_parsing or not {"-h", "--help"}.isdisjoint(args)
            self._inputs = []
            with suppress(*[GearwrightError] * lenient), opened(path, ctx) as campaign:
                self._inputs = self.input_options(campaign.system, args)
        return super().parse_args(ctx, args)

    def input_options(self, system: System, words: Sequence[str] = ()) -> list[click.Parameter]:
        assert issubclass(self.kind, base.WithInputs)
        rule = _rule_among(system, words) if "rule" in self.kind.model_fields else None
        found = {field.flag: field for field in self.kind.possible_inputs(system, rule)[::-1]}
        heading, many = f"For {rule or system.name}", self.kind.takes_any_input
        return input_options(list(found.values())[::-1], heading, hidden=many)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        # A free roll's expression takes the words that the command's own arguments leave.
        every = options.apart([*self._inputs, *super().get_params(ctx)])
        return sorted(every, key=lambda one: one.nargs == -1)

    def _run(self, **given: Any) -> int | None:
        for field in self.fields if "entries" in given else ():
            # A number that may be left out, such as an event's, has taken the first NAME=VALUE.
            if field.positional and field.kind == "number" and "=" in (given[field.name] or ""):
                given |= {field.name: None, "entries": (given[field.name], *given["entries"])}
        fields = self.fixed | options.given_fields(self.fields, given)
        if inputs := typed_inputs(given):
            fields["inputs"] = inputs
        with options.viewing(given) as campaign:
            if not (options.pasting(given) and self._only_reads(campaign, fields)):
                return self.answer(campaign, fields, given)
            with options.for_players(campaign, given) as view:
                return self.answer(view, fields, given)

    def _only_reads(self, campaign: Campaign, fields: Raw) -> bool:
        """Whether it is a question that players could ask of their own view."""
        if self.kind.role is not Role.READER:
            return False
        return self.kind.of(**fields).access(campaign.system) == (Role.READER, False)

    def answer(self, campaign: Campaign, fields: Raw, given: Raw) -> int | None:
        report = run(campaign, self.kind, fields, given)
        if isinstance(report, str | bytes):
            write(report, given)
        else:
            emit(report, given)
        return None


def run(campaign: Campaign, kind: type[base.Command[Any]], fields: Raw, given: Raw) -> Any:
    """Run a command. On a terminal, one that rolls asks for missing faces and for choices."""
    if not (issubclass(kind, WithDice) and campaign.call.is_game_master):
        return campaign.run(kind.of(**fields))
    rest = {name: value for name, value in fields.items() if name not in ("dice", "seed")}
    return with_answers(
        given,
        lambda dice, choices, ask: campaign.run(
            kind.of(**rest, dice=dice, choices=choices, ask=ask)
        ),
    )


def _rule_among(system: System, words: Sequence[str]) -> str | None:
    """The rule that a command line names: its first word, or the first that is no flag's value."""
    if words and not words[0].startswith("-"):
        return saved_rule(system, words[0])
    for flag, word in pairwise(words):
        with suppress(NotFound):
            if not flag.startswith("-") or "=" in flag:
                return saved_rule(system, word)
    return None
