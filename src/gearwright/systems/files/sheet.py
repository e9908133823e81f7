"""The sheet of a system file: a number or a word for each of its entries."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core import limits
from gearwright.core.description import DESCRIPTION, Described, described
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.marks import Mark
from gearwright.core.names import match, unknown
from gearwright.core.record import CHARACTER, Description, Record, Thing
from gearwright.core.result import Section
from gearwright.systems.files.definition import Entry, label
from gearwright.systems.files.entries import value_of


def entries_in(draft: Draft) -> dict[str, Entry]:
    entries: dict[str, Entry] = draft.system.file.sheet
    return entries


class Sheet(Record):
    """A value that the rules drop is kept, and counts again if they take its entry back."""

    kind: ClassVar[str] = CHARACTER
    form: ClassVar[str] = "sheet"

    stats: Annotated[dict[str, int | str], Mark.INTERNAL] = Field(default_factory=dict)
    description: Described = ""

    def known(self) -> Raw:
        return self.only("stats", DESCRIPTION)

    def read_by(self, entries: Mapping[str, Entry]) -> dict[str, int | str]:
        """Its values for these entries, as they spell them."""
        found = {name: match(name, self.stats) for name in entries}
        return {name: self.stats[own] for name, own in found.items() if own}

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        entries = entries_in(draft)
        stats = self.read_by(entries)
        rows = [(entry.label, stats.get(name, "not set")) for name, entry in entries.items()]
        dropped = [(label(n), value) for n, value in self.stats.items() if not match(n, entries)]
        summary = ", ".join(f"{label(name)} {value}" for name, value in list(stats.items())[:6])
        sections = Section.of("", rows), Section.of("No longer in the rules", dropped)
        return Description(summary, (described(self.description), *sections), self.known())

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        own = tuple(
            InputField(
                name,
                entry.about,
                "choice" if entry.choices else "number",
                required=entry.default is None,
                default=entry.default,
                least=entry.least,
                most=entry.most,
                choices=tuple(entry.choices.entries) if entry.choices else (),
            )
            for name, entry in entries_in(draft).items()
        )
        # A file may have an entry of its own called description.
        return own if match(DESCRIPTION, entries_in(draft)) else (*own, *fields_of(cls))

    def entries(self, draft: Draft) -> dict[str, str]:
        entries = entries_in(draft)
        stats = self.read_by(entries)
        words = {DESCRIPTION: self.description} if self.description else {}
        return words | {name: str(stats.get(name, "")) for name in entries}

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        if entry := match(name, entries_in(draft)):
            values["stats"] = {**values.get("stats", {}), entry: value}
        else:
            super().enter(values, name, value, draft)

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        if len(entries) > limits.ENTRIES:
            raise BadInput(f"That is past the limit of {limits.ENTRIES:,} entries for one thing.")
        known, stats = entries_in(draft), dict(old.stats if old else {})
        typed: Raw = {} if old else dict.fromkeys(known)
        faults, words = [], old.description if old else ""
        for given, value in entries.items():
            blank = value is None or not str(value).strip()
            if name := match(given, known):
                typed[name] = None if blank else value
            elif match(given, [DESCRIPTION]):
                words = "" if blank else value
            elif blank and (dropped := match(given, stats)):
                del stats[dropped]
            else:
                faults.append(Problem(unknown(given, known, "sheet entry"), given))
        for name, value in typed.items():
            try:
                stats[match(name, stats) or name] = value_of(known[name], value)
            except BadInput as error:
                faults += [Problem(problem.text, name) for problem in error.problems]
        if faults:
            raise BadInput(faults)
        return cls(stats=stats, description=words)
