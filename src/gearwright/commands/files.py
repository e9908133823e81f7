"""Commands that bring a spreadsheet in, or write the campaign out."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from gearwright.campaign import transfer
from gearwright.campaign.backups import back_up
from gearwright.commands import gate
from gearwright.commands.actor import Role
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.plans import POSTING
from gearwright.commands.shared import Secret
from gearwright.core.errors import BadInput
from gearwright.core.marks import Flag, Mark, OneOf, about

if TYPE_CHECKING:
    from gearwright.campaign.verifying import Verification
    from gearwright.spreadsheets.tables import Imported

T = TypeVar("T")
FILES = "Files"
Named = tuple[str, ...]
TableKind = Annotated[str, about("What the rows are, such as design."), Mark.POSITIONAL]


class ImportTable(Secret, Command["Imported"]):
    """Enter things of one kind from a CSV or xlsx file: all of them, or none.

    The table has a name column, then a column for each value. An export has the headings, even
    while there is nothing of that kind.
    """

    command = "catalogue import"
    served = False
    examples = ({"kind": "design", "file": "designs.csv", "preview": True},)

    kind: TableKind
    file: Annotated[Any, about("The file's path, or its bytes."), Mark.POSITIONAL]
    preview: Annotated[bool, about("Show what would happen, and change nothing.")] = False
    update: Annotated[
        bool, about("Change those that exist already. An empty cell clears its value.")
    ] = False
    force: Annotated[
        bool, about("In an update, also overwrite what has changed since the table was made.")
    ] = False
    columns: Annotated[Named, about("Take only these columns, by heading or letter.")] = ()
    skip: Annotated[
        Named,
        about("Leave out a column by its heading or letter, or a row by its name or number."),
        Flag("--skip"),
    ] = ()
    keep: Annotated[Named, about("Take a doubtful column or row."), Flag("--keep")] = ()
    describe: Annotated[
        Named, about("Put a column in the description, which players can read."), Flag("--describe")
    ] = ()
    doubtful: Annotated[
        str | None,
        about("What to do with all other doubtful columns and rows."),
        OneOf("skip", "keep"),
    ] = None
    encoding: Annotated[
        str | None, about("A CSV file's encoding, like cp1250, if its letters come out wrong.")
    ] = None
    sheet: Annotated[str | None, about("Which sheet of an xlsx file to read.")] = None

    def perform(self, call: Call) -> "Imported":
        from gearwright.spreadsheets import cells
        from gearwright.spreadsheets.doubts import Answers
        from gearwright.spreadsheets.tables import Importer

        if self.force and not self.update:
            raise BadInput("`force` is for an update. Turn on `update` too.", "force")
        importer = Importer(
            gate.runner(call), call.recorder, self.kind, self.update, self.secret, self.force
        )
        grid = cells.read(self.file, importer.kind, self.sheet, self.encoding)
        answers = Answers(self.skip, self.keep, self.describe, self.columns, self.doubtful)
        return importer.run(grid, answers, preview=self.preview)

    def repeated(self, entries: object) -> None:
        """The rows' fates are not logged, so there is no report to give again."""


class ExportTable(Command[bytes]):
    """Write the things of one kind as CSV. The game master's has the secrets too."""

    command = "catalogue export"
    route = "/tables/{kind}.csv"
    role = Role.READER
    writes = False
    examples = ({"kind": "item"},)

    kind: TableKind

    def perform(self, call: Call) -> bytes:
        from gearwright.spreadsheets.exporting import exported

        return exported(call.view.world, self.kind)


class Export(Command[str]):
    """Write the whole campaign as JSON, secrets included. Players get only their view of it."""

    command = "export"
    section = FILES
    role = Role.READER
    writes = False
    examples = ({},)

    def perform(self, call: Call) -> str:
        if call.is_game_master:
            return "".join(transfer.exported(call.recorder))
        with call.view.reading():
            status, log = call.view.status(everything=True), call.view.log()
        seen = {"gearwright": "players' view", **status.to_json()}
        return json.dumps(seen | {"events": log.to_json()["events"]}, indent=2) + "\n"


class _OfFile(Command[T]):
    section = FILES
    writes = False
    served = False


class Backup(_OfFile[Path]):
    """Copy the campaign, even while it is being played or served.

    TO is a new file, or a folder. Without it, the copy goes beside the campaign, with today's
    date in its name. Nothing is overwritten.
    """

    command = "backup"
    examples = ({}, {"to": "before-the-siege.gearwright"})

    to: Annotated[Path | None, about("A new file, or a folder."), Mark.POSITIONAL] = None

    def perform(self, call: Call) -> Path:
        return back_up(call.recorder.store.database, self.to)


class Verify(_OfFile["Verification"]):
    """Check the campaign's file, and replay every roll from its dice.

    Nothing is changed. The exit status is 1 if anything differs.
    """

    command = "verify"
    examples = ({},)

    def perform(self, call: Call) -> "Verification":
        import gearwright.publish.verification  # noqa: F401 (it registers the report's layout)
        from gearwright.campaign.verifying import verify

        return verify(call.recorder.store.database, call.system)


class Publish(_OfFile[Path]):
    """Write what players may know as a folder of web pages.

    Any host of static pages can serve them. Run it again to bring them up to date. It overwrites
    nothing that it did not write.
    """

    command = "publish"
    section = POSTING
    examples = ({"folder": "site"},)

    folder: Annotated[Any, about("The folder to write."), Mark.POSITIONAL]

    def perform(self, call: Call) -> Path:
        from gearwright.publish.gathering import publish

        if not str(self.folder).strip():
            raise BadInput("Name the folder to publish into, like site.", "folder")
        return publish(call.players, Path(self.folder))
