"""A formula as it was written: immutable, hashable nodes, each with its place in the text."""

from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Any, Literal, NamedTuple, TypeAlias

from gearwright.core.errors import BadInput
from gearwright.core.wording import quoted
from gearwright.dice.notation.node import node_class
from gearwright.dice.notation.tree import Comparison


class Place(NamedTuple):
    """`text[start:end]` is the part that is meant."""

    start: int
    end: int


class Misread(BadInput):
    """A fault in `text`. `at` is the index at which it goes wrong, and `reason` says why."""

    def __init__(self, text: str, at: int, reason: str) -> None:
        self.text, self.at, self.reason = text, at, reason
        place = f"character {at + 1}, {quoted(text[at:])}" if text[at:] else "its end"
        super().__init__(f"{quoted(text)} goes wrong at {place}. {reason}")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text, self.at, self.reason)


@node_class
class _Written:
    """`place` takes in any brackets around the node. Only a free roll has labels.

    Places count in equality, so the two dice of `d6 + d6` are different keys.
    """

    place: Place
    _: KW_ONLY
    bracketed: bool = False
    label: str = ""


@node_class
class Number(_Written):
    value: int


@node_class
class Name(_Written):
    name: str


@node_class
class Lookup(_Written):
    """`table[key]`."""

    table: str
    key: "Formula"


@node_class
class FaceCount(_Written):
    """`6s in best`."""

    face: int
    of: Name


class Option(NamedTuple):
    """What follows the sides: `ro<=2` has the word "ro", the sign "<=" and the number 2."""

    place: Place
    word: str
    sign: str
    number: int | None

    @property
    def kind(self) -> str:
        return _KINDS[self.word[:1]]


_KINDS = {
    **dict.fromkeys("kd", "keep or drop"),
    **dict.fromkeys("x!", "explode"),
    **dict.fromkeys(("c", ""), "count successes"),
    "r": "re-roll",
}


@node_class
class Dice(_Written):
    """One group of dice. `success` is the number that successes are counted against, if any."""

    count: "Formula"
    sides: "Formula"
    success: "Formula | None" = None
    options: tuple[Option, ...] = ()
    fate: bool = False

    def option(self, kind: str) -> Option | None:
        return next((option for option in self.options if option.kind == kind), None)


@node_class
class Negative(_Written):
    of: "Formula"


@node_class
class Sum(_Written):
    """Two or more terms. One that is taken away is a `Negative`."""

    terms: tuple["Formula", ...]


@node_class
class Product(_Written):
    factors: tuple["Formula", ...]


@node_class
class Quotient(_Written):
    """Rounded toward plus infinity if `up`, and else toward minus infinity."""

    dividend: "Formula"
    divisor: "Formula"
    up: bool


@node_class
class Extreme(_Written):
    which: Literal["min", "max"]
    of: tuple["Formula", ...]


@node_class
class Compare(_Written):
    """A test, which gives 1 or 0."""

    left: "Formula"
    sign: Comparison
    right: "Formula"


@node_class
class Not(_Written):
    of: "Formula"


@node_class
class Logic(_Written):
    """Two or more parts, all joined by the same word."""

    word: Literal["and", "or"]
    of: tuple["Formula", ...]


Formula: TypeAlias = (
    Number
    | Name
    | Lookup
    | FaceCount
    | Dice
    | Negative
    | Sum
    | Product
    | Quotient
    | Extreme
    | Compare
    | Not
    | Logic
)


def known(node: Formula) -> int | None:
    """Its value, if it is a plain number."""
    return node.value if isinstance(node, Number) else None


def parts(node: Formula) -> tuple[Formula, ...]:
    """The nodes straight below this one, from left to right."""
    match node:
        case Number() | Name():
            return ()
        case Lookup(key=part) | FaceCount(of=part) | Negative(of=part) | Not(of=part):
            return (part,)
        case Dice():
            return (node.count, node.sides, *([node.success] if node.success else []))
        case Sum(terms=many) | Product(factors=many) | Extreme(of=many) | Logic(of=many):
            return many
        case Quotient():
            return node.dividend, node.divisor
        case Compare():
            return node.left, node.right


def walk(node: Formula) -> Iterator[Formula]:
    """The node and all below it, from left to right."""
    yield node
    for part in parts(node):
        yield from walk(part)
