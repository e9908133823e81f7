"""Routes about the workshop: its campaigns, their links, and following one."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from pydantic import Field
from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool

from gearwright.commands.actor import Role
from gearwright.commands.campaign import Campaign
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw
from gearwright.core.record import CHARACTER
from gearwright.systems.files import system_from_text
from gearwright.web import events
from gearwright.web.access import AsGameMaster, AsPlayer, Visiting, open_to
from gearwright.web.api import answers
from gearwright.web.api.answers import gives
from gearwright.web.api.bodies import Body
from gearwright.web.api.commands import CAMPAIGN
from gearwright.web.pages import home, links
from gearwright.web.site import Site

router = APIRouter()
_GAME_MASTER = [open_to(Role.GAME_MASTER)]


class Creating(Body):
    system: str | None = Field(None, description="The name of a system or a starter.")
    text: str | None = Field(None, description="In place of a name, what a system file holds.")
    name: str | None = Field(None, description="Needed, unless it is the example.")
    example: bool = False


class Linking(Body):
    character: str | None = Field(None, description="Without one, the players' read-only link.")
    own_dice: bool = Field(False, description="Whether the player may give dice or a seed.")
    trusted: bool = Field(False, description="Whether its requests go through at once.")


@router.get("/campaigns", **gives(list[answers.Listing]))
def campaigns(request: Request) -> Any:
    """The campaigns that the token opens."""
    found = [one for one in home.listed(request) if not one.fault]
    return [{"campaign": one.slug, "name": one.name, "system": one.system} for one in found]


@router.get(f"{CAMPAIGN}/events", **answers.sends("text/event-stream"))
def changes(request: Request, campaign: str, as_player: AsPlayer = False) -> EventSourceResponse:
    """Server-sent events: the number of the latest event, now and whenever it changes."""
    return events.stream(request, campaign, as_player=as_player)


@router.post(f"{CAMPAIGN}/links", dependencies=_GAME_MASTER, **gives(answers.Link))
def issue_link(visit: Visiting, body: Linking) -> Any:
    """Make a link. The one that it replaces stops working."""
    who = None if body.character is None else visit.view.players.thing(body.character, CHARACTER)
    allowed = body.model_dump(exclude={"character"}) if who else {}
    link = visit.site.links.issue(visit.view, who.id if who else None, **allowed)
    place = links.place_of(visit, link, who.name if who else None)
    return {"character": place.name, "address": place.address} | link.model_dump(
        include={"own_dice", "trusted"}
    )


@router.delete(f"{CAMPAIGN}/links", dependencies=_GAME_MASTER, **gives(None))
def revoke_link(visit: Visiting, character: str) -> None:
    """Revoke a character's link."""
    visit.site.links.revoke(visit.view, visit.view.players.thing(character, CHARACTER).id)


def _listing(site: Site, path: Path) -> Raw:
    with Campaign.open(path) as made:
        return {
            "campaign": site.campaigns.slug_of(path),
            "name": made.name,
            "system": made.system.name,
        }


@router.post("/campaigns", **gives(answers.Listing))
def new(site: AsGameMaster, body: Creating) -> Any:
    """Start a campaign."""
    if body.system is not None and body.text is None:
        return _listing(site, home.create(site, body.system, body.name, example=body.example))
    if body.text is None or body.system is not None or body.example:
        raise BadInput("Give either `system`, or the `text` of a file and no `example`.", "system")
    file = system_from_text(body.text)
    name = body.name or file.name
    with Campaign.create(site.campaigns.new_path(name), system=file, name=name) as made:
        return _listing(site, made.path)


_EXPORT = {"required": True, "content": {"application/json": {"schema": {"type": "object"}}}}


@router.post("/import", openapi_extra={"requestBody": _EXPORT}, **gives(answers.Listing))
async def import_campaign(site: AsGameMaster, request: Request, name: str = "imported") -> Any:
    """Make a campaign from an export, which is the body. `name` is for its file and address."""
    export = await request.body()
    return await run_in_threadpool(lambda: _listing(site, home.import_(site, export, name)))
