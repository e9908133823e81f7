"""Numbers and lists as a person would say them."""

import unicodedata
from collections.abc import Iterable

# Direction overrides can make one name read as another.
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def percent(chance: float) -> str:
    """A chance, never rounded to 0% if it is possible or to 100% if it is uncertain."""
    if chance <= 0 or chance >= 1:
        return "0%" if chance <= 0 else "100%"
    if chance < 0.001:
        return "<0.1%"
    return ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def number(value: float) -> str:
    if abs(value) >= 1e15:
        return f"{value:.2g}"
    if 0 < abs(value) < 1:
        return f"{value:.3g}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def counted(count: float, one: str, many: str = "") -> str:
    """ "1 die", "3 dice"."""
    shown = number(count)
    return f"{shown} {one if shown == '1' else many or one + 's'}"


def timed(count: float, unit: str) -> str:
    """A time in a unit that is named in the plural: "1 day", "3 days"."""
    return counted(count, unit.removesuffix("s"), unit)


def listed(words: Iterable[object], last: str = "and") -> str:
    *rest, final = [str(word) for word in words] or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def spoken(identifier: str) -> str:
    """ "critical_failure" as "Critical failure"."""
    words = identifier.replace("_", " ")
    return words[:1].upper() + words[1:]


def quoted(value: object) -> str:
    """What a user gave, short enough to repeat in a message."""
    text = plain(str(value)[:61])
    return f"'{text[:60]}…'" if len(text) > 60 else f"'{text}'"


def plain(text: str) -> str:
    """Text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        " " if letter.isspace() else letter
        for letter in text
        if letter.isspace()
        or (unicodedata.category(letter) not in ("Cc", "Cs") and letter not in _REORDERING)
    )
