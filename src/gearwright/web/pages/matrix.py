"""The Iron Kingdoms' cerebral matrix builder."""

from collections import Counter
from typing import Any

from starlette.responses import Response

from gearwright.campaign.reports import Card
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.names import match
from gearwright.systems.ironkingdoms.character import MOST_ENTRIES, numbered
from gearwright.systems.ironkingdoms.matrices import Matrix
from gearwright.web import calculator_form
from gearwright.web.access import Visiting
from gearwright.web.builder_context import BuilderContext, routers, save_design
from gearwright.web.forms import Form, Posted, whole_number
from gearwright.web.roll_forms import kept_in


def _form(builder: BuilderContext) -> Form:
    plates = builder.book.tables.plates
    return builder.form(
        InputField("count"), *(InputField(f"{n}.{p}") for p in plates for n in ("fit", "price"))
    )


def _inputs(builder: BuilderContext, form: Form) -> Raw:
    plates = []
    for name in builder.book.tables.plates:
        with calculator_form.blamed(f"fit.{name}"):
            count = whole_number(form.text(f"fit.{name}"), name) or 0
            if count > MOST_ENTRIES:
                raise BadInput(f"That is past the limit of {MOST_ENTRIES} plates.")
        with calculator_form.blamed(f"price.{name}"):
            price = whole_number(form.text(f"price.{name}"), "The price")
        plates += [name if price is None else f"{name}={price}"] * count
    return {"count": form.text("count") or 1, "plates": plates}


def _as_typed(builder: BuilderContext, card: Card) -> dict[str, Any]:
    assert builder.visit is not None
    saved = builder.visit.view.inputs(Matrix.command, design=card.name)
    known = builder.book.tables.plates
    fitted = [(match(name, known), price) for name, price in map(numbered, saved["plates"])]
    counts = Counter(f"fit.{name}" for name, _ in fitted)
    prices = {f"price.{name}": price for name, price in fitted if price}
    return {"count": saved["count"], **counts, **prices}


def _draw(builder: BuilderContext, saving: Form | None = None) -> Response:
    form, result, unmet = _form(builder), None, []
    if builder.visit and (start := builder.request.query_params.get("start")):
        saved = builder.visit.view.show(start, kind="design")
        form.values = calculator_form.as_typed(_as_typed(builder, saved))
    with kept_in(form):
        # A machine with too many plates is still priced, so that the total keeps running.
        matrix = builder.rule(Matrix, **_inputs(builder, form))
        result, unmet = matrix.calculate(), list(matrix.unmet())
    starts = {card.name: _as_typed(builder, card) for card in builder.cards("design")}
    return builder.page(
        form, saving, tables=builder.book.tables, result=result, unmet=unmet, starts=starts
    )


router, campaign_router = routers("matrix", _draw)


@campaign_router.post("/builders/matrix")
def save(visit: Visiting, posted: Posted) -> Response:
    builder = BuilderContext("matrix", visit.request, visit)
    return save_design(
        builder, visit, posted, Matrix.command, lambda: _inputs(builder, _form(builder)), _draw
    )
