"""Which columns and rows of a table are taken, and as what. All doubts are raised at once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from gearwright.core.description import DESCRIPTION
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.lists import split_list
from gearwright.core.names import key, match, nearest, pick
from gearwright.core.near_miss import SheetOfStats, near_miss
from gearwright.core.record import CHARACTER, Record
from gearwright.core.result import HIDDEN
from gearwright.core.wording import listed, quoted
from gearwright.spreadsheets import costs
from gearwright.spreadsheets.cells import NOTHING, Grid, Row, letters

NAME, OWNER, SECRET, EXPORTED = "name", "owner", "secret", "exported"
MOST_FAULTS = 20
Use = Literal["skip", "keep", "describe"]

_SECRET = re.compile(r"(is )?(secret|hidden|hide|private|[dgq]m only)( from players)?")
_ABOUT_SECRECY = re.compile(
    r"\b(secre\w*|hid(e|den)|private|spoilers?|[dgq]m'?s?|game master|public|visib\w*|revealed)\b"
)
_NUMBERING = re.compile(r"#|no|nr|row|id")
_TEXT = re.compile(r"notes?|comments?|remarks?|bio(graphy)?|player( name)?")
_NOT_A_SKILL = re.compile(
    r"age|born|height|weight|(total |unspent )?(e?xp|experience|points)|level|lvl|rank|hp|"
    r"hit points|health|wounds|gold|gp|money|cash|coins|year|turn|sessions?|group|party|total|"
    r"sum|average"
)
_TOTALS = re.compile(r"(grand |sub ?)?totals?|sum|averages?|avg|mean|median|m(in|ax)imum")
_NUMBER = re.compile(r"[-+−–]?\d[\d.,]*\s*([-+(].*|[eE][-+]?\d+)?|#.*")


class Column(NamedTuple):
    place: int
    heading: str

    def __str__(self) -> str:
        return f"column {letters(self.place)} ({quoted(self.heading)[1:-1]})"

    def cell(self, row: Row) -> str:
        return row.cells[self.place] if self.place < len(row.cells) else ""


@dataclass(frozen=True)
class Answers:
    """What the user said of columns and rows. `doubtful` settles those that were not named."""

    skip: Sequence[str] = ()
    keep: Sequence[str] = ()
    describe: Sequence[str] = ()
    columns: Sequence[str] = ()
    doubtful: str | None = None


class Sorting:
    """`entries` pairs each column that is a value with its entry. `described` ones are text."""

    def __init__(self, grid: Grid, record: type[Record], draft: Draft, answers: Answers) -> None:
        self._grid, self._record, self._draft, self._answers = grid, record, draft, answers
        headings = [" ".join(cell.split()) for cell in grid.header.cells]
        headings += [""] * (max((len(row.cells) for row in grid.rows), default=0) - len(headings))
        self.columns = list(map(Column, range(len(headings)), headings))
        self._name = self.columns[grid.name_column]
        self._known = [OWNER, SECRET, EXPORTED, *(field.name for field in record.fields(draft))]
        self.entries: list[tuple[str, Column]] = []
        self.described: list[Column] = []
        # How many doubts `doubtful` could settle, and whether any is about a row.
        self._settleable, self._doubts_rows = 0, False
        self.skipped: set[int] = set()
        self.notes: list[str] = []
        self._doubts: list[str] = []
        self._said: dict[Column | int, Use] = {}
        self._only = {one for name in answers.columns for one in self._named(name, "columns")}
        for use in ("keep", "describe", "skip"):
            self._said |= {one: use for n in getattr(answers, use) for one in self._named(n, use)}
        self.rows = [row for row in grid.rows if self._said.get(row.number) != "skip"]
        for column in self.columns:
            self._sort(column)
        self.rows = [row for row in self.rows if self._taken(row)]
        if self.described:
            names = listed([quoted(column.heading) for column in self.described])
            self.notes.append(f"Kept in the description, which players can read: {names}.")
        if self._doubts:
            more = ["There are more after these."] if self._doubts[MOST_FAULTS:] else []
            raise BadInput([*self._doubts[:MOST_FAULTS], *more, Problem(self._remedy, "skip")])

    @property
    def _remedy(self) -> str:
        """Only the answers that would settle these doubts."""
        kind, said = self._record.kind, "Nothing was imported."
        if kind in costs.COSTS_ONLY:
            said += f" This table only sets the costs and needs of {kind}s that exist already."
        said += " Name each with `skip` to leave it out"
        if DESCRIPTION in self._known:
            said += ", `keep` to take it, or `describe` to put a column in the description."
        else:
            said += ", or `keep` to take a row." if self._doubts_rows else "."
        return said + " `doubtful` settles all at once." * (self._settleable == len(self._doubts))

    def _named(self, name: str, field: str) -> Sequence[Column | int]:
        """Columns by their heading or letter, or else rows by their name or number.

        Text with commas is a list, unless it is a heading or a name as it stands.
        """
        columns = [c for c in self.columns if c.heading and key(c.heading) == key(name)]
        columns = columns or [c for c in self.columns if letters(c.place) == name.strip().upper()]
        rows = self._grid.rows if field in ("skip", "keep") else []
        numbers = [r.number for r in rows if key(name) in (key(self._name.cell(r)), str(r.number))]
        if not (columns or numbers):
            if (several := split_list(name)) not in ([], [name]):
                return [one for each in several for one in self._named(each, field)]
            pick(name, filter(None, (column.heading for column in self.columns)), "column", field)
        return columns or numbers

    def _sort(self, column: Column) -> None:
        entry = NAME if column == self._name else self._entry(column)
        said = self._said.get(column)
        # Leaving out a column about secrecy, without naming it, would make its secrets public.
        always = entry in (NAME, EXPORTED) or _ABOUT_SECRECY.search(key(entry))
        if self._only and column not in self._only and not (always or said):
            said = "skip"
        use = "keep" if entry == NAME else said or self._use(column, entry)
        if use == "keep" and self._is_text(column, entry, numbers_too=said == "keep"):
            use = "describe"
        if use == "skip":
            self.skipped.add(column.place)
        elif use == "describe" and column.heading:
            if DESCRIPTION not in self._known:
                raise BadInput(f"A {self._record.kind} has no description.", "describe")
            self.described.append(column)
        elif entry:
            self.entries.append((entry, column))

    def _entry(self, column: Column) -> str:
        word = _word(column.heading)
        if entry := match(column.heading, self._known) or match(word, self._known):
            return entry
        kind = self._record.kind
        if entry := costs.entry_under(column.heading, self._cells(column), kind, self._draft):
            self._known.append(entry)
            return entry
        return SECRET if _SECRET.fullmatch(word) else column.heading

    def _use(self, column: Column, entry: str) -> str:
        word, cells = _word(column.heading), self._cells(column)
        where = f"{str(column)[:1].upper()}{str(column)[1:]}"
        if HIDDEN in column.heading:
            self.notes.append(f"{where} stands for something hidden, and was left out.")
            return "skip"
        if not column.heading or entry in (OWNER, SECRET, EXPORTED):
            return "keep"
        if _SECRET.fullmatch(word) and not any(self._entry(c) == SECRET for c in self.columns):
            # The record has a value of this very name, which hides less than `secret` does.
            if any(key(cell) not in ("no", "n", "false", "0") for cell in cells):
                self._doubts.append(
                    f"{where} hides the values, but players see the name. To keep a whole "
                    f"{self._record.kind} from them, head it 'secret'."
                )
        elif self._is_strange(column, entry):
            return self._use_of_strange(column, entry, where)
        return "keep"

    def _use_of_strange(self, column: Column, entry: str, where: str) -> str:
        word, cells = _word(column.heading), self._cells(column)
        if not cells:
            return "keep" if self._understood(column) else "skip"
        if _ABOUT_SECRECY.search(word):
            self._doubts.append(
                f"{where} may hold secrets, and players could read it. To say who is secret, "
                "head it 'secret', with yes or no."
            )
        elif _NUMBERING.fullmatch(word) and all(map(_NUMBER.fullmatch, cells)):
            self.notes.append(f"{where} numbers the rows, and was left out.")
            return "skip"
        elif self._is_text(column, entry):
            return "describe"
        elif not self._understood(column):
            near = "".join(f" Did you mean {n}?" for n in nearest(entry, self._known)[:1])
            near = costs.hint(column.heading, self._record.kind, self._draft) or near
            return self._doubt(f"{where} is no value of a {self._record.kind}.{near}", "describe")
        elif _NOT_A_SKILL.fullmatch(word):
            return self._doubt(f"{where} does not look like a skill.")
        return "keep"

    def _doubt(self, text: str, kept: str = "keep") -> str:
        if self._answers.doubtful is None:
            self._doubts.append(text)
            self._settleable += 1
        elif self._answers.doubtful == "skip":
            self.notes.append(f"{text} It was left out.")
        return kept if self._answers.doubtful == "keep" else "skip"

    def _cells(self, column: Column) -> list[str]:
        return [cell for cell in map(column.cell, self.rows) if cell and cell not in NOTHING]

    def _is_text(self, column: Column, entry: str, *, numbers_too: bool = False) -> bool:
        cells = self._cells(column)
        if not (cells and DESCRIPTION in self._known and self._is_strange(column, entry)):
            return False
        if _TEXT.fullmatch(_word(entry)) or (numbers_too and not self._understood(column)):
            return True
        return not any(map(_NUMBER.fullmatch, cells))

    def _is_strange(self, column: Column, entry: str) -> bool:
        """Whether a heading is neither a value, nor a skill that is known, nor a slip for one."""
        if not entry or entry in (NAME, *self._known) or re.search(r"[.:(]\s*\w", entry):
            return False
        if not _TEXT.fullmatch(_word(entry)) and near_miss(entry, [*self._known, *self._stats]):
            return False
        if not self._understood(column):
            return True
        if not issubclass(self._record, SheetOfStats) or key(entry) in self._stats:
            return False
        with suppress(BadInput):
            values: Raw = {}
            self._record.enter(values, entry, "1", self._draft)
            return key(entry) in self._record(**values).stat_names()
        return False

    def _understood(self, column: Column) -> bool:
        with suppress(BadInput):
            self._record.enter({}, column.heading, "", self._draft)
            return True
        return False

    @cached_property
    def _stats(self) -> set[str]:
        """The skills of the rules, and those that the campaign's sheets have."""
        if not issubclass(self._record, SheetOfStats):
            return set()
        sheets = (thing.record for thing in self._draft.world.every(self._record.kind))
        held = {name for sheet in sheets for name in sheet.stat_names()}
        return held | set(map(key, self._record.usual_stats(self._draft)))

    def _taken(self, row: Row) -> bool:
        name = self._name.cell(row)
        reason = next(self._row_doubts(row, name), None) if name else None
        if not reason or row.number in self._said:
            return True
        if self._draft.world.named(self._record.kind, name):
            return True
        self._doubts_rows = True
        return self._doubt(f"Row {row.number}: {quoted(name)} looks like {reason}.") == "keep"

    def _row_doubts(self, row: Row, name: str) -> Iterator[str]:
        """People put totals, remarks and the names of groups in a table."""
        if _TOTALS.fullmatch(_word(name)) and row != self._grid.rows[0]:
            yield "a row of totals"
        if self._has_value(row) or sum(map(bool, self._grid.header.cells)) == 1:
            return
        apart = row != self._grid.rows[0] and row.number - 1 not in self._numbers
        # An item often has nothing but a name, and a character seldom.
        bare = self._record.kind == CHARACTER and self._has_values
        alone = sum(map(bool, row.cells)) == 1
        if bare or (alone and (apart or name.startswith(("# ", "```")) or name.endswith(":"))):
            yield "a remark or the name of a group"

    @cached_property
    def _numbers(self) -> set[int]:
        return {row.number for row in self._grid.rows}

    @cached_property
    def _has_values(self) -> bool:
        return any(map(self._has_value, self._grid.rows))

    def _has_value(self, row: Row) -> bool:
        return any(column.cell(row) for entry, column in self.entries if entry != NAME)


def _word(heading: str) -> str:
    """A heading without its punctuation, or a hint like "(y/n)"."""
    return re.sub(r"\((y(es)?/no?|true/false)\)$", "", key(heading[:200])).strip(" ?:.!*")
