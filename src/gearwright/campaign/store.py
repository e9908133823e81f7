"""The log, and its two folds: the game master's things and the players' copies."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeAlias

from pydantic import ValidationError

from gearwright.campaign.changes import ABSENT, applied, by_thing, value_at
from gearwright.campaign.database import Database
from gearwright.campaign.events import Change, Event, Rolled
from gearwright.campaign.stock import HELD, SPENT, STOCK
from gearwright.core.names import key

Side: TypeAlias = Literal["master", "players"]
_PAGE = 500


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.rows, self.value = database.rows, database.value

    def append(self, event: Event) -> None:
        """Log an event and fold it in. No rule runs, so a later fix cannot rewrite history."""
        self.rows(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(event.number, event.turn, event.kind, event.request, event.target),
            *(event.account.words, event.model_dump_json(exclude_defaults=True)),
        )
        for thing in event.mentions:
            self.rows("INSERT INTO mentions VALUES (?, ?)", thing, event.number)
        self._fold("master", event.changes, event.number, event.turn)
        for disclosure in event.tells:
            known = (
                event if disclosure.event == event.number else self.event(disclosure.event)
            ).known
            number = self.latest("players") + 1
            words = known.words if known else ""
            self.rows(
                "INSERT INTO told VALUES (?, ?, ?, ?)", number, disclosure.event, event.turn, words
            )
            self._fold("players", disclosure.changes, number, event.turn)

    def _fold(self, side: Side, changes: Iterable[Change], number: int, turn: int) -> None:
        for thing, own in by_thing(changes).items():
            before = self.document(side, thing)
            now = applied(before, own)
            if STOCK in (value_at(before, ["kind"]), value_at(now, ["kind"])):
                self._balance(side, thing, turn, now)
            if now is ABSENT:
                self.rows("DELETE FROM things WHERE side = ? AND id = ?", side, thing)
                continue
            model = value_at(now, ["values", "model"])
            self.rows(
                """INSERT INTO things VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (side, id) DO UPDATE SET key = excluded.key, owner = excluded.owner,
                    secret = excluded.secret, retired = excluded.retired, body = excluded.body,
                    finished = excluded.finished, version = excluded.version,
                    model = excluded.model""",
                *(side, thing, now["kind"], key(now["name"]), now["owner"]),
                *(now.get("secret", False), now["retired"], now["finished"]),
                *(number, number, json.dumps(now), key(model) if isinstance(model, str) else None),
            )

    def _balance(self, side: Side, stock: str, turn: int, now: Any) -> None:
        """Keep a stock's totals at the end of each turn. An undone turn leaves none behind."""
        sql = "DELETE FROM balances WHERE side = ? AND stock = ? AND turn >= ?"
        self.rows(sql, side, stock, 0 if now is ABSENT else turn)
        if now is not ABSENT:
            totals = now["values"][HELD], now["values"][SPENT]
            self.rows("INSERT INTO balances VALUES (?, ?, ?, ?, ?)", side, stock, turn, *totals)

    def document(self, side: Side, thing: str) -> Any:
        body = self.value("SELECT body FROM things WHERE side = ? AND id = ?", side, thing)
        return ABSENT if body is None else self.decoded(body)

    def decoded(self, body: str) -> Any:
        try:
            return json.loads(body)
        except ValueError:
            raise self.database.failure("is damaged. Use a backup of it") from None

    def latest(self, side: Side) -> int:
        table = "events" if side == "master" else "told"
        number: int = self.value(f"SELECT coalesce(max(number), 0) FROM {table}")
        return number

    def event(self, number: int) -> Event:
        return self.parsed(self.value("SELECT body FROM events WHERE number = ?", number))

    def parsed(self, body: str) -> Event:
        try:
            return Event.model_validate_json(body)
        except ValidationError:
            raise self.database.failure("has a damaged event. Use a backup of it") from None

    def events(self, last: int | None = None) -> Iterator[Event]:
        """The log, a page at a time. Events never change, so writers can get in between pages."""
        last = self.latest("master") if last is None else last
        sql = "SELECT body FROM events WHERE number > ? AND number <= ? ORDER BY number"
        for start in range(0, last, _PAGE):
            for (body,) in self.rows(sql, start, min(start + _PAGE, last)):
                yield self.parsed(body)

    def chain(self, event: Event) -> list[Event]:
        """An event, then the one that it corrects, and so on back to the first."""
        chain = [event]
        while chain[-1].target is not None:
            chain.append(self.event(chain[-1].target))
        return chain

    def house_rules(self, rolled: Rolled) -> dict[str, Any] | None:
        """The house rules of a roll, from the event that holds them."""
        if not isinstance(rolled.house_rules, int):
            return rolled.house_rules
        sql = "SELECT json_extract(body, '$.rolled.house_rules') FROM events WHERE number = ?"
        house = self.decoded(str(self.value(sql, rolled.house_rules)))
        if not isinstance(house, dict):
            raise self.database.failure("has a damaged event. Use a backup of it")
        return house

    def kept(self, house_rules: dict[str, Any]) -> dict[str, Any] | int:
        """What a new roll stores: these, or the number of an event that holds them."""
        sql = """SELECT body FROM events WHERE json_extract(body, '$.rolled.house_rules') NOT NULL
            ORDER BY number DESC LIMIT 1"""
        for (body,) in self.rows(sql):
            event = self.parsed(body)
            # As text, because the order of a table's rows can count.
            if event.rolled and json.dumps(self.house_rules(event.rolled)) == json.dumps(
                house_rules
            ):
                held = event.rolled.house_rules
                return held if isinstance(held, int) else event.number
        return house_rules

    def mentioning(self, thing: str, after: int = 0, most: int = -1) -> list[int]:
        sql = "SELECT event FROM mentions WHERE thing = ? AND event > ? ORDER BY event LIMIT ?"
        return [number for (number,) in self.rows(sql, thing, after, most)]

    def told_as(self, event: int) -> int | None:
        """The players' number for an event, if they know of it."""
        number: int | None = self.value("SELECT number FROM told WHERE event = ?", event)
        return number

    def state(self, event: int, side: Side = "master") -> str:
        """Whether an event stands, or was undone or amended."""
        sql = "SELECT number, kind FROM events WHERE target = ? ORDER BY number DESC"
        for number, kind in self.rows(sql, event):
            if side == "players" and self.told_as(number) is None:
                continue
            if kind == "undo":
                return "undone"
            if self.state(number, side) != "undone":
                return "amended"
        return "stands"
