"""What a button would spend, for whoever presses it. `templates/prices.html` draws it."""

from contextlib import suppress

from gearwright.campaign.bills import Bill, bill_of
from gearwright.campaign.pricing import bill_for, terms_for
from gearwright.campaign.reports import Card
from gearwright.campaign.requests import RequestCard
from gearwright.campaign.view import View
from gearwright.commands.campaign import Campaign
from gearwright.commands.next_steps import bill_of_roll
from gearwright.commands.requests import Approve
from gearwright.commands.rolls import Play, Start
from gearwright.core.errors import GearwrightError
from gearwright.core.record import PROJECT


def bill_to(payer: str | None, card: Card, view: View) -> Bill:
    """The bill for a thing's next roll. A player pays for it themselves, whoever owns it."""
    if not card.bill or payer in (None, card.owner):
        return card.bill
    with view.reading(payer) as draft:
        return bill_for(draft, view.thing(card.name, card.kind))


def bill_of_request(request: RequestCard, campaign: Campaign) -> Bill:
    """What the game master's approval would spend."""
    with suppress(GearwrightError), campaign.reading(request.by) as draft:
        command = Approve.of(request=request.number).asked(campaign.call)
        if isinstance(command, Play | Start):
            return bill_of_roll(campaign.call, command.model_copy(update={"by": request.by}))
        terms = command.asked_terms()
        if request.project:
            terms = terms_for(draft, campaign.thing(request.project, PROJECT)).plus(terms)
        return bill_of(draft, terms)
    return Bill()
