"""An xlsx file's cells as text.

Calamine reads them. It lays a whole sheet out in memory, and gives an error or a formula without
a result as an empty cell, so the file is surveyed for those first.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from pathlib import PurePosixPath
from typing import Final
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gearwright.core.errors import BadInput

MOST_UNPACKED = 20 * 2**20
MOST_CELLS = 2_000_000
MOST_ELEMENTS = 500_000
MOST_PARTS = 1_000
NO_RESULT = "#UNCALCULATED!"
_PLACE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_MOMENTS: Final = ("start", "end")
_BOOK = "xl/workbook.xml"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, ElementTree.ParseError, CalamineError),
    *(EOFError, LookupError, OSError, RuntimeError, ValueError, OverflowError),
)


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _explained():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
            parts = self._archive.infolist()
            if len(parts) > MOST_PARTS:
                raise _past(f"{MOST_PARTS:,} parts")
            _within_size(sum(part.file_size for part in parts))
            if _BOOK not in self._archive.namelist():
                raise BadInput("This is not an xlsx file. Save it as xlsx or CSV.")
            self._lengths = [len("".join(text.itertext())) for text in self._shared_texts()]
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def records(self, name: str) -> list[list[str]]:
        """Every row from the first. Cells merged down a column all hold the value."""
        with _explained():
            errors = self._survey(name)
            sheet = self._book.get_sheet_by_name(name)
            rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            merged = sheet.merged_cell_ranges or []
        for (row, column), error in errors.items():
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = error
        _within_area(sum(bottom - top for (top, _), (bottom, _) in merged))
        for (top, column), (bottom, _) in merged:
            for cells in rows[top + 1 : bottom + 1]:
                if column < min(len(cells), len(rows[top])):
                    cells[column] = rows[top][column]
        return rows

    def _survey(self, name: str) -> dict[tuple[int, int], str]:
        """Refuses a sheet that is too large to lay out, and gives the cells that hold an error."""
        errors = {}
        height = width = 0
        uses: Counter[int] = Counter()
        for row, column, cell in self._cells(name):
            value, form = cell.findtext("{*}v"), cell.get("t")
            height, width = max(height, row + 1), max(width, column + 1)
            if form == "s" and value:
                uses[int(value)] += 1
            elif form == "e":
                errors[row, column] = value or NO_RESULT
            elif not value and form != "str" and cell.find("{*}f") is not None:
                errors[row, column] = NO_RESULT
        _within_area(height * width)
        _within_size(sum(self._lengths[text] * count for text, count in uses.items()))
        return errors

    def _cells(self, name: str) -> Iterator[tuple[int, int, ElementTree.Element]]:
        row, column = 0, -1
        for moment, tag, element in self._walk(self._part(name)):
            if (moment, tag) == ("start", "row"):
                row = int(element.get("r", row + 1)) - 1
            elif (moment, tag) == ("end", "row"):
                row, column = row + 1, -1
                element.clear()
            elif (moment, tag) == ("end", "c"):
                place = _place(element.attrib["r"]) if "r" in element.attrib else (row, column + 1)
                column = place[1]
                if len(element):
                    yield *place, element

    def _part(self, name: str) -> str:
        sheet = {one.get("name"): dict(one.attrib) for one in self._elements(_BOOK, "sheet")}[name]
        (link,) = (value for attribute, value in sheet.items() if attribute.endswith("}id"))
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        target = {one.get("Id"): one.attrib["Target"] for one in links}[link]
        return str(PurePosixPath("/xl", target)).lstrip("/")

    def _shared_texts(self) -> Iterator[ElementTree.Element]:
        for part in self._archive.namelist():
            if part.lower() == "xl/sharedstrings.xml":
                yield from self._elements(part, "si")

    def _elements(self, part: str, tag: str) -> Iterator[ElementTree.Element]:
        return (one for moment, own, one in self._walk(part) if (moment, own) == ("end", tag))

    def _walk(self, part: str) -> Iterator[tuple[str, str, ElementTree.Element]]:
        content = self._archive.read(part)
        # Counting the ends of tags refuses a huge sheet at once, unless it is in UTF-16.
        _within_elements(content.count(b"</") + content.count(b"/>"))
        with io.BytesIO(content) as file:
            for count, (moment, element) in enumerate(ElementTree.iterparse(file, _MOMENTS)):
                _within_elements(count // len(_MOMENTS))
                yield moment, element.tag.rpartition("}")[2], element


def _place(reference: str) -> tuple[int, int]:
    found = _PLACE.fullmatch(reference.upper())
    if found is None:
        raise ValueError(reference)
    column = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(found[1])))
    return int(found[2]) - 1, column - 1


def _text(value: str | float | date | time | timedelta) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    # Spreadsheets show 15 digits, so a formula's 2.9999999999999996 is the 3 that was on screen.
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _past(limit: str) -> BadInput:
    return BadInput(f"The workbook is past the limit of {limit}. Copy the table to a new one.")


def _within_size(size: int) -> None:
    if size > MOST_UNPACKED:
        raise _past(f"{MOST_UNPACKED // 2**20} MB when unpacked")


def _within_elements(count: int) -> None:
    if count > MOST_ELEMENTS:
        raise _past(f"{MOST_ELEMENTS:,} cells, values and formulas in a sheet")


def _within_area(cells: int) -> None:
    if cells > MOST_CELLS:
        raise _past(f"{MOST_CELLS:,} cells from A1 to a sheet's last value")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except _DAMAGE:
        raise BadInput("This xlsx file is damaged or cut off. Save it again.") from None
