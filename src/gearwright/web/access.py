"""Who is asking, and the one view of a campaign that they get."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

from fastapi import Depends, Query, Request
from starlette.datastructures import FormData
from starlette.responses import HTMLResponse, RedirectResponse

from gearwright.campaign.reports import Card, Entry
from gearwright.campaign.requests import RequestCard
from gearwright.commands.actor import GAME_MASTER, READER, Actor, Role
from gearwright.commands.base import Command
from gearwright.commands.campaign import Campaign
from gearwright.core.errors import NotFound
from gearwright.hosting.worker_pool import in_worker
from gearwright.web.links import Link
from gearwright.web.previewing import AS_PLAYER
from gearwright.web.refusals import NoLink
from gearwright.web.rendering import page
from gearwright.web.site import Site, site_of
from gearwright.web.submitted import Submitted

T = TypeVar("T")

CAMPAIGNS = "/campaigns"
AsPlayer = Annotated[bool, Query(description="For the game master: only what players may know.")]


@dataclass(frozen=True)
class Visit:
    """Read through `view` alone: for anyone but the game master it cannot see a secret."""

    request: Request
    slug: str
    file: Path
    view: Campaign
    # The game master, looking at what a reader sees.
    previewing: bool
    # The view's latest event when the request began.
    version: int

    @property
    def site(self) -> Site:
        return site_of(self.request)

    @property
    def actor(self) -> Actor:
        return self.view.call.actor

    @property
    def is_game_master(self) -> bool:
        return self.view.call.is_game_master

    @property
    def acts(self) -> bool:
        return self.actor.role >= Role.PLAYER

    @property
    def must_ask(self) -> bool:
        return self.actor.role is Role.PLAYER and not self.actor.trusted

    @cached_property
    def character(self) -> str | None:
        return self.view.call.whose(None)

    def may_work(self, card: Card) -> bool:
        if card.standing is None or card.outcome or card.retired:
            return False
        if self.actor.character is None:
            return self.is_game_master
        project = self.view.thing(card.name, card.kind)
        return bool(project.record.open_to(project, self.actor.character))

    def url(self, path: str = "", /, **query: Any) -> str:
        """The address of one of this campaign's pages, such as `url("/log", turn=2)`."""
        base = AS_PLAYER if self.previewing else CAMPAIGNS
        given = urlencode({n: v for n, v in query.items() if v not in (None, "")}, doseq=True)
        return f"{base}/{self.slug}{path}" + (f"?{given}" if given else "")

    def card_url(self, card: Card, path: str = "/show") -> str:
        # A name may hold any character, so it is never part of a path.
        return self.url(path, kind=card.kind, name=card.name)

    def screen_url(self, card: Card) -> str:
        """Where a thing is played: its own screen if it has one, or else its page."""
        own = card.screen and self.url(f"/builders/{card.screen}", name=card.name)
        return own or self.card_url(card)

    def go_to(self, card: Card) -> RedirectResponse:
        return RedirectResponse(self.screen_url(card), 303)

    def made_by(self, entry: Entry) -> list[Card]:
        """The things that an event made, as far as they are still there and may be seen."""
        ids = self.view.event(entry.event).created if entry.event else []
        things = filter(None, map(self.view.world.get, ids))
        kinds = self.view.kinds
        return [
            self.view.show(t.name, kind=t.record.kind) for t in things if t.record.kind in kinds
        ]

    def page(self, template: str, /, status: int = 200, **context: Any) -> HTMLResponse:
        return page(self.request, template, status, visit=self, **context)

    def go(self, path: str = "", /, **query: Any) -> RedirectResponse:
        return RedirectResponse(self.url(path, **query), 303)

    def go_on(self, entry: Entry, path: str = "", /, **query: Any) -> RedirectResponse:
        """Go to that page, or to the board if what was sent only waits as a request."""
        return self.go() if entry.kind == "request" else self.go(path, **query)

    def requests(self) -> tuple[RequestCard, ...]:
        return self.view.requests().requests if self.acts else ()

    def run(self, command: Command[T], posted: FormData) -> T:
        """Run a form's command. The very same form, sent again, acts no more."""
        return self.view.run(command, self.accept(posted))

    def accept(self, posted: FormData) -> str:
        """A form's request id. A form with a filled field that nothing has read is refused."""
        if isinstance(posted, Submitted):
            posted.refuse_unread()
        sent = repr((self.request.url.path, self.request.url.query, posted.multi_items()))
        return hashlib.sha256(sent.encode()).hexdigest()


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
        actor = READER if as_player or link else GAME_MASTER
        # The player of a retired character can still follow the game.
        if link and (own := campaign.players.world.get(link.character or "")) and not own.retired:
            actor = Actor(Role.PLAYER, own.id, link.own_dice, link.trusted)
        view = Campaign(replace(campaign.call, actor=actor, compute=in_worker))
        yield Visit(request, slug, path, view, as_player and link is None, view.version)


def _visiting(request: Request, campaign: str, as_player: AsPlayer = False) -> Iterator[Visit]:
    as_player = as_player or request.url.path.startswith(AS_PLAYER)
    with visited(request, campaign, as_player=as_player) as visit:
        yield visit


Visiting = Annotated[Visit, Depends(_visiting)]


def open_to(role: Role) -> Any:
    """For a router's `dependencies`: its screens are drawn only for those who may use them."""

    async def check(visit: Visiting) -> None:
        visit.actor.require(role)

    return Depends(check)


async def _as_game_master(request: Request) -> Site:
    site = site_of(request)
    if site.is_game_master(request):
        return site
    if any(map(site.links.find, site.tokens(request))):
        READER.require(Role.GAME_MASTER)
    raise NoLink


# The game master, outside any campaign.
AsGameMaster = Annotated[Site, Depends(_as_game_master)]
