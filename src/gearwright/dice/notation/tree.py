"""An expression as plain, hashable data."""

import math
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Keep:
    count: int
    highest: bool


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one size. They are added up, unless `hits` names the faces to count."""

    count: int
    sides: int
    keep: Keep | None = None
    explodes: range | None = None
    hits: range | None = None

    @property
    def kept(self) -> int:
        return self.keep.count if self.keep else self.count

    def score(self, face: int) -> int:
        return face if self.hits is None else int(face in self.hits)


@dataclass(frozen=True, slots=True)
class Negative:
    of: "Node"


@dataclass(frozen=True, slots=True)
class Sum:
    terms: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Product:
    factors: tuple["Node", ...]


Node: TypeAlias = int | Pool | Negative | Sum | Product


def bounds(node: Node) -> tuple[float, float]:
    """The least and the greatest total. Exploding dice make one or both infinite."""
    match node:
        case int():
            return node, node
        case Pool():
            return _pool_bounds(node)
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


def _pool_bounds(pool: Pool) -> tuple[float, float]:
    explodes = pool.explodes or ()
    # Every chain of added dice ends on a face that does not explode.
    last = [pool.score(face) for face in range(1, pool.sides + 1) if face not in explodes]
    endless = pool.count and any(map(pool.score, explodes))
    return pool.kept * min(last), math.inf if endless else pool.kept * max(last)
