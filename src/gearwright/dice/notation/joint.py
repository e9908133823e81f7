"""The chance of each total of a pool together with how often some faces came up.

Dice are dealt to one face after another: of those that are left, a binomial number show it. Given
the watched faces, the other dice are independent, so only their sum is needed.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from gearwright.core.errors import BadInput
from gearwright.dice.arrays import Chances, Flags, Numbers, np
from gearwright.dice.draws import TOLERANCE
from gearwright.dice.notation import limits
from gearwright.dice.notation.odds import (
    SMALLEST,
    binomial,
    convolution_cost,
    convolved,
    die_of,
    totals,
)
from gearwright.dice.notation.tree import Pool

# What it costs to make and sort one number of one row, in multiplications.
_CELL_COST = 250
_LEFT, _TOTAL, _COUNTS = 0, 1, 2


class Joint(NamedTuple):
    """A row for each different result. `counts[:, n]` belongs to the nth watched face."""

    totals: Numbers
    counts: Numbers
    chances: Chances


class Estimate(NamedTuple):
    """Upper bounds on the steps of the work budget, and on the rows held."""

    work: int
    rows: int


class _Rows(NamedTuple):
    """Each row of `cells` has the dice left to deal, the total so far, and the watched counts."""

    cells: Numbers
    chances: Chances

    def only(self, chosen: Flags) -> "_Rows":
        return _Rows(self.cells[chosen], self.chances[chosen])


class _Face(NamedTuple):
    """A face, or several that need not be told apart. `column` is 0 if it is not watched."""

    weight: int
    score: int
    column: int
    explodes: bool


@lru_cache(maxsize=256)
def _faces(pool: Pool, watched: tuple[int, ...]) -> tuple[_Face, ...]:
    """The faces that a die can end on, from the first to be kept to the last."""
    faces: list[_Face] = []
    columns = {face: _COUNTS + n for n, face in enumerate(dict.fromkeys(watched))}
    for face, score, weight in zip(*(column.tolist() for column in die_of(pool)), strict=True):
        this = _Face(weight, score, columns.get(face, 0), face in (pool.explodes or ()))
        if faces and faces[-1][1:] == this[1:]:
            this = this._replace(weight=weight + faces.pop().weight)
        faces.append(this)
    return tuple(faces[::-1] if pool.keep and pool.keep.highest else faces)


def joint(pool: Pool, watched: tuple[int, ...]) -> Joint:
    work, rows = estimate(pool, watched)
    for amount, most, what in ((rows, limits.ROWS, "results"), (work, limits.WORK, "steps")):
        if amount > most:
            raise BadInput(
                f"The odds of these dice are past the limit of {most:,} {what}. "
                "Use fewer dice, or count fewer of their faces."
            )
    # Only small answers are kept, which bounds the cache's memory.
    return (_joint if rows * (len(watched) + 2) > 50_000 else _remembered)(pool, watched)


def _joint(pool: Pool, watched: tuple[int, ...]) -> Joint:
    if not pool.count or not watched:
        values, chances = totals(pool)
        return Joint(values, np.zeros((len(values), len(watched)), np.int64), chances)
    different = list(dict.fromkeys(watched))
    start = _Rows(np.array([[pool.count, 0, *[0] * len(different)]]), np.ones(1))
    faces = _faces(pool, watched)
    if pool.keep:
        rows = _kept(start, faces, pool.count - pool.kept)
    else:
        # Each die of the pool ends on a face that does not explode, after any number that do.
        rows = _summed(start, [face for face in faces if not face.explodes])
        if pool.explodes:
            chances = _explosions(pool)
            cells = np.zeros((len(chances), start.cells.shape[1]), np.int64)
            cells[:, _LEFT] = np.arange(len(chances))
            added = _summed(_Rows(cells, chances), [face for face in faces if face.explodes])
            pairs = (rows.cells[:, None] + added.cells).reshape(-1, cells.shape[1])
            rows = _merged(_Rows(pairs, np.outer(rows.chances, added.chances).ravel()))
    columns = [_COUNTS + different.index(face) for face in watched]
    return Joint(rows.cells[:, _TOTAL].copy(), rows.cells[:, columns], rows.chances)


_remembered = lru_cache(maxsize=256)(_joint)


@lru_cache(maxsize=64)
def _explosions(pool: Pool) -> Chances:
    """The chance of each number of dice that explode: a negative binomial, with its tail cut."""
    again = len(pool.explodes or ()) / pool.sides
    added = np.arange(limits.most_added(pool) + 1)
    chances = binomial(pool.count - 1 + added, added, again) * (1 - again)
    return chances[: len(chances) - int(chances[::-1].cumsum().searchsorted(TOLERANCE / 100))]


def _spread(rows: _Rows, lengths: Numbers) -> tuple[_Rows, Numbers]:
    """Each row as many times as its length, and 0, 1, 2… along the copies of each."""
    along = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return _Rows(np.repeat(rows.cells, lengths, axis=0), np.repeat(rows.chances, lengths)), along


def _dealt(rows: _Rows, face: _Face, among: int, dropped: int = 0) -> _Rows:
    """Deal to one face, of faces that weigh `among`. The last `dropped` dice score nothing."""
    left = rows.cells[:, _LEFT]
    if face.weight == among:
        cells, chances, showing = rows.cells.copy(), rows.chances, left
    else:
        (cells, chances), showing = _spread(rows, left + 1)
        chances *= binomial(cells[:, _LEFT], showing, face.weight / among)
    cells[:, _TOTAL] += face.score * np.clip(cells[:, _LEFT] - dropped, 0, showing)
    cells[:, _LEFT] -= showing
    if face.column:
        cells[:, face.column] = showing
    return _Rows(cells, chances).only(chances > SMALLEST)


def _summed(rows: _Rows, faces: list[_Face]) -> _Rows:
    among = sum(face.weight for face in faces)
    for face in faces:
        if face.column:
            rows, among = _dealt(rows, face, among), among - face.weight
    if among:
        weights, scores = np.array([face[:2] for face in faces if not face.column]).T
        die, sums = np.bincount(scores - scores.min(), weights) / among, [np.ones(1)]
        for _ in range(rows.cells[:, _LEFT].max()):
            sums.append(convolved(sums[-1], die))
        lengths = np.array([len(chances) for chances in sums])
        (cells, chances), above = _spread(rows, lengths[rows.cells[:, _LEFT]])
        chances *= np.concatenate(sums)[(lengths.cumsum() - lengths)[cells[:, _LEFT]] + above]
        cells[:, _TOTAL] += cells[:, _LEFT] * scores.min() + above
        cells[:, _LEFT] = 0
        rows = _Rows(cells, chances)
    return _merged(rows)


def _kept(rows: _Rows, faces: tuple[_Face, ...], dropped: int) -> _Rows:
    """Deal from the best face down. Once the hand is full, only watched faces still matter."""
    among, done = sum(face.weight for face in faces), []
    for rank, face in enumerate(faces, 1):
        rows, among = _merged(_dealt(rows, face, among, dropped)), among - face.weight
        is_full = rows.cells[:, _LEFT] <= dropped
        full, rows, rest = rows.only(is_full), rows.only(~is_full), among
        for worse in faces[rank:]:
            if worse.column:
                full, rest = _dealt(full, worse, rest, dropped), rest - worse.weight
        full.cells[:, _LEFT] = 0
        done.append(_merged(full))
    return _merged(_Rows(*map(np.concatenate, zip(*done, strict=True))))


def _merged(rows: _Rows) -> _Rows:
    cells, chances = rows.only(rows.chances > SMALLEST)
    if not len(cells):
        return _Rows(cells, chances)
    order = np.lexsort(cells.T[::-1])
    cells = cells[order]
    (firsts,) = np.append(True, (cells[1:] != cells[:-1]).any(axis=1)).nonzero()
    return _Rows(cells[firsts], np.add.reduceat(chances[order], firsts))


@lru_cache(maxsize=1024)
def estimate(pool: Pool, watched: tuple[int, ...]) -> Estimate:
    if not pool.count or not watched:
        size = limits.pool_size(pool)
        return Estimate(size.work + 10 * limits.STEP_COST + 100 * size.totals, size.totals)
    faces = _faces(pool, watched)
    if pool.keep:
        steps, rows = 60 * len(faces) * (1 + len(watched)), _kept_rows(pool, faces)
        work = len(faces) ** 2 * 100
    else:
        steps = 60 * (1 + len(watched))
        work, rows = _summed_estimate(pool.count, [face for face in faces if not face.explodes], 0)
        if pool.explodes:
            exploding = [face for face in faces if face.explodes]
            more, added = _summed_estimate(len(_explosions(pool)), exploding, 1)
            work, rows = work + more, rows * added
    return Estimate(work + steps * limits.STEP_COST + rows * (len(watched) + 2) * _CELL_COST, rows)


def _summed_estimate(count: int, faces: list[_Face], or_fewer: int) -> Estimate:
    """For `count` dice or, if `or_fewer` is 1, for each number of dice up to it."""
    scores = [face.score for face in faces if not face.column]
    free = len(faces) - len(scores) + or_fewer
    if not scores:
        return Estimate(0, math.comb(count + free - 1, count))
    reach = max(scores) - min(scores)
    work = count * (6 * limits.STEP_COST + convolution_cost(count * reach // 2 + 1, reach + 1))
    work += 50 * reach * count**2
    if not free:
        return Estimate(work, count * reach + 1)
    return Estimate(work, math.comb(count + free, free) + reach * math.comb(count + free, free + 1))


def _kept_rows(pool: Pool, faces: tuple[_Face, ...]) -> int:
    """All the rows that are made, face by face."""
    rows, seen, later = 0, 0, sum(bool(face.column) for face in faces)
    least = most = faces[0].score
    short, dropped = max(0, pool.kept - 1), pool.count - pool.kept
    for rank, face in enumerate(faces):
        # Hands that are not yet full differ in their dice, their total and the counts so far.
        hands = math.comb(short + seen + 1, seen + 1) * (short * (most - least) + 1)
        hands = min(hands, math.comb(short + rank, short))
        least, most = min(least, face.score), max(most, face.score)
        seen, later = seen + bool(face.column), later - bool(face.column)
        rows += hands * (pool.count + 1 + math.comb(dropped + later + 1, later + 1))
    return rows
