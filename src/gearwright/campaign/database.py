"""The SQLite file: opening it, transactions, and its failures in plain words."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gearwright.campaign.events import FORMAT
from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.wording import plain

APPLICATION_ID = int.from_bytes(b"Gear")
SECONDS_TO_WAIT = 60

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
    born INTEGER NOT NULL, version INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (side, id)
);
CREATE INDEX things_by_name ON things (side, kind, key);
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


class Database:
    """A rollback journal keeps the campaign in one file, so that a copy of it is a backup."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._depth = 0
        with self._explained():
            self.connection = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=rw",
                uri=True,
                timeout=SECONDS_TO_WAIT,
                isolation_level=None,
                check_same_thread=False,
            )

    @classmethod
    def open(cls, path: Path) -> "Database":
        if not os.path.isfile(path):  # noqa: PTH113 (it also answers for names that are too long)
            raise CampaignError(
                f"There is no campaign file {plain(str(path))}. Check the name, or make one "
                "with 'gearwright new'."
            )
        database = cls(path)
        try:
            if database.value("PRAGMA application_id") != APPLICATION_ID:
                raise database.failure(_REASONS["SQLITE_NOTADB"])
            if (version := database.value("PRAGMA user_version")) > FORMAT:
                raise database.failure(
                    f"is from a newer Gearwright (format {version}). Upgrade to open it"
                )
        except BaseException:
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["Database"]:
        """A new campaign, which gets its name only when it is whole."""
        with new_file(path) as draft:
            database = cls(draft)
            database.path = path
            try:
                with database._explained():
                    database.connection.executescript(f"BEGIN; {SCHEMA} COMMIT;")
                with database.transaction():
                    yield database
            finally:
                database.close()

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._explained():
            return self.connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: Any) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. A writer takes the lock first, so it never acts on stale state."""
        outermost = not self._depth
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
            family = "_".join((getattr(error, "sqlite_errorname", None) or "").split("_")[:2])
            raise self.failure(_REASONS.get(family, f"cannot be used: {error}")) from error


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """An empty draft beside `path`, moved there if all goes well. Nothing is overwritten."""
    taken = BadInput(f"{plain(str(path))} exists already. Choose another name.", "path")
    if os.path.lexists(path):
        raise taken
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.touch(exist_ok=False)
        try:
            yield draft
            path.touch(exist_ok=False)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise CampaignError(f"Cannot write {plain(str(path))}: {error.strerror}.") from None
