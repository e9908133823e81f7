"""The one way in: a finished scene becomes an event, and players are told or not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_jsonable_python

from gearwright.campaign.changes import ABSENT, by_thing, differences, value_at, with_value
from gearwright.campaign.events import SETTINGS, Account, Change, Event, EventKind, Rolled, Telling
from gearwright.campaign.store import Store
from gearwright.campaign.world import Rewound, StoredWorld, document
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.inputs import Inputs
from gearwright.core.names import Note
from gearwright.core.record import Thing
from gearwright.core.result import Result, Step, known_steps
from gearwright.core.scene import Scene
from gearwright.core.system import System


class _Remark(Inputs):
    note: Note


def account(
    result: Result, scene: Scene, effects: Iterable[Step], subject: str | None, note: str
) -> Account:
    return Account(
        title=result.title,
        verdict=result.verdict,
        by=scene.by.name if scene.by else None,
        subject=subject,
        note=_Remark(note=note).note if note else "",
        outcome=result.outcome,
        succeeded=result.succeeded,
        figures=to_jsonable_python(result.figures),
        steps=result.steps,
        sections=result.sections,
        choices=result.choices,
        effects=tuple(effect.text for effect in effects if effect.text),
        dice_origin=result.dice_origin,
    )


class Ledger:
    def __init__(self, store: Store, system: System) -> None:
        self.store, self.system = store, system
        self.world = StoredWorld(store, system, "master")
        self.players = StoredWorld(store, system, "players")
        self.request: str | None = None

    def log(
        self,
        scene: Scene,
        kind: EventKind,
        result: Result,
        known: Result | None,
        *,
        subject: str | None = None,
        note: str = "",
        rolled: Rolled | None = None,
        target: int | None = None,
        earlier: Sequence[Event] = (),
    ) -> Event:
        """Log a scene. `known` is the result for players, and `earlier` are events to tell them."""
        if target is None:
            secret = scene.is_secret and kind != "reveal"
        else:
            secret = self.store.told_as(target) is None
            if scene.is_secret and not secret and kind == "amend":
                raise NotAllowed("Players have seen this roll, so it cannot use anything secret.")
        things = self._final_things(scene, secret=secret)
        changes: list[Change] = []
        known_changes: list[Change] = []
        for thing_id, after in things.items():
            before = self.world.get(thing_id)
            changes += differences(thing_id, document(before, "master"), document(after, "master"))
            known_changes += differences(
                thing_id, document(before, "players"), document(after, "players")
            )
        settings = things.get(SETTINGS) or self.world.settings
        event = Event(
            number=self.store.latest("master") + 1,
            kind=kind,
            at=datetime.now(UTC).isoformat(timespec="seconds"),
            turn=settings.record.turn,
            account=account(result, scene, scene.effects, subject, note),
            known=account(known, scene, known_steps(scene.effects), subject, note)
            if known
            else None,
            changes=tuple(changes),
            known_changes=tuple(known_changes),
            secret=scene.secret and target is None,
            by=scene.by.id if scene.by else None,
            uses=tuple(scene.used),
            target=target,
            request=self.request,
            rolled=rolled,
        )
        told = [*earlier, *([event] if known and not secret else [])]
        event = event.model_copy(update={"tells": self._tellings(told)})
        self.store.append(event)
        return event

    def _final_things(self, scene: Scene, *, secret: bool) -> Mapping[str, Thing[Any] | None]:
        things = dict(scene.world.earlier) if isinstance(scene.world, Rewound) else {}
        things |= scene.changed
        for thing_id in scene.created:
            things[thing_id] = replace(scene.changed[thing_id], secret=secret)
        for thing in filter(None, things.values()):
            holder = self.world.named(thing.record.kind, thing.name)
            if holder and holder.id not in things:
                self._make_way(holder)
        return things

    def _make_way(self, holder: Thing[Any]) -> None:
        if not holder.secret:
            raise NotAllowed(f"The name {holder.name} is taken now. Rename that one first.")
        scene = self.world.scene()
        scene.use(holder)
        name = scene.free_name(holder.record.kind, f"{holder.name[:80]} (secret)")
        scene.put(replace(holder, name=name))
        result = Result("Renamed", f"{holder.name} is now {name}, to make way for a public one.")
        self.log(scene, "rename", result, result, subject=name)

    def _tellings(self, events: Sequence[Event]) -> tuple[Telling, ...]:
        copies: dict[str, Any] = {}
        tellings = []
        for event in events:
            changes: list[Change] = []
            for thing, own in by_thing(event.known_changes).items():
                before = copies[thing] if thing in copies else self.store.document("players", thing)
                copies[thing] = self._followed(thing, before, own, exact=event.kind == "set")
                changes += differences(thing, before, copies[thing])
            tellings.append(Telling(event=event.number, changes=tuple(changes)))
        return tuple(tellings)

    def _followed(self, thing: str, copy: Any, changes: list[Change], *, exact: bool) -> Any:
        """The players' copy after some changes.

        Secret events may have moved the real values, so a number moves by the same step instead of
        to the same value. Where that cannot be, it takes the value, or at worst stays as it is.
        """
        whole = _moved(copy, changes, exact=exact)
        if self._valid(thing, whole):
            return whole
        whole = _moved(copy, changes, exact=True)
        if self._valid(thing, whole):
            return whole
        for change in changes:
            moved = _moved(copy, [change], exact=True)
            copy = moved if self._valid(thing, moved) else copy
        return copy

    def _valid(self, thing: str, copy: Any) -> bool:
        try:
            return copy is ABSENT or bool(self.players.thing(thing, copy))
        except (BadInput, KeyError):
            return False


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
