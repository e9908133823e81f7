"""Rolling a tree, from left to right."""

import math

from gearwright.core.result import Die, DieMark
from gearwright.core.wording import counted
from gearwright.dice.notation.tree import Negative, Node, Pool, Product, Sum
from gearwright.dice.notation.words import arithmetic
from gearwright.dice.table import Hand, Reading


def rolled(node: Node, hand: Hand) -> Reading[int]:
    dice: list[Die] = []
    subtotals: list[int] = []

    def value(node: Node) -> int:
        match node:
            case int():
                return node
            case Pool():
                shown = _dice(node, hand)
                dice.extend(shown)
                subtotals.append(sum(node.score(d.face) for d in shown if d.mark != "dropped"))
                return subtotals[-1]
            case Negative():
                return -value(node.of)
            case Sum():
                return sum(map(value, node.terms))
            case Product():
                return math.prod(map(value, node.factors))

    total, in_order = value(node), iter(subtotals)
    text = arithmetic(node, lambda _: str(next(in_order)))
    if isinstance(node, Pool) and node.hits:
        text = counted(total, "success", "successes")
    elif isinstance(node, Sum | Product):
        text += f" = {total}"
    elif isinstance(node, Pool) and len(dice) == 1:
        text = ""
    return Reading(total, tuple(dice), text.replace("-", "−"))


def _dice(pool: Pool, hand: Hand) -> list[Die]:
    faces = list(hand.roll(pool.count, pool.sides))
    latest = faces
    while pool.explodes and (more := sum(face in pool.explodes for face in latest)):
        latest = list(hand.roll(more, pool.sides, "added"))
        faces += latest
    dropped: set[int] = set()
    if pool.keep:
        best_first = sorted(range(pool.count), key=faces.__getitem__, reverse=pool.keep.highest)
        dropped = set(best_first[pool.kept :])
    return [
        Die(face, pool.sides, "dropped" if n in dropped else _mark(pool, face), n >= pool.count)
        for n, face in enumerate(faces)
    ]


def _mark(pool: Pool, face: int) -> DieMark:
    if pool.hits is None:
        return ""
    return "hit" if face in pool.hits else "miss"
