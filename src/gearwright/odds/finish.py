"""How and when a race ends."""

import math
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass

from gearwright.core.forecast import ALMOST_CERTAIN, BARELY_POSSIBLE
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, np

# A cumulative chance this close to a percentile's share has reached it.
SLACK = 1e-12
# A race with no more than this chance left has ended.
SPENT = 1e-15
_MEDIAN, _P90 = 0.5, 0.9
_LONGEST = 1e307  # past this many turns, a search would leave the range of a float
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
    # The chance of needing more than 0, 1, 2... moves.
    unfinished: Chances
    mean: float = 0.0
    # Of the part in `by_move`: its chance, and its mean and deviation in turns.
    later: tuple[float, float, float] = (0.0, 0.0, 0.0)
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
    totals = np.add.reduce(np.concatenate([first, later]) if len(later) else first).tolist()
    # A copy by (target, turn, verdict), so that the other columns are not kept alive.
    by_turn = first[..., :count].swapaxes(0, 1).copy()
    no_moves, nothing = np.empty((0, count)), np.empty(0)
    finishes = []
    for total, turns in zip(totals, by_turn, strict=True):
        chances = {v: p for v, p in zip(verdicts, total, strict=False) if p > 0}
        never, tallies = total[-1], total[count:-1]
        finishes.append(
            Finish(verdicts, chances, never, tallies, turns, no_moves, moving, cut, nothing)
        )
    if len(first):
        time_turns(finishes, by_turn, complete=not len(later))
    if len(later):
        _time_moves(finishes, later[..., :count].copy())
    return finishes


def _ends(by_verdict: Chances) -> Chances:
    return by_verdict[..., 0] if by_verdict.shape[2] == 1 else by_verdict.sum(axis=2)


def time_turns(finishes: list[Finish], by_turn: Chances, *, complete: bool) -> None:
    """Set the means from chances by (target, turn, verdict), and the percentiles if `complete`."""
    ends = _ends(by_turn)
    means = ends.dot(np.arange(1.0, ends.shape[1] + 1)).tolist()
    ended = np.add.accumulate(ends, axis=1)
    medians = (ended >= _MEDIAN - SLACK).argmax(axis=1).tolist()
    lates = (ended >= _P90 - SLACK).argmax(axis=1).tolist()
    for finish, mean, median, late in zip(finishes, means, medians, lates, strict=True):
        finish.mean = mean
        if complete and not finish.never:
            finish.median, finish.p90 = median + 1.0, late + 1.0


def _time_moves(finishes: list[Finish], by_move: Chances) -> None:
    ends = _ends(by_move)
    unfinished = ends[::-1].cumsum(axis=0)[::-1]
    sizes = (unfinished > SPENT).sum(axis=0).tolist()
    numbers = np.arange(1.0, len(ends) + 1)
    moments = (
        unfinished[0].tolist(),
        numbers.dot(ends).tolist(),
        (numbers * numbers).dot(ends).tolist(),
    )
    for n, (finish, chance, moves, squares) in enumerate(zip(finishes, *moments, strict=True)):
        finish.by_move, finish.unfinished = by_move[: sizes[n], n], unfinished[: sizes[n], n]
        finish.mean += chance * len(finish.by_turn) + moves / finish.moving
        finish.later = _in_turns(chance, moves, squares, finish.moving)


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
    weights: Chances = np.exp(logs.cumsum(axis=-1, out=logs), out=logs)
    return weights


def add_percentiles(finishes: Iterable[Finish]) -> None:
    """Give a median and a 90th percentile to each that ends and lacks them, searching together."""
    lacking = [finish for finish in finishes if math.isnan(finish.median) and not finish.never]
    turns = iter(percentiles([(finish, share) for finish in lacking for share in (_MEDIAN, _P90)]))
    for finish in lacking:
        finish.median, finish.p90 = next(turns), next(turns)


def percentiles(wanted: Sequence[tuple[Finish, float]]) -> list[float]:
    """For each race and share, the fewest turns within which it ends with that chance."""
    turns = [0.0] * len(wanted)
    searches = []
    for n, (finish, share) in enumerate(wanted):
        later, mean, deviation = finish.later
        if (share >= 1 and finish.endless) or mean + deviation > _LONGEST:
            turns[n] = math.inf
        elif later > 1 - share + SLACK:
            searches.append(n)
        else:
            ended = finish.by_turn.sum(axis=1).cumsum()
            turns[n] = float(min(len(ended), int(ended.searchsorted(share - SLACK)) + 1))
    searches.sort(key=lambda n: len(wanted[n][0].unfinished))
    for start in range(0, len(searches), _BATCH):
        batch = searches[start : start + _BATCH]
        for n, found in zip(batch, _bisect([wanted[n] for n in batch]), strict=True):
            turns[n] = len(wanted[n][0].by_turn) + found
    return turns


class _Search:
    """The search for one percentile, which is more than `low` turns and at most `high`."""

    def __init__(self, finish: Finish, share: float) -> None:
        later, mean, deviation = finish.later
        self.finish, self.left = finish, 1 - share
        # Cantelli's inequality brackets any percentile by the mean and the deviation.
        spread = math.sqrt(later / self.left - 1)
        self.low = math.floor(max(1, mean - deviation / spread)) - 1
        self.high = math.ceil(min(mean + deviation * spread, 10 * _LONGEST)) + 1
        # The normal quantile, nearly, and then the skew of a negative binomial.
        above = self.left / later
        normal = 4.91 * ((1 - above) ** 0.14 - above**0.14)
        skew = (normal * normal - 1) * (2 / finish.moving - 1) / 6
        self.guess = math.floor(mean + normal * deviation + skew - 0.5)
        self.stride = 1 + int(deviation / 64)

    @property
    def done(self) -> bool:
        return self.high - self.low <= max(1, self.high * SLACK)

    def probes(self, count: int) -> list[int]:
        """Turns to try, in order. They are near the guess, and further apart each time."""
        low, high = self.low, self.high
        stride = max(1, min(self.stride, (high - low) // (count + 1)))
        self.stride *= count + 1
        first = min(self.guess - stride * ((count - 1) // 2), high - stride * count)
        first = max(first, low + stride)
        return [min(high, first + n * stride) for n in range(count)]

    def narrow(self, probes: list[int], unfinished: list[float]) -> None:
        for turns, rest in zip(probes, unfinished, strict=True):
            if rest <= self.left + SLACK:
                self.high = turns
                return
            self.low = turns


def _bisect(wanted: Sequence[tuple[Finish, float]]) -> list[float]:
    searches = [_Search(finish, share) for finish, share in wanted]
    waiting = searches
    while waiting := [search for search in waiting if not search.done]:
        size = len(waiting[-1].finish.unfinished)
        unfinished = np.zeros((len(waiting), size, 1))
        for row, search in enumerate(waiting):
            unfinished[row, : len(search.finish.unfinished), 0] = search.finish.unfinished
        # A small batch costs NumPy no more for several probes than for one.
        count = min(15, max(2, 2048 // unfinished.size))
        probes = [search.probes(count) for search in waiting]
        moving = np.array([[search.finish.moving] for search in waiting])
        rest = _binomial(np.array(probes, dtype=float), moving, size) @ unfinished
        for search, tried, left in zip(waiting, probes, rest[..., 0].tolist(), strict=True):
            search.narrow(tried, left)
    return [float(search.high) for search in searches]
