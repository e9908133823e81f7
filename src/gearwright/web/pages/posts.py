"""Text to paste where the game is played. It is always what players may know."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from starlette.responses import Response

from gearwright.campaign.reports import Card, Entry
from gearwright.core.errors import NotAllowed
from gearwright.core.names import pick
from gearwright.hosting.worker_pool import in_worker
from gearwright.publish import formats, layout
from gearwright.web.access import Visit, Visiting

campaign_router = APIRouter()

_FORMATS = {"bbcode": "BBCode", "markdown": "Markdown", "discord": "Discord"}


def _page(visit: Visit, report: object, format: str, **context: Any) -> Response:
    format = pick(format, _FORMATS, "format", "format")
    messages = in_worker(formats.messages, report, format)
    return visit.page(
        "tools/post.html", formats=_FORMATS, format=format, messages=messages, **context
    )


@campaign_router.get("/post")
def post(visit: Visiting, turn: str = "", format: str = "bbcode") -> Response:
    found = visit.view.post(turn=turn or None)
    turns = {n: layout.turn_title(n, name) for n, name in visit.view.players.turns().items()}
    return _page(visit, found, format, title=found.title, turns=turns, turn=found.turn, kept={})


def _public(
    visit: Visiting, event: int | None = None, name: str = "", kind: str = ""
) -> Entry | Card:
    """An event by its number in the visitor's log, or a thing by its name, as players know it."""
    if event is not None:
        entry = visit.view.entry(event)
        if known := entry.for_players if visit.is_game_master else entry:
            return known
    elif not (card := visit.view.show(name, kind=kind or None)).secret:
        return visit.view.players.show(card.name, kind=card.kind)
    raise NotAllowed("That is a secret, so there is nothing to post. Reveal it first.")


Public = Annotated[Entry | Card, Depends(_public)]


@campaign_router.get("/copy")
def copy(visit: Visiting, report: Public, format: str = "bbcode") -> Response:
    title = report.heading if isinstance(report, Entry) else report.name
    kept = {name: text for name, text in visit.request.query_params.items() if name != "format"}
    return _page(visit, report, format, title=title, turns={}, kept=kept)
