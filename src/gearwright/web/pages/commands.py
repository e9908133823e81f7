"""A plain form for any command that writes and takes no rule's inputs, from its declaration."""

from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.reports import Entry
from gearwright.commands.base import Command, command_named
from gearwright.core.errors import NotFound
from gearwright.core.fields import fields_of
from gearwright.core.wording import spoken
from gearwright.web.access import Visit, Visiting
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import Attempt

campaign_router = APIRouter()


def _asked(
    visit: Visit, name: str, data: ImmutableMultiDict[str, Any]
) -> tuple[type[Command[Any]], Form]:
    """What the address gives is settled, and the form asks for the rest."""
    kind = command_named(name.replace("_", " "))
    if not (kind.writes and kind.served):
        raise NotFound("There is no such page.")
    visit.actor.require(kind.role)
    given = visit.request.query_params
    fields = [f for f in fields_of(kind) if not f.for_programs and f.name not in given]
    return kind, Form.sent(fields, data, view=visit.view)


def _page(visit: Visit, kind: type[Command[Any]], form: Form) -> Response:
    given = visit.request.query_params
    words = {"heading": spoken(kind.command), "about": kind.summary(), "button": "Go ahead"}
    above = given.get("name") or visit.view.name
    return visit.page("ask.html", form.status, form=form, above=above, back=visit.url(), **words)


@campaign_router.get("/do/{command}")
def command_form(visit: Visiting, command: str) -> Response:
    return _page(visit, *_asked(visit, command, ImmutableMultiDict()))


@campaign_router.post("/do/{command}")
def run_command(visit: Visiting, command: str, posted: Posted) -> Response:
    kind, form = _asked(visit, command, posted)
    fields = Form.sent(fields_of(kind), visit.request.query_params).raw() | form.raw()
    done = Attempt(form).make(visit, posted, lambda: kind(**fields))
    if done is None:
        return _page(visit, kind, form)
    if not isinstance(done, Entry) or done.kind == "turn" or fields.get("kind") == "campaign":
        return visit.go()
    if "kind" in fields and "name" in fields:
        return visit.go("/show", kind=fields["kind"], name=fields.get("new_name", fields["name"]))
    return visit.go(f"/log/{fields.get('event', done.event)}")
