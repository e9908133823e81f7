"""The list of commands. Each is imported only when it is used."""

from importlib import import_module
from typing import Any

import click

from gearwright.cli.base import CAMPAIGN, Group
from gearwright.core.names import usually_spelled
from gearwright.systems import ALIASES, SYSTEMS

# Each command's module in this package. Its function has the command's name, plus "_command".
SECTIONS = {
    "In a browser": {"serve": "serving", "demo": "serving"},
    "Dice": {"roll": "rules"},
    "A campaign": {
        "new": "files",
        "character": "keeping",
        "add": "keeping",
        "catalogue": "spreadsheets",
        "work": "playing",
        "turn": "playing",
        "status": "reading",
        "show": "reading",
        "log": "reading",
    },
    "From the vote to the post": {
        "action": "posting",
        "resolve": "posting",
        "post": "posting",
        "publish": "posting",
    },
    "The game master's corrections": {
        "undo": "playing",
        "amend": "playing",
        "set": "keeping",
        "reveal": "keeping",
        "rename": "keeping",
        "hand": "keeping",
        "retire": "keeping",
        "restore": "keeping",
    },
    "House rules": {"rules": "house_rules", "house-rules": "house_rules"},
    "Files": {"export": "files", "import": "files", "backup": "files", "verify": "files"},
    "Your shell": {"completion": "completion"},
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}


class Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*SYSTEMS, *_MODULES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (system := ALIASES.get(cmd_name, cmd_name)) in SYSTEMS:
            from gearwright.cli.rules import SystemGroup

            return SystemGroup(system, help=SYSTEMS[system].summary)
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"gearwright.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        return command

    def sections(self) -> dict[str, list[str]]:
        return {"Systems": list(SYSTEMS)} | {title: list(own) for title, own in SECTIONS.items()}


def _remember(context: click.Context, _: click.Parameter, path: Any) -> None:
    context.meta[CAMPAIGN] = path


@click.group(
    cls=Root,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": usually_spelled,
        "max_content_width": 100,
    },
    examples=[
        "quest invention --pool 8 --difficulty 2 --tier 3 --odds",
        "quest check --pool 3 --difficulty 2 --dice 2,1,1",
        "roll 4d6kh3+1",
        "new steam.gearwright --system quest --example",
        "status --campaign steam.gearwright",
    ],
)
@click.option("--campaign", hidden=True, expose_value=False, callback=_remember)
@click.version_option(package_name="gearwright", message="Gearwright %(version)s")
def root() -> None:
    """The inventor's workshop for tabletop role-playing games.

    Gearwright says whether work is allowed, forecasts it exactly, rolls it with every step
    explained, and remembers it in a campaign. Name the campaign's file with --campaign, or once
    in the environment variable GEARWRIGHT_CAMPAIGN.
    """
