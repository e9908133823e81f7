"""Server-sent events: an audience's latest event number, whenever it changes.

The file is polled, because the command line writes to it too. Players are sent their own number,
which a secret event does not move.
"""

import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import anyio
from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from gearwright.commands.campaign import Campaign
from gearwright.core.errors import Busy, CampaignError, GearwrightError
from gearwright.web.access import admitted, visited
from gearwright.web.site import site_of

SECONDS_BETWEEN_LOOKS = 0.3
MOST_STREAMS = 500
MOST_STREAMS_AN_ADDRESS = 100


class Watcher:
    """However many pages are open, each file is looked at by one of them at a time."""

    def __init__(self) -> None:
        self._versions: dict[Path, tuple[int, int]] = {}
        self._next_look: dict[Path, float] = {}
        self._streams: Counter[str] = Counter()

    async def version(self, file: Path, *, is_game_master: bool) -> int:
        if time.monotonic() >= self._next_look.get(file, 0):
            self._next_look[file] = float("inf")
            try:
                with suppress(CampaignError):
                    self._versions[file] = await run_in_threadpool(_versions, file)
            finally:
                self._next_look[file] = time.monotonic() + SECONDS_BETWEEN_LOOKS / 2
        return self._versions.get(file, (0, 0))[is_game_master]

    def check_room(self, address: str) -> None:
        streams = self._streams
        if streams.total() >= MOST_STREAMS or streams[address] >= MOST_STREAMS_AN_ADDRESS:
            raise Busy("Too many pages are open. Close some of them.")

    @contextmanager
    def counted(self, address: str) -> Iterator[None]:
        self._streams += Counter([address])
        try:
            yield
        finally:
            self._streams -= Counter([address])


def _versions(file: Path) -> tuple[int, int]:
    with Campaign.open(file) as campaign:
        return campaign.players.version, campaign.version


def stream(request: Request, slug: str, *, as_player: bool) -> EventSourceResponse:
    watcher: Watcher = request.app.state.watcher
    address = request.client.host if request.client else ""
    # The campaign is not held open while the stream lasts.
    with visited(request, slug, as_player=as_player) as visit:
        file, is_game_master, first = visit.file, visit.is_game_master, visit.version
    watcher.check_room(address)
    links, (_, link) = site_of(request).links, admitted(request, slug)
    token = link.token if link else links.game_master

    async def numbers() -> AsyncIterator[str]:
        latest = first
        with watcher.counted(address), suppress(GearwrightError):
            yield str(latest)
            while links.is_game_master(token) or links.find(token):
                if (version := await watcher.version(file, is_game_master=is_game_master)) > latest:
                    latest = version
                    yield str(latest)
                # Uneven pauses keep the open pages from all asking for themselves at once.
                await anyio.sleep(random.uniform(0.5, 1.5) * SECONDS_BETWEEN_LOOKS)

    return EventSourceResponse(numbers())
