"""One object with a method for each campaign command."""

import os
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self, TypeAlias, overload

from gearwright.campaign import migrations, transfer
from gearwright.campaign.backups import back_up
from gearwright.campaign.changes import value_at
from gearwright.campaign.database import Database
from gearwright.campaign.events import SETTINGS
from gearwright.campaign.keeper import Keeper, begin
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.store import Store
from gearwright.core.house_rules import HouseRulesSource, house_rules_from
from gearwright.dice.sources import Dice
from gearwright.systems import SYSTEMS, load

if TYPE_CHECKING:
    from gearwright.campaign.verifying import Verification
    from gearwright.publish.post import Post
    from gearwright.spreadsheets.tables import Imported
    from gearwright.votes.plans import Corrections, Plan
    from gearwright.votes.resolving import Resolution

FilePath: TypeAlias = str | os.PathLike[str]


class Campaign(Keeper):
    """A campaign file, as its game master sees it. Close it, or use it in a `with` block."""

    @classmethod
    def create(
        cls,
        path: FilePath,
        *,
        system: str,
        name: str | None = None,
        house_rules: HouseRulesSource | None = None,
    ) -> Self:
        """Make a new campaign. An existing file is never overwritten."""
        loaded, house = load(system), house_rules_from(house_rules)
        with Database.creating(Path(path)) as database:
            begin(Recorder(Store(database), loaded), name or Path(path).stem, house)
        return cls.open(path)

    @classmethod
    def example(cls, path: FilePath, *, system: str) -> Self:
        """Make a new campaign that holds a system's example game."""
        loaded = load(system)
        with Database.creating(Path(path)) as database:
            recorder = Recorder(Store(database), loaded)
            begin(recorder, loaded.example.name, None)
            loaded.example.play(cls(recorder))
        return cls.open(path)

    @classmethod
    def open(cls, path: FilePath) -> Self:
        store = Store(Database.open(Path(path)))
        try:
            migrations.upgrade(store.database)
            system = value_at(store.document("master", SETTINGS), ["values", "system"])
            if not isinstance(system, str):
                raise store.database.failure("is damaged. Use a backup of it")
            if system not in SYSTEMS:
                raise store.database.failure("uses a system that this Gearwright lacks. Upgrade")
            return cls(Recorder(store, load(system)))
        except BaseException:
            store.database.close()
            raise

    @classmethod
    def import_(cls, path: FilePath, export: str | bytes) -> Self:
        """Make a new campaign from the text of an export."""
        transfer.import_into(Path(path), export)
        return cls.open(path)

    @property
    def path(self) -> Path:
        return self._store.database.path

    def export(self) -> str:
        """The whole campaign as JSON text, secrets included."""
        return "".join(transfer.exported(self._recorder))

    def backup(self, to: FilePath | None = None) -> Path:
        """Copy it to a new file, or under today's date into a folder, by default its own."""
        return back_up(self._store.database, None if to is None else Path(to))

    def verify(self) -> "Verification":
        """Check the file, fold its log afresh, and replay every roll. Nothing is changed."""
        import gearwright.publish.verification  # noqa: F401 (it registers the report's layout)
        from gearwright.campaign.verifying import verify

        return verify(self._store.database, self.system)

    def import_table(
        self,
        kind: str,
        source: FilePath | bytes,
        *,
        preview: bool = False,
        update: bool = False,
        skip: Sequence[str] = (),
        sheet: str | None = None,
        secret: bool = False,
    ) -> "Imported":
        """Enter every row of a CSV or xlsx file, given by its path or its bytes, or else none."""
        from gearwright.spreadsheets.tables import Importer

        importer = Importer(self, self._world, kind, update=update, secret=secret)
        return importer.run(source, sheet, skip, preview=preview)

    def export_table(self, kind: str, *, as_player: bool = False) -> bytes:
        """The characters, or the things of another kind, as a CSV file."""
        from gearwright.spreadsheets.tables import exported

        return exported(self._recorder.players if as_player else self._world, kind)

    def plan(self, text: str, corrections: "Corrections | None" = None) -> "Plan":
        """Match the lines of a pasted plan to projects and saved actions. Nothing is rolled."""
        from gearwright.votes.plans import preview

        with self._reading() as draft:
            return preview(draft, text, corrections or {})

    def resolve(
        self,
        plan: "Plan",
        *,
        dice: Dice | None = None,
        seed: int | None = None,
        choices: Sequence[int] = (),
        ask: bool = False,
    ) -> "Resolution":
        """Roll all that a plan matched, or nothing. A plan with an unsure line is refused."""
        from gearwright.votes.resolving import resolve

        return resolve(self, plan, self._source(dice, seed), choices, ask=ask)

    @overload
    def post(self, *, turn: int | str | None = None, format: None = None) -> "Post": ...

    @overload
    def post(self, *, turn: int | str | None = None, format: str) -> str: ...

    def post(self, *, turn: int | str | None = None, format: str | None = None) -> "Post | str":
        """A turn as players know it: as text in "bbcode", "markdown" or "discord", or as data."""
        from gearwright.publish.formats import render
        from gearwright.publish.gathering import turn_post

        post = turn_post(self.players, turn)
        return post if format is None else render(post, format)

    def publish(self, folder: FilePath) -> Path:
        """Write the players' view as static pages, and give the path of the first."""
        from gearwright.publish.gathering import publish

        return publish(self.players, Path(folder))

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()
