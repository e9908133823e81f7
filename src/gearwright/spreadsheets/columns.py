"""A row's cells under their entries, and where in the table a problem lies."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from gearwright.core.description import DESCRIPTION
from gearwright.core.errors import BadInput, NotAllowed, Problem
from gearwright.core.names import key, match
from gearwright.core.result import HIDDEN
from gearwright.core.wording import counted, quoted
from gearwright.spreadsheets.cells import NOTHING, Row, letters
from gearwright.spreadsheets.doubts import MOST_FAULTS, NAME, Column, Sorting
from gearwright.spreadsheets.workbook import NO_RESULT

_ERROR = re.compile(r"#(N/A|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!|NAME\?)")


class Columns:
    """`by_entry` holds each column under the name that the record knows it by."""

    def __init__(self, sorting: Sorting, header: Row) -> None:
        self._described = sorting.described
        self._headed = sorting.skipped | {c.place for c in sorting.columns if c.heading}
        self.by_entry: dict[str, Column] = {}
        seen: dict[str, Column] = {}
        faults = []
        for entry, column in sorting.entries:
            first = seen.setdefault(key(entry), column)
            if first != column:
                faults.append(f"Row {header.number}: {column} repeats {first}. Remove one.")
            self.by_entry[entry] = column
        if faults:
            raise BadInput(faults[:MOST_FAULTS])

    def cells(self, row: Row) -> dict[str, str]:
        """A row's cells by their entry, empty ones included."""
        cells = {entry: column.cell(row) for entry, column in self.by_entry.items()}
        texts = [(column.heading.rstrip(":"), column.cell(row)) for column in self._described]
        faults = [*self._strays(row), *_errors(cells), *_errors(dict(texts))]
        if faults := faults + [Problem("The name is missing.", NAME)] * (not cells[NAME]):
            raise BadInput(faults)
        if lines := [f"{label}: {text}" for label, text in texts if text and text not in NOTHING]:
            cells[DESCRIPTION] = "\n".join([cells.get(DESCRIPTION, ""), *lines]).strip()
        # The players' export has this mark in place of a value.
        return {entry: cell for entry, cell in cells.items() if cell != HIDDEN or entry == NAME}

    def _strays(self, row: Row) -> Iterator[Problem]:
        for place, cell in enumerate(row.cells):
            if cell and place not in self._headed:
                yield Problem(
                    f"Column {letters(place)} has no heading, but holds {quoted(cell)}. Give it "
                    "one, or put quotation marks around a cell that has a comma in it."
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

    @contextmanager
    def of(self, row: Row) -> Iterator[None]:
        """Keep what is refused while a row is read, and go on to the next."""
        try:
            yield
        except (BadInput, NotAllowed) as error:
            for fault in dict.fromkeys(map(self.columns.blamed, error.problems)):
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
