"""A system file, read and checked."""

import copy
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from gearwright.core import limits
from gearwright.core.inputs import Raw
from gearwright.core.names import pick
from gearwright.core.result import Section
from gearwright.core.text import read_bytes
from gearwright.systems.files.checking import check_rule
from gearwright.systems.files.compiling import compiled
from gearwright.systems.files.definition import Contents, Entry
from gearwright.systems.files.faults import Fault, Faults, FaultyFile
from gearwright.systems.files.handout import handout
from gearwright.systems.files.reading import contents_of
from gearwright.systems.files.rule import FileRule
from gearwright.systems.files.toml_text import data_of, text_of
from gearwright.systems.files.warnings import warnings_of


class SystemFile:
    """A table's own rules. Two are equal if their texts are."""

    def __init__(self, text: str, data: Raw, contents: Contents) -> None:
        self.text, self.name, self.about = text, contents.name, contents.about
        self.contents, self._data = contents, data
        self._classes: dict[str, type[FileRule]] = {}

    @property
    def data(self) -> Raw:
        """A copy of its plain data, which `to_toml` writes back."""
        return copy.deepcopy(self._data)

    @property
    def sheet(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.contents.sheet.values()}

    @property
    def tables(self) -> dict[str, dict[str, int]]:
        return {table.name: dict(table.entries) for table in self.contents.tables.values()}

    @property
    def rules(self) -> dict[str, type[FileRule]]:
        return {rule.name: self.rule_class(rule.name) for rule in self.contents.rules}

    def rule_class(self, name: str) -> type[FileRule]:
        rules = {rule.name: rule for rule in self.contents.rules}
        name = pick(name, rules, "rule")
        if name not in self._classes:
            self._classes.setdefault(name, compiled(rules[name], self))
        return self._classes[name]

    def rule(self, name: str, inputs: Mapping[str, Any] | None = None) -> FileRule:
        """A rule with its inputs and sheet entries: `rule("project", {"action": 3})`."""
        return self.rule_class(name)(inputs=copy.copy(inputs) if inputs is not None else {})

    def handout(self, *, secrets: bool = False) -> tuple[Section, ...]:
        """The rules in words. Only with `secrets` does it hold what `reveal` hides."""
        return handout(self.contents, secrets=secrets)

    @cached_property
    def warnings(self) -> tuple[Fault, ...]:
        """What looks wrong at the defaults. Finding it takes a forecast of each rule."""
        return warnings_of(self.rules.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SystemFile) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return system_from_text, (self.text,)

    def __repr__(self) -> str:
        return f"<system file {self.name!r}>"


@dataclass(frozen=True)
class Checked:
    """`system` is None if there are faults. `data` is None only if the text is not TOML."""

    system: SystemFile | None
    data: Raw | None
    faults: tuple[Fault, ...]

    @property
    def warnings(self) -> tuple[Fault, ...]:
        return self.system.warnings if self.system else ()


def system_file(source: str | os.PathLike[str]) -> SystemFile:
    """A system from its path, or from its text if that has several lines."""
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        return system_from_text(source)
    return system_from_text(read_bytes(source, limits.FILE_BYTES, "the system file"))


def system_from_text(content: str | bytes) -> SystemFile:
    """A system from a file's contents. This never opens a path, so use it for what is uploaded."""
    checked = _checked(text_of(content))
    if checked.system is None:
        raise FaultyFile(checked.faults)
    return checked.system


def check_text(content: str | bytes) -> Checked:
    """As `system_from_text`, but it gives the faults and does not raise them."""
    try:
        checked = _checked(text_of(content))
    except FaultyFile as error:
        return Checked(None, None, error.faults)
    return Checked(checked.system, copy.deepcopy(checked.data), checked.faults)


@lru_cache(maxsize=32)
def _checked(text: str) -> Checked:
    data, faults = data_of(text), Faults()
    try:
        contents = contents_of(data, faults)
        for rule in contents.rules:
            check_rule(rule, faults)
    except FaultyFile as error:
        return Checked(None, data, error.faults)
    system = None if faults.found else SystemFile(text, data, contents)
    return Checked(system, data, tuple(faults.found))
