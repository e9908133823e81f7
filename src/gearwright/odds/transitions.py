"""One turn as a map from progress to progress, which many rows of values go through at once."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from gearwright.dice.arrays import Chances, Numbers
from gearwright.dice.table import Call
from gearwright.odds.moves import Moves, moves_of, require_room
from gearwright.odds.race import Race, Turn

# A matrix product beats gathering once this share of the matrix is in use.
_DENSE_FROM = 1 / 24
_LONGEST_DENSE = 2_000


class Ways(NamedTuple):
    """The ways that a turn can go to one `carry`, from each progress that it can start at."""

    carry: Hashable
    stop: bool
    start: Numbers
    end: Numbers
    chance: Chances


class TurnWays:
    """The forward solver's moves, spelled out for each progress."""

    def __init__(self) -> None:
        self._moves: dict[tuple[Call[Turn], int, Hashable], Moves] = {}

    def of(self, race: Race, call: Call[Turn], carry: Hashable) -> Iterator[Ways]:
        goal = race.goal
        if (call, goal, carry) not in self._moves:
            found = moves_of(race._replace(turn=call, opening=(), carry=carry))[call]
            self._moves |= {(call, goal, state): found for state in found.states}
        moves = self._moves[call, goal, carry]
        own = moves.states[carry]
        for state, after, stop, least, chances in moves.shifts():
            if state == own:
                gains = np.flatnonzero(chances)
                require_room(3 * goal * len(gains))
                start = np.arange(goal).repeat(len(gains))
                end = np.maximum(start + np.tile(gains + least, goal), 0)
                yield Ways(after, stop, start, end, np.tile(chances[gains], goal))
        for one in moves.placed:
            if one.state == own:
                end = np.maximum(one.progress + one.gain, 0)
                yield Ways(one.carry, one.stop, one.progress, end, one.chance)


class Transition:
    """The chance of going from each progress to each other. `total` sums it by the start."""

    def __init__(self, start: Numbers, end: Numbers, chance: Chances, length: int) -> None:
        self.total: Chances = np.bincount(start, chance, length).astype(float, copy=False)
        self._matrix: Chances | None = None
        cells = length * length
        if length <= _LONGEST_DENSE and len(start) >= cells * _DENSE_FROM:
            flat = np.bincount(end * length + start, chance, cells).astype(float, copy=False)
            self._matrix = flat.reshape(length, length)
            self.cells, self.cost = cells, cells // 6
            return
        order = np.argsort(start, kind="stable")
        self._start, self._end, self._chance = start[order], end[order], chance[order]
        self._from, self._first = np.unique(self._start, return_index=True)
        self.cells, self.cost = 3 * len(start), 5 * len(start)

    def back(self, values: Chances) -> Chances:
        """For each row, the mean of its values at where the turn leads from each progress."""
        if self._matrix is not None:
            return values @ self._matrix
        means = np.zeros_like(values)
        for rows in self._batches(len(values)):
            weighted = values[rows, self._end] * self._chance
            means[rows, self._from] = np.add.reduceat(weighted, self._first, axis=1)
        return means

    def forward(self, mass: Chances) -> Chances:
        """For each row, where the turn takes its chances."""
        if self._matrix is not None:
            return mass @ self._matrix.T
        length = mass.shape[1]
        return np.array(
            [np.bincount(self._end, r[self._start] * self._chance, length) for r in mass]
        )

    def matrix(self) -> Chances:
        """By start, then by end."""
        return self._matrix.T if self._matrix is not None else self.forward(np.eye(len(self.total)))

    def _batches(self, rows: int) -> Iterator[slice]:
        # The products of all rows at once could be far larger than the values themselves.
        size = max(1, 500_000 // len(self._start))
        return (slice(first, first + size) for first in range(0, rows, size))
