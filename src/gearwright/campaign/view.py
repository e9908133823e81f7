"""Reading a campaign. A view sees one side's tables only, so players' views cannot leak."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from gearwright.campaign.bills import Bill
from gearwright.campaign.events import SETTINGS, Event
from gearwright.campaign.players_copy import differences, left_behind
from gearwright.campaign.preparing import prepare, rule_named, split, under_rules
from gearwright.campaign.pricing import (
    PRICED,
    acting,
    bill_for,
    check_names,
    design_terms,
    purse_for,
)
from gearwright.campaign.reports import Card, Entry, Log, Status
from gearwright.campaign.requests import REQUEST
from gearwright.campaign.saved import ACTION
from gearwright.campaign.stock import STOCK, Stock, stocks_called
from gearwright.campaign.world import OPENING, StoredWorld
from gearwright.core.action import Project, WorkLeft
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError, NotFound
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.names import pick, unknown
from gearwright.core.record import CHARACTER, PROJECT, Record, Thing
from gearwright.core.rule import Lever, Rule
from gearwright.core.rulebook import Rulebook
from gearwright.core.system import System
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.core.wording import listed, plain, spoken
from gearwright.engine.dice_rule import checked_deadline
from gearwright.engine.spending import Purse

LATEST_SHOWN = 12
_ROLLS_RECALLED = 40
_PAST_ANY_EVENT = 2**62
# An event that changed only a thing's hidden values is not about it, as far as players know.
_OPENLY_ABOUT = """mentions.thing IN (
    SELECT CAST(value AS INTEGER) FROM json_each(events.body, '$.uses') UNION ALL
    SELECT CAST(json_extract(value, '$.thing') AS INTEGER)
        FROM json_each(events.body, '$.known_changes')
)"""


class View:
    def __init__(self, world: StoredWorld) -> None:
        self.world, self._store = world, world.store

    @property
    def system(self) -> System:
        return self.world.system

    @property
    def name(self) -> str:
        return self.world.settings.name

    @property
    def kinds(self) -> tuple[str, ...]:
        """The system's kinds of thing, and stocks and saved actions, which every system has."""
        return (*self.system.kinds, STOCK, ACTION)

    @property
    def addable(self) -> dict[str, type[Record]]:
        """The kinds of thing that a user can type in."""
        return self.system.addable | {STOCK: Stock}

    @property
    def version(self) -> int:
        """The number of the latest event. A secret one does not move the players' number."""
        return self._store.latest(self.world.side)

    @property
    def rulebook(self) -> Rulebook[Any]:
        return self.world.draft().book

    def status(self, *, everything: bool = False) -> Status:
        """Characters and open projects, and the latest of all else unless `everything` is asked."""
        with self.reading() as draft:
            things, more = {}, {}
            for kind in self.kinds:
                shown, more[kind] = self._listed(kind, everything=everything)
                things[kind] = tuple(self._card(thing, draft) for thing in shown)
            settings = self.world.settings
            turn, turn_name = settings.record.turn, settings.record.turn_name
            waiting = len(self.names(REQUEST))
        more = {kind: count for kind, count in more.items() if count}
        system = self.system
        own_rules = system.game.title if system.from_file else ""
        return Status(settings.name, system.name, turn, turn_name, things, more, waiting, own_rules)

    def _listed(self, kind: str, *, everything: bool) -> tuple[list[Thing[Any]], int]:
        if everything:
            return self.world.select("kind = ? ORDER BY retired, finished, born, id", kind), 0
        where = "kind = ? AND retired = 0 AND finished = ?"
        in_play = []
        if kind in (CHARACTER, PROJECT):
            in_play = self.world.select(f"{where} ORDER BY born, id", kind, False)
        rest = (kind, kind in (CHARACTER, PROJECT))
        latest = self.world.select(
            f"{where} ORDER BY born DESC, id DESC LIMIT ?", *rest, LATEST_SHOWN
        )
        sql = f"SELECT count(*) FROM things WHERE side = ? AND {where}"
        return in_play + latest[::-1], self._store.value(sql, self.world.side, *rest) - len(latest)

    def show(self, name: str, *, kind: str | None = None, within: float | None = None) -> Card:
        """A character, project or other thing. A project comes with its forecast from here on."""
        with self.reading() as draft:
            card = self._card(thing := self.thing(name, kind), draft)
            if self.world.side == "master":
                card = replace(card, differences=differences(self.world, thing))
        return replace(card, deadline=checked_deadline(within))

    def names(self, kind: str) -> list[str]:
        """The names of the things of one kind that are in play."""
        return self.world.names(kind, secret=True)

    def fields(self, kind: str) -> tuple[InputField, ...]:
        """What a form for a new thing of that kind asks."""
        addable = self.addable
        return addable[pick(kind, addable, "kind", "kind")].fields(self.world.draft())

    def turns(self) -> dict[int, str]:
        """The name of each turn, by its number."""
        # A turn's event holds every stock's change, so it is not parsed whole.
        sql = """SELECT number, turn, json_extract(body, '$.account.subject') FROM events
            WHERE kind IN ('new', 'turn') ORDER BY number"""
        with self.reading():
            return {
                turn: name or OPENING
                for number, turn, name in self._store.rows(sql)
                if self._store.state(number) != "undone"
            }

    def log(
        self,
        *,
        last: int | None = None,
        before: int | None = None,
        turn: int | None = None,
        about: str | None = None,
        kind: str | None = None,
        search: str | None = None,
    ) -> Log:
        """Events, oldest first. `about` names a thing, of the given `kind` if names are shared."""
        for field, value in (("last", last), ("before", before), ("turn", turn)):
            if value is not None and not 0 <= value < _PAST_ANY_EVENT:
                raise BadInput(f"{field} must be a whole number, 0 or more.", field)
        sees_secrets = self.world.side == "master"
        source = (
            "events AS own"
            if sees_secrets
            else "told AS own JOIN events ON events.number = own.event"
        )
        tests: list[tuple[str, Any]] = [
            ("own.number < ?", _PAST_ANY_EVENT if before is None else before)
        ]
        with self.reading():
            if turn is not None:
                tests.append(("own.turn = ?", turn))
            if about is not None:
                mentioned = f"""IN (SELECT event FROM mentions
                    JOIN events ON events.number = mentions.event
                    WHERE thing = ? AND {self._about})"""
                column = "own.number" if sees_secrets else "own.event"
                tests.append((f"{column} {mentioned}", self.thing(about, kind).id))
            words = (search or "").encode(errors="replace").decode().casefold().split()[:20]
            tests += [("instr(own.words, ?)", word) for word in words]
            rows = self._store.rows(
                f"SELECT own.turn, body FROM {source} WHERE {' AND '.join(t for t, _ in tests)} "
                "ORDER BY own.number DESC LIMIT ?",
                *(value for _, value in tests),
                -1 if last is None else last + 1,
            )
            page = [self._entry(self._store.parsed(body), when) for when, body in rows[:last]]
        return Log(tuple(page[::-1]), page[-1].event if page and len(rows) > len(page) else None)

    @property
    def _about(self) -> str:
        return "1" if self.world.side == "master" else _OPENLY_ABOUT

    def event(self, number: int) -> Event:
        """The stored event that has this number in this view."""
        if not 1 <= number <= self.version:
            raise NotFound(f"There is no event {number}: the log ends at {self.version}.", "event")
        if self.world.side == "players":
            number = self._store.value("SELECT event FROM told WHERE number = ?", number)
        return self._store.event(number)

    def entry(self, number: int) -> Entry:
        return self.entry_of(self.event(number))

    def entry_of(self, event: Event) -> Entry:
        """The game master's also holds the same event as players read it, unless it is secret."""
        told = None
        if turn := self._store.rows("SELECT turn FROM told WHERE event = ?", event.number):
            players = View(StoredWorld(self._store, self.system, "players"))
            told = players._entry(event, turn[0][0])
        if self.world.side == "master":
            entry = self._entry(event, event.turn)
            unseen = left_behind(self.world, event) if not told and entry.state == "stands" else ()
            return replace(entry, for_players=told, unseen=unseen)
        assert told is not None, "Players are given only events that they were told."
        return told

    def latest_about(self, thing: Thing[Any], kinds: Sequence[str]) -> int | None:
        """This view's number of the latest event of these kinds that mentions a thing."""
        number = "events.number" if self.world.side == "master" else "told.number"
        sql = f"""SELECT {number} FROM mentions JOIN events ON events.number = mentions.event
            LEFT JOIN told ON told.event = mentions.event
            WHERE thing = ? AND {number} NOT NULL AND kind IN (SELECT value FROM json_each(?))
                AND {self._about}
            ORDER BY mentions.event DESC LIMIT 1"""
        latest: int | None = self._store.value(sql, thing.id, json.dumps(kinds))
        return latest

    def latest_rolls(self, thing: Thing[Any]) -> Iterator[Event]:
        """The rolls that stand among the latest events to mention a thing, newest first."""
        told = "" if self.world.side == "master" else "AND event IN (SELECT event FROM told)"
        sql = f"SELECT event FROM mentions WHERE thing = ? {told} ORDER BY event DESC LIMIT ?"
        for (number,) in self._store.rows(sql, thing.id, _ROLLS_RECALLED):
            event = self._store.event(number)
            if event.rolled and self._store.state(number, self.world.side) == "stands":
                yield event

    def origin(self, thing_id: str | None = None) -> str:
        """When and how a thing, or the campaign, began. A restored backup reuses ids, not this."""
        numbers = self._store.mentioning(thing_id or SETTINGS, most=1)
        first = self._store.event(numbers[0]) if numbers else None
        return f"{first.at} {first.account.heading} {first.account.verdict}" if first else ""

    def rule(self, rule: str, /, *, by: str | None = None, **inputs: Any) -> Rule:
        """A rule with its inputs filled in from the campaign."""
        with self.reading(by) as draft:
            return prepare(draft, self.system, rule, inputs).rule

    def levers(self, rule: str, /, *, by: str | None = None, **inputs: Any) -> list[Lever]:
        """What `by` could change on their sheet to do better at a rule."""
        with self.reading(by) as draft:
            draft, typed = under_rules(draft, self.system, inputs)
            action, own = split(self.system, rule_named(self.system, rule), typed)
            return list(action.levers(draft, own))

    def purse(
        self, rule: str, terms: Terms = NO_TERMS, /, *, by: str | None = None, **inputs: Any
    ) -> Purse | None:
        """What a rule would cost `by`, and what they have. None if it costs nothing."""
        with self.reading(by) as draft:
            prepared = prepare(draft, self.system, rule, inputs)
            check_names(draft, terms)
            return purse_for(
                draft, design_terms(prepared).plus(terms), [prepared.rule], started=False
            )

    def inputs(self, rule: str, /, *, by: str | None = None, **inputs: Any) -> Raw:
        """The same as a raw mapping, not yet validated, for a sweep to complete."""
        with self.reading(by) as draft:
            draft, typed = under_rules(draft, self.system, inputs)
            kind = rule_named(self.system, rule)
            action, own = split(self.system, kind, typed)
            book = {"rulings": draft.book.rulings, "house_rules": draft.book.house_rules}
            return action.inputs(draft, own) | (book if kind.game else {})

    @contextmanager
    def reading(self, by: str | None = None) -> Iterator[Draft]:
        with self._store.database.transaction(write=False):
            draft = self.world.draft()
            draft.by = None if by is None else draft.find(self.system.sheet, by, "by")
            yield draft

    def thing(self, name: str, kind: str | None = None) -> Thing[Any]:
        """The thing of that name. Where kinds share it, the system's order of kinds decides."""
        kinds = [pick(kind, self.kinds, "kind", "kind")] if kind else self.kinds
        for each in kinds:
            if thing := self.world.named(each, name):
                return thing
        if STOCK in kinds and (stocks := stocks_called(self.world.draft(), name)):
            if stocks[1:]:
                which = listed((stock.name for stock in stocks), "or")
                raise BadInput(f"Several characters have that. Say {which}.", "name")
            return stocks[0]
        names = dict.fromkeys(name for each in kinds for name in self.names(each))
        raise NotFound(
            unknown(name, names, kinds[0] if kind else "character or thing called"), "name"
        )

    def _card(self, thing: Thing[Any], draft: Draft) -> Card:
        return card_of(thing, draft, self.version_of(thing))

    def version_of(self, thing: Thing[Any]) -> int:
        sql = "SELECT version FROM things WHERE side = ? AND id = ?"
        version: int = self._store.value(sql, self.world.side, thing.id)
        return version

    def _entry(self, event: Event, turn: int) -> Entry:
        store, side = self._store, self.world.side
        shared = {"kind": event.kind, "turn": turn, "state": store.state(event.number, side)}
        told_as = store.told_as(event.number)
        if side == "master":
            return Entry.of(
                event.account,
                event=event.number,
                corrects=event.target,
                secret=told_as is None,
                players_event=told_as,
                at=event.at,
                plan=event.plan,
                seed=event.rolled.seed if event.rolled else None,
                **shared,
            )
        if event.known is None:
            raise store.database.failure("has a damaged event. Use a backup of it")
        corrects = store.told_as(event.target) if event.target else None
        return Entry.of(event.known, event=told_as, corrects=corrects, **shared)


def card_of(thing: Thing[Any], draft: Draft, version: int, *, forecast: bool = True) -> Card:
    record, owner = thing.record, draft.peek(thing.owner)
    draft = replace(draft, by=owner, used={})
    described = record.describe(thing, draft)
    standing = record.standing() if isinstance(record, Project) else None
    under_way = standing and not standing.outcome
    work_left = _work_left(thing, draft) if forecast and under_way else ()
    rules = [left.rule for left in work_left if left.rule]
    payer = acting(draft, thing)
    return Card(
        name=thing.name,
        kind=record.kind,
        summary=described.summary,
        owner=owner.name if owner else None,
        secret=thing.secret,
        retired=thing.retired,
        version=version,
        figures=described.figures,
        sections=tuple(section for section in described.sections if section.rows),
        entries=record.entries(draft) | thing.terms.entries(),
        wordings=record.wordings(),
        ending=(described.ending or spoken(standing.outcome or "").lower()) if standing else "",
        screen=record.screen if isinstance(record, Project) else "",
        standing=standing,
        work_left=work_left,
        terms=thing.terms,
        bill=bill_for(draft, thing) if forecast and record.kind in PRICED else Bill(),
        purse=purse_for(payer, thing.terms, rules, started=True) if work_left else None,
    )


def _work_left(project: Thing[Any], draft: Draft) -> tuple[WorkLeft, ...]:
    try:
        return tuple(project.record.work_left(project, draft))
    except GearwrightError as refusal:
        return (WorkLeft(note=plain(refusal.in_words)),)
