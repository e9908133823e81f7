"""The backward solver: the worth of every state, from the end of the work back to its start."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gearwright.core import limits
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, Numbers
from gearwright.odds.decisions import Decision, Graph, TooLarge
from gearwright.odds.finish import SLACK
from gearwright.odds.loops import Loops
from gearwright.odds.moves import MOST_CELLS

# Which of its decisions each state takes at each progress. `HOPELESS` stands for the first.
Picks: TypeAlias = NDArray[np.signedinteger[Any]]
# The picks with so many ticks of time left.
Policy: TypeAlias = Callable[[int], Picks]
HOPELESS = -1
# A decision must be better by this share to be worth spending more.
TIE = 1e-10
_SETTLED = 1e-13
_NEARLY_SURE = 1 - 1e-9
# Times are negative, so that more is always better. Infinity would not survive a chance of 0.
_NEVER, _TOO_LONG = -1e300, -1e60
_ARRAY_COST, _ROW_COST = 12_000, 8
_PATIENCE = 200  # steps, before loops are solved outright
_UNLIKELY = 1e-7
_MOST_VISITS, _COURSE_WORK = 200_000, 200_000_000


class Worth(NamedTuple):
    """The chance of success and, if that is sure and there is no deadline, the mean time."""

    chance: float
    mean: float | None = None


class Visits(NamedTuple):
    """Where a policy is likely to take the work, as arrays of one length."""

    ticks: Numbers
    state: Numbers
    progress: Numbers
    chance: Chances


@dataclass(frozen=True)
class Solved:
    """`picks` has a table for each tick of time left, or just one without a deadline."""

    graph: Graph
    worth: Worth
    picks: Picks
    work: int

    def decision(self, state: int, progress: int, ticks: int) -> Decision | None:
        """None where nothing can succeed."""
        pick = int(self.picks[ticks, state, progress])
        return None if pick == HOPELESS else self.graph.decisions[self.graph.offsets[pick] + state]

    def visits(self, above: float = _UNLIKELY) -> Visits:
        """The likeliest places at which a decision is made, short of the hopeless ones."""
        found = []
        for ticks, mass in _course(self.graph, self.picks):
            state, progress = np.nonzero((mass > above) & (self.picks[ticks] != HOPELESS))
            found.append((np.full(len(state), ticks), state, progress, mass[state, progress]))
        every = Visits(*map(np.concatenate, zip(*found, strict=True)))
        likeliest = np.argsort(-every.chance, kind="stable")[:_MOST_VISITS]
        return Visits(*(column[likeliest] for column in every))  # type: ignore[arg-type]


def solve(graph: Graph, policy: Policy | None = None, *, timed: bool = True) -> Solved:
    """The best policy, or the worth of a given one. Unless `timed`, only success counts."""
    solver = _Solver(graph, policy)
    if graph.menu.deadline is not None:
        worth = solver.by_deadline(graph.menu.deadline)
    else:
        worth = solver.without_deadline(timed=timed)
    return Solved(graph, worth, solver.picks, solver.work)


class _Solver:
    def __init__(self, graph: Graph, policy: Policy | None) -> None:
        self.graph, self.policy, self.work = graph, policy, 0
        self.shape, self.rows = (len(graph.states), graph.length), len(graph.decisions)
        self.step_cost = _step_cost(graph)
        # Investments that take no time read values of the same tick, so it is stepped again.
        self.passes = 1 + sum(takes == 0 for takes in graph.menu.takes)
        self._require(self.step_cost * self.passes * graph.ticks)
        kind = np.min_scalar_type(-len(graph.offsets))
        self.picks: Picks = np.zeros((1 if policy else graph.ticks, *self.shape), kind)

    def _require(self, work: int) -> None:
        if work > limits.RACE_WORK:
            raise TooLarge.past(limits.RACE_WORK, "steps of work")

    def _at_start(self, values: Chances) -> float:
        graph = self.graph
        return sum(p * float(values[state, graph.progress]) for state, p in graph.starts.items())

    def by_deadline(self, deadline: float) -> Worth:
        graph, tick = self.graph, self.graph.tick
        kept = 1 + min(graph.ticks - 1, max((link.time // tick for link in graph.links), default=0))
        if kept * self.shape[0] * self.shape[1] > MOST_CELLS:
            raise TooLarge.past(MOST_CELLS, "numbers in its tables")
        values, won = np.zeros((kept, *self.shape)), np.zeros((self.rows, graph.length))
        endings = [
            (time, rows, chances)
            for effect, rows in graph.effects.items()
            for time, chances in effect.won.items()
        ]
        endings.sort(key=lambda ending: -ending[0])
        for ticks in range(graph.ticks):
            left = deadline - (graph.ticks - 1 - ticks) * tick
            while endings and endings[-1][0] <= left + SLACK:
                _, rows, chances = endings.pop()
                won[rows] += chances
            values[ticks % kept] = 0
            for _ in range(self.passes):
                worths = won.copy()
                for transition, time, rows, states in graph.links:
                    if time <= ticks * tick:
                        later = values[(ticks - time // tick) % kept, states]
                        worths[rows] += transition.back(later) if transition else later
                values[ticks % kept] = self._chosen(worths, ticks, 1 + TIE, 0)
        return Worth(self._at_start(values[(graph.ticks - 1) % kept]))

    def without_deadline(self, *, timed: bool) -> Worth:
        graph = self.graph
        won, cost = np.zeros((2, self.rows, graph.length))
        leaves = _leaving(graph)
        for effect, rows in graph.effects.items():
            won[rows] = sum(effect.won.values())
            # The last roll of some work takes a time of its own.
            extra = sum((time - effect.time) * chances for time, chances in effect.won.items())
            cost[rows] = np.where(effect.lost > 0, _NEVER, -effect.time - extra)
        stuck = leaves == 0
        leaves[stuck], cost[stuck] = 1, _NEVER
        chances = self._settled(np.zeros(self.shape), won, leaves, 1 + TIE, 0)
        chance = self._at_start(chances)
        if not timed or chance < _NEARLY_SURE:
            return Worth(chance)
        safest = self.picks.copy()
        start = np.where(chances < _NEARLY_SURE, _NEVER, 0)
        times = self._settled(start, cost, leaves, 1 - TIE, _NEVER)
        if (mean := self._at_start(times)) <= _TOO_LONG:
            self.picks = safest
            return Worth(chance)
        np.copyto(self.picks, safest, where=times == _NEVER)
        return Worth(1.0, -mean)

    def _settled(
        self, values: Chances, own: Chances, leaves: Chances, tie: float, worst: float
    ) -> Chances:
        """Step until nothing changes. Without loops, that takes about a step for each progress."""
        loops, steps = None, 0
        while True:
            worths = own.copy()
            for transition, _, rows, states in self.graph.links:
                worths[rows] += transition.back(values[states]) if transition else values[states]
            with np.errstate(over="ignore"):
                worths /= leaves
            if worst:
                worths[worths <= _TOO_LONG] = worst
            before, values = values, self._chosen(worths, 0, tie, worst)
            if worst:
                values[before == worst] = worst
            if (np.abs(values - before) <= _SETTLED * np.abs(values)).all():
                return values
            steps += 1
            if steps > self.shape[1] + _PATIENCE:
                loops = loops or Loops(self.graph, leaves)
                if steps % (1 + loops.cost // (8 * self.step_cost)) == 0:
                    self._charge(loops.cost)
                    rows = _rows(self.graph, self.policy(0) if self.policy else self.picks[0])
                    open_ = values != worst
                    change = loops.carried_on(np.where(open_, values - before, 0), rows, open_)
                    values = np.where(open_, before + change, worst)

    def _charge(self, work: int) -> None:
        spend(work)
        self.work += work
        self._require(self.work)

    def _chosen(self, worths: Chances, ticks: int, tie: float, worst: float) -> Chances:
        """Each state's worth, from those of its decisions."""
        self._charge(self.step_cost)
        if self.policy:
            return np.take_along_axis(worths, _rows(self.graph, self.policy(ticks)), 0)
        best, picks = worths[: self.shape[0]], self.picks[ticks]
        picks[:] = 0
        for nth, (first, past) in enumerate(pairwise(self.graph.offsets[1:]), 1):
            own, so_far = worths[first:past], best[: past - first]
            np.putmask(picks[: past - first], own > so_far * tie, nth)
            np.maximum(so_far, own, out=so_far)
        np.putmask(picks, best == worst, HOPELESS)
        return best


def _step_cost(graph: Graph) -> int:
    moved = sum(
        len(rows) * (graph.length + (transition.cost if transition else 0))
        for transition, _, rows, _ in graph.links
    )
    arrays = len(graph.links) + len(graph.offsets)
    return moved + _ROW_COST * len(graph.decisions) * graph.length + _ARRAY_COST * arrays


def _rows(graph: Graph, picks: Picks) -> Numbers:
    rows: Numbers = np.array(graph.offsets)[np.maximum(picks, 0)] + np.arange(len(picks))[:, None]
    return rows


def _leaving(graph: Graph) -> Chances:
    """The chance that each decision changes anything. As a sum, it keeps a tiny chance exact."""
    leaves = np.zeros((len(graph.decisions), graph.length))
    for effect, rows in graph.effects.items():
        onward = sum(one.total if one else 1 for _, one in effect.onward)
        leaves[rows] = effect.lost + sum(effect.won.values()) + onward
    return leaves


def _course(graph: Graph, picks: Picks) -> Iterator[tuple[int, Chances]]:
    """For each tick, the chance that a policy comes to each state and progress."""
    start = np.zeros(picks.shape[1:])
    for state, chance in graph.starts.items():
        start[state, graph.progress] = chance
    timed, steps = graph.menu.deadline is not None, _COURSE_WORK // _step_cost(graph)
    leaves = 1 if timed else np.maximum(_leaving(graph), 1e-300)
    waiting = {graph.ticks - 1: start}
    for ticks in reversed(range(graph.ticks)):
        total, rows = np.zeros_like(start), _rows(graph, picks[ticks])
        while (mass := waiting.pop(ticks, None)) is not None and mass.sum() > _UNLIKELY:
            total += mass
            # Slow loops are cut short: the places that they come to are known by then.
            if not timed and (steps := steps - 1) < -graph.length:
                break
            taken = np.zeros((len(graph.decisions), graph.length))
            np.put_along_axis(taken, rows, np.where(picks[ticks] == HOPELESS, 0, mass), 0)
            taken /= leaves
            for transition, time, own, states in graph.links:
                later, moved = ticks - time // graph.tick * timed, taken[own]
                if later >= 0 and len(used := np.flatnonzero(moved.any(axis=1))):
                    if later not in waiting:
                        waiting[later] = np.zeros_like(start)
                    moved = transition.forward(moved[used]) if transition else moved[used]
                    np.add.at(waiting[later], states[used], moved)
        yield ticks, total
