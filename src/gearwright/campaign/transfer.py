"""Export and import: the log as JSON."""

import io
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from pydantic import ValidationError

from gearwright.campaign import migrations
from gearwright.campaign.changes import ABSENT, applied, by_thing, value_at
from gearwright.campaign.database import Database
from gearwright.campaign.events import FORMAT, SETTINGS, Change, Event
from gearwright.campaign.export_reader import TooLarge, split_export
from gearwright.campaign.history import ends_of_turns
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.store import Side, Store
from gearwright.campaign.view import View, card_of
from gearwright.core.errors import BadInput, CampaignError, GearwrightError
from gearwright.core.system import OWN
from gearwright.core.wording import quoted
from gearwright.systems import STARTERS, load

MOST_BYTES = 256 * 1024 * 1024
_EVENTS_IN_MEMORY = 2**20
_MARK = "campaign"
_UNFITTING = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError),
    sqlite3.ProgrammingError,
)


class Misfit(Exception):
    """An event that cannot follow those before it."""


def exported(recorder: Recorder) -> Iterator[str]:
    """The export, a line at a time: one event a line, so that two exports can be compared."""
    head = {"gearwright": _MARK, "format": FORMAT, "system": recorder.system.name}
    count = recorder.store.latest("master")
    yield json.dumps(head | {"event_count": count})[:-1] + ', "events": [\n'
    for event in recorder.store.events(count):
        # ASCII survives every shell's idea of a text file.
        line = json.dumps(event.model_dump(mode="json", exclude_defaults=True))
        yield line + (",\n" if event.number < count else "\n")
    yield "]}\n"


def import_into(path: Path, content: str | bytes | IO[bytes]) -> None:
    """Make a campaign file from an export, or a binary file that holds one: all, or nothing."""
    if isinstance(content, str | bytes):
        if len(content) > MOST_BYTES:
            raise _too_large()
        text = content.encode(errors="surrogatepass") if isinstance(content, str) else content
        content = io.BytesIO(text)
    try:
        with SpooledTemporaryFile(_EVENTS_IN_MEMORY) as events:
            export = _checked(content, events)
            events.seek(0)
            _import(path, export, map(json.loads, events))
    except OSError as error:
        raise CampaignError(
            f"The export could not be read: {error.strerror}. Check that the disk has room."
        ) from None


def _import(path: Path, export: dict[str, Any], events: Iterable[Any]) -> None:
    # A campaign's own file is in its first event. Until then, any file's system will do.
    name = str(export.get("system"))
    system = load(next(iter(STARTERS)) if name == OWN else name)
    steps = migrations.steps_from(export["format"])
    if steps is None:
        raise BadInput(f"This export claims format {export['format']}, which does not exist.")
    with Database.creating(path) as database:
        recorder = Recorder(Store(database), system)
        for number, raw in enumerate(events, 1):
            try:
                event = Event.model_validate(migrations.rewritten(raw, steps, system.name))
                append_checked(recorder, number, event)
            except ValidationError as error:
                place = ".".join(map(str, error.errors()[0]["loc"]))
                raise _damaged(number, f"{place or 'it'} is missing or wrong") from None
            except (Misfit, migrations.StepFailed) as error:
                raise _damaged(number, str(error)) from None
        _read_through(recorder)


def _read_through(recorder: Recorder) -> None:
    """Events that each fit can still leave a thing that refers to another of the wrong kind."""
    try:
        for world in (recorder.world, recorder.players):
            sql = "SELECT id FROM things WHERE side = ? AND id != ?"
            # One at a time, since a long campaign's things would fill the memory.
            for (number,) in world.store.rows(sql, world.side, SETTINGS):
                (thing,) = world.select("id = ?", number)
                # A sound campaign can hold a thing that its later house rules refuse.
                with suppress(GearwrightError):
                    card_of(thing, world.draft(), 0, forecast=False)
        told = {end.turn for end in ends_of_turns(recorder.players)}
        if max(View(recorder.players).turns()) not in told:
            raise ValueError("a turn that players never heard of")
    except (GearwrightError, AssertionError, *_UNFITTING):
        raise BadInput(
            "This export is damaged: its events do not fit together. Export it again."
        ) from None


def append_checked(recorder: Recorder, number: int, event: Event) -> None:
    """Fold in an event that was made elsewhere. Raises `Misfit` if it does not belong there."""
    try:
        _append(recorder, number, event)
    except (CampaignError, *_UNFITTING) as error:
        cause = error.__cause__
        if isinstance(cause, sqlite3.Error) and not isinstance(cause, sqlite3.IntegrityError):
            raise
        raise Misfit("it does not fit the events before it") from None


def _too_large() -> BadInput:
    return BadInput(f"The export is past the limit of {MOST_BYTES // 2**20} MB.")


def _checked(file: IO[bytes], events: IO[bytes]) -> dict[str, Any]:
    try:
        with suppress(io.UnsupportedOperation, AttributeError):
            if os.fstat(file.fileno()).st_size > MOST_BYTES:
                raise TooLarge
        export, count = split_export(file, events, MOST_BYTES)
    except TooLarge:
        raise _too_large() from None
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"This is not a whole export: it is cut off, or not JSON ({error})."
        ) from None
    mark = export.get("gearwright")
    if mark == "players' view":
        raise BadInput("This export is the players' view, without the secrets. Export it whole.")
    if mark != _MARK:
        raise BadInput("This is not a Gearwright export. Export a campaign to make one.")
    if type(version := export.get("format")) is not int:
        raise BadInput(
            f"This export's format is {quoted(version)}, which is not a plain whole number. "
            "Another program has rewritten it: use the file as it was exported."
        )
    if export["format"] > FORMAT:
        raise BadInput(
            f"This export is from a newer Gearwright (format {export['format']}). Upgrade."
        )
    if not count or count != export.get("event_count"):
        raise BadInput("This export is cut off: some of its events are missing.")
    return export


def _append(recorder: Recorder, number: int, event: Event) -> None:
    store = recorder.store
    if event.number != number or (event.kind == "new") != (number == 1):
        raise ValueError("out of order")
    if not 0 < (event.target or 1) < max(2, number) or not all(map(str.isdecimal, event.mentions)):
        raise ValueError("a dangling reference")
    if event.rolled:
        store.house_rules(event.rolled)
    for disclosure in event.tells:
        told = event if disclosure.event == number else store.event(disclosure.event)
        if told.known is None:
            raise ValueError("nothing to tell")
    _check(recorder, "master", event.changes)
    _check(recorder, "players", tuple(change for told in event.tells for change in told.changes))
    store.append(event)
    if event.turn != value_at(store.document("master", SETTINGS), ["values", "turn"]):
        raise ValueError("in another turn")
    if number == 1 or SETTINGS in event.mentions:
        _check_settings(recorder, number)


def _check_settings(recorder: Recorder, number: int) -> None:
    for world in (recorder.world, recorder.players):
        if world.settings.record.system != recorder.system.name or not world.draft():
            raise ValueError("another system")
        if not 0 <= world.settings.record.turn < number:
            raise ValueError("more turns than events")


def _check(recorder: Recorder, side: Side, changes: tuple[Change, ...]) -> None:
    for thing, own in by_thing(changes).items():
        document = recorder.store.document(side, thing)
        for change in own:
            if value_at(document, change["path"]) != change.get("before", ABSENT):
                raise ValueError("a change from a value that was never there")
            document = applied(document, [change])
        if (
            document is not ABSENT
            and recorder.world.thing(thing, document).record.kind != document["kind"]
        ):
            raise ValueError("the wrong kind")


def _damaged(number: int, reason: str) -> BadInput:
    return BadInput(f"Event {number} of the export is damaged: {reason}. Export it again.")
