"""Stock as blocks: the ledger, a thing's terms, and a project's forecast of cost."""

from collections.abc import Iterator

from gearwright.campaign.ledger import Ledger
from gearwright.campaign.reports import Card
from gearwright.core.result import Section
from gearwright.core.wording import percent
from gearwright.engine.spending import Spending
from gearwright.publish.blocks import Block, Heading, Line, Suggestion


def ledger_blocks(ledger: Ledger, turn_title: str) -> Iterator[Block]:
    yield Heading("Stock", tags=(turn_title,))
    if ledger.stocks:
        yield ledger.section(renewals=True)
    else:
        yield Line("No stock yet.", "quiet", suggestion=Suggestion("stock add", value="Gold 100"))


def terms_rows(card: Card) -> list[tuple[str, str]]:
    rows = card.terms.rows()
    if card.standing:
        rows = [("Paid at the start" if label == "Cost" else label, text) for label, text in rows]
    elif card.kind == "action" and card.bill.price:
        # A design that it crafts has a price too.
        rows = [("Cost", card.bill.price), *(row for row in rows if row[0] in ("Yields", "Needs"))]
    return rows


def terms_blocks(card: Card) -> Iterator[Block]:
    if rows := terms_rows(card):
        yield Section.of("Costs and needs", rows)
    if card.owner and card.kind != "design":
        yield from (Line(shortfall, "bad") for shortfall in card.bill.shortfalls)


def spending_blocks(card: Card) -> Iterator[Block]:
    found = [(row.label, row.spending) for row in card.forecasts if row.spending]
    known = [(label, one) for label, one in found if one.chance is not None]
    if len(known) > 1:
        rows = [(label, one.cost_in_words, percent(one.chance or 0)) for label, one in known]
        yield Section.of("Cost from here", rows, ("", "Cost", "The stock lasts"))
        yield Line(Spending(known[0][1].rolls).lasting_in_words)
        return
    for label, one in known or found[:1]:
        if one.cost:
            yield Line(f"{label + ', c' if label else 'C'}ost from here: {one.cost_in_words}.")
        yield Line(one.lasting_in_words)
