"""A tree as text: in notation, as arithmetic, and in plain words."""

from collections.abc import Callable
from typing import NamedTuple

from gearwright.core.wording import counted
from gearwright.dice.notation.tree import Negative, Node, Pool, Product, Sum


class _Signs(NamedTuple):
    plus: str
    minus: str
    times: str
    negative: str


def written(node: Node) -> str:
    return _joined(node, _Signs("+", "-", "*", "-"), _notation)


def arithmetic(node: Node, pool: Callable[[Pool], str]) -> str:
    return _joined(node, _Signs(" + ", " − ", " × ", "−"), pool)


def in_words(node: Node) -> str:
    def pool(dice: Pool) -> str:
        plain = dice is node or dice == Pool(dice.count, dice.sides)
        return _words(dice) if plain else f"({_words(dice)})"

    return _joined(node, _Signs(" plus ", " minus ", " times ", "minus "), pool)


def _joined(node: Node, signs: _Signs, pool: Callable[[Pool], str]) -> str:
    def part(inner: Node, *bracketed: type) -> str:
        text = _joined(inner, signs, pool)
        return f"({text})" if isinstance(inner, bracketed) else text

    match node:
        case int():
            return str(node)
        case Pool():
            return pool(node)
        case Negative():
            return signs.negative + part(node.of, Sum, Product, Negative)
        case Product():
            return signs.times.join(part(factor, Sum, Product) for factor in node.factors)
        case Sum():
            return part(node.terms[0], Sum) + "".join(
                signs.minus + part(term.of, Sum)
                if isinstance(term, Negative)
                else signs.plus + part(term, Sum)
                for term in node.terms[1:]
            )


def _notation(pool: Pool) -> str:
    text = f"{pool.count}d{pool.sides}"
    if pool.keep:
        text += f"k{'h' if pool.keep.highest else 'l'}{pool.kept}"
    on_highest = pool.explodes == range(pool.sides, pool.sides + 1)
    if pool.explodes and not on_highest:
        text += f"x{'>=' if len(pool.explodes) > 1 else ''}{pool.explodes[0]}"
        text += "cs" if pool.hits else ""
    if pool.hits and pool.hits[-1] == pool.sides:
        text += f">={pool.hits[0]}"
    elif pool.hits and pool.hits[0] == 1:
        text += f"<={pool.hits[-1]}"
    elif pool.hits:
        text = f"{text.removesuffix('cs')}cs={pool.hits[0]}"
    return text + ("!" if on_highest else "")


def _words(pool: Pool) -> str:
    clauses = [f"{counted(pool.count, 'die', 'dice')} of {counted(pool.sides, 'side')}"]
    if pool.keep:
        end = "highest" if pool.keep.highest else "lowest"
        clauses.append(f"keeping the {end}" + ("" if pool.kept == 1 else f" {pool.kept}"))
    if pool.explodes:
        clauses.append(f"adding a die for each {_faces(pool.explodes, pool.sides)}")
    if pool.hits:
        clauses.append(f"counting each {_faces(pool.hits, pool.sides)} as a success")
    return ", ".join(clauses)


def _faces(faces: range, sides: int) -> str:
    if len(faces) == 1:
        return str(faces[0])
    return f"{faces[0]} or more" if faces[-1] == sides else f"{faces[-1]} or less"
