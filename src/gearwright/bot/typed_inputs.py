"""Reads a rule's inputs from one line, like `using: mind; difficulty: 2; willpower`."""

import re
from collections.abc import Iterator, Sequence

from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.wording import quoted

_MOST_WORDS_IN_A_NAME = 4
_WORD = re.compile(r"[^\s:=]+")
# Where another input may begin though its semicolon was left out.
_GAP = re.compile(r"[\s,]+(?=--\w|[\w.-]+ ?[:=])")


def parsed(text: str, fields: Sequence[InputField]) -> Raw:
    """A name that no field has is passed on, for the command to refuse with a hint."""
    inputs: Raw = {}
    for piece in pieces(text, fields):
        field, value = named(piece, fields)
        if field is None:
            name, value = _unnamed(piece, fields)
        elif value is None and field.kind != "switch":
            raise BadInput(f"{field.name} needs a value after a colon. {field.help}", field.name)
        elif field.repeatable:
            inputs[field.name] = [*inputs.get(field.name, ()), *filter(None, [value])]
            continue
        else:
            name = field.name
        if name in inputs:
            raise BadInput(f"{name} is given twice. Keep one of them.", name)
        inputs[name] = True if value is None else value
    return inputs


def table(text: str, option: str) -> dict[str, str]:
    """Names with their amounts, like `Gold=1,200, Iron: 2`."""
    found: dict[str, str] = {}
    for entry in filter(str.strip, re.split(r";|,(?!\d)", text)):
        if not (pair := re.fullmatch(r"(.*?\S) *(?:[:=]| (?=[-+.,\d]+$)) *(\S+)", entry.strip())):
            raise BadInput(f"Write `{option}` like Gold=20, not {quoted(entry.strip())}.", option)
        if pair[1] in found:
            raise BadInput(f"`{option}` names {pair[1]} twice. Keep one.", option)
        found[pair[1]] = pair[2]
    return found


def pieces(text: str, fields: Sequence[InputField]) -> Iterator[str]:
    """Each input's part of the line."""
    for part in re.split(r"[;\n]", " ".join(re.split(r"[^\S\n]+", text))):
        start = 0
        for gap in _GAP.finditer(part):
            if _next_begins(part[start : gap.start()], part[gap.end() :], fields):
                yield part[start : gap.start()].strip()
                start = gap.end()
        if rest := part[start:].strip(" ,"):
            yield rest


def _next_begins(before: str, after: str, fields: Sequence[InputField]) -> bool:
    (field, value), (following, its_value) = named(before, fields), named(after, fields)
    if field is None or following is None or not (value or field.kind == "switch"):
        return False
    if not field.name.endswith("modifiers"):
        return True
    # A modifier may be called after an input, as in "Good tools=+1".
    whole = re.search(r"(\d|hidden)$", value or "")
    signed = (its_value or "").startswith(("+", "-", "−"))
    return bool(whole) and not signed


def named(piece: str, fields: Sequence[InputField]) -> tuple[InputField | None, str | None]:
    """The field whose name or flag a piece begins with, and its value if it has one."""
    spellings = {key(field.flag): field for field in fields} | {key(f.name): f for f in fields}
    head = re.split(r"[:=]", piece[:200], maxsplit=1)[0]
    for word in reversed(list(_WORD.finditer(head))[:_MOST_WORDS_IN_A_NAME]):
        if field := spellings.get(key(head[: word.end()])):
            rest = piece[word.end() :].strip()
            return field, rest[1:].strip() if rest.startswith((":", "=")) else rest or None
    return None, None


def _unnamed(piece: str, fields: Sequence[InputField]) -> tuple[str, str]:
    positional = next((field for field in fields if field.positional), None)
    if positional and not re.match(r"[^\W\d][\w. -]*[:=]", piece):
        return positional.name, piece
    name, *value = re.split(r"[:=]" if re.search("[:=]", piece) else " ", piece, maxsplit=1)
    return name.strip(" -"), "".join(value).strip()
