"""The pages that need no campaign, served again inside View as player."""

import pkgutil
from importlib import import_module

from fastapi import APIRouter, Depends, Request
from fastapi.routing import APIRoute

from gearwright.web import pages
from gearwright.web.access import admitted
from gearwright.web.previewing import AS_PLAYER, TOOLS


def _admit(request: Request, campaign: str) -> None:
    admitted(request, campaign)


router = APIRouter(dependencies=[Depends(_admit)])

# The home page lists every campaign, with its secret characters.
_LEFT_OUT = ("home", "previewed_tools")

for _name in (
    one.name for one in pkgutil.iter_modules(pages.__path__) if one.name not in _LEFT_OUT
):
    for _route in getattr(import_module(f"{pages.__name__}.{_name}"), "router", APIRouter()).routes:
        assert isinstance(_route, APIRoute)
        router.add_api_route(
            f"{AS_PLAYER}/{{campaign}}{TOOLS}{_route.path}",
            _route.endpoint,
            methods=_route.methods,
            dependencies=_route.dependencies,
        )
