"""A rule's distribution, found by running it down every branch of each draw."""

from collections import defaultdict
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
_NEW = object()


def distribution(rule: Callable[..., T], *arguments: Any) -> Spread[T]:
    """Every outcome of `rule(table, *arguments)`, with its chance."""
    table = _Branching()
    path, forks = table.path, table.forks
    chances: dict[T, float] = {}
    for followed in range(1, MOST_BRANCHES + 1):
        table.replay = iter(path)
        outcome = rule(table, *arguments)
        chances[outcome] = chances.get(outcome, 0.0) + table.chance
        while forks and not forks[-1]:
            del path[-1], forks[-1]
        if not forks:
            spend(followed * _BRANCH_COST)
            spread = Spread(chances)
            spread.whole = table.whole
            return spread
        path[-1], table.chance = forks[-1].pop()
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


@lru_cache(maxsize=256)
def _mixed(call: Call[Any]) -> Spread[Any]:
    """The outcomes of whichever draw a sub-rule decides on."""
    draws = distribution(call.rule, *call.arguments)
    mixed: dict[Any, float] = defaultdict(float)
    whole = draws.whole
    for (draw, _), share in draws.items():
        chances, floor = draw.distribution(), _floor(share)
        spend(len(chances) * _FORK_COST)
        whole = whole and getattr(chances, "whole", True) and min(chances.values()) > floor
        for value, chance in chances.items():
            if chance > floor:
                mixed[value] += share * chance
    spread = Spread(mixed)
    spread.whole = whole
    return spread


def _floor(so_far: float) -> float:
    """The chance that a way of the next draw must pass to be followed."""
    return NEGLIGIBLE / so_far if so_far < 1 else 0.0


class _Branching(Table):
    """Gives the draws of one `path` again, and then forks at each new draw.

    For each draw of the path, `forks` holds the branches still to follow, with the next one last.
    """

    def __init__(self) -> None:
        self.path: list[Any] = []
        self.forks: list[list[tuple[Any, float]]] = []
        self.replay = iter(self.path)
        self.chance = 1.0
        self.whole = True

    def draw(
        self, label: str, draw: Draw[Any], parts: Sequence[Part] = (), *, secret: bool = False
    ) -> Any:
        value = next(self.replay, _NEW)
        return self._fork(draw.distribution()) if value is _NEW else value

    def say(self, text: str, *, secret: bool = False, instead: str = "") -> None:
        pass

    def sub(self, call: Call[Any], label: str = "") -> Any:
        value = next(self.replay, _NEW)
        return self._fork(merged(call)) if value is _NEW else value

    def total(self, calls: Sequence[Call[int]], labels: Sequence[str] = ()) -> Any:
        value = next(self.replay, _NEW)
        return self._fork(_summed(tuple(calls))) if value is _NEW else value

    def decided(self, call: Call[tuple[Draw[Any], tuple[Part, ...]]]) -> Any:
        value = next(self.replay, _NEW)
        return self._fork(_mixed(call)) if value is _NEW else value

    def _fork(self, chances: Mapping[Any, float]) -> Any:
        """Take the first way that a draw can go, and keep the others for later."""
        spend(len(chances) * _FORK_COST)
        so_far, floor = self.chance, _floor(self.chance)
        fork = [(value, so_far * p) for value, p in chances.items() if p > floor]
        if len(fork) < len(chances) or not getattr(chances, "whole", True):
            self.whole = False
        fork = fork[::-1] or [(max(chances, key=chances.__getitem__), so_far)]
        value, self.chance = fork.pop()
        self.path.append(value)
        self.forks.append(fork)
        return value
