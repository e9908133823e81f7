"""How the players' copy of a thing follows the events that they are told, and no others."""

from collections.abc import Iterable, Sequence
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
from gearwright.campaign.events import Change, Disclosure, Event
from gearwright.campaign.stock import HELD, SPENT, STOCK, followed, is_outright, is_step
from gearwright.campaign.world import StoredWorld, document
from gearwright.core.errors import BadInput


class _Move(NamedTuple):
    """What one event did to the values of one thing that players may know."""

    number: int
    kind: str
    target: int | None
    told: bool
    changes: list[Change]


class Projection:
    def __init__(self, real: StoredWorld, players: StoredWorld) -> None:
        self._real, self._players, self._store = real, players, real.store

    def disclosures(self, events: Sequence[Event]) -> tuple[Disclosure, ...]:
        """Tell the last of `events`, which is not logged yet, after those that it reveals."""
        copies: dict[str, Any] = {}
        disclosures = []
        for event in events:
            own = by_thing(event.known_changes)
            afresh = event is events[-1] and (len(events) > 1 or event.target is not None)
            changes: list[Change] = []
            for thing in {**copies, **own} if afresh else own:
                before = (
                    copies[thing] if thing in copies else self._store.document("players", thing)
                )
                if afresh:
                    copies[thing] = self._refolded(thing, events)
                else:
                    copies[thing] = self._followed(thing, before, own[thing], event.kind)
                changes += differences(thing, before, copies[thing])
            disclosures.append(Disclosure(event=event.number, changes=tuple(changes)))
        return tuple(disclosures)

    def _refolded(self, thing: str, events: Sequence[Event]) -> Any:
        """The copy from every told event, in the order in which they happened.

        A revealed event may have been overridden since, and a correction may go back to a value
        that only a secret made. So neither can simply be laid over the present copy.
        """
        moves, last = self._since_secret(thing, {event.number for event in events}), events[-1]
        undoing = [reversed_change(one) for move in moves for one in move.changes][::-1]
        copy = applied(document(self._real.get(thing), "players"), undoing)
        own = by_thing(last.known_changes)[thing]
        moves.append(_Move(last.number, last.kind, last.target, told=True, changes=own))
        for move in _not_taken_back([move for move in moves if move.told]):
            copy = self._followed(thing, copy, move.changes, move.kind)
        return copy

    def _since_secret(self, thing: str, disclosure: set[int]) -> list[_Move]:
        """A thing's history from the first change that players do not know of."""
        sql = """SELECT events.number, kind, target, told.number,
                json_extract(body, '$.known_changes')
            FROM mentions JOIN events ON events.number = mentions.event
                LEFT JOIN told ON told.event = mentions.event
            WHERE thing = ?1 AND mentions.event >= (
                SELECT min(event) FROM mentions
                WHERE thing = ?1 AND event NOT IN (SELECT event FROM told)
            ) ORDER BY mentions.event"""
        moves: list[_Move] = []
        for number, kind, target, told_as, changes in self._store.rows(sql, thing):
            own = by_thing(self._store.decoded(changes or "[]"))[thing]
            told = bool(told_as) or number in disclosure
            if moves or (own and not told):
                moves.append(_Move(number, kind, target, told, own))
        return moves

    def _followed(self, thing: str, copy: Any, changes: list[Change], kind: str) -> Any:
        """The players' copy after some changes.

        Secret events may have moved the real values, so a number moves by the same step instead of
        to the same value. Where that cannot be, it takes the value, or at worst stays as it is.
        """
        if not changes:
            return copy
        if value_at(copy, ["kind"]) == STOCK:
            return self._followed_stock(thing, copy, changes, kind)
        for exact in (kind == "set", True):
            if self._valid(thing, whole := _moved(copy, changes, exact=exact)):
                return whole
        for change in changes:
            moved = _moved(copy, [change], exact=True)
            copy = moved if self._valid(thing, moved) else copy
        return copy

    def _followed_stock(self, thing: str, copy: Any, changes: list[Change], kind: str) -> Any:
        """A stock never takes its real amount, unless the game master set it outright."""
        moved = _moved(copy, changes, exact=False)
        if own := followed(self._players.thing(thing, copy).record, changes, kind):
            moved = moved | {"values": moved["values"] | own.only(HELD, SPENT)}
        return moved

    def _valid(self, thing: str, copy: Any) -> bool:
        try:
            return copy is ABSENT or bool(self._players.thing(thing, copy))
        except (BadInput, KeyError):
            return False


def _not_taken_back(moves: Iterable[_Move]) -> list[_Move]:
    """The same moves, less each change that a correction reversed, and less that reversal."""
    kept: list[_Move] = []
    # For each event: itself, what it corrects, and the corrections of those.
    families: dict[int | None, list[_Move]] = {}
    for move in moves:
        family = families[move.number] = families.get(move.target, [])
        changes, outright = [], any(map(is_outright, move.changes))
        for change in move.changes:
            opposite = reversed_change(change)
            earlier = next((m for m in reversed(family) if opposite in m.changes), None)
            # A payment comes back as a step of its own, even after a refill has made up for it.
            if earlier and (outright or not is_step(change)):
                earlier.changes.remove(opposite)
            else:
                changes.append(change)
        kept.append(move._replace(changes=changes))
        family.append(kept[-1])
    return kept


def _moved(copy: Any, changes: Iterable[Change], *, exact: bool) -> Any:
    for change in changes:
        before, after = change.get("before", 0), change.get("after", ABSENT)
        now = value_at(copy, change["path"])
        if now is ABSENT and len(change["path"]) == 3 and type(after) is int and before:
            # A tally in a table that players have no entry for starts from nothing.
            now = 0
        if not exact and type(before) is type(after) is type(now) is int:
            after = now + after - before
        copy = with_value(copy, change["path"], after)
    return copy
