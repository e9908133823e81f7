"""The race solver. It pushes the chance of each (state, progress) forward a turn at a time."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from gearwright.core import limits
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, Flags
from gearwright.dice.table import Call
from gearwright.odds.dead_ends import dead_ends, stuck_states
from gearwright.odds.finish import SPENT, Finish, add_percentiles, finishes_from
from gearwright.odds.moves import MOST_CELLS, Moves, moves_of, require_room, require_time
from gearwright.odds.race import Race, Turn
from gearwright.odds.short_races import NEAR, short_finishes
from gearwright.odds.slow import Settling
from gearwright.odds.stepping import (
    SHORT,
    VERDICT_COST,
    Strides,
    Track,
    convolved,
    convolving_cost,
    stepper,
)

MOST_WORK = limits.RACE_WORK
_TARGETS_AT_ONCE = 64
_FIRST_LOOK = 256  # after this many turns, and each time they double, a race may have settled
_SLOW = 2_048


def solve(races: Sequence[Race]) -> list[Finish]:
    """Solve a batch. Races that differ only in their target share all of the stepping."""
    alike: dict[tuple[Any, ...], dict[int, Any]] = defaultdict(dict)
    groups = [alike[race[1:]] for race in races]
    for race, by_target in zip(races, groups, strict=True):
        by_target[race.target] = None
    for shared, by_target in alike.items():
        targets = sorted(by_target)
        finishes = _at_each(targets, Race(targets[-1], *shared))
        by_target.update(zip(targets, finishes, strict=True))
    add_percentiles(finish for by_target in alike.values() for finish in by_target.values())
    return [by_target[race.target] for race, by_target in zip(races, groups, strict=True)]


class _Slow(Exception):
    """The race is slow in a way that is solved for one target at a time, and turn by turn."""


def _at_each(targets: list[int], race: Race) -> Iterator[Finish]:
    moves = moves_of(race)
    placed = any(one.placed for one in moves.values())
    together, plain = 1, all(one.plain for one in moves.values())
    if plain and race.target <= SHORT:
        room = MOST_CELLS // (32 * race.target * len(moves[race.turn].states))
        together = max(1, min(_TARGETS_AT_ONCE, room))
    for start in range(0, len(targets), together):
        some = targets[start : start + together]
        this = race if some[-1] == race.target else race._replace(target=some[-1])
        own = moves_of(this) if placed and this is not race else moves
        if plain and len(some) == 1 and this.target > NEAR:
            this, own = _in_largest_units(this, own)
            some = [this.target]
        if finishes := short_finishes(this, some, own[race.turn]):
            yield from finishes
            continue
        try:
            yield from _Course(this, some, own).finishes(skip_idle=not race.turn_by_turn)
        except _Slow:
            for target in some:
                alone = _Course(this._replace(target=target), [target], own)
                yield from alone.finishes(skip_idle=False)


def _joined(readings: list[Chances]) -> Chances:
    return readings[0] if len(readings) == 1 else np.concatenate(readings)


def _in_largest_units(
    race: Race, moves: dict[Call[Turn], Moves]
) -> tuple[Race, dict[Call[Turn], Moves]]:
    """A shorter race with the same endings, if every gain is a multiple of one number."""
    unit = math.gcd(*(one.unit for one in moves.values()))
    if unit < 2:
        return race, moves
    spare = -race.target % unit
    shorter = race._replace(
        target=(race.target + spare) // unit,
        verdict=lambda surplus, carry: race.verdict(surplus * unit + spare, carry),
    )
    return shorter, {call: one.in_units_of(unit) for call, one in moves.items()}


class _Course:
    """One race, run to the largest of several targets and read off at each of them.

    A reading has a column for each verdict, then one for each tally, then one for never ending.
    """

    def __init__(self, race: Race, targets: list[int], moves: dict[Call[Turn], Moves]) -> None:
        self.race, self.targets, self.moves, self.work = race, targets, moves, 0
        every = moves.values()
        self.start = 0 if all(one.plain for one in every) else race.progress
        self.length = self.start + race.target
        self.states = moves[race.turn].states
        self.reach = max(one.reach for one in every)
        self.tallies = max(tally.shape[-1] for one in every for tally in one.tallies.values())
        self.verdicts: dict[Hashable, int] = {}
        stops = {carry: None for one in every for _, carry, stop, _, _ in one.shifts() if stop}
        stops |= {way.carry: None for one in every for way in one.placed if way.stop}
        limited = [] if race.limit is None else list(self.states)
        self.cells = 0
        require_room(len(self.states) * self.length * (self.tallies + 2))
        asked = len(self.states) * self.reach + len(limited) * self.length
        self._charge(VERDICT_COST * (asked + len(stops) * (self.length + self.reach)))
        self.over = {carry: self._label(carry, 0, self.reach - 1) for carry in self.states}
        self.short = {carry: self._label(carry, -self.length, 0) for carry in limited}
        self.stopped = {c: self._label(c, -self.length, self.reach - 1) for c in stops}
        self.columns = len(self.verdicts) + self.tallies + 1
        require_room(len(self.states) * self.length * self.columns)
        self.mass = np.zeros(len(self.states) * self.length)
        self.mass[self.start] = 1

    def _label(self, carry: Hashable, least: int, past: int) -> dict[int, Chances]:
        """For each verdict's column, a mask of the surpluses that give it, from -length up."""
        masks: dict[int, Chances] = {}
        at = self.length + least
        for verdict, run in groupby([self.race.verdict(n, carry) for n in range(least, past)]):
            column = self.verdicts.setdefault(verdict, len(self.verdicts))
            if column not in masks:
                self.cells += self.length + self.reach
                require_room(self.cells)
                masks[column] = np.zeros(self.length + self.reach - 1)
            start, at = at, at + len(list(run))
            masks[column][start:at] = 1
        return masks

    def finishes(self, *, skip_idle: bool) -> list[Finish]:
        race = self.race
        opening = race.opening[: race.limit]
        turns = []
        for call, run in groupby(opening):
            turns.append(self._run(self._track(self.moves[call]), len(list(run))))
        steady, moving, idles = self.moves[race.turn], 1.0, False
        later = np.zeros((0, len(self.targets), self.columns))
        if race.limit is not None:
            turns.append(self._run(self._track(steady), race.limit - len(opening)))
        else:
            steady, stuck = self._without_dead_ends(steady)
            idles = (gains := steady.only_gains) is not None and bool(gains[0])
            if skip_idle:
                steady, moving = steady.without_idling()
            track = self._track(steady, stuck)
            readings, rate = self._run_out(track, moving)
            if moving < 1:
                later = readings
            else:
                turns.append(readings)
            if rate:
                later, moving = (self.mass @ track.readout / rate)[None, None], rate
        first = _joined(turns) if turns else later[:0]
        if race.limit is not None:
            first[-1] += (self.mass @ self._aligned(self._at_limit())).reshape(first[-1].shape)
        cut = race.limit is None and (moving < 1 or idles or bool(self.mass.any()))
        finishes = finishes_from(list(self.verdicts), first, later, moving, cut)
        for finish, soonest in zip(finishes, self._soonest(), strict=True):
            finish.soonest = soonest
        return finishes

    def _without_dead_ends(self, moves: Moves) -> tuple[Moves, Flags | None]:
        if not moves.plain:
            stuck = dead_ends(moves, self.length, self._charge)
            states = set() if stuck is None else set(np.flatnonzero(stuck.all(axis=1)).tolist())
            return moves.without(states), stuck
        # Without setbacks, chance that cannot end runs into a state that gains nothing.
        if not (states := stuck_states(moves)):
            return moves, None
        stuck = np.zeros((len(self.states), self.length), dtype=bool)
        stuck[list(states)] = True
        return moves.without(states), stuck

    def _soonest(self) -> list[float]:
        if not all(moves.whole for moves in self.moves.values()):
            return [1] * len(self.targets)
        steady = len(self.states) == len(self.moves) == 1 and self.reach > 1
        alike = steady and not self.moves[self.race.turn].placed
        return [target / (self.reach - 1) if alike else math.inf for target in self.targets]

    def _track(self, moves: Moves, stuck: Flags | None = None) -> Track:
        readout = self._aligned(self._endings(moves, stuck))
        if stuck is not None and np.array_equal(stuck.any(axis=1), stuck.all(axis=1)):
            stuck = None  # Whole states have no moves left, so their chance drops by itself.
        return Track(moves, self.length, readout, self._charge, stuck, self.race.limit is not None)

    def _shaped(self, readings: list[Chances]) -> Chances:
        return _joined(readings).reshape(-1, len(self.targets), self.columns)

    def _run(self, track: Track, turns: int) -> Chances:
        """Step `turns` times, or until no chance is left. Gives a reading for each step."""
        steps, readings = stepper(track), [track.readout[:0]]
        while turns and self.mass.any():
            some, self.mass = steps.advance(self.mass, turns, 0)
            readings.append(some)
            turns -= len(some)
        return self._shaped(readings)

    def _run_out(self, track: Track, moving: float) -> tuple[Chances, float | None]:
        """Step until no chance is left, or until the same share of it ends in every turn.

        Gives a reading for each step, and that share.
        """
        if track.moves.gains_one:
            return self._march(track.readout), None
        steps, readings, settling = stepper(track), [], None
        alone = moving == 1 and len(self.targets) == 1
        few = len(self.mass) <= Strides.MOST_POSITIONS and moving > 0.02
        taken, look = 0, _FIRST_LOOK
        while True:
            some, self.mass = steps.advance(self.mass, look - taken, SPENT)
            readings.append(some)
            taken += len(some)
            if self.mass.sum() <= SPENT:
                return self._shaped(readings), None
            require_room(taken * track.readout.shape[1])
            if taken < look:
                continue
            look *= 2
            if self.race.turn_by_turn:
                continue
            settling = settling or self._settling(track)
            rate = settling.ending_rate(self.mass, taken, steps)
            if alone and rate:
                return self._shaped(readings), rate
            if not alone and ((rate or 1) < 1e-3 or (few and taken == _SLOW)):
                raise _Slow
            if few and taken == _SLOW:
                steps = Strides(track)

    def _settling(self, track: Track) -> Settling:
        ends = np.ones(self.columns)
        ends[len(self.verdicts) : -1] = 0
        return Settling(track.readout[:, -self.columns :], ends)

    def _march(self, readout: Chances) -> Chances:
        """Moves that always gain one only shift the chances along, so they need no stepping."""
        readings = np.zeros_like(readout)
        for progress in np.flatnonzero(self.mass):
            readings[: self.length - progress] += self.mass[progress] * readout[progress:]
        self.mass = np.zeros_like(self.mass)
        return readings.reshape(self.length, len(self.targets), self.columns)

    def _charge(self, work: int) -> None:
        spend(work)
        self.work += work
        require_time(self.work, "Use a smaller target.")

    def _endings(self, moves: Moves, stuck: Flags | None) -> Chances:
        """What one turn from each (state, progress) adds to each column."""
        length = self.length
        endings = np.zeros((len(self.states), length, self.columns))
        self._charge(4 * endings.size)
        for state, carry, stop, least, gains in moves.shifts():
            # Without a stop, only progress within one gain of the target can end.
            first = 0 if stop else max(0, length - least - len(gains) + 1)
            for column, mask in (self.stopped if stop else self.over)[carry].items():
                if first < length:
                    endings[state, first:, column] += self._landing(mask, first, least, gains)
        for state, carry, stop, progress, gain, chance in moves.placed:
            for column, mask in (self.stopped if stop else self.over)[carry].items():
                ending = chance * mask[progress + gain]
                endings[state, :, column] += np.bincount(progress, ending, length)
        for state, tally in moves.tallies.items():
            endings[state, :, len(self.verdicts) :][:, : tally.shape[-1]] = tally
        if stuck is not None:
            endings[stuck, -1] = 1
        return endings

    def _landing(self, mask: Chances, first: int, least: int, gains: Chances) -> Chances:
        """From each progress from `first` on, the chance of landing on the mask."""
        size = self.length - first
        if least < 0:
            mask = np.concatenate([np.full(-least, mask[0]), mask])
        mask = mask[first : self.length + len(gains) - 1]
        if size * len(gains) < 2**20:
            return np.correlate(mask, gains)
        self._charge(convolving_cost(len(mask), gains))
        return convolved(mask, gains[::-1])[len(gains) - 1 :][:size]

    def _at_limit(self) -> Chances:
        endings = np.zeros((len(self.states), self.length, self.columns))
        for carry, masks in self.short.items():
            for column, mask in masks.items():
                endings[self.states[carry], :, column] = mask[: self.length]
        return endings

    def _aligned(self, endings: Chances) -> Chances:
        """The same for each target: only the distance that is left matters."""
        if len(self.targets) == 1:
            return endings.reshape(len(self.mass), -1)
        readout = np.zeros((len(self.states), self.length, len(self.targets), self.columns))
        for n, target in enumerate(self.targets):
            readout[:, :target, n] = endings[:, self.length - target :]
        return readout.reshape(len(self.mass), -1)
