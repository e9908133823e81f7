"""The stock page: each turn's ledger, what needs what, and adding, gaining and spending."""

from itertools import islice
from typing import Literal, NamedTuple

from fastapi import APIRouter
from starlette.datastructures import FormData
from starlette.responses import Response

from gearwright.campaign.ledger import ledger
from gearwright.campaign.movements import movements
from gearwright.campaign.needs import needs_graph
from gearwright.commands.stock import AddStock, Gain, Spend
from gearwright.core.errors import BadInput
from gearwright.core.fields import fields_of
from gearwright.publish.layout import turn_title
from gearwright.publish.needs_chart import needs_chart
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.downloads import csv_download
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import attempt, character_field
from gearwright.web.stock_parts import held, moving_form, within_reach

campaign_router = APIRouter()

_MOST_MOVEMENTS = 50
_MOVES: dict[str, type[Spend | Gain]] = {"spend": Spend, "gain": Gain}


class _Turn(NamedTuple):
    turn: int
    title: str


def _adding(visit: Visit, sent: FormData) -> Form:
    fields = {field.name: field for field in fields_of(AddStock)}
    owner = character_field(visit, "owner", "Leave it empty for the party’s.")
    rest = (fields[name] for name in ("income", "refill", "debt", "secret"))
    return Form.sent((fields["name"], fields["amount"], *owner, *rest), sent, name="add-stock")


def _moving(visit: Visit, sent: FormData) -> Form:
    return moving_form(within_reach(held(visit.view), visit.character), sent)


def _page(visit: Visit, turn: str | None = None, status: int = 200, **given: object) -> Response:
    view = visit.view
    with view.reading() as draft:
        shown = ledger(view, turn)
        moved = list(islice(movements(view, shown.turn), _MOST_MOVEMENTS + 1))
        names = view.turns()
        earlier, later = (
            _Turn(number, turn_title(number, names[number])) if 0 <= number <= draft.turn else None
            for number in (shown.turn - 1, shown.turn + 1)
        )
        owner = FormData({"owner": visit.request.query_params.get("owner", "")})
        context = {
            "ledger": shown,
            "earlier": earlier,
            "later": later,
            "moved": moved[:_MOST_MOVEMENTS],
            "more": len(moved) > _MOST_MOVEMENTS,
            "chains": needs_chart(needs_graph(view)),
            "moving": _moving(visit, FormData()),
            "adding": _adding(visit, owner) if visit.is_game_master else None,
            "back": "",
            "to": "",
        }
    return visit.page("ledger.html", status, **context | given)


@campaign_router.get("/stock")
def stock(visit: Visiting, turn: str = "") -> Response:
    return _page(visit, turn or None)


@campaign_router.get("/ledger.csv")
def ledger_file(visit: Visiting, turn: str = "") -> Response:
    """A turn's ledger as a CSV file."""
    shown = ledger(visit.view, turn or None)
    return csv_download(shown, f"{visit.slug}-ledger-{shown.turn}.csv")


@campaign_router.post("/stock", dependencies=[open_to(Spend.role)])
def move(
    visit: Visiting,
    posted: Posted,
    back: Literal["", "board", "character", "stock"] = "",
    to: str = "",
) -> Response:
    form = _moving(visit, posted)

    def command() -> Spend | Gain:
        if (kind := _MOVES.get(str(posted.get(":move")))) is None:
            raise BadInput("Press Spend or Gain.")
        return kind(**form.raw())

    if (entry := attempt(visit, form, posted, command)) is None:
        return _page(visit, None, form.status, moving=form, back=back, to=to)
    if back in ("character", "stock"):
        return visit.go_on(entry, "/show", kind=back, name=to)
    return visit.go_on(entry, "" if back else "/stock")


@campaign_router.post("/stock/add", dependencies=[open_to(AddStock.role)])
def add_stock(visit: Visiting, posted: Posted) -> Response:
    form = _adding(visit, posted)
    if attempt(visit, form, posted, lambda: AddStock(**form.raw())):
        return visit.go("/stock")
    return _page(visit, None, form.status, adding=form)
