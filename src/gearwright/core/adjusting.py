"""Raising and lowering a value by a step: `willpower+=1`, or `+=1` in a form's box."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.names import key, match
from gearwright.core.record import Record
from gearwright.core.wording import quoted

_DIGITS = r"[0-9]{1,15}(?:\.[0-9]{1,15})?"
_STEP = re.compile(rf"([-+])\s*=\s*([-+]?{_DIGITS})")
_PLUS = re.compile(rf"\+\s*({_DIGITS})")
# A number may carry a special die, like 4+ED, or conditions, like "+1, for crafting".
_NUMBER = re.compile(rf"([-+]?{_DIGITS})(\+[A-Za-z].*|,.*)?")
_TRIED = ("1", "2", "3", "4", "10", "11")


def adjusted(typed: Mapping[str, Any], old: Record, draft: Draft) -> Raw:
    """What was typed, with each step turned into the value that it leads to."""
    now, values, faults = old.entries(draft), {}, []
    for given, value in typed.items():
        name, text = given.strip(), str(value).strip().replace("−", "-")
        # A skill may really be called C++.
        marked = name.endswith(("+", "-")) and not (name[-1] == "+" and _held(name, now))
        if marked:
            name, text = name[:-1].strip(), f"{name[-1]}={text}"
        try:
            if step := _STEP.fullmatch(text):
                by = Decimal(step[2]) * (-1 if step[1] == "-" else 1)
                value = _stepped(name, by, old, draft)
            elif marked:
                raise BadInput(f"{text[:2]} takes a number, like {name}{text[:2]}1.")
            elif (plus := _PLUS.fullmatch(text)) and _never_negative(name, old, draft):
                n = plus[1]
                raise BadInput(
                    f"{name}={text} could mean two things. Write {name}+={n} to add, or "
                    f"{name}={n} to make it {n}. In a form, type +={n} or {n}."
                )
            if name in values:
                raise BadInput(f"{name} is given twice. Keep one.")
            values[name] = value
        except BadInput as error:
            faults += [Problem(problem.text, name) for problem in error.problems]
    if faults:
        raise BadInput(faults)
    return values


def _held(name: str, entries: Mapping[str, str]) -> bool:
    return any(key(name) in (key(entry), key(entry.partition(".")[2])) for entry in entries)


def _stepped(name: str, by: Decimal, old: Record, draft: Draft) -> str:
    entry = _entry(name, old, draft)
    if entry is None:
        # An unknown name gets its usual message.
        old.enter({}, name, "", draft)
        raise BadInput(f"{name} is not a number, so nothing can be added to it or taken from it.")
    # A table leaves out what is 0, but an empty value of its own is unknown.
    now = old.entries(draft).get(entry) or ("0" if "." in entry else "")
    if not now:
        raise BadInput(f"{name} has no value yet. Give it one, like {name}={abs(by)}.")
    if not (number := _NUMBER.fullmatch(now)):
        raise BadInput(f"{name} is {quoted(now)}, which is not a number. Give its new value.")
    total = (Decimal(number[1]) + by).normalize()
    return format(total, "+f" if now[0] in "+-" and number[2] else "f") + (number[2] or "")


def _entry(name: str, old: Record, draft: Draft) -> str | None:
    """The entry that a name stands for, if it has a value or takes a number.

    Only the record knows its shorthands, so this enters numbers and sees where they land.
    """
    now = old.entries(draft)
    if (entry := match(name, now)) and now[entry]:
        return entry
    landed: list[set[str]] = []
    for number in _TRIED:
        with suppress(BadInput):
            entries = old.entered({name: number}, draft, old).entries(draft)
            landed.append({entry for entry, text in entries.items() if text.lstrip("+") == number})
            if len(landed) > 1 and (both := landed[-1] & landed[-2]):
                return min(both)
    return None


def _never_negative(name: str, old: Record, draft: Draft) -> bool:
    try:
        old.entered({name: "-1"}, draft, old)
    except BadInput:
        return _entry(name, old, draft) is not None
    return False
