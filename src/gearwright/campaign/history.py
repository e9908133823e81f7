"""The campaign as players knew it at the end of each turn, folded from the log in one pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from gearwright.campaign.changes import ABSENT, applied, by_thing
from gearwright.campaign.events import SETTINGS, Change
from gearwright.campaign.reports import Card
from gearwright.campaign.view import View, card_of
from gearwright.campaign.world import StoredWorld
from gearwright.core.draft import Draft, World
from gearwright.core.names import key
from gearwright.core.record import Thing


class Past(World):
    """The players' copy of every thing, part way through the log. No rule runs to make it."""

    def __init__(self, players: StoredWorld) -> None:
        self._players = players
        self._documents: dict[str, Any] = {}
        self._things: dict[str, Thing[Any]] = {}
        self.versions: dict[str, int] = {}
        # The ids of each kind, oldest first.
        self._kinds: dict[str, dict[str, None]] = {}

    def fold(self, changes: tuple[Change, ...], number: int) -> None:
        for thing, own in by_thing(changes).items():
            self._things.pop(thing, None)
            before = self._documents.pop(thing, ABSENT)
            if (now := applied(before, own)) is ABSENT:
                del self._kinds[before["kind"]][thing]
            else:
                self._documents[thing], self.versions[thing] = now, number
                self._kinds.setdefault(now["kind"], {})[thing] = None

    def ids(self, kind: str, **having: Any) -> list[str]:
        """The things of a kind whose stored documents have these values."""
        ids = self._kinds.get(kind, ())
        return [i for i in ids if having.items() <= self._documents[i].items()]

    def get(self, thing_id: str) -> Thing[Any] | None:
        if thing_id not in self._things and thing_id in self._documents:
            self._things[thing_id] = self._players.thing(thing_id, self._documents[thing_id])
        return self._things.get(thing_id)

    def named(self, kind: str, name: str) -> Thing[Any] | None:
        ids = (i for i in self.ids(kind) if key(self._documents[i]["name"]) == key(name))
        return self.get(next(ids, ""))

    def every(self, kind: str, owner: str | None = None) -> list[Thing[Any]]:
        ids = self.ids(kind, retired=False, **({"owner": owner} if owner else {}))
        return list(filter(None, map(self.get, ids)))

    def retired(self, kind: str) -> list[Thing[Any]]:
        return list(filter(None, map(self.get, self.ids(kind, retired=True))))

    def names(self, kind: str, *, secret: bool) -> list[str]:
        return [thing.name for thing in self.every(kind)]

    def next_id(self) -> int:
        raise TypeError("Nothing can be added to the past.")


@dataclass(frozen=True)
class TurnEnd:
    """`past` is good only until the next turn's end is asked for."""

    turn: int
    name: str
    campaign: str
    past: Past
    draft: Draft
    # The ids of the things that changed in this turn.
    changed: frozenset[str]

    def card(self, thing_id: str) -> Card:
        """A thing as it stood. It has no forecast, which would be today's and not that turn's."""
        thing = self.past.get(thing_id)
        assert thing is not None
        return card_of(thing, self.draft, self.past.versions[thing_id], forecast=False)


@contextmanager
def turn_ends(players: View) -> Iterator[Iterator[TurnEnd]]:
    """The end of each turn, in order. The campaign holds still until the block is left."""
    with players.reading():
        yield ends_of_turns(players.world)


def ends_of_turns(players: StoredWorld) -> Iterator[TurnEnd]:
    store, past = players.store, Past(players)
    # An undone turn goes back to the one before, so a turn ends with its last event.
    lasts = dict(store.rows("SELECT turn, max(number) FROM told GROUP BY turn"))
    present = players.settings.record.turn
    changed: dict[int, set[str]] = {}
    number = 0
    for event in store.events():
        for disclosure in event.tells:
            number += 1
            past.fold(disclosure.changes, number)
            changed.setdefault(event.turn, set()).update(c["thing"] for c in disclosure.changes)
            if lasts[event.turn] == number and event.turn <= present:
                settings = past.get(SETTINGS)
                assert settings is not None
                book = players.system.game.rulebook(house_rules=settings.record.house)
                draft = Draft(past, book, event.turn, players.system, sees_secrets=False)
                name, own = settings.record.turn_name, frozenset(changed.pop(event.turn))
                yield TurnEnd(event.turn, name, settings.name, past, draft, own)
