"""What a campaign remembers about one thing: a sheet, a project, a design, an item."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

from gearwright.core import limits
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Inputs, Raw, refuse_repeats, singular
from gearwright.core.lists import Separated, entries_of, has_separator, joined
from gearwright.core.lists import split_list as split_list
from gearwright.core.marks import OnSheet
from gearwright.core.names import key, match, match_loosely, unknown
from gearwright.core.offer import Offer
from gearwright.core.result import Section
from gearwright.core.thing import DESIGN as DESIGN
from gearwright.core.thing import PROJECT as PROJECT
from gearwright.core.thing import Thing as Thing
from gearwright.core.thing import Values

CHARACTER = "character"


@dataclass(frozen=True)
class Description:
    """A thing in words. `figures` are its JSON keys; they hold names, never ids."""

    summary: str = ""
    sections: tuple[Section, ...] = ()
    figures: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    # How a finished project ended, if the name of its outcome does not say it: "Ash wins".
    ending: str = ""


class Record(Values):
    """The values of one thing.

    The players' copy is another record of the same class, made from `known`, so a field that can
    be secret needs a default. Refer to other things by id, as a key or a value: names change.
    Prefer mappings to lists, because the log records a change entry by entry.
    """

    # Its name in stored campaigns. It differs from `kind` only if several classes share a kind.
    form: ClassVar[str]
    # Fields that an undo leaves alone, because players cannot unlearn them.
    lasting: ClassVar[frozenset[str]] = frozenset()

    def known(self) -> Raw:
        """The values that players may know. Name each: whatever is not named stays secret."""
        raise NotImplementedError

    def only(self, *fields: str) -> Raw:
        return self.model_dump(mode="json", include=set(fields))

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        entries = self.entries(draft)
        return Description(sections=(Section.of("", entries.items()),), figures=entries)

    def in_brief(self, thing: Thing[Any], draft: Draft) -> str:
        """The description's one line. Override it where the rest takes long to work out."""
        return self.describe(thing, draft).summary

    def revealed(self) -> Self:
        """The same record with its own secrets made public."""
        return self

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        """Apply what follows from values that the game master has just typed in."""

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterable[Offer]:
        """What `draft.by` might do with it next, likeliest first. Players' come from their copy."""
        return ()

    def words_for(self, entries: Iterable[str]) -> str:
        """What the log calls a change by hand to just these entries, like "words a boon"."""
        return ""

    def wordings(self) -> tuple[InputField, ...]:
        """The entries that the game master puts into words as play goes on."""
        return ()

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        """What a form for this record asks. A `table` field takes keys like `name.entry`."""
        return fields_of(cls)

    def entries(self, draft: Draft) -> dict[str, str]:
        """The values as a user would type them: what `entered` reads, and a spreadsheet's row."""
        entries: dict[str, str] = {}
        for field in fields_of(type(self)):
            value: Any = self
            for name in field.name.split("."):
                value = getattr(value, name, None)
            if isinstance(value, Mapping):
                entries |= {f"{field.name}.{name}": as_typed(one) for name, one in value.items()}
            else:
                entries[field.name] = as_typed(value)
        return entries

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        """A record from what a user typed, laid over `old`. An empty value clears its entry."""
        if len(entries) > limits.ENTRIES:
            raise BadInput(f"That is past the limit of {limits.ENTRIES:,} entries for one thing.")
        values: Raw = old.model_dump() if old else {}
        refuse_repeats(entries)
        faults: list[Problem] = []
        for name, value in entries.items():
            try:
                cls.enter(values, name.strip(), "" if value is None else value, draft)
            except BadInput as error:
                faults += [Problem(problem.text, name) for problem in error.problems]
        try:
            record = cls(**values)
        except BadInput as error:
            raise BadInput([*faults, *error.problems]) from None
        if faults:
            raise BadInput(faults)
        return record

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        """Write one entry into `values`. Override it to accept the game's own shorthands."""
        open_fields = {field.name.partition(".")[0]: field for field in fields_of(cls)}
        entry, inner = cls.field_named(name), name.partition(".")[2].strip()
        if entry is None or entry not in open_fields:
            raise BadInput(unknown(name, open_fields, f"{cls.kind} value"))
        field = open_fields[entry]
        if inner and field.kind != "table" and field.name == entry:
            raise BadInput(f"{entry} is a single value, so leave out what follows the dot.")
        value = value.strip() if isinstance(value, str) else value
        if field.repeatable and isinstance(value, str) and value:
            own = [m for m in cls.model_fields[entry].metadata if isinstance(m, Separated)]
            value = own[0].split(value) if own else typed_names(field, value, draft)
        if value != "" and field.listed:
            value = _spelled(field, value, draft)
        if inner:
            table = values[entry] = dict(values.get(entry) or {})
            values, entry = table, match(inner, table) or inner
        if value == "":
            values.pop(entry, None)
        else:
            values[entry] = value


def typed_names(field: InputField, given: Any, draft: Draft) -> Any:
    """A list's entries, however they were typed. Names that the campaign holds stay whole."""

    @cache
    def known() -> list[str]:
        names = draft.world.names(field.names, secret=draft.sees_secrets) if field.names else []
        if isinstance(field.listed, OnSheet):
            sheets = draft.world.every(CHARACTER)
            names = [name for one in sheets for name in field.listed.held(one.record)]
        return [name for name in names if has_separator(name)]

    return entries_of(given, lambda text: split_list(text, known() if has_separator(text) else ()))


def with_lists(typed: Mapping[str, Any], fields: Iterable[InputField], draft: Draft) -> Raw:
    """Inputs with each list of names split. Any other list splits its own texts when validated."""
    lists = {key(n): f for f in fields if f.repeatable for n in (f.name, singular(f.name))}
    split = dict(typed)
    for name, value in typed.items():
        field = lists.get(key(name))
        if field and (field.names or isinstance(field.listed, OnSheet)):
            split[name] = typed_names(field, value, draft)
        elif field and value and isinstance(value, str):
            split[name] = [value]
    return split


def _spelled(field: InputField, value: Any, draft: Draft) -> Any:
    if field.listed is None:
        return value
    if isinstance(value, list | tuple):
        return [_spelled(field, one, draft) for one in value]
    names = list(field.listed.names(draft.book.tables))
    found = (match_loosely if field.listed.closed else match)(str(value), names)
    if found is None and field.listed.closed:
        raise BadInput(unknown(str(value), names, field.listed.what))
    return found or value


def as_typed(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Iterable) and not isinstance(value, str | Inputs):
        return joined(map(as_typed, value))
    return "" if value is None else str(value)
