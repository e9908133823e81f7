"""Saving a roll under a name, so that a plan's line can ask for it."""

from fastapi import APIRouter
from starlette.datastructures import FormData
from starlette.responses import Response

from gearwright.campaign.preparing import action_fields, rule_named
from gearwright.commands.plans import SaveAction
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, distinct, fields_of
from gearwright.core.rule import Rule
from gearwright.web import calculator_form
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.builder_context import SAVING
from gearwright.web.forms import Form, Posted, optional

campaign_router = APIRouter(dependencies=[open_to(SaveAction.role)])

_OWN = (InputField("name", "The words that voters will use for it.", required=True), *SAVING[1:])


def _form(visit: Visit, kind: type[Rule], posted: FormData) -> Form:
    inputs = optional(action_fields(visit.view.system, kind))
    return Form.sent(distinct(_OWN, inputs), posted, name="action", view=visit.view)


def _page(visit: Visit, kind: type[Rule], form: Form) -> Response:
    usual = {
        b.name for group in calculator_form.groups(kind) if not group.title for b in group.first
    }
    usual |= {field.name for field in fields_of(visit.view.system.action(kind))}
    inputs = form.fields[len(_OWN) :]
    first, rest = ([b for b in inputs if (b.name in usual) == shown] for shown in (True, False))
    return visit.page(
        "tools/action.html", form.status, kind=kind, form=form, first=first, rest=rest
    )


@campaign_router.get("/plan/actions/{rule}")
def new_action(visit: Visiting, rule: str) -> Response:
    kind = rule_named(visit.view.system, rule)
    return _page(visit, kind, _form(visit, kind, FormData()))


@campaign_router.post("/plan/actions/{rule}")
def keep_action(visit: Visiting, posted: Posted, rule: str) -> Response:
    kind = rule_named(visit.view.system, rule)
    form = _form(visit, kind, posted)
    name, inputs = form.text("name"), form.raw(form.fields[len(_OWN) :])
    inputs |= {"by": form.text("by") or None, "secret": form.on("secret")}
    with calculator_form.beside(form):
        if not name:
            raise BadInput("Give the action a name.", "name")
        visit.run(SaveAction.of(inputs, rule=kind.command, name=name), posted)
        return visit.go("/plan")
    return _page(visit, kind, form)
