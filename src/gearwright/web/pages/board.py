"""The board."""

from fastapi import APIRouter
from starlette.responses import Response

from gearwright.web.access import Visiting

campaign_router = APIRouter()


@campaign_router.get("")
def board(visit: Visiting) -> Response:
    return visit.page("board.html", status_report=visit.view.status())
