"""What work will cost from here, and whether the stock will last."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple

from gearwright.core.amounts import as_number, written
from gearwright.core.forecast import Forecast, Timing
from gearwright.core.names import key
from gearwright.core.rule import Rule
from gearwright.core.terms import Terms, amounts_in_words, summed
from gearwright.core.wording import counted, listed, number, percent
from gearwright.engine.long_work import LongWork
from gearwright.odds.timing import Paced

ASSUMED = "at today's amounts and with no income"


class Outlay(NamedTuple):
    """One stock's cost until the work ends: on average, and at most in 9 cases of 10."""

    mean: float
    p90: Decimal


@dataclass(frozen=True)
class Spending:
    """`rolls` can be paid for, or any number if it is None. `chance` is of success within them."""

    rolls: int | None
    chance: float | None = None
    cost: Mapping[str, Outlay] = field(default_factory=dict)

    @property
    def usual_cost(self) -> str:
        return listed(f"{number(round(one.mean, 1))} {name}" for name, one in self.cost.items())

    @property
    def cost_in_words(self) -> str:
        most = listed(written(one.p90) for one in self.cost.values())
        return f"{self.usual_cost} on average; 9 times in 10 at most {most}" if self.cost else ""

    @property
    def lasting_in_words(self) -> str:
        if self.rolls is None:
            return "The stock may go into debt, so it does not run out."
        if not self.rolls:
            return "The next roll cannot be paid for."
        odds = "" if self.chance is None else f", enough {percent(self.chance)} of the time"
        return f"The stock pays for {counted(self.rolls, 'more roll')}{odds}, {ASSUMED}."

    def to_json(self) -> dict[str, Any]:
        cost = {n: {"mean": one.mean, "p90": as_number(one.p90)} for n, one in self.cost.items()}
        return {"affordable": {"rolls": self.rolls, "chance": self.chance}, "cost": cost}


@dataclass(frozen=True)
class Purse:
    """Some work's terms, beside its rule's own, and what there is to pay them with."""

    terms: Terms
    # By the key of each name. None if the stock may go into debt.
    held: Mapping[str, Decimal | None]
    # True for a project, whose cost has been paid.
    started: bool = False

    def _terms(self, rule: Rule | None) -> Terms:
        terms = self.terms.plus(rule.terms()) if rule else self.terms
        return terms.but(cost={}) if self.started else terms

    def affords(self, rule: Rule) -> bool:
        """Whether the work can be begun, or its next roll made."""
        terms = self._terms(rule)
        amounts = summed(terms.cost, terms.roll_cost).items()
        return all((held := self.held.get(key(n), 0)) is None or a <= held for n, a in amounts)

    def price(self, rule: Rule, forecast: Forecast | None) -> str:
        """In words: what the work costs to its end, if that can be said, or else for each roll."""
        terms, spending = self._terms(rule), self.spending(rule, forecast)
        if spending and spending.cost:
            return f"{spending.usual_cost} on average"
        each = terms.roll_cost and f"{amounts_in_words(terms.roll_cost)} a roll"
        return ", then ".join(filter(None, [amounts_in_words(terms.cost), each or ""]))

    def noted(self, rule: Rule, forecast: Forecast) -> Forecast:
        """A forecast of work that has not begun, with what it would cost."""
        if not isinstance(rule, LongWork) or (spending := self.spending(rule, forecast)) is None:
            price = self.price(rule, None) if self.terms.cost or self.terms.roll_cost else ""
            said = [
                f"Costs {price}." if price else "",
                "That is more than is held." * (not self.affords(rule)),
            ]
            return replace(forecast, notes=(*forecast.notes, *filter(None, said)))
        cost = [f"Cost in all: {spending.cost_in_words}."] if spending.cost else []
        notes = (*forecast.notes, *cost, spending.lasting_in_words)
        return replace(
            forecast, figures={**forecast.figures, "spending": spending.to_json()}, notes=notes
        )

    def spending(self, rule: Rule | None, forecast: Forecast | None) -> Spending | None:
        """None if its rolls cost nothing."""
        terms = self._terms(rule)
        each, once = summed(terms.roll_cost), {key(n): a for n, a in terms.cost.items()}
        if not each:
            return None
        limits = (
            max(0, int((held - once.get(key(name), 0)) // amount))
            for name, amount in each.items()
            if (held := self.held.get(key(name), Decimal())) is not None
        )
        rolls = min(limits, default=None) if rule is None or self.affords(rule) else 0
        timing = _in_rolls(rule, forecast) if isinstance(rule, LongWork) and forecast else None
        if timing is None or forecast is None:
            return Spending(rolls)
        chance = timing.succeeded_by(rolls) if rolls else 0.0
        if rolls is None:
            chance = sum(p for name, p in forecast.odds.items() if name in forecast.successes)
        if forecast.duration is None:
            return Spending(rolls, chance)
        per_roll, late = {key(n): a for n, a in each.items()}, round(timing.percentile(0.9))
        cost = {}
        for name in summed(terms.cost, each):
            first, amount = (table.get(key(name), Decimal()) for table in (once, per_roll))
            cost[name] = Outlay(float(first) + float(amount) * timing.mean, first + amount * late)
        return Spending(rolls, chance, cost)


def _in_rolls(rule: LongWork, forecast: Forecast) -> Timing | None:
    if isinstance(timing := forecast.timing, Paced):
        return Paced(timing.finish, timing.successes)
    return rule.timing_in_rolls()
