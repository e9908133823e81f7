"""A limit on the total work of one question, such as a sweep of many small forecasts.

Work is counted in steps about as costly as one multiplication in NumPy, and not in seconds, so
that a slow computer answers the same questions as a fast one.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from gearwright.core import limits
from gearwright.core.errors import BadInput

_SPENT: ContextVar[list[int] | None] = ContextVar("spent", default=None)


class _Exhausted(Exception):
    """Not a refusal yet, because a sweep would keep that for one cell and go on to the next."""


@contextmanager
def bounded(question: str, fix: str) -> Iterator[None]:
    """Count the work done inside. A question within another shares the outer allowance."""
    if _SPENT.get() is not None:
        yield
        return
    token = _SPENT.set([0])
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
        spent[0] += steps
        if spent[0] > limits.WORK_BUDGET:
            raise _Exhausted


def measured(work: Callable[[], object], most: int) -> int:
    """The steps of a trial, which is stopped at `most`. No question is charged for them."""
    start = limits.WORK_BUDGET - most
    token = _SPENT.set(spent := [start])
    try:
        with suppress(_Exhausted):
            work()
    finally:
        _SPENT.reset(token)
    return min(most, spent[0] - start)


def expect(steps: float) -> None:
    """Refuse now a question that is going to take more steps than are allowed."""
    if _SPENT.get() is not None and steps > limits.WORK_BUDGET:
        raise _Exhausted
