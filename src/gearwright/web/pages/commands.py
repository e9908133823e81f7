"""A plain form for any command that writes, made from its declaration."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.reports import Entry
from gearwright.commands.base import Command, WithInputs, command_named
from gearwright.commands.shared import OtherRules, WithDice
from gearwright.core.errors import NotFound
from gearwright.core.fields import InputField, distinct, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.record import PROJECT
from gearwright.web.access import Visit, Visiting
from gearwright.web.forms import Form, Posted, optional
from gearwright.web.roll_forms import attempt, character_field, dice_fields, dice_in

campaign_router = APIRouter()

_WITH_OWN_SCREENS = ("house-rules use", "resolve")
_USUAL_INPUTS = ("modifiers", "willpower", "using")


@dataclass
class Asked:
    """What the address gives is `settled`. The form asks for the rest, some of it folded away."""

    kind: type[Command[Any]]
    settled: Raw
    own: list[InputField]
    inputs: tuple[InputField, ...]
    usual: list[InputField]
    form: Form


def _asked(visit: Visit, name: str, data: ImmutableMultiDict[str, Any]) -> Asked:
    kind = command_named(name.replace("_", " "))
    if not (kind.writes and kind.served) or kind.command in _WITH_OWN_SCREENS:
        raise NotFound("There is no such page.")
    visit.actor.require(kind.role)
    query, fields = visit.request.query_params, fields_of(kind)
    settled = {field.name: query[field.name] for field in fields if field.name in query}
    left_out = {*settled, *OtherRules.model_fields, *WithDice.model_fields, "version"}
    left_out |= set() if visit.is_game_master else {"secret"}
    own = [
        one
        for field in fields
        if field.name not in left_out or (field.required and field.name not in settled)
        for one in (character_field(visit, "by", field.help) if field.name == "by" else [field])
    ]
    own.sort(key=lambda field: not field.required)
    inputs: tuple[InputField, ...] = ()
    if issubclass(kind, WithInputs):
        so_far = {field.name: "" for field in fields if field.required} | settled
        inputs = tuple(kind.of(**so_far).input_fields(visit.view.call))
    usual = [f for f in inputs if f.required or f.names or f.name in _USUAL_INPUTS]
    dice = dice_fields(visit) if issubclass(kind, WithDice) else ()
    form = Form.sent(distinct(own, optional(inputs), dice), data, view=visit.view, name="command")
    return Asked(kind, settled, own, optional(inputs), list(optional(usual)), form)


def _page(visit: Visit, asked: Asked) -> Response:
    project, event = asked.settled.get("project"), asked.settled.get("event", "")
    card = visit.view.show(project, kind=PROJECT) if project else None
    entry = visit.view.entry(int(event)) if event.isdecimal() and len(event) < 19 else None
    return visit.page("command.html", asked.form.status, asked=asked, card=card, entry=entry)


@campaign_router.get("/do/{command}")
def command_form(visit: Visiting, command: str) -> Response:
    return _page(visit, _asked(visit, command, ImmutableMultiDict()))


@campaign_router.post("/do/{command}")
def run_command(visit: Visiting, command: str, posted: Posted) -> Response:
    asked = _asked(visit, command, posted)
    kind, form = asked.kind, asked.form
    fields = asked.settled | form.raw(asked.own)

    def made() -> Command[Any]:
        more = dice_in(form, posted) if issubclass(kind, WithDice) else {}
        more |= {"inputs": form.raw(asked.inputs)} if asked.inputs else {}
        # With the version, two people who tap at once make one roll.
        return kind.of({"version": posted.get(":version")}, **fields, **more)

    done = attempt(visit, form, posted, made)
    return _page(visit, asked) if done is None else _next_page(visit, done, fields)


def _next_page(visit: Visit, done: Entry, fields: Raw) -> Response:
    if done.event is None or done.kind == "turn" or fields.get("kind") == "campaign":
        return visit.go()
    if "kind" in fields and "name" in fields:
        return visit.go("/show", kind=fields["kind"], name=fields.get("new_name", fields["name"]))
    if done.kind == "add":
        return visit.go("/plan")
    about = fields.get("event") if done.kind in ("undo", "reveal") else None
    return visit.go(f"/log/{about or done.event}")
