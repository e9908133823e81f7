"""What a sweep varies: an input, a ruling or whole sets of rules, and the values to try."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import TypeAdapter, ValidationError

from gearwright.core.errors import BadInput, NotFound
from gearwright.core.fields import InputField, fields_of
from gearwright.core.house_rules import HouseRules, chosen_rulings, house_rules_from
from gearwright.core.inputs import Raw, merged, singular
from gearwright.core.names import key, match, pick, unknown
from gearwright.core.rulebook import Ruling
from gearwright.core.wording import listed, quoted, spoken
from gearwright.lab.cells import Setup

MOST_CELLS = 10_000
RULES = "rules"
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
    # The ruling that is varied, if it is to be named in words.
    worded: Ruling | None = None

    def shown(self, value: Any) -> str:
        return self.worded.brief(value) if self.worded else shown(value)

    @property
    def label(self) -> str:
        if self.worded:
            return self.worded.label
        return spoken(InputField(self.name).short_name.removeprefix("ruling.").replace(".", " "))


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


def field_named(setup: Setup, name: str) -> InputField | None:
    """The input that a name stands for, spelled as its key or as its flag."""
    wanted = key(name.replace(".", " "))
    for field in fields_of(setup.kind):
        flag = singular(field.flag) if field.kind == "table" else field.flag
        if wanted in (key(field.label), key(flag.replace(".", " "))):
            return field
    return None


def axes_from(setup: Setup, wanted: Iterable[tuple[str, Any]]) -> Iterator[Axis]:
    """Values are any iterable, or text like `1..30` or `5,10,15`. None means every choice."""
    for name, values in wanted:
        if isinstance(values, Mapping):
            yield from axes_from(setup, ((f"{name}.{n}", own) for n, own in values.items()))
        elif name == RULES and not field_named(setup, name):
            yield rules_axis(setup, _values(name, values))
        else:
            yield _axis(setup, name, None if values is None else _values(name, values))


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


def _axis(setup: Setup, name: str, values: list[Any] | None) -> Axis:
    rulings = {ruling.name: ruling for ruling in setup.kind.game.rulings} if setup.kind.game else {}
    prefix, _, rest = name.partition(".")
    if key(prefix) in ("ruling", "rulings"):
        return _ruling_axis(setup, rulings[pick(rest, rulings, "ruling")], values)
    field, ruling = field_named(setup, name), rulings.get(match(name, rulings) or "")
    # Where an input and a ruling share a name, the values tell which is meant.
    if ruling and (not field or all(match(str(v), ruling.readings) for v in values or ())):
        return _ruling_axis(setup, ruling, values)
    if field is None:
        outer, _, entry = name.rpartition(".")
        if (
            (holder := field_named(setup, outer))
            and entry
            and (holder.repeatable or holder.kind == "table")
        ):
            return _entry_axis(setup, holder, entry, values)
        names = [*(field.short_name for field in fields_of(setup.kind)), *rulings]
        raise NotFound(unknown(name, names, "input or ruling"))
    typed = [_typed(field, value) for value in values or _every_choice(setup, field)]
    distinct = tuple({repr(value): value for value in typed}.values())
    return Axis(field.name, distinct, tuple(change_to(setup, field, value) for value in distinct))


def _entry_axis(setup: Setup, holder: InputField, entry: str, values: list[Any] | None) -> Axis:
    """One named entry of an input that holds several, like `level.rogue` or `modifier.Rain`."""
    field = InputField(f"{holder.name}.{entry}")
    distinct = tuple(dict.fromkeys(values or _every_choice(setup, field)))
    if holder.repeatable:
        changes = (change_to(setup, holder, f"{entry}={value}") for value in distinct)
    else:
        changes = (change_to(setup, field, value) for value in distinct)
    return Axis(field.name, distinct, tuple(changes))


def _every_choice(setup: Setup, field: InputField) -> Sequence[Any]:
    if field.kind == "switch":
        return [False, True]
    if choices := field.choices or (field.listed and [*field.listed.names(setup.book.tables)]):
        return choices
    name = field.short_name
    raise BadInput(f"Give {name} the values to sweep, like {name}=1..6.")


def _typed(field: InputField, value: Any) -> Any:
    if value is None or field.kind not in ("number", "switch"):
        return value
    if isinstance(value, list | tuple) and field.repeatable:
        return value
    wanted = int if field.kind == "number" else bool
    if type(value) is wanted:
        return value
    try:
        return TypeAdapter(wanted).validate_python(value)
    except ValidationError:
        form = "whole numbers, like 1..30 or 5,10,15" if wanted is int else "no,yes"
        raise BadInput(f"Sweep {field.short_name} over {form}, not {quoted(value)}.") from None


def change_to(setup: Setup, field: InputField, value: Any) -> Raw:
    """One value of a repeatable input joins those that were given. A list replaces them."""
    if field.repeatable and not isinstance(value, list | tuple):
        given: Any = setup.given
        for name in field.name.split("."):
            given = given.get(name) if isinstance(given, Mapping) else getattr(given, name, None)
        value = [*(given if isinstance(given, list | tuple) else ()), value]
    outer, *inner = field.name.split(".")
    for name in reversed(inner):
        value = {name: value}
    return {outer: value}


def _ruling_axis(setup: Setup, ruling: Ruling, values: list[Any] | None) -> Axis:
    what = f"reading of {ruling.name} called"
    picked = [pick(str(value), ruling.readings, what) for value in values or ruling.readings]
    readings = tuple(dict.fromkeys(picked))
    changes = tuple({"rulings": {ruling.name: reading}} for reading in readings)
    return Axis(f"ruling.{ruling.name}", readings, changes, ruling if setup.in_words else None)


def sides_of(rulings: Mapping[str, str], house_rules: HouseRules | None) -> list[Side]:
    """Each of the rulings by itself, and then the house rules."""
    sides: list[Side] = [{name: reading} for name, reading in rulings.items()]
    return [*sides, house_rules] if house_rules else sides


def rules_axis(setup: Setup, sides: Sequence[Side]) -> Axis:
    """The rules in force, then each side laid over them."""
    game, book = setup.kind.game, setup.book
    assert game is not None
    changes: dict[str, Raw] = {setup.rules: {}}
    for n, side in enumerate(sides, 1):
        label, house = _side(setup, side)
        label = label or f"House rules {n}"
        # A side's rulings are the point of the comparison, so they beat the work's own.
        rulings = chosen_rulings(merged(setup.given["rulings"], house.rulings))
        game.rulebook(rulings, house.over(book.house_rules) if book.house_rules else house)
        own = setup.given["house_rules"]
        change = {"rulings": rulings, "house_rules": house.over(own) if own else house}
        changes[f"{label} ({n})" if label in changes else label] = change
    return Axis(RULES, tuple(changes), tuple(changes.values()))


def _side(setup: Setup, side: Side) -> tuple[str, HouseRules]:
    if isinstance(side, str) and "=" in side and not side.lower().endswith(".toml"):
        side = chosen_rulings([part.strip() for part in side.split(",")])
    if isinstance(side, Mapping) and not any(HouseRules.field_named(name) for name in side):
        label = listed(setup.reading_name(name, str(value)) for name, value in side.items())
        return label, HouseRules(rulings=dict(side))
    label = Path(side).name if isinstance(side, str | os.PathLike) else ""
    return label, house_rules_from(side) or HouseRules()
