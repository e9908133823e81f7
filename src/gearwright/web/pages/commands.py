"""A plain form for any command that writes, made from its declaration."""

from dataclasses import dataclass, replace
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.preparing import rule_named
from gearwright.campaign.reports import Entry
from gearwright.campaign.saved import NO_ROLL, without_dice
from gearwright.campaign.series import Series
from gearwright.commands.base import Command, WithInputs, command_named
from gearwright.commands.plans import SaveAction
from gearwright.commands.requests import Approve
from gearwright.commands.rolls import Work
from gearwright.commands.shared import OtherRules, WithDice
from gearwright.core.errors import NotFound
from gearwright.core.fields import InputField, distinct, fields_of
from gearwright.core.form_layout import FormLayout
from gearwright.core.inputs import Raw
from gearwright.core.record import PROJECT
from gearwright.core.terms import TABLES
from gearwright.web.access import Visit, Visiting
from gearwright.web.calculator_form import as_typed
from gearwright.web.form_sections import Arranged, arranged
from gearwright.web.forms import Form, Posted, optional
from gearwright.web.layouts import layout_of
from gearwright.web.offers import is_term
from gearwright.web.pages.series import after_series
from gearwright.web.roll_forms import attempt, character_field, dice_fields, dice_in, waits_for
from gearwright.web.usual_inputs import layout_for

campaign_router = APIRouter()

_WITH_OWN_SCREENS = ("house-rules use", "resolve")
_RARE = ("secret_note", "show_payment")
# All that an action without a roll does.
_PRICE = ("by", "cost", "yields", "needs")
_USUAL_INPUTS = ("modifiers", "willpower")


@dataclass
class Asked:
    """What the address gives is `settled`. The form asks for the rest, some of it folded away."""

    kind: type[Command[Any]]
    settled: Raw
    own: list[InputField]
    inputs: tuple[InputField, ...]
    layout: FormLayout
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
    left_out |= set() if visit.is_game_master else {"secret", "secret_note", "show_payment"}
    without_roll = kind is SaveAction and settled.get("rule") == NO_ROLL
    left_out |= {"roll_cost", "show_inputs"} if without_roll else set()
    own = [
        one
        for field in fields
        if field.name not in left_out or (field.required and field.name not in settled)
        for one in (character_field(visit, "by", field.help) if field.name == "by" else [field])
    ]
    own = [replace(f, default=_owner(visit, settled)) if f.name == "by" else f for f in own]
    own.sort(key=lambda field: (not field.required, without_roll and field.name not in _PRICE))
    inputs: tuple[InputField, ...] = ()
    if issubclass(kind, WithInputs):
        so_far = {field.name: "" for field in fields if field.required} | settled
        inputs = tuple(kind.of(**so_far).input_fields(visit.view.call))
    # A duel's `yields` is not the stock's.
    own = [f for f in own if f.name not in TABLES or all(one.name != f.name for one in inputs)]
    rule, by, sent, rolls = settled.get("rule"), None, {}, issubclass(kind, WithDice)
    of_project = "project" in settled
    if kind is Approve and visit.is_game_master:
        proposed = Approve.of(**settled).asked(visit.view.call)
        rule, sent = getattr(proposed, "rule", None), as_typed(proposed.inputs)
        by, rolls = _request(visit, settled).by, isinstance(proposed, WithDice)
        of_project = isinstance(proposed, Work)
        own = [f for f in own if f.name in type(proposed).model_fields or not is_term(f)]
    layout = _layout(visit, kind, inputs, rule, by, of_project=of_project)
    more = [layout.asks.get(name, name) for name in sent]
    layout = replace(layout, first=(*layout.first, *more))
    fields = distinct(own, optional(inputs), dice_fields(visit) if rolls else ())
    form = Form.sent(fields, data, layout, view=visit.view, name="command")
    form.values = {**sent, **form.values} if ":whole" not in data else form.values
    form.actor = by or form.values.get("by") or _owner(visit, settled) or visit.character
    wanted = _request(visit, settled) if kind is Approve else None
    if wanted and wanted.incomplete and ":whole" not in data:
        form.choose_usual()
    return Asked(kind, settled, own, optional(inputs), layout, form, sent)


def _layout(
    visit: Visit,
    kind: type[Command[Any]],
    inputs: tuple[InputField, ...],
    rule: str | None,
    by: str | None,
    *,
    of_project: bool,
) -> FormLayout:
    """That of the rule or the project's turn whose inputs the command takes."""
    system = visit.view.system
    if rule and rule not in without_dice(system):
        return layout_for(visit, rule_named(system, rule), inputs, by)
    usual = (
        f.name for f in inputs if f.required or f.names or f.is_entry or f.name in _USUAL_INPUTS
    )
    return (of_project and layout_of(system, system.project_turn)) or FormLayout(kind, tuple(usual))


def _arranged(visit: Visit, asked: Asked) -> Arranged:
    """Beside a roll's inputs, the command's other fields are folded away."""
    # Who does it comes first, since the other fields offer what that character has.
    before = [field.name for field in asked.own if field.required or field.name == "by"]
    after = [f.name for f in asked.own if not (asked.inputs and (is_term(f) or f.name in _RARE))]
    asking = asked.inputs if visit.must_ask else ()
    return arranged(asked.form, asked.layout, before=before, after=after, asking=asking)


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
        arranged=_arranged(visit, asked),
        waits_for=asked.kind is Work
        and card
        and waits_for(visit, lambda: Work.of(project=card.name)),
        card=card,
        entry=entry,
        wanted=_request(visit, asked.settled) if "request" in asked.settled else None,
    )


@campaign_router.get("/do/{command}")
def command_form(visit: Visiting, command: str) -> Response:
    asked = _asked(visit, command, ImmutableMultiDict())
    project = asked.settled.get("project")
    if project and visit.view.thing(project, PROJECT).record.standing().outcome:
        return visit.go("/show", kind=PROJECT, name=project)
    return _page(visit, asked)


@campaign_router.post("/do/{command}")
def run_command(visit: Visiting, command: str, posted: Posted) -> Response:
    asked = _asked(visit, command, posted)
    if ":redraw" in posted:
        return _page(visit, asked)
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
    if isinstance(done, Series):
        return after_series(visit, done)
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
