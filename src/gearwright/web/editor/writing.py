"""From the form to a system file's text. All that was typed is written, faulty or not."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw
from gearwright.core.wording import plain
from gearwright.systems.files.faults import Path
from gearwright.systems.files.reading import FORMAT
from gearwright.web.editor.draft import Row, joined
from gearwright.web.editor.parts import CHOICES, LONG, RULES, TABLE, Box, Rows

# The key that makes a row its kind. It is written even while it is empty, so the kind lasts.
MARKS = {LONG: "target", CHOICES: "choices", TABLE: "table"}
TOO_LONG = f"These rules are past the limit of {limits.FILE_BYTES:,} bytes. Shorten them."
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,15}")
_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|' r"'''.*?'{3,5}|" r'"(?:\\.|[^"\\])*"|' r"'[^']*'|(#[^\n]*)", re.S
)


class Spot(NamedTuple):
    """Where a fault of one key is shown: at `name`, or at `content` if it is in what that holds."""

    name: str
    content: str
    words: str


class Written:
    """A draft as a file's plain data. `spots` leads from each path in it back to the form."""

    def __init__(self, draft: Row) -> None:
        self.spots: dict[Path, Spot] = {}
        # The checker holds a text to its limit. This only stops one far past it being written.
        self._room = 2 * limits.FILE_BYTES
        self.data: Raw = {"format": FORMAT} | self._table(draft, "", (), "")

    def _table(self, row: Row, at: str, path: Path, words: str) -> Raw:
        table: Raw = {}
        for box in row.part.boxes[row.part.stored == "named" :]:
            name = joined(at, box.key)
            self.spots[*path, box.key] = Spot(name, name, _within(words, box.label))
            if row.text(box).strip() or MARKS.get(row.kind) == box.key:
                table[box.key] = self._value(box, row.text(box))
        for part in row.part.lists:
            name = joined(at, part.key)
            self.spots[*path, part.key] = Spot(name, name, _within(words, part.title))
            filled = [(joined(name, n), r) for n, r in enumerate(row.rows(part)) if not r.blank]
            if filled:
                table |= self._list(part, filled, path, words)
        return table

    def _list(self, part: Rows, rows: list[tuple[str, Row]], path: Path, within: str) -> Raw:
        written: Raw = {}
        first, last = part.boxes[0], part.boxes[-1]
        for n, (at, row) in enumerate(rows):
            own = f"“{_one_line(row.title)[:40]}”" if row.title else n + 1
            words = _within(within, f"{part.noun} {own}")
            name, content = joined(at, first.key), joined(at, last.key)
            if part.stored == "tests":
                test = self._value(first, row.text(first))
                here: Path = (*path, part.key, n) if len(rows) > 1 else (*path, part.key)
                self.spots[here] = Spot(name, name, words)
                written[part.key] = [*written.get(part.key, []), test] if len(rows) > 1 else test
            elif part.stored == "list":
                here = (*path, part.key, n)
                self.spots[here] = Spot(name, name, words)
                # With one rule, there is no need to say which.
                words = "" if part is RULES and len(rows) == 1 else words
                written.setdefault(part.key, []).append(self._table(row, at, here, words))
            else:
                holder = row.kind if part.stored == "changes" else part.key
                table = written.setdefault(holder, {})
                key = self._unused(row.text(first), table)
                here = (*path, holder, key)
                if part.stored == "named":
                    self.spots[here] = Spot(name, name, words)
                    table[key] = self._table(row, at, here, words)
                else:
                    self.spots[here] = Spot(name, content, words)
                    table[key] = self._value(last, row.text(last))
        return written

    def _unused(self, name: str, table: Raw) -> str:
        """TOML cannot hold a key twice. With a space after it, it is kept, and is still a fault."""
        key = _one_line(name)
        while key in table:
            key += " "
        self._spend(len(key) + 4)
        return key

    def _value(self, box: Box, text: str) -> Any:
        self._spend(len(text))
        if box.holds == "switch":
            return True
        if box.holds == "lines":
            table: Raw = {}
            for word, number in _pairs(text):
                table[self._unused(word, table)] = _number(number)
            return table
        if box.holds == "note":
            return "\n".join(map(plain, text.strip().splitlines()))
        return _number(text) if box.holds in ("number", "formula") else plain(text).strip()

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise BadInput(TOO_LONG)


def _within(outer: str, inner: str) -> str:
    return f"{outer}, {inner[0].lower()}{inner[1:]}" if outer else inner


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", plain(text)).split())


def _number(text: str) -> int | str:
    text = plain(text).strip()
    return int(text) if _WHOLE.fullmatch(text) else text


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Lines like "fine = 2", "fine: 2", "fine 2", "fine, 2", or two columns of a spreadsheet."""
    for line in filter(None, map(str.strip, text.splitlines())):
        if (cut := max(map(line.rfind, "=:\t"))) >= 0:
            yield line[:cut], line[cut + 1 :]
            continue
        cut = max(map(line.rfind, " ,;"))
        # "fine 1,000" is not the word "fine 1" with the number 0.
        grouped = re.search(r" [+−-]?\d{1,3}(,\d{3}){1,5}$", line)
        cut = grouped.start() if grouped else cut
        if cut > 0 and line[-1].isdigit():
            yield line[:cut].rstrip(" ,;"), line[cut + 1 :]
        else:
            yield line, ""


def comments_in(text: str) -> list[str]:
    """The comments of valid TOML, as lines. One that ended a line says which line that was."""
    comments = []
    for found in _STRING_OR_COMMENT.finditer(text):
        if found[1]:
            before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
            about = before.partition("=")[0].strip()
            comments.append(f"# {about}: {found[1][1:].strip()}" if about else found[1].rstrip())
    return comments
