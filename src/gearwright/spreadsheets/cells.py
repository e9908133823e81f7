"""A CSV or xlsx file as rows of text, from its header on."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeAlias

from gearwright.core.errors import BadInput
from gearwright.core.names import key, match, pick
from gearwright.core.text import decoded, read_bytes
from gearwright.core.wording import listed, quoted
from gearwright.publish.layout import plural
from gearwright.publish.tabular import unguarded
from gearwright.spreadsheets.workbook import Workbook

Source: TypeAlias = str | os.PathLike[str] | bytes
MOST_BYTES = 5 * 2**20
MOST_ROWS = 1_000
MOST_COLUMNS = 1_000
MOST_VALUES = 50_000
_ALSO_NAMES = {"stock": ("resource", "material"), "project": ("invention",)}
MOST_TITLE_ROWS = 50
NOTHING = ("-", "—")
_SEPARATORS = ",;\t|"


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows. `cells` ends with the last filled one."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    header: Row
    name_column: int
    rows: list[Row]


def read(source: Source, kind: str, sheet: str | None = None, encoding: str | None = None) -> Grid:
    content = _content(source)
    if content.startswith(b"PK\x03\x04"):
        if encoding:
            raise BadInput(
                "`encoding` is for CSV files: xlsx has its own. Leave it out.", "encoding"
            )
        return _from_workbook(Workbook(content), kind, sheet)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput("This is an old Excel file, or has a password. Save it as xlsx or CSV.")
    if sheet is not None:
        raise BadInput("sheet is for xlsx files: a CSV file has only one. Leave it out.", "sheet")
    return _from_csv(content, kind, encoding)


def _content(source: Source) -> bytes:
    if not isinstance(source, bytes):
        source = read_bytes(source, MOST_BYTES, "the table")
    if len(source) > MOST_BYTES:
        raise BadInput(f"The file is past the limit of {MOST_BYTES // 2**20} MB. Split it.")
    if not source.strip():
        raise BadInput("The file is empty.")
    return source


def _from_csv(content: bytes, kind: str, encoding: str | None) -> Grid:
    text = decoded(content, "The file", encoding)
    if "\0" in text:
        raise BadInput("The file has NUL bytes, so it is not plain text. Save it as xlsx or CSV.")

    def header_width(separator: str) -> int:
        with suppress(BadInput):
            found = _header(_filled(_records(text, separator, strict=False)), kind)
            return len(found[0].cells) if found else 0
        return 0

    separator = max(_SEPARATORS, key=header_width)
    if separator == "\t":
        with suppress(BadInput):
            return _grid(_records(text, separator, strict=True), kind)
    # Some programs write tabs and quote nothing, so that a quotation mark is part of its cell.
    return _grid(_records(text, separator, strict=True, quotes=separator != "\t"), kind)


def _records(
    text: str, separator: str, *, strict: bool, quotes: bool = True
) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    done, mark = 0, '"' if quotes else None
    try:
        for record in csv.reader(
            lines, delimiter=separator, quotechar=mark, skipinitialspace=True, strict=strict
        ):
            yield record
            done += 1
    except csv.Error:
        raise BadInput(
            f"Row {done + 1} has a quotation mark that does not close its cell, or a cell past "
            f"the limit of {csv.field_size_limit():,} characters. Fix it, or save it as xlsx."
        ) from None


def _from_workbook(book: Workbook, kind: str, sheet: str | None) -> Grid:
    if sheet is not None:
        return _grid(book.records(pick(sheet, book.sheets, "sheet", "sheet")), kind)
    if own := match(plural(kind), book.sheets) or match(kind, book.sheets):
        return _grid(book.records(own), kind)
    tables = [name for name in book.visible if _header(_filled(book.records(name)), kind)]
    if len(tables) > 1:
        names = listed(map(quoted, tables), "or")
        raise BadInput(f"sheet is needed, because several have a name column: {names}.", "sheet")
    return _grid(book.records(tables[0]) if tables else (), kind)


def _filled(records: Iterable[Sequence[str]]) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        if not "".join(record).strip():
            continue
        if "".join(record[MOST_COLUMNS:]).strip():
            raise BadInput(f"Row {number} is past the limit of {MOST_COLUMNS:,} columns.")
        cells = [unguarded(cell.strip().strip("\u200b\ufeff")) for cell in record[:MOST_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _header(rows: Iterable[Row], kind: str) -> tuple[Row, int] | None:
    """The first row with a name column. A lone cell may be a title, so a wider row beats it."""
    found = []
    for row in islice(rows, MOST_TITLE_ROWS + 1):
        keys = [key(cell[:200]) for cell in row.cells]
        usual = ("name", f"{kind} name", kind, *_ALSO_NAMES.get(kind, ()))
        found += [(row, keys.index(word)) for word in usual if word in keys]
    return min(found, key=lambda one: sum(map(bool, one[0].cells)) == 1, default=None)


def _grid(records: Iterable[Sequence[str]], kind: str) -> Grid:
    rows = list(islice(_filled(records), MOST_TITLE_ROWS + MOST_ROWS + 2))
    found = _header(rows, kind)
    if found is None:
        raise BadInput(
            f"No column is headed 'name'. Put that above the column that names each {kind}, in a "
            f"row of headings under at most {MOST_TITLE_ROWS} rows of titles."
        )
    header, name_column = found
    below = [row for row in rows if row.number > header.number]
    if len(below) > MOST_ROWS:
        raise BadInput(f"The table is past the limit of {MOST_ROWS:,} rows. Split it.")
    if sum(bool(cell) for row in below for cell in row.cells) > MOST_VALUES:
        raise BadInput(f"The table is past the limit of {MOST_VALUES:,} filled cells. Split it.")
    # Long tables repeat their headings.
    below = [row for row in below if row.cells != header.cells or len(row.cells) == 1]
    return Grid(header, name_column, below)


def letters(column: int) -> str:
    """A column as a spreadsheet names it: 0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
