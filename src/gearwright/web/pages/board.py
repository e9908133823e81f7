"""The board: the projects, when each will be done, and the latest rolls."""

import threading
import time
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import quote

from fastapi import APIRouter
from starlette.responses import Response

from gearwright.publish.layout import when_done
from gearwright.web.access import Visit, Visiting
from gearwright.web.project_forecasts import awaited
from gearwright.web.rendering import drawn, sent

campaign_router = APIRouter()

_LATEST = 6
# The board waits no longer than this for forecasts. It is drawn again when they are ready.
_SECONDS_TO_WAIT = 0.04
_SECONDS_IF_PENDING = 0.3


@dataclass
class _Drawing:
    lock: threading.Lock = field(default_factory=threading.Lock)
    html: str = ""
    good_until: float = 0


@lru_cache(maxsize=32)
def _drawing(*audience_and_state: object) -> _Drawing:
    """After a roll every open page asks for the board, which is drawn once for each audience."""
    return _Drawing()


@campaign_router.get("")
def board(visit: Visiting) -> Response:
    state = (visit.file, visit.file.stat().st_mtime_ns, visit.version, visit.url())
    drawing = _drawing(visit.actor, *state)
    with drawing.lock:
        if time.monotonic() > drawing.good_until:
            drawing.html, pending = _board(visit)
            drawing.good_until = time.monotonic() + (_SECONDS_IF_PENDING if pending else 3600)
        return sent(drawing.html)


def _start_address(visit: Visit) -> str:
    """The form that starts a project, or the list if there are several."""
    system = visit.view.system
    starting = [rule.command for rule in system.rules if system.action(rule).starts]
    return visit.url(f"/act/rule/{quote(starting[0])}" if len(starting) == 1 else "/act")


def _board(visit: Visit) -> tuple[str, bool]:
    status = visit.view.status()
    under_way = [card for card in status.projects if not card.outcome]
    answers = awaited(when_done, under_way, _SECONDS_TO_WAIT)
    latest = visit.view.log(last=_LATEST).events[::-1]
    # A player also sees what came of their requests, while that is news.
    news = [entry.figures.get("request") for entry in latest if not visit.is_game_master]
    requests = [one for one in visit.requests() if one.state == "waiting" or one.number in news]
    html = drawn(
        visit.request,
        "board.html",
        visit=visit,
        state=status,
        under_way=list(zip(under_way, answers, strict=True)),
        latest=latest,
        start=_start_address(visit),
        requests=requests,
    )
    return html, any(answer.pending for answer in answers)
