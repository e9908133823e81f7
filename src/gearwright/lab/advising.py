"""Advice: ranks the changes open to a player by how much each improves the forecast."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from gearwright.core.action import WorkLeft
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.rule import Lever, Rule
from gearwright.core.wording import plain, spoken
from gearwright.core.work_budget import bounded
from gearwright.engine import DiceRule
from gearwright.engine.spending import Purse
from gearwright.lab.cells import Cell, Setup, tried
from gearwright.lab.comparing import Variant
from gearwright.lab.measures import difference

# Work this likely to succeed is better helped by speed than by a last sliver of safety.
_NEARLY_SURE = 0.95


@dataclass(frozen=True, slots=True)
class Tip(Variant):
    """One change open to the player, with its forecast. `helps` is false if that is no better."""

    cost: str = ""
    helps: bool = False
    # What the work would then take from a campaign's stock.
    price: str = ""
    # The inputs that it gives the work.
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def priced(self) -> str:
        return f"{self.label} (cost: {self.cost})" if self.cost else self.label

    def to_json(self) -> dict[str, Any]:
        return Variant.to_json(self) | {"cost": self.cost, "helps": self.helps, "price": self.price}


@dataclass(frozen=True)
class Advice:
    """`now` is the work as it stands, and `rows` holds a tip for each lever, best first."""

    title: str
    now: Cell
    rows: tuple[Tip, ...]
    price: str = ""
    # The changes that were left out because they cannot be paid for.
    too_dear: tuple[str, ...] = ()

    @property
    def with_now(self) -> tuple[Tip, ...]:
        return (Tip({}, self.now.found, "As it stands", price=self.price), *self.rows)

    @property
    def answer(self) -> str:
        if not (self.rows and self.rows[0].helps):
            return "No single change that is open to the player helps."
        return f"Best: {self.rows[0].priced}. {spoken(self.rows[0].change)}."

    def to_json(self) -> dict[str, Any]:
        rows = [row.to_json() for row in self.rows]
        data = {"title": self.title, "answer": self.answer, "now": self.now.to_json(), "rows": rows}
        return data | {"price": self.price, "too_dear": list(self.too_dear)}


@dataclass(frozen=True)
class ProjectAdvice:
    """Advice for each row of a project's forecast. `notes` say why a row has none."""

    title: str
    cases: tuple[Advice, ...]
    notes: tuple[str, ...]

    @property
    def answer(self) -> str:
        if len({case.rows[0].label if case.rows else "" for case in self.cases}) > 1:
            return "The best change depends on what is still hidden."
        if len(self.cases) > 1 and all(case.rows and case.rows[0].helps for case in self.cases):
            best = self.cases[0].rows[0]
            return f"Best in every case: {best.priced}."
        return self.cases[-1].answer if self.cases else "There is no advice without a forecast."

    def to_json(self) -> dict[str, Any]:
        cases = [case.to_json() for case in self.cases]
        return {"title": self.title, "answer": self.answer, "cases": cases, "notes": [*self.notes]}


class Forecastable(Protocol):
    @property
    def work_left(self) -> Sequence[WorkLeft]: ...

    @property
    def deadline(self) -> float | None: ...

    @property
    def purse(self) -> Purse | None: ...


@bounded("advice", "Forecast the changes one at a time.")
def advise(
    rule: Rule,
    *,
    within: float | None = None,
    levers: Iterable[Lever] = (),
    purse: Purse | None = None,
) -> Advice:
    """Try each of the rule's levers alone, after any `levers` that only a sheet knows of."""
    if not isinstance(rule, DiceRule):
        raise BadInput("Advice needs a rule with dice. Sweep this one instead.")
    setup = Setup(type(rule), rule.given)
    now = Cell({}, rule.odds(within=setup.deadline(within)))
    every = [*levers, *rule.levers()]
    found = tried(setup, [rule.respelled(lever.changes) for lever in every], within)
    tips, too_dear = [], []
    for lever, one in zip(every, found, strict=True):
        cell = Cell({}, one)
        # A lever that is past an input's limit is not something that the player could do.
        if isinstance(one, BadInput):
            continue
        price = ""
        if purse and cell.forecast:
            changed = setup.rule(rule.respelled(lever.changes))
            # Where the work cannot be paid for as it stands, a change that adds nothing is kept.
            if not purse.affords(changed) and changed.terms() != rule.terms():
                too_dear.append(lever.label)
                continue
            price = purse.price(changed, cell.forecast)
        helps = _merit(rule, now, cell) > _merit(rule, now, now)
        change = difference(now, cell, figures=False)
        helps = helps and bool(change)
        tips.append(Tip({}, one, lever.label, change, lever.cost, helps, price, lever.changes))
    tips.sort(key=lambda tip: _merit(rule, now, tip), reverse=True)
    price = purse.price(rule, now.forecast) if purse else ""
    return Advice(rule.title, now, tuple(tips), price, tuple(too_dear))


def _merit(rule: DiceRule, now: Cell, cell: Cell) -> tuple[float, ...]:
    """Higher is better. Equal levers keep their order, in which the cheapest comes first."""
    if cell.refused:
        return (-math.inf,)
    chance, time = cell.chance or 0, cell.duration.mean if cell.duration else math.inf
    # Outcomes are declared worst first, so this tells a masterwork from a bare success.
    quality = sum(rank * cell.odds.get(name, 0) for rank, name in enumerate(rule.outcomes))
    if now.duration and now.within is None and (now.chance or 0) >= _NEARLY_SURE:
        # The time that one success takes, if failed work is begun again.
        merit = (-time / chance if chance else -math.inf, chance, quality)
    else:
        merit = (chance, -time, quality)
    return tuple(float(f"{figure:.9g}") for figure in merit)


def advise_project(card: Forecastable) -> ProjectAdvice:
    """Advise on a project's card. A player's card holds only what the player knows."""
    cases, notes = [], []
    for left in card.work_left:
        label, note = left.label, left.note
        if isinstance(left.rule, DiceRule):
            try:
                advice = advise(
                    left.rule, within=card.deadline, levers=left.levers, purse=card.purse
                )
                cases.append(replace(advice, title=label))
            except GearwrightError as refusal:
                note = plain(refusal.in_words)
        if note:
            notes.append(f"{label}: {note}" if label else note)
    return ProjectAdvice(getattr(card, "name", "Project"), tuple(cases), tuple(notes))
