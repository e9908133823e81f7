"""Ways to push the chance of each (state, progress) forward. All give the same numbers."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from gearwright.dice.arrays import Chances, Flags
from gearwright.odds.moves import Edges, Moves

STEP_OVERHEAD = 20_000  # NumPy's fixed cost for one step, in multiplications
VERDICT_COST = 1_000
SHORT = 2_048  # past this much progress, only the stretch that holds any chance is stepped
_FEW_STATES = 128
_TURNS_AT_ONCE = 256
_EDGE_COST = 15
_SHIFT_OVERHEAD = 8_000
_DOT_OVERHEAD = 50  # for each number that NumPy convolves with a list of more than ten
_LEAP = 32
# Less chance than this is dropped from the ends of the stretch.
_NEGLIGIBLE, _VANISHING = 1e-24, 1e-230


class Track(NamedTuple):
    """What is stepped. Mass times `readout` is what the next turn adds to each column."""

    moves: Moves
    goal: int
    readout: Chances
    charge: Callable[[int], None]
    # Positions whose chance is read once, as never ending, and then dropped.
    stuck: Flags | None = None
    limited: bool = False

    def edges(self) -> Edges:
        start, end, chance = self.moves.edges(self.goal)
        going = end >= 0 if self.stuck is None else (end >= 0) & ~self.stuck.ravel()[start]
        return Edges(start[going], end[going], chance[going])


class Stepper(Protocol):
    def advance(self, mass: Chances, most: int, spent: float) -> tuple[Chances, Chances]:
        """A reading for each of 1 to `most` turns, and the mass after them.

        It may stop early, and does soon after no more than `spent` is left.
        """


def stepper(track: Track) -> Stepper:
    moves, goal = track.moves, track.goal
    if goal <= SHORT and moves.plain and track.stuck is None and len(moves.states) <= _FEW_STATES:
        if (gains := moves.only_gains) is not None:
            return _Band(track, gains)
        return _Whole(track, *_plain_step(moves, goal))
    kinds = len(moves.go) + len(moves.back) + len(moves.placed)
    if moves.edge_count(goal) * _EDGE_COST > (kinds + 4) * STEP_OVERHEAD:
        return _Stretch(track)
    start, end, chance = track.edges()

    def step(mass: Chances) -> Chances:
        return np.bincount(end, mass[start] * chance, len(mass)).astype(float, copy=False)

    return _Whole(track, step, len(start) * _EDGE_COST)


def convolved(values: Chances, gains: Chances) -> Chances:
    """`np.convolve`, by shifts if few of the gains are possible."""
    if _sparse(len(values), gains):
        result = np.zeros(len(values) + len(gains) - 1)
        for gain in np.flatnonzero(gains).tolist():
            result[gain : gain + len(values)] += gains[gain] * values
        return result
    return np.convolve(values, gains)


def convolving_cost(size: int, gains: Chances) -> int:
    by_shifts = int(np.count_nonzero(gains)) * (4 * size + _SHIFT_OVERHEAD)
    return min(by_shifts, size * (len(gains) + _DOT_OVERHEAD * (len(gains) > 10)))


def _sparse(size: int, gains: Chances) -> bool:
    return len(gains) > 10 and convolving_cost(size, gains) < size * (len(gains) + _DOT_OVERHEAD)


class _Whole:
    """Steps every position."""

    def __init__(self, track: Track, step: Callable[[Chances], Chances], cost: int) -> None:
        self.track, self.step = track, step
        self.ones = np.ones(len(track.readout))  # A product with these is quicker than a sum.
        self.cost = cost + track.readout.size + STEP_OVERHEAD

    def advance(self, mass: Chances, most: int, spent: float) -> tuple[Chances, Chances]:
        rows, step = [], self.step
        for taken in range(1, min(most, _TURNS_AT_ONCE, 8 + 2**21 // len(mass)) + 1):
            rows.append(mass)
            mass = step(mass)
            if taken % 8 == 0 and mass.dot(self.ones) <= spent:
                break
        self.track.charge(len(rows) * self.cost)
        return np.concatenate(rows).reshape(len(rows), -1) @ self.track.readout, mass


class _Band:
    """Steps one state, from the least progress that the turns so far allow up to the most."""

    def __init__(self, track: Track, gains: Chances) -> None:
        self.track, gains = track, gains[: track.goal]
        self.least = int((gains > 0).argmax())
        self.flipped = gains[self.least :][::-1].copy()

    def advance(self, mass: Chances, most: int, spent: float) -> tuple[Chances, Chances]:
        goal, readout, held = len(mass), self.track.readout, mass.nonzero()[0]
        first, last = held[[0, -1]].tolist() if len(held) else (0, 0)
        band, readings, stepped = mass[first : last + 1], [], 0
        for taken in range(1, min(most, _TURNS_AT_ONCE) + 1):
            readings.append(band.dot(readout[first : first + len(band)]))
            stepped += len(band)
            first = min(goal, first + self.least)
            band = np.correlate(band, self.flipped, "full")[: goal - first]
            if first == goal or (taken % 8 == 0 and band.sum() <= spent):
                break
        self.track.charge(stepped * (len(self.flipped) + readout.shape[1]) + taken * STEP_OVERHEAD)
        after = np.zeros(goal)
        after[first : first + len(band)] = band
        return np.array(readings), after


def _plain_step(moves: Moves, goal: int) -> tuple[Callable[[Chances], Chances], int]:
    """A function from the mass at each (state, progress) to that a turn later, and its cost."""
    count = len(moves.states)
    pairs = [(s, moves.states[carry], gains[:goal]) for (s, carry), gains in moves.go.items()]

    def convolve_each_pair(mass: Chances) -> Chances:
        rows, moved = mass.reshape(count, goal), np.zeros((count, goal))
        for state, after, gains in pairs:
            moved[after] += np.convolve(rows[state], gains)[:goal]
        return moved.ravel()

    width = max((len(gains) for *_, gains in pairs), default=1)
    each_pair = convolve_each_pair, len(pairs) * (goal * width + _SHIFT_OVERHEAD)
    if width * count * count > 2**21:
        return each_pair
    by_gain = np.zeros((width, count, count))
    for state, after, gains in pairs:
        by_gain[: len(gains), after, state] = gains
    used = [(int(gain), by_gain[gain]) for gain in np.flatnonzero(by_gain.any(axis=(1, 2)))]

    def multiply_each_gain(mass: Chances) -> Chances:
        rows, moved = mass.reshape(count, goal), np.zeros((count, goal))
        for gain, matrix in used:
            moved[:, gain:] += matrix @ rows[:, : goal - gain]
        return moved.ravel()

    if len(pairs) < len(used):
        return each_pair
    return multiply_each_gain, len(used) * goal * count * count


class _Stretch:
    """Steps only the stretch of progress that holds any chance, so a long race costs less."""

    def __init__(self, track: Track) -> None:
        self.track, moves, goal = track, track.moves, track.goal
        self.count, self.reach = len(moves.states), moves.reach
        self.readout = track.readout.reshape(self.count, goal, -1)
        self.shifts = []
        for state, carry, stop, least, gains in moves.shifts():
            used = np.flatnonzero(gains[: goal - least])
            if not stop and len(used):
                first, last = int(used[0]), int(used[-1])
                after = moves.states[carry]
                self.shifts.append((state, after, least + first, gains[first : last + 1]))
        self.placed = [one for one in moves.placed if not one.stop]
        ends = [n for *_, least, gains in self.shifts for n in (least, least + len(gains) - 1)]
        ends += [int(n) for one in self.placed for n in (one.gain.min(), one.gain.max())]
        self.least, self.most = min(ends, default=0), max(ends, default=0)
        self.behind = _NEGLIGIBLE if goal > SHORT and not track.limited else _VANISHING

    def advance(self, mass: Chances, most: int, spent: float) -> tuple[Chances, Chances]:
        first, rows = self._trimmed(0, mass.reshape(self.count, -1))
        readings: list[Chances] = []
        while len(readings) < min(most, _TURNS_AT_ONCE):
            here = self.readout[:, first : first + rows.shape[1]]
            reading = (rows[:, None] @ here).sum(axis=(0, 1))
            self.track.charge(here.size + 8 * rows.size + 6 * STEP_OVERHEAD)
            if self._can_leap(first, rows, most - len(readings)):
                readings += [reading] * _LEAP
                least, gains = self.leap
                self.track.charge(rows.size * len(gains) // 2)
                first, rows = first + least, np.convolve(rows[0], gains)[None]
            else:
                readings.append(reading)
                first, rows = self._step(first, rows)
            first, rows = self._trimmed(first, rows)
            if rows.sum() <= spent:
                break
        after = np.zeros((self.count, self.track.goal))
        after[:, first : first + rows.shape[1]] = rows
        return np.array(readings), after.ravel()

    def _can_leap(self, first: int, rows: Chances, turns: int) -> bool:
        """Whether the next turns are all alike, with neither 0 nor the nearest target in reach."""
        return (
            self.count == 1
            and turns >= _LEAP
            and first + _LEAP * self.least >= 0
            and first + rows.shape[1] + _LEAP * self.reach < self.clear
            and _LEAP * (self.most - self.least) < 2 * SHORT
        )

    @cached_property
    def clear(self) -> int:
        """The progress below which a turn ends nothing, and adds the same to every tally."""
        moves = self.track.moves
        stops = any(stop for _, _, stop, _, _ in moves.shifts())
        return 0 if stops or moves.placed or self.track.stuck is not None else self.track.goal

    @cached_property
    def leap(self) -> tuple[int, Chances]:
        """The least gain of that many turns together, and the chance of each from there up."""
        one, total = np.zeros(self.most - self.least + 1), np.ones(1)
        for *_, least, gains in self.shifts:
            one[least - self.least :][: len(gains)] += gains
        for _ in range(_LEAP):
            total = np.convolve(total, one)
        held = np.flatnonzero(total > self.behind)
        return _LEAP * self.least + int(held[0]), total[held[0] : held[-1] + 1]

    def _step(self, first: int, rows: Chances) -> tuple[int, Chances]:
        track, size = self.track, rows.shape[1]
        if track.stuck is not None:
            rows = rows * ~track.stuck[:, first : first + size]
        low = max(0, first + self.least)
        high = min(track.goal, max(low + 1, first + size + self.most))
        moved = np.zeros((self.count, max(0, high - low)))
        for state, after, least, gains in self.shifts:
            track.charge(convolving_cost(size, gains) + 4 * size + STEP_OVERHEAD)
            landed, at = convolved(rows[state], gains), first + least - low
            if at < 0:
                moved[after, 0] += landed[:-at].sum()
                landed, at = landed[-at:], 0
            room = moved[after, at : at + len(landed)]
            room += landed[: len(room)]
        for one in self.placed:
            some = slice(*np.searchsorted(one.progress, (first, first + size)))
            track.charge(3 * _EDGE_COST * int(some.stop - some.start) + 2 * STEP_OVERHEAD)
            lands = np.minimum(one.progress[some] + one.gain[some], high) - low
            chance = rows[one.state, one.progress[some] - first] * one.chance[some]
            room = moved[track.moves.states[one.carry]]
            room += np.bincount(lands.clip(0), chance, len(room))[: len(room)]
        return low, moved

    def _trimmed(self, first: int, rows: Chances) -> tuple[int, Chances]:
        held = rows[0] if self.count == 1 else rows.sum(axis=0)
        if not len(held) or held.max() <= self.behind:
            return 0, np.zeros((self.count, 1))
        start = int((held > self.behind).argmax())
        # Where setbacks hold the chance back, its thin front may be the only way to the target.
        held_back = self.least < 0 and (first + start == 0 or bool(self.placed))
        ahead = _VANISHING if held_back else self.behind
        end = len(held) - int((held[::-1] > ahead).argmax())
        return first + start, rows[:, start:end]


class Strides:
    """Steps many turns at once by a power of the whole matrix. For few positions and many turns."""

    MOST_POSITIONS = 600
    _DOUBLINGS = 10

    def __init__(self, track: Track) -> None:
        self.track, size = track, len(track.readout)
        start, end, chance = track.edges()
        power = np.bincount(start * size + end, chance, size * size).reshape(size, size)
        readouts = track.readout
        for _ in range(self._DOUBLINGS):
            track.charge(size * size * (size + readouts.shape[1]) // 4)
            readouts = np.hstack([readouts, power @ readouts])
            power = power @ power
        self.power, self.readouts = power, readouts

    def advance(self, mass: Chances, most: int, spent: float) -> tuple[Chances, Chances]:
        rows = [mass]
        while len(rows) <= min(64, max(1, most >> self._DOUBLINGS)) and rows[-1].sum() > spent:
            rows.append(rows[-1] @ self.power)
        self.track.charge(len(rows) * (self.power.size + self.readouts.size // 4 + STEP_OVERHEAD))
        readings = np.array(rows[:-1]) @ self.readouts
        return readings.reshape(-1, self.track.readout.shape[1]), rows[-1]
