"""`gearwright stock`, which shows the ledger unless another of its commands is named."""

import re

import click

from gearwright.cli.base import Group
from gearwright.cli.derived import Derived
from gearwright.commands.stock import AddStock, Gain, Salvage, ShowStock, Spend


class _Stock(Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["add"] and args[2:] and re.match(r"-[\d.,]", args[2]):
            # Click would take a debt of -20 for a flag.
            args = [*args[:2], args[2].replace("-", "\N{MINUS SIGN}", 1), *args[3:]]
        named = args and (not args[0].startswith("-") or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["show", *args])


stock_command = _Stock(
    "stock",
    help="Keep money, materials and actions. By itself, it shows them with this turn's ledger.",
    commands=[
        Derived(ShowStock, name="show"),
        Derived(AddStock),
        Derived(Spend),
        Derived(Gain),
        Derived(Salvage),
    ],
)
