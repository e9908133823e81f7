"""A bill: terms looked up among what one character can reach, to be checked and paid."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain
from typing import Any

from gearwright.campaign.stock import STOCK, Stock, full_name, move
from gearwright.core.action import Project
from gearwright.core.amounts import as_number, so_much, written
from gearwright.core.draft import Draft
from gearwright.core.errors import NotAllowed, Problem
from gearwright.core.items import Ingredient, Usable
from gearwright.core.names import key
from gearwright.core.record import DESIGN, PROJECT, Thing
from gearwright.core.terms import Terms, summed
from gearwright.core.wording import listed


class Shortfall(NotAllowed):
    """Something cannot be paid, or is not met."""


@dataclass(frozen=True)
class Line:
    """An amount, and the stock that it moves or the items that it uses up, worst first."""

    name: str
    amount: Decimal
    stock: Thing[Stock] | None = None
    items: tuple[tuple[Thing[Any], Ingredient], ...] = ()
    # The character who holds it, if the party does not.
    owner: str | None = None
    # Whether any amount can be paid, as with debt.
    endless: bool = False
    # Whether the campaign has no stock, item or design of that name.
    unknown: bool = False

    @property
    def held(self) -> Decimal:
        if self.stock:
            return self.stock.record.amount
        return Decimal(sum(ingredient.quantity for _, ingredient in self.items))

    @property
    def words(self) -> str:
        if self.stock and self.stock.owner:
            return f"{written(self.amount)} of {self.stock.name}"
        return so_much(self.amount, self.stock.name if self.stock else self.name)

    @property
    def shortfall(self) -> str:
        if self.items and self.amount % 1:
            return f"It takes {self.words}, but items are used up whole."
        if self.endless or self.amount <= self.held:
            return ""
        holder = f"{self.owner} has" if self.owner else "the party has"
        lack = f"It takes {so_much(self.amount, self.name)}, and {holder} {written(self.held)}."
        return f"{lack} Add a stock called {self.name} first." if self.unknown else lack

    def to_json(self) -> dict[str, Any]:
        amounts = {"amount": as_number(self.amount), "held": as_number(self.held)}
        return {"name": self.name, "owner": self.owner, **amounts}


@dataclass(frozen=True)
class Need:
    name: str
    met_by: Thing[Any] | None = None
    # Why it is not met, in a sentence.
    shortfall: str = ""
    # Whether it waits for a project, which it does whoever acts.
    is_project: bool = False


@dataclass(frozen=True)
class Bill:
    costs: tuple[Line, ...] = ()
    yields: tuple[Line, ...] = ()
    needs: tuple[Need, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.costs or self.yields or self.needs)

    @property
    def problems(self) -> list[Problem]:
        found = [Problem(line.shortfall, "cost") for line in self.costs]
        found += [Problem(need.shortfall, "needs") for need in self.needs]
        found += [
            Problem(f"It yields {line.words}, but there is no such stock to hold it.", "yields")
            for line in self.yields
            if line.stock is None
        ]
        return [problem for problem in found if problem.text]

    @property
    def shortfalls(self) -> list[str]:
        return [problem.text for problem in self.problems]

    @property
    def payable(self) -> bool:
        return not self.problems

    @property
    def price(self) -> str:
        """Like "5 Gold and 1 Action", for a button or a ballot."""
        return _in_words(self.costs)

    @property
    def gains(self) -> str:
        return _in_words(self.yields)

    @property
    def lacking(self) -> str:
        """Like "3 Gold and Forge": how much more would have to be held, and the needs not met."""
        short = (line for line in self.costs if line.amount > line.held and not line.endless)
        amounts = (so_much(line.amount - line.held, line.name) for line in short)
        return listed([*amounts, *(need.name for need in self.needs if need.shortfall)])

    def require(self) -> None:
        if problems := self.problems:
            raise Shortfall(problems)

    def pay(self, draft: Draft) -> None:
        """Take the costs from the draft, or refuse with every shortfall and take nothing."""
        self.require()
        # What it rests on decides whether the event is secret, whatever the dice will say.
        for thing in (*(n.met_by for n in self.needs), *(line.stock for line in self.yields)):
            if thing:
                draft.use(thing)
        for line in self.costs:
            if line.stock:
                _tell(draft, f"Paid {line.words}", move(draft, line.stock, -line.amount))
            else:
                _use_up(draft, line)

    def times_payable(self) -> int | None:
        """How often the costs could be paid in a row. None if there is no end to that."""
        limited = [line for line in self.costs if not line.endless]
        return min((max(0, int(line.held // line.amount)) for line in limited), default=None)

    def gain(self, draft: Draft) -> None:
        for line in self.yields:
            if line.stock:
                _tell(draft, f"Gained {line.words}", move(draft, line.stock, line.amount))

    def to_json(self) -> dict[str, Any]:
        return {
            "costs": [line.to_json() for line in self.costs],
            "yields": [line.to_json() for line in self.yields],
            "needs": [{"name": need.name, "met": not need.shortfall} for need in self.needs],
            "payable": self.payable,
            "shortfalls": self.shortfalls,
        }


def _in_words(lines: tuple[Line, ...]) -> str:
    return listed(so_much(line.amount, line.name) for line in lines)


def _tell(draft: Draft, said: str, stock: Thing[Stock]) -> None:
    # What is left may have been moved by a secret. An amendment sees it as it was long ago.
    left = "" if draft.amending else f", leaving {written(stock.record.amount)}"
    draft.tell(f"{said}{left}.", secret=True, instead=f"{said}.")


def _use_up(draft: Draft, line: Line) -> None:
    wanted, used = int(line.amount), []
    for item, ingredient in line.items:
        if taken := min(wanted, ingredient.quantity):
            if taken == ingredient.quantity:
                draft.put(replace(item, retired=True))
            else:
                draft.update(item, quantity=ingredient.quantity - taken)
            used.append(item.name if ingredient.quantity == 1 else f"{taken:,} of {item.name}")
            wanted -= taken
    draft.tell(f"Used up: {listed(used)}.")


def bill_of(draft: Draft, terms: Terms) -> Bill:
    """The bill for `draft.by`, with both kinds of cost. Only a secret draft reaches secrets."""
    return Bill(
        _lines(draft, summed(terms.cost, terms.roll_cost)),
        _lines(draft, summed(terms.yields)),
        tuple(_need(draft, name) for name in terms.needs),
    )


def _lines(draft: Draft, amounts: Mapping[str, Decimal]) -> tuple[Line, ...]:
    lines: dict[str, Line] = {}
    for name, amount in amounts.items():
        if stock := stock_for(draft, name):
            # "Gold" and "Greta's Gold" can be one stock.
            total = amount + (lines[stock.id].amount if stock.id in lines else 0)
            # An amendment pays only the difference, from today's amount: the recorder checks that.
            endless = stock.record.debt or draft.amending
            lines[stock.id] = Line(name, total, stock, (), draft.name_of(stock.owner), endless)
        else:
            owner = draft.by.name if draft.by else None
            items = _items(draft, name)
            unknown = not (items or any(draft.world.named(k, name) for k in (STOCK, DESIGN)))
            lines[f"items {name}"] = Line(name, amount, None, items, owner, unknown=unknown)
    return tuple(lines.values())


def _reached(draft: Draft, thing: Thing[Any] | None) -> Thing[Any] | None:
    thing = draft.peek(thing.id) if thing else None
    return None if not thing or thing.retired or (thing.secret and not draft.is_secret) else thing


def stock_for(draft: Draft, name: str) -> Thing[Stock] | None:
    """The acting character's stock of that name, or else the party's."""
    for full in dict.fromkeys([full_name(name, draft.by), name]):
        if stock := _reached(draft, draft.world.named(STOCK, full)):
            return stock
    return None


def item_kinds(draft: Draft) -> list[str]:
    return [record.kind for record in draft.system.records if issubclass(record, Usable)]


def held_items(draft: Draft, owner: str | None) -> Iterator[tuple[Thing[Any], Ingredient]]:
    """The items of one character, or of everyone."""
    for kind in item_kinds(draft):
        for found in draft.world.every(kind, owner):
            if item := _reached(draft, found):
                yield item, item.record.ingredient(draft)


def design_name(draft: Draft, item: Thing[Any], ingredient: Ingredient) -> str:
    """An item that does not know its design is taken by its name: "Musket 2" is a Musket."""
    return draft.name_of(ingredient.design) or re.sub(r" \d+$", "", item.name)


def _items(draft: Draft, name: str) -> tuple[tuple[Thing[Any], Ingredient], ...]:
    own = held_items(draft, draft.by.id) if draft.by else ()
    found = [one for one in own if key(name) in (key(one[0].name), key(design_name(draft, *one)))]
    return tuple(sorted(found, key=lambda one: one[1].worth))


def _need(draft: Draft, name: str) -> Need:
    project = _reached(draft, draft.world.named(PROJECT, name))
    standing = (
        project.record.standing() if project and isinstance(project.record, Project) else None
    )
    if standing and standing.succeeded:
        return Need(name, project)
    if design := _reached(draft, draft.world.named(DESIGN, name)):
        return Need(name, design)
    if (stock := stock_for(draft, name)) and stock.record.amount > 0:
        return Need(name, stock)
    own = held_items(draft, draft.by.id) if draft.by else ()
    for item, ingredient in chain(own, held_items(draft, None)):
        ours = draft.by is None or item.owner in (None, draft.by.id)
        if ours and key(name) in (key(item.name), key(design_name(draft, item, ingredient))):
            return Need(name, item)
    if standing:
        why = "failed" if standing.failed else "is not finished"
    else:
        why = "is not a finished project, a known design or a held item"
    return Need(name, shortfall=f"It needs {name}, which {why}.", is_project=bool(standing))
