"""The groups of commands for characters and for spreadsheets."""

import sys

from gearwright.cli.base import Group
from gearwright.cli.derived import Derived
from gearwright.cli.options import Option
from gearwright.cli.output_file import file_options
from gearwright.commands.campaign import Campaign
from gearwright.commands.files import ExportTable, ImportTable
from gearwright.commands.things import Add
from gearwright.core.inputs import Raw
from gearwright.core.record import CHARACTER


class _Import(Derived):
    def answer(self, campaign: Campaign, fields: Raw, given: Raw) -> int | None:
        from gearwright.spreadsheets.cells import MOST_BYTES

        if fields["file"] == "-":
            fields["file"] = sys.stdin.buffer.read(MOST_BYTES + 1)
        return super().answer(campaign, fields, given)


_CSV = [Option(["--csv"], is_flag=True, hidden=True), *file_options()]
character_command = Group(
    "character",
    help="Enter characters, by hand or from a spreadsheet.",
    commands=[
        Derived(
            Add,
            fixed={"kind": CHARACTER, "owner": None},
            help="Enter a character, new or with the ranks and experience that they have now.\n\n"
            "Each system's page in the manual lists what its sheet holds.",
            examples=[
                "character add Greta --stat mind=3 --stat engineering=5",
                "character add Otto --stat mind=2 --stat 'trait.Steady hands=+1 for crafting'",
            ],
        ),
        _Import(
            ImportTable,
            fixed={"kind": CHARACTER},
            help="Enter characters from a CSV or xlsx file: all of them, or none.\n\n"
            "The table has a name column, then a column for each stat.",
            examples=["character import party.csv --preview"],
        ),
        Derived(
            ExportTable,
            output=_CSV,
            fixed={"kind": CHARACTER},
            help="Write the characters as CSV. The game master's has the secrets too.",
            examples=["character export"],
        ),
    ],
)
catalogue_command = Group(
    "catalogue",
    help="Import or export designs, items, devices or weapons as a spreadsheet.",
    commands=[_Import(ImportTable), Derived(ExportTable, output=_CSV)],
)
