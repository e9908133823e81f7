"""The formulas of system files. They share their grammar with dice notation.

Reading
    `parse_formula(text)` gives a `Formula`: a tree of frozen, hashable nodes, made for `match`.

    ==========  ===============================  ===========================================
    Number      value                            `7`; never negative, but as a success number
    Name        name                             as typed, in its own letter case
    Lookup      table, key                       `work[size]`; the key is any formula
    FaceCount   face, of                         `6s in best`; `of` is a Name
    Dice        count, sides, success            each a formula; `success` may be None
    Negative    of                               `-a`, and each term that is taken away
    Sum         terms                            `a - b` is Sum((a, Negative(b)))
    Product     factors
    Quotient    dividend, divisor, up            `divided(a, b, up)` works it out
    Extreme     which, of                        "min" or "max", of two or more
    Compare     left, sign, right                `COMPARISONS[sign](a, b)` works it out
    Not         of
    Logic       word, of                         "and" or "or", of two or more
    ==========  ===============================  ===========================================

    Every node has a `place`, and `text[place.start : place.end]` is its text with any brackets
    around it. Places count in equality, so the two dice of `d6 + d6` are different keys.
    `parts(node)` gives the nodes below one, and `walk(node)` the whole tree, from left to right.

    A fault of syntax, or a formula past the limit of length or nesting, raises `Misread`: a
    `BadInput` with `at`, an index into the text, and `reason`. Meaning is not checked: any name is
    read, and dice may stand anywhere. `8d6>=5` is Dice that count successes, but with a space on
    either side of the sign it is a Compare that holds Dice.

    `is_reserved(name)` says whether a formula could not use that name. To the grammar, `turn`,
    `progress`, `target` and `overflow` are names like any other.

Dice
    `group_of(dice, count, sides, success, watched)` makes a `Group` from a Dice node, the values
    of its three formulas, and the faces whose counts are wanted. A count of 0 or less rolls
    nothing and gives 0; too few dice are all kept; a success number may lie beyond the faces. It
    raises `BadInput` for dice with no side, dice that would never stop, or too many dice or sides.

    - A Group is a `Draw`. `table.draw(label, group)` gives a `Throw`, with `total`, `faces` (kept,
      dropped and added, but not those that a re-roll replaced) and `counts` (of `watched`).
    - `group.joint()` gives `Joint(totals, counts, chances)`: one row for each different result,
      where `counts[:, n]` belongs to `watched[n]`. It is cached, so do not change the arrays. If
      `group.whole` is false the dice explode, and rows worth under 1e-12 in all are left out.
    - `group.effort` is `Effort(work, rows)`: upper estimates, made at once, of the steps (as
      `core.work_budget` counts them) and of the rows held. `joint()` raises `BadInput` if either is
      past its limit; the group can still be rolled.
    - `str(group)` is its notation, and `group.words` its meaning.
"""

from functools import lru_cache

from gearwright.dice.notation import grammar, limits
from gearwright.dice.notation.group import Group, Throw, group_of
from gearwright.dice.notation.joint import Effort, Joint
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
    "Effort",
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
