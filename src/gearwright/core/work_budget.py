"""A limit on the total work of one question, such as a sweep of many small forecasts.

Work is counted in steps about as costly as one multiplication in NumPy, and not in seconds, so
that a slow computer answers the same questions as a fast one.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

from gearwright.core import limits
from gearwright.core.errors import BadInput


@dataclass(slots=True)
class _Count:
    """The steps of one question so far. `check` is called when they first pass `check_at`."""

    steps: int = 0
    check_at: float = math.inf
    check: Callable[[], None] | None = None


_SPENT: ContextVar[_Count | None] = ContextVar("spent", default=None)


class _Exhausted(Exception):
    """Not a refusal yet, because a sweep would keep that for one cell and go on to the next."""


@contextmanager
def bounded(question: str, fix: str) -> Iterator[None]:
    """Count the work done inside. A question within another shares the outer allowance."""
    if _SPENT.get() is not None:
        yield
        return
    token = _SPENT.set(_Count())
    try:
        yield
    except _Exhausted:
        raise BadInput(
            f"This {question} is past the limit of {limits.WORK_BUDGET:,} steps of work. {fix}"
        ) from None
    finally:
        _SPENT.reset(token)


def spend(steps: int) -> None:
    if (spent := _SPENT.get()) is not None:
        spent.steps += steps
        if spent.steps > limits.WORK_BUDGET:
            raise _Exhausted
        if spent.steps > spent.check_at and (check := spent.check):
            spent.check = None
            check()


@contextmanager
def checked_after(steps: float, check: Callable[[], None]) -> Iterator[None]:
    """Call `check` once, if the work inside passes so many steps. Cheap work never pays for it."""
    spent = _SPENT.get() or _Count()
    spent.check_at, spent.check = spent.steps + steps, check
    try:
        yield
    finally:
        spent.check = None


def measured(work: Callable[[], object], most: int) -> int:
    """The steps of a trial, which is stopped at `most`. No question is charged for them."""
    start = limits.WORK_BUDGET - most
    token = _SPENT.set(spent := _Count(start))
    try:
        with suppress(_Exhausted):
            work()
    finally:
        _SPENT.reset(token)
    return min(most, spent.steps - start)


def expect(steps: float) -> None:
    """Refuse now a question that is going to take more steps than are allowed."""
    if _SPENT.get() is not None and steps > limits.WORK_BUDGET:
        raise _Exhausted
