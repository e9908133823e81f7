"""Work that goes round in loops, such as setbacks, solved as linear equations when it is slow."""

from collections import defaultdict
from contextlib import suppress

import numpy as np

from gearwright.dice.arrays import Chances, Flags, Numbers
from gearwright.odds.decisions import Graph, State

_MOST_UNKNOWNS = 2_000
# Past this many turns round a loop, rounding would swamp the solution.
_MOST_TURNS = 1e10


class Loops:
    """The groups of states that differ only in their carry. No loop leaves its group."""

    def __init__(self, graph: Graph, leaves: Chances) -> None:
        self._length, self._leaves = graph.length, leaves
        groups: dict[State, list[int]] = defaultdict(list)
        for n, state in enumerate(graph.states):
            groups[state._replace(carry=None)].append(n)
        self._groups = [own for own in groups.values() if len(own) * graph.length <= _MOST_UNKNOWNS]
        self._places = {
            n: (g, at) for g, own in enumerate(self._groups) for at, n in enumerate(own)
        }
        self._graph = graph
        self.cost = sum(
            (size := len(own) * graph.length) ** 3 // 20 + 30 * size**2 + 200_000
            for own in self._groups
        )

    def _within(self, rows: Numbers) -> list[Chances]:
        """For each group, the chance of going from each of its places to each, by these rows."""
        graph, length = self._graph, self._length
        steps = [np.zeros((len(own), length, len(own), length)) for own in self._groups]
        states = np.concatenate([np.arange(size) for size in np.diff(graph.offsets)]).tolist()
        for transition, _, own, following in graph.links:
            for row, after in zip(own.tolist(), following.tolist(), strict=True):
                here, there = self._places.get(states[row]), self._places.get(after)
                if transition and here and there and here[0] == there[0]:
                    share = (rows[states[row]] == row) / self._leaves[row]
                    steps[here[0]][here[1], :, there[1]] += transition.matrix() * share[:, None]
        return [step.reshape(len(step) * length, -1) for step in steps]

    def carried_on(self, change: Chances, rows: Numbers, open_: Flags) -> Chances:
        """What one step's `change` adds up to if the decisions in `rows` are kept for ever.

        Only places that are `open_` change. A group with no sound solution keeps the one step.
        """
        total = change.copy()
        for own, step in zip(self._groups, self._within(rows), strict=True):
            live = np.flatnonzero(open_[own])
            equations = np.eye(len(live)) - step[np.ix_(live, live)]
            flat = change[own].ravel()
            with suppress(np.linalg.LinAlgError):
                both = np.stack([flat[live], np.ones(len(live))], axis=1)
                added, turns = np.linalg.solve(equations, both).T
                if ((turns > 0.5) & (turns < _MOST_TURNS)).all():
                    flat[live] = added
                    total[own] = flat.reshape(len(own), -1)
        return total
