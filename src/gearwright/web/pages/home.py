"""The way in: following a link, and the list of campaigns with new, import and export."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from fastapi import APIRouter, Request
from starlette.datastructures import UploadFile
from starlette.responses import RedirectResponse, Response

from gearwright.commands.campaign import Campaign
from gearwright.commands.things import Rename
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.fields import InputField
from gearwright.publish.layout import turn_title
from gearwright.systems import STARTERS, SYSTEMS, load
from gearwright.systems.files import STARTERS as TITLED
from gearwright.web.access import CAMPAIGNS, AsGameMaster, Visiting, visited
from gearwright.web.downloads import download
from gearwright.web.forms import Form, Posted
from gearwright.web.previewing import AS_PLAYER
from gearwright.web.refusals import NoLink
from gearwright.web.rendering import page
from gearwright.web.site import Site, site_of

router = APIRouter()
campaign_router = APIRouter()

_A_YEAR = 365 * 24 * 3600
_UNNAMED = "Our campaign"
_NEW = (
    InputField(
        "name", "What the table calls this game. It can be changed later.", default=_UNNAMED
    ),
    InputField("system", kind="choice", choices=(*SYSTEMS, *STARTERS), required=True),
)


def remembered(response: Response, name: str, token: str) -> Response:
    response.set_cookie(name, token, max_age=_A_YEAR, httponly=True, samesite="lax")
    return response


@router.get("/join/{token}")
def join(request: Request, token: str) -> Response:
    """Exchange a link's token for a cookie, so that it leaves the address bar."""
    site = site_of(request)
    if site.links.is_game_master(token):
        named = site.campaigns.named and site.campaigns.slug_of(site.campaigns.named)
        start = RedirectResponse(f"{CAMPAIGNS}/{named}" if named else "/", 303)
        return remembered(start, site.links.cookie, token)
    link = site.links.find(token)
    if link is None or (slug := site.campaigns.slug_of(link.file)) is None:
        raise NoLink
    if site.is_game_master(request):
        return RedirectResponse(f"{AS_PLAYER}/{slug}", 303)
    held = [site.links.find(other) for other in site.tokens(request)]
    response = RedirectResponse(f"{CAMPAIGNS}/{slug}", 303)
    with Campaign.open(link.file) as opened:
        seated = any(other and other.character and other.opens(opened) for other in held)
    if seated and link.character is None:
        # Following the table's link must not cost a player their character.
        return response
    campaign = hashlib.sha256(bytes(link.file)).hexdigest()[:8]
    return remembered(response, f"{site.links.cookie}-{campaign}", token)


@dataclass(frozen=True)
class Listed:
    slug: str
    name: str
    system: str = ""
    title: str = ""
    turn: str = ""
    characters: tuple[str, ...] = ()
    fault: str = ""


def listed(request: Request) -> Iterator[Listed]:
    """The campaigns that this visitor may open."""
    for slug, path in site_of(request).campaigns.files().items():
        try:
            with visited(request, slug, as_player=False) as visit:
                view, system = visit.view, visit.view.system
                turn = turn_title(*max(view.turns().items()))
                characters = tuple(view.names("character"))
                yield Listed(slug, view.name, system.name, system.game.title, turn, characters)
        except NoLink:
            continue
        except GearwrightError as fault:
            yield Listed(slug, path.stem, fault=str(fault))


def _home(request: Request, new: Form | None = None, imported: Form | None = None) -> Response:
    new = new or Form(_NEW, {"system": next(iter(SYSTEMS))}, "new")
    imported = imported or Form((), name="import")
    status = max(new.status, imported.status)
    campaigns = list(listed(request))
    context = {"campaigns": campaigns, "new": new, "imported": imported, "systems": SYSTEMS}
    site, context["starters"] = site_of(request), TITLED
    context["conflicts"] = site.campaigns.conflicts() if site.is_game_master(request) else []
    return page(request, "home.html", status, **context)


@router.get("/")
def home(request: Request) -> Response:
    return _home(request)


def create(site: Site, system: str, name: str | None, *, example: bool = False) -> Path:
    # By name alone: `Campaign.create` would also take a path on this machine.
    system = load(system).name
    if example:
        path = site.campaigns.new_path(name or load(system).example.name)
        made = Campaign.example(path, system=system)
    elif name:
        made = Campaign.create(site.campaigns.new_path(name), system=system, name=name)
    else:
        raise BadInput("name is missing.", "name")
    try:
        with made:
            if name and example and name != made.name:
                made.run(Rename(name=made.name, kind="campaign", new_name=name))
    except GearwrightError:
        made.path.unlink()
        raise
    return made.path


def import_(site: Site, export: bytes | IO[bytes], name: str) -> Path:
    with Campaign.import_(site.campaigns.new_path(name), export) as made:
        return made.path


@router.post("/new")
def new(request: Request, site: AsGameMaster, posted: Posted) -> Response:
    form = Form.sent(_NEW, posted, name="new")
    try:
        system, name, example = form.text("system"), form.text("name"), "example" in posted
        posted.refuse_unread()
        path = create(site, system, name or (None if example else _UNNAMED), example=example)
    except GearwrightError as error:
        form.error = error
        return _home(request, new=form)
    first = "" if example else "/add/character"
    return RedirectResponse(f"{CAMPAIGNS}/{site.campaigns.slug_of(path)}{first}", 303)


@router.post("/import")
def upload(request: Request, site: AsGameMaster, posted: Posted) -> Response:
    export = posted.get("export")
    try:
        if not isinstance(export, UploadFile) or not export.filename:
            raise BadInput("Choose the exported file first.")
        path = import_(site, export.file, Path(export.filename).stem)
    except GearwrightError as error:
        return _home(request, imported=Form((), name="import", error=error))
    return RedirectResponse(f"{CAMPAIGNS}/{site.campaigns.slug_of(path)}", 303)


def exported(visit: Visiting) -> Response:
    """The whole campaign for the game master, and the players' view of it for anyone else."""
    return download(visit.view.export().encode(), f"{visit.slug}.json", "application/json")


campaign_router.get("/export")(exported)
