"""Writing to the log: a finished draft becomes an event, and players are told or not."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_jsonable_python

from gearwright.campaign.changes import ABSENT, by_thing, differences
from gearwright.campaign.events import SETTINGS, Account, Change, Event, EventKind, Rolled
from gearwright.campaign.known_rules import with_known_rules
from gearwright.campaign.projection import Projection
from gearwright.campaign.stock import is_step
from gearwright.campaign.stock_steps import require_covered, steps_in_words
from gearwright.campaign.store import Store
from gearwright.campaign.world import Rewound, Settings, StoredWorld, document, stored_house_rules
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.house_rules import HouseRules
from gearwright.core.record import Thing
from gearwright.core.result import Result, known_steps
from gearwright.core.system import OWN, System


def account(
    result: Result, draft: Draft, subject: str | None = None, note: str = "", *, known: bool = False
) -> Account:
    """An event in words. The one that is `known` to players leaves out what is secret."""
    effects = known_steps(draft.effects) if known else draft.effects
    hidden = draft.given_secretly if known else ()
    return Account(
        title=result.title,
        verdict=result.verdict,
        by=draft.by.name if draft.by else None,
        subject=subject,
        note=note,
        outcome=result.outcome,
        succeeded=result.succeeded,
        figures=to_jsonable_python(result.figures),
        steps=result.steps,
        sections=result.sections,
        choices=result.choices,
        effects=tuple(effect.text for effect in effects if effect.text),
        dice_origin=result.dice_origin,
        given={name: text for name, text in draft.given.items() if name not in hidden},
    )


class Recorder:
    def __init__(self, store: Store, system: System) -> None:
        self.store = store
        self.world = StoredWorld(store, system, "master")
        self.players = StoredWorld(store, system, "players")
        self._request_id: str | None = None
        self._plan: str | None = None
        self._plan_title, self._action = "", ""
        self._story: tuple[str, ...] = ()
        self._batch: int | None = None
        self._secret_note = ""

    @property
    def system(self) -> System:
        return self.world.system

    def transaction(self) -> AbstractContextManager[None]:
        return self.store.database.transaction()

    @contextmanager
    def resolving(self, plan: str, title: str, story: tuple[str, ...]) -> Iterator[None]:
        """A transaction whose events record the plan that made them."""
        with self.transaction():
            self._plan, self._plan_title, self._story = plan, title, story
            try:
                yield
            finally:
                self._plan, self._plan_title, self._story = None, "", ()

    @contextmanager
    def rolling(self, action: str) -> Iterator[None]:
        """Keep a saved action's name with its roll."""
        self._action = action
        try:
            yield
        finally:
            self._action = ""

    @contextmanager
    def noting(self, secret_note: str) -> Iterator[None]:
        """Keep a note with the game master's account of the next event."""
        self._secret_note = secret_note
        try:
            yield
            if self._secret_note:
                raise BadInput("Nothing is logged, so there is nowhere to keep it.", "secret_note")
        finally:
            self._secret_note = ""

    @contextmanager
    def together(self) -> Iterator[None]:
        """A transaction whose events can be undone together: an import, or a series of rolls."""
        with self.transaction():
            self._batch = self.store.latest("master") + 1
            try:
                yield
            finally:
                self._batch = None

    def once(self, request_id: str, act: Callable[[], object]) -> list[Event]:
        """Call `act` unless an event has this request id. Gives the events that have it."""
        sql = "SELECT body FROM events WHERE request = ? ORDER BY number"
        with self.transaction():
            if not self.store.rows(sql, request_id):
                self._request_id = request_id
                try:
                    act()
                finally:
                    self._request_id = None
            return [self.store.parsed(body) for (body,) in self.store.rows(sql, request_id)]

    def begin(self, name: str, house: HouseRules | None) -> None:
        """Log the first event of a new campaign."""
        system, game = self.system, self.system.game
        draft = Draft(self.world, game.rulebook(house_rules=house), 0, system)
        settings = Settings(
            system=OWN if system.text else game.name,
            house_rules=stored_house_rules(house),
            system_file=system.text,
        )
        name = draft.claim(Settings.kind, name)
        draft.changed[SETTINGS] = Thing(SETTINGS, name, settings)
        result = Result("New campaign", f"{name} begins. {game.title}.")
        self.log(draft, "new", result, result)

    def log(
        self,
        draft: Draft,
        kind: EventKind,
        result: Result,
        known: Result | None,
        *,
        subject: str | None = None,
        note: str = "",
        rolled: Rolled | None = None,
        target: int | None = None,
        earlier: Sequence[Event] = (),
        shown: bool = False,
    ) -> Event:
        """Log a draft. `known` is the result for players, and `earlier` are events to tell them.

        If it is secret and `shown`, players are told how their stock moves, and no more.
        """
        if target is None:
            secret = draft.is_secret and kind != "reveal"
        else:
            secret = self.store.told_as(target) is None
            if draft.is_secret and not secret and kind == "amend":
                raise NotAllowed("Players have seen this roll, so it cannot use anything secret.")
        secret_note, self._secret_note = self._secret_note, ""
        source = self._source(kind, target, secret=secret)
        own = account(result, draft, subject, note)
        own = own.model_copy(update=source | {"secret_note": secret_note})
        seen = account(known, draft, subject, note, known=True) if known else None
        things = self._final_things(draft, secret=secret)
        changes: list[Change] = []
        known_changes: list[Change] = []
        for thing_id, after in things.items():
            # As stored, for it may lack a value that a later release gave its record.
            stored = self.store.document("master", thing_id)
            changes += differences(thing_id, stored, document(after, "master"))
            before = document(self.world.get(thing_id), "players")
            known_changes += differences(thing_id, before, document(after, "players"))
        shown = secret and (shown or (target is not None and self.store.event(target).shown))
        require_covered(self.world, self.players, things, told=shown or not secret)
        if shown:
            known_changes = self._log_payment(known_changes)
        settings = things.get(SETTINGS) or self.world.settings
        event = Event(
            number=self.store.latest("master") + 1,
            kind=kind,
            at=datetime.now(UTC).isoformat(timespec="seconds"),
            turn=settings.record.turn,
            account=own,
            known=seen.model_copy(update=source) if seen and source else seen,
            changes=tuple(changes),
            known_changes=tuple(known_changes),
            secret=draft.secret and target is None,
            shown=shown,
            by=draft.by.id if draft.by else None,
            uses=tuple(draft.used),
            target=target,
            request=self._request_id,
            plan=self._plan,
            batch=self._batch,
            rolled=rolled,
        )
        told = [*earlier, *([event] if known and not secret else [])]
        tells = Projection(self.world, self.players).disclosures(told)
        tells = with_known_rules(self.players, settings.record.house, tells)
        event = event.model_copy(update={"tells": tells})
        self.store.append(event)
        return event

    def _source(self, kind: EventKind, target: int | None, *, secret: bool) -> dict[str, Any]:
        """The action and the plan that a roll comes from, as keys of its accounts."""
        source: dict[str, Any] = {}
        if kind == "amend" and target:
            source = {"action": self.store.event(target).account.action}
        elif kind in ("roll", "work", "command"):
            source = {"action": self._action, "plan_title": self._plan_title}
            if not secret:
                source["story"], self._story = self._story, ()
        return {name: value for name, value in source.items() if value}

    def _log_payment(self, known_changes: list[Change]) -> list[Change]:
        """Tell players the steps of their stocks among a secret event's changes. Gives the rest."""
        steps = [one for one in known_changes if is_step(one) and self.players.get(one["thing"])]
        if steps:
            said = Account(title="Payment", verdict=steps_in_words(self.players, steps))
            event = Event(
                number=self.store.latest("master") + 1,
                kind="payment",
                at=datetime.now(UTC).isoformat(timespec="seconds"),
                turn=self.world.settings.record.turn,
                account=said,
                known=said,
                known_changes=tuple(steps),
                uses=tuple(by_thing(steps)),
                request=self._request_id,
            )
            tells = Projection(self.world, self.players).disclosures([event])
            self.store.append(event.model_copy(update={"tells": tells}))
        return [one for one in known_changes if one not in steps]

    def _final_things(self, draft: Draft, *, secret: bool) -> Mapping[str, Thing[Any] | None]:
        things = dict(draft.world.earlier) if isinstance(draft.world, Rewound) else {}
        things |= draft.changed
        for thing in list(filter(None, things.values())):
            # It is new, or an undo brings it back, perhaps after its making was revealed.
            if self.store.document("master", thing.id) is ABSENT:
                unknown = self.store.document("players", thing.id) is ABSENT
                things[thing.id] = replace(thing, secret=secret and unknown)
            holder = self.world.named(thing.record.kind, thing.name)
            if holder and holder.id not in things:
                self._make_way(holder)
        return things

    def _make_way(self, holder: Thing[Any]) -> None:
        if not holder.secret:
            raise NotAllowed(f"The name {holder.name} is taken now. Rename that one first.")
        draft = self.world.draft()
        draft.use(holder)
        name = draft.free_name(holder.record.kind, f"{holder.name[:80]} (secret)")
        draft.put(replace(holder, name=name))
        result = Result("Renamed", f"{holder.name} is now {name}, to make way for a public one.")
        self.log(draft, "rename", result, result, subject=name)
