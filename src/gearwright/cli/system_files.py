"""Commands for system files: a file's own rules, a campaign's rules, and editing its copy."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any

import click

from gearwright.cli import options
from gearwright.cli.base import Group
from gearwright.cli.options import Option
from gearwright.cli.rules import SystemGroup
from gearwright.core.errors import GearwrightError
from gearwright.core.system import System
from gearwright.core.wording import counted, listed, plain
from gearwright.systems import system_from


class FileGroup(SystemGroup):
    """`gearwright FILE.toml`."""

    def __init__(self, path: str) -> None:
        checking = Option(["--check"], is_flag=True, help="Report the file's faults and warnings.")
        as_json = Option(["--json", "as_json"], is_flag=True, help="With --check, print JSON.")
        super().__init__(
            path,
            params=[checking, as_json],
            callback=self._run,
            invoke_without_command=True,
            help="Roll or forecast a rule of this system file. Give its inputs as NAME=VALUE.",
        )

    @cached_property
    def system(self) -> System:
        return system_from(self.name or "")

    def _run(self, check: bool, as_json: bool) -> None:
        context = click.get_current_context()
        if context.invoked_subcommand and (check or as_json):
            raise click.UsageError("--check stands alone, and --json follows the rule's name.")
        if check:
            self._check(as_json=as_json)
        elif not context.invoked_subcommand:
            click.echo(context.get_help())

    def _check(self, *, as_json: bool) -> None:
        from gearwright.systems.files import system_from_text

        file = system_from_text(self.system.text)
        rules, warnings = list(file.rules), [warning.text for warning in file.warnings]
        if as_json:
            click.echo(json.dumps({"name": file.name, "rules": rules, "warnings": warnings}))
            return
        click.echo(
            plain(f"{file.name} is sound. It has {counted(len(rules), 'rule')}: {listed(rules)}.")
        )
        for warning in warnings:
            click.echo(f"Warning: {plain(warning)}")


class _Play(SystemGroup):
    """The rules of whatever system the campaign has."""

    _system: System | None = None

    @property
    def system(self) -> System:
        assert self._system is not None
        return self._system

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        path = options.campaign_among(args)
        lenient = ctx.resilient_parsing or args[:1] in ([], ["-h"], ["--help"])
        ctx.call_on_close(lambda: setattr(self, "_system", None))
        with suppress(*[GearwrightError] * lenient), options.opened(path, ctx) as campaign:
            self._system = campaign.system
        if path and args[0].partition("=")[0] == "--campaign":
            # The rule's own command reads this flag, so it moves behind the rule's name.
            own = 1 if "=" in args[0] else 2
            args = [*args[own:], *args[:own]] if args[own:] else []
        return super().parse_args(ctx, args)

    def sections(self) -> dict[str, list[str]]:
        return super().sections() if self._system else {}


play_command = _Play(
    "play",
    help="Roll, forecast or start a rule of the campaign's own system.",
    examples=["play project segments=6 --by Vey --start Goggles", "play project --by Vey --odds"],
)


def __getattr__(name: str) -> click.Command:
    # Built on demand, so that rolling from a file loads no campaign code.
    if name != "system_command":
        raise AttributeError(name)
    from gearwright.cli.derived import Derived
    from gearwright.commands.system_file import ShowSystem, UseSystem

    class Use(Derived):
        def answer(self, campaign: Any, fields: Any, given: Any) -> int | None:
            from gearwright.systems import STARTERS, load
            from gearwright.systems.files import system_file

            file = given["file"]
            text = load(file).text if file in STARTERS else system_file(file).text
            return super().answer(campaign, fields | {"text": text}, given)

    examples = ["system use clocks.toml --preview", "system use clocks.toml"]
    use = Use(UseSystem, click.Argument(["file"]), fixed={"text": ""}, examples=examples)
    show = Derived(ShowSystem, output=[], examples=["system show"])
    about = "Show or edit the campaign's own copy of its system file."
    return Group("system", commands=[show, use], help=about, examples=["system show", *examples])
