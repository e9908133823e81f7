"""The Iron Kingdoms' cerebral matrix builder."""

from collections import Counter
from typing import Any

from starlette.responses import Response

from gearwright.campaign.reports import Card
from gearwright.core.blanks import Blank
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw
from gearwright.core.names import match
from gearwright.systems.ironkingdoms.character import MOST_ENTRIES, numbered
from gearwright.systems.ironkingdoms.matrices import Matrix
from gearwright.web import bench
from gearwright.web.access import Acting
from gearwright.web.desk import Desk, routers, save_design
from gearwright.web.forms import Form, Posted, whole_number


def _form(desk: Desk) -> Form:
    plates = desk.book.tables.plates
    return desk.form(Blank("count"), *(Blank(f"{n}.{p}") for p in plates for n in ("fit", "price")))


def _inputs(desk: Desk, form: Form) -> Raw:
    plates = []
    for name in desk.book.tables.plates:
        with bench.blamed(f"fit.{name}"):
            count = whole_number(form.text(f"fit.{name}"), name) or 0
            if count > MOST_ENTRIES:
                raise BadInput(f"That is past the limit of {MOST_ENTRIES} plates.")
        with bench.blamed(f"price.{name}"):
            price = whole_number(form.text(f"price.{name}"), "The price")
        plates += [name if price is None else f"{name}={price}"] * count
    return {"count": form.text("count") or 1, "plates": plates}


def _as_typed(desk: Desk, card: Card) -> dict[str, Any]:
    assert desk.visit is not None
    saved = desk.visit.view.inputs(Matrix.command, design=card.name)
    known = desk.book.tables.plates
    fitted = [(match(name, known), price) for name, price in map(numbered, saved["plates"])]
    counts = Counter(f"fit.{name}" for name, _ in fitted)
    prices = {f"price.{name}": price for name, price in fitted if price}
    return {"count": saved["count"], **counts, **prices}


def _draw(desk: Desk, saving: Form | None = None) -> Response:
    form, result, unmet = _form(desk), None, []
    with bench.beside(form):
        # A machine with too many plates is still priced, so that the total keeps running.
        matrix = desk.rule(Matrix, **_inputs(desk, form))
        result, unmet = matrix.calculate(), list(matrix.unmet())
    starts = {card.name: _as_typed(desk, card) for card in desk.cards("design")}
    return desk.page(
        form, saving, tables=desk.book.tables, result=result, unmet=unmet, starts=starts
    )


router, campaign_router = routers("matrix", _draw)


@campaign_router.post("/builders/matrix")
def save(visit: Acting, posted: Posted) -> Response:
    desk = Desk("matrix", visit.request, visit)
    return save_design(
        desk, visit, posted, Matrix.command, lambda: _inputs(desk, _form(desk)), _draw
    )
