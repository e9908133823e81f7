"""Keeps an update from an outdated table from taking back what happened since its export."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gearwright.campaign.changes import ABSENT
from gearwright.campaign.earlier import History
from gearwright.campaign.world import StoredWorld
from gearwright.core.errors import Problem
from gearwright.core.record import Record, Thing
from gearwright.core.wording import quoted

Entries = Mapping[str, str]
_FIX = "Export the table again and repeat your edits, or turn on `force`."


def stamp(world: StoredWorld, number: int) -> str:
    """Names an event in a way that another campaign's event of that number does not share."""
    event = world.store.event(number)
    digest = hashlib.sha256(f"{event.at} {event.account.words}".encode(errors="replace"))
    return f"event {number} ({digest.hexdigest()[:6]})"


def differing(before: Entries, after: Entries) -> dict[str, str]:
    """The entries that differ, with their values afterwards. Cleared ones come first."""
    changed = {n: after.get(n, "") for n in {**before, **after}}
    return {
        n: v for n, v in sorted(changed.items(), key=lambda e: bool(e[1])) if v != before.get(n, "")
    }


def shown(value: str | None) -> str:
    return quoted(value)[1:-1] if value else "none"


@dataclass
class Past:
    """What a row is compared with. It is good until the thing changes."""

    world: StoredWorld
    thing: Thing[Any]

    def __post_init__(self) -> None:
        self._history = History(self.world)

    def exported(self, cell: str) -> Thing[Any] | None:
        """The thing as it was exported, if the cell is a stamp of this campaign."""
        found = re.match(r"event ([0-9]{1,15}) ", cell, re.IGNORECASE)
        number = int(found[1]) if found else 0
        if not 0 < number <= self.world.store.latest("master"):
            return None
        stored = self._history.before(self.thing.id, number + 1)
        if stored is ABSENT or stamp(self.world, number) != cell.lower():
            return None
        return self.world.thing(self.thing.id, stored)

    def going_back(self, edits: Entries) -> list[Problem]:
        """The edits that put back a value which play, or an override, has changed."""
        draft, store = self.world.draft(), self.world.store
        found: dict[str, int] = {}
        after = now = self.thing.record.entries(draft)
        for edit in self._history.since(self.thing.id, 0)[::-1]:
            if edit.before is ABSENT:
                break
            record: Record = self.world.thing(self.thing.id, edit.before).record
            before = record.entries(draft)
            back = [n for n, v in edits.items() if v == before.get(n, "") != after.get(n, "")]
            stands = back and edit.kind != "undo" and store.state(edit.number) != "undone"
            if stands and store.event(edit.number).batch is None:
                found = dict.fromkeys(back, edit.number) | found
            after = before
        return [
            Problem(
                f"{self.thing.name} has {entry} {shown(now.get(entry))}, and had "
                f"{shown(edits[entry])} before event {number}, so the table may be older. {_FIX}",
                entry,
            )
            for entry, number in found.items()
        ]


def clashes(name: str, then: Entries, now: Entries, edits: Entries) -> list[Problem]:
    """The edits of values that have changed in the campaign too."""
    return [
        Problem(
            f"{name}'s {entry} has gone from {shown(then.get(entry))} to {shown(now.get(entry))} "
            f"since the export. {_FIX}",
            entry,
        )
        for entry, value in edits.items()
        if now.get(entry, "") not in (then.get(entry, ""), value)
    ]
