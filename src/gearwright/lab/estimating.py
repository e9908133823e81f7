"""Estimates the work of a sweep from a sample of its cells, so that a refusal comes at once."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any

from gearwright.core import limits
from gearwright.core.errors import GearwrightError
from gearwright.core.inputs import Raw
from gearwright.core.work_budget import checked_after, expect, measured
from gearwright.engine import LongWork
from gearwright.lab.cells import BATCH, Setup, tried

# The part of the limit that a sweep may spend before it is estimated. Most end sooner.
_HEAD_START = 0.005
# Costs are in shares: one is the limit of work, divided evenly among the cells.
_SAMPLES = 12
_FEWEST_CELLS = 8
_MANY_CELLS = 100
# Where cost grows along an axis, half of the cells cost at least as much as the middle one.
# Many cells can afford a wider sample, so there the middle must be further out to decide alone.
_MIDDLE_OF_FEW, _MIDDLE_OF_MANY = 2, 4
# A sample can be unlucky, so a sweep near the limit is begun, and its work counted as it goes.
_MARGIN = 1.5
# No cell of the sample counts for more than this, so one alone refuses nothing.
_MOST_SHARES = 10


def refused_if_too_costly(
    setup: Setup, sizes: Sequence[int], change: Callable[[Sequence[int]], Raw], within: float | None
) -> AbstractContextManager[None]:
    """`sizes` are the lengths of the axes, and `change` gives the inputs at a place on each."""
    grid = _Grid(setup, sizes, change, within, limits.WORK_BUDGET / math.prod(sizes))
    return checked_after(_HEAD_START * limits.WORK_BUDGET, lambda: _estimate(grid))


def _estimate(grid: "_Grid") -> None:
    sizes, total = grid.sizes, math.prod(grid.sizes)
    if total < _FEWEST_CELLS:
        return
    too_much = _MIDDLE_OF_FEW if total < _MANY_CELLS else _MIDDLE_OF_MANY
    middle = grid.own_cost([size // 2 for size in sizes], too_much)
    if middle >= too_much:
        expect(middle * limits.WORK_BUDGET)
    if total < _MANY_CELLS:
        return
    estimate = 0.0
    for place in _sample(sizes, _SAMPLES):
        estimate += grid.own_cost(place, _MOST_SHARES) / _SAMPLES
        expect(estimate * limits.WORK_BUDGET / _MARGIN)


def _sample(sizes: Sequence[int], count: int) -> Iterator[tuple[int, ...]]:
    """Places that cover each axis evenly, and are the same every time."""
    shuffled = random.Random(0).sample
    evenly = ([(2 * n + 1) * size // (2 * count) for n in range(count)] for size in sizes)
    return zip(*(shuffled(places, count) for places in evenly), strict=True)


@dataclass(frozen=True)
class _Grid:
    """The cells of a sweep. `share` is in steps."""

    setup: Setup
    sizes: Sequence[int]
    change: Callable[[Sequence[int]], Raw]
    within: float | None
    share: float

    def cost(self, place: Sequence[int], most: float = math.inf) -> float:
        """What one cell costs by itself. The trial is stopped just past `most`."""
        changes = [self.change(place)]
        steps = int(min(most * self.share + 1, limits.WORK_BUDGET))
        return measured(lambda: list(tried(self.setup, changes, self.within)), steps) / self.share

    def own_cost(self, place: Sequence[int], most: float) -> float:
        """What a cell adds to the sweep, up to about `most`."""
        cost = self.cost(place)
        if cost <= 1:
            return cost
        beside = list(self._beside(place))
        races = self._races(place)
        # Cells that differ only in their target share their stepping.
        alike = [size for size, other in beside if races and self._races(other) == races]
        sharing = min(math.prod(alike), BATCH)
        # What the first trial left in a cache is free for its neighbours, if they share it.
        for _, other in beside:
            if cost > sharing:
                cost = min(cost, self.cost(other, most * sharing))
        return cost / sharing

    def _beside(self, place: Sequence[int]) -> Iterator[tuple[int, Sequence[int]]]:
        """The length of each axis that has several values, and the next place along it."""
        for axis, size in enumerate(self.sizes):
            if size > 1:
                yield size, [*place[:axis], abs(place[axis] - 1), *place[axis + 1 :]]

    def _races(self, place: Sequence[int]) -> list[Any]:
        """A cell's races, without their targets."""
        with suppress(GearwrightError):
            rule = self.setup.rule(self.change(place))
            if isinstance(rule, LongWork) and not any(rule.unmet()):
                return [race[1:] for race in rule.races()]
        return []
