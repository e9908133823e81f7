"""A rule's inputs as one mapping, so that no name in a file can clash with one of Python's."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field
from pydantic.fields import FieldInfo

from gearwright.core import limits
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import ENTRIES
from gearwright.core.inputs import Frozen, Inputs
from gearwright.core.marks import Helps, OneOf
from gearwright.core.names import key, unknown
from gearwright.core.wording import listed, plain, quoted
from gearwright.systems.files.definition import (
    PROGRESS,
    TURN,
    Definition,
    Entry,
    whole_number,
    word_key,
)
from gearwright.systems.files.directions import direction

FIELD = ENTRIES
_MOST_PROBLEMS = 20
_PROGRESS = "Points already gained, in work that is under way."


def under_way(rule: Definition) -> dict[str, Entry]:
    """The entries that take up long work where it was left."""
    if not rule.target:
        return {}
    entries = {PROGRESS: Entry(PROGRESS, 0, limits.FILE_TARGET, None, 0, _PROGRESS)}
    for name, counter in rule.counters.items():
        about = counter.about or "How many there were before this, in work that is under way."
        entries[name] = Entry(counter.name, 0, limits.FILE_RESULT, None, 0, about)
    about = f"The number of the next {rule.unit}, in work that is under way."
    return entries | {TURN: Entry(TURN, 1, limits.FILE_NUMBER, None, 1, about)}


def declared(entries: Mapping[str, Entry], rule: Definition | None = None) -> type[Inputs]:
    """A class that shows `fields_of` one field for each entry. It has no instances.

    Real fields would be attributes, and a file may call an input `json` or `copy`. Without a
    `rule`, every field is optional and has no default.
    """
    fields = {}
    for name, entry in entries.items():
        about = Field(description=entry.about, ge=entry.least, le=entry.most)
        helps = Helps.MORE if name == PROGRESS else rule and direction(rule, name)
        kind: Any = Annotated[str if entry.least is None else int, about, helps]
        if entry.choices:
            kind = Annotated[str, about, OneOf(*entry.choices.entries)]
        default: Any = ... if entry.default is None else entry.default
        fields[entry.name] = FieldInfo.from_annotated_attribute(kind, default if rule else None)
    model = type("Entries", (Inputs,), {"__module__": __name__})
    type.__setattr__(model, "model_fields", fields)
    return model


def validated(entries: Mapping[str, Entry], given: Any) -> Frozen[str, int | str]:
    """A number or a word for every entry, under the file's own spelling of each name."""
    if not isinstance(given, Mapping):
        raise BadInput("Give the inputs as names with values, like {'skill': 3}.", FIELD)
    typed: dict[str, Any] = {}
    problems = []
    for name, value in given.items():
        name = str(name)[: 2 * limits.NAME]
        if key(name) not in entries:
            text = unknown(name, [entry.name for entry in entries.values()], "input")
            problems.append(Problem(text, f"{FIELD}.{plain(name)}"))
        elif key(name) in typed:
            problems.append(Problem(f"{quoted(name)} is given twice. Keep one of them.", FIELD))
        typed[key(name)] = value
        if len(problems) == _MOST_PROBLEMS:
            break
    values = {}
    for name, entry in entries.items():
        try:
            values[entry.name] = value_of(entry, typed.get(name))
        except BadInput as error:
            problems += error.problems
    if problems:
        raise BadInput(problems)
    return Frozen(values)


def value_of(entry: Entry, given: Any) -> int | str:
    """One entry's number or word, from what was typed. None stands for its default."""
    field = f"{FIELD}.{entry.name}"
    if given is None:
        if entry.default is None:
            text = f"{entry.name} is missing. Give {allowed(entry)}. {entry.about}"
            raise BadInput(plain(text).strip(), field)
        return entry.default
    number = whole_number(given)
    shown = "a huge number" if number and abs(number) > 10**16 else given
    if entry.choices:
        word = ("no", "yes")[given] if isinstance(given, bool) else str(shown)[: 2 * limits.NAME]
        if (found := entry.choices.words.get(word_key(word))) is None:
            raise BadInput(
                unknown(word, entry.choices.entries, f"choice of {entry.name} called"), field
            )
        return found
    if number is None or not (entry.least or 0) <= number <= (entry.most or 0):
        shown = quoted(shown) if number is None else shown
        raise BadInput(f"{entry.name} must be {allowed(entry)}, not {plain(str(shown))}.", field)
    return number


def allowed(entry: Entry) -> str:
    if entry.choices:
        return listed(entry.choices.entries, "or")
    return f"a whole number from {entry.least:,} to {entry.most:,}"
