"""Commands that bring characters and catalogues in from spreadsheets, and write them out."""

import sys
from typing import IO, Any

import click

from gearwright.cli import options
from gearwright.cli.base import Group
from gearwright.cli.options import Option, command, opened
from gearwright.cli.output import emit, output_options
from gearwright.core.record import CHARACTER

_file = click.argument("file", type=click.File("rb"))


def _importing() -> list[click.Parameter]:
    update = "Change those that exist already. An empty cell clears its value."
    skip = "Leave out a column, by its heading or letter.  [repeatable]"
    return [
        Option(["--preview"], is_flag=True, help="Show what would happen, and change nothing."),
        Option(["--update"], is_flag=True, help=update),
        Option(["--skip"], multiple=True, metavar="COLUMN", help=skip),
        Option(["--sheet"], metavar="NAME", help="Which sheet of an xlsx file to read."),
        options.secret_option(),
        options.campaign_option(),
        *output_options(),
    ]


def _exporting() -> list[click.Parameter]:
    csv = Option(["--csv"], is_flag=True, hidden=True)
    return [options.as_player_option(), options.campaign_option(), csv]


def _import(kind: str, file: IO[bytes], given: dict[str, Any]) -> None:
    from gearwright.spreadsheets.cells import MOST_BYTES

    asked = {name: given[name] for name in ("preview", "update", "skip", "sheet", "secret")}
    with opened(given["campaign"]) as campaign:
        emit(campaign.import_table(kind, file.read(MOST_BYTES + 1), **asked), given)


def _export(kind: str, given: dict[str, Any]) -> None:
    with opened(given["campaign"]) as campaign:
        sys.stdout.buffer.write(campaign.export_table(kind, as_player=given["as_player"]))


@command("import", *_importing(), examples=["character import party.csv --preview"])
@_file
def character_import(file: IO[bytes], **given: Any) -> None:
    """Enter characters from a CSV or xlsx file: all of them, or none.

    The table has a name column, then a column for each stat.
    """
    _import(CHARACTER, file, given)


@command("export", *_exporting(), examples=["character export > party.csv"])
def character_export(**given: Any) -> None:
    """Print the characters as CSV, secrets included."""
    _export(CHARACTER, given)


@command("import", *_importing(), examples=["catalogue import design designs.xlsx --preview"])
@click.argument("kind")
@_file
def _catalogue_import(kind: str, file: IO[bytes], **given: Any) -> None:
    """Enter things of one kind from a CSV or xlsx file: all of them, or none.

    The table has a name column, then a column for each value. 'catalogue export' prints the
    headings, even while there is nothing of that kind.
    """
    _import(kind, file, given)


@command("export", *_exporting(), examples=["catalogue export item > items.csv"])
@click.argument("kind")
def _catalogue_export(kind: str, **given: Any) -> None:
    """Print the things of one kind as CSV, secrets included."""
    _export(kind, given)


catalogue_command = Group(
    "catalogue",
    commands=[_catalogue_import, _catalogue_export],
    help="Import or export designs, items, devices or weapons as a spreadsheet.",
)
