"""A tree as text: in notation, as arithmetic, and in plain words."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gearwright.core.wording import counted, listed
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
)

TESTS: Mapping[Comparison, str] = {
    ">=": "at least",
    ">": "more than",
    "<=": "at most",
    "<": "less than",
    "=": "equal to",
    "!=": "not equal to",
}


class _Style(NamedTuple):
    plus: str
    minus: str
    times: str
    over: str
    negative: str
    label: str
    tests: Mapping[Comparison, str]


_NOTATION = _Style("+", "-", "*", "/", "-", "{}[{}]", {s: f"{{}}{s}{{}}" for s in COMPARISONS})
_ARITHMETIC = _Style(
    " + ", " − ", " × ", " / ", "−", "{} [{}]", {s: f"{{}} {s} {{}}" for s in COMPARISONS}
)
_WORDS = _Style(
    *(" plus ", " minus ", " times ", " divided by ", "minus ", "{} [{}]"),
    {sign: f"whether {{}} is {words} {{}} (1 if so, 0 if not)" for sign, words in TESTS.items()},
)


def written(node: Node) -> str:
    """Notation that reads back as the same tree."""
    return _Writer(_NOTATION, _notation).text(node)


def arithmetic(node: Node, pool: Callable[[Pool], str]) -> str:
    return _Writer(_ARITHMETIC, pool).text(node)


def in_words(node: Node) -> str:
    def pool(dice: Pool) -> str:
        plain = dice is node or dice == Pool(dice.count, dice.sides, fate=dice.fate)
        return _words(dice) if plain else f"({_words(dice)})"

    return _Writer(_WORDS, pool).text(node)


class _Writer(NamedTuple):
    style: _Style
    pool: Callable[[Pool], str]

    def text(self, node: Node) -> str:  # noqa: C901 (a case for each kind of node)
        style, part = self.style, self.part
        match node:
            case int():
                return str(node)
            case Pool():
                return self.pool(node)
            case Sum():
                return self.sum(node)
            case Negative():
                return style.negative + part(node.of, Sum, Product, Quotient, Negative)
            case Labelled():
                of = part(node.of, Sum, Product, Quotient, Negative)
                return style.label.format(of, node.label)
            case Product():
                return style.times.join(part(each, Sum, Product, Quotient) for each in node.factors)
            case Quotient():
                dividend = part(node.dividend, Sum, Quotient)
                divisor = part(node.divisor, Sum, Product, Quotient)
                return f"{dividend}{style.over}{divisor} rounded {'up' if node.up else 'down'}"
            case Extreme() if style is _WORDS:
                among = listed(part(each, Sum, Product, Quotient, Extreme) for each in node.of)
                return f"the {'highest' if node.highest else 'lowest'} of {among}"
            case Extreme():
                return f"{'max' if node.highest else 'min'}({', '.join(map(self.text, node.of))})"
            case Compare():
                left = part(node.left)
                # Straight after dice, the sign would count them.
                if style is _NOTATION and _ends_in_dice(node.left):
                    left = f"({left})"
                return style.tests[node.sign].format(left, part(node.right))

    def part(self, node: Node, *bracketed: type) -> str:
        text = self.text(node)
        open_ended = self.style is _WORDS and bracketed and isinstance(node, Extreme)
        return f"({text})" if open_ended or isinstance(node, (Compare, *bracketed)) else text

    def sum(self, node: Sum) -> str:
        text = ""
        for index, term in enumerate(node.terms):
            if isinstance(term, Negative) and index:
                text += self.style.minus + self.term(term.of, node)
            elif isinstance(term, Negative) and isinstance(_unlabelled(term.of), Pool):
                text += self.style.negative + self.term(term.of, node)
            else:
                text += (self.style.plus if index else "") + self.term(term, node)
        return text

    def term(self, node: Node, among: Sum) -> str:
        if isinstance(node, Labelled) and isinstance(node.of, Pool):
            return self.style.label.format(self.term(node.of, among), node.label)
        doubtful = self.style is _NOTATION and isinstance(node, Pool) and _doubtful(node, among)
        return f"({self.text(node)})" if doubtful else self.part(node, Sum)


def _doubtful(pool: Pool, among: Sum) -> bool:
    """Whether its options could be taken for those of the whole sum, unless it is in brackets."""
    if pool.keep and pool.kept == pool.count and sum(map(_has_dice, among.terms)) > 1:
        return True
    counts = all(isinstance(term, Pool) and term.hits for term in among.terms)
    return bool(pool.hits and pool.kept == 1 and not pool.explodes and not counts)


def _has_dice(node: Node) -> bool:
    found: list[Pool] = []

    def note(pool: Pool) -> str:
        found.append(pool)
        return ""

    arithmetic(node, note)
    return bool(found)


def _unlabelled(node: Node) -> Node:
    return node.of if isinstance(node, Labelled) else node


def _ends_in_dice(node: Node) -> bool:
    match node:
        case Sum(terms=(*_, last)) | Product(factors=(*_, last)) | Negative(last) | Labelled(last):
            return _ends_in_dice(last)
    return isinstance(node, Pool)


def _notation(pool: Pool) -> str:
    text = f"{pool.count}d{'F' if pool.fate else pool.sides}"
    if pool.reroll:
        named = _named(pool.reroll.faces, pool).removeprefix("=")
        text += f"{'ro' if pool.reroll.once else 'rr'}{named}"
    if pool.keep:
        text += f"k{'h' if pool.keep.highest else 'l'}{pool.kept}"
    on_highest = pool.explodes == range(pool.sides, pool.sides + 1)
    other_faces = pool.explodes and not on_highest
    if pool.explodes and other_faces:
        named = _named(pool.explodes, pool)
        text += "x" + (named.removeprefix("=") if pool.hits or named == "=1" else named)
    if pool.hits is not None:
        hits, faces = pool.hits, pool.faces
        if not hits or hits[-1] == faces[-1]:
            named = f">={hits[0] if hits else faces.stop}"
        else:
            named = f"<={hits[-1]}" if hits[0] == faces[0] else f"={hits[0]}"
        text += ("cs" if other_faces or pool.reroll or named[0] == "=" else "") + named
    return text + ("!" if on_highest else "")


def _named(faces: range, pool: Pool) -> str:
    if len(faces) == 1:
        return f"={faces[0]}"
    return f">={faces[0]}" if faces[-1] == pool.faces[-1] else f"<={faces[-1]}"


def _words(pool: Pool) -> str:
    if pool.fate:
        clauses = [f"{counted(pool.count, 'Fate die', 'Fate dice')} (−1, 0 or 1)"]
    else:
        clauses = [f"{counted(pool.count, 'die', 'dice')} of {counted(pool.sides, 'side')}"]
    if pool.reroll:
        often = "once" if pool.reroll.once else "until none is left"
        clauses.append(f"re-rolling each {_faces(pool.reroll.faces, pool)} {often}")
    if pool.keep:
        end = "highest" if pool.keep.highest else "lowest"
        clauses.append(f"keeping the {end}" + ("" if pool.kept == 1 else f" {pool.kept}"))
    if pool.explodes:
        clauses.append(f"adding a die for each {_faces(pool.explodes, pool)}")
    if pool.hits is not None:
        which = f"each {_faces(pool.hits, pool)}" if pool.hits else "no face"
        clauses.append(f"counting {which} as a success")
    return ", ".join(clauses)


def _faces(faces: range, pool: Pool) -> str:
    if len(faces) == 1:
        return str(faces[0])
    return f"{faces[0]} or more" if faces[-1] == pool.faces[-1] else f"{faces[-1]} or less"
