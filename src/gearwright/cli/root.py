"""The list of commands. Each is imported only when it is used."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from gearwright.cli.base import CAMPAIGN, Group
from gearwright.core.errors import BadInput
from gearwright.core.names import usually_spelled
from gearwright.core.wording import quoted
from gearwright.systems import ALIASES, STARTERS, SYSTEMS, is_file_name

# Commands that are written by hand: each one's heading in the help, and its module in this package.
# Its object there has the command's name, plus "_command". All others come from their declarations.
_BY_HAND = {
    "serve": ("In a browser", "serving"),
    "demo": ("In a browser", "serving"),
    "discord": ("In Discord", "discord_bot"),
    "roll": ("Dice", "rules"),
    "new": ("A campaign", "files"),
    "play": ("A campaign", "system_files"),
    "character": ("A campaign", "things"),
    "catalogue": ("A campaign", "things"),
    "show": ("A campaign", "reading"),
    "log": ("A campaign", "reading"),
    "stock": ("Money and materials", "stock"),
    "action": ("From the vote to the post", "plans"),
    "resolve": ("From the vote to the post", "plans"),
    "publish": ("From the vote to the post", "files"),
    "rules": ("House rules", "house_rules"),
    "house-rules": ("House rules", "house_rules"),
    "system": ("House rules", "system_files"),
    **dict.fromkeys(("export", "import", "backup", "verify"), ("Files", "files")),
    "completion": ("Your shell", "completion"),
}
# These are flags of another command here.
_AS_FLAGS = ("advice", "plan", "strategy")


def _declared() -> dict[str, Any]:
    from gearwright.commands.base import commands

    # Sorted, so that the help does not depend on what was imported first.
    every = sorted(commands().items(), key=lambda pair: pair[1].__module__)
    return {n: kind for n, kind in every if " " not in n and n not in _AS_FLAGS}


class Root(Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (system := ALIASES.get(cmd_name, cmd_name)) in SYSTEMS | STARTERS:
            from gearwright.cli.rules import SystemGroup

            return SystemGroup(system, help=(SYSTEMS | STARTERS)[system].summary)
        if is_file_name(cmd_name):
            from gearwright.cli.system_files import FileGroup

            return FileGroup(cmd_name)
        if cmd_name in _BY_HAND:
            module = import_module(f"gearwright.cli.{_BY_HAND[cmd_name][1]}")
            command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
            return command
        from gearwright.cli.derived import Derived

        return Derived(_declared()[cmd_name]) if cmd_name in _declared() else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError:
            # Windows hides the ending of a file's name, and Notepad adds one of its own.
            word, here = args[0], set()
            with suppress(OSError, ValueError):
                here = {name for name in (word, f"{word}.toml") if Path(name).is_file()}
            if (whole := f"{word}.toml") in here:
                raise BadInput(f"Give the system file's whole name: {quoted(whole)}.") from None
            if word.casefold().endswith(".txt") and word in here:
                wanted = quoted(f"{word[:-4].removesuffix('.toml')}.toml")
                raise BadInput(f"A system file's name ends in .toml. Rename it {wanted}.") from None
            raise

    def sections(self) -> dict[str, list[str]]:
        titles = {name: title for name, (title, _) in _BY_HAND.items()}
        sections = {"Systems": list(SYSTEMS), "Starters for your own rules": list(STARTERS)}
        for name, title in (titles | {n: kind.section for n, kind in _declared().items()}).items():
            sections.setdefault(title, []).append(name)
        return sections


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

    For your own rules, give a system file's name, such as brewing.toml, in place of a system's.
    """
