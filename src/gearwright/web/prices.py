"""What a button would spend, for whoever presses it. `templates/prices.html` draws it."""

from gearwright.campaign.bills import Bill
from gearwright.campaign.pricing import bill_for
from gearwright.campaign.reports import Card
from gearwright.campaign.view import View
from gearwright.core.amounts import written
from gearwright.core.wording import listed


def bill_to(payer: str | None, card: Card, view: View) -> Bill:
    """The bill for a thing's next roll. A player pays for it themselves, whoever owns it."""
    if not card.bill or payer in (None, card.owner):
        return card.bill
    with view.reading(payer) as draft:
        return bill_for(draft, view.thing(card.name, card.kind))


def lacking(bill: Bill) -> str:
    """Like "3 Gold and Forge": how much more would have to be held, and the needs not met."""
    costs = (line for line in bill.costs if line.amount > line.held and not line.endless)
    amounts = (f"{written(line.amount - line.held)} {line.name}" for line in costs)
    return listed([*amounts, *(need.name for need in bill.needs if need.shortfall)])
