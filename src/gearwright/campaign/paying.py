"""Paying for a roll before its dice, and what it yields after them."""

from dataclasses import replace

from gearwright.campaign.bills import Bill, Shortfall, bill_of
from gearwright.campaign.preparing import Prepared
from gearwright.campaign.pricing import design_terms
from gearwright.campaign.world import StoredWorld
from gearwright.core.action import Project
from gearwright.core.amounts import written
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.items import Usable
from gearwright.core.result import Result
from gearwright.core.terms import NO_TERMS, Terms, amounts_in_words
from gearwright.engine import LongWork


class UnseenShortfall(Shortfall):
    """By what a player knows they could pay. Their command is kept as a request instead."""


def pay(draft: Draft, terms: Terms, players: StoredWorld) -> Bill:
    """The one place where a bill is paid. A refusal tells a player only what they know."""
    if terms.is_empty:
        return Bill()
    bill = bill_of(draft, terms)
    if not (draft.sees_secrets or draft.approved):
        by = players.get(draft.by.id) if draft.by else None
        bill_of(replace(players.draft(), by=by), terms).require()
        if not bill.payable:
            raise UnseenShortfall("That waits for the game master.")
    bill.pay(draft)
    public = [line for line in (*bill.costs, *bill.yields) if line.stock and not line.stock.secret]
    if draft.is_secret and not terms.show_payment:
        if public and not draft.amending:
            draft.tell("Players do not see their stock move for this.", secret=True)
    elif not draft.amending:
        _require_known(bill, players)
    return bill


def _require_known(bill: Bill, players: StoredWorld) -> None:
    short = [
        f"It takes {line.words}, and players know of only {written(seen.record.amount)}. Reveal "
        "where the rest came from, or set the amount."
        for line in bill.costs
        if line.stock and (seen := players.get(line.stock.id))
        if not seen.record.covers(line.amount)
    ]
    if short:
        raise Shortfall(short, "cost")


def require_one_roll(prepared: Prepared, terms: Terms) -> None:
    if terms.roll_cost and isinstance(prepared.rule, LongWork) and not prepared.project:
        raise BadInput(
            f"Each roll costs {amounts_in_words(terms.roll_cost)}, so it cannot be rolled to its "
            "end at once. Start it as a project.",
            "roll_cost",
        )


def collect(prepared: Prepared, bill: Bill, typed: Terms, result: Result) -> None:
    """What follows a result that has been applied: its yields, and paying for a batch."""
    draft, project = prepared.draft, prepared.project
    won = result.succeeded is not False and result.outcome != "unfinished"
    made = [draft.changed[thing_id] for thing_id in draft.created]
    for thing in [draft.changed.get(project.id, project)] if project else made:
        if isinstance(thing.record, Project):
            won = thing.record.standing().succeeded
            if not project and not (terms := design_terms(prepared).plus(typed)).is_empty:
                draft.put(replace(thing, terms=terms))
    for thing in made:
        if isinstance(thing.record, Usable):
            _pay_for_batch(draft, thing.id)
    if won:
        bill.gain(draft)


def _pay_for_batch(draft: Draft, item_id: str) -> None:
    item = draft.changed[item_id]
    ingredient = item.record.ingredient(draft)
    design, more = draft.peek(ingredient.design), ingredient.quantity - 1
    if not (ingredient.rolled_quantity and more and design and design.terms.cost):
        return
    each = NO_TERMS.but(cost=design.terms.cost)
    payable = bill_of(replace(draft, amending=False), each).times_payable()
    if payable is not None and payable < more:
        more = payable
        draft.update(item, quantity=more + 1)
        draft.tell(f"There was only enough to make {more + 1:,}.")
    bill_of(draft, each.times(more)).pay(draft)
