"""A rule's distribution, found by running it down every branch of each draw."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from gearwright.core.errors import BadInput
from gearwright.core.result import Part
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import np
from gearwright.dice.table import Call, Draw, Spread, Table

T = TypeVar("T", bound=Hashable)
MOST_BRANCHES = 300_000
_BRANCH_COST = 18_000
_FORK_COST = 1_500  # for each way that a draw can go
# A branch that needs several draws to go this unlikely a way is not followed. A single draw is
# followed everywhere, so that slow work is never taken for work that cannot end.
NEGLIGIBLE = 1e-20


def distribution(rule: Callable[..., T], *arguments: Any) -> Spread[T]:
    """Every outcome of `rule(table, *arguments)`, with its chance."""
    table = _Branching()
    forks = table.forks
    spread: Spread[T] = Spread()
    for followed in range(1, MOST_BRANCHES + 1):
        table.depth = 0
        outcome = rule(table, *arguments)
        spread[outcome] = spread.get(outcome, 0.0) + (forks[-1][-1][1] if forks else 1.0)
        while forks and len(forks[-1]) == 1:
            forks.pop()
        if not forks:
            spend(followed * _BRANCH_COST)
            spread.whole = table.whole
            return spread
        forks[-1].pop()
    spend(MOST_BRANCHES * _BRANCH_COST)
    raise BadInput(
        f"This forecast is past the limit of {MOST_BRANCHES:,} branches. Use fewer dice."
    )


@lru_cache(maxsize=1024)
def merged(call: Call[T]) -> Spread[T]:
    """A sub-rule's distribution, cached by its arguments. Callers must not change it."""
    return distribution(call.rule, *call.arguments)


@lru_cache(maxsize=256)
def _summed(calls: tuple[Call[int], ...]) -> Spread[int]:
    chances, least = np.ones(1), 0
    for call in calls:
        spread = merged(call)
        low = min(spread)
        term = np.zeros(max(spread) - low + 1)
        term[[value - low for value in spread]] = list(spread.values())
        chances, least = np.convolve(chances, term), least + low
    total = Spread({least + n: p for n, p in enumerate(chances.tolist()) if p > NEGLIGIBLE})
    total.whole = len(total) == np.count_nonzero(chances) and all(merged(c).whole for c in calls)
    return total


class _Branching(Table):
    """Each fork holds the branches still to follow, with the present one last."""

    def __init__(self) -> None:
        self.forks: list[list[tuple[Any, float]]] = []
        self.depth = 0
        self.whole = True

    def draw(
        self, label: str, draw: Draw[Any], parts: Sequence[Part] = (), *, secret: bool = False
    ) -> Any:
        if self.depth == len(self.forks):
            self._fork(draw.distribution())
        self.depth += 1
        return self.forks[self.depth - 1][-1][0]

    def say(self, text: str, *, secret: bool = False, instead: str = "") -> None:
        pass

    def sub(self, call: Call[Any], label: str = "") -> Any:
        if self.depth == len(self.forks):
            self._fork(merged(call))
        self.depth += 1
        return self.forks[self.depth - 1][-1][0]

    def total(self, calls: Sequence[Call[int]], labels: Sequence[str] = ()) -> Any:
        if self.depth == len(self.forks):
            self._fork(_summed(tuple(calls)))
        self.depth += 1
        return self.forks[self.depth - 1][-1][0]

    def _fork(self, chances: Mapping[Any, float]) -> None:
        spend(len(chances) * _FORK_COST)
        so_far = self.forks[-1][-1][1] if self.forks else 1.0
        floor = NEGLIGIBLE / so_far if so_far < 1 else 0.0
        fork = [(value, so_far * p) for value, p in chances.items() if p > floor]
        if len(fork) < len(chances) or not getattr(chances, "whole", True):
            self.whole = False
        self.forks.append(fork[::-1] or [(max(chances, key=chances.__getitem__), so_far)])
