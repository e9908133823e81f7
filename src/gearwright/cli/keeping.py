"""Commands with which the game master enters things and corrects them."""

from typing import Any

import click

from gearwright.cli import options, spreadsheets
from gearwright.cli.base import Group
from gearwright.cli.options import Option, command, opened, pairs
from gearwright.cli.output import emit, output_options
from gearwright.core.errors import BadInput
from gearwright.core.record import CHARACTER

_name = click.argument("name", shell_complete=options.completing())


def _shared() -> list[click.Parameter]:
    return [options.note_option(), options.campaign_option(), *output_options()]


def _entering() -> list[click.Parameter]:
    about = "One of its values.  [repeatable]"
    stat = Option(["--stat", "stats"], multiple=True, metavar="NAME=VALUE", help=about)
    return [stat, options.secret_option(), *_shared()]


def _add(kind: str, name: str, given: dict[str, Any]) -> None:
    stats = pairs(given["stats"])
    with opened(given["campaign"]) as campaign:
        more = {"owner": given.get("owner"), "secret": given["secret"], "note": given["note"]}
        emit(campaign.add(kind, name, stats, **more), given)


character_command = Group("character", help="Enter characters, by hand or from a spreadsheet.")


@command(
    "add",
    *_entering(),
    examples=[
        "character add Greta --stat mind=3 --stat engineering=5",
        "character add Otto --stat mind=2 --stat 'trait.Steady hands=+1 for crafting'",
    ],
)
@click.argument("name")
def _character_add(name: str, **given: Any) -> None:
    """Enter a character, new or with the ranks and experience that they have now.

    Each system's page in the manual lists what its sheet holds.
    """
    _add(CHARACTER, name, given)


character_command.add_command(_character_add)
character_command.add_command(spreadsheets.character_import)
character_command.add_command(spreadsheets.character_export)


@command("add", *_entering(), examples=["add design Matchlock --stat difficulty=2"])
@click.argument("kind")
@click.argument("name")
@click.option("--owner", metavar="NAME", help="The character who has it.")
def add_command(kind: str, name: str, **given: Any) -> None:
    """Enter a known design, an item, a device or another thing of the system."""
    _add(kind, name, given)


@command(
    "set",
    options.kind_option(),
    *_shared(),
    examples=[
        "set Flintlock progress=6 difficulty=1",
        "set Greta 'trait.Steady hands=+1, for crafting'",
    ],
)
@_name
@click.argument("values", nargs=-1, metavar="VALUE=NEW...")
@click.option("--stat", "stats", multiple=True, hidden=True)
def set_command(name: str, values: tuple[str, ...], **given: Any) -> None:
    """Override any value of a character, a project or another thing.

    An empty value clears it. With no values, this lists the ones that there are.
    """
    changes = pairs([*values, *given["stats"]])
    with opened(given["campaign"]) as campaign:
        if not changes:
            card = campaign.show(name, kind=given["kind"])
            now = "; ".join(f"{entry}={value}" for entry, value in card.entries.items())
            raise BadInput(
                f"Say what to set, as VALUE=NEW. {card.name} has: {now or 'nothing yet'}."
            )
        emit(campaign.set(name, changes, kind=given["kind"], note=given["note"]), given)


@command(
    "reveal",
    options.kind_option(),
    *_shared(),
    examples=["reveal 'Powder mill'", "reveal --event 12"],
)
@click.argument("name", required=False, shell_complete=options.completing())
@click.option("--event", type=int, metavar="N", help="A secret roll, by its number in the log.")
def reveal_command(name: str | None, event: int | None, **given: Any) -> None:
    """Make a secret public.

    A secret thing becomes known, with its history. A thing that players know of gives up its
    hidden values, such as an invention's tier. A reveal cannot be undone.
    """
    with opened(given["campaign"]) as campaign:
        emit(campaign.reveal(name, event=event, kind=given["kind"], note=given["note"]), given)


@command("rename", options.kind_option(), *_shared(), examples=["rename Flintlock 'Greta Mark I'"])
@_name
@click.argument("new_name")
def rename_command(name: str, new_name: str, **given: Any) -> None:
    """Rename a thing, or with --kind campaign the campaign."""
    with opened(given["campaign"]) as campaign:
        emit(campaign.rename(name, new_name, kind=given["kind"], note=given["note"]), given)


@command("hand", options.kind_option(), *_shared(), examples=["hand Flintlock Otto"])
@_name
@click.argument("character", shell_complete=options.completing(CHARACTER))
def hand_command(name: str, character: str, **given: Any) -> None:
    """Hand a project or another thing to a character."""
    with opened(given["campaign"]) as campaign:
        emit(campaign.hand(name, character, kind=given["kind"], note=given["note"]), given)


@command("retire", options.kind_option(), *_shared(), examples=["retire Flintlock --kind item"])
@_name
def retire_command(name: str, **given: Any) -> None:
    """Take a thing out of play. The log keeps it."""
    with opened(given["campaign"]) as campaign:
        emit(campaign.retire(name, kind=given["kind"], note=given["note"]), given)


@command("restore", options.kind_option(), *_shared(), examples=["restore Otto"])
@_name
def restore_command(name: str, **given: Any) -> None:
    """Bring a retired thing back into play."""
    with opened(given["campaign"]) as campaign:
        emit(campaign.restore(name, kind=given["kind"], note=given["note"]), given)
