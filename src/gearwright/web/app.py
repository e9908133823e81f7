"""The application: its routers, and how a refusal is answered."""

import pkgutil
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
from starlette.staticfiles import StaticFiles

from gearwright.core.errors import BadInput, GearwrightError, NotFound, Problem
from gearwright.web import next_steps, pages
from gearwright.web.access import CAMPAIGNS
from gearwright.web.api import commands, files, lab, systems, workshop
from gearwright.web.api.document import document
from gearwright.web.api.strictness import refuse_ignored
from gearwright.web.events import Watcher
from gearwright.web.guard import Guard
from gearwright.web.previewing import AS_PLAYER
from gearwright.web.refusals import status_of
from gearwright.web.rendering import API, TEMPLATES, page, refusal_json
from gearwright.web.site import Site

# Modules of `pages`. A module's `router` is served from the root, and its `campaign_router`
# under each campaign's address.
PAGES = [module.name for module in pkgutil.iter_modules(pages.__path__)]
_MOST_PROBLEMS = 20


def create_app(site: Site) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(
        title="Gearwright",
        version=version("gearwright"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    # It reads `Visit`, which draws pages, so the templates cannot be given it any earlier.
    TEMPLATES.globals["next_steps"] = next_steps
    app.state.site, app.state.watcher = site, Watcher()
    for module in (import_module(f"gearwright.web.pages.{name}") for name in PAGES):
        if router := getattr(module, "router", None):
            app.include_router(router, include_in_schema=False)
        if router := getattr(module, "campaign_router", None):
            for base in (CAMPAIGNS, AS_PLAYER):
                app.include_router(router, prefix=base + "/{campaign}", include_in_schema=False)
    for routes in (systems, lab, workshop, files, commands):
        app.include_router(routes.router, prefix=API, dependencies=[Depends(refuse_ignored)])
    app.openapi = cache(partial(document, app))  # type: ignore[method-assign]
    app.mount(
        "/static",
        StaticFiles(packages=[("gearwright.web", "static"), ("gearwright.publish", "static")]),
    )
    for kind in (GearwrightError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refused)
    app.add_middleware(Guard)
    return app


def _refused(request: Request, error: Exception) -> Response:
    refusal = _as_refusal(error)
    own_status = isinstance(error, HTTPException) and refusal is not error.__cause__
    status = getattr(error, "status_code", 400) if own_status else status_of(refusal)
    headers = getattr(error, "headers", None) or {}
    if status == 401:
        headers = {"www-authenticate": "Bearer"}
    if request.url.path.startswith(API):
        return JSONResponse(refusal_json(refusal), status, headers)
    response = page(request, "refusal.html", status, refusal=refusal, code=status)
    response.headers.update(headers)
    return response


def _as_refusal(error: Exception) -> GearwrightError:
    faults = error.errors()[:_MOST_PROBLEMS] if isinstance(error, RequestValidationError) else []
    for cause in (error, error.__cause__, *(one.get("ctx", {}).get("error") for one in faults)):
        if isinstance(cause, GearwrightError):
            return cause
    if faults:
        names = [".".join(map(str, fault["loc"][1:] or fault["loc"])) for fault in faults]
        return BadInput(Problem(f"{n}: {f['msg']}.", n) for n, f in zip(names, faults, strict=True))
    if getattr(error, "status_code", None) == 404:
        return NotFound("There is no such page.")
    return BadInput(f"{str(getattr(error, 'detail', error)).rstrip('.')}.")
