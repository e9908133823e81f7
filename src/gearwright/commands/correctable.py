"""Which corrections of an event would go through, so that only their buttons are shown."""

from collections.abc import Callable
from dataclasses import dataclass

from gearwright.campaign import corrections
from gearwright.campaign.earlier import History
from gearwright.campaign.events import Event
from gearwright.campaign.revealing import require_revealable
from gearwright.campaign.stock import is_step
from gearwright.commands.call import Call
from gearwright.core.errors import GearwrightError

# Looking for what depends on an older event could take seconds, so that waits for the button.
MOST_LATER_EVENTS = 200
_NEVER_UNDONE = ("new", "undo", "reveal", "request", "payment")


@dataclass(frozen=True)
class Correctable:
    undo: bool = False
    # Also whether its choices can be made again.
    amend: bool = False
    reveal: bool = False
    # For the game master: what an undo would leave, or why a correction is not offered.
    stays: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()


def correctable(call: Call, number: int) -> Correctable:
    """`number` is the event's in the actor's own view."""
    recorder, stays = call.recorder, list[str]()
    with call.view.reading():
        event = call.view.event(number)
        stands = recorder.store.state(event.number) == "stands"
        if not call.is_game_master:
            return Correctable(amend=_may_choose(call, event))
        old = recorder.store.latest("master") - event.number > MOST_LATER_EVENTS
        undo, amend = stands and event.kind not in _NEVER_UNDONE, stands and bool(event.rolled)
        reveal = not recorder.store.told_as(event.number)
        no_undo = no_amend = no_reveal = ""
        if undo and not old:
            no_undo = _refusal(lambda: stays.extend(corrections.undo_effects(recorder, event)))
        if amend and not old:
            history = History(recorder.world)
            no_amend = _refusal(lambda: corrections.without_roll(recorder, event, history))
        if reveal:
            no_reveal = _refusal(lambda: require_revealable(recorder, event))
    reasons = tuple(filter(None, (no_undo or no_amend, no_reveal)))
    able = undo and not no_undo, amend and not no_amend, reveal and not no_reveal
    return Correctable(*able, tuple(stays), reasons)


def obstacle_to_reveal(call: Call, name: str, kind: str) -> str:
    with call.view.reading():
        return _refusal(lambda: require_revealable(call.recorder, call.view.thing(name, kind)))


def _may_choose(call: Call, event: Event) -> bool:
    """Judged by the events that players know: a missing button would tell of a secret one."""
    if event.by is None or event.by != call.actor.character:
        return False
    ids = {one["thing"] for one in event.known_changes if not is_step(one)}
    changed = filter(None, map(call.view.world.get, ids))
    told = call.recorder.store.told_as(event.number)
    kinds = ("roll", "work", "amend")
    return all(call.view.latest_about(thing, kinds) == told for thing in changed)


def _refusal(trial: Callable[[], object]) -> str:
    try:
        trial()
    except GearwrightError as refusal:
        return refusal.in_words
    return ""
