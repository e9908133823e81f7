"""Compares a rule's forecast under other rulings or house rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from gearwright.core.errors import BadInput
from gearwright.core.wording import listed
from gearwright.core.work_budget import bounded
from gearwright.lab.axes import RULES, Side, rules_axis
from gearwright.lab.cells import Cell, Work, described, drafted, require_sense, tried
from gearwright.lab.measures import difference

MOST_SIDES = 8


@dataclass(frozen=True, slots=True)
class Variant(Cell):
    """A cell with a name. `change` says how it differs from the work as it stands, if it does."""

    label: str = ""
    change: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"label": self.label, "change": self.change} | Cell.to_json(self)


@dataclass(frozen=True)
class Comparison:
    """The first row is the work under the rules in force."""

    title: str
    given: str
    rows: tuple[Variant, ...]

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "rows": [row.to_json() for row in self.rows]}


@dataclass(frozen=True)
class RulingsThatMatter(Comparison):
    """After the first row come the other readings that change anything, largest change first."""

    idle: tuple[str, ...]
    # What the answer calls each ruling.
    called: Mapping[str, str]

    @property
    def answer(self) -> str:
        names = dict.fromkeys(name for row in self.rows for name in row.inputs)
        if not names:
            return "No ruling changes this work."
        named = listed(self.called[name.partition(".")[2]] for name in names)
        return f"This work depends on the ruling{'s' * (len(names) > 1)} {named}."

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"answer": self.answer, "idle": list(self.idle)}


@bounded("comparison", "Compare one set of rules at a time.")
def compare(rule: Work, *sides: Side, within: float | None = None) -> Comparison:
    """Set house-rule files or rulings beside the rules in force.

    `compare(rule, "ours.toml", {"leftover": "carried"})`. Without any, `rulings_that_matter`.
    """
    if not sides:
        return rulings_that_matter(rule, within=within)
    if len(sides) > MOST_SIDES:
        raise BadInput(f"This comparison is past the limit of {MOST_SIDES} sets of rules.")
    setup = drafted(rule)
    axis = rules_axis(setup, sides)
    found = tried(setup, axis.changes, setup.deadline(within))
    cells = [Cell({RULES: label}, one) for label, one in zip(axis.values, found, strict=True)]
    return Comparison(setup.title, described(setup), _variants(cells, axis.values))


@bounded("comparison", "Compare one ruling at a time.")
def rulings_that_matter(rule: Work, *, within: float | None = None) -> RulingsThatMatter:
    """Try every other reading of every ruling, one at a time."""
    setup = drafted(rule)
    game, in_force = setup.kind.game, setup.book.rulings
    assert game is not None
    others = [
        (ruling.name, reading)
        for ruling in game.rulings
        for reading in ruling.readings
        if reading != in_force[ruling.name]
    ]
    changes = [{}, *({"rulings": {name: reading}} for name, reading in others)]
    inputs = [{}, *({f"ruling.{name}": reading} for name, reading in others)]
    cells = list(map(Cell, inputs, tried(setup, changes, setup.deadline(within))))
    base, *rest = _variants(cells, [setup.rules, *starmap(setup.reading_name, others)])
    matter = sorted((row for row in rest if row.change), key=lambda row: _weight(base, row))
    named = {name for row in matter for name in row.inputs}
    idle = tuple(name for name in in_force if f"ruling.{name}" not in named)
    called = {name: setup.ruling_name(name) for name in in_force}
    return RulingsThatMatter(setup.title, described(setup), (base, *matter), idle, called)


def _variants(cells: Sequence[Cell], labels: Sequence[str]) -> tuple[Variant, ...]:
    require_sense(cells)
    return tuple(
        Variant(cell.inputs, cell.found, label, difference(cells[0], cell))
        for cell, label in zip(cells, labels, strict=True)
    )


def _weight(base: Cell, row: Cell) -> float:
    """Minus the largest share by which the chance, an outcome or the time moves."""
    if base.refused or row.refused or bool(base.duration) != bool(row.duration):
        return -1.0
    shares = [abs(row.odds.get(n, 0) - base.odds.get(n, 0)) for n in {*base.odds, *row.odds}]
    shares.append(abs((row.chance or 0) - (base.chance or 0)))
    if base.duration and row.duration:
        shorter, longer = sorted((base.duration.mean, row.duration.mean))
        shares.append(1 - shorter / longer if longer else 0)
    return -round(max(shares), 9)
