"""Characters and catalogues, from a spreadsheet and back."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields, replace
from typing import Any, Literal

from gearwright.campaign.reports import Entry
from gearwright.campaign.world import StoredWorld
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, Problem
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.names import key, pick
from gearwright.core.record import CHARACTER, Record, Thing
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed, quoted, spoken
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.spreadsheets import cells as files
from gearwright.spreadsheets.columns import NAME, OWNER, SECRET, Columns, Faults

Fate = Literal["added", "updated", "unchanged"]
_NUMBER = re.compile(r"[+-]?[0-9]{1,15}([.,][0-9]{1,2}|([.,][0-9]{1,15})?[eE][+-]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.000")
_NOTHING = ("-", "—")


@dataclass(frozen=True)
class ImportedRow:
    row: int
    name: str
    fate: Fate
    summary: str
    owner: str | None
    secret: bool


@dataclass(frozen=True)
class Imported:
    """What an import did or, in a preview, would do."""

    kind: str
    preview: bool
    rows: tuple[ImportedRow, ...]

    @property
    def verdict(self) -> str:
        if not self.rows:
            return "There are no rows under the headings, so nothing was imported."
        fates = [row.fate for row in self.rows]
        tally = listed(f"{fates.count(fate):,} {fate}" for fate in dict.fromkeys(fates))
        whole = counted(len(fates), self.kind, layout.plural(self.kind).lower())
        if self.preview:
            return f"{whole} would be read: {tally}. Nothing has been changed yet."
        return f"{whole} read: {tally}."

    def to_json(self) -> dict[str, Any]:
        rows = [asdict(row) for row in self.rows]
        return {"kind": self.kind, "preview": self.preview, "verdict": self.verdict, "rows": rows}


@layout.blocks.register
def _blocks(report: Imported) -> Iterator[Block]:
    yield Heading(layout.plural(report.kind), tags=("preview",) if report.preview else ())
    rows = [
        (
            row.row,
            row.name + (f" of {row.owner}" if row.owner else "") + (" (secret)" * row.secret),
            row.summary,
            spoken(row.fate),
        )
        for row in report.rows
    ]
    yield Section.of("", rows, ("Row", "Name", "Read as", "Result"))
    yield Line(report.verdict, "strong")


@tabular.rows.register
def _rows(report: Imported) -> Iterator[tabular.Row]:
    yield [field.name for field in fields(ImportedRow)]
    yield from map(astuple, report.rows)


class _Previewed(Exception):
    """Rolls a preview back. A preview is the real import, so the two cannot disagree."""


class _Flags(Inputs):
    secret: bool | None


@dataclass
class Importer:
    # Runs a command of the campaign by its name.
    command: Callable[..., Entry]
    world: StoredWorld
    kind: str
    update: bool
    secret: bool

    def __post_init__(self) -> None:
        self.kind = pick(self.kind, self.world.system.addable, "kind", "kind")
        self._record = self.world.system.addable[self.kind]
        self._seen: dict[str, int] = {}

    def run(
        self, source: files.Source, sheet: str | None, skip: Sequence[str], *, preview: bool
    ) -> Imported:
        grid = files.read(source, self.kind, sheet)
        columns = Columns(grid, self._record.fields(self.world.draft()), skip)
        faults, done = Faults(columns), []
        with suppress(_Previewed), self.world.store.database.transaction():
            for row in grid.rows:
                try:
                    done.append(self._row(row.number, columns.cells(row)))
                except (BadInput, NotAllowed) as error:
                    faults.add(row, error.problems)
            faults.refuse()
            if preview:
                raise _Previewed
        return Imported(self.kind, preview, tuple(done))

    def _row(self, number: int, cells: dict[str, str]) -> ImportedRow:
        name, owner, flag = cells.pop(NAME), cells.pop(OWNER, ""), cells.pop(SECRET, "")
        if (first := self._seen.setdefault(key(name), number)) != number:
            raise BadInput(f"{quoted(name)} is in row {first} too. Rename one.", NAME)
        flags: Raw = {SECRET: flag or None}
        secret = self.secret or _Flags(**flags).secret
        fate: Fate = "added"
        if old := self.world.named(self.kind, name):
            name, fate = old.name, self._merge(old, cells, owner, secret)
        else:
            name = self._add(name, _filled(cells), owner, bool(secret))
        draft = self.world.draft()
        thing = draft.find(self._record, name)
        summary = thing.record.describe(thing, draft).summary
        return ImportedRow(number, name, fate, summary, draft.name_of(thing.owner), thing.secret)

    def _add(self, name: str, cells: dict[str, str], owner: str, secret: bool) -> str:
        known, hidden = self._parted(self._understood(cells, self.world.draft())[0])
        added = self.command(
            "add", kind=self.kind, name=name, stats=known, owner=owner or None, secret=secret
        )
        name = added.subject or name
        self._set(name, hidden)
        return name

    def _parted(self, cells: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
        """The other cells, and those that name a secret, which would make a whole event secret."""
        draft, hidden = self.world.draft(), {}
        for entry, cell in cells.items():
            draft.used.clear()
            self._record.enter({}, entry, cell, draft)
            if draft.is_secret:
                hidden[entry] = cell
        return {entry: cell for entry, cell in cells.items() if entry not in hidden}, hidden

    def _set(self, name: str, cells: dict[str, str]) -> None:
        draft = self.world.draft()
        old = draft.find(self._record, name).record
        if cells and old.entered(cells, draft, old) != old:
            self.command("set", name=name, values=cells, kind=self.kind)

    def _merge(
        self, old: Thing[Any], cells: dict[str, str], owner: str, secret: bool | None
    ) -> Fate:
        draft = self.world.draft()
        draft.find(self._record, old.name, NAME)
        if secret not in (None, old.secret):
            fix = "Use 'reveal' to make it public" if old.secret else "That cannot be taken back"
            now = "secret" if old.secret else "known to players"
            raise BadInput(f"{old.name} is {now}. {fix}.", SECRET)
        # Empty cells clear first, so that none wipes out what another cell of the row says.
        cleared = {entry: "" for entry, cell in cells.items() if not cell and self.update}
        cells, record = self._understood(cleared | _filled(cells), draft, old.record)
        changed = record.entries(draft) != old.record.entries(draft)
        moved = bool(owner) and draft.find(self.world.system.sheet, owner, OWNER).id != old.owner
        if (changed or moved) and not self.update:
            raise BadInput(
                f"{old.name} exists already, with other values. Ask for an update, or rename it.",
                NAME,
            )
        for part in self._parted(cells) if changed else ():
            self._set(old.name, part)
        if moved:
            self.command("hand", name=old.name, to=owner, kind=self.kind)
        return "updated" if changed or moved else "unchanged"

    def _understood(
        self, cells: dict[str, str], draft: Draft, old: Record | None = None
    ) -> tuple[dict[str, str], Record]:
        """Cells that the record accepts. Only what it refuses is respelled, so text stays as is."""
        try:
            record = self._record.entered(cells, draft, old)
        except BadInput:
            cells = {entry: _respelled(cell) for entry, cell in cells.items()}
            record = self._record.entered(cells, draft, old)
        kept = record.entries(draft).values()
        unclear = [
            Problem(f"{cell} could be {cell[:-4]} or {cell[:-4]}000. Write one of those.", entry)
            for entry, cell in cells.items()
            if _THOUSANDS.fullmatch(cell) and cell not in kept
        ]
        if unclear:
            raise BadInput(unclear)
        return cells, record


def _filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {entry: cell for entry, cell in cells.items() if cell}


def _respelled(cell: str) -> str:
    """A whole number as a spreadsheet shows it (3.0, 3,00, 3E+00, −1) in its plain form."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if _NUMBER.fullmatch(text) and (value := float(text.replace(",", "."))).is_integer():
        return str(int(value))
    return "" if text in _NOTHING else cell


def exported(world: StoredWorld, kind: str) -> bytes:
    """The things of a kind that are in play, from one side's copy of the campaign."""
    kind = pick(kind, world.system.addable, "kind", "kind")
    with world.store.database.transaction(write=False):
        draft = world.draft()
        fields = world.system.addable[kind].fields(draft)
        rows = [_exported_row(thing, draft) for thing in world.every(kind)]
    usual = [field.name for field in fields if field.kind != "table"]
    order = {field.name: place for place, field in enumerate(fields)}
    # Two sheets may spell one trait differently, and a table has one column for both.
    spelled = {key(entry): entry for row in reversed(rows) for entry in row}
    entries = {key(entry): entry for entry in usual} | spelled
    own = [entry for entry in entries.values() if entry not in (NAME, OWNER, SECRET)]
    own.sort(key=lambda e: (order.get(e, order.get(e.partition(".")[0], len(order))), key(e)))
    headings = [NAME, *[OWNER] * (kind != CHARACTER), *own, *[SECRET] * draft.sees_secrets]
    keyed = ({key(entry): cell for entry, cell in row.items()} for row in rows)
    text = tabular.csv_text([headings, *([row.get(key(h)) for h in headings] for row in keyed)])
    # Without the mark, Excel takes the file for a Windows code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _exported_row(thing: Thing[Any], draft: Draft) -> dict[str, str]:
    owner = draft.peek(thing.owner)
    entries: dict[str, str] = thing.record.entries(replace(draft, by=owner))
    secret = "yes" if thing.secret else ""
    return entries | {NAME: thing.name, OWNER: owner.name if owner else "", SECRET: secret}
