"""What `templates/stock.html` draws on other pages: amounts, their form, and a forecast of cost."""

from dataclasses import replace
from typing import Any

from starlette.datastructures import ImmutableMultiDict

from gearwright.campaign.ledger import Balance, held_now
from gearwright.campaign.reports import Card
from gearwright.campaign.view import View
from gearwright.commands.stock_entries import looks_like_money
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.names import key
from gearwright.core.record import CHARACTER, PROJECT
from gearwright.core.terms import Terms
from gearwright.core.wording import plain
from gearwright.publish.blocks import Block
from gearwright.publish.stock_layout import spending_blocks, terms_rows
from gearwright.web.forms import Form
from gearwright.web.project_forecasts import Awaited, awaited

_SECONDS_TO_WAIT = 0.25


def held(view: View, first: str | None = None) -> list[Balance]:
    """The stocks in play: those of the character `first`, then the party's, then all others."""
    return sorted(held_now(view), key=lambda one: first is None or one.owner != first)


def within_reach(stocks: list[Balance], player: str | None) -> list[Balance]:
    """A player reaches their own, and those of the party whose name none of their own has."""
    if player is None:
        return stocks
    own = [one for one in stocks if one.owner == player]
    names = {key(one.name) for one in own}
    return own + [one for one in stocks if one.owner is None and key(one.name) not in names]


def moving_form(stocks: list[Balance], sent: ImmutableMultiDict[str, Any] | None = None) -> Form:
    fields = (
        InputField("name", "", "choice", required=True, choices=tuple(s.title for s in stocks)),
        InputField("amount", kind="number", required=True, least=0),
        InputField("note"),
    )
    form = Form.sent(fields, sent or ImmutableMultiDict(), name="move")
    form.values = {"name": stocks[0].title if stocks else "", **form.values}
    form.aliases = {"cost": "amount", "yields": "amount"}
    return form


def ask_about_new_rows(kind: str, sent: ImmutableMultiDict[str, Any]) -> None:
    """Refuse a sheet's new row that looks like money. Sent again it is not new, and is taken."""
    tables = {name.removesuffix(":name") for name in sent if name.endswith(":name")}
    for table in sorted(tables) if kind == CHARACTER else ():
        rows = zip(sent.getlist(f"{table}:name"), sent.getlist(f"{table}:value"), strict=False)
        for name, value in rows:
            if looks_like_money(str(name), value):
                raise BadInput(
                    f"Is {plain(name.strip())} money? Then empty it here, and add it as a stock "
                    "from the character's page. If it does belong here, send the form again.",
                    table,
                )


def terms(card: Card) -> list[tuple[str, str]]:
    return terms_rows(card)


def may_have_terms(card: Card, view: View) -> bool:
    """Nothing more is paid for what is finished or retired."""
    return view.system.takes_terms(card.kind) and not (card.outcome or card.retired)


def terms_fields(card: Card, view: View) -> tuple[InputField, ...]:
    """The fields of a thing's terms. It can also need a project that is still under way."""
    others = tuple(name for name in view.names(PROJECT) if name != card.name)
    # A project's cost was paid when it started, and only secret work can show its payments.
    unused = {"cost": card.kind == PROJECT, "show_payment": not card.secret}
    return tuple(
        replace(field, choices=others) if field.name == "needs" else field
        for field in fields_of(Terms)
        if not unused.get(field.name)
    )


def _cost_blocks(card: Card) -> list[Block]:
    return list(spending_blocks(card))


def cost_from_here(card: Card) -> Awaited[list[Block]] | None:
    """None if the project's rolls cost nothing."""
    if not (card.purse and card.bill.costs):
        return None
    return awaited(_cost_blocks, [replace(card, deadline=None)], _SECONDS_TO_WAIT, priced=True)[0]
