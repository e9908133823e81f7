"""Stored documents as the typed things that a system works with."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar

from gearwright.campaign.changes import ABSENT, Document
from gearwright.campaign.events import SETTINGS
from gearwright.campaign.requests import Request
from gearwright.campaign.saved import SavedAction
from gearwright.campaign.stock import Stock
from gearwright.campaign.store import Side, Store
from gearwright.core.action import Project
from gearwright.core.draft import Draft, World
from gearwright.core.errors import BadInput
from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.record import Record, Thing
from gearwright.core.system import OWN, System
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.systems import SYSTEMS, load, own_system

OPENING = "Opening"
_REMEMBERED = 2_048


class Settings(Record):
    kind: ClassVar[str] = "campaign"
    form: ClassVar[str] = "campaign"

    system: str
    turn: int = 0
    turn_name: str = OPENING
    # As JSON text, so that a change of house rules is one change.
    house_rules: str = ""
    # The campaign's own copy of its system file. It can hold what `reveal` hides.
    system_file: str = ""

    def known(self) -> Raw:
        # House rules can hold secrets, so `known_rules` gives players their own.
        return self.only("system", "turn", "turn_name")

    @property
    def house(self) -> HouseRules | None:
        return HouseRules(**json.loads(self.house_rules)) if self.house_rules else None


def stored_house_rules(house: HouseRules | None) -> str:
    return json.dumps(house.model_dump(mode="json")) if house else ""


def stored_system(store: Store, name: object, text: object) -> System:
    """The system that a campaign's settings name, or hold."""
    if name in SYSTEMS and isinstance(name, str):
        return load(name)
    if name != OWN:
        raise store.database.failure("uses a system that this Gearwright lacks. Upgrade")
    try:
        return own_system(text if isinstance(text, str) else "")
    except BadInput:
        reason = "holds a system file that this Gearwright cannot read. Upgrade, or use a backup"
        raise store.database.failure(reason) from None


def document(thing: Thing[Any] | None, side: Side) -> Any:
    """A thing as it is stored. The players' copy is built from what its record says they know."""
    if thing is None:
        return ABSENT
    record = thing.record
    shared: Document = {
        "kind": record.kind,
        "form": record.form,
        "name": thing.name,
        "owner": thing.owner,
        "retired": thing.retired,
        "finished": isinstance(record, Project) and record.standing().outcome is not None,
    }
    if not thing.terms.is_empty:
        shared["terms"] = thing.terms.stored()
    if side == "players":
        return shared | {"values": json.loads(json.dumps(record.known()))}
    return shared | {"secret": thing.secret, "values": record.model_dump(mode="json")}


class StoredWorld(World):
    def __init__(self, store: Store, system: System, side: Side) -> None:
        self.store, self._system, self.side = store, system, side
        records: tuple[type[Record], ...] = (*system.records, Settings, SavedAction, Request, Stock)
        self._forms = {record.form: record for record in records}
        # One command reads the same things many times, and parsing is most of the cost.
        self._parsed = lru_cache(_REMEMBERED)(
            lambda number, body: self.thing(str(number), store.decoded(body))
        )

    @property
    def system(self) -> System:
        """A system file can be edited, by this process or another, so it is looked up each time."""
        if not self._system.from_file:
            return self._system
        sql = """SELECT json_extract(body, '$.values.system_file') FROM things
            WHERE side = 'master' AND id = ?"""
        text = self.store.value(sql, SETTINGS)
        system = self._system if text is None else stored_system(self.store, OWN, text)
        return system if self.side == "master" else system.for_players

    def thing(self, thing_id: str, stored: Document) -> Thing[Any]:
        """Raises `BadInput` if the values are not valid for their record."""
        record = self._forms[stored["form"]](**stored["values"])
        secret = stored.get("secret", False)
        terms = Terms(**stored["terms"]) if stored.get("terms") else NO_TERMS
        name, owner, retired = stored["name"], stored["owner"], stored["retired"]
        return Thing(thing_id, name, record, owner, secret, retired, terms)

    def select(self, where: str, *values: Any) -> list[Thing[Any]]:
        sql = f"SELECT id, body FROM things WHERE side = ? AND {where}"
        rows = self.store.rows(sql, self.side, *values)
        try:
            return [self._parsed(number, body) for number, body in rows]
        except (BadInput, KeyError, TypeError):
            raise self.store.database.failure(
                "holds a damaged record. Use a backup of it"
            ) from None

    @property
    def settings(self) -> Thing[Settings]:
        return self.select("id = ?", SETTINGS)[0]

    def draft(self) -> Draft:
        settings = self.settings.record
        system = self.system
        book = system.game.rulebook(house_rules=settings.house)
        return Draft(self, book, settings.turn, system, sees_secrets=self.side == "master")

    def get(self, thing_id: str) -> Thing[Any] | None:
        return next(iter(self.select("id = ?", thing_id)), None)

    def named(self, kind: str, name: str) -> Thing[Any] | None:
        searchable = key(name).encode(errors="replace").decode()
        return next(iter(self.select("kind = ? AND key = ?", kind, searchable)), None)

    def every(self, kind: str, owner: str | None = None) -> list[Thing[Any]]:
        where = "kind = ? AND retired = 0 AND (? IS NULL OR owner = ?) ORDER BY born, id"
        return self.select(where, kind, owner, owner)

    def recent_projects(self, since: str | None = None) -> list[Thing[Any]]:
        if since is None:
            where = "kind = ? AND retired = 0 AND finished = 0 ORDER BY born, id"
            return self.select(where, Project.kind)
        began = "SELECT born FROM things WHERE side = ? AND id = ?"
        where = f"kind = ? AND (retired + finished = 0 OR version >= ({began})) ORDER BY born, id"
        return self.select(where, Project.kind, self.side, since)

    def retired(self, kind: str) -> list[Thing[Any]]:
        return self.select("kind = ? AND retired = 1 ORDER BY born, id", kind)

    def of_model(self, kind: str, model: str, most: int | None = None) -> list[Thing[Any]]:
        where = "kind = ? AND model = ? AND secret = 0 ORDER BY retired, born, id LIMIT ?"
        searchable = key(model).encode(errors="replace").decode()
        return self.select(where, kind, searchable, -1 if most is None else most)

    def names(self, kind: str, *, secret: bool) -> list[str]:
        sql = """SELECT json_extract(body, '$.name') FROM things
            WHERE side = ? AND kind = ? AND secret <= ? AND retired = 0 ORDER BY born, id"""
        return [name for (name,) in self.store.rows(sql, self.side, kind, secret)]

    def next_id(self) -> int:
        number: int = self.store.value("SELECT coalesce(max(thing), 0) + 1 FROM mentions")
        return number


@dataclass
class Rewound(World):
    """A world with some things as they were before an event. None is one that did not exist."""

    present: World
    earlier: Mapping[str, Thing[Any] | None] = field(default_factory=dict)
    # The ids of things that also answer to an old name, by their kind and that name's key.
    former: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def get(self, thing_id: str) -> Thing[Any] | None:
        return self.earlier[thing_id] if thing_id in self.earlier else self.present.get(thing_id)

    def named(self, kind: str, name: str) -> Thing[Any] | None:
        if thing_id := self.former.get((kind, key(name))):
            return self.get(thing_id)
        for earlier in filter(None, self.earlier.values()):
            if earlier.record.kind == kind and key(earlier.name) == key(name):
                return earlier
        thing = self.present.named(kind, name)
        return None if thing is None or thing.id in self.earlier else thing

    def every(self, kind: str, owner: str | None = None) -> list[Thing[Any]]:
        things = (self.earlier.get(thing.id, thing) for thing in self.present.every(kind, owner))
        return [thing for thing in things if thing]

    def retired(self, kind: str) -> list[Thing[Any]]:
        things = (self.earlier.get(thing.id, thing) for thing in self.present.retired(kind))
        return list(filter(None, things))

    def names(self, kind: str, *, secret: bool) -> list[str]:
        return self.present.names(kind, secret=secret)

    def next_id(self) -> int:
        return self.present.next_id()
