"""Discord channels, their seats, and the codes that claim them.

They live outside the campaigns, so no export holds one. The file is SQLite because the bot, a web
server and the command line may each be a process of their own.
"""

import hashlib
import re
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from gearwright.commands.actor import GAME_MASTER, READER, Actor, Role
from gearwright.commands.campaign import Campaign
from gearwright.core.errors import CampaignError, NotAllowed

FILE = "discord.sqlite"
CODE_MINUTES = 60
# None of these is easily taken for another.
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_TABLES = (
    "channels (id TEXT PRIMARY KEY, body TEXT NOT NULL)",
    "codes (digest TEXT PRIMARY KEY, file TEXT NOT NULL, began TEXT NOT NULL, until REAL NOT NULL)",
)


def new_key() -> str:
    return secrets.token_hex(4)


class Seat(BaseModel):
    """`character` is an id, and `began` tells it from another that later has the same id."""

    character: str
    began: str
    own_dice: bool = False
    trusted: bool = False

    def holds(self, campaign: Campaign) -> bool:
        return self.began == campaign.origin(self.character)

    def name_in(self, campaign: Campaign) -> str:
        found = campaign.players.world.get(self.character) if self.holds(campaign) else None
        return found.name if found and not found.retired else "a character who has left play"


class Channel(BaseModel):
    """A claimed channel. Members are known by their ids, which outlast any change of name."""

    id: int
    name: str
    file: Path
    began: str
    game_master: int
    seats: dict[int, Seat] = {}
    # Whether what happens on the web or the command line is posted too.
    follows: bool = True
    # The players' number of the last event that was posted or passed over.
    posted: int
    # Tells its buttons and rolls from those of an earlier claim.
    key: str = Field(default_factory=new_key)

    def plays(self, campaign: Campaign) -> bool:
        return self.file == campaign.path.resolve() and self.began == campaign.origin()

    def open(self) -> Campaign:
        return _opened(self.file, self.began)

    def actor(self, member: int, campaign: Campaign) -> Actor:
        if member == self.game_master:
            return GAME_MASTER
        seat = self.seats.get(member)
        if seat is None or not seat.holds(campaign):
            return READER
        return Actor(Role.PLAYER, seat.character, seat.own_dice, seat.trusted)


def _opened(file: Path, began: str) -> Campaign:
    campaign = Campaign.open(file)
    if campaign.origin() != began:
        campaign.close()
        raise CampaignError(f"{file.name} is another campaign now. Claim the channel again.")
    return campaign


def _digest(code: str) -> str:
    return hashlib.sha256(re.sub(r"[^A-Z0-9]", "", code.upper()).encode()).hexdigest()


class Channels:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def every(self) -> list[Channel]:
        if not self._path.exists():
            return []
        with self._open() as file:
            rows = file.execute("SELECT body FROM channels ORDER BY rowid")
            return [Channel.model_validate_json(body) for (body,) in rows]

    def of(self, campaign: Campaign) -> list[Channel]:
        return [channel for channel in self.every() if channel.plays(campaign)]

    def get(self, channel: int) -> Channel | None:
        with self._open() as file:
            return _read(file, channel)

    def code_for(self, campaign: Campaign) -> str:
        """A code that makes whoever types it the game master of this campaign in one channel."""
        code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(5)) for _ in range(2))
        row = (str(campaign.path.resolve()), campaign.origin(), time.time() + 60 * CODE_MINUTES)
        with self._open(write=True) as file:
            file.execute("DELETE FROM codes WHERE until < ?", (time.time(),))
            file.execute("INSERT INTO codes VALUES (?, ?, ?, ?)", (_digest(code), *row))
        return code

    def claim(self, code: str, channel: int, name: str, member: int) -> Channel:
        """Spend a code. A channel that plays the same campaign already keeps its seats."""
        with self._open(write=True) as file:
            sql = "SELECT file, began FROM codes WHERE digest = ? AND until >= ?"
            if not (found := file.execute(sql, (_digest(code), time.time())).fetchone()):
                raise NotAllowed(
                    f"That code is wrong, used, or more than {CODE_MINUTES} minutes old. The game "
                    "master gets one on the campaign's Discord page, or where the bot was started."
                )
            file.execute("DELETE FROM codes WHERE digest = ?", (_digest(code),))
            path, began, claimed = Path(found[0]), found[1], _read(file, channel)
            with _opened(path, began) as campaign:
                if claimed is None or not claimed.plays(campaign):
                    own = {"file": path, "began": began, "posted": campaign.players.version}
                    claimed = Channel(id=channel, name=name, game_master=member, **own)
            claimed.name, claimed.game_master = name, member
            claimed.seats.pop(member, None)
            _write(file, claimed)
        return claimed

    @contextmanager
    def changing(self, channel: Channel) -> Iterator[Channel]:
        """The channel as it is now, to be changed. If its claim has ended, nothing is kept."""
        with self._open(write=True) as file:
            stored = _read(file, channel.id)
            if stored is None or stored.key != channel.key:
                yield channel.model_copy(deep=True)
            else:
                yield stored
                _write(file, stored)

    def release(self, channel: Channel) -> None:
        with self._open(write=True) as file:
            file.execute("DELETE FROM channels WHERE id = ?", (str(channel.id),))

    @contextmanager
    def _open(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if not self._path.exists():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=60)) as file, file:
                for table in _TABLES:
                    file.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                file.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield file
        except (OSError, sqlite3.OperationalError):
            raise CampaignError(
                f"The workshop's {FILE} cannot be used. Check that its folder can be written, and "
                "that the disk has room."
            ) from None
        except (sqlite3.DatabaseError, ValidationError):
            raise CampaignError(
                f"The workshop's {FILE} is damaged. Delete it, and claim each channel again."
            ) from None


def _read(file: sqlite3.Connection, channel: int) -> Channel | None:
    row = file.execute("SELECT body FROM channels WHERE id = ?", (str(channel),)).fetchone()
    return Channel.model_validate_json(row[0]) if row else None


def _write(file: sqlite3.Connection, channel: Channel) -> None:
    file.execute(
        "REPLACE INTO channels VALUES (?, ?)", (str(channel.id), channel.model_dump_json())
    )
