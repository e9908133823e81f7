"""The figures that voters write after a name, as in "Boiler 13/40 (2 dice, -20 R) 42%"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Literal, NamedTuple

from gearwright.core.amounts import read_amount

# These begin a ballot's lines that are not votes.
TITLE, TO_SPEND = "Ballot:", "To spend:"
NOT_YET = "not possible yet"
# A ballot's remark that begins with one of these and a colon may say anything.
FREE_REMARKS = ("odds", "best")

# A line with more is no decorated name, and is read as it stands.
_MOST_FIGURES = 20
_NUMBER = r"\d{1,12}(?:[.,]\d{1,3}){0,5}"
_UNIT = r"[^\W\d_][\w']{0,40}(?: [^\W\d_][\w']{0,40}){0,3}?"
_SIGN = "[-+−–]"
_ODDS = r"[~≈<>]?\d{1,3}(?:[.,]\d{1,3})? ?%(?: chance)?"
_FRACTION = rf"(?P<done>-?{_NUMBER}) ?/ ?(?P<of>{_NUMBER}|\?{{1,3}})"
_FIGURE = re.compile(
    rf"(?:(?P<odds>{_ODDS})|(?:progress )?{_FRACTION}(?: (?P<counted>{_UNIT}))?"
    rf"|(?P<verb>(?:costs?|yields?|and) )?(?P<sign>{_SIGN}?)(?P<amount>{_NUMBER}) ?"
    rf"(?P<unit>{_UNIT})(?P<each> (?:each|(?:a|per|each) (?:roll|die|turn|action)))?)"
    rf"(?: (?=(?:and )?[~≈<>]?{_SIGN}?\d)|$)",
    re.IGNORECASE,
)
_START = re.compile(rf"(?<!\S)(?:{_ODDS}|{_FRACTION}|{_SIGN}\d)")
_BETWEEN = re.compile(r"[()\[\];=|]|,(?!\d)|(?<!cost)(?<!costs):(?= |$)| [-–—] ", re.IGNORECASE)
_BALLOTS = re.compile(r"\((?P<kind>project|action)(?: of (?P<owner>[^();]*))?(?P<rest>;[^()]*)?\)")
# With one of these, a number is how often the line is rolled.
_COUNTS = re.compile(r"(?:x|times?|actions?|rolls?)\b", re.IGNORECASE)


class Figure(NamedTuple):
    """A "remark" is a ballot's, and is checked by its words."""

    kind: Literal["progress", "amount", "odds", "remark", "kind", "owner"]
    text: str
    amount: Decimal = Decimal()
    unit: str = ""
    # What it is out of: a project's total, or the dice that there are.
    of: Decimal | None = None
    # Whether it is said to be paid ("-"), said to be gained ("+"), or neither.
    sign: str = ""
    # Whether it is said to be for each roll.
    each: bool = False


def split(text: str, start: int = 0) -> tuple[str, tuple[Figure, ...]]:
    """A line without its figures, and those figures. All before `start` is a name."""
    name, rest = text[:start], text[start:]
    found: list[Figure] = []
    if own := _BALLOTS.search(rest):
        found += _ballots(own)
        rest = f"{rest[: own.start()]};{rest[own.end() :]}"
    first, *pieces = _BETWEEN.split(rest)
    for place in islice(_START.finditer(first), _MOST_FIGURES):
        if figures := figures_in(first[place.start() :]):
            first, found = first[: place.start()], found + figures
            break
    kept = []
    for piece in pieces:
        found += (figures := figures_in(piece))
        kept += [] if figures or not piece.strip() else [piece.strip()]
    left = ", ".join(filter(None, [(name + first).strip(), *kept]))
    return (left, tuple(found)) if left and 0 < len(found) <= _MOST_FIGURES else (text, ())


def _ballots(own: re.Match[str]) -> Iterator[Figure]:
    yield Figure("kind", own["kind"])
    if own["owner"]:
        yield Figure("owner", own["owner"])
    free = tuple(f"{label}:" for label in FREE_REMARKS)
    for remark in filter(None, map(str.strip, (own["rest"] or "").split(";"))):
        if remark != NOT_YET and not remark.startswith(free):
            yield Figure("remark", remark)


def figures_in(text: str) -> list[Figure]:
    """The figures that make up all of a text, or else none."""
    text, place = " ".join(text.replace(":", " ").split()), 0
    figures: list[Figure] = []
    while place < len(text):
        if len(figures) > _MOST_FIGURES or not (found := _FIGURE.match(text, place)):
            return []
        try:
            figure = _figure(found, figures[-1].sign if figures else "")
        except ValueError:
            return []
        if figure.kind == "amount" and not figure.sign and _COUNTS.match(figure.unit):
            if figure.of is None:
                return []
            figure = figure._replace(kind="odds")
        figures.append(figure)
        place = found.end()
    return figures


def _figure(found: re.Match[str], sign_before: str) -> Figure:
    text = found[0].strip().removeprefix("and ")
    if found["odds"]:
        return Figure("odds", text)
    if found["done"]:
        unit, of = found["counted"] or "", found["of"]
        kind: Literal["progress", "amount"] = "progress"
        if unit.casefold() not in ("", "progress"):
            kind = "amount"
        total = None if of.startswith("?") else read_amount(of)
        return Figure(kind, text, read_amount(found["done"]), unit, total)
    verb = (found["verb"] or " ")[0].casefold()
    sign = {"c": "-", "y": "+", "a": sign_before}.get(verb, "")
    sign = sign or ("" if not found["sign"] else "+" if found["sign"] == "+" else "-")
    amount = read_amount(found["amount"])
    return Figure("amount", text, amount, found["unit"], None, sign, bool(found["each"]))
