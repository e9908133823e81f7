"""Dice notation as a draw."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from gearwright.core.errors import BadInput
from gearwright.core.wording import plain
from gearwright.dice.notation import limits
from gearwright.dice.notation.odds import totals
from gearwright.dice.notation.roll import rolled
from gearwright.dice.notation.tree import Node, bounds
from gearwright.dice.notation.words import in_words, written
from gearwright.dice.table import Hand, Reading


@dataclass(frozen=True, slots=True)
class Expression:
    """A draw whose summary is the total. `str()` gives its notation in the usual spelling."""

    tree: Node
    comment: str = ""

    def read(self, hand: Hand) -> Reading[int]:
        return rolled(self.tree, hand)

    def distribution(self) -> Mapping[int, float]:
        values, chances = totals(self.tree)
        return dict(zip(values.tolist(), chances.tolist(), strict=True))

    @property
    def minimum(self) -> int | None:
        """None if exploding dice are taken away, so that no total is the least."""
        return _finite(bounds(self.tree)[0])

    @property
    def maximum(self) -> int | None:
        """None if exploding dice leave no greatest total."""
        return _finite(bounds(self.tree)[1])

    @property
    def words(self) -> str:
        """What it means: "4 dice of 6 sides, keeping the highest 3"."""
        return in_words(self.tree)

    def __str__(self) -> str:
        return written(self.tree) + (f" # {self.comment}" if self.comment else "")


@lru_cache(maxsize=512)
def parse(text: str) -> Expression:
    """Read dice notation. Whatever this accepts can be both rolled and forecast."""
    # Most commands read no notation, and need not wait for the grammar.
    from gearwright.dice.notation.grammar import read
    from gearwright.dice.notation.meaning import meaning

    if len(text) > limits.LENGTH:
        raise BadInput(f"This roll is past the limit of {limits.LENGTH} characters. Shorten it.")
    text = _tidied(text)
    if not text:
        raise BadInput("Say what to roll, like 2d6+3.")
    written_as, comment = read(text, free_roll=True)
    tree = meaning(text, written_as)
    limits.check_size(tree)
    return Expression(tree, comment)


def _finite(bound: float) -> int | None:
    return int(bound) if math.isfinite(bound) else None


def _tidied(text: str) -> str:
    return " ".join(plain(text).split())


def checked(text: str) -> str:
    """The text tidied, if it is notation."""
    parse(text)
    return _tidied(text)


def bracketed(text: str) -> str:
    """As `checked`, but an option that may be meant for a whole sum is tied to its own dice.

    Campaigns of format 1 may hold a weapon such as 1d6+1d8k1, which meant 1d6+(1d8k1).
    """
    from gearwright.dice.notation.sum_checks import Doubtful

    text = _tidied(text) if len(text) <= limits.LENGTH else text
    while True:
        try:
            return checked(text)
        except Doubtful as doubt:
            start, end = doubt.group
            text = f"{text[:start]}({text[start:end]}){text[end:]}"


# Notation that a record holds, and that must therefore always open.
Notation = Annotated[str, AfterValidator(bracketed)]
