"""Lists as they are typed: with commas, semicolons or line breaks between the entries."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

from gearwright.core.names import key

_QUOTED = r'["“][^"“”\n]*["”]'
_ENTRY = r"\s*(?:{quoted})?(?:\([^()\n]*\)|[^{separators}\n])*"
_BETWEEN_COMMAS = re.compile(_ENTRY.format(quoted=_QUOTED, separators=",;"))
_BETWEEN_SEMICOLONS = re.compile(_ENTRY.format(quoted=_QUOTED, separators=";"))
_SEPARATOR = re.compile(r"[,;\n]")


def pieces(text: str, pattern: re.Pattern[str] = _BETWEEN_COMMAS) -> list[str]:
    """The text between separators. One inside brackets or quotation marks separates nothing."""
    return [piece.strip() for piece in pattern.findall(text) if piece.strip()]


def unquoted(text: str) -> str:
    """Without the quotation marks that kept it in one piece."""
    return text[1:-1].strip() if has_separator(text) and re.fullmatch(_QUOTED, text) else text


def has_separator(text: str) -> bool:
    return _SEPARATOR.search(text) is not None


def split_list(text: str, known: Iterable[str] = ()) -> list[str]:
    """A list's entries. A name in `known` stays whole, though it holds a comma."""
    found = pieces(text)
    whole = {tuple(map(key, pieces(name))): name for name in known if has_separator(name)}
    lengths = sorted({len(parts) for parts in whole if parts}, reverse=True)
    entries: list[str] = []
    at = 0
    while at < len(found):
        runs = (tuple(map(key, found[at : at + length])) for length in lengths)
        run = next((run for run in runs if run in whole), None)
        entries.append(whole[run] if run else unquoted(found[at]))
        at += len(run) if run else 1
    return entries


def split_long_entries(text: str) -> list[str]:
    """For entries that have commas of their own, like `Bandit, AC 14`."""
    return [unquoted(piece) for piece in pieces(text, _BETWEEN_SEMICOLONS)]


def joined(entries: Iterable[str]) -> str:
    """Entries as text that `split_list` reads back."""
    return ", ".join(f'"{one}"' if len(pieces(one)) > 1 else one for one in entries)


def entries_of(given: Any, split: Callable[[str], list[str]] = split_list) -> Any:
    """A text, or each text of a list, as entries. Anything else is left for validation."""
    values = [given] if isinstance(given, str) else given
    if not isinstance(values, list | tuple):
        return given
    return [entry for one in values for entry in (split(one) if isinstance(one, str) else [one])]


@dataclass(frozen=True)
class Separated:
    """Marks a list that splits typed text itself, and so needs no campaign to be read.

    Not for a stored list of names: one that holds a comma would come apart when it is loaded.
    """

    split: Callable[[str], list[str]] = split_list

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        return core_schema.no_info_before_validator_function(
            lambda given: entries_of(given, self.split), handler(source)
        )
