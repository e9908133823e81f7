"""A project's next roll."""

from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.commands.rolls import Work
from gearwright.core.fields import InputField
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import NOTE, Attempt, character_field, dice_fields

campaign_router = APIRouter(dependencies=[open_to(Work.role)])


def _options(visit: Visit) -> tuple[InputField, ...]:
    by = character_field(visit, "by", "Who does the work this once, if not its owner.")
    return (*Work.possible_inputs(visit.view.system, None), *by, NOTE)


def _attempt(visit: Visit, data: ImmutableMultiDict[str, Any]) -> Attempt:
    every = (*_options(visit), *dice_fields(visit))
    return Attempt(Form.sent(every, data, view=visit.view, name="work"))


def _page(visit: Visit, name: str, attempt: Attempt) -> Response:
    card = visit.view.show(name, kind="project")
    context = {"card": card, "attempt": attempt, "options": _options(visit)}
    return visit.page("work.html", attempt.form.status, **context)


@campaign_router.get("/work")
def work_form(visit: Visiting, name: str) -> Response:
    return _page(visit, name, _attempt(visit, visit.request.query_params))


@campaign_router.post("/work")
def work(visit: Visiting, name: str, posted: Posted) -> Response:
    attempt = _attempt(visit, posted)

    def worked() -> Work:
        # With the version, two people who tap at once make one roll.
        fields = attempt.dice(posted) | {"project": name, "version": posted.get(":version")}
        return Work.of(attempt.form.raw(_options(visit)), **fields)

    if entry := attempt.make(visit, posted, worked):
        return visit.go(f"/log/{entry.event}")
    return _page(visit, name, attempt)
