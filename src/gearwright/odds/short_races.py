"""The commonest race, solved many turns at a time: one state, a near target, and frequent gains.

Its cost would otherwise be nearly all NumPy's fixed cost for each call. It is sure to end so soon
that idle turns cost less to step than to count, and percentiles are then read off with no search.
"""

from collections.abc import Hashable
from itertools import pairwise

import numpy as np

from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances
from gearwright.odds.finish import SPENT, Finish, time_turns
from gearwright.odds.moves import Moves
from gearwright.odds.race import Race
from gearwright.odds.stepping import STEP_OVERHEAD, VERDICT_COST

NEAR = 128
_OFTEN = 0.2  # the least chance that a turn gains anything
_MOST_COLUMNS = 256
_BLOCK = 16


def short_finishes(race: Race, targets: list[int], moves: Moves) -> list[Finish] | None:
    """A finish for each target, of which the race's own is the last. None if it is not short."""
    gains = moves.only_gains
    if gains is None or moves.stop or race.opening or race.limit is not None:
        return None
    if race.target > NEAR or 1 - gains[0] < _OFTEN:
        return None
    spend(VERDICT_COST * len(gains))
    surpluses: dict[Hashable, list[int]] = {}
    for surplus in range(len(gains) - 1):
        surpluses.setdefault(race.verdict(surplus, race.carry), []).append(surplus)
    verdicts = list(surpluses)
    if len(verdicts) * len(targets) > _MOST_COLUMNS:
        return None
    readings, cut = _run_out(gains, _readout(gains, list(surpluses.values()), targets))
    by_turn = readings.reshape(-1, len(targets), len(verdicts)).swapaxes(0, 1).copy()
    no_moves, nothing = np.empty((0, len(verdicts))), np.empty(0)
    endless, finishes = cut or bool(gains[0]), []
    for turns, totals in zip(by_turn, np.add.reduce(by_turn, axis=1).tolist(), strict=True):
        chances = {verdict: p for verdict, p in zip(verdicts, totals, strict=True) if p > 0}
        finishes.append(Finish(verdicts, chances, 0.0, [], turns, no_moves, 1.0, endless, nothing))
    time_turns(finishes, by_turn, complete=True)
    each_turn = moves.tallies[0].tolist()
    for finish, target in zip(finishes, targets, strict=True):
        finish.tallies = [tally * finish.mean for tally in each_turn]
        finish.soonest = target / (len(gains) - 1) if moves.whole else 1
    return finishes


def _readout(gains: Chances, surpluses: list[list[int]], targets: list[int]) -> Chances:
    """From each progress, the chance that one turn ends at each (target, verdict), and then a 1."""
    goal, count = targets[-1], len(surpluses)
    padded = np.zeros(goal + len(gains) - 2)
    padded[: len(gains) - 1] = gains[1:]
    endings = np.empty((goal, count))
    for column, some in enumerate(surpluses):
        mask = np.zeros(len(gains) - 1)
        mask.put(some, 1)
        endings[::-1, column] = np.correlate(padded, mask)
    readout = np.zeros((goal, len(targets) * count + 1))
    readout[:, -1] = 1
    for n, target in enumerate(targets):
        readout[:target, n * count : (n + 1) * count] = endings[goal - target :]
    return readout


def _run_out(gains: Chances, readout: Chances) -> tuple[Chances, bool]:
    """The endings of each turn until no chance worth counting is left, and whether any is left.

    One product gives both the readings of a block of turns and the readout of the block after it.
    The readout's last column thereby becomes the chance of being unfinished, from each progress.
    """
    goal = len(readout)
    matrix = np.zeros((goal + _BLOCK + 1, goal))
    adding, masses = matrix[:goal], matrix[goal:]
    adding[:] = _adding(gains[:goal], goal)
    masses[0, 0] = 1
    for before, after in pairwise(masses):
        before.dot(adding, after)
    adding[:] = _adding(masses[_BLOCK], goal)
    blocks = []
    while readout[0, -1] > SPENT:
        product = matrix.dot(readout)
        readout = product[:goal]
        blocks.append(product[goal:-1, :-1].copy())
    spend((len(blocks) + 4) * (matrix.size * readout.shape[1] // 4 + STEP_OVERHEAD))
    return np.concatenate(blocks), bool(readout[0, -1])


def _adding(gains: Chances, goal: int) -> Chances:
    """The matrix that adds a gain to the progress: row n holds `gains` from column n on."""
    padded = np.zeros(2 * goal)
    padded[goal : goal + len(gains)] = gains
    size = padded.itemsize
    return np.ndarray((goal, goal), float, padded, goal * size, (-size, size))
