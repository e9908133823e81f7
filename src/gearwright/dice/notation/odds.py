"""The chance of every total. Chances are only multiplied and added, so tiny ones stay true."""

import math
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gearwright.dice.draws import TOLERANCE, Chances
from gearwright.dice.notation.tree import Negative, Node, Pool, Product, Sum

Whole = NDArray[np.int64]
# Chains are followed far past the tolerance, so that the last totals reported are still right.
CHAIN_CUT = TOLERANCE**2
# What it costs to sort one pair of totals into place, in multiplications.
PAIR_COST = 500
# Floats lose their digits a little below this, and arithmetic on them becomes very slow.
_SMALLEST = 1e-300
_LIFT = 2.0**500


class Totals(NamedTuple):
    """The possible totals in rising order, and the chance of each."""

    values: Whole
    chances: Chances

    @property
    def span(self) -> int:
        return int(self.values[-1] - self.values[0]) + 1

    @property
    def mean(self) -> float:
        # Digits past the tolerance would show 12.6 as 12.5999999999991.
        least = int(self.values[0])
        return round(least + float((self.values - least) @ self.chances / self.chances.sum()), 10)

    def percentiles(self, *shares: float) -> list[int]:
        """For each share, the least total whose cumulative chance reaches it."""
        at = self.chances.cumsum().searchsorted([share - TOLERANCE for share in shares])
        found: list[int] = self.values[at].tolist()
        return found


def convolution_cost(one: int, other: int) -> int:
    return one * other + 60 * (one + other)


@lru_cache(maxsize=32)
def totals(node: Node) -> Totals:
    """Callers must not change the arrays."""
    match node:
        case int():
            return Totals(np.array([node]), np.ones(1))
        case Pool():
            return _listed(_pool(node))
        case Negative():
            values, chances = totals(node.of)
            return Totals(-values[::-1], chances[::-1])
        case Sum():
            return reduce(_added, map(totals, node.terms))
        case Product():
            return reduce(lambda a, b: _paired(a, b, np.multiply.outer), map(totals, node.factors))


def _listed(chances: Chances, least: int = 0) -> Totals:
    (possible,) = (chances > _SMALLEST).nonzero()
    return Totals(possible + least, chances[possible])


def _gathered(places: Whole, chances: Chances) -> Chances:
    return np.asarray(np.bincount(places, chances), dtype=np.float64)


def _added(a: Totals, b: Totals) -> Totals:
    if convolution_cost(a.span, b.span) > PAIR_COST * len(a.values) * len(b.values):
        return _paired(a, b, np.add.outer)
    one, other = (_gathered(values - values[0], chances) for values, chances in (a, b))
    return _listed(_convolved(one, other), int(a.values[0] + b.values[0]))


def _paired(a: Totals, b: Totals, combine: Callable[[Whole, Whole], Whole]) -> Totals:
    values, places = np.unique(combine(a.values, b.values).ravel(), return_inverse=True)
    kept, chances = _listed(_gathered(places, np.outer(a.chances, b.chances).ravel()))
    return Totals(values[kept], chances)


def _convolved(one: Chances, other: Chances) -> Chances:
    # Lifting by a power of two is exact, and keeps every product clear of the slow floats.
    lifted = np.convolve(one * _LIFT, other * _LIFT)
    lifted[lifted < _SMALLEST * _LIFT**2] = 0
    return lifted / _LIFT**2


def _pool(pool: Pool) -> Chances:
    """The chance of each total from 0 up."""
    if not pool.kept:
        return np.ones(1)
    faces = np.arange(1, pool.sides + 1)
    scores = faces if pool.hits is None else np.isin(faces, pool.hits).astype(np.int64)
    if pool.keep:
        return _best(pool.count, pool.kept, scores if pool.keep.highest else scores[::-1])
    if pool.explodes:
        die = _chain(scores, np.isin(faces, pool.explodes))
        return _cut(_repeated(die, pool.count, CHAIN_CUT), TOLERANCE / 100)
    return _repeated(np.bincount(scores) / pool.sides, pool.count, 0)


def _repeated(die: Chances, count: int, cut: float) -> Chances:
    if count == 1:
        return die
    half = _repeated(die, count // 2, cut)
    pool = _convolved(half, half)
    if count % 2:
        pool = _convolved(pool, die)
    return _cut(pool, cut) if cut else pool


def _cut(chances: Chances, tail: float) -> Chances:
    return chances[: len(chances) - int(chances[::-1].cumsum().searchsorted(tail))]


def _chain(scores: Whole, explodes: NDArray[np.bool_]) -> Chances:
    """One die with all that it adds. Each pass doubles the length of chain that is covered."""
    die = np.bincount(scores[~explodes]) / len(scores)
    again = np.bincount(scores[explodes]) / len(scores)
    while True:
        longer = _convolved(die, again)
        longer[: len(die)] += die
        die = longer
        if again.sum() ** 2 < CHAIN_CUT:
            return _cut(die, CHAIN_CUT)
        again = _convolved(again, again)


def _best(count: int, kept: int, scores: Whole) -> Chances:
    """The total of the best dice, where `scores` runs from the worst face to the best.

    Given the worst face that is kept and how many dice beat it, those dice are independent.
    """
    sides, top = len(scores), int(scores.max())
    factorials = np.array([math.lgamma(n + 1) for n in range(count + 1)])

    def binomial(dice: Whole | int, hits: Whole, chance: float) -> Chances:
        if chance in (0, 1):
            return np.where(hits == chance * dice, 1.0, 0.0)
        ways = factorials[dice] - factorials[hits] - factorials[dice - hits]
        logs: Chances = ways + hits * math.log(chance) + (dice - hits) * math.log1p(-chance)
        return np.exp(logs)

    total, beating = np.zeros(kept * top + 1), np.arange(kept)
    for rank, score in enumerate(scores.tolist(), 1):
        # The chance that enough of the other dice show this face to fill the hand.
        enough = binomial(count - beating, kept - beating, 1 / rank) * (1 - 1 / rank)
        enough[0] = binomial(count, np.arange(kept, count + 1), 1 / rank).sum()
        weights = binomial(count, beating, 1 - rank / sides) * enough.cumsum() * _LIFT
        better = np.bincount(scores[rank:], minlength=top + 1) / max(1, sides - rank)
        part = np.zeros(top + 1)
        for level, weight in enumerate(weights[::-1].tolist(), 1):
            part = np.convolve(part, better) if level > 1 else part
            part[level * score] += weight
        total += part / _LIFT
    return total
