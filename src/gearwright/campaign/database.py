"""The SQLite file: opening it, transactions, and clear messages for its errors."""

import os
import re
import secrets
import sqlite3
import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from gearwright.campaign.events import FORMAT
from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.wording import plain

APPLICATION_ID = int.from_bytes(b"Gear")
SECONDS_TO_WAIT = 60
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]|con(in|out)\$", re.IGNORECASE)

# Only `events` is the campaign. The other tables are its fold, kept so that reading stays quick.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE events (
    number INTEGER PRIMARY KEY, turn INTEGER NOT NULL, kind TEXT NOT NULL, request TEXT,
    target INTEGER, words TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX events_by_turn ON events (turn);
CREATE INDEX events_by_kind ON events (kind);
CREATE INDEX events_by_request ON events (request) WHERE request IS NOT NULL;
CREATE INDEX events_by_target ON events (target) WHERE target IS NOT NULL;
CREATE TABLE told (
    number INTEGER PRIMARY KEY, event INTEGER NOT NULL UNIQUE, turn INTEGER NOT NULL,
    words TEXT NOT NULL
);
CREATE INDEX told_by_turn ON told (turn);
CREATE TABLE mentions (
    thing INTEGER NOT NULL, event INTEGER NOT NULL, PRIMARY KEY (thing, event)
) WITHOUT ROWID;
CREATE TABLE things (
    side TEXT NOT NULL, id INTEGER NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, owner TEXT,
    secret INTEGER NOT NULL, retired INTEGER NOT NULL, finished INTEGER NOT NULL,
    born INTEGER NOT NULL, version INTEGER NOT NULL, body TEXT NOT NULL, model TEXT,
    PRIMARY KEY (side, id)
);
CREATE TABLE balances (
    side TEXT NOT NULL, stock INTEGER NOT NULL, turn INTEGER NOT NULL, held INTEGER NOT NULL,
    spent INTEGER NOT NULL, PRIMARY KEY (side, stock, turn)
) WITHOUT ROWID;
CREATE INDEX things_by_name ON things (side, kind, key);
CREATE INDEX things_by_model ON things (side, kind, model, secret, retired, born, id)
    WHERE model IS NOT NULL;
CREATE INDEX things_by_age ON things (side, kind, retired, finished, born, id);
"""

_REASONS = {
    "SQLITE_NOTADB": "is not a Gearwright campaign",
    "SQLITE_CORRUPT": "is damaged or cut off. Use a backup of it",
    "SQLITE_FULL": "could not be written: the disk is full. Free some space and try again",
    "SQLITE_READONLY": "is read-only, or its folder is. Allow writing, or work on a copy",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may read and write it and its folder",
    "SQLITE_BUSY": "is held by another program. Close that program and try again",
    "SQLITE_IOERR": "could not be read or written. Check that the disk has room and is sound",
}


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network drive's server must be part of the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri()) + "?mode=rw"


def is_reserved(name: str) -> bool:
    """Whether Windows takes a file of this name for a device, whatever its extension."""
    return bool(_DEVICES.fullmatch(name.partition(".")[0].rstrip()))


class Database:
    """A rollback journal keeps the campaign in one file, so that a copy of it is a backup."""

    def __init__(self, path: Path | None, *, called: Path | None = None) -> None:
        """Without a path it is a private temporary one. `called` is the name of a draft."""
        self.path = called or path or Path("A temporary copy of the campaign")
        self._depth = 0
        with self._explained():
            self.connection = sqlite3.connect(
                uri_of(path.resolve()) if path else "",
                uri=True,
                timeout=SECONDS_TO_WAIT,
                isolation_level=None,
                check_same_thread=False,
            )
        # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
        self.rows("PRAGMA fullfsync = ON")

    @classmethod
    def open(cls, path: Path) -> "Database":
        if not os.path.isfile(path):  # noqa: PTH113 (it also answers for names that are too long)
            missing = CampaignError(
                f"There is no campaign file {plain(str(path))}. Check the name, or make one."
            )
            missing.command = "new"
            raise missing
        database = cls(path)
        try:
            # Deleting the journal is the commit, so that too must outlast a power cut.
            database.rows("PRAGMA synchronous = EXTRA")
            with database.transaction(write=False):
                database._check()
        except BaseException:
            database.close()
            raise
        return database

    def _check(self) -> None:
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self.failure(_REASONS["SQLITE_NOTADB"])
        if (version := self.format) > FORMAT:
            raise self.failure(f"is from a newer Gearwright (format {version}). Upgrade to open it")
        # SQLite reads the missing end of a last page as zeros, and would write on.
        whole = self.value("PRAGMA page_count") * self.value("PRAGMA page_size")
        if self.path.stat().st_size < whole:
            raise self.failure(_REASONS["SQLITE_CORRUPT"])

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["Database"]:
        """A new campaign, which gets its name only when it is whole."""
        with (
            new_file(path) as draft,
            closing(cls(draft, called=path)) as database,
            database.transaction(),
        ):
            database.make_tables()
            yield database

    @property
    def format(self) -> int:
        version: int = self.value("PRAGMA user_version")
        return version

    def make_tables(self) -> None:
        """Empty tables of the present format, in place of any earlier ones."""
        for table in re.findall(r"CREATE TABLE (\w+)", SCHEMA):
            self.rows(f"DROP TABLE IF EXISTS {table}")
        # executescript would commit the transaction that this is part of.
        for statement in SCHEMA.split(";"):
            self.rows(statement)

    def copy_to(self, other: "Database") -> None:
        with self.transaction(write=False):
            # Reading takes the lock, for which `backup` would wait without end.
            self.rows("PRAGMA schema_version")
            with other._explained():
                self.connection.backup(other.connection)

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        try:
            return self.connection.execute(sql, values).fetchall()
        except sqlite3.Error:
            # Entered only on failure, since every action makes dozens of queries.
            with self._explained():
                raise

    def stream(self, sql: str) -> Generator[Any, None, None]:
        """Rows one by one. Writers wait until the last, so this is for copies."""
        with self._explained():
            cursor = self.connection.execute(sql)
            while rows := cursor.fetchmany(100):
                yield from rows

    def value(self, sql: str, *values: Any) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. A writer takes the lock first, so it never acts on stale state."""
        outermost = not self._depth
        if not outermost and not self.connection.in_transaction:
            # SQLite rolls back by itself on a full disk. Going on would keep only the later half.
            raise self.failure("could not be written, and nothing was changed. Try again")
        begin = "BEGIN IMMEDIATE" if write else "BEGIN"
        self.rows(begin if outermost else "SAVEPOINT inner")
        self._depth += 1
        try:
            yield
            self.rows("COMMIT" if outermost else "RELEASE inner")
        except BaseException:
            if self.connection.in_transaction:
                self.rows("ROLLBACK" if outermost else "ROLLBACK TO inner")
                if not outermost:
                    self.rows("RELEASE inner")
            raise
        finally:
            self._depth -= 1

    def failure(self, reason: str) -> CampaignError:
        return CampaignError(f"{plain(self.path.name)} {reason}.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error as error:
            # Only text that is not UTF-8 has no code, and its message would quote any secret in it.
            code = getattr(error, "sqlite_errorname", None) or "SQLITE_CORRUPT"
            family = "_".join(code.split("_")[:2])
            raise self.failure(_REASONS.get(family, f"cannot be used: {error}")) from error


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """An empty draft beside `path`, moved there if all goes well. Nothing is overwritten."""
    taken = BadInput(f"{plain(str(path))} exists already. Choose another name.", "path")
    if sys.platform == "win32" and is_reserved(path.name):
        raise BadInput(f"Windows keeps the name {plain(path.name)} for a device. Choose another.")
    if os.path.lexists(path):
        raise taken
    if os.path.lexists(f"{path}-journal"):
        # SQLite would play it back into the new file.
        raise BadInput(
            f"{plain(str(path))}-journal belongs to an earlier file of that name. Choose another "
            "name.",
            "path",
        )
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
            _name(draft, path)
        finally:
            draft.unlink(missing_ok=True)
            Path(f"{draft}-journal").unlink(missing_ok=True)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise CampaignError(f"Cannot write {plain(str(path))}: {error.strerror}.") from None


def _name(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except (OSError, NotImplementedError):
        # Memory sticks have no links. There the name is claimed first, and is empty for a moment.
        path.touch(exist_ok=False)
        draft.replace(path)
    # The name must outlast a power cut too. Windows cannot open a folder, and has no need to.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
            if sys.platform == "darwin":
                import fcntl

                fcntl.fcntl(folder, fcntl.F_FULLFSYNC)
        finally:
            os.close(folder)
