"""From a system file's text to the form. A text that the form cannot hold whole is refused."""

from typing import Any

from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw
from gearwright.core.names import match
from gearwright.core.wording import quoted
from gearwright.systems.files import FaultyFile
from gearwright.systems.files.reading import FORMAT
from gearwright.systems.files.toml_text import data_of, text_of
from gearwright.web.editor.draft import Row
from gearwright.web.editor.parts import FILE, RULES, SINGLE, Box, Rows
from gearwright.web.editor.writing import MARKS
from gearwright.web.submitted import MOST_FIELDS

# The rest are for the inputs to try, and the editor's own.
MOST_IN_A_DRAFT = MOST_FIELDS - 300


class Misfit(BadInput):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The form cannot show this text: {cause}. Fix that here first.")


def draft_of(text: str) -> Row:
    try:
        data = data_of(text_of(text))
    except FaultyFile:
        raise Misfit("it cannot be read, for the reason given with its faults") from None
    if data.pop(match("format", data) or "", FORMAT) not in (FORMAT, str(FORMAT)):
        raise Misfit(f"its format is not {FORMAT}")
    draft = _row(FILE, data, "the file")
    if draft.fields > MOST_IN_A_DRAFT:
        raise BadInput("These rules are too long for the form. Edit them here, as text.")
    return draft


def _row(part: Rows, data: Any, called: str) -> Row:
    boxes = {box.key: box for box in part.boxes[part.stored == "named" :]}
    lists = {
        key: inner
        for inner in part.lists
        for key in (inner.kinds if inner.stored == "changes" else [inner.key])
    }
    row, seen = Row(part), set()
    for typed, value in _table(data, called).items():
        key = match(typed, [*boxes, *lists])
        if key is None or key in seen:
            raise Misfit(f"the key {quoted(typed)} is {'set twice' if key else 'unknown'}")
        seen.add(key)
        if key in boxes:
            row.texts[key] = _text(boxes[key], value, typed)
        else:
            row.rows(lists[key]).extend(_rows(lists[key], key, value))
    marked = (kind for kind in part.kinds if MARKS.get(kind) in seen)
    row.kind = next(marked, SINGLE if part is RULES else next(iter(part.adders)))
    return row


def _rows(part: Rows, key: str, data: Any) -> list[Row]:
    first, last = part.boxes[0], part.boxes[-1]
    if part.stored == "tests":
        tests = data if isinstance(data, list) else [data]
        return [Row(part, "", {first.key: _text(first, test, key)}) for test in tests]
    if part.stored == "list":
        if not isinstance(data, list):
            raise Misfit(f"{quoted(key)} needs double brackets")
        return [_row(part, one, key) for one in data]
    rows = []
    for name, value in _table(data, key).items():
        if part.stored == "named":
            row = _row(part, value, name)
        else:
            row = Row(part, key if part.kinds else "", {last.key: _text(last, value, name)})
        row.texts[first.key] = _words(name, key).strip()
        rows.append(row)
    return rows


def _table(data: Any, called: str) -> Raw:
    if not isinstance(data, dict):
        raise Misfit(f"{quoted(called)} must be a table")
    return data


def _text(box: Box, value: Any, called: str) -> str:
    if box.holds == "switch":
        if not isinstance(value, bool):
            raise Misfit(f"{quoted(called)} must be true or false")
        return "yes" if value else ""
    if box.holds == "lines":
        pairs = _table(value, called).items()
        return "\n".join(f"{_words(w, called).strip()} = {_words(n, w)}".strip() for w, n in pairs)
    return value if box.holds == "note" and isinstance(value, str) else _words(value, called)


def _words(value: Any, called: str) -> str:
    if type(value) not in (str, int, float) or (type(value) is int and abs(value) > 10**100):
        raise Misfit(f"{quoted(called)} must be words or a number of a usual size")
    return " ".join(str(value).splitlines())
