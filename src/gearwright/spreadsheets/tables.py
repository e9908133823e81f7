"""Characters and catalogues, from a spreadsheet and back."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields, replace
from typing import Any, Literal, Protocol, runtime_checkable

from gearwright.campaign.recorder import Recorder
from gearwright.campaign.reports import Entry
from gearwright.campaign.world import StoredWorld
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, Problem
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.names import key, match, pick
from gearwright.core.record import CHARACTER, Record, Thing
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed, quoted, spoken
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.spreadsheets import cells as files
from gearwright.spreadsheets.columns import Columns, Faults
from gearwright.spreadsheets.doubts import EXPORTED, NAME, NOTHING, OWNER, SECRET, Answers, Sorting
from gearwright.spreadsheets.older import Past, clashes, differing, shown, stamp

Fate = Literal["added", "updated", "unchanged"]
_NUMBER = re.compile(r"[+-]?[0-9]{1,15}([.,][0-9]{1,2}|([.,][0-9]{1,15})?[eE][+-]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.000")


@dataclass(frozen=True)
class ImportedRow:
    row: int
    name: str
    fate: Fate
    summary: str
    owner: str | None
    secret: bool
    # Each value that an update changed, or left as it is against the table.
    changes: str = ""


@dataclass(frozen=True)
class Imported:
    """What an import did or, in a preview, would do."""

    kind: str
    preview: bool
    rows: tuple[ImportedRow, ...]
    # What was left out, or kept as the description.
    notes: tuple[str, ...] = ()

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
        return {
            "kind": self.kind,
            "preview": self.preview,
            "verdict": self.verdict,
            "rows": rows,
            "notes": list(self.notes),
        }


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
    if changes := [(row.name, row.changes) for row in report.rows if row.changes]:
        yield Section.of("Changes", changes)
    yield from map(Line, report.notes)
    yield Line(report.verdict, "strong")


@tabular.rows.register
def _rows(report: Imported) -> Iterator[tabular.Row]:
    yield [field.name for field in fields(ImportedRow)]
    yield from map(astuple, report.rows)


@runtime_checkable
class Regroups(Protocol):
    """A record for which several columns can make one entry."""

    def regrouped(self, cells: dict[str, str]) -> dict[str, str]: ...


class _Previewed(Exception):
    """Rolls a preview back. A preview is the real import, so the two cannot disagree."""


class _Flags(Inputs):
    secret: bool | None


@dataclass
class Importer:
    # Runs a command of the campaign by its name.
    command: Callable[..., Entry]
    recorder: Recorder
    kind: str
    update: bool
    secret: bool
    force: bool

    def __post_init__(self) -> None:
        self.world = self.recorder.world
        self.kind = pick(self.kind, self.world.system.addable, "kind", "kind")
        self._record = self.world.system.addable[self.kind]
        self._seen: dict[str, int] = {}

    def run(self, grid: files.Grid, answers: Answers, *, preview: bool) -> Imported:
        sorting = Sorting(grid, self._record, self.world.draft(), answers)
        columns = Columns(sorting, grid.header)
        faults, done = Faults(columns), []
        with suppress(_Previewed), self.recorder.together():
            for row in sorting.rows:
                try:
                    done.append(self._row(row.number, columns.cells(row)))
                except (BadInput, NotAllowed) as error:
                    faults.add(row, error.problems)
            faults.refuse()
            if preview:
                raise _Previewed
        return Imported(self.kind, preview, tuple(done), tuple(sorting.notes))

    def _row(self, number: int, cells: dict[str, str]) -> ImportedRow:
        # Only the game master's export says who is secret.
        whole = SECRET in cells
        name, owner, flag, exported = (cells.pop(n, "") for n in (NAME, OWNER, SECRET, EXPORTED))
        if (first := self._seen.setdefault(key(name), number)) != number:
            raise BadInput(f"{quoted(name)} is in row {first} too. Rename one.", NAME)
        flags: Raw = {SECRET: _respelled(flag) or None}
        secret = self.secret or _Flags(**flags).secret
        if isinstance(self._record, Regroups):
            cells = self._record.regrouped(cells)
        fate: Fate = "added"
        changes: list[str] = []
        if old := self.world.named(self.kind, name):
            _check_secrecy(old, secret)
            changes = self._merge(old, cells, owner, exported, whole=whole)
            fate = "unchanged" if self.world.get(old.id) == old else "updated"
        else:
            name = self._add(name, _filled(cells), owner, bool(secret))
        draft, thing = self.world.draft(), self.world.named(self.kind, name)
        assert thing is not None
        summary, owner_name = (
            thing.record.in_brief(thing, draft),
            draft.name_of(thing.owner),
        )
        told = "; ".join(changes)
        return ImportedRow(number, thing.name, fate, summary, owner_name, thing.secret, told)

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
            self.command("set", name=name, values=cells, kind=self.kind, literal=True)

    def _merge(
        self, old: Thing[Any], cells: dict[str, str], owner: str, exported: str, *, whole: bool
    ) -> list[str]:
        """Bring a thing into line with its row, and say what that changed or left."""
        draft, past = self.world.draft(), Past(self.world, old)
        then = None if self.force else past.exported(exported)
        base = then or old
        # Empty cells clear first, so that none wipes out what another cell of the row says.
        cleared = {entry: "" for entry, cell in cells.items() if not cell and self.update}
        record = self._understood(cleared | _filled(cells), draft, base.record)[1]
        now, was, row = (one.entries(draft) for one in (old.record, base.record, record))
        edits = differing(was, row)
        left = {n: "it changed after the export" for n in differing(was, now) if n not in edits}
        if not (whole or then or self.force) and (known := self.recorder.players.get(old.id)):
            seen = known.record.entries(self.recorder.players.draft())
            blank = {n: "" if match(n, cleared) else value for n, value in edits.items()}
            hidden = [n for n, value in blank.items() if not value and not seen.get(n)]
            left |= dict.fromkeys(hidden, "the players' table leaves it out")
        faults = clashes(old.name, was, now, edits)
        edits = {n: v for n, v in edits.items() if n not in left and v != now.get(n, "")}
        sheet = self.world.system.sheet
        to = owner and (draft.lookup(sheet, owner) or draft.find(sheet, owner, OWNER)).id
        moved = bool(to) and to not in (old.owner, base.owner)
        if (edits or moved) and not self.update:
            raise BadInput(
                f"{old.name} exists already, with other values. Turn on `update`, or rename it.",
                NAME,
            )
        owners = {OWNER: draft.name_of(base.owner) or ""}, {OWNER: draft.name_of(old.owner) or ""}
        faults += clashes(old.name, *owners, {OWNER: owner}) if moved else []
        if edits and not (then or self.force):
            faults += past.going_back(edits)
        if faults:
            raise BadInput(faults)
        for part in self._parted(edits) if edits else ():
            self._set(old.name, part)
        if moved:
            self.command("hand", name=old.name, to=owner, kind=self.kind)
        new = self.world.get(old.id) or old
        before = now | owners[1]
        after = new.record.entries(draft) | {OWNER: draft.name_of(new.owner) or ""}
        return [
            *(
                f"{n}: {shown(before.get(n))} → {shown(v)}"
                for n, v in differing(before, after).items()
            ),
            *(f"{n} stays {shown(after.get(n))}: {why}" for n, why in left.items()),
        ]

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


def _check_secrecy(old: Thing[Any], secret: bool | None) -> None:
    if secret not in (None, old.secret):
        fix = "Reveal it to make it public" if old.secret else "That cannot be taken back"
        now = "secret" if old.secret else "known to players"
        raise BadInput(f"{old.name} is {now}. {fix}.", SECRET)


def _filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {entry: cell for entry, cell in cells.items() if cell}


def _respelled(cell: str) -> str:
    """A whole number as a spreadsheet shows it (3.0, 3,00, 3E+00, −1) in its plain form."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if _NUMBER.fullmatch(text) and (value := float(text.replace(",", "."))).is_integer():
        return str(int(value))
    return "" if text in NOTHING else cell


def exported(world: StoredWorld, kind: str) -> bytes:
    """The things of a kind that are in play, from one side's copy of the campaign."""
    kind = pick(kind, world.system.addable, "kind", "kind")
    with world.store.database.transaction(write=False):
        draft = world.draft()
        fields = world.system.addable[kind].fields(draft)
        when = {EXPORTED: stamp(world, world.store.latest("master"))} if draft.sees_secrets else {}
        rows = [_exported_row(thing, draft) | when for thing in world.every(kind)]
    usual = [field.name for field in fields if field.kind != "table"]
    order = {field.name: place for place, field in enumerate(fields)}
    # Two sheets may spell one trait differently, and a table has one column for both.
    spelled = {key(entry): entry for row in reversed(rows) for entry in row}
    entries = {key(entry): entry for entry in usual} | spelled
    own = [entry for entry in entries.values() if entry not in (NAME, OWNER, SECRET, EXPORTED)]
    own.sort(key=lambda e: (order.get(e, order.get(e.partition(".")[0], len(order))), key(e)))
    headings = [
        NAME,
        *[OWNER] * (kind != CHARACTER),
        *own,
        *[SECRET, EXPORTED] * draft.sees_secrets,
    ]
    keyed = ({key(entry): cell for entry, cell in row.items()} for row in rows)
    text = tabular.csv_text([headings, *([row.get(key(h)) for h in headings] for row in keyed)])
    # Without the mark, Excel takes the file for a Windows code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _exported_row(thing: Thing[Any], draft: Draft) -> dict[str, str]:
    owner = draft.peek(thing.owner)
    entries: dict[str, str] = thing.record.entries(replace(draft, by=owner))
    secret = "yes" if thing.secret else ""
    return entries | {NAME: thing.name, OWNER: owner.name if owner else "", SECRET: secret}
