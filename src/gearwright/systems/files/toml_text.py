"""A system file's text as plain data, and plain data as text."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.house_rules import DEEPEST, ENDLESS_KEY
from gearwright.core.inputs import Raw
from gearwright.core.text import decoded, plain_spaces
from gearwright.core.wording import quoted
from gearwright.systems.files.faults import Fault, FaultyFile

_HINTS = {
    "[“”„‘’«»]": 'It has curly quotation marks. Use straight ones, like "this".',
    "[−–—] ?[0-9]": "It has a long dash. Write a negative number with a plain hyphen, like -1.",
    "[\u200b-\u200f\u2060\ufeff]": "It has an invisible character. Type the line again.",
    "^```": "Leave out the lines of backticks around the file.",
    r"^\w+( \w+)+ *=": "A name is one word. Join its parts with _, like lab_total.",
    r"^\w+ *:": 'Write = after a key, like name = "Brewing".',
    r"(?i)^success *= *(yes|no|true|false)\b": "Write true or false, in small letters.",
}
# Deeper tables stand on one line, as they do in the starters.
_HEADED = ("sheet", "tables", "inputs", "values", "counters")
_LISTS = ("rule", "outcome", "quality")


def text_of(content: str | bytes) -> str:
    """The text of a file that is within the limit of size."""
    if isinstance(content, str):
        size = len(content[: limits.FILE_BYTES + 1].encode(errors="replace"))
    else:
        size = len(content)
    if size > limits.FILE_BYTES:
        raise FaultyFile(
            [Fault(f"The system file is past the limit of {limits.FILE_BYTES:,} bytes.")]
        )
    try:
        if isinstance(content, bytes):
            return decoded(content, "The system file")
    except BadInput as error:
        raise FaultyFile([Fault(str(error))]) from None
    return content.removeprefix("\ufeff").encode(errors="replace").decode()


def data_of(text: str) -> Raw:
    text = plain_spaces(re.sub("\r\n?", "\n", unicodedata.normalize("NFC", text)))
    too_deep = f"This is past the limit of {DEEPEST} levels of tables or lists."
    if found := ENDLESS_KEY.search(text):
        raise FaultyFile([Fault(too_deep, line=text.count("\n", 0, found.start()) + 1)])
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise FaultyFile([_not_toml(str(error), text)]) from None
    except RecursionError:
        raise FaultyFile([Fault(too_deep)]) from None
    except ValueError:
        raise FaultyFile(
            [Fault(f"A number is past the limit of {limits.FILE_NUMBER:,}.")]
        ) from None
    level: list[Any] = [data]
    for _ in range(DEEPEST):
        inner = (one.values() if isinstance(one, dict) else one for one in level)
        level = [one for many in inner for one in many if isinstance(one, dict | list)]
    if level:
        raise FaultyFile([Fault(too_deep)])
    return data


def _not_toml(error: str, text: str) -> Fault:
    lines = text.rstrip().split("\n")
    reason, _, place = error.rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1].strip()
    hint = next((hint for sign, hint in _HINTS.items() if re.search(sign, line)), "")
    if not hint and reason.startswith(("Invalid value", "Expected newline")):
        hint = 'Put words and formulas in straight quotation marks, like "d20 + skill".'
    elif not hint and reason.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        hint = "It sets something for the second time. Keep one of them."
    hint = hint or f"The reader says: {quoted(reason)}."
    return Fault(f"{quoted(line)} is not valid TOML. {hint}", line=number)


def to_toml(data: Mapping[str, Any]) -> str:
    """A file's plain data as text, laid out as the starters are. Entries of None are left out."""
    return "\n".join(_lines(data, "")).strip() + "\n"


def _lines(table: Mapping[str, Any], within: str) -> Iterator[str]:
    headed: list[str] = []
    for name, value in table.items():
        if name in _HEADED and isinstance(value, Mapping):
            headed += ["", f"[{within}{name}]", *_pairs(value)]
        elif name in _LISTS and _are_tables(value):
            for one in value:
                headed += ["", f"[[{within}{name}]]", *_lines(one, f"{within}{name}.")]
        else:
            yield from _pairs({name: value})
    yield from headed


def _pairs(table: Mapping[str, Any]) -> list[str]:
    # tomlkit spells only keys and single values: its own tables take seconds to fill when large.
    import tomlkit

    def inline(value: Any) -> str:
        if isinstance(value, list | tuple):
            return f"[{', '.join(inline(one) for one in value if one is not None)}]"
        if isinstance(value, Mapping):
            return f"{{ {', '.join(pairs)} }}" if (pairs := _pairs(value)) else "{}"
        return str(tomlkit.item(value).as_string())

    given = ((str(name), value) for name, value in table.items() if value is not None)
    return [f"{tomlkit.key(name).as_string()} = {inline(value)}" for name, value in given]


def _are_tables(value: Any) -> bool:
    listed = isinstance(value, list | tuple) and bool(value)
    return listed and all(isinstance(one, Mapping) for one in value)
