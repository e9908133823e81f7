"""A project's next roll."""

from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.reports import Entry
from gearwright.core.fields import InputField, fields_of
from gearwright.web.access import Acting, Visit
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import NOTE, Attempt, character_field, check_fresh, dice_fields

campaign_router = APIRouter()


def _options(visit: Visit) -> tuple[InputField, ...]:
    project_turn = visit.view.system.project_turn
    by = character_field(visit, "by", "Who does the work this once, if not its owner.")
    return (*(fields_of(project_turn) if project_turn else ()), *by, NOTE)


def _attempt(visit: Visit, data: ImmutableMultiDict[str, Any]) -> Attempt:
    every = (*_options(visit), *dice_fields(visit))
    return Attempt(Form.sent(every, data, view=visit.view, name="work"))


def _page(visit: Visit, name: str, attempt: Attempt) -> Response:
    card = visit.view.show(name, kind="project")
    context = {"card": card, "attempt": attempt, "options": _options(visit)}
    return visit.page("work.html", attempt.form.status, **context)


@campaign_router.get("/work")
def work_form(visit: Acting, name: str) -> Response:
    return _page(visit, name, _attempt(visit, visit.request.query_params))


@campaign_router.post("/work")
def work(visit: Acting, name: str, posted: Posted) -> Response:
    attempt = _attempt(visit, posted)

    def worked() -> Entry:
        # Two people who tap at once mean one roll.
        check_fresh(visit.view.show(name, kind="project"), posted.get(":version"))
        return visit.actor.work(name, **attempt.form.raw(_options(visit)), **attempt.dice(posted))

    if entry := attempt.make(visit, posted, worked):
        return visit.go(f"/log/{entry.event}")
    return _page(visit, name, attempt)
