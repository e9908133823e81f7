"""What a sweep varies: an input, a ruling or whole sets of rules, and the values to try."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import TypeAdapter, ValidationError

from gearwright.core.blanks import Blank, blanks
from gearwright.core.errors import BadInput, NotFound
from gearwright.core.house_rules import HouseRules, chosen_rulings, house_rules_from
from gearwright.core.inputs import Raw, merged, singular
from gearwright.core.names import key, match, pick, unknown
from gearwright.core.rulebook import Ruling
from gearwright.core.wording import listed, quoted, spoken
from gearwright.lab.cells import Draft

MOST_CELLS = 10_000
RULES = "rules"
IN_FORCE = "Rules in force"
# A house-rule file or its contents, or rulings as `NAME=VALUE,NAME=VALUE`.
Side: TypeAlias = HouseRules | Mapping[str, Any] | str | os.PathLike[str]

_WHOLE = r"\s*([+-]?[0-9]{1,15})\s*"
_RANGE = re.compile(rf"{_WHOLE}\.\.{_WHOLE}(?:\.\.\s*([1-9][0-9]{{0,14}})\s*)?")


@dataclass(frozen=True)
class Axis:
    """`changes` holds the inputs that each of the `values` stands for."""

    name: str
    values: tuple[Any, ...]
    changes: tuple[Raw, ...]

    @property
    def label(self) -> str:
        return spoken(self.name.removeprefix("ruling.").replace(".", " "))


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return " / ".join(map(str, value)) or "none"
    return "none" if value is None else str(value)


def too_many(count: str) -> BadInput:
    return BadInput(
        f"This sweep has {count} cells, past the limit of {MOST_CELLS:,}. Use fewer values."
    )


def blank_named(draft: Draft, name: str) -> Blank | None:
    """The input that a name stands for, spelled as its key or as its flag."""
    wanted = key(name.replace(".", " "))
    for blank in blanks(draft.kind):
        flag = singular(blank.flag) if blank.kind == "table" else blank.flag
        if wanted in (key(blank.label), key(flag.replace(".", " "))):
            return blank
    return None


def axes_from(draft: Draft, wanted: Iterable[tuple[str, Any]]) -> Iterator[Axis]:
    """Values are any iterable, or text like `1..30` or `5,10,15`. None means every choice."""
    for name, values in wanted:
        if isinstance(values, Mapping):
            yield from axes_from(draft, ((f"{name}.{n}", own) for n, own in values.items()))
        elif name == RULES:
            yield rules_axis(draft, _values(name, values))
        else:
            yield _axis(draft, name, None if values is None else _values(name, values))


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        given = (value for part in given.split(",") for value in _written(part.strip()))
    if not isinstance(given, Iterable):
        raise BadInput(f"Give {name} a range or a list of values to sweep, not {quoted(given)}.")
    values = list(islice(given, MOST_CELLS + 1))
    if len(values) > MOST_CELLS:
        raise too_many(f"over {MOST_CELLS:,}")
    if not values:
        raise BadInput(f"Give {name} at least one value to sweep, like 1..30 or 5,10,15.")
    return values


def _written(part: str) -> Iterable[Any]:
    if found := _RANGE.fullmatch(part.replace("−", "-")):
        first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
        return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    return [part] if part else []


def _axis(draft: Draft, name: str, values: list[Any] | None) -> Axis:
    rulings = {ruling.name: ruling for ruling in draft.kind.game.rulings} if draft.kind.game else {}
    prefix, _, rest = name.partition(".")
    if key(prefix) in ("ruling", "rulings"):
        return _ruling_axis(rulings[pick(rest, rulings, "ruling")], values)
    blank, ruling = blank_named(draft, name), rulings.get(match(name, rulings) or "")
    # Where an input and a ruling share a name, the values tell which is meant.
    if ruling and (not blank or all(match(str(v), ruling.readings) for v in values or ())):
        return _ruling_axis(ruling, values)
    if blank is None:
        outer, _, entry = name.rpartition(".")
        if (
            (holder := blank_named(draft, outer))
            and entry
            and (holder.repeatable or holder.kind == "table")
        ):
            return _entry_axis(draft, holder, entry, values)
        names = [*(blank.name for blank in blanks(draft.kind)), *rulings]
        raise NotFound(unknown(name, names, "input or ruling"))
    typed = [_typed(blank, value) for value in values or _every_choice(draft, blank)]
    distinct = tuple({repr(value): value for value in typed}.values())
    return Axis(blank.name, distinct, tuple(change_to(draft, blank, value) for value in distinct))


def _entry_axis(draft: Draft, holder: Blank, entry: str, values: list[Any] | None) -> Axis:
    """One named entry of an input that holds several, like `level.rogue` or `modifier.Rain`."""
    blank = Blank(f"{holder.name}.{entry}")
    distinct = tuple(dict.fromkeys(values or _every_choice(draft, blank)))
    if holder.repeatable:
        changes = (change_to(draft, holder, f"{entry}={value}") for value in distinct)
    else:
        changes = (change_to(draft, blank, value) for value in distinct)
    return Axis(blank.name, distinct, tuple(changes))


def _every_choice(draft: Draft, blank: Blank) -> Sequence[Any]:
    if blank.kind == "switch":
        return [False, True]
    if choices := blank.choices or (blank.listed and [*blank.listed.names(draft.book.tables)]):
        return choices
    raise BadInput(f"Give {blank.name} the values to sweep, like {blank.name}=1..6.")


def _typed(blank: Blank, value: Any) -> Any:
    if value is None or blank.kind not in ("number", "switch"):
        return value
    if isinstance(value, list | tuple) and blank.repeatable:
        return value
    wanted = int if blank.kind == "number" else bool
    if type(value) is wanted:
        return value
    try:
        return TypeAdapter(wanted).validate_python(value)
    except ValidationError:
        form = "whole numbers, like 1..30 or 5,10,15" if wanted is int else "no,yes"
        raise BadInput(f"Sweep {blank.name} over {form}, not {quoted(value)}.") from None


def change_to(draft: Draft, blank: Blank, value: Any) -> Raw:
    """One value of a repeatable input joins those that were given. A list replaces them."""
    if blank.repeatable and not isinstance(value, list | tuple):
        given: Any = draft.given
        for name in blank.name.split("."):
            given = given.get(name) if isinstance(given, Mapping) else getattr(given, name, None)
        value = [*(given if isinstance(given, list | tuple) else ()), value]
    outer, *inner = blank.name.split(".")
    for name in reversed(inner):
        value = {name: value}
    return {outer: value}


def _ruling_axis(ruling: Ruling, values: list[Any] | None) -> Axis:
    what = f"reading of {ruling.name} called"
    picked = [pick(str(value), ruling.readings, what) for value in values or ruling.readings]
    readings = tuple(dict.fromkeys(picked))
    changes = tuple({"rulings": {ruling.name: reading}} for reading in readings)
    return Axis(f"ruling.{ruling.name}", readings, changes)


def rules_axis(draft: Draft, sides: Sequence[Side]) -> Axis:
    """The rules in force, then each side laid over them."""
    game, book = draft.kind.game, draft.book
    assert game is not None
    changes: dict[str, Raw] = {IN_FORCE: {}}
    for n, side in enumerate(sides, 1):
        label, house = _side(side)
        label = label or f"House rules {n}"
        # A side's rulings are the point of the comparison, so they beat the work's own.
        rulings = chosen_rulings(merged(draft.given["rulings"], house.rulings))
        game.rulebook(rulings, house.over(book.house_rules) if book.house_rules else house)
        own = draft.given["house_rules"]
        change = {"rulings": rulings, "house_rules": house.over(own) if own else house}
        changes[f"{label} ({n})" if label in changes else label] = change
    return Axis(RULES, tuple(changes), tuple(changes.values()))


def _side(side: Side) -> tuple[str, HouseRules]:
    if isinstance(side, str) and "=" in side and not side.lower().endswith(".toml"):
        side = chosen_rulings([part.strip() for part in side.split(",")])
    if isinstance(side, Mapping) and not any(HouseRules.field_named(name) for name in side):
        return listed(f"{name}={value}" for name, value in side.items()), HouseRules(
            rulings=dict(side)
        )
    label = Path(side).name if isinstance(side, str | os.PathLike) else ""
    return label, house_rules_from(side) or HouseRules()
