"""The Iron Kingdoms' AC against each kind of weapon."""

from contextlib import suppress

from starlette.responses import Response

from gearwright.campaign.reports import Card
from gearwright.commands.things import Set
from gearwright.core.errors import GearwrightError
from gearwright.core.fields import InputField, fields_of
from gearwright.core.record import CHARACTER
from gearwright.systems.ironkingdoms.defense import Armored, Defense, Protected, attacks
from gearwright.systems.ironkingdoms.wardrobe import Armor
from gearwright.web import calculator_form
from gearwright.web.access import Visiting
from gearwright.web.builder_context import SAVING, BuilderContext, routers
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import kept_in

_INPUTS = tuple(field for field in fields_of(Defense) if field.name != "against")
# Whose sheet the form was filled in from, and which version of it.
_SHEET = (InputField("sheet"), InputField("version"))
_GEAR = tuple(name for name in Protected.model_fields if name != "dex")
_BEST_SHOWN = 5


def _from_sheet(builder: BuilderContext, card: Card) -> dict[str, str]:
    """Nothing, for a sheet that is hidden from this visitor."""
    assert builder.visit is not None
    with suppress(GearwrightError):
        inputs = builder.visit.view.inputs(Defense.command, by=card.name)
        own = {
            b.name: inputs[b.name] for b in _INPUTS if inputs.get(b.name, b.default) != b.default
        }
        if isinstance(own.get("levels"), dict):
            own["levels"] = [f"{name} {level}" for name, level in own["levels"].items()]
        return calculator_form.as_typed(own | {"sheet": card.name, "version": card.version})
    return {}


def _gear(builder: BuilderContext, form: Form) -> dict[str, str]:
    """What a sheet keeps of a form, with an empty text for each thing that is not worn."""
    gear = builder.rule(Defense, **form.raw(_INPUTS)).model_dump(include=set(_GEAR))
    return dict.fromkeys(_GEAR, "") | calculator_form.as_typed(gear)


def _draw(builder: BuilderContext, saving: Form | None = None) -> Response:
    form = builder.form(*_INPUTS, *_SHEET)
    if not builder.request.query_params:
        form.values = calculator_form.as_typed(Defense.examples[0])
    result, best = None, {}
    with kept_in(form):
        result = builder.rule(Defense, **form.raw(_INPUTS)).result()
        ranked = builder.rule(Armor, **form.raw(fields_of(Armored))).result().ac_against
        best = dict(list(ranked.items())[:_BEST_SHOWN])
    sheets = {card.name: _from_sheet(builder, card) for card in builder.cards(CHARACTER)}
    starts = {name: values for name, values in sheets.items() if values}
    context = {"result": result, "best": best, "attacks": attacks(builder.book.tables)}
    worn = starts.get(form.text("sheet"))
    changed = not (result and worn) or _gear(builder, form) != _gear(builder, Form(_INPUTS, worn))
    return builder.page(form, saving, starts=starts, changed=changed, **context)


router, campaign_router = routers("armour", _draw)


@campaign_router.post("/builders/armour")
def save(visit: Visiting, posted: Posted) -> Response:
    builder = BuilderContext("armour", visit.request, visit)
    form, saving = builder.form(*_INPUTS, *_SHEET), Form(SAVING, name="saving")
    name = form.text("sheet")

    with kept_in(saving):
        values, version = _gear(builder, form), form.text("version") or 0
        visit.run(Set.of(name=name, kind=CHARACTER, values=values, version=version), posted)
        return visit.go("/show", kind=CHARACTER, name=name)
    return _draw(builder, saving)
