"""From a free roll as it was written to what it means."""

from dataclasses import replace

from gearwright.dice.notation import limits, syntax
from gearwright.dice.notation.dice_checks import check_dice
from gearwright.dice.notation.odds import totals
from gearwright.dice.notation.pools import pool_of
from gearwright.dice.notation.syntax import Formula, Misread
from gearwright.dice.notation.tree import (
    Compare,
    Extreme,
    Labelled,
    Negative,
    Node,
    Pool,
    Product,
    Quotient,
    Sum,
    bounds,
)


def meaning(text: str, written: Formula) -> Node:
    node = _unlabelled(text, written)
    return Labelled(node, written.label) if written.label else node


def _unlabelled(text: str, written: Formula) -> Node:
    if isinstance(written, syntax.Number):
        return written.value
    if isinstance(written, syntax.Dice):
        return _pool(text, written)
    parts = tuple(meaning(text, part) for part in syntax.parts(written))
    match written:
        case syntax.Negative():
            return Negative(parts[0])
        case syntax.Sum():
            return Sum(parts)
        case syntax.Product():
            return Product(parts)
        case syntax.Extreme():
            return Extreme(written.which == "max", parts)
        case syntax.Compare():
            return Compare(parts[0], written.sign, parts[1])
        case syntax.Quotient():
            limits.check_size(parts[1])
            low, high = bounds(parts[1])
            if low <= 0 <= high:
                reason = "Nothing can be divided by 0. A divisor must stay above 0, or below it."
                raise Misread(text, written.divisor.place.start, reason)
            return Quotient(parts[0], parts[1], written.up)
    raise TypeError(f"A free roll holds no {type(written).__name__}.")


def _pool(text: str, dice: syntax.Dice) -> Pool:
    count, sides = _fixed(text, dice.count), _fixed(text, dice.sides)
    success = dice.success and _fixed(text, dice.success)
    if (count, sides, success) != (dice.count, dice.sides, dice.success):
        options = tuple(
            option._replace(number=success.value)
            if success and option.kind == "count successes"
            else option
            for option in dice.options
        )
        check_dice(text, replace(dice, count=count, sides=sides, success=success, options=options))
    return pool_of(dice, count.value, sides.value, success.value if success else None)


def _fixed(text: str, written: Formula) -> syntax.Number:
    """A count, a number of sides or a success number, with its arithmetic done."""
    if isinstance(written, syntax.Number) and not written.label:
        return written
    for part in syntax.walk(written):
        if isinstance(part, syntax.Dice):
            raise Misread(
                text,
                part.place.start,
                "A rolled number of dice, of sides or to count against is not supported. "
                "Roll it first, and write the number.",
            )
        if part.label:
            raise Misread(text, part.place.end, "A label follows the whole group, like 2d6[fire].")
    node = meaning(text, written)
    limits.check_size(node)
    return syntax.Number(written.place, int(totals(node).values[0]))
