"""Estimates the work of a sweep from a sample of its cells, so that a refusal comes at once."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from gearwright.core import limits
from gearwright.core.errors import GearwrightError
from gearwright.core.inputs import Raw
from gearwright.core.work_budget import expect, measured
from gearwright.engine import LongWork
from gearwright.lab.cells import BATCH, Setup, tried

_SAMPLES = 12
_FEWEST_CELLS = 100
# A sample can be unlucky, so a sweep near the limit is begun, and its work counted as it goes.
_MARGIN = 1.5
# No cell counts for more than so many even shares of the limit, so one alone refuses nothing.
_MOST_SHARES = 10


def refuse_if_too_costly(
    setup: Setup, sizes: Sequence[int], change: Callable[[Sequence[int]], Raw], within: float | None
) -> None:
    """`sizes` are the lengths of the axes, and `change` gives the inputs at a place on each."""
    total = math.prod(sizes)
    if total < _FEWEST_CELLS:
        return
    share, estimate = limits.WORK_BUDGET // total, 0.0

    def cost(place: Sequence[int], most: int) -> float:
        return measured(lambda: list(tried(setup, [change(place)], within)), most)

    for place in _sample(sizes, _SAMPLES):
        steps = cost(place, limits.WORK_BUDGET)
        if steps > share:
            # Cells share what is cached, so only the cost of a second try is each cell's own.
            steps = cost(place, share * _MOST_SHARES) / _sharing(setup, sizes, change, place)
        estimate += steps * total / _SAMPLES
        expect(estimate / _MARGIN)


def _sample(sizes: Sequence[int], count: int) -> Iterator[tuple[int, ...]]:
    """Places that cover each axis evenly, and are the same every time."""
    shuffled = random.Random(0).sample
    evenly = ([(2 * n + 1) * size // (2 * count) for n in range(count)] for size in sizes)
    return zip(*(shuffled(places, count) for places in evenly), strict=True)


def _sharing(
    setup: Setup, sizes: Sequence[int], change: Callable[[Sequence[int]], Raw], place: Sequence[int]
) -> int:
    """How many cells may share this one's stepping, because only their targets differ."""

    def races(at: Sequence[int]) -> Any:
        with suppress(GearwrightError):
            rule = setup.rule(change(at))
            if isinstance(rule, LongWork) and not any(rule.unmet()):
                return [race[1:] for race in rule.races()]
        return None

    own, shared = races(place), 1
    for axis, size in enumerate(sizes):
        beside = [*place[:axis], abs(place[axis] - 1) % size, *place[axis + 1 :]]
        shared *= size if own and races(beside) == own else 1
    return min(shared, BATCH)
