"""The one function that runs a command, and decides who may."""

from collections.abc import Callable
from typing import Any, TypeVar

from gearwright.campaign.reports import Entry
from gearwright.commands.base import Command, Versioned, command_named
from gearwright.commands.call import Call
from gearwright.core import limits
from gearwright.core.errors import BadInput, NotAllowed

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


def _write(call: Call, command: Command[T]) -> T:
    if isinstance(command, Versioned):
        command.check_version(call)
    if any(getattr(command, n, None) for n in ("secret", "rulings", "house_rules")) and (
        not call.is_game_master
    ):
        raise NotAllowed("Only the game master may keep a secret or change the rules.")
    if not call.actor.own_dice and any(
        getattr(command, n, None) is not None for n in ("dice", "seed")
    ):
        raise NotAllowed("The game master has not allowed you typed dice or seeds.", "dice")
    return command.perform(call)
