"""A table's own crafting rules, read from a TOML file. docs/system-files.md has the format."""

from gearwright.systems.files.definition import Entry
from gearwright.systems.files.faults import Fault, FaultyFile
from gearwright.systems.files.long_work import FileWork
from gearwright.systems.files.rule import FileRoll, FileRule
from gearwright.systems.files.starters import STARTERS, Starter, starter
from gearwright.systems.files.system import (
    Checked,
    SystemFile,
    check_text,
    system_file,
    system_from_text,
)
from gearwright.systems.files.toml_text import to_toml

__all__ = [
    "STARTERS",
    "Checked",
    "Entry",
    "Fault",
    "FaultyFile",
    "FileRoll",
    "FileRule",
    "FileWork",
    "Starter",
    "SystemFile",
    "check_text",
    "starter",
    "system_file",
    "system_from_text",
    "to_toml",
]
