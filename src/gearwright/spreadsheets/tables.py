"""Characters, catalogues, stock and costs, from a spreadsheet and back."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields, replace
from typing import Any, Literal, Protocol, runtime_checkable

from gearwright.campaign.recorder import Recorder
from gearwright.campaign.reports import Entry
from gearwright.campaign.stock import STOCK, full_name
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.names import key, match, pick, unknown
from gearwright.core.record import Record, Thing
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed, quoted, spoken
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.spreadsheets import cells as files
from gearwright.spreadsheets import costs
from gearwright.spreadsheets.cells import NOTHING
from gearwright.spreadsheets.columns import Columns, Faults
from gearwright.spreadsheets.doubts import EXPORTED, NAME, OWNER, SECRET, Answers, Sorting
from gearwright.spreadsheets.outdated_tables import Past, clashes, differing, shown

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
        kinds = costs.table_kinds(self.world.system)
        self.kind = pick(self.kind, kinds, "kind", "kind")
        self._record = kinds[self.kind]
        self._seen: dict[str, int] = {}

    def run(self, grid: files.Grid, answers: Answers, *, preview: bool) -> Imported:
        sorting = Sorting(grid, self._record, self.world.draft(), answers)
        columns = Columns(sorting, grid.header)
        faults, done = Faults(columns), []
        with suppress(_Previewed), self.recorder.together():
            for row in sorting.rows:
                with faults.of(row):
                    done.append(self._row(row.number, columns.cells(row)))
            faults.refuse()
            # Terms come last, because a cost may name a design from further down the table.
            for place, row in enumerate(sorting.rows):
                with faults.of(row):
                    done[place] = self._with_terms(done[place], columns.cells(row))
            faults.refuse()
            if preview:
                raise _Previewed
        return Imported(self.kind, preview, tuple(done), tuple(sorting.notes))

    def _row(self, number: int, cells: dict[str, str]) -> ImportedRow:
        # Only the game master's export says who is secret.
        whole = SECRET in cells
        name, owner, flag, exported = (cells.pop(n, "") for n in (NAME, OWNER, SECRET, EXPORTED))
        cells = {entry: cell for entry, cell in cells.items() if not self._is_term(entry)}
        if self.kind == STOCK:
            name, owner = self._stock_named(name, owner)
        if (first := self._seen.setdefault(key(name), number)) != number:
            raise BadInput(f"{quoted(name)} is in row {first} too. Rename one.", NAME)
        flags: Raw = {SECRET: _respelled(flag) or None}
        secret = self.secret or _Flags(**flags).secret
        if isinstance(self._record, Regroups):
            cells = self._record.regrouped(cells)
        fate: Fate = "added"
        changes: list[str] = []
        if self.kind in costs.COSTS_ONLY:
            fate = "unchanged"
            _check_secrecy(self._played(name), secret)
        elif old := self.world.named(self.kind, name):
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

    def _is_term(self, entry: str) -> bool:
        own = self._record.field_named(entry)
        return not own and self.world.system.takes_terms(self.kind) and costs.is_term(entry)

    def _stock_named(self, name: str, owner: str) -> tuple[str, str]:
        """A stock's full name, and its owner's. "Party" is nobody, unless someone is called so."""
        draft, sheet = self.world.draft(), self.world.system.sheet
        holder = draft.lookup(sheet, owner) if owner else None
        if holder is None and key(owner) in ("", "party", "the party", *NOTHING):
            return name, ""
        return full_name(name, holder or draft.find(sheet, owner, OWNER)), owner

    def _played(self, name: str) -> Thing[Any]:
        if thing := self.world.named(self.kind, name):
            return thing
        missing = unknown(name, self.world.names(self.kind, secret=True), self.kind)
        raise BadInput(f"{missing} A table can only give its costs to one that exists.", NAME)

    def _with_terms(self, row: ImportedRow, cells: dict[str, str]) -> ImportedRow:
        """Bring a thing's terms into line with its row."""
        own = {entry: cell for entry, cell in cells.items() if self._is_term(entry)}
        if not own:
            return row
        old = self._played(row.name)
        then = None if self.force else Past(self.world, old).exported(cells.get(EXPORTED, ""))
        base, now = (then or old).terms, old.terms.entries()
        edits = differing(base.entries(), costs.entered(base, own, clearing=self.update).entries())
        if faults := clashes(old.name, base.entries(), now, edits):
            raise BadInput(faults)
        if edits := {entry: value for entry, value in edits.items() if value != now.get(entry, "")}:
            if not (self.update or row.fate == "added" or self.kind in costs.COSTS_ONLY):
                raise _exists(old)
            self.command("set", name=old.name, values=edits, kind=self.kind, literal=True)
        terms = (f"{label}: {text}" for label, text in self._played(old.name).terms.rows())
        row = replace(row, summary="; ".join(filter(None, [row.summary, *terms])))
        if row.fate == "added" or not edits:
            return row
        said = (f"{entry}: {shown(now.get(entry))} → {shown(new)}" for entry, new in edits.items())
        return replace(row, fate="updated", changes="; ".join(filter(None, [row.changes, *said])))

    def _add(self, name: str, cells: dict[str, str], owner: str, secret: bool) -> str:
        if self.kind == STOCK and "refill" in cells:
            cells = {"amount": cells["refill"]} | cells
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
            raise _exists(old)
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


def _exists(old: Thing[Any]) -> BadInput:
    said = f"{old.name} exists already, with other values. Turn on `update`, or rename it."
    return BadInput(said, NAME)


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
