"""The race solver. It pushes the chance of each (state, progress) forward a turn at a time."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from gearwright.core.errors import BadInput
from gearwright.core.work_budget import spend
from gearwright.dice.draws import Chances
from gearwright.odds.finish import Finish, percentiles
from gearwright.odds.moves import Moves, moves_of
from gearwright.odds.race import Race

MOST_WORK = 4_000_000_000
_STEP_OVERHEAD = 20_000  # NumPy's fixed cost for one step, in multiplications
_SPENT = 1e-15
_TARGETS_AT_ONCE = 64
_ROWS_AT_ONCE = 256


def solve(races: Sequence[Race]) -> list[Finish]:
    """Solve a batch. Races that differ only in their target share all of the stepping."""
    targets: dict[tuple[Any, ...], set[int]] = defaultdict(set)
    for race in races:
        targets[race[1:]].add(race.target)
    solved: dict[tuple[Any, ...], Finish] = {}
    for shared, wanted in targets.items():
        ordered = sorted(wanted)
        race = Race(ordered[-1], *shared)
        moves = moves_of([*race.opening, race.turn], race.carry)
        # With setbacks, the distance from 0 matters as well as the distance that is left.
        together = 1 if any(one.back for one in moves.values()) else _TARGETS_AT_ONCE
        for start in range(0, len(ordered), together):
            some = ordered[start : start + together]
            finishes = _Course(Race(some[-1], *shared), some, moves).finishes()
            solved.update(zip([(target, *shared) for target in some], finishes, strict=True))
    ending = [finish for finish in solved.values() if not finish.never]
    turns = iter(percentiles([(finish, share) for finish in ending for share in (0.5, 0.9)]))
    for finish in ending:
        finish.median, finish.p90 = next(turns), next(turns)
    return [solved[race] for race in races]


class _Course:
    """One race, run to the largest of several targets and read off at each of them.

    A reading has a column for each verdict, then one for each tally, then one for never ending.
    """

    def __init__(self, race: Race, targets: list[int], moves_by_turn: dict[Any, Moves]) -> None:
        self.moves = moves_by_turn
        start = race.progress if any(moves.back for moves in self.moves.values()) else 0
        self.race, self.length = race, start + race.target
        self.targets = [start + target for target in targets]
        self.states = self.moves[race.turn].states
        every = self.moves.values()
        self.reach = max(
            len(g) for moves in every for g in [*moves.go.values(), *moves.stop.values()]
        )
        self.tallies = max(len(tally) for moves in every for tally in moves.tallies.values())
        self.verdicts: dict[Hashable, int] = {}
        self.over = {carry: self._label(carry, 0, self.reach - 1) for carry in self.states}
        self.short = {carry: self._label(carry, -self.length, 0) for carry in self._limited()}
        stops = {carry for moves in every for _, carry in moves.stop}
        self.stopped = {c: self._label(c, -self.length, self.reach - 1) for c in stops}
        self.columns = len(self.verdicts) + self.tallies + 1
        self.mass = np.zeros(len(self.states) * self.length)
        self.mass[start] = 1
        self.work = 0

    def _limited(self) -> list[Hashable]:
        return [] if self.race.limit is None else list(self.states)

    def _label(self, carry: Hashable, least: int, past: int) -> dict[int, Chances]:
        """For each verdict's column, a mask of the surpluses that give it, from -length up."""
        masks: dict[int, Chances] = {}
        at = self.length + least
        for verdict, run in groupby([self.race.verdict(n, carry) for n in range(least, past)]):
            column = self.verdicts.setdefault(verdict, len(self.verdicts))
            if column not in masks:
                masks[column] = np.zeros(self.length + self.reach - 1)
            start, at = at, at + len(list(run))
            masks[column][start:at] = 1
        return masks

    def finishes(self) -> list[Finish]:
        race = self.race
        opening = race.opening[: race.limit]
        turns = [self._run(self.moves[call], len(list(run))) for call, run in groupby(opening)]
        steady, moving = self.moves[race.turn], 1.0
        later = np.zeros((0, len(self.targets), self.columns))
        if race.limit is not None:
            turns.append(self._run(steady, race.limit - len(opening)))
        else:
            stuck = steady.stuck()
            steady = steady.without(stuck)
            if not race.turn_by_turn:
                steady, moving = steady.without_idling()
            turns.append(self._run(steady, None, stuck))
            if moving < 1:
                later = turns.pop()
        first = np.concatenate(turns) if turns else later[:0]
        if race.limit is not None:
            first[-1] += (self.mass @ self._aligned(self._at_limit())).reshape(first[-1].shape)
        cut = race.limit is None and (moving < 1 or bool(self.mass.any()))
        finishes = _finishes(list(self.verdicts), first, later, moving, cut)
        for finish, target in zip(finishes, self.targets, strict=True):
            finish.soonest = self._soonest(target - self.length + race.target)
        return finishes

    def _soonest(self, target: int) -> float:
        if not all(moves.whole for moves in self.moves.values()):
            return 1
        steady = len(self.states) == len(self.moves) == 1 and self.reach > 1
        return target / (self.reach - 1) if steady else math.inf

    def _run(self, moves: Moves, turns: int | None, stuck: set[int] | None = None) -> Chances:
        """Step `turns` times, or until no chance is left. Gives a reading for each step."""
        step, cost = moves.stepper(self.length)
        readout = self._aligned(self._endings(moves, stuck or set()))
        if turns is None and moves.gains_one:
            return self._march(readout)
        readings: list[Chances] = []
        mass, rows, taken = self.mass, [], 0
        while taken != turns:
            rows.append(mass)
            mass = step(mass)
            taken += 1
            if taken % 8 == 0:
                if mass.sum() <= (_SPENT if turns is None else 0):
                    break
                self._charge(8 * (cost + readout.size + _STEP_OVERHEAD))
                if len(rows) == _ROWS_AT_ONCE:
                    readings.append(np.array(rows) @ readout)
                    rows = []
        readings.append(np.array(rows).reshape(len(rows), len(mass)) @ readout)
        self.mass = mass
        return np.concatenate(readings).reshape(taken, len(self.targets), self.columns)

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
        if self.work > MOST_WORK:
            raise BadInput(
                f"This forecast is past the limit of {MOST_WORK:,} steps of work. "
                "Use a smaller target."
            )

    def _endings(self, moves: Moves, stuck: set[int]) -> Chances:
        """What one turn from each (state, progress) adds to each column."""
        endings = np.zeros((len(self.states), self.length, self.columns))
        for pairs, masks in ((moves.go, self.over), (moves.stop, self.stopped)):
            for (state, carry), gains in pairs.items():
                for column, mask in masks[carry].items():
                    endings[state, :, column] += np.correlate(mask, gains)[: self.length]
        for (state, carry, stop), losses in moves.back.items():
            for column, mask in self.stopped[carry].items() if stop else ():
                for loss in np.flatnonzero(losses):
                    lands = (np.arange(self.length) - loss).clip(0)
                    endings[state, :, column] += losses[loss] * mask[lands]
        for state, tally in moves.tallies.items():
            if tally:
                endings[state, :, len(self.verdicts) :][:, : len(tally)] = tally
        for state in stuck:
            endings[state, :, -1] = 1
        return endings

    def _at_limit(self) -> Chances:
        endings = np.zeros((len(self.states), self.length, self.columns))
        for carry, masks in self.short.items():
            for column, mask in masks.items():
                endings[self.states[carry], :, column] = mask[: self.length]
        return endings

    def _aligned(self, endings: Chances) -> Chances:
        """The same for each target: only the distance that is left matters."""
        readout = np.zeros((len(self.states), self.length, len(self.targets), self.columns))
        for n, target in enumerate(self.targets):
            readout[:, :target, n] = endings[:, self.length - target :]
        return readout.reshape(len(self.mass), -1)


def _finishes(
    verdicts: list[Hashable], first: Chances, later: Chances, moving: float, cut: bool
) -> list[Finish]:
    count = len(verdicts)
    totals = (first.sum(axis=0) + later.sum(axis=0)).tolist()
    by_turn, by_move = first[..., :count], later[..., :count]
    ends = by_move.sum(axis=2)
    unfinished = np.cumsum(ends[::-1], axis=0)[::-1]
    sizes = np.count_nonzero(unfinished > _SPENT, axis=0).tolist()
    moments = (np.arange(1.0, len(later) + 1) ** [[0], [1], [2]] @ ends).T.tolist()
    means = (np.arange(1.0, len(first) + 1) @ by_turn.sum(axis=2)).tolist()
    finishes = []
    for n, (total, (chance, moves, squares)) in enumerate(zip(totals, moments, strict=True)):
        finishes.append(
            Finish(
                verdicts=verdicts,
                chances={v: p for v, p in zip(verdicts, total, strict=False) if p > 0},
                never=total[-1],
                tallies=total[count:-1],
                by_turn=by_turn[:, n],
                by_move=by_move[: sizes[n], n],
                moving=moving,
                endless=cut,
                mean=means[n] + chance * len(first) + moves / moving,
                later=_in_turns(chance, moves, squares, moving),
                unfinished=unfinished[: sizes[n], n],
            )
        )
    return finishes


def _in_turns(
    chance: float, moves: float, squares: float, moving: float
) -> tuple[float, float, float]:
    if not chance:
        return 0.0, 0.0, 0.0
    mean = moves / chance
    variance = max(0.0, mean * (1 - moving) + squares / chance - mean * mean)
    return chance, mean / moving, variance**0.5 / moving
