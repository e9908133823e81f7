"""What a roll means, as plain, hashable data."""

import math
import operator
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from gearwright.dice.notation.node import node_class

Comparison = Literal[">=", ">", "<=", "<", "=", "!="]
# These work alike on numbers and on NumPy's arrays.
COMPARISONS: dict[Comparison, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "!=": operator.ne,
}


@node_class
class Keep:
    count: int
    highest: bool


@node_class
class Reroll:
    faces: range
    once: bool


@node_class
class Pool:
    """Dice of one size. They are added up, unless `hits` names the faces to count.

    Dice that explode are neither kept nor re-rolled. Fate dice have three sides.
    """

    count: int
    sides: int
    keep: Keep | None = None
    explodes: range | None = None
    hits: range | None = None
    reroll: Reroll | None = None
    fate: bool = False

    @property
    def kept(self) -> int:
        return self.keep.count if self.keep else self.count

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fate else range(1, self.sides + 1)

    def score(self, face: int) -> int:
        return face if self.hits is None else int(face in self.hits)


@node_class
class Negative:
    of: "Node"


@node_class
class Sum:
    terms: tuple["Node", ...]


@node_class
class Product:
    factors: tuple["Node", ...]


@node_class
class Quotient:
    """The divisor cannot come to 0."""

    dividend: "Node"
    divisor: "Node"
    up: bool


@node_class
class Extreme:
    highest: bool
    of: tuple["Node", ...]


@node_class
class Compare:
    left: "Node"
    sign: Comparison
    right: "Node"


@node_class
class Labelled:
    of: "Node"
    label: str


Node: TypeAlias = int | Pool | Negative | Sum | Product | Quotient | Extreme | Compare | Labelled


def divided(dividend: Any, divisor: Any, up: bool) -> Any:
    """Whole numbers or arrays of them, rounded toward plus or minus infinity."""
    return -(-dividend // divisor) if up else dividend // divisor


def bounds(node: Node) -> tuple[float, float]:  # noqa: C901 (a case for each kind of node)
    """No total lies outside these. Exploding dice make one or both infinite."""
    match node:
        case int():
            return node, node
        case Pool():
            return _pool_bounds(node)
        case Labelled():
            return bounds(node.of)
        case Negative():
            low, high = bounds(node.of)
            return -high, -low
        case Sum():
            lows, highs = zip(*map(bounds, node.terms), strict=True)
            return sum(lows), sum(highs)
        case Product():
            low = high = 1
            for factor in node.factors:
                corners = [a * b if a and b else 0 for b in bounds(factor) for a in (low, high)]
                low, high = min(corners), max(corners)
            return low, high
        case Quotient():
            return quotient_bounds(bounds(node.dividend), bounds(node.divisor), node.up)
        case Extreme():
            lows, highs = zip(*map(bounds, node.of), strict=True)
            return (max(lows), max(highs)) if node.highest else (min(lows), min(highs))
        case Compare():
            (low, high), (least, most) = bounds(node.left), bounds(node.right)
            gaps = low - most, high - least
            holds = [COMPARISONS[node.sign](gap, 0) for gap in (*gaps, sorted((0, *gaps))[1])]
            return int(min(holds)), int(max(holds))


def quotient_bounds(
    dividend: tuple[float, float], divisor: tuple[float, float], up: bool
) -> tuple[float, float]:
    least, most = divisor
    # A divisor without end acts as any that is larger than every total.
    ends = [
        max(-(10**18), min(end, 10**18)) for end in (least, most, -1, 1) if least <= end <= most
    ]
    corners = [
        divided(a, b, up) if math.isfinite(a) else a * b for a in dividend for b in ends if b
    ]
    return min(corners), max(corners)


def _pool_bounds(pool: Pool) -> tuple[float, float]:
    explodes = pool.explodes or ()
    # Every chain of added or re-rolled dice ends on a face that does not go on.
    going_on = pool.reroll.faces if pool.reroll and not pool.reroll.once else explodes
    last = [face for face in pool.faces if face not in going_on] if going_on else pool.faces
    scores = (last if pool.hits is None else list(map(pool.score, last))) or [0]
    endless = pool.count and any(map(pool.score, explodes))
    return pool.kept * min(scores), math.inf if endless else pool.kept * max(scores)
