"""The links that the game master hands out, and takes back."""

from collections.abc import Iterator
from dataclasses import dataclass

import segno
from fastapi import APIRouter
from markupsafe import Markup
from starlette.responses import Response

from gearwright.commands.actor import Role
from gearwright.core.errors import NotFound
from gearwright.core.names import pick
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.forms import Posted
from gearwright.web.links import Link
from gearwright.web.pages.home import remembered

campaign_router = APIRouter(dependencies=[open_to(Role.GAME_MASTER)])

_ALLOWING = {
    "allow-dice": {"own_dice": True},
    "forbid-dice": {"own_dice": False},
    "trust": {"trusted": True},
    "distrust": {"trusted": False},
}


@dataclass(frozen=True)
class Place:
    """A character's place at the table. `address` is empty until they have a link."""

    id: str
    name: str | None
    address: str = ""
    own_dice: bool = False
    trusted: bool = False

    @property
    def code(self) -> Markup:
        drawn = segno.make(self.address, micro=False).svg_inline(omitsize=True, light="#fff")
        return Markup(drawn)


def place_of(visit: Visit, link: Link, name: str | None = None) -> Place:
    address = visit.site.address(link.token, visit.request.url.port)
    return Place(link.character or "", name, address, link.own_dice, link.trusted)


def places(visit: Visit) -> Iterator[Place]:
    """Each character that players know, and then the links of those who have left play."""
    links = visit.site.links.of(visit.view)
    for name in visit.view.players.names("character"):
        character = visit.view.thing(name, "character").id
        link = links.pop(character, None)
        yield place_of(visit, link, name) if link else Place(character, name)
    yield from (place_of(visit, link) for link in links.values() if link.character)


@campaign_router.get("/links")
def links_page(visit: Visiting) -> Response:
    table = place_of(visit, visit.site.links.for_players(visit.view))
    own = visit.site.address(visit.site.links.game_master, visit.request.url.port)
    return visit.page("links.html", table=table, places=list(places(visit)), own=own)


@campaign_router.post("/links")
def change_links(visit: Visiting, posted: Posted) -> Response:
    links, campaign = visit.site.links, visit.view
    deeds = ("renew-master", "renew-players", "issue", "revoke", *_ALLOWING)
    deed, response = pick(str(posted.get(":do")), deeds, "deed"), visit.go("/links")
    if deed == "renew-master":
        links.renew_game_master()
        return remembered(response, links.cookie, links.game_master)
    if deed == "renew-players":
        links.issue(campaign)
        return response
    place = next((one for one in places(visit) if one.id == posted.get("character")), None)
    if place is None:
        raise NotFound("That character is no longer in play.")
    if deed == "revoke":
        links.revoke(campaign, place.id)
    elif deed in _ALLOWING:
        links.allow(campaign, place.id, **_ALLOWING[deed])
    elif not place.address:
        links.issue(campaign, place.id)
    return response
