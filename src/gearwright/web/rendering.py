"""Renders the web's templates into responses."""

import secrets
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse

from gearwright.core import wording
from gearwright.core.errors import GearwrightError, Problem
from gearwright.publish.html import environment
from gearwright.web import geometry, previewing, prices, stock_parts
from gearwright.web.site import site_of

API = "/api/v1"
# Stands for a form's request id until the page is sent, so that a drawn page can be shared.
_REQUEST_ID = secrets.token_hex(16)

TEMPLATES = environment("gearwright.web", "templates")
TEMPLATES.globals.update(
    geometry=geometry, prices=prices, stock_parts=stock_parts, request_id=_REQUEST_ID, api=API
)


def drawn(request: Request, template: str, /, **context: Any) -> str:
    shared = {
        "request": request,
        "visit": None,
        "is_game_master": site_of(request).is_game_master(request),
    }
    visit = context.get("visit")
    base = visit.url() if visit and visit.previewing else previewing.base_of(request.url.path)
    html = TEMPLATES.get_template(template).render(shared | {"preview_base": base} | context)
    return previewing.kept_inside(html, base) if base else html


def sent(html: str, status: int = 200) -> HTMLResponse:
    return HTMLResponse(html.replace(_REQUEST_ID, secrets.token_hex(12)), status)


def page(request: Request, template: str, /, status: int = 200, **context: Any) -> HTMLResponse:
    """A page outside any campaign. Inside one, use `Visit.page`."""
    return sent(drawn(request, template, **context), status)


def refusal_json(refusal: GearwrightError) -> dict[str, Any]:
    # A request's JSON can hold half of a character, which no answer could encode.
    problems = [Problem(*map(wording.plain, problem)) for problem in refusal.problems]
    return {"problems": [problem._asdict() for problem in problems]}
