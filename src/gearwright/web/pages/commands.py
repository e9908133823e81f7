"""A plain form for any command that writes, made from its declaration."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.preparing import rule_named
from gearwright.campaign.reports import Entry
from gearwright.commands.base import Command, WithInputs, command_named
from gearwright.commands.requests import Approve
from gearwright.commands.shared import OtherRules, WithDice
from gearwright.core.errors import NotFound
from gearwright.core.fields import InputField, distinct, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.record import PROJECT
from gearwright.core.terms import TABLES
from gearwright.web.access import Visit, Visiting
from gearwright.web.calculator_form import as_typed
from gearwright.web.forms import Form, Posted, optional
from gearwright.web.roll_forms import attempt, character_field, dice_fields, dice_in
from gearwright.web.usual_inputs import usual_inputs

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
    # For an approval, what the player sent, as the form's text.
    sent: dict[str, str]


def _asked(visit: Visit, name: str, data: ImmutableMultiDict[str, Any]) -> Asked:
    kind = command_named(name.replace("_", " "))
    if not (kind.writes and kind.served) or kind.command in _WITH_OWN_SCREENS:
        raise NotFound("There is no such page.")
    visit.actor.require(kind.role)
    query, fields = visit.request.query_params, fields_of(kind)
    settled = {field.name: query[field.name] for field in fields if field.name in query}
    left_out = {*settled, *OtherRules.model_fields, *WithDice.model_fields, "version"}
    left_out |= set() if visit.is_game_master else {"secret", "show_payment"}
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
    # A duel's `yields` is not the stock's.
    own = [f for f in own if f.name not in TABLES or all(one.name != f.name for one in inputs)]
    usual = [f for f in inputs if f.required or f.names or f.name in _USUAL_INPUTS]
    rule, by, sent = settled.get("rule"), None, {}
    if kind is Approve and visit.is_game_master:
        proposed = Approve.of(**settled).asked(visit.view.call)
        rule, sent = getattr(proposed, "rule", None), as_typed(proposed.inputs)
        by = _request(visit, settled).by
    if rule:
        usual = list(usual_inputs(visit, rule_named(visit.view.system, rule), inputs, by))
    usual = [field for field in inputs if field in usual or field.name in sent]
    dice = dice_fields(visit) if issubclass(kind, WithDice) else ()
    form = Form.sent(distinct(own, optional(inputs), dice), data, view=visit.view, name="command")
    form.values = {**sent, **form.values} if ":whole" not in data else form.values
    form.actor = by or form.values.get("by") or _owner(visit, settled) or visit.character
    return Asked(kind, settled, own, optional(inputs), list(optional(usual)), form, sent)


def _owner(visit: Visit, settled: Raw) -> str | None:
    if "project" not in settled:
        return None
    return visit.view.world.draft().name_of(visit.view.thing(settled["project"], PROJECT).owner)


def _request(visit: Visit, settled: Raw) -> Any:
    return next(
        (one for one in visit.requests() if str(one.number) == settled.get("request")), None
    )


def _page(visit: Visit, asked: Asked) -> Response:
    project, event = asked.settled.get("project"), asked.settled.get("event", "")
    card = visit.view.show(project, kind=PROJECT) if project else None
    entry = visit.view.entry(int(event)) if event.isdecimal() and len(event) < 19 else None
    return visit.page(
        "command.html",
        asked.form.status,
        asked=asked,
        card=card,
        entry=entry,
        wanted=_request(visit, asked.settled) if "request" in asked.settled else None,
    )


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
        # Only what differs from the request is sent, and an emptied field takes its input out.
        changed = [f for f in asked.inputs if form.text(f.name) != asked.sent.get(f.name, "")]
        emptied = {field.name: "" for field in changed}
        more |= {"inputs": emptied | form.raw(changed)} if changed else {}
        # With the version, two people who tap at once make one roll.
        more |= {"version": posted[":version"]} if ":version" in posted else {}
        return kind.of(**fields, **more)

    done = attempt(visit, form, posted, made)
    return _page(visit, asked) if done is None else _next_page(visit, done, fields)


def _next_page(visit: Visit, done: Entry, fields: Raw) -> Response:
    if done.event is None or done.kind in ("turn", "request") or fields.get("kind") == "campaign":
        return visit.go()
    if "kind" in fields and "name" in fields:
        return visit.go("/show", kind=fields["kind"], name=fields.get("new_name", fields["name"]))
    if done.kind == "start":
        return visit.go("/show", kind=PROJECT, name=done.subject)
    if done.kind == "add":
        return visit.go("/plan")
    about = fields.get("event") if done.kind in ("undo", "reveal") else None
    return visit.go(f"/log/{about or done.event}")
