"""Costs, yields and needs as columns of a table, and the headings of a table of stock."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gearwright.campaign.saved import ACTION
from gearwright.campaign.stock import STOCK, Stock, short_name, stocks_called
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.names import key, match
from gearwright.core.record import DESIGN, PROJECT, Record, Thing
from gearwright.core.system import System
from gearwright.core.terms import TABLES, Terms
from gearwright.spreadsheets.cells import NOTHING

NEEDS = "needs"
_EMPTY_COLUMNS = 12
_TABLE = {
    "roll_cost": r"roll[ _-]?costs?|costs? (?:per|a|each) roll|(?:per|each) roll",
    "cost": r"costs?|price",
    "yields": r"yields?",
}
_SINGLE = {NEEDS: r"needs?|requires|prerequisites?", "show_payment": r"show[ _-]payment"}
_AMOUNT = re.compile(r"quantity|qty|balance|held")
# A comma between two digits is part of a number.
_BETWEEN = re.compile(r"\s*(?:[;+\n]|,(?!\d)|(?<!\d),| and )\s*")


class _ProjectCosts(Record):
    kind: ClassVar[str] = PROJECT


class _ActionCosts(Record):
    kind: ClassVar[str] = ACTION


# Play makes these, so a table holds nothing of them but their terms.
COSTS_ONLY: dict[str, type[Record]] = {PROJECT: _ProjectCosts, ACTION: _ActionCosts}


def table_kinds(system: System) -> dict[str, type[Record]]:
    """What a table's rows can be."""
    played = {kind: one for kind, one in COSTS_ONLY.items() if kind in (*system.kinds, ACTION)}
    return played | system.addable | {STOCK: Stock}


def entry_under(heading: str, cells: Sequence[str], kind: str, draft: Draft) -> str | None:
    """The entry that a heading stands for, like `cost.Iron` for "Iron cost" or "Cost (Iron)"."""
    heading = heading[:200].strip()
    if kind == STOCK:
        return "amount" if _AMOUNT.fullmatch(key(heading)) else None
    if not draft.system.takes_terms(kind):
        return None
    for entry, words in _SINGLE.items():
        if re.fullmatch(words, heading, re.IGNORECASE):
            return entry
    return _amounts_under(heading, cells, draft)


def _amounts_under(heading: str, cells: Sequence[str], draft: Draft) -> str | None:
    for table, words in _TABLE.items():
        if found := re.fullmatch(rf"(?:{words})\.(.+)", heading, re.IGNORECASE):
            return f"{table}.{_spelled(draft, found[1].strip())}"
        # Any other heading counts only with a name that the campaign has: it may be a remark.
        for form in (rf"(?:{words})(?: in |[ :(]+)(.+?)\)?", rf"(.+?)[ (]+(?:{words})\)?"):
            if (found := re.fullmatch(form, heading, re.IGNORECASE)) and _held(draft, found[1]):
                return f"{table}.{_spelled(draft, found[1])}"
        if re.fullmatch(words, heading, re.IGNORECASE):
            amounts = [one for cell in cells for one in _amounts(cell)]
            if any(_held(draft, name) for name, _ in amounts):
                return table
    return None


def hint(heading: str, kind: str, draft: Draft) -> str:
    """For a column that is not understood, how to head it if it is an amount or a cost."""
    if kind == STOCK and re.search(r"\bturn\b", key(heading)):
        return " Head it 'income' if it is added each turn, or 'refill' if the stock is set to it."
    if not draft.system.takes_terms(kind):
        return ""
    if stocks_called(draft, heading):
        return f" If it is a cost, head it cost.{heading}."
    asked = re.search(r"\b(cost|price)", key(heading))
    return " Head a cost with its stock's name, like cost.Gold." if asked else ""


def _spelled(draft: Draft, name: str) -> str:
    """Headings are often in capitals, which a price should not be."""
    stocks = stocks_called(draft, name)
    return match(name, [short_name(one, draft.peek(one.owner)) for one in stocks]) or name


def _held(draft: Draft, name: str) -> bool:
    return bool(name and (stocks_called(draft, name) or draft.world.named(DESIGN, name)))


def _amounts(cell: str) -> list[tuple[str, str]]:
    """The names and amounts in "20 Gold, 2 Iron" or "Gold=20". Any other part has no name."""
    found = []
    for part in filter(None, _BETWEEN.split(cell[:2000])):
        if both := re.fullmatch(r"([^=:]+)[=:](.+)", part):
            found.append((both[1].strip(), both[2].strip()))
        elif both := re.fullmatch(r"(-?[\d.,' ]*\d)\s*(?:[x×] )?([^\d.,].*)", part):
            found.append((both[2].strip(), both[1]))
        else:
            found.append(("", part))
    return found


def is_term(entry: str) -> bool:
    return entry.partition(".")[0] in Terms.model_fields


def entered(terms: Terms, cells: Mapping[str, str], *, clearing: bool) -> Terms:
    """Terms with a row's cells laid over them. An empty cell clears only if `clearing`."""
    cells = {entry: "" if cell in NOTHING else cell for entry, cell in cells.items()}
    faults: list[Problem] = []
    # Empty cells clear first, so that none wipes out what another cell of the row says.
    for entry, cell in sorted(cells.items(), key=lambda one: bool(one[1])):
        try:
            if cell or clearing:
                terms = terms.entered(_entries(entry, cell))
        except BadInput as error:
            faults += [Problem(_cause(problem), entry) for problem in error.problems]
    if faults:
        raise BadInput(faults)
    return terms


def _cause(problem: Problem) -> str:
    return problem.text.removeprefix(f"{problem.field}: ").replace(
        f"{problem.field} must", "It must"
    )


def _entries(entry: str, cell: str) -> dict[str, str]:
    if entry not in TABLES or not cell:
        return {entry: cell}
    entries = {entry: ""}
    for name, amount in _amounts(cell):
        if not name or match(f"{entry}.{name}", entries):
            raise BadInput("Name each stock once, with its amount, like '20 Gold, 2 Iron'.")
        entries[f"{entry}.{name}"] = amount
    return entries


def headings(kind: str, things: Sequence[Thing[Any]], draft: Draft) -> list[str]:
    """An export's columns of terms. In a campaign with stock, some are there to be filled in."""
    found = [entry for thing in things for entry in thing.terms.entries()]
    stocks = draft.world.every(STOCK) if draft.system.takes_terms(kind) else []
    table = "roll_cost" if kind == PROJECT else "cost"
    found += [f"{table}.{short_name(s, draft.peek(s.owner))}" for s in stocks[:_EMPTY_COLUMNS]]
    found += [NEEDS] if stocks or kind in COSTS_ONLY else []
    order = list(Terms.model_fields)
    spelled = {key(entry): entry for entry in reversed(found)}.values()
    return sorted(spelled, key=lambda e: (order.index(e.partition(".")[0]), key(e)))
