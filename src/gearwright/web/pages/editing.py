"""The screens on which the game master adds a thing, edits it and manages it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from fastapi import APIRouter
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData
from starlette.responses import Response

from gearwright.campaign.reports import Card
from gearwright.campaign.saved import SavedAction
from gearwright.commands.things import Add, Set
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, distinct
from gearwright.core.form_layout import FormLayout
from gearwright.core.lists import split_list
from gearwright.core.names import key, pick
from gearwright.core.record import CHARACTER, as_typed
from gearwright.core.rule import Rule
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.form_sections import arranged
from gearwright.web.forms import Form, Posted, typed
from gearwright.web.layouts import layout_of, layouts_of
from gearwright.web.offers import is_term
from gearwright.web.roll_forms import SECRET, attempt, character_field, kept_in
from gearwright.web.stock_parts import ask_about_new_rows, terms_fields

campaign_router = APIRouter(dependencies=[open_to(Set.role)])

_NAME = InputField("name", required=True)
_TEXTS = TypeAdapter(dict[str, str])


def _new_form(visit: Visit, kind: str, posted: FormData) -> tuple[Form, Sequence[InputField]]:
    own = visit.view.fields(kind)
    owner = () if kind == "character" else character_field(visit, "owner", "Whose it is.")
    fields = distinct([_NAME, *owner], own, [SECRET])
    form = Form.sent(fields, posted, _layout(visit, kind), view=visit.view, stored=True)
    form.values = _switches(own) | dict(form.values)
    form.choose_usual()
    return form, own


def _layout(visit: Visit, kind: str) -> FormLayout | None:
    return layout_of(visit.view.system, visit.view.addable[kind])


def _first_rule(visit: Visit) -> type[Rule] | None:
    """What a new character most likely does first."""
    first = next((layout.of for layout in layouts_of(visit.view.system)), None)
    return first if first and issubclass(first, Rule) else None


def _add_page(visit: Visit, kind: str, form: Form) -> Response:
    layout, rule = _layout(visit, kind), _first_rule(visit)
    return visit.page(
        "edit.html",
        form.status,
        edit=Editing(form, ""),
        card=None,
        kind=kind,
        arranged=layout and arranged(form, layout, before=[_NAME.name], after=[SECRET.name]),
        is_first=kind == CHARACTER and not visit.view.names(CHARACTER),
        starts=rule and visit.view.system.action(rule).starts,
    )


@campaign_router.get("/add/{kind}")
def add_form(visit: Visiting, kind: str) -> Response:
    kind = pick(kind, visit.view.system.addable, "kind")
    return _add_page(visit, kind, _new_form(visit, kind, FormData(visit.request.query_params))[0])


@campaign_router.post("/add/{kind}")
def add(visit: Visiting, kind: str, posted: Posted) -> Response:
    kind = pick(kind, visit.view.system.addable, "kind")
    form, own = _new_form(visit, kind, posted)
    usual, texts = _switches(own), form.texts(own)
    stats = {n: text for n, text in texts.items() if text not in ("", usual.get(n))}

    def added() -> Add:
        ask_about_new_rows(kind, posted)
        owner, secret = form.text("owner") or None, form.on("secret")
        return Add(kind=kind, name=form.text("name"), stats=stats, owner=owner, secret=secret)

    if entry := attempt(visit, form, posted, added):
        if ":act" in posted:
            rule = _first_rule(visit)
            return visit.go(
                f"/act/rule/{quote(rule.command)}" if rule else "/act", by=entry.subject
            )
        return visit.go("/show", kind=kind, name=entry.subject)
    return _add_page(visit, kind, form)


def _switches(fields: Sequence[InputField]) -> dict[str, str]:
    return {field.name: as_typed(bool(field.default)) for field in fields if field.kind == "switch"}


@dataclass(frozen=True)
class Editing:
    """A form over a thing's values. `was` goes with it, so that only what is changed is set."""

    form: Form
    was: str


def editing(visit: Visit, card: Card, fields: Sequence[InputField]) -> Editing:
    values = typed(fields, FormData({**_switches(fields), **card.entries}))
    return Editing(Form(fields, values, "edit", view=visit.view, stored=True), json.dumps(values))


def _fields(visit: Visit, card: Card, *, words: bool, costs: bool) -> tuple[InputField, ...]:
    if costs:
        return terms_fields(card, visit.view)
    if words:
        return card.wordings
    record = visit.view.thing(card.name, card.kind).record
    own = () if isinstance(record, SavedAction) else record.fields(visit.view.world.draft())
    covered = typed(own, FormData(card.entries)) | card.terms.entries()
    return (*own, *(InputField(name) for name in card.entries if name not in covered))


@campaign_router.get("/edit")
def edit_form(
    visit: Visiting, kind: str, name: str, words: bool = False, costs: bool = False
) -> Response:
    card = visit.view.show(name, kind=kind)
    edit = editing(visit, card, _fields(visit, card, words=words, costs=costs))
    return visit.page("edit.html", card=card, edit=edit)


@campaign_router.post("/edit")
def edit(
    visit: Visiting, kind: str, name: str, posted: Posted, words: bool = False, costs: bool = False
) -> Response:
    card = visit.view.show(name, kind=kind)
    fields = _fields(visit, card, words=words, costs=costs)
    sent = Form.sent(fields, posted, view=visit.view)
    changes = _changes(sent, posted)
    # If it is refused, the form shows the values as they are now, under the changes.
    now = editing(visit, card, fields)
    now.form.values, now.form.faulty_rows = {**now.form.values, **changes}, sent.faulty_rows

    with kept_in(now.form):
        request, version = visit.accept(posted), posted.get(":version") or 0
        ask_about_new_rows(card.kind, posted)
        if changes:
            visit.view.run(Set.of(name=name, kind=kind, values=changes, version=version), request)
        return visit.go("/show", kind=kind, name=card.name)
    return visit.page("edit.html", now.form.status, card=card, edit=now)


def _changes(form: Form, posted: FormData) -> dict[str, str]:
    try:
        was = _TEXTS.validate_json(str(posted.get(":was", "{}")))
    except ValidationError:
        raise BadInput("That form was damaged. Reload the page.") from None
    # A menu gives the rulebook's spelling of a value.
    menus = {field.name for field in form.fields if form.closed(field)}
    # Ticks come one to a line, in the order in which they are offered.
    ticked = {field.name for field in form.fields if field.repeatable and is_term(field)}

    def meaning(name: str, text: str) -> object:
        if name in ticked:
            return set(map(key, split_list(text)))
        return key(text) if name in menus else text

    texts = form.texts().items()
    return {n: text for n, text in texts if meaning(n, text) != meaning(n, was.get(n, ""))}


@campaign_router.get("/manage")
def manage(visit: Visiting, kind: str, name: str) -> Response:
    card = visit.view.show(name, kind=kind)
    to = () if card.kind == "character" else character_field(visit, "to", "Its new owner.")
    form = Form((InputField("new_name"), *to), {"new_name": card.name})
    return visit.page("manage.html", card=card, form=form)
