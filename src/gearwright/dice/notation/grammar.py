"""From text to a syntax tree: the one grammar of free rolls and of formulas.

Each method reads one level of binding, from the loosest to the tightest. What a letter or a sign
means depends on what it follows and on spaces, so the text is not split into tokens first.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NoReturn, cast

from gearwright.dice.notation import limits
from gearwright.dice.notation.causes import cause
from gearwright.dice.notation.dice_checks import check_dice
from gearwright.dice.notation.sum_checks import check_sum, check_test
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
    Option,
    Place,
    Product,
    Quotient,
    Sum,
)
from gearwright.dice.notation.tree import Comparison

WORDS = frozenset({"or", "and", "not", "min", "max", "in", "rounded", "up", "down"})
DICE_WORD = re.compile(r"(?i)d([0-9]+|f)((k[hl]?|d[hl]?|r[or]?|x|cs)[0-9]*)*")
# Each of these is swapped for one character, so that places in the text do not move.
_TYPOGRAPHY = str.maketrans("−–×÷", "--*/")
_SPELLINGS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "="}
_SIGN = r"[<>=]=?|[≥≤]"
_TEST = rf"{_SIGN}|!=|≠"
_OPTION = (
    r"(?P<keep>k[hl]?|d[hl]?)(?=cs|r[or]|[^a-z_]|$)|(?P<bang>(?<!\s)!|!(?!=))(?![!p])"
    rf"|(?P<word>r[or]?|x|cs|(?=[<>=≥≤]))(?![a-z_])\s*(?P<sign>{_SIGN})?"
)
_PATTERNS: dict[str, re.Pattern[str]] = {}


def read(text: str, *, free_roll: bool) -> tuple[Formula, str]:
    """The tree, and the comment after it.

    A free roll has labels and a comment but no names, and there a comparison after dice counts
    successes even if spaces surround it.
    """
    reader = _Reader(text, free_roll)
    tree = reader.formula()
    if isinstance(tree, Number) and reader.sees(r"#\s*[0-9]*d[0-9%]"):
        reader.unexpected("", after_value=True)
    comment = reader.take("#(.*)") if free_roll else None
    if text[reader.at :].strip():
        reader.unexpected("", after_value=True)
    return tree, text[comment.start(1) :].strip() if comment else ""


class _Reader:
    def __init__(self, text: str, free_roll: bool) -> None:
        self.text, self.free_roll = text, free_roll
        self.plain = text.translate(_TYPOGRAPHY)
        self.at = self.depth = self.sum_start = 0

    @property
    def next(self) -> int:
        """Where the next thing that is not a space begins."""
        return len(self.plain) - len(self.plain[self.at :].lstrip())

    def sees(self, pattern: str) -> re.Match[str] | None:
        if pattern not in _PATTERNS:
            _PATTERNS[pattern] = re.compile(pattern, re.IGNORECASE)
        return _PATTERNS[pattern].match(self.plain, self.next)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def since(self, start: int) -> Place:
        return Place(start, self.at)

    def refuse(self, at: int, reason: str) -> NoReturn:
        raise Misread(self.text, at, reason)

    def unexpected(self, wanted: str, *, after_value: bool = False) -> NoReturn:
        reason = cause(self.plain[self.next :], wanted, after_value, self.free_roll)
        self.refuse(self.next, reason)

    def close(self, bracket: str) -> None:
        if not self.take(bracket):
            self.unexpected("A closing bracket", after_value=True)

    def inside(self, level: Callable[[], Formula]) -> Formula:
        self.depth += 1
        if self.depth > limits.NESTING:
            most = limits.NESTING
            self.refuse(
                self.at - 1, f"That is past the limit of {most} brackets inside one another."
            )
        node = level()
        self.depth -= 1
        return node

    def formula(self) -> Formula:
        if self.free_roll:
            return self.test()
        return self.joined("or", lambda: self.joined("and", self.negation))

    def joined(self, word: Literal["and", "or"], level: Callable[[], Formula]) -> Formula:
        start, found = self.next, [level()]
        while self.take(rf"{word}\b"):
            found.append(level())
        return Logic(self.since(start), word, tuple(found)) if found[1:] else found[0]

    def negation(self) -> Formula:
        if not (word := self.take(r"not\b")):
            return self.test()
        of = self.inside(self.negation)
        return Not(self.since(word.start()), of)

    def test(self) -> Formula:
        start, left = self.next, self.sum()
        if not (sign := self.take(_TEST)):
            return left
        if self.sees("[<>=]"):
            self.refuse(sign.start(), "A test is one of >=, >, <=, <, = and !=.")
        right = self.sum()
        if self.sees(_TEST):
            fix = "Test one thing." if self.free_roll else "Join two tests, like 1 < a and a < 5."
            self.refuse(self.next, f"Tests do not chain. {fix}")
        usual = cast(Comparison, _SPELLINGS.get(sign[0], sign[0]))
        return check_test(self.text, Compare(self.since(start), left, usual, right))

    def sum(self) -> Formula:
        outer, self.sum_start = self.sum_start, self.next
        start, terms = self.next, [self.product()]
        while sign := self.take("[-+]"):
            term = self.product()
            terms.append(term if sign[0] == "+" else Negative(self.since(sign.start()), term))
        self.sum_start = outer
        return check_sum(self.text, Sum(self.since(start), tuple(terms))) if terms[1:] else terms[0]

    def product(self) -> Formula:
        start, end, factors = self.next, 0, [self.signed()]

        def so_far() -> Formula:
            return Product(Place(start, end), tuple(factors)) if factors[1:] else factors[0]

        while sign := self.take(r"\*(?!\*)|/(?![/*])"):
            factor = self.signed()
            if sign[0] == "*":
                factors.append(factor)
            elif rounding := self.take(r"rounded\s*(?:(up)|down)\b"):
                factors = [Quotient(self.since(start), so_far(), factor, bool(rounding[1]))]
            elif self.sees(r"\.[0-9]"):
                self.unexpected("", after_value=True)
            else:
                division = self.text[start : self.at]
                self.refuse(
                    sign.start(),
                    "Games round a division differently. "
                    f"Write {division} rounded down, or {division} rounded up.",
                )
            end = self.at
        return so_far()

    def signed(self) -> Formula:
        signs, node = self.take(r"[-+][-+\s]*"), self.atom()
        while self.free_roll and (label := self.take(r"\[([^][]*)\]")):
            labels = node.label, self.text[label.start(1) : label.end(1)].strip()
            node = replace(node, label=", ".join(filter(None, labels)))
        if signs and signs[0].count("-") % 2:
            return Negative(self.since(signs.start()), node)
        return node

    def atom(self) -> Formula:
        start = self.next
        if count := self.amount():
            if self.take(r"d(?=\s*[0-9%(]|\s*f|\s*$)"):
                return self.dice(start, count)
            if isinstance(count, Number) and not self.free_roll and self.take(r"['’]?s\s+in\b"):
                of = self.name("The name of a roll")
                return FaceCount(self.since(start), count.value, of)
            return count
        if which := self.take(r"(?:(min)|max)\s*\("):
            found = [self.inside(self.formula)]
            while self.take(","):
                found.append(self.inside(self.formula))
            self.close(r"\)")
            if len(found) < 2:
                self.refuse(
                    start,
                    "min and max choose among two or more, like max(1d8, 1d6). "
                    "For the highest die of one group, write it like 2d20kh1.",
                )
            return Extreme(self.since(start), "min" if which[1] else "max", tuple(found))
        word = self.sees(r"\w+")
        may_be_dice = self.free_roll or (word and (word[0] in "dD" or DICE_WORD.fullmatch(word[0])))
        if may_be_dice and self.take(r"d(?=\s*[0-9%(]|\s*f)"):
            return self.dice(start, Number(Place(start, start), 1))
        if self.free_roll or self.sees(r"\w+\s*\("):
            self.unexpected("A number")
        name = self.name("A number or a name")
        if not self.take(r"\["):
            return name
        key = self.inside(self.formula)
        self.close(r"\]")
        return Lookup(self.since(start), name.name, key)

    def name(self, wanted: str) -> Name:
        word = self.sees(r"(?![0-9])\w+")
        if not word or word[0].lower() in WORDS or DICE_WORD.fullmatch(word[0]):
            self.unexpected(wanted)
        self.at = word.end()
        return Name(self.since(word.start()), word[0])

    def amount(self) -> Formula | None:
        """A number, or a formula in brackets."""
        if not (bracket := self.take(r"\(")):
            return self.number()
        node = self.inside(self.formula)
        self.close(r"\)")
        return replace(node, place=self.since(bracket.start()), bracketed=True)

    def number(self, pattern: str = "[0-9]+") -> Number | None:
        if not (digits := self.take(pattern)):
            return None
        if abs(int(digits[0])) > limits.NUMBER:
            self.refuse(
                digits.start(), f"That is past the limit of {limits.NUMBER:,} for a number."
            )
        return Number(self.since(digits.start()), int(digits[0]))

    def dice(self, start: int, count: Formula) -> Dice:
        letter = self.take("(%)|f")
        sides = Number(Place(*letter.span()), 100 if letter[1] else 3) if letter else self.amount()
        if sides is None:
            self.unexpected("The number of sides")
        fate = bool(letter and not letter[1])
        options: list[Option] = []
        success = None
        while found := self.option():
            word = (found["keep"] or found["bang"] or found["word"]).lower()
            sign = _SPELLINGS.get(found["sign"], found["sign"] or "")
            number: Formula | None = None
            if word in ("", "cs"):
                number = success = self.amount() or (self.number("-[0-9]+") if fate else None)
            elif word != "!":
                number = self.number()
                if not number and self.sees(r"\("):
                    self.unexpected("", after_value=True)
            value = number.value if isinstance(number, Number) else None
            options.append(Option(self.since(found.start()), word, sign, value))
        if self.sees(r"![!p]|\.[0-9]"):
            if fate and self.sees(r"\."):
                self.refuse(
                    self.next, "Other kinds of Fate dice are not supported. Write it like 4dF."
                )
            self.unexpected("", after_value=True)
        dice = Dice(self.since(start), count, sides, success, tuple(options), fate)
        return check_dice(self.text, dice, self.text[self.sum_start : start])

    def option(self) -> re.Match[str] | None:
        found = self.sees(_OPTION)
        if not found:
            return None
        if self.sees(r"(r[or]?|x|cs)\s*(!=|<>)|!<>"):
            self.unexpected("", after_value=True)
        if found["word"] == "" and not self.free_roll:
            spaced = found.start() > self.at or self.plain[found.end() : found.end() + 1].isspace()
            if spaced:
                return None
        self.at = found.end()
        return found
