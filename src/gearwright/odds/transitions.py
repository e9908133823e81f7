"""One turn as a map from progress to progress, which many rows of values go through at once."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from gearwright.dice.arrays import Chances, Flags, Numbers
from gearwright.dice.table import Call
from gearwright.odds.moves import Moves, moves_of
from gearwright.odds.race import Race, Turn

# A matrix product beats gathering once this share of the matrix is in use.
_DENSE_FROM = 1 / 24
_LONGEST_DENSE = 2_000
# More ways than this are not spelled out for each progress.
_MOST_SPELLED = 100_000


class Ways(NamedTuple):
    """The ways that a turn can go to one `carry`, from each progress that it can start at."""

    carry: Hashable
    stop: bool
    start: Numbers
    end: Numbers
    chance: Chances

    def moving(self) -> "Ways":
        """Without the ways that leave the progress as it was."""
        kept = self.start != self.end
        return Ways(self.carry, self.stop, self.start[kept], self.end[kept], self.chance[kept])

    def endings(self, goal: int, length: int) -> tuple[Numbers, Callable[[Flags], Chances]]:
        """Where it can end the race, and the chance from each progress of some of those."""
        over = (self.end >= goal) | self.stop
        ends, which = np.unique(self.end[over], return_inverse=True)
        start, chance = self.start[over], self.chance[over]
        return ends, lambda some: np.bincount(start, chance * some[which], length).astype(float)

    def onward(self, goal: int) -> tuple[Numbers, Numbers, Chances]:
        kept = (self.end < goal) & (not self.stop)
        return self.start[kept], self.end[kept], self.chance[kept]


class Band(NamedTuple):
    """Very many such ways, which are alike at every progress: the chance of each gain."""

    carry: Hashable
    stop: bool
    least: int
    chances: Chances

    def moving(self) -> "Band":
        gains = np.arange(len(self.chances)) + self.least
        return self._replace(chances=np.where(gains == 0, 0, self.chances))

    def landings(self, goal: int) -> Numbers:
        """Each progress that it can lead to. Its chances slide along these, a step a start."""
        return np.maximum(np.arange(goal + len(self.chances) - 1) + self.least, 0)

    def endings(self, goal: int, length: int) -> tuple[Numbers, Callable[[Flags], Chances]]:
        over = ((landings := self.landings(goal)) >= goal) | self.stop
        ends, which = np.unique(landings[over], return_inverse=True)

        def chance_of(some: Flags) -> Chances:
            wanted = np.zeros(len(landings))
            wanted[over] = some[which]
            return np.pad(np.correlate(wanted, self.chances), (0, length - goal))

        return ends, chance_of


class TurnWays:
    """The forward solver's moves, from one carry at a time."""

    def __init__(self) -> None:
        self._moves: dict[tuple[Call[Turn], int, Hashable], Moves] = {}

    def of(self, race: Race, call: Call[Turn], carry: Hashable) -> Iterator[Ways | Band]:
        goal = race.goal
        if (call, goal, carry) not in self._moves:
            found = moves_of(race._replace(turn=call, opening=(), carry=carry))[call]
            self._moves |= {(call, goal, state): found for state in found.states}
        moves = self._moves[call, goal, carry]
        own = moves.states[carry]
        for state, after, stop, least, chances in moves.shifts():
            gains = np.flatnonzero(chances) if state == own else np.zeros(0, int)
            if goal * len(gains) > _MOST_SPELLED:
                first, past = int(gains[0]), int(gains[-1]) + 1
                yield Band(after, stop, least + first, chances[first:past])
            elif len(gains):
                start = np.arange(goal).repeat(len(gains))
                end = np.maximum(start + np.tile(gains + least, goal), 0)
                yield Ways(after, stop, start, end, np.tile(chances[gains], goal))
        for one in moves.placed:
            if one.state == own:
                end = np.maximum(one.progress + one.gain, 0)
                yield Ways(one.carry, one.stop, one.progress, end, one.chance)


class Transition:
    """The chance of going from each progress to each other. `total` sums it by the start.

    It holds so many `cells`, and a row takes `cost` steps of work to go through it.
    """

    total: Chances
    cells: int
    cost: int

    def back(self, values: Chances) -> Chances:
        """For each row, the mean of its values at where the turn leads from each progress."""
        raise NotImplementedError

    def forward(self, mass: Chances) -> Chances:
        """For each row, where the turn takes its chances."""
        raise NotImplementedError

    def matrix(self) -> Chances:
        """By start, then by end."""
        return self.forward(np.eye(len(self.total)))


class Sliding(Transition):
    def __init__(self, band: Band, goal: int, length: int) -> None:
        self._goal, self._chances, self._landings = goal, band.chances, band.landings(goal)
        self._short = self._landings[self._landings < goal]
        self.total = self.back(np.ones((1, length)))[0]
        self.cells, self.cost = 2 * len(self._landings), goal * (20 + len(band.chances) // 4)

    def back(self, values: Chances) -> Chances:
        means, ahead = np.zeros_like(values), np.zeros(len(self._landings))
        for row, mean in zip(values, means, strict=True):
            ahead[: len(self._short)] = row[self._short]
            mean[: self._goal] = np.correlate(ahead, self._chances)
        return means

    def forward(self, mass: Chances) -> Chances:
        spread = (np.convolve(row[: self._goal], self._chances) for row in mass)
        short, length = self._short, mass.shape[1]
        return np.array([np.bincount(short, one[: len(short)], length) for one in spread], float)


class Listed(Transition):
    def __init__(self, start: Numbers, end: Numbers, chance: Chances, length: int) -> None:
        self.total = np.bincount(start, chance, length).astype(float, copy=False)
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
        if self._matrix is not None:
            return values @ self._matrix
        means = np.zeros_like(values)
        for rows in self._batches(len(values)):
            weighted = values[rows, self._end] * self._chance
            means[rows, self._from] = np.add.reduceat(weighted, self._first, axis=1)
        return means

    def forward(self, mass: Chances) -> Chances:
        if self._matrix is not None:
            return mass @ self._matrix.T
        length = mass.shape[1]
        return np.array(
            [np.bincount(self._end, r[self._start] * self._chance, length) for r in mass]
        )

    def matrix(self) -> Chances:
        return super().matrix() if self._matrix is None else self._matrix.T

    def _batches(self, rows: int) -> Iterator[slice]:
        # The products of all rows at once could be far larger than the values themselves.
        size = max(1, 500_000 // len(self._start))
        return (slice(first, first + size) for first in range(0, rows, size))
