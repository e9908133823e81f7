"""The links that open a workshop. They live outside the campaigns, so no export holds one."""

import os
import secrets
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from gearwright.commands.campaign import Campaign
from gearwright.core.errors import CampaignError

FILE = "links.json"


def _token() -> str:
    return secrets.token_urlsafe(24)


class Link(BaseModel, frozen=True):
    """The players' link to a campaign or, with the id of a `character`, one player's."""

    token: str = Field(default_factory=_token)
    file: Path
    # Tells this campaign or character from another that later has the same file name or id.
    began: str
    character: str | None = None
    own_dice: bool = False
    trusted: bool = False

    def opens(self, campaign: Campaign) -> bool:
        return self.file == campaign.path and self.began == campaign.origin(self.character)


class _Stored(BaseModel):
    # Cookies ignore ports, so two workshops on one machine need different names for theirs.
    workshop: str = Field(default_factory=lambda: secrets.token_hex(4))
    master: str = Field(default_factory=_token)
    links: list[Link] = []


class Links:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self._lock = threading.RLock()
        self._stored = _Stored()
        self._stamp: tuple[int, int] | None = None
        with self._changing():
            pass

    @property
    def game_master(self) -> str:
        return self._current().master

    @property
    def cookie(self) -> str:
        """The name of the game master's cookie, with which every other cookie's name starts."""
        return f"gearwright-{self._current().workshop}"

    def is_game_master(self, token: str) -> bool:
        return _same(token, self.game_master)

    def find(self, token: str) -> Link | None:
        return next((link for link in self._current().links if _same(token, link.token)), None)

    def of(self, campaign: Campaign) -> dict[str | None, Link]:
        """A campaign's links, by character."""
        return {link.character: link for link in self._current().links if link.opens(campaign)}

    def for_players(self, campaign: Campaign) -> Link:
        with self._lock:
            return self.of(campaign).get(None) or self.issue(campaign)

    def issue(self, campaign: Campaign, character: str | None = None, **allowed: bool) -> Link:
        """Make a link. The one that it replaces stops working."""
        began = campaign.origin(character)
        link = Link(file=campaign.path, began=began, character=character).model_copy(update=allowed)
        self._put(campaign, character, link)
        return link

    def allow(self, campaign: Campaign, character: str, **allowed: bool) -> None:
        """Change `own_dice` or `trusted`. The link itself stays the same."""
        with self._lock:
            if link := self.of(campaign).get(character):
                self._put(campaign, character, link.model_copy(update=allowed))

    def revoke(self, campaign: Campaign, character: str) -> None:
        self._put(campaign, character, None)

    def renew_game_master(self) -> None:
        with self._changing() as stored:
            stored.master = _token()

    def _put(self, campaign: Campaign, character: str | None, link: Link | None) -> None:
        with self._changing() as stored:
            others = [
                o for o in stored.links if (o.file, o.character) != (campaign.path, character)
            ]
            stored.links = [*others, *filter(None, [link])]

    def _current(self) -> _Stored:
        """Read again if another server on the same folder has changed the file."""
        with self._lock:
            try:
                found = self._path.stat()
                if (stamp := (found.st_mtime_ns, found.st_ino)) != self._stamp:
                    self._stored = _Stored.model_validate_json(self._path.read_bytes())
                    self._stamp = stamp
            except FileNotFoundError:
                pass
            except (OSError, ValidationError):
                raise CampaignError(
                    f"The workshop's {FILE} cannot be read. Delete it to get new links."
                ) from None
            return self._stored

    @contextmanager
    def _changing(self) -> Iterator[_Stored]:
        with self._lock:
            stored = self._current().model_copy()
            yield stored
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                # Only its owner can read a temporary file, and it stays so once it is renamed.
                handle, draft = tempfile.mkstemp(dir=self._path.parent, prefix=".")
                with os.fdopen(handle, "w", encoding="utf-8") as file:
                    file.write(stored.model_dump_json(indent=2))
                Path(draft).replace(self._path)
            except OSError as error:
                raise CampaignError(
                    f"Cannot write in {self._path.parent}: {error.strerror}. Name another folder."
                ) from None
            self._stored, self._stamp = stored, None


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())
