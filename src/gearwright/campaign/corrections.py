"""Undo and amend. Both are new events: the log keeps what they correct."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any, get_args

from gearwright.campaign.changes import ABSENT, by_thing, overlap, reversed_change
from gearwright.campaign.earlier import Earlier, History
from gearwright.campaign.events import SETTINGS, Account, Event, EventKind, Rolled
from gearwright.campaign.players_copy import reveals_that_stay
from gearwright.campaign.preparing import FREE_ROLL, Prepared, prepare, prepare_work, with_more
from gearwright.campaign.pricing import check_names
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.rolling import roll_and_log
from gearwright.campaign.series import series_of
from gearwright.campaign.stock_steps import fixed_changes, taken_back
from gearwright.campaign.view import View
from gearwright.campaign.world import Rewound, document
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError, NotAllowed, NotFound
from gearwright.core.house_rules import house_rules_from
from gearwright.core.inputs import Frozen
from gearwright.core.names import key
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.core.wording import listed
from gearwright.dice.sources import DiceSource, Kept, origin_of

_MOST_NAMED = 8
_NEVER_LATEST = ("new", "undo", "request", "payment")
_FINAL = {
    "request": "A request cannot be undone. Decline it, or undo the roll that came of it.",
    "payment": "That line only shows what a secret event paid. Undo the event after it.",
    "new": "The start of the campaign cannot be undone.",
    "undo": "An undo cannot be undone. Do the action again instead.",
    "reveal": "A reveal cannot be undone: players have seen it. To undo an earlier event, give "
    "its number.",
}


def undo(
    recorder: Recorder, number: int | None, note: str, *, only: bool = False, series: bool = False
) -> list[Event]:
    """Take back an event and, unless `only`, the rest of the import that it is part of.

    With `series`, all the rolls that were made at once with it are taken back.
    """
    # Whoever regrets a reveal must not lose the event before it instead.
    kinds = [kind for kind in get_args(EventKind) if kind not in _NEVER_LATEST]
    event = _standing(recorder, number, kinds, "undo")
    if series:
        events = _series(recorder, event)
    elif only or event.batch is None or event.kind == "work":
        events = [event]
    else:
        events = _imported(recorder, event, event.batch)
    return [_undo(recorder, one, note) for one in events]


def _series(recorder: Recorder, event: Event) -> list[Event]:
    """The rolls of one series that still stand, newest first."""
    view = View(recorder.world)
    if not (rolls := series_of(view, event.number)):
        raise BadInput(
            f"Event {event.number} is not one of several rolls. Leave out `series`.", "series"
        )
    if amended := [roll.event for roll in rolls if roll.state == "amended"]:
        raise NotAllowed(f"Event {amended[0]} was amended. Undo the amendment first.")
    return [view.event(roll.event or 0) for roll in reversed(rolls) if roll.state == "stands"]


def _imported(recorder: Recorder, event: Event, batch: int) -> list[Event]:
    """The events of one import that still stand, newest first."""
    store = recorder.store
    numbers = range(min(max(batch, 1), event.number), store.latest("master") + 1)
    events = takewhile(lambda one: one.batch == batch, map(store.event, numbers))
    return [one for one in events if store.state(one.number) == "stands"][::-1] or [event]


def undo_effects(recorder: Recorder, event: Event) -> list[str]:
    """What an undo would have to say. It is refused as the undo would be, and changes nothing."""
    latest = event if event.batch is None else _imported(recorder, event, event.batch)[0]
    return [effect.text for effect in _undoing(recorder, latest).effects]


def _undo(recorder: Recorder, event: Event, note: str) -> Event:
    draft, known = _undoing(recorder, event), _undone(event.known) if event.known else None
    return recorder.log(
        draft, "undo", _undone(event.account), known, note=note, target=event.number
    )


def _undoing(recorder: Recorder, event: Event) -> Draft:
    if event.kind in _FINAL:
        raise NotAllowed(_FINAL[event.kind])
    draft = recorder.world.draft()
    draft.world = rewound = _rewound(recorder, [event], "undone", History(recorder.world))
    if event.known is None and any(
        document(thing, "players") != document(recorder.world.get(thing_id), "players")
        for thing_id, thing in rewound.earlier.items()
    ):
        raise NotAllowed(
            f"Event {event.number} cannot be undone, because the values that it changed have been "
            "revealed since. Override them instead."
        )
    for thing in filter(None, map(recorder.world.get, event.uses)):
        draft.use(thing)
    for text in reveals_that_stay(event, rewound):
        draft.tell(text, secret=True)
    return draft


def _undone(account: Account) -> Result:
    return Result("Undo", f"Undone: {account.heading}. {account.verdict}".strip())


def amend(
    recorder: Recorder,
    number: int | None,
    changes: Mapping[str, Any],
    extra: DiceSource,
    choices: Sequence[int] | None,
    *,
    ask: bool = False,
    note: str = "",
    choosing: bool = False,
    terms: Terms = NO_TERMS,
    with_overrides: bool = False,
) -> Event:
    """Play a roll again with other inputs. Its dice are kept, and `extra` gives any more.

    It reads the sheets as they were and, `with_overrides`, what has been set by hand since.
    A player who is `choosing` again changes nothing else, so the inputs must be what they were.
    """
    event = _standing(recorder, number, ["roll", "work", "amend"], "amend")
    chain, history = recorder.store.chain(event), History(recorder.world)
    rewound, latest = without_roll(recorder, event, history), recorder.store.latest("master")
    assert event.rolled is not None
    typed = with_more(event.rolled.typed, changes)
    world = replace(_earlier(history, chain), earlier=rewound.earlier, corrections=latest)
    if with_overrides:
        world.overrides = latest
    draft = _draft(recorder, world, event, event.rolled)
    draft.sees_secrets, draft.approved = not choosing, True
    draft.given = {name: text for name, text in event.account.given.items() if name not in changes}
    draft.given_secretly = frozenset(draft.given.keys() - (event.known or event.account).given)
    draft.secret = recorder.store.told_as(event.number) is None
    prepared = _prepared(recorder, draft, event.rolled, typed)
    check_names(replace(draft, world=recorder.world), terms)
    paid = Terms(**event.rolled.terms)
    terms = paid.changed(terms)
    same = (_inputs(prepared), prepared.draft.book) == (event.rolled.inputs, draft.book)
    same = same and terms == paid
    if choosing and not same:
        raise NotAllowed("The rules have changed since this roll.")
    if same and choices is None and not (ask and event.account.choices):
        raise BadInput(
            "That changes nothing. Say what to amend, such as `modifiers` Forgot=+1. "
            "If you have set a sheet right since the roll, turn on `with_overrides`. "
            "To correct mistyped faces, undo the roll and make it again."
        )
    older = [one.rolled.drawn for one in chain[1:] if one.rolled]
    origin = origin_of(one.account.dice_origin for one in chain)
    source = Kept(event.rolled.drawn, origin or extra.origin, extra, older)
    done = roll_and_log(
        recorder,
        prepared,
        source,
        choices or (),
        ask=ask,
        note=note,
        amends=event.number,
        terms=terms,
    )
    assert isinstance(done, Event)
    return done


def without_roll(recorder: Recorder, event: Event, history: History) -> Rewound:
    """The world in which a roll can be amended. Refused if it cannot be."""
    if event.rolled is None:
        raise BadInput(
            f"Event {event.number} is not a roll. Undo it, or override the value.", "event"
        )
    chain = recorder.store.chain(event)
    if event.rolled.rule != FREE_ROLL and (edit := _edit_of_system_file(recorder, chain[-1])):
        raise NotAllowed(
            f"Event {event.number} was rolled before the system file was edited, in event {edit}. "
            "Undo the roll, or override the value."
        )
    return _rewound(recorder, chain, "amended", history)


def _edit_of_system_file(recorder: Recorder, since: Event) -> int | None:
    """The number of the first later one that stands."""
    store = recorder.store
    for number in store.mentioning(SETTINGS, since.number) if recorder.system.from_file else ():
        later = store.event(number)
        edits = any(change["path"] == ["values", "system_file"] for change in later.changes)
        if edits and later.kind == "rules" and store.state(number) == "stands":
            return number
    return None


def _standing(recorder: Recorder, number: int | None, kinds: Sequence[str], verb: str) -> Event:
    """The event of that number, or else the latest of these kinds that still stands."""
    store = recorder.store
    if number is None:
        for number in range(store.latest("master"), 0, -1):
            kind = store.value("SELECT kind FROM events WHERE number = ?", number)
            if kind in kinds and store.state(number) == "stands":
                return store.event(number)
        raise NotAllowed(f"There is nothing to {verb}.")
    if not 1 <= number <= store.latest("master"):
        raise NotFound(
            f"There is no event {number}: the log ends at {store.latest('master')}.", "event"
        )
    if (state := store.state(number)) != "stands":
        fix = f" To change it again, {verb} the amendment." if state == "amended" else ""
        raise NotAllowed(f"Event {number} was {state} already.{fix}")
    return store.event(number)


def _rewound(recorder: Recorder, chain: Sequence[Event], done: str, history: History) -> Rewound:
    """The world without these events, newest first. Refused if later ones depend on them."""
    earlier: dict[str, Thing[Any] | None] = {}
    undoing = [reversed_change(change) for event in chain for change in reversed(event.changes)]
    _refuse(_overwriting(recorder, chain), chain[0], done)
    for thing_id, changes in by_thing(undoing).items():
        now = recorder.world.get(thing_id)
        lasting = [["values", name] for name in now.record.lasting] if now else []
        changes = [change for change in changes if change["path"][:2] not in lasting]
        before = taken_back(recorder.store.document("master", thing_id), changes)
        try:
            earlier[thing_id] = None if before is ABSENT else recorder.world.thing(thing_id, before)
        except BadInput as fault:
            raise NotAllowed(f"Event {chain[0].number} cannot be {done} now: {fault}") from None
    _refuse(_reading(recorder, chain, history), chain[0], done)
    return Rewound(recorder.world, earlier)


def _earlier(history: History, chain: Sequence[Event]) -> Earlier:
    """The world that a roll read, from its amendments and itself, newest first."""
    latest, numbers = chain[0], [event.number for event in chain]
    overrides = (latest.rolled.overrides if latest.rolled else None) or latest.number
    return Earlier(
        history.world,
        history=history,
        first=numbers[-1],
        chain=numbers,
        overrides=overrides,
        corrections=latest.number,
    )


def _refuse(dependants: Iterator[Event], event: Event, done: str) -> None:
    named = [f"{e.number} ({e.account.heading})" for e in islice(dependants, _MOST_NAMED + 1)]
    if named:
        some = listed([*named[:_MOST_NAMED], *(["more"] if named[_MOST_NAMED:] else [])])
        raise NotAllowed(
            f"Event {event.number} cannot be {done}, because later events depend on it: {some}. "
            "Undo those first, or override the value."
        )


def _later(recorder: Recorder, chain: Sequence[Event]) -> Iterator[Event]:
    """Later events that touch what these changed, and were not undone."""
    store, first = recorder.store, chain[-1].number
    things = {change["thing"] for event in chain for change in fixed_changes(event)}
    numbers = {number for thing in things for number in store.mentioning(thing, first)}
    if chain[0].kind in ("turn", "rules"):
        numbers = set(range(first + 1, store.latest("master") + 1))
    for number in sorted(numbers - {event.number for event in chain}):
        later = store.event(number)
        if later.kind not in ("undo", "request", "payment") and store.state(number) != "undone":
            yield later


def _overwriting(recorder: Recorder, chain: Sequence[Event]) -> Iterator[Event]:
    created = {thing for event in chain for thing in event.created}
    changes = [change for event in chain for change in fixed_changes(event)]
    # A reveal cannot be undone, so it does not stand in the way of removing what it revealed.
    outlasting = [change for change in changes if change["thing"] not in created]
    for later in _later(recorder, chain):
        revealing = later.kind == "reveal"
        own = outlasting if revealing else changes
        if (
            chain[0].kind == "turn"
            or (chain[0].kind == "rules" and later.rolled)
            or (created & later.mentions and not revealing)
            or any(overlap(one, other) for one in own for other in later.changes)
        ):
            yield later


def _reading(recorder: Recorder, chain: Sequence[Event], history: History) -> Iterator[Event]:
    """Later rolls whose inputs would have been different, each judged as things stood then."""
    for later in _later(recorder, chain):
        if later.rolled and SETTINGS not in chain[0].mentions:
            world = _earlier(history, recorder.store.chain(later))
            was = _inputs_in(recorder, world, later, later.rolled)
            other = _inputs_in(recorder, replace(world, without=chain), later, later.rolled)
            # A roll that can no longer be prepared may have used anything that it mentions.
            if was is None or was != other:
                yield later


def _inputs_in(recorder: Recorder, world: Earlier, event: Event, rolled: Rolled) -> object:
    try:
        return _inputs(
            _prepared(recorder, _draft(recorder, world, event, rolled), rolled, rolled.typed)
        )
    except GearwrightError:
        return None


def _inputs(prepared: Prepared) -> object:
    return prepared.rule.model_dump(mode="json", exclude={"rulings", "house_rules"})


def _draft(recorder: Recorder, world: Earlier, event: Event, rolled: Rolled) -> Draft:
    """A draft under the turn, the rules and the names of an earlier roll."""
    first = recorder.store.chain(event)[-1]
    sql = "SELECT body FROM events WHERE kind = 'rename' AND number > ? ORDER BY number DESC"
    former = {
        (thing.record.kind, key(change["before"])): thing.id
        for (body,) in recorder.store.rows(sql, first.number)
        for change in recorder.store.parsed(body).changes
        if change["path"] == ["name"] and change["thing"] in event.uses
        if (thing := world.get(change["thing"]))
    }
    draft = replace(recorder.world.draft(), world=replace(world, former=former), turn=first.turn)
    if rolled.rulings:
        house = house_rules_from(recorder.store.house_rules(rolled))
        draft.book = recorder.system.game.rulebook(Frozen(rolled.rulings), house)
    draft.by, draft.amending = draft.get(recorder.system.sheet, event.by), True
    return draft


def _prepared(
    recorder: Recorder, draft: Draft, rolled: Rolled, typed: Mapping[str, Any]
) -> Prepared:
    project = draft.peek(rolled.project)
    if project is None:
        return prepare(draft, recorder.system, rolled.rule, typed)
    return prepare_work(draft, recorder.system, draft.use(project), typed)
