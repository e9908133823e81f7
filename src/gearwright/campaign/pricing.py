"""Which terms a thing or a roll has, and checking those that a user gives."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from gearwright.campaign.bills import Bill, bill_of, item_kinds
from gearwright.campaign.preparing import Prepared, prepare
from gearwright.campaign.saved import ACTION, SavedAction
from gearwright.campaign.stock import STOCK, stocks_called
from gearwright.core.action import Action, Project
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError, NotAllowed, NotFound, Problem
from gearwright.core.names import key, unknown
from gearwright.core.record import DESIGN, PROJECT, Thing
from gearwright.core.rule import Rule
from gearwright.core.terms import NO_TERMS, TABLES, Terms
from gearwright.core.wording import listed
from gearwright.engine.spending import Purse

PRICED = (PROJECT, DESIGN, ACTION)


def terms_of(prepared: Prepared, typed: Terms = NO_TERMS) -> Terms:
    """The terms that are set on a roll's rule and its design or project, plus those typed."""
    if prepared.project:
        return _next_roll(prepared.project, prepared.rule).plus(typed)
    return prepared.rule.terms().plus(design_terms(prepared)).plus(typed)


def design_terms(prepared: Prepared) -> Terms:
    assert isinstance(prepared.options, Action)
    design, count = prepared.options.crafts(prepared.draft, prepared.rule)
    return design.terms.times(count) if design else NO_TERMS


def _next_roll(project: Thing[Any], rule: Rule | None) -> Terms:
    # The cost was paid when it started.
    terms = project.terms.but(cost={})
    return terms.plus(rule.terms().but(cost={})) if rule else terms


def terms_for(draft: Draft, thing: Thing[Any]) -> Terms:
    """Those of a project's next roll, a saved action, or crafting one of a design."""
    record, draft = thing.record, acting(draft, thing)
    try:
        if isinstance(record, Project):
            if record.standing().outcome:
                return NO_TERMS
            # Working out what is left takes time, and only the rule's own terms are wanted.
            left = list(record.work_left(thing, draft)) if draft.system.has_prices else []
            return _next_roll(thing, left[0].rule if left else None)
        if isinstance(record, SavedAction) and record.rolls(draft.system):
            prepared = prepare(draft, draft.system, record.rule, record.typed(draft))
            return terms_of(prepared, thing.terms)
    except GearwrightError:
        return _next_roll(thing, None) if isinstance(record, Project) else thing.terms
    return thing.terms


def bill_for(draft: Draft, thing: Thing[Any]) -> Bill:
    """The bill for `terms_for`. `draft.by` pays, or else the thing's owner. Nothing is changed."""
    return bill_of(acting(draft, thing), terms_for(draft, thing))


def purse_for(draft: Draft, terms: Terms, rules: Iterable[Rule], *, started: bool) -> Purse | None:
    """What `draft.by` has of all that these terms and rules name. None if they cost nothing."""
    every = (terms, *(rule.terms() for rule in rules))
    names = {key(name): name for one in every for name in (*one.cost, *one.roll_cost)}
    held = {}
    for name in names:
        (line,) = bill_of(draft, NO_TERMS.but(cost={names[name]: Decimal(1)})).costs
        held[name] = None if line.endless else line.held
    return Purse(terms, held, started) if held else None


def acting(draft: Draft, thing: Thing[Any]) -> Draft:
    by = draft.by or draft.peek(thing.owner)
    secret = thing.secret or bool(by and by.secret)
    return replace(draft, by=by, secret=secret, used={}, changed=dict(draft.changed))


def check_names(draft: Draft, terms: Terms, public: Thing[Any] | None = None) -> None:
    """Refuse an amount of something unknown.

    A name that only a secret thing has makes the draft secret, which a `public` thing cannot be.
    """
    found = {name: _called(draft, name) for name in terms.names}
    faults = []
    for table in TABLES:
        gained = table == "yields"
        for name in getattr(terms, table):
            if not any(thing.record.kind == STOCK or not gained for thing in found[name]):
                kinds = (STOCK,) if gained else (STOCK, DESIGN)
                names = [n for k in kinds for n in draft.world.names(k, secret=draft.sees_secrets)]
                missing = unknown(name, names, STOCK if gained else "stock or item called")
                faults.append(Problem(f"{missing} A new stock has to be added first.", table))
    if faults:
        raise NotFound(faults)
    for name, things in found.items():
        if things and all(thing.secret for thing in things):
            if public and not public.secret:
                raise NotAllowed(f"{name} is secret, and {public.name} is not. Reveal it first.")
            draft.use(things[0])


def _called(draft: Draft, name: str) -> list[Thing[Any]]:
    """What a name in terms can stand for. Where stocks have it, it stands for nothing else."""
    stocks = stocks_called(draft, name)
    if not all(stock.secret for stock in stocks):
        return stocks
    named = (draft.world.named(kind, name) for kind in (DESIGN, PROJECT, *item_kinds(draft)))
    seen = (draft.peek(thing.id) for thing in named if thing and not thing.retired)
    return [*stocks, *filter(None, seen)]


def priced(draft: Draft, thing: Thing[Any], terms: Terms) -> Thing[Any]:
    """Give a thing its terms. A circle of needs is refused."""
    if terms == thing.terms:
        return thing
    if thing.record.kind != ACTION:
        refuse_circle(draft, thing.name, terms.needs)
    return draft.put(replace(draft.changed.get(thing.id, thing), terms=terms))


def refuse_circle(draft: Draft, name: str, needs: tuple[str, ...]) -> None:
    if circle := _circle(draft, name, needs):
        steps = listed(f"{one} needs {other}" for one, other in pairwise(circle))
        raise BadInput(f"That would be a circle: {steps}. Take one need out.", "needs")


def _circle(draft: Draft, start: str, needs: tuple[str, ...]) -> list[str]:
    paths, seen = [[start, name] for name in needs], set()
    while paths:
        path = paths.pop()
        if key(path[-1]) == key(start):
            return path
        if key(path[-1]) not in seen:
            seen.add(key(path[-1]))
            for kind in (PROJECT, DESIGN):
                found = draft.world.named(kind, path[-1])
                if found and (thing := draft.peek(found.id)) and not thing.retired:
                    paths += [[*path, name] for name in thing.terms.needs]
    return []
