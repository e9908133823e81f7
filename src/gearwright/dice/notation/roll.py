"""Rolling a tree, from left to right."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gearwright.core.result import Die, DieMark
from gearwright.core.wording import counted
from gearwright.dice.notation.tree import (
    COMPARISONS,
    Compare,
    Comparison,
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
from gearwright.dice.notation.words import TESTS, arithmetic
from gearwright.dice.table import Hand, Reading

_OPPOSITES: dict[Comparison, Comparison] = {
    ">=": "<",
    ">": "<=",
    "<=": ">",
    "<": ">=",
    "=": "!=",
    "!=": "=",
}


class Thrown(NamedTuple):
    """`dice` are all that were rolled, and `faces` those that no re-roll replaced."""

    total: int
    dice: tuple[Die, ...]
    faces: tuple[int, ...]


def rolled(node: Node, hand: Hand) -> Reading[int]:
    if isinstance(node, Pool):
        total, dice, _ = thrown(node, hand)
        return Reading(total, dice, caption(node, total, len(dice)))
    if isinstance(node, Compare):
        left, right = _worked(node.left, hand), _worked(node.right, hand)
        holds = COMPARISONS[node.sign](left.value, right.value)
        verdict = TESTS[node.sign if holds else _OPPOSITES[node.sign]]
        text = f"{left.text}, which is {verdict} {right.text}"
        return Reading(int(holds), left.dice + right.dice, text)
    return _worked(node, hand)


def _worked(node: Node, hand: Hand) -> Reading[int]:
    """The total, with its arithmetic."""
    pools: list[Thrown] = []

    def pool(dice: Pool) -> int:
        pools.append(thrown(dice, hand))
        return pools[-1].total

    total, in_order = _value(node, pool), iter(pools)
    text = arithmetic(node, lambda _: _signed(next(in_order).total))
    inner = node.of if isinstance(node, Labelled) else node
    if not isinstance(inner, int | Pool) and text != _signed(total):
        text += f" = {_signed(total)}"
    return Reading(total, tuple(die for each in pools for die in each.dice), text)


def _value(node: Node, pool: Callable[[Pool], int]) -> int:
    match node:
        case int():
            return node
        case Pool():
            return pool(node)
        case Sum():
            return sum(_value(term, pool) for term in node.terms)
        case Negative():
            return -_value(node.of, pool)
        case Labelled():
            return _value(node.of, pool)
        case Product():
            return math.prod(_value(factor, pool) for factor in node.factors)
        case Quotient():
            return int(divided(_value(node.dividend, pool), _value(node.divisor, pool), node.up))
        case Extreme():
            return (max if node.highest else min)(_value(each, pool) for each in node.of)
        case Compare():
            return int(COMPARISONS[node.sign](_value(node.left, pool), _value(node.right, pool)))


def caption(pool: Pool, total: int, dice: int) -> str:
    """What the dice of a lone pool come to, unless its one face says so already."""
    if pool.hits is not None:
        return counted(total, "success", "successes")
    return "" if dice == 1 and pool.kept else _signed(total)


def _signed(number: int) -> str:
    return str(number).replace("-", "−")


def thrown(pool: Pool, hand: Hand) -> Thrown:
    """Added and re-rolled dice follow the whole pool, one round after another."""
    faces = list(_first_faces(pool, hand))
    standing = list(range(len(faces)))
    again = pool.reroll.faces if pool.reroll else pool.explodes
    latest = standing[:]
    while again and (more := [n for n in latest if faces[n] in again]):
        latest = list(range(len(faces), len(faces) + len(more)))
        faces += hand.roll(len(more), pool.sides, "re-rolled" if pool.reroll else "added")
        standing = sorted({*standing} - {*more}) + latest if pool.reroll else standing + latest
        if pool.reroll and pool.reroll.once:
            break
    kept = set(standing)
    if pool.keep:
        kept = set(sorted(standing, key=faces.__getitem__, reverse=pool.keep.highest)[: pool.kept])
    dice = tuple(
        Die(face, pool.sides, _mark(pool, face) if n in kept else "dropped", n >= pool.count)
        for n, face in enumerate(faces)
    )
    return Thrown(sum(pool.score(faces[n]) for n in kept), dice, tuple(faces[n] for n in standing))


def _first_faces(pool: Pool, hand: Hand) -> Sequence[int]:
    if pool.fate:
        return [face - 2 for face in hand.roll(pool.count, 3, "Fate")]
    return hand.roll(pool.count, pool.sides)


def _mark(pool: Pool, face: int) -> DieMark:
    if pool.hits is None:
        return ""
    return "hit" if face in pool.hits else "miss"
