"""Who is asking, and the one view of a campaign that they get."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import Depends, Request
from starlette.datastructures import FormData
from starlette.responses import HTMLResponse, RedirectResponse

from gearwright.campaign.playing import Playing
from gearwright.campaign.reports import Card, Entry
from gearwright.campaign.seat import Seat
from gearwright.campaign.view import PlayerView, View
from gearwright.commands.campaign import Campaign
from gearwright.core.errors import NotFound
from gearwright.web.links import Link
from gearwright.web.refusals import Forbidden, NoLink
from gearwright.web.rendering import page
from gearwright.web.site import Site, site_of

CAMPAIGNS = "/campaigns"
# "View as player" is in the address, not in a cookie, so a tab on the big screen stays that way.
AS_PLAYER = "/as-player"


@dataclass(frozen=True)
class Visit:
    """Read through `view` alone: for anyone but the game master it cannot see a secret."""

    request: Request
    slug: str
    file: Path
    view: View
    players: PlayerView
    role: Literal["master", "player", "reader"]
    # The game master, looking at what a reader sees.
    previewing: bool
    # The view's latest event when the request began.
    version: int

    @property
    def site(self) -> Site:
        return site_of(self.request)

    @property
    def is_game_master(self) -> bool:
        return self.role == "master"

    @property
    def keeper(self) -> Campaign:
        if not isinstance(self.view, Campaign):
            raise Forbidden("Only the game master may do that.")
        return self.view

    @property
    def actor(self) -> Playing:
        """What rolls go through: the campaign for the game master, a seat for a player."""
        if not isinstance(self.view, Playing):
            raise Forbidden("This link only reads. Ask the game master for a character's link.")
        return self.view

    @property
    def character(self) -> str | None:
        return self.view.character if isinstance(self.view, Seat) else None

    @property
    def own_dice(self) -> bool:
        return self.view.own_dice if isinstance(self.view, Seat) else self.is_game_master

    def may_work(self, card: Card) -> bool:
        if card.standing is None or card.outcome or card.retired:
            return False
        return self.view.may_work(card.name) if isinstance(self.view, Seat) else self.is_game_master

    def url(self, path: str = "", /, **query: Any) -> str:
        """The address of one of this campaign's pages, such as `url("/log", turn=2)`."""
        base = AS_PLAYER if self.previewing else CAMPAIGNS
        given = urlencode({n: v for n, v in query.items() if v not in (None, "")}, doseq=True)
        return f"{base}/{self.slug}{path}" + (f"?{given}" if given else "")

    def card_url(self, card: Card, path: str = "/show") -> str:
        # A name may hold any character, so it is never part of a path.
        return self.url(path, kind=card.kind, name=card.name)

    def page(self, template: str, /, status: int = 200, **context: Any) -> HTMLResponse:
        return page(self.request, template, status, visit=self, **context)

    def go(self, path: str = "", /, **query: Any) -> RedirectResponse:
        return RedirectResponse(self.url(path, **query), 303)

    def once(self, posted: FormData, act: Callable[[], object]) -> tuple[Entry, ...]:
        """Act, unless this very form was sent before. Gives the entries that it logged."""
        sent = repr((self.request.url.path, self.request.url.query, posted.multi_items()))
        return self.actor.once(hashlib.sha256(sent.encode()).hexdigest(), act)


def admitted(request: Request, slug: str) -> tuple[Path, Link | None]:
    """A campaign's file, and the link that opens it. The game master needs none."""
    site = site_of(request)
    path = site.campaigns.files().get(slug)
    if site.is_game_master(request):
        if path is None:
            raise NotFound("There is no such campaign in this workshop.", "campaign")
        return path, None
    for link in filter(None, map(site.links.find, site.tokens(request))):
        if link.file == path:
            return link.file, link
    raise NoLink


@contextmanager
def visited(request: Request, slug: str, *, as_player: bool) -> Iterator[Visit]:
    path, link = admitted(request, slug)
    with Campaign.open(path) as campaign:
        if link and not link.opens(campaign):
            raise NoLink
        view: View = campaign.players
        role: Literal["master", "player", "reader"] = "reader"
        if link is None and not as_player:
            view, role = campaign, "master"
        elif link and link.character:
            # The player of a retired character can still follow the game.
            seat = campaign.seat_of(link.character, own_dice=link.own_dice)
            view, role = (seat, "player") if seat else (view, role)
        previewing = as_player and link is None
        yield Visit(request, slug, path, view, campaign.players, role, previewing, view.version)


def _visiting(request: Request, campaign: str) -> Iterator[Visit]:
    with visited(request, campaign, as_player=request.url.path.startswith(AS_PLAYER)) as visit:
        yield visit


Visiting = Annotated[Visit, Depends(_visiting)]


async def _acting(visit: Visiting) -> Visit:
    _ = visit.actor
    return visit


async def _keeping(visit: Visiting) -> Visit:
    _ = visit.keeper
    return visit


async def _as_game_master(request: Request) -> Site:
    site = site_of(request)
    if site.is_game_master(request):
        return site
    if any(map(site.links.find, site.tokens(request))):
        raise Forbidden("Only the game master may do that.")
    raise NoLink


# A route asks for one of these: anyone with a link, anyone who may roll, or the game master.
Acting = Annotated[Visit, Depends(_acting)]
Keeping = Annotated[Visit, Depends(_keeping)]
# The game master, outside any campaign.
AsGameMaster = Annotated[Site, Depends(_as_game_master)]
