"""A rule's odds over a grid of inputs."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from operator import or_
from typing import Any

from gearwright.core.errors import BadInput
from gearwright.core.forecast import Forecast
from gearwright.core.inputs import Raw
from gearwright.core.work_budget import bounded
from gearwright.lab.axes import MOST_CELLS, RULES, Axis, axes_from, shown, too_many
from gearwright.lab.cells import (
    BATCH,
    Cell,
    Watcher,
    Work,
    described,
    drafted,
    overlaid,
    require_sense,
    tried,
)
from gearwright.lab.estimating import refused_if_too_costly

MOST_AXES = 6
_WATCHED_BATCH = 36


@dataclass(frozen=True)
class Sweep:
    """`rows` holds a cell for each mix of values. The last axis changes fastest."""

    title: str
    given: str
    axes: tuple[Axis, ...]
    rows: tuple[Cell, ...]

    def panels(self) -> Iterator[tuple[str, list[list[int]]]]:
        """A grid over the first two axes for each mix of the others: its name, and row numbers."""
        down, rest = len(self.axes[0].values), self.axes[2:]
        mixes = list(product(*([f"{a.label.lower()} {shown(v)}" for v in a.values] for a in rest)))
        line = len(self.rows) // down
        for n, mix in enumerate(mixes):
            starts = range(n, len(self.rows), line)
            yield ", ".join(mix), [list(range(at, at - n + line, len(mixes))) for at in starts]

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "sweep": {axis.name: list(axis.values) for axis in self.axes},
            "rows": [row.to_json() for row in self.rows],
        }


@bounded("sweep", "Use fewer values, or smaller ones.")
def sweep(
    rule: Work,
    over: Mapping[str, Any] | Iterable[tuple[str, Any]] = (),
    /,
    *,
    within: float | None = None,
    watcher: Watcher | None = None,
    **values: Any,
) -> Sweep:
    """Forecast a rule for every mix of values: `sweep(rule, pool=range(1, 31), tier=[1, 2])`.

    Nested inputs and rulings nest: `first={"hp": [20, 40]}`, `rulings={"half": ["up", "down"]}`.
    `rules=["ours.toml"]` sets house rules beside the rules in force. A cell that the rules refuse
    says why in `refused`.
    """
    setup = drafted(rule)
    within = setup.deadline(within)
    wanted = [*(over.items() if isinstance(over, Mapping) else over), *values.items()]
    axes = tuple(islice(axes_from(setup, wanted), MOST_AXES + 1))
    total, names = _size(axes), [axis.name for axis in axes]
    sizes, change = [len(axis.values) for axis in axes], _changer(axes)
    inputs = product(*(axis.values for axis in axes))
    changes = map(change, product(*map(range, sizes)))
    rows: list[Cell] = []
    with refused_if_too_costly(setup, sizes, change, within):
        while batch := list(islice(changes, _WATCHED_BATCH if watcher else BATCH)):
            for found in tried(setup, batch, within):
                if total > BATCH and isinstance(found, Forecast):
                    # The turn-by-turn chances of thousands of cells would fill the memory.
                    found = replace(found, timing=None)
                rows.append(Cell(dict(zip(names, next(inputs), strict=True)), found))
            if watcher:
                watcher(len(rows), total)
    require_sense(rows)
    return Sweep(setup.title, described(setup, names), axes, tuple(rows))


def _size(axes: tuple[Axis, ...]) -> int:
    names = [axis.name for axis in axes]
    if not axes:
        raise BadInput("Say what to sweep, like pool=1..30.")
    if len(axes) > MOST_AXES:
        raise BadInput(f"This sweep is past the limit of {MOST_AXES} inputs at once.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise BadInput(f"{twice[0]} is swept twice. Give its values together, like 1..5,10.")
    if (total := math.prod(len(axis.values) for axis in axes)) > MOST_CELLS:
        raise too_many(f"{total:,}")
    return total


def _changer(axes: tuple[Axis, ...]) -> Callable[[Sequence[int]], Raw]:
    """A function from a place on each axis to the inputs that the cell changes."""
    # A swept ruling beats the same ruling in a set of house rules, as a flag beats a file.
    in_order = sorted(enumerate(axes), key=lambda pair: pair[1].name != RULES)
    # Most sweeps change only plain inputs, whose changes need no merging.
    nested = any(isinstance(v, dict) for a in axes for one in a.changes for v in one.values())
    join = overlaid if nested else or_

    def change(place: Sequence[int]) -> Raw:
        changes: Raw = {}
        for n, axis in in_order:
            changes = join(changes, axis.changes[place[n]])
        return changes

    return change
