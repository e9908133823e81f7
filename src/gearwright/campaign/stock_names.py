"""Keeping stocks' names, and the names in terms, in step with renames and hand-overs."""

from dataclasses import replace
from typing import Any

from gearwright.campaign.pricing import refuse_circle
from gearwright.campaign.stock import STOCK, full_name, short_name, stocks_called
from gearwright.campaign.world import StoredWorld
from gearwright.core.draft import Draft
from gearwright.core.record import CHARACTER, DESIGN, PROJECT, Thing


def follow_rename(draft: Draft, world: StoredWorld, old: Thing[Any]) -> None:
    """Secret things change too, but not through `put`, which would make the event a secret."""
    new, kind = draft.changed[old.id], old.record.kind
    if kind == CHARACTER:
        for stock in world.select("kind = ? AND owner = ?", STOCK, old.id):
            name = draft.claim(STOCK, full_name(short_name(stock, old), new), stock.id)
            draft.changed[stock.id] = replace(stock, name=name)
            _in_terms(draft, world, stock, stock.name, name)
    elif kind == STOCK:
        _in_terms(draft, world, old, old.name, new.name)
        was, now = (short_name(one, draft.peek(one.owner)) for one in (old, new))
        if not _public(stocks_called(draft, was)):
            _in_terms(draft, world, old, was, now)
    elif kind in (DESIGN, PROJECT):
        refuse_circle(draft, new.name, new.terms.needs)
        # An invention and its design share a name, and either one meets a need.
        other = world.named(DESIGN if kind == PROJECT else PROJECT, old.name)
        if kind == DESIGN or not _public([other] if other else []):
            _in_terms(draft, world, old, old.name, new.name)


def _public(things: list[Thing[Any]]) -> bool:
    return any(not thing.secret for thing in things)


def _in_terms(draft: Draft, world: StoredWorld, named: Thing[Any], old: str, new: str) -> None:
    for found in world.select("json_extract(body, '$.terms') NOT NULL"):
        thing = draft.changed.get(found.id, found)
        if thing.secret >= named.secret and (terms := thing.terms.renamed(old, new)) != thing.terms:
            draft.changed[thing.id] = replace(thing, terms=terms)
