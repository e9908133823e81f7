"""Commands and groups with examples in their help, and errors that name the flag."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from gearwright.cli.entries import Entries
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.names import unknown
from gearwright.core.wording import quoted

CAMPAIGN = "gearwright.campaign"


class ClickCommand(click.Command):
    def __init__(self, *args: Any, examples: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Options are listed under their `heading`, if they have one."""
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, Entries):
                groups["Inputs"] = parameter.help_rows()
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                groups.setdefault(getattr(parameter, "heading", "Options"), []).append(row)
        for heading, rows in groups.items():
            with formatter.section(heading):
                formatter.write_dl(rows)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                formatter.write("".join(f"  gearwright {example}\n" for example in self.examples))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click would keep the last value of a flag that is given twice, and drop the first."""
        if not ctx.resilient_parsing:
            _, spare, given = self.make_parser(ctx).parse_args(list(args))
            for option, count in Counter(given).items():
                if count > 1 and not option.multiple and not option.is_eager:
                    flags = " or ".join([*option.opts, *option.secondary_opts])
                    raise BadInput(f"{flags} is given twice. Keep one of them.")
            if spare and "=" in spare[0] and any("--stat" in one.opts for one in self.params):
                raise BadInput(f"Put --stat before each entry, such as {quoted(spare[0])}.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GearwrightError as error:
            flags = {
                getattr(option, "field", option.name): option.opts[0]
                for option in self.get_params(ctx)
                if isinstance(option, click.Option)
            }
            error.problems = tuple(_flagged(problem, flags) for problem in error.problems)
            raise


def _flagged(problem: Problem, flags: dict[Any, str]) -> Problem:
    text, field = problem.worded(flags), problem.field
    if field in flags and text.startswith((f"{field} ", f"{field}:")):
        return Problem(flags[field] + text[len(field) :], field)
    return Problem(text, field)


class Group(ClickCommand, click.Group):
    command_class = ClickCommand

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in self.sections().values() for name in names]

    def sections(self) -> dict[str, list[str]]:
        return {"Commands": list(self.commands)}

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in self.sections().items():
            commands = [(name, self.get_command(ctx, name)) for name in names]
            if rows := [(n, command.get_short_help_str(90)) for n, command in commands if command]:
                with formatter.section(title):
                    formatter.write_dl(rows)
        super().format_options(ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError:
            if args[0].startswith("-"):
                raise
            names = (f'"{name}"' if " " in name else name for name in self.list_commands(ctx))
            raise click.UsageError(unknown(args[0], names, "command"), ctx) from None
