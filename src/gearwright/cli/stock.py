"""`gearwright stock`, which shows the ledger unless another of its commands is named."""

import click

from gearwright.cli.base import Group
from gearwright.cli.derived import Derived
from gearwright.commands.stock import AddStock, Salvage, ShowStock, Spend


class _Stock(Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and (not args[0].startswith("-") or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["show", *args])


stock_command = _Stock(
    "stock",
    help="Keep money, materials and actions. By itself, it shows them with this turn's ledger.",
    commands=[
        Derived(ShowStock, name="show"),
        # So that a debt can be typed as -20.
        Derived(AddStock, context_settings={"ignore_unknown_options": True}),
        Derived(Spend),
        Derived(Salvage),
    ],
)
