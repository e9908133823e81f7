"""The choices that a project in play offers a strategy, as one view of the campaign has them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol, runtime_checkable

from gearwright.campaign.pricing import acting, purse_for
from gearwright.campaign.saved import ACTION, SavedAction
from gearwright.campaign.stock import stocks_called
from gearwright.campaign.view import View
from gearwright.core.choices import Choices, Saved
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.record import PROJECT, Thing
from gearwright.core.terms import NO_TERMS, summed
from gearwright.engine.spending import Purse
from gearwright.lab.project_strategy import OpenProject


@runtime_checkable
class OffersChoices(Protocol):
    """A project that has choices of its own."""

    def choices(
        self, thing: Thing[Any], draft: Draft, rule: Any, saved: Sequence[Saved]
    ) -> Choices:
        """Those for a `rule` of its `work_left`. `draft.by` is its owner, who has `saved`."""


def open_project(
    view: View,
    name: str,
    within: float | None = None,
    invests: Sequence[str] = (),
    boosts: Sequence[str] = (),
) -> OpenProject:
    with view.reading() as draft:
        card, project = view.show(name, kind=PROJECT, within=within), view.thing(name, PROJECT)
        if not card.work_left:
            raise BadInput(f"{card.name} has ended, so there is nothing left to plan.", PROJECT)
        draft = acting(draft, project)
        saved = list(_saved(draft))
        cases = tuple(
            (left, project.record.choices(project, draft, left.rule, saved))
            if left.rule and isinstance(project.record, OffersChoices)
            else (left, Choices())
            for left in card.work_left
        )
        # A project has paid its own cost, so these only bring their stocks into the purse.
        costs = summed(*(one.cost for _, own in cases for one in own.invests))
        terms = project.terms.plus(NO_TERMS.but(cost=costs))
        rules = [left.rule for left in card.work_left if left.rule]
        purse = _lasting(purse_for(draft, terms, rules, started=True), draft)
    return OpenProject(card.name, cases, purse, card.deadline, tuple(invests), tuple(boosts))


def _saved(draft: Draft) -> Iterator[Saved]:
    """The saved actions of `draft.by` that have no roll."""
    for thing in draft.world.every(ACTION):
        record: SavedAction = thing.record
        if draft.by and thing.owner == draft.by.id and not record.rolls(draft.system):
            cost = summed(thing.terms.cost, thing.terms.roll_cost)
            yield Saved(thing.name, record.rule, record.typed(draft) or None, cost)


def _lasting(purse: Purse | None, draft: Draft) -> Purse | None:
    """A stock that is refilled each turn delays the work at worst, and never ends it."""
    if purse is None:
        return None
    payers = (None, draft.by.id if draft.by else None)

    def refills(name: str) -> bool:
        return any(s.record.refill and s.owner in payers for s in stocks_called(draft, name))

    return replace(purse, held={n: None if refills(n) else a for n, a in purse.held.items()})
