"""The Iron Kingdoms' AC against each kind of weapon."""

from contextlib import suppress

from starlette.responses import Response

from gearwright.campaign.reports import Card
from gearwright.core.blanks import Blank, blanks
from gearwright.core.errors import GearwrightError
from gearwright.core.record import CHARACTER
from gearwright.systems.ironkingdoms.defense import Armored, Defense, Protected, attacks
from gearwright.systems.ironkingdoms.wardrobe import Armor
from gearwright.web import bench
from gearwright.web.access import Keeping
from gearwright.web.desk import SAVING, Desk, routers
from gearwright.web.forms import Form, Posted
from gearwright.web.rolling import check_fresh

_INPUTS = tuple(blank for blank in blanks(Defense) if blank.name != "against")
# Whose sheet the form was filled in from, and which version of it.
_SHEET = (Blank("sheet"), Blank("version"))
_GEAR = tuple(name for name in Protected.model_fields if name != "dex")
_BEST_SHOWN = 5


def _from_sheet(desk: Desk, card: Card) -> dict[str, str]:
    """Nothing, for a sheet that is hidden from this visitor."""
    assert desk.visit is not None
    with suppress(GearwrightError):
        inputs = desk.visit.view.inputs(Defense.command, by=card.name)
        own = {
            b.name: inputs[b.name] for b in _INPUTS if inputs.get(b.name, b.default) != b.default
        }
        if isinstance(own.get("levels"), dict):
            own["levels"] = [f"{name} {level}" for name, level in own["levels"].items()]
        return bench.as_typed(own | {"sheet": card.name, "version": card.version})
    return {}


def _draw(desk: Desk, saving: Form | None = None) -> Response:
    form = desk.form(*_INPUTS, *_SHEET)
    if not desk.request.query_params:
        form.values = bench.as_typed(Defense.examples[0])
    result, best = None, {}
    with bench.beside(form):
        result = desk.rule(Defense, **form.raw(_INPUTS)).result()
        ranked = desk.rule(Armor, **form.raw(blanks(Armored))).result().ac_against
        best = dict(list(ranked.items())[:_BEST_SHOWN])
    sheets = {card.name: _from_sheet(desk, card) for card in desk.cards(CHARACTER)}
    starts = {name: values for name, values in sheets.items() if values}
    context = {"result": result, "best": best, "attacks": attacks(desk.book.tables)}
    return desk.page(form, saving, starts=starts, **context)


router, campaign_router = routers("armour", _draw)


@campaign_router.post("/builders/armour")
def save(visit: Keeping, posted: Posted) -> Response:
    desk = Desk("armour", visit.request, visit)
    form, saving = desk.form(*_INPUTS, *_SHEET), Form(SAVING, name="saving")
    name = form.text("sheet")

    def dress() -> None:
        check_fresh(visit.view.show(name, kind=CHARACTER), form.text("version"))
        gear = desk.rule(Defense, **form.raw(_INPUTS)).model_dump(include=set(_GEAR))
        visit.keeper.set(name, dict.fromkeys(_GEAR, "") | bench.as_typed(gear), kind=CHARACTER)

    with bench.beside(saving):
        visit.once(posted, dress)
        return visit.go("/show", kind=CHARACTER, name=name)
    return _draw(desk, saving)
