"""The log, and one event of it: its dice, its choices, and undo, amend and reveal."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query
from starlette.datastructures import FormData, ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.reports import Entry
from gearwright.campaign.seat import Seat
from gearwright.core.errors import BadInput, NotFound
from gearwright.core.fields import InputField
from gearwright.core.names import pick
from gearwright.web.access import Acting, Keeping, Visit, Visiting
from gearwright.web.forms import Form, Posted, distinct, optional, whole_number
from gearwright.web.roll_forms import NOTE, Attempt, dice_fields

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
    entry, project = visit.view.entry(event), None
    if entry.subject and entry.kind in ("start", "work", "amend"):
        with suppress(NotFound):
            project = visit.view.show(entry.subject, kind="project")
    own = visit.is_game_master or (visit.character is not None and entry.by == visit.character)
    choosing = own and entry.state == "stands"
    context = {"entry": entry, "project": project, "form": form, "choosing": choosing}
    return visit.page("event.html", form.status, **context)


@campaign_router.get("/log/{event}")
def show_event(visit: Visiting, event: int) -> Response:
    return _event_page(visit, event, Form((), name="event"))


def chosen(visit: Visit, event: int, choices: Sequence[int]) -> Entry:
    """Choose differently. The dice stay as they fell, so a choice is never a second roll."""
    if isinstance(visit.actor, Seat):
        return visit.actor.choose(event, choices)
    return visit.keeper.amend(event, choices=choices)


@campaign_router.post("/log/{event}")
def correct(visit: Acting, event: int, posted: Posted) -> Response:
    def choose() -> Entry:
        picks = [whole_number(word, "choices") for word in str(posted[":choices"]).split()]
        if not picks:
            raise BadInput("Choose one of the options.")
        return chosen(visit, event, [one or 0 for one in picks])

    deeds: dict[str, Callable[[], Entry]] = {
        "undo": lambda: visit.keeper.undo(event),
        "reveal": lambda: visit.keeper.reveal(event=event),
    }
    deed = choose if ":choices" in posted else deeds[pick(str(posted.get(":do")), deeds, "deed")]
    form = Form((), name="event")
    if entry := Attempt(form).make(visit, posted, deed):
        return visit.go(f"/log/{entry.event if deed is choose else event}")
    return _event_page(visit, event, form)


def _amending(
    visit: Visit, event: int, data: ImmutableMultiDict[str, Any]
) -> tuple[Attempt, tuple[InputField, ...]]:
    inputs = (*optional(distinct(visit.keeper.fields_to_amend(event))), NOTE)
    form = Form.sent((*inputs, *dice_fields(visit)), data, view=visit.view, name="amend")
    return Attempt(form), inputs


def _amend_page(
    visit: Visit, event: int, attempt: Attempt, inputs: Sequence[InputField]
) -> Response:
    context = {"entry": visit.view.entry(event), "attempt": attempt, "inputs": inputs}
    return visit.page("amend.html", attempt.form.status, **context)


@campaign_router.get("/log/{event}/amend")
def amend_form(visit: Keeping, event: int) -> Response:
    return _amend_page(visit, event, *_amending(visit, event, FormData()))


@campaign_router.post("/log/{event}/amend")
def amend(visit: Keeping, event: int, posted: Posted) -> Response:
    attempt, inputs = _amending(visit, event, posted)

    def amended() -> Entry:
        return visit.keeper.amend(event, **attempt.form.raw(inputs), **attempt.dice(posted))

    if entry := attempt.make(visit, posted, amended):
        return visit.go(f"/log/{entry.event}")
    return _amend_page(visit, event, attempt, inputs)
