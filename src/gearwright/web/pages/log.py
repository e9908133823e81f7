"""The log, and one event of it: its dice, its choices, and undo, amend and reveal."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query
from starlette.datastructures import FormData, ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.preparing import action_fields, rule_named
from gearwright.commands.corrections import Amend, Choose
from gearwright.core.errors import BadInput, NotFound
from gearwright.core.fields import InputField, fields_of
from gearwright.web.access import Visit, Visiting
from gearwright.web.forms import Form, Posted, optional, whole_number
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


@campaign_router.post("/log/{event}")
def choose(visit: Visiting, event: int, posted: Posted) -> Response:
    form, choices = Form((), name="event"), str(posted.get(":choices", "")).split()
    if entry := Attempt(form).make(visit, posted, lambda: Choose.of(event=event, choices=choices)):
        return visit.go(f"/log/{entry.event}")
    return _event_page(visit, event, form)


def _amending(
    visit: Visit, event: int, data: ImmutableMultiDict[str, Any]
) -> tuple[Attempt, tuple[InputField, ...]]:
    visit.actor.require(Amend.role)
    system, rolled = visit.view.system, visit.view.event(event).rolled
    if rolled is None:
        raise BadInput(f"Event {event} is not a roll. Undo it, or override the value.", "event")
    own = action_fields(system, rule_named(system, rolled.rule))
    if rolled.project and system.project_turn:
        own = fields_of(system.project_turn)
    inputs = (*optional(own), NOTE)
    form = Form.sent((*inputs, *dice_fields(visit)), data, view=visit.view, name="amend")
    return Attempt(form), inputs


def _amend_page(
    visit: Visit, event: int, attempt: Attempt, inputs: Sequence[InputField]
) -> Response:
    context = {"entry": visit.view.entry(event), "attempt": attempt, "inputs": inputs}
    return visit.page("amend.html", attempt.form.status, **context)


@campaign_router.get("/log/{event}/amend")
def amend_form(visit: Visiting, event: int) -> Response:
    return _amend_page(visit, event, *_amending(visit, event, FormData()))


@campaign_router.post("/log/{event}/amend")
def amend(visit: Visiting, event: int, posted: Posted) -> Response:
    attempt, inputs = _amending(visit, event, posted)

    def amended() -> Amend:
        return Amend.of(attempt.form.raw(inputs), event=event, **attempt.dice(posted))

    if entry := attempt.make(visit, posted, amended):
        return visit.go(f"/log/{entry.event}")
    return _amend_page(visit, event, attempt, inputs)
