"""Sheets, projects and other things: the list, and each one's page. Also the rules in force."""

from dataclasses import replace

from fastapi import APIRouter
from starlette.responses import Response

from gearwright.campaign.reports import Card
from gearwright.campaign.stock import STOCK
from gearwright.commands.reading import ShowRules
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.engine.dice_rule import checked_deadline
from gearwright.lab.advising import advise_project
from gearwright.web.access import Visit, Visiting
from gearwright.web.forms import Form
from gearwright.web.pages.editing import editing
from gearwright.web.project_forecasts import Awaited, awaited, forecast_chart
from gearwright.web.strategy_card import strategy_card

campaign_router = APIRouter()

_HISTORY = 8
_SECONDS_TO_WAIT = 0.5
_WITHIN = InputField("within", kind="number", least=0)


@campaign_router.get("/things")
def things(visit: Visiting, everything: bool = False) -> Response:
    status = visit.view.status(everything=everything)
    return visit.page("things.html", state=status, everything=everything)


@campaign_router.get("/show")
def show(visit: Visiting, name: str, kind: str | None = None) -> Response:
    card = visit.view.show(name, kind=kind)
    history = visit.view.log(last=_HISTORY, about=card.name, kind=card.kind)
    shared = {"card": card, "history": history}
    if card.standing:
        return visit.page("project.html", 200, **shared, **_forecasts(visit, card))
    status = visit.view.status() if card.kind == "character" else None
    cards = (
        [c for kind, own in status.things.items() if kind != STOCK for c in own] if status else []
    )
    return visit.page("thing.html", 200, **shared, owned=[c for c in cards if c.owner == card.name])


def _forecasts(visit: Visit, card: Card) -> dict[str, object]:
    deadline = Form.sent([_WITHIN], visit.request.query_params, name="deadline")
    try:
        card = replace(card, deadline=checked_deadline(deadline.number("within")))
    except BadInput as error:
        deadline.error = error
    cards = [card] if card.work_left else []
    ahead = awaited(forecast_chart, cards, _SECONDS_TO_WAIT)
    advice: list[Awaited[object]] = awaited(
        advise_project, cards, _SECONDS_TO_WAIT / 2, priced=True
    )
    return {
        "deadline": deadline,
        "ahead": next(iter(ahead), None),
        "advice": next(iter(advice), None),
        "strategy": strategy_card(visit, card, _SECONDS_TO_WAIT / 2),
        "wording": editing(visit, card, card.wordings) if visit.is_game_master else None,
    }


@campaign_router.get("/rules")
def rules(visit: Visiting) -> Response:
    return visit.page("rules.html", handout=visit.view.run(ShowRules()))
