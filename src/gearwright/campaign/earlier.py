"""The campaign as an earlier roll found it, to play that roll again."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gearwright.campaign.changes import (
    ABSENT,
    applied,
    by_thing,
    differences,
    reversed_change,
    value_at,
    with_value,
)
from gearwright.campaign.events import Change, Event
from gearwright.campaign.stock import Stock
from gearwright.campaign.world import Rewound, StoredWorld, document
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.record import Thing


class Edit(NamedTuple):
    """What one event did to one thing, and the thing's stored document before that."""

    number: int
    kind: str
    target: int | None
    changes: list[Change]
    before: Any


class History:
    """Each thing's past, read backwards from the present, once and only as far as is asked."""

    def __init__(self, world: StoredWorld) -> None:
        self.world, self._store = world, world.store
        self._edits: dict[str, tuple[int, list[Edit]]] = {}

    def since(self, thing_id: str, number: int) -> list[Edit]:
        """The edits of a thing from that event on, oldest first."""
        start, edits = self._edits.get(thing_id) or (self._store.latest("master") + 1, [])
        if number < start:
            sql = """SELECT number, kind, target, json_extract(body, '$.changes')
                FROM mentions JOIN events ON number = event
                WHERE thing = ? AND event >= ? AND event < ? ORDER BY event DESC"""
            stored = edits[0].before if edits else self._store.document("master", thing_id)
            older = []
            for event, kind, target, changes in self._store.rows(sql, thing_id, number, start):
                if own := by_thing(self._store.decoded(changes or "[]"))[thing_id]:
                    stored = applied(stored, map(reversed_change, own[::-1]))
                    older.append(Edit(event, kind, target, own, stored))
            edits = older[::-1] + edits
            self._edits[thing_id] = number, edits
        return edits[bisect_left(edits, number, key=lambda edit: edit.number) :]

    def before(self, thing_id: str, number: int) -> Any:
        """A thing's stored document just before that event."""
        edits = self.since(thing_id, number)
        return edits[0].before if edits else self._store.document("master", thing_id)


@dataclass(kw_only=True)
class Earlier(Rewound):
    """Every thing as it was before the event `first`, under today's name and secrecy.

    What has been revealed since stays revealed, and an earlier event that has been corrected
    stays corrected. A thing that was made later can be named, but is in no list. Stock is as
    it is today, because an amendment is paid for today.
    """

    history: History
    first: int
    # The roll and its amendments. What they made does not exist yet.
    chain: Collection[int]
    # Overrides, and corrections of earlier events, count up to these events.
    overrides: int
    corrections: int
    # Events to take out of the past, newest first, to learn whether the roll depends on them.
    without: Collection[Event] = ()
    _found: dict[str, Thing[Any] | None] = field(default_factory=dict, init=False)

    def get(self, thing_id: str) -> Thing[Any] | None:
        if thing_id not in self._found:
            self._found[thing_id] = self._as_it_was(thing_id)
        return self._found[thing_id]

    def named(self, kind: str, name: str) -> Thing[Any] | None:
        thing = super().named(kind, name)
        return self.get(thing.id) if thing else None

    def every(self, kind: str, owner: str | None = None) -> list[Thing[Any]]:
        if kind == Stock.kind:
            return super().every(kind, owner)
        return [one for one in self._all(kind) if not one.retired and owner in (None, one.owner)]

    def retired(self, kind: str) -> list[Thing[Any]]:
        return [one for one in self._all(kind) if one.retired]

    def _all(self, kind: str) -> Iterator[Thing[Any]]:
        for now in self.history.world.select("kind = ? ORDER BY born, id", kind):
            if self.history.before(now.id, self.first) is not ABSENT and (then := self.get(now.id)):
                yield then

    def _as_it_was(self, thing_id: str) -> Thing[Any] | None:
        now = super().get(thing_id)
        if now and isinstance(now.record, Stock):
            return now
        edits = self.history.since(thing_id, self.first)
        stored = self.history.before(thing_id, self.first)
        if now is None or stored is ABSENT:
            return None if edits and edits[0].number in self.chain else now
        counting = [edit for edit in edits if self._counts(edit)]
        stored = applied(stored, (change for edit in counting for change in edit.changes))
        for event in self.without:
            if event.number < self.first or any(event.number == e.number for e in counting):
                own = by_thing(event.changes)[thing_id]
                stored = applied(stored, map(reversed_change, own[::-1]))
        if stored is ABSENT:
            return None
        for name, value in now.record.only(*now.record.lasting).items():
            stored = with_value(stored, ["values", name], value)
        then = self._valid(now, stored, "no longer fits together as it was at this roll")
        return replace(then, name=now.name, secret=now.secret)

    def _counts(self, edit: Edit) -> bool:
        store = self.history.world.store
        if edit.kind == "set":
            return edit.number <= self.overrides and store.state(edit.number) == "stands"
        if edit.target is not None and edit.number <= self.corrections:
            return store.chain(store.event(edit.target))[-1].number < self.first
        return edit.kind == "reveal"

    def brought_forward(self, changed: Mapping[str, Thing[Any]]) -> dict[str, Thing[Any]]:
        """The same changes, made to the things as they are today. A number moves by its step."""
        things = dict(changed)
        for thing_id, after in changed.items():
            then, now = self.get(thing_id), super().get(thing_id)
            if then is None or now is None or then == now:
                continue
            stored, clash = document(now, "master"), "has changed since, and this would undo that"
            sides = document(then, "master"), document(after, "master")
            for change in differences(thing_id, *sides):
                was, new = change.get("before", ABSENT), change.get("after", ABSENT)
                today = value_at(stored, change["path"])
                if today != was:
                    # A count that a table has no entry for is 0.
                    counts = [0 if one is ABSENT else one for one in (today, new, was)]
                    if all(type(one) in (int, float) for one in counts):
                        new = counts[0] + counts[1] - counts[2]
                    elif today != new or change["path"] == ["retired"]:
                        raise NotAllowed(f"{now.name} {clash}. Override the value instead.")
                stored = with_value(stored, change["path"], new)
            things[thing_id] = self._valid(now, stored, clash)
        return things

    def _valid(self, now: Thing[Any], stored: Any, otherwise: str) -> Thing[Any]:
        try:
            return self.history.world.thing(now.id, stored)
        except BadInput:
            raise NotAllowed(f"{now.name} {otherwise}. Override the value instead.") from None
