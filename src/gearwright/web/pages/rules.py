"""The rules in force."""

from fastapi import APIRouter
from starlette.responses import Response

from gearwright.lab.handout import handout
from gearwright.web.access import Visiting

campaign_router = APIRouter()


@campaign_router.get("/rules")
def rules(visit: Visiting) -> Response:
    return visit.page("rules.html", handout=handout(visit.view.system.game, visit.view.rulebook))
