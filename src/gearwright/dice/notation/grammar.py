"""From text to a tree, with errors that point at the place."""

from dataclasses import replace
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from gearwright.dice.notation import limits
from gearwright.dice.notation.tree import Keep, Negative, Node, Pool, Product, Sum
from gearwright.dice.notation.words import written

GRAMMAR = r"""
sum: product (SIGN product)*
product: factor (_TIMES factor)*
?factor: atom | SIGN atom -> signed
?atom: NUMBER -> number | pool | "(" sum ")"
pool: [NUMBER] D (NUMBER | PERCENT) option*
option: KEEP [NUMBER] | BANG | (EXPLODE | COUNT) NUMBER

NUMBER: /[0-9]+/
SIGN: /[-+−–]/
_TIMES: /[*×]/
D: /[dD]/
PERCENT: "%"
KEEP.2: /[kK][hHlL]?|[dD][hHlL]/
BANG: "!"
EXPLODE: /[xX] *(>=?|≥)?/
COUNT: /([cC][sS] *)?([<>]=?|[≥≤])|[cC][sS] *=/
%ignore " "
"""
_HINTS = {
    "/": "Games round differently, so there is no division. Divide the total yourself.",
    ")": "This bracket closes nothing, or nothing comes before it.",
    "(": "To multiply, write * before the bracket.",
    ".": "Use whole numbers.",
    "d": "Join dice with +. To drop the lowest, write it like 4d6dl1.",
    "x": "To multiply, write *.",
    **dict.fromkeys("<>=≥≤", "Successes are counted straight after the dice, like 8d6>=5."),
}
_OPTIONS = {"keep": "keep or drop", "explodes": "explode", "hits": "count successes"}


class Misread(Exception):
    """What is wrong with the text, and the index at which it goes wrong."""

    def __init__(self, at: int | None, reason: str) -> None:
        self.at, self.reason = at or 0, reason


def tree_of(text: str) -> Node:
    try:
        tree: Any = _PARSER.parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            closable = text.count("(") > text.count(")") and "RPAR" in error.expected
            wanted = "A closing bracket" if closable else "A number"
            raise Misread(len(text), f"{wanted} is missing.") from None
        at = error.pos_in_stream or 0
        usual = "Write dice like 2d6+3, 4d6kh3, 8d6>=5 or 3d6!."
        word = text[at + 1 : at + 2].isalpha()
        raise Misread(at, usual if word else _HINTS.get(text[at].lower(), usual)) from None
    node: Node = tree
    return node


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    def number(self, digits: Token) -> int:
        return _number(digits, limits.NUMBER, "for a number")

    def signed(self, sign: Token, node: Node) -> Node:
        return node if sign == "+" else Negative(node)

    def product(self, *factors: Node) -> Node:
        return Product(factors) if len(factors) > 1 else factors[0]

    def sum(self, first: Node, *rest: Any) -> Node:
        return Sum((first, *map(self.signed, rest[::2], rest[1::2]))) if rest else first

    def option(self, mark: Token, digits: Token | None = None) -> tuple[Token, int | None]:
        return mark, None if digits is None else self.number(digits)

    def pool(self, count: Token | None, _: Token, sides: Token, *options: Any) -> Pool:
        pool = Pool(
            1 if count is None else _number(count, limits.DICE, "dice"),
            100 if sides == "%" else _number(sides, limits.SIDES, "sides"),
        )
        if not pool.sides:
            raise Misread(sides.start_pos, "A die needs at least one side.")
        after_bang = False
        for mark, number in options:
            pool = _with_option(pool, mark, number, after_bang)
            after_bang = mark == "!"
        return pool


def _number(digits: Token, most: int, what: str) -> int:
    if int(digits) > most:
        raise Misread(digits.start_pos, f"That is past the limit of {most:,} {what}.")
    return int(digits)


def _with_option(pool: Pool, mark: Token, number: int | None, after_bang: bool) -> Pool:
    sign = mark.lower().replace(" ", "").replace("≥", ">=").replace("≤", "<=")
    field = {"KEEP": "keep", "COUNT": "hits"}.get(mark.type, "explodes")
    value: Any
    try:
        if getattr(pool, field) is not None:
            raise ValueError(f"These dice already {_OPTIONS[field]}. Say it once.")
        if field == "keep":
            value = _keep(pool, sign, 1 if number is None else number)
        elif field == "explodes":
            value = _explodes(pool, sign, pool.sides if number is None else number)
        else:
            value = _hits(pool, sign, number or 0, after_bang)
    except ValueError as error:
        raise Misread(mark.start_pos, str(error)) from None
    pool = replace(pool, **{field: value})
    if pool.keep and pool.explodes:
        raise Misread(
            mark.start_pos,
            "Tools disagree on whether an added die is kept on its own. "
            f"Write {written(replace(pool, explodes=None))} to keep, "
            f"or {written(replace(pool, keep=None))} to explode.",
        )
    return pool


def _keep(pool: Pool, sign: str, number: int) -> Keep:
    keeps = sign.startswith("k")
    if number > pool.count:
        verb = "keep" if keeps else "drop"
        raise ValueError(f"You cannot {verb} {number:,} of {pool.count:,}. Roll more dice.")
    return Keep(number, sign != "kl") if keeps else Keep(pool.count - number, sign == "dl")


def _explodes(pool: Pool, sign: str, face: int) -> range:
    dice = written(pool)
    if sign == "x>":
        raise ValueError(_either(f"{dice}x", ">", face))
    if not 1 <= face <= pool.sides:
        fix = f"To multiply, write {dice}*{face}." if sign == "x" else "Name one of its faces."
        raise ValueError(f"A d{pool.sides} has no {face} to explode on. {fix}")
    faces = range(face, (pool.sides if sign == "x>=" else face) + 1)
    if len(faces) == pool.sides:
        raise ValueError("Every face explodes, so the roll would never end. Explode on fewer.")
    if 100 * len(faces) > limits.EXPLODING_PERCENT * pool.sides:
        raise ValueError(
            f"That is past the limit: at most {limits.EXPLODING_PERCENT}% of the faces may explode."
        )
    return faces


def _hits(pool: Pool, sign: str, face: int, after_bang: bool) -> range:
    compare = sign.removeprefix("cs")
    if after_bang and sign == compare:
        plain = written(replace(pool, explodes=None))
        counting = f"{plain}{compare[0]}={face}!"
        raise ValueError(
            f"Some tools explode on {face} here, and others count successes. "
            f"Write {plain}x{'>=' if '>' in compare else ''}{face} to explode on {face}, "
            f"or {counting} to count."
        )
    if compare in ("<", ">"):
        raise ValueError(_either(written(pool) + ("cs" if pool.explodes else ""), compare, face))
    if not 1 <= face <= pool.sides:
        raise ValueError(
            f"A d{pool.sides} has no {face}. This counts dice one by one and does not test "
            "their sum: for that, leave it out and read the odds."
        )
    return range(1 if compare == "<=" else face, (pool.sides if compare == ">=" else face) + 1)


def _either(before: str, compare: str, face: int) -> str:
    beyond, way = (face + 1, "up") if compare == ">" else (face - 1, "down")
    return (
        f"Tools disagree on whether {compare}{face} takes in the {face}. "
        f"Write {before}{compare}={face} for {face} and {way}, "
        f"or {before}{compare}={beyond} for {beyond} and {way}."
    )


_PARSER = Lark(GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Builder())
