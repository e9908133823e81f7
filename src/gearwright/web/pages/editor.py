"""The editor of system files: from a starter to a campaign, and on a campaign's own copy."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request
from starlette.datastructures import FormData, UploadFile
from starlette.responses import RedirectResponse, Response

from gearwright.commands.campaign import Campaign
from gearwright.commands.system_file import ShowSystem, UseSystem
from gearwright.core.errors import BadInput, GearwrightError, NotAllowed, Stale
from gearwright.core.names import pick
from gearwright.hosting import worker_pool
from gearwright.hosting.worker_pool import CALCULATORS, Lane
from gearwright.systems.files import STARTERS
from gearwright.systems.files.definition import label
from gearwright.web.access import CAMPAIGNS, Visiting, open_to
from gearwright.web.campaign_folder import slug
from gearwright.web.downloads import download
from gearwright.web.editor.work import Work
from gearwright.web.forms import Form, Posted
from gearwright.web.refusals import status_of
from gearwright.web.rendering import page
from gearwright.web.site import site_of
from gearwright.web.submitted import fingerprint

router = APIRouter()
campaign_router = APIRouter(dependencies=[open_to(UseSystem.role)])

_PAGE = "editor/page.html"
# How long a page waits for its forecast, if it has a script that can ask again.
_SECONDS = 0.8
_BLANK = """format = 1
name = "Our crafting rules"

[[rule]]
name = "craft"
target = 3

[rule.values]
check = "d20"

[[rule.outcome]]
name = "Success"
when = "check >= 11"
gain = 1

[[rule.outcome]]
name = "Failure"
"""
_BEGINNINGS = {name: one.title for name, one in STARTERS.items()} | {
    "blank": "A blank rule",
    "file": "Your file",
}


def _upload(posted: FormData) -> UploadFile | None:
    upload = posted.get("upload")
    return upload if isinstance(upload, UploadFile) and upload.filename else None


def _pressed(posted: FormData, finish: Callable[[Work, str], Response | None]) -> Work | Response:
    """Do what the button asks. Whatever goes wrong, the work comes back with the reason."""
    work = Work.posted(posted)
    button = work.sent.get("do", "").split()[:3] or ["check"]
    try:
        if upload := _upload(posted):
            work = work.uploaded(upload)
        if button == ["download"]:
            name = slug(work.system.name) if work.system else "rules"
            return download(work.text.encode(), f"{name}.toml", "application/toml")
        return finish(work, " ".join(button)) or work.after(*button)
    except GearwrightError as refusal:
        work.refusal = refusal
        return work


def _context(request: Request, work: Work, lane: Lane) -> dict[str, Any]:
    patient = request.method == "POST" and "scripted" not in work.sent
    work.try_out(lane, None if patient else _SECONDS)
    status = status_of(work.refusal) if work.refusal and request.method == "POST" else 200
    return {"work": work, "label": label, "status": status, "saved": False}


def _starters(request: Request, error: GearwrightError | None = None) -> Response:
    form = Form((), name="open", error=error)
    return page(request, "editor/starters.html", form.status, starters=STARTERS.values(), form=form)


@router.get("/editor")
def starters(request: Request) -> Response:
    return _starters(request)


@router.get("/editor/{beginning}")
def begin(request: Request, beginning: str) -> Response:
    name = pick(beginning, _BEGINNINGS, "starter")
    work = Work.opened(STARTERS[name].text if name in STARTERS else _BLANK)
    return page(request, _PAGE, begun=_BEGINNINGS[name], **_context(request, work, CALCULATORS))


@router.post("/editor/{beginning}")
def edit(request: Request, beginning: str, posted: Posted) -> Response:
    begun, site = _BEGINNINGS[pick(beginning, _BEGINNINGS, "starter")], site_of(request)

    def start(work: Work, button: str) -> Response | None:
        if button != "start":
            return None
        if not site.is_game_master(request):
            raise NotAllowed("Only this workshop’s game master can start a campaign.")
        system = work.sound()
        name = work.sent.get("campaign", "").strip() or system.name
        with Campaign.create(site.campaigns.new_path(name), system=system, name=name) as made:
            return RedirectResponse(f"{CAMPAIGNS}/{site.campaigns.slug_of(made.path)}", 303)

    work = _pressed(posted, start)
    if isinstance(work, Response):
        return work
    if "view" not in posted and not work.source:
        return _starters(request, work.refusal or BadInput("Choose a file that holds rules first."))
    return page(request, _PAGE, begun=begun, **_context(request, work, CALCULATORS))


@campaign_router.get("/editor")
def own_copy(visit: Visiting) -> Response:
    text = visit.view.run(ShowSystem.of({}))
    context = _context(visit.request, Work.opened(text), worker_pool.CAMPAIGNS)
    context["saved"] = "saved" in visit.request.query_params
    return visit.page(_PAGE, edition=fingerprint(text), change=None, **context)


@campaign_router.post("/editor")
def edit_own_copy(visit: Visiting, posted: Posted) -> Response:
    """`edition` stands for the rules that the work began from, and `seen` for the last review."""
    in_force = visit.view.run(ShowSystem.of({}))
    review: dict[str, Any] = {"edition": posted.get("edition", ""), "change": None}

    def save(work: Work, button: str) -> Response | None:
        if button not in ("review", "save"):
            return None
        text, work.focus = work.sound().text, "change"
        if text.splitlines() == in_force.splitlines():
            raise BadInput("Nothing has changed: these rules are in force already.")
        if review["edition"] != fingerprint(in_force):
            review["edition"] = fingerprint(in_force)
            raise Stale(
                "The campaign’s rules were changed after you began this edit, so nothing was "
                "saved. Review it again if you mean to replace them with what is here."
            )
        change = visit.view.run(UseSystem.of({}, text=text, preview=True))
        seen = fingerprint(repr((text, change.effects)))
        if button == "save" and work.sent.get("seen") == seen:
            anyway = bool(change.figures["stops_play"])
            visit.run(UseSystem.of({}, text=text, anyway=anyway), posted)
            return visit.go("/editor", saved="yes")
        review.update(change=change, seen=seen, again=button == "save")
        return None

    work = _pressed(posted, save)
    if isinstance(work, Response):
        return work
    return visit.page(_PAGE, **review, **_context(visit.request, work, worker_pool.CAMPAIGNS))
