"""The formulas of system files: all that `systems/files` uses of the notation.

`parse_formula` gives a tree of frozen nodes, made for `match`. It checks syntax and not meaning:
any name is read, and dice may stand anywhere. `8d6>=5` counts successes, but with a space on either
side of the sign it is a comparison. `group_of` turns a `Dice` node into a draw.
"""

from functools import lru_cache

from gearwright.dice.notation import grammar, limits
from gearwright.dice.notation.group import Group, Throw, group_of
from gearwright.dice.notation.joint import Estimate, Joint
from gearwright.dice.notation.syntax import (
    Compare,
    Dice,
    Extreme,
    FaceCount,
    Formula,
    Logic,
    Lookup,
    Misread,
    Name,
    Negative,
    Not,
    Number,
    Place,
    Product,
    Quotient,
    Sum,
    parts,
    walk,
)
from gearwright.dice.notation.tree import COMPARISONS, divided

__all__ = [
    "COMPARISONS",
    "Compare",
    "Dice",
    "Estimate",
    "Extreme",
    "FaceCount",
    "Formula",
    "Group",
    "Joint",
    "Logic",
    "Lookup",
    "Misread",
    "Name",
    "Negative",
    "Not",
    "Number",
    "Place",
    "Product",
    "Quotient",
    "Sum",
    "Throw",
    "divided",
    "group_of",
    "is_reserved",
    "parse_formula",
    "parts",
    "walk",
]


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    if len(text) > limits.LENGTH:
        reason = f"That is past the limit of {limits.LENGTH} characters. Name a part as a value."
        raise Misread(text, limits.LENGTH, reason)
    return grammar.read(text, free_roll=False)[0]


def is_reserved(name: str) -> bool:
    """Whether it is a word of the language, reads as dice, or begins as a number does."""
    return bool(
        name.lower() in grammar.WORDS or grammar.DICE_WORD.fullmatch(name) or name[:1].isdigit()
    )
