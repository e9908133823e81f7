"""From dice as they were written to a pool, once their numbers are known."""

from gearwright.core.errors import BadInput
from gearwright.dice.notation import limits
from gearwright.dice.notation.syntax import Dice
from gearwright.dice.notation.tree import Keep, Pool, Reroll


def pool_of(dice: Dice, count: int, sides: int, success: int | None) -> Pool:
    """A formula may give too few dice to keep, or a face that they lack. Neither is a fault."""
    if count <= 0:
        count, sides = 0, min(max(1, sides), limits.SIDES)
    _check_size(count, sides)
    faces = range(-1, 2) if dice.fate else range(1, sides + 1)
    keep = explodes = hits = reroll = None
    for option in dice.options:
        word, sign, number = option[1:]
        if option.kind == "keep or drop":
            number = min(count, 1 if number is None else number)
            keeps = word[0] == "k"
            keep = Keep(number, word != "kl") if keeps else Keep(count - number, word != "dh")
        elif option.kind == "count successes":
            if success is None:
                raise TypeError("These dice count successes, so they need their success number.")
            hits = faces_named(sign, success, faces)
        elif named := faces_named(sign, sides if number is None else number, faces):
            if count and word != "ro" and (reason := too_many_faces(named, sides, option.kind)):
                raise BadInput(reason)
            if option.kind == "explode":
                explodes = named
            else:
                reroll = Reroll(named, word == "ro")
    return Pool(count, sides, keep, explodes, hits, reroll, dice.fate)


def _check_size(count: int, sides: int) -> None:
    for amount, most, what in ((count, limits.DICE, "dice"), (sides, limits.SIDES, "sides")):
        if amount > most:
            raise BadInput(f"That is past the limit of {most:,} {what}.")
    if sides < 1:
        raise BadInput(f"A die needs at least one side, not {sides:,}.")


def faces_named(sign: str, face: int, faces: range) -> range:
    """Those of `faces` that `>=5`, `<=5` or a plain 5 names. There may be none."""
    least = faces[0] if sign == "<=" else max(face, faces[0])
    most = faces[-1] if sign == ">=" else min(face, faces[-1])
    return range(least, most + 1)


def too_many_faces(named: range, sides: int, verb: str) -> str:
    """Why so many faces may not explode or re-roll without limit, or nothing if they may."""
    if len(named) == sides:
        return f"Every face would {verb}, so the roll would never end. Name fewer faces."
    if 100 * len(named) > limits.EXPLODING_PERCENT * sides:
        most = limits.EXPLODING_PERCENT
        return f"That is past the limit: at most {most}% of the faces may {verb}."
    return ""
