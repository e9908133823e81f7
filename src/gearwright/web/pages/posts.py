"""Text to paste where the game is played. It is always what players may know."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from starlette.responses import Response

from gearwright.campaign.reports import Card, Entry
from gearwright.commands.settings import Turn
from gearwright.core.errors import NotAllowed
from gearwright.core.fields import fields_of
from gearwright.core.names import pick
from gearwright.hosting.worker_pool import in_worker
from gearwright.publish import formats, layout
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import kept_in

campaign_router = APIRouter()

_FORMATS = {"bbcode": "BBCode", "markdown": "Markdown", "discord": "Discord"}
_NEXT_TURN = tuple(field for field in fields_of(Turn) if field.name == "name")


def _page(visit: Visit, report: object, format: str, **context: Any) -> Response:
    format = pick(format, _FORMATS, "format", "format")
    messages = in_worker(formats.messages, report, format)
    return visit.page(
        "tools/post.html", formats=_FORMATS, format=format, messages=messages, **context
    )


@campaign_router.get("/ballot")
def ballot(visit: Visiting, format: str = "bbcode") -> Response:
    found = visit.view.ballot()
    return _page(visit, found, format, page="ballot", title=found.title, turns={}, kept={})


@campaign_router.post("/ballot", dependencies=[open_to(Turn.role)])
def begin_turn(visit: Visiting, posted: Posted) -> Response:
    form = Form.sent(_NEXT_TURN, posted, name="next-turn")
    with kept_in(form):
        visit.run(Turn(**form.raw()), posted)
        return visit.go("/ballot")
    return _post(visit, "", "bbcode", form)


@campaign_router.get("/post")
def post(visit: Visiting, turn: str = "", format: str = "bbcode") -> Response:
    return _post(visit, turn, format, Form(_NEXT_TURN, name="next-turn"))


def _post(visit: Visit, turn: str, format: str, next_turn: Form) -> Response:
    found = visit.view.post(turn=turn or None)
    turns = {n: layout.turn_title(n, name) for n, name in visit.view.players.turns().items()}
    context = {"title": found.title, "turns": turns, "turn": found.turn, "next_turn": next_turn}
    return _page(visit, found, format, page="post", kept={}, status=next_turn.status, **context)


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
    return _page(visit, report, format, page="copy", title=title, turns={}, kept=kept)
