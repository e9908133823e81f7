"""Making a secret public: players are told the events that were held back."""

import heapq
from dataclasses import replace
from typing import Any

from gearwright.campaign.events import Event
from gearwright.campaign.recorder import Recorder
from gearwright.core.errors import NotAllowed, NotFound
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.core.wording import listed


def reveal_thing(recorder: Recorder, thing: Thing[Any], note: str) -> Event:
    """A secret thing becomes known. One that is known already gives up its hidden values."""
    if thing.secret:
        return _disclose(recorder, _making(recorder, thing), note, thing.name)
    require_revealable(recorder, thing)
    draft = recorder.world.draft()
    draft.put(replace(thing, record=thing.record.revealed()))
    result = Result("Revealed", f"Nothing about {thing.name} is hidden any more.")
    return recorder.log(draft, "reveal", result, result, subject=thing.name, note=note)


def require_revealable(recorder: Recorder, what: Thing[Any] | Event) -> None:
    """Refuse what a reveal would refuse, and change nothing."""
    if isinstance(what, Event):
        _first_untold(recorder, _secret_event(recorder, what.number))
    elif what.secret:
        _first_untold(recorder, _making(recorder, what))
    elif what.record.revealed() == what.record:
        raise NotAllowed(f"Nothing about {what.name} is hidden.")


def _making(recorder: Recorder, thing: Thing[Any]) -> Event:
    return recorder.store.event(recorder.store.mentioning(thing.id, most=1)[0])


def reveal_event(recorder: Recorder, number: int, note: str) -> Event:
    return _disclose(recorder, _secret_event(recorder, number), note)


def _secret_event(recorder: Recorder, number: int) -> Event:
    if not 1 <= number <= recorder.store.latest("master"):
        raise NotFound(f"There is no event {number}.", "event")
    if recorder.store.told_as(number):
        raise NotAllowed(f"Players know of event {number} already.")
    event = recorder.store.event(number)
    if event.known is None:
        raise NotAllowed(f"Event {number} changed only hidden values. Reveal the thing instead.")
    return event


def _first_untold(recorder: Recorder, asked: Event) -> Event:
    store = recorder.store
    first = [event for event in store.chain(asked) if not store.told_as(event.number)][-1]
    used = filter(None, map(recorder.world.get, first.uses))
    if others := [thing.name for thing in used if thing.secret]:
        raise NotAllowed(f"That would give away {listed(others)}. Reveal that first.")
    return first


def _disclose(recorder: Recorder, asked: Event, note: str, name: str = "") -> Event:
    """Tell an event, any that it corrects, and every later one that was secret on their account."""
    store, draft = recorder.store, recorder.world.draft()
    first = _first_untold(recorder, asked)
    told: dict[int, Event] = {}

    def held_back(event: Event) -> bool:
        # A thing is asked about through its making, because that may have been undone since.
        needed = [event.target, *(store.mentioning(thing, most=1)[0] for thing in event.uses)]
        return event.secret or any(n and n not in told and not store.told_as(n) for n in needed)

    waiting = [first.number]
    while waiting:
        event = store.event(heapq.heappop(waiting))
        if event.number in told or event.known is None or store.told_as(event.number):
            continue
        if event.number != first.number and held_back(event):
            continue
        told[event.number] = event
        next_up = [
            n for (n,) in store.rows("SELECT number FROM events WHERE target = ?", event.number)
        ]
        for thing_id in event.created:
            next_up += store.mentioning(thing_id, event.number)
            if thing := draft.peek(thing_id):
                draft.put(replace(thing, secret=False))
        for number in next_up:
            heapq.heappush(waiting, number)
    what = name or (first.known or first.account).heading
    result = Result("Revealed", f"{what} is no longer a secret.")
    return recorder.log(draft, "reveal", result, result, note=note, earlier=list(told.values()))
