"""What is too large. It is judged before any die is rolled, so whatever rolls also has odds."""

import math
from functools import reduce
from typing import NamedTuple

from gearwright.core.errors import BadInput
from gearwright.dice.notation.odds import CHAIN_CUT, PAIR_COST, convolution_cost
from gearwright.dice.notation.tree import (
    Compare,
    Extreme,
    Labelled,
    Negative,
    Node,
    Pool,
    Product,
    Quotient,
    Sum,
    quotient_bounds,
)

LENGTH = 500
NESTING = 20
DICE = 2_000
SIDES = 10_000
NUMBER = 1_000_000_000
EXPLODING_PERCENT = 90
TOTAL = 10**15
TOTALS = 200_000
ROWS = 3_000_000
WORK = 4_000_000_000
STEP_COST = 20_000  # NumPy's fixed cost for one step, in multiplications


class Size(NamedTuple):
    """Upper estimates: the range of totals, how many there are, and the multiplications."""

    low: int
    high: int
    totals: int = 1
    dice: int = 0
    work: int = 0

    @property
    def span(self) -> int:
        return self.high - self.low + 1


def check_size(node: Node) -> None:
    _size(node)


def work_for(node: Node) -> int:
    """The steps to work out its odds, and to list them."""
    size = _size(node)
    return size.work + size.totals * STEP_COST


def _size(node: Node) -> Size:
    match node:
        case int():
            return Size(node, node)
        case Pool():
            return _checked(pool_size(node))
        case Negative():
            size = _size(node.of)
            return size._replace(low=-size.high, high=-size.low)
        case Sum():
            return reduce(_added, map(_size, node.terms))
        case Product():
            return reduce(_multiplied, map(_size, node.factors))
        case Labelled():
            return _size(node.of)
        case Quotient():
            a, b = _size(node.dividend), _size(node.divisor)
            low, high = quotient_bounds(a[:2], (min(b.low, 1), max(b.high, 1)), node.up)
            return _joined(a, b, int(low), int(high), PAIR_COST * a.totals * b.totals)
        case Extreme():
            return reduce(_either, map(_size, node.of))
        case Compare():
            a, b = _size(node.left), _size(node.right)
            return _checked(_either(a, b, listed=False)._replace(low=0, high=1, totals=2))


def pool_size(pool: Pool) -> Size:
    top = pool.sides if pool.hits is None else 1
    high, work = pool.kept * top, 0
    if pool.keep:
        each_die = STEP_COST + convolution_cost(high // 2 + 1, top + 1)
        work = pool.sides * (pool.kept * each_die + 10 * STEP_COST + 100 * pool.count)
    elif pool.explodes and pool.count:
        chain = math.log(CHAIN_CUT) / math.log(len(pool.explodes) / pool.sides)
        high += top * most_added(pool)
        work = 2 * math.ceil(top * chain) ** 2 + (high * high if pool.count > 1 else 0)
    elif pool.count > 1:
        work = high * high // 3
    least = -pool.kept if pool.fate and pool.hits is None else 0
    return Size(least, high + least, high + 1, pool.count, work)


def most_added(pool: Pool) -> int:
    """The number of added dice is a negative binomial; this is past where its tail is cut."""
    again = len(pool.explodes or ()) / pool.sides
    added = (pool.count * again + 10 * math.sqrt(pool.count * again)) / (1 - again)
    return math.ceil(added + math.log(CHAIN_CUT) / math.log(again))


def _either(a: Size, b: Size, *, listed: bool = True) -> Size:
    low, high = min(a.low, b.low), max(a.high, b.high)
    work = a.work + b.work + PAIR_COST * (a.totals + b.totals)
    size = Size(low, high, min(a.totals + b.totals, high - low + 1), a.dice + b.dice, work)
    return _checked(size) if listed else size


def _added(a: Size, b: Size) -> Size:
    work = min(convolution_cost(a.span, b.span), PAIR_COST * a.totals * b.totals)
    return _joined(a, b, a.low + b.low, a.high + b.high, work)


def _multiplied(a: Size, b: Size) -> Size:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return _joined(a, b, min(corners), max(corners), PAIR_COST * a.totals * b.totals)


def _joined(a: Size, b: Size, low: int, high: int, work: int) -> Size:
    totals = min(a.totals * b.totals, high - low + 1)
    return _checked(Size(low, high, totals, a.dice + b.dice, a.work + b.work + work))


def _checked(size: Size) -> Size:
    for amount, most, what in (
        (size.dice, DICE, "dice"),
        (max(size.high, -size.low), TOTAL, "for a total"),
        (size.totals, TOTALS, "different totals"),
        (size.work, WORK, "steps to work out its odds"),
    ):
        if amount > most:
            raise BadInput(
                f"This roll is past the limit of {most:,} {what}. Use fewer or smaller dice."
            )
    return size
