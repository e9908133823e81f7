"""The log, and one event of it: its dice and its choices."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from gearwright.commands.corrections import Choose
from gearwright.core.record import PROJECT
from gearwright.web.access import Visit, Visiting
from gearwright.web.forms import Form, Posted, whole_number
from gearwright.web.roll_forms import attempt

campaign_router = APIRouter()

PAGE = 25


@campaign_router.get("/log")
def log(
    visit: Visiting,
    search: Annotated[str, Query(max_length=500)] = "",
    turn: str = "",
    before: int | None = None,
    name: str | None = None,
    kind: str | None = None,
) -> Response:
    number = whole_number(turn, "turn")
    found = visit.view.log(
        last=PAGE, before=before, turn=number, about=name, kind=kind, search=search
    )
    filters = {"search": search, "turn": number, "name": name, "kind": kind}
    turns = visit.view.turns()
    return visit.page("log.html", found=found, filters=filters, before=before, turns=turns)


def _event_page(visit: Visit, event: int, form: Form) -> Response:
    view, project = visit.view, None
    with view.reading() as draft:
        stored = view.event(event)
        entry, by = view.entry_of(stored), draft.name_of(stored.by)
        # By id: since the roll, its project may have been renamed and the name given to another.
        made = stored.created if stored.kind == "start" else []
        for thing in map(draft.peek, [stored.rolled.project] if stored.rolled else made):
            if thing and thing.record.kind == PROJECT:
                project = view.show(thing.name, kind=PROJECT)
    own = visit.is_game_master or (visit.character is not None and by == visit.character)
    choosing = own and entry.state == "stands"
    context = {"entry": entry, "project": project, "form": form, "choosing": choosing}
    return visit.page("event.html", form.status, **context)


@campaign_router.get("/log/{event}")
def show_event(visit: Visiting, event: int) -> Response:
    return _event_page(visit, event, Form((), name="event"))


@campaign_router.post("/log/{event}")
def choose(visit: Visiting, event: int, posted: Posted) -> Response:
    form, choices = Form((), name="event"), str(posted.get(":choices", "")).split()
    if entry := attempt(visit, form, posted, lambda: Choose.of(event=event, choices=choices)):
        return visit.go(f"/log/{entry.event}")
    return _event_page(visit, event, form)
