"""The keys of one table of a system file, read as the kinds of thing that they should be."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from gearwright.core import limits
from gearwright.core.names import key, match
from gearwright.core.wording import plain, quoted
from gearwright.dice.notation.formula import Misread, Number, Place, parse_formula
from gearwright.systems.files.definition import Formula, identifier, whole_number, word_key
from gearwright.systems.files.faults import Faults, Where

# Results as rule books print them: 10+, 6-, 7 to 9, 6 or less.
_AS_PRINTED = re.compile(
    r"\d ?([+-]|to \d+|or (less|more|lower|higher|under|over)) *$", re.IGNORECASE
)
_A_TEST = "Write a test with a name and a sign, like roll >= 10, or roll >= 7 and roll <= 9."


def _described(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > limits.FILE_NUMBER:
        return "a huge number"
    return str(value).lower() if isinstance(value, bool) else quoted(value)


class Keys:
    """A fault is noted and a stand-in is given, so that reading goes on and finds the others.

    With `allowed`, those are the only keys, and `data` is respelled as they are. Without, the keys
    are the user's own names.
    """

    def __init__(
        self, data: Any, where: Where, faults: Faults, allowed: Sequence[str] | None = None
    ) -> None:
        self.where, self.faults = where, faults
        self.sound = isinstance(data, dict)
        self.data: dict[str, Any] = data if self.sound else {}
        if not self.sound:
            form = f"{{ {allowed[0]} = ... }}" if allowed else "{ name = ... }"
            faults.add(where, f"This must be a table, like {form}, not {_described(data)}.")
        if allowed is not None:
            self._respell(allowed)

    def _respell(self, allowed: Sequence[str]) -> None:
        spelled: dict[str, Any] = {}
        for typed, value in self.data.items():
            name = match(typed, allowed)
            if name is None:
                self.faults.unknown(self.where.at(typed), typed, allowed, "key")
            elif name in spelled:
                reason = "This is written twice, in different letter case."
                self.fault(name, f"{reason} Spell it {name} everywhere.")
                continue
            spelled[name or typed] = value
        self.data.clear()
        self.data.update(spelled)

    def __contains__(self, name: str) -> bool:
        return name in self.data

    def fault(self, name: str, reason: str) -> None:
        self.faults.add(self.where.at(name), reason)

    def require(self, name: str, hint: str) -> None:
        if self.sound and name not in self.data:
            self.fault(name, f"This is missing. {hint}")

    def names(self, most: int = limits.FILE_ENTRIES) -> Iterator[str]:
        """The user's own keys, each once."""
        if len(self.data) > most:
            self.faults.add(self.where, f"This is past the limit of {most:,} entries.")
        seen = set()
        for name in list(self.data)[:most]:
            if len(name) > limits.NAME:
                self.fault(name, f"This name is past the limit of {limits.NAME} characters.")
            elif name != plain(name) or not key(name):
                self.fault(name, "A name needs a letter or a digit, and no control character.")
            elif word_key(name) in seen:
                self.fault(name, "This is set twice: letter case does not count. Keep one of them.")
            else:
                seen.add(word_key(name))
                yield name

    def inner(self, name: str, allowed: Sequence[str] | None = None) -> "Keys":
        return Keys(self.data.get(name, {}), self.where.at(name), self.faults, allowed)

    def items(self, name: str, heading: str, most: int) -> Iterator[tuple[Any, Where]]:
        """Each table of a list, with its place."""
        items = self.data.get(name, [])
        if not isinstance(items, list):
            self.fault(name, f"Begin each {name} with the line [[{heading}]], in double brackets.")
            return
        if len(items) > most:
            self.fault(name, f"This is past the limit of {most:,} entries.")
        for n, item in enumerate(items[:most]):
            own = item.get(match("name", item) or "name") if isinstance(item, dict) else None
            title = " ".join(plain(own[: limits.NAME]).split()) if isinstance(own, str) else ""
            where = self.where.at(name).item(n, title)
            yield item, Where(where.path, title) if title and name == "rule" else where

    def text(self, name: str, most: int = limits.NOTE) -> str:
        value = self.data.get(name, "")
        if not isinstance(value, str):
            self.fault(name, f"This must be words in quotation marks, not {_described(value)}.")
            return ""
        if len(value) > most:
            self.fault(name, f"This is past the limit of {most:,} characters.")
        return "\n".join(plain(line).strip() for line in value[:most].strip().splitlines())

    def title(self, name: str) -> str:
        """A short name, on one line."""
        text = " ".join(self.text(name, limits.NAME).split())
        if isinstance(self.data.get(name), str) and not identifier(text):
            self.fault(name, "A name needs at least one letter or digit.")
        return text

    def number(self, name: str) -> int | None:
        if name not in self.data:
            return None
        number = whole_number(self.data[name])
        if number is None:
            self.fault(name, f"This must be a whole number, not {_described(self.data[name])}.")
        elif abs(number) > limits.FILE_NUMBER:
            self.fault(name, f"This is past the limit of {limits.FILE_NUMBER:,}.")
            return None
        return number

    def switch(self, name: str) -> bool:
        value = self.data.get(name, False)
        if not isinstance(value, bool):
            self.fault(
                name, f"This must be true or false, with no quotes, not {_described(value)}."
            )
        return value is True

    def formula(self, name: str) -> Formula | None:
        return self.parsed(self.data[name], self.where.at(name)) if name in self.data else None

    def parsed(self, given: Any, where: Where) -> Formula:
        if type(given) is int and abs(given) <= limits.FILE_NUMBER:
            given = str(given)
        if not isinstance(given, str):
            wanted = f"a formula in quotation marks, or a whole number up to {limits.FILE_NUMBER:,}"
            self.faults.add(where, f"This must be {wanted}, not {_described(given)}.")
        else:
            # One space for each keeps the places, and lets a formula run over several lines.
            text = "".join(" " if letter.isspace() else letter for letter in given)
            try:
                return Formula(text, parse_formula(text), where)
            except Misread as error:
                printed = where.path[-1] == "when" and _AS_PRINTED.search(text)
                reason = _A_TEST if printed else error.reason
                self.faults.add(where, reason, text, (error.at, min(error.at + 1, len(text))))
        return Formula("", Number(Place(0, 0), 1), where)
