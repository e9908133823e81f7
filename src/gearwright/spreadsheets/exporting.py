"""The things of one kind as a CSV file."""

from dataclasses import replace
from typing import Any

from gearwright.campaign.stock import STOCK, short_name
from gearwright.campaign.world import StoredWorld
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.names import key, pick
from gearwright.core.record import CHARACTER, Thing
from gearwright.publish import tabular
from gearwright.spreadsheets import costs
from gearwright.spreadsheets.doubts import EXPORTED, NAME, OWNER, SECRET
from gearwright.spreadsheets.outdated_tables import stamp


def exported(world: StoredWorld, kind: str) -> bytes:
    """The things of a kind that are in play, from one side's copy of the campaign."""
    kinds = costs.table_kinds(world.system)
    kind = pick(kind, kinds, "kind", "kind")
    with world.store.database.transaction(write=False):
        draft = world.draft()
        fields = kinds[kind].fields(draft)
        when = {EXPORTED: stamp(world, world.store.latest("master"))} if draft.sees_secrets else {}
        things = [thing for thing in world.every(kind) if not _is_finished(thing)]
        rows = [_exported_row(thing, draft) | when for thing in things]
        terms = costs.headings(kind, things, draft)
    usual = [field.name for field in fields if field.kind != "table"]
    order = {field.name: place for place, field in enumerate(fields)}
    # Two sheets may spell one trait differently, and a table has one column for both.
    spelled = {key(entry): entry for row in reversed(rows) for entry in row}
    entries = {key(entry): entry for entry in usual} | spelled
    own = [entry for entry in entries.values() if entry not in (NAME, OWNER, SECRET, EXPORTED)]
    own.sort(key=lambda e: (order.get(e, order.get(e.partition(".")[0], len(order))), key(e)))
    headings = [
        NAME,
        *[OWNER] * (kind not in (CHARACTER, *costs.COSTS_ONLY)),
        *own,
        *terms,
        *[SECRET, EXPORTED] * draft.sees_secrets,
    ]
    rows = [row | thing.terms.entries() for row, thing in zip(rows, things, strict=True)]
    keyed = ({key(entry): cell for entry, cell in row.items()} for row in rows)
    text = tabular.csv_text([headings, *([row.get(key(h)) for h in headings] for row in keyed)])
    # Without the mark, Excel takes the file for a Windows code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _is_finished(thing: Thing[Any]) -> bool:
    return isinstance(thing.record, Project) and thing.record.standing().outcome is not None


def _exported_row(thing: Thing[Any], draft: Draft) -> dict[str, str]:
    owner = draft.peek(thing.owner)
    kind = thing.record.kind
    entries = {} if kind in costs.COSTS_ONLY else thing.record.entries(replace(draft, by=owner))
    name = short_name(thing, owner) if kind == STOCK else thing.name
    secret = "yes" if thing.secret else ""
    return entries | {NAME: name, OWNER: owner.name if owner else "", SECRET: secret}
