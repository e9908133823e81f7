"""The chance of every total. Chances are only multiplied and added, so tiny ones stay true."""

import math
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

from gearwright.dice.arrays import Chances, Flags, Numbers, np
from gearwright.dice.draws import TOLERANCE
from gearwright.dice.notation.tree import (
    COMPARISONS,
    Compare,
    Extreme,
    Labelled,
    Negative,
    Node,
    Pool,
    Product,
    Quotient,
    Sum,
    divided,
)

# Chains are followed far past the tolerance, so that the last totals reported are still right.
CHAIN_CUT = TOLERANCE**2
# What it costs to sort one pair of totals into place, in multiplications.
PAIR_COST = 500
# Floats lose their digits a little below this, and arithmetic on them becomes very slow.
SMALLEST = 1e-300
_LIFT = 2.0**500


class Totals(NamedTuple):
    """The possible totals in rising order, and the chance of each."""

    values: Numbers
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
def totals(node: Node) -> Totals:  # noqa: C901 (a case for each kind of node)
    """Callers must not change the arrays."""
    match node:
        case int():
            return Totals(np.array([node]), np.ones(1))
        case Pool():
            return _pool(node)
        case Negative():
            values, chances = totals(node.of)
            return Totals(-values[::-1], chances[::-1])
        case Sum():
            return reduce(_added, map(totals, node.terms))
        case Product():
            return reduce(lambda a, b: _paired(a, b, np.multiply.outer), map(totals, node.factors))
        case Labelled():
            return totals(node.of)
        case Quotient():
            return _paired(
                totals(node.dividend),
                totals(node.divisor),
                lambda a, b: divided(a[:, None], b, node.up),
            )
        case Extreme():
            if not node.highest:
                return totals(Negative(Extreme(True, tuple(map(Negative, node.of)))))
            return reduce(_higher, map(totals, node.of))
        case Compare():
            return _tested(node)


def _around(values: Numbers, other: Totals) -> tuple[Chances, Chances, Chances]:
    """For each value, the chance that the other total is below it, equal to it, and above it."""
    first, past = (other.values.searchsorted(values, side) for side in ("left", "right"))
    below = np.append(0, other.chances.cumsum())[first]
    above = np.append(other.chances[::-1].cumsum()[::-1], 0)[past]
    return below, np.append(other.chances, 0)[first] * (past - first), above


def _higher(a: Totals, b: Totals) -> Totals:
    values = np.union1d(a.values, b.values)
    (a_below, a_equal, _), (b_below, b_equal, _) = _around(values, a), _around(values, b)
    kept, chances = _listed(a_equal * (b_below + b_equal) + a_below * b_equal)
    return Totals(values[kept], chances)


def _tested(test: Compare) -> Totals:
    left, chances = totals(test.left), np.zeros(2)
    for gap, right in zip((1, 0, -1), _around(left.values, totals(test.right)), strict=True):
        chances[int(COMPARISONS[test.sign](gap, 0))] += left.chances @ right
    return _listed(chances)


def _listed(chances: Chances, least: int = 0) -> Totals:
    (possible,) = (chances > SMALLEST).nonzero()
    return Totals(possible + least, chances[possible])


def _gathered(places: Numbers, chances: Chances) -> Chances:
    return np.asarray(np.bincount(places, chances), dtype=np.float64)


def _added(a: Totals, b: Totals) -> Totals:
    if convolution_cost(a.span, b.span) > PAIR_COST * len(a.values) * len(b.values):
        return _paired(a, b, np.add.outer)
    one, other = (_gathered(values - values[0], chances) for values, chances in (a, b))
    return _listed(convolved(one, other), int(a.values[0] + b.values[0]))


def _paired(a: Totals, b: Totals, combine: Callable[[Numbers, Numbers], Numbers]) -> Totals:
    values, places = np.unique(combine(a.values, b.values).ravel(), return_inverse=True)
    kept, chances = _listed(_gathered(places, np.outer(a.chances, b.chances).ravel()))
    return Totals(values[kept], chances)


def convolved(one: Chances, other: Chances) -> Chances:
    # Lifting by a power of two is exact, and keeps every product clear of the slow floats.
    lifted = np.convolve(one * _LIFT, other * _LIFT)
    lifted[lifted < SMALLEST * _LIFT**2] = 0
    return lifted / _LIFT**2


def die_of(pool: Pool) -> tuple[Numbers, Numbers, Numbers]:
    """The faces that one die can show after any re-roll, their scores, and their weights."""
    faces = np.arange(pool.faces.start, pool.faces.stop)
    weights = np.ones(pool.sides, np.int64)
    if pool.reroll:
        stays = ~_among(faces, pool.reroll.faces)
        if pool.reroll.once:
            weights = stays * pool.sides + len(pool.reroll.faces)
        else:
            faces, weights = faces[stays], weights[stays]
    return faces, faces if pool.hits is None else _among(faces, pool.hits) * 1, weights


def _among(faces: Numbers, named: range) -> Flags:
    return (faces >= named.start) & (faces < named.stop)


def _pool(pool: Pool) -> Totals:
    if not pool.kept:
        return totals(0)
    faces, scores, weights = die_of(pool)
    least = 0
    if pool.fate and pool.hits is None:
        scores, least = scores + 1, -pool.kept
    if pool.keep:
        way = 1 if pool.keep.highest else -1
        return _listed(_best(pool.count, pool.kept, scores[::way], weights[::way]), least)
    if pool.explodes:
        die = _chain(scores, _among(faces, pool.explodes))
        return _listed(_cut(_repeated(die, pool.count, CHAIN_CUT), TOLERANCE / 100))
    die = np.bincount(scores, weights) / weights.sum()
    # Most pools have no total so unlikely that their sums need guarding from the slow floats.
    safe = float(die[die > 0].min()) ** pool.count >= SMALLEST
    return _listed(_repeated(die, pool.count, 0, np.convolve if safe else convolved), least)


def _repeated(
    die: Chances, count: int, cut: float, added: Callable[[Chances, Chances], Chances] = convolved
) -> Chances:
    if count == 1:
        return die
    half = _repeated(die, count // 2, cut, added)
    pool = added(half, half)
    if count % 2:
        pool = added(pool, die)
    return _cut(pool, cut) if cut else pool


def _cut(chances: Chances, tail: float) -> Chances:
    return chances[: len(chances) - int(chances[::-1].cumsum().searchsorted(tail))]


def _chain(scores: Numbers, explodes: Flags) -> Chances:
    """One die with all that it adds. Each pass doubles the length of chain that is covered."""
    die = np.bincount(scores[~explodes]) / len(scores)
    again = np.bincount(scores[explodes]) / len(scores)
    while True:
        longer = convolved(die, again)
        longer[: len(die)] += die
        die = longer
        if again.sum() ** 2 < CHAIN_CUT:
            return _cut(die, CHAIN_CUT)
        again = convolved(again, again)


@lru_cache(maxsize=16)
def _log_factorials(digits: int) -> Chances:
    """For every number of so many binary digits."""
    return np.array([math.lgamma(n + 1) for n in range(2**digits)])


def binomial(dice: Numbers | int, hits: Numbers, chance: float) -> Chances:
    if chance in (0, 1):
        return np.where(hits == chance * dice, 1.0, 0.0)
    factorials = _log_factorials(int(np.max(dice, initial=0)).bit_length())
    ways = factorials[dice] - factorials[hits] - factorials[dice - hits]
    logs: Chances = ways + hits * math.log(chance) + (dice - hits) * math.log1p(-chance)
    return np.exp(logs)


def _best(count: int, kept: int, scores: Numbers, weights: Numbers) -> Chances:
    """The total of the best dice, where `scores` runs from the worst face to the best.

    Given the worst face that is kept and how many dice beat it, those dice are independent.
    """
    top, whole = int(scores.max()), int(weights.sum())
    total, beating, so_far = np.zeros(kept * top + 1), np.arange(kept), 0
    for rank, (score, ways) in enumerate(zip(scores.tolist(), weights.tolist(), strict=True), 1):
        so_far += ways
        share = ways / so_far
        # The chance that enough of the other dice show this face to fill the hand.
        enough = binomial(count - beating, kept - beating, share) * (1 - share)
        enough[0] = binomial(count, np.arange(kept, count + 1), share).sum()
        levels = binomial(count, beating, 1 - so_far / whole) * enough.cumsum() * _LIFT
        if kept > 1:
            better = np.bincount(scores[rank:], weights[rank:], top + 1) / max(1, whole - so_far)
        part = np.zeros(top + 1)
        for level, weight in enumerate(levels[::-1].tolist(), 1):
            part = np.convolve(part, better) if level > 1 else part
            part[level * score] += weight
        total += part / _LIFT
    return total
