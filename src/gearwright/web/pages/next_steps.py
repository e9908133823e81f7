"""Takes a next step that has nothing to ask, at one tap."""

from fastapi import APIRouter
from pydantic import JsonValue, TypeAdapter, ValidationError
from starlette.responses import Response

from gearwright.commands.next_steps import command_of
from gearwright.commands.rolls import Play
from gearwright.core.errors import BadInput
from gearwright.core.record import PROJECT
from gearwright.core.terms import Terms
from gearwright.web.access import Visiting, open_to
from gearwright.web.forms import Posted

campaign_router = APIRouter(dependencies=[open_to(Play.role)])

_FIELDS = TypeAdapter(dict[str, JsonValue])
_SENT = {"rule", "name", "by", "inputs", "secret", *Terms.model_fields}
_DAMAGED = "That form was damaged. Reload the page."


@campaign_router.post("/next")
def take_step(visit: Visiting, posted: Posted) -> Response:
    """The button holds its command's fields, which the gate judges like any others."""
    try:
        fields = _FIELDS.validate_json(str(posted.get(":step", "")))
    except ValidationError:
        raise BadInput(_DAMAGED) from None
    if fields.keys() - _SENT:
        raise BadInput(_DAMAGED)
    done = visit.run(command_of(fields), posted)
    if done.kind == "start":
        return visit.go_to(visit.view.show(done.subject or "", kind=PROJECT))
    return visit.go_on(done, f"/log/{done.event}" if done.event else "")
