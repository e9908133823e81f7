"""How and when a race ends."""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

from gearwright.core.forecast import ALMOST_CERTAIN, BARELY_POSSIBLE
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, np

# A cumulative chance this close to a percentile's share has reached it.
SLACK = 1e-12
# A race with no more than this chance left has ended.
SPENT = 1e-15
_BATCH = 512
_WEIGHT_COST = 80


@dataclass(slots=True)
class Finish:
    """`by_turn[n, v]` is the chance that turn n + 1 ends the race with `verdicts[v]`.

    After those turns, `by_move[k, v]` is the chance of ending on the k + 1st turn that is not
    idle. A turn is not idle with the chance `moving`.
    """

    verdicts: list[Hashable]
    chances: dict[Hashable, float]
    never: float
    tallies: list[float]
    by_turn: Chances
    by_move: Chances
    moving: float
    # Whether it could go on for longer than any number of turns, however unlikely that is.
    endless: bool
    mean: float
    # Of the part in `by_move`: its chance, and its mean and deviation in turns.
    later: tuple[float, float, float]
    # The chance of needing more than 0, 1, 2... moves.
    unfinished: Chances
    # From this many turns on it may have reached its target, even if no float can show it.
    soonest: float = math.inf
    median: float = math.nan
    p90: float = math.nan

    def ended_by(self, turns: float, verdicts: Collection[Hashable]) -> float:
        """The chance of ending with one of `verdicts` within a whole number of turns."""
        wanted = np.array([verdict in verdicts for verdict in self.verdicts], dtype=float)
        opening = len(self.by_turn)
        chance = float((self.by_turn[: int(min(turns, opening))] @ wanted).sum())
        if turns > opening and len(self.by_move):
            chance += _ended_by(np.cumsum(self.by_move @ wanted), turns - opening, self.moving)
        certain = not self.endless and not self.never and not self.by_turn[int(turns) :].any()
        if certain and all(verdict in verdicts for verdict in self.chances):
            return 1.0
        if turns >= self.soonest and any(verdict in verdicts for verdict in self.chances):
            chance = max(chance, BARELY_POSSIBLE)
        return min(chance, ALMOST_CERTAIN)


def finishes_from(
    verdicts: list[Hashable], first: Chances, later: Chances, moving: float, cut: bool
) -> list[Finish]:
    """From readings by (turn, target, column), then by (move, target, column)."""
    count = len(verdicts)
    totals = (first.sum(axis=0) + later.sum(axis=0) if len(first) else later.sum(axis=0)).tolist()
    by_turn, by_move = first[..., :count], later[..., :count]
    ends = later[..., 0] if count == 1 else by_move.sum(axis=2)
    unfinished = ends[::-1].cumsum(axis=0)[::-1]
    sizes = (unfinished > SPENT).sum(axis=0).tolist()
    numbers = np.arange(1.0, len(later) + 1)
    moments = zip(
        ends.sum(axis=0).tolist(),
        (numbers @ ends).tolist(),
        (numbers**2 @ ends).tolist(),
        strict=True,
    )
    means = [0.0] * len(totals)
    if len(first):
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


def _ended_by(ended: Chances, turns: float, moving: float) -> float:
    # Summing what has ended keeps a tiny chance tiny, where one minus the rest would lose it.
    moves = int(min(turns, 2 * len(ended) + 200))
    weights = _binomial(np.array(float(turns)), np.array(moving), moves + 1)
    beyond = 1 - weights.sum() if turns > moves and turns * moving > len(ended) else 0.0
    reached = ended[np.minimum(np.arange(moves), len(ended) - 1)]
    return float(weights[1:] @ reached + max(0.0, beyond) * ended[-1])


def _binomial(turns: Chances, moving: Chances, size: int) -> Chances:
    """The chance of 0 to size - 1 moves in so many turns, along a new last axis."""
    spend(turns.size * size * _WEIGHT_COST)
    moves = np.arange(size, dtype=float)
    ratios = (turns[..., None] + 1 - moves) * (moving / (1 - moving))[..., None]
    ratios[..., 1:] /= moves[1:]
    logs = np.log(np.maximum(ratios, 1e-300, out=ratios), out=ratios)
    logs[..., 0] = turns * np.log1p(-moving)
    weights: Chances = np.exp(np.cumsum(logs, axis=-1, out=logs), out=logs)
    return weights


def percentiles(wanted: Sequence[tuple[Finish, float]]) -> list[float]:
    """For each race and share, the fewest turns within which it ends with that chance."""
    turns = [0.0] * len(wanted)
    searches = []
    for n, (finish, share) in enumerate(wanted):
        if finish.later[0] > 1 - share + SLACK:
            searches.append(n)
        else:
            ended = np.cumsum(finish.by_turn.sum(axis=1))
            turns[n] = float(min(len(ended), int(np.searchsorted(ended, share - SLACK)) + 1))
    searches.sort(key=lambda n: len(wanted[n][0].unfinished))
    for start in range(0, len(searches), _BATCH):
        batch = searches[start : start + _BATCH]
        for n, found in zip(batch, _bisect([wanted[n] for n in batch]), strict=True):
            turns[n] = len(wanted[n][0].by_turn) + found
    return turns


def _bisect(wanted: Sequence[tuple[Finish, float]]) -> list[float]:
    size = len(wanted[-1][0].unfinished)
    unfinished = np.zeros((len(wanted), size, 1))
    for row, (finish, _) in enumerate(wanted):
        unfinished[row, : len(finish.unfinished), 0] = finish.unfinished
    facts = np.array([(*finish.later, finish.moving, 1 - share) for finish, share in wanted])
    later, mean, deviation, moving, left = facts.T
    # Cantelli's inequality brackets any percentile by the mean and the deviation.
    spread = np.sqrt(later / left - 1)
    low = np.maximum(0, np.floor(mean - deviation / spread) - 1)
    high = np.ceil(mean + deviation * spread) + 1
    # A small batch costs NumPy no more for several probes than for one.
    probes = min(15, max(1, 2048 // unfinished.size))
    cuts = np.arange(1, probes + 1) / (probes + 1)
    while len(rows := np.flatnonzero(high - low > np.maximum(1, high * SLACK))):
        below, above = low[rows, None], high[rows, None]
        turns = np.maximum(below + 1, np.floor(below + (above - below) * cuts))
        rest = (_binomial(turns, moving[rows, None], size) @ unfinished[rows])[..., 0]
        enough = rest <= left[rows, None] + SLACK
        high[rows] = np.where(enough, turns, above).min(axis=1)
        low[rows] = np.where(enough, below, turns).max(axis=1)
    found: list[float] = high.tolist()
    return found
