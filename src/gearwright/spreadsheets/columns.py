"""What a table's headings mean, and where in the table a problem lies."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import InputField
from gearwright.core.names import key, match, pick
from gearwright.core.wording import counted, quoted
from gearwright.spreadsheets.cells import Grid, Row, letters
from gearwright.spreadsheets.workbook import NO_RESULT

NAME, OWNER, SECRET = "name", "owner", "secret"
MOST_FAULTS = 20
_ERROR = re.compile(r"#(N/A|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!|NAME\?)")
_TOTALS = ("total", "totals", "grand total", "subtotal")


class Column(NamedTuple):
    place: int
    heading: str

    def __str__(self) -> str:
        return f"column {letters(self.place)} ({quoted(self.heading)[1:-1]})"


class Columns:
    """`by_entry` holds each column under the name that the record knows it by."""

    def __init__(self, grid: Grid, fields: Iterable[InputField], skip: Sequence[str]) -> None:
        self._grid = grid
        headings = [" ".join(cell.split()) for cell in grid.header.cells]
        headings += [""] * (max((len(row.cells) for row in grid.rows), default=0) - len(headings))
        offered = [*filter(None, headings), *map(letters, range(len(headings)))]
        skipped = {pick(name, offered, "column", "skip") for name in skip}
        by_letter = skipped - set(headings)
        self._headed = {place for place, heading in enumerate(headings) if heading}
        self.by_entry: dict[str, Column] = {}
        known = [OWNER, SECRET, *(field.name for field in fields)]
        seen: dict[str, Column] = {}
        faults = []
        for column in map(Column, range(len(headings)), headings):
            if column.place == grid.name_column:
                entry = NAME
            elif column.heading in skipped or letters(column.place) in by_letter:
                self._headed.add(column.place)
                continue
            elif not (entry := match(column.heading, known) or column.heading):
                continue
            first = seen.setdefault(key(entry), column)
            if first != column:
                faults.append(f"Row {grid.header.number}: {column} repeats {first}. Remove one.")
            self.by_entry[entry] = column
        if faults:
            raise BadInput(faults[:MOST_FAULTS])

    def cells(self, row: Row) -> dict[str, str]:
        """A row's cells by their entry, empty ones included."""
        cells = {
            entry: row.cells[column.place] if column.place < len(row.cells) else ""
            for entry, column in self.by_entry.items()
        }
        if faults := [*self._strays(row), *_errors(cells), *self._not_a_thing(row, cells[NAME])]:
            raise BadInput(faults)
        return cells

    def _strays(self, row: Row) -> Iterator[Problem]:
        for place, cell in enumerate(row.cells):
            if cell and place not in self._headed:
                yield Problem(
                    f"Column {letters(place)} has no heading, but holds {quoted(cell)}. Give it "
                    "one, or put quotation marks around a cell that has a comma in it."
                )

    def _not_a_thing(self, row: Row, name: str) -> Iterator[Problem]:
        """People put totals and remarks under a table. Neither may become a character."""
        above = [other for other in self._grid.rows if other.number < row.number]
        alone = sum(map(bool, row.cells)) == 1 and len(self.by_entry) > 1
        apart = bool(above) and above[-1].number < row.number - 1
        if not name:
            yield Problem("The name is missing.", NAME)
        elif key(name).rstrip(":") in _TOTALS and above:
            yield Problem(f"{quoted(name)} looks like a row of totals. Remove it.", NAME)
        elif alone and (apart or name.startswith(("# ", "```"))):
            yield Problem(
                f"{quoted(name)} looks like a remark. Remove it, or give the row a value.", NAME
            )

    def blamed(self, problem: Problem) -> tuple[Column | None, str]:
        """The column that a problem is about, and its text in that column's terms."""
        text, field = problem
        entry = match(field, self.by_entry) or match(field.split(".")[-1], self.by_entry)
        tails = {entry.split(".")[-1]: entry for entry in self.by_entry}
        entry = entry or tails.get(match(field.split(".")[-1], tails) or "")
        if entry is None:
            return None, text
        if text.startswith(f"{field}: "):
            text = text.removeprefix(f"{field}: ")
        elif text.startswith(f"{field} "):
            text = f"It {text.removeprefix(f'{field} ')}"
        return self.by_entry[entry], text[:1].upper() + text[1:]


def _errors(cells: Mapping[str, str]) -> Iterator[Problem]:
    for entry, cell in cells.items():
        if cell == NO_RESULT:
            yield Problem("Its formula has no result. Open the file and save it again.", entry)
        elif _ERROR.fullmatch(cell):
            yield Problem(f"It holds the error {cell}. Fix its formula.", entry)


@dataclass
class Faults:
    """Problems with their places. One that many rows share is told once."""

    columns: Columns

    def __post_init__(self) -> None:
        self._rows: dict[tuple[Column | None, str], list[int]] = {}

    def add(self, row: Row, problems: Iterable[Problem]) -> None:
        for fault in dict.fromkeys(map(self.columns.blamed, problems)):
            self._rows.setdefault(fault, []).append(row.number)
        if len(self._rows) > MOST_FAULTS:
            self.refuse()

    def refuse(self) -> None:
        texts = []
        for (column, text), (first, *more) in list(self._rows.items())[:MOST_FAULTS]:
            others = f" (and {counted(len(more), 'more row')})" if more else ""
            texts.append(f"Row {first}{others}{f', {column}' if column else ''}: {text}")
        if len(self._rows) > MOST_FAULTS:
            texts.append("There is more to fix after these.")
        if texts:
            raise BadInput(
                [*texts, "Nothing was imported. Fix the cells, or leave a column out with `skip`."]
            )
