"""What a whole plan would take from the stock, added up before any die is rolled."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

from gearwright.campaign.bills import Bill, Line, bill_of
from gearwright.campaign.preparing import prepare, prepare_work, with_more
from gearwright.campaign.pricing import acting, terms_for, terms_of
from gearwright.campaign.saved import SavedAction
from gearwright.core.amounts import as_number, written
from gearwright.core.draft import Draft
from gearwright.core.errors import GearwrightError, Problem
from gearwright.core.names import key
from gearwright.core.record import CHARACTER, Thing
from gearwright.core.result import Section
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.votes.picks import OPTION, Pick


class Spend(NamedTuple):
    """One line of a plan that is rolled."""

    number: int
    pick: Pick
    inputs: Mapping[str, Any]
    cost: Mapping[str, Decimal]


@dataclass
class Total:
    """One stock, or one character's items of a design. `gained` is what needs no roll."""

    name: str
    held: Decimal
    debt: bool = False
    cost: Decimal = Decimal()
    gained: Decimal = Decimal()
    # What comes in too if every roll succeeds.
    hoped: Decimal = Decimal()
    # The most that is lacking at any point, and the first line that cannot be paid.
    short: Decimal = Decimal()
    runs_out: int | None = None

    @property
    def left(self) -> Decimal:
        return self.held - self.cost + self.gained

    @property
    def shortfall(self) -> str:
        there = written(self.held) + (f" + {written(self.gained)}" if self.gained else "")
        said = f"{self.name}: the plan takes {written(self.cost)} of {there}, and is "
        said += f"{written(self.short)} short. It runs out at line {self.runs_out}."
        if self.left >= 0:
            return f"{said} Put the line that gains it first."
        return f"{said} What a roll may yield is not counted." if self.hoped else said

    def to_json(self) -> dict[str, Any]:
        amounts = ("held", "cost", "gained", "hoped", "left", "short")
        return {"name": self.name} | {name: as_number(getattr(self, name)) for name in amounts}


@dataclass(frozen=True)
class PlanBill:
    totals: tuple[Total, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def payable(self) -> bool:
        return not self.problems

    @property
    def section(self) -> Section:
        columns = {"Held": "held", "Cost": "cost", "Gain": "gained", "Left": "left"}
        columns |= {"More on success": "hoped"}
        always = ("held", "cost", "left")
        shown = {
            label: name
            for label, name in columns.items()
            if name in always or any(getattr(one, name) for one in self.totals)
        }
        rows = [(t.name, *(written(getattr(t, n)) for n in shown.values())) for t in self.totals]
        return Section.of("The bill", rows, ("Stock", *shown))

    def to_json(self) -> dict[str, Any]:
        return {
            "stocks": [total.to_json() for total in self.totals],
            "payable": self.payable,
            "shortfalls": [problem.text for problem in self.problems],
        }


def roll_bill(
    draft: Draft,
    thing: Thing[Any],
    by: str | None,
    inputs: Mapping[str, Any],
    cost: Mapping[str, Decimal] | None = None,
) -> Bill:
    """The bill for one roll of a project or a saved action, as a plan's line asks for it."""
    stand_in = draft.world.named(CHARACTER, by) if by else None
    draft = acting(replace(draft, by=stand_in), thing)
    return bill_of(draft, _terms(draft, thing, inputs, NO_TERMS.but(cost=dict(cost or {}))))


def _terms(draft: Draft, thing: Thing[Any], inputs: Mapping[str, Any], typed: Terms) -> Terms:
    record, system = thing.record, draft.system
    if isinstance(record, SavedAction):
        thing, typed = replace(thing, terms=thing.terms.changed(typed)), NO_TERMS
    # An input can change a price. If it is faulty, the roll itself says so.
    with suppress(GearwrightError):
        if inputs and not isinstance(record, SavedAction):
            return terms_of(prepare_work(draft, system, thing, inputs), typed)
        if inputs and isinstance(record, SavedAction) and record.rolls(system):
            given = with_more(record.typed(draft), inputs)
            return terms_of(prepare(draft, system, record.rule, given), thing.terms)
    return terms_for(draft, thing).plus(typed)


def plan_bill(draft: Draft, spends: Iterable[Spend]) -> PlanBill:
    """Every roll is paid for in order, and nothing that rests on the dice is counted on."""
    totals: dict[object, Total] = {}
    problems: list[Problem] = []

    def total_of(line: Line) -> Total:
        name = line.stock.name if line.stock else line.name
        name = f"{line.owner}'s {name}" if line.owner and not line.stock else name
        own = line.stock.id if line.stock else key(name)
        return totals.setdefault(own, Total(name, line.held, line.endless))

    for number, pick, inputs, cost in spends:
        thing = None if pick.kind == OPTION else draft.world.named(pick.kind, pick.name)
        if thing is None:
            continue
        bill = roll_bill(draft, thing, pick.by, inputs, cost)
        gained = {key(t.name) for t in totals.values() if t.gained and t.left > 0}
        unmet = [f"Line {number}, {pick.name}: {text}" for text in _unmet(bill, gained)]
        problems += [Problem(text, f"line.{number}") for text in unmet]
        saved = isinstance(thing.record, SavedAction)
        for made in range(pick.times):
            for line in bill.costs:
                _take(total_of(line), line.amount, number)
            for line in (line for line in bill.yields if line.stock):
                if saved and not thing.record.rolls(draft.system):
                    total_of(line).gained += line.amount
                elif saved or not made:
                    total_of(line).hoped += line.amount
    short = [Problem(total.shortfall) for total in totals.values() if total.short]
    return PlanBill(tuple(totals.values()), (*short, *problems))


def _take(total: Total, amount: Decimal, number: int) -> None:
    total.cost += amount
    if total.left < 0 and not total.debt:
        total.short, total.runs_out = max(total.short, -total.left), total.runs_out or number


def _unmet(bill: Bill, gained: set[str]) -> Iterator[str]:
    """What is wrong with a bill, other than that too little is held."""
    needs = tuple(need for need in bill.needs if key(need.name) not in gained)
    yield from Bill(yields=bill.yields, needs=needs).shortfalls
    yield from (line.shortfall for line in bill.costs if line.items and line.amount % 1)
