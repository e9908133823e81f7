"""The one function that runs a command, and decides who may."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, cast

from gearwright.campaign.events import Event
from gearwright.campaign.paying import UnseenShortfall
from gearwright.campaign.reports import Entry
from gearwright.commands import requests
from gearwright.commands.authority import Proposable, barred_unseen, needs_of
from gearwright.commands.base import Command, Versioned, command_named
from gearwright.commands.call import Call
from gearwright.commands.shared import Noted
from gearwright.core import limits
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import fields_of

T = TypeVar("T")


def run(call: Call, command: Command[T], request_id: str | None = None) -> T:
    """Run a command. One whose `request_id` was seen before acts no more, and answers as then."""
    role, writes = command.access(call.system)
    call.actor.require(role)
    if not writes:
        return command.perform(call)
    if request_id is None:
        with call.recorder.transaction():
            return _write(call, command)
    done: list[T] = []
    entries = once(call, request_id, lambda: done.append(_write(call, command)))
    return done[0] if done else command.repeated(entries)


def runner(call: Call) -> Callable[..., Any]:
    """Runs commands by name, for one that is made of others: `run("hand", name=..., to=...)`."""
    return lambda name, /, **fields: run(call, command_named(name).of(**fields))


def once(call: Call, request_id: str, act: Callable[[], object]) -> tuple[Entry, ...]:
    """Call `act` unless this request id was seen before. Gives the entries that it logged."""
    if not (0 < len(request_id) <= limits.NAME and request_id.isprintable()):
        raise BadInput(f"A request id has 1 to {limits.NAME} characters.", "request")
    if call.actor.character:
        # Otherwise a guessed id would fetch, or block, someone else's action.
        request_id = f"{call.actor.character}/{request_id}"
    events, told_as = call.recorder.once(request_id, act), call.recorder.store.told_as
    return tuple(call.entry(e) for e in events if call.is_game_master or told_as(e.number))


def sent_by_player(event: Event) -> bool:
    """Whether the player of its character sent it, and so typed all that it holds."""
    return event.by is not None and (event.request or "").startswith(f"{event.by}/")


def _write(call: Call, command: Command[T]) -> T:
    if isinstance(command, Versioned):
        command.check_version(call)
    if call.is_game_master and isinstance(command, Noted) and command.secret_note:
        with call.recorder.noting(command.secret_note):
            return command.perform(call)
    if call.is_game_master:
        return command.perform(call)
    _check_fields(call, command)
    if not isinstance(command, Proposable) or command.only_asks(call):
        return command.perform(call)
    needs = needs_of(call, command)
    if needs.waits_for(trusted=call.actor.trusted):
        return cast(T, requests.keep(call, command, needs))
    try:
        return command.perform(replace(call, given=needs.given))
    except (BadInput, NotAllowed) as refusal:
        if not (isinstance(refusal, UnseenShortfall) or barred_unseen(call, command)):
            raise
        return cast(T, requests.keep(call, command, replace(needs, blocked=True)))


def _check_fields(call: Call, command: Command[Any]) -> None:
    """A player gives only those of a command's own fields that are marked as theirs."""
    # This refuses a player whose character is out of play, or who names another.
    call.draft(getattr(command, "by", None))
    for field in fields_of(type(command)):
        if getattr(command, field.name) == field.default or field.authority.is_choice:
            continue
        if field.name not in ("dice", "seed"):
            raise NotAllowed(f"{field.name} is for the game master alone.", field.name)
        if not call.actor.own_dice:
            raise NotAllowed("The game master has not allowed you typed dice or seeds.", "dice")
    if getattr(command, "ask", False):
        raise NotAllowed("A player's choices are made after the roll is logged.", "choices")
