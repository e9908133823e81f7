"""Runs a slash command or a button through the gate, and decides who reads the answer."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from gearwright.bot import buttons, messages, seating
from gearwright.bot.messages import Message, Reply
from gearwright.bot.slash import INPUTS, SHARE, SLASHES, Slash
from gearwright.bot.visit import Asker, Visit, Workshop, request_id
from gearwright.campaign.reports import Entry
from gearwright.campaign.requests import Requests
from gearwright.campaign.series import Series
from gearwright.commands.actor import Role
from gearwright.commands.base import Command
from gearwright.core.errors import BadInput, NotAllowed, NotFound, Stale
from gearwright.publish import layout

_MOST_REQUESTS_SHOWN = 10


def may_take_long(name: str) -> bool:
    return name in SLASHES and not SLASHES[name].kind.writes


def slash(workshop: Workshop, asker: Asker, name: str, given: Mapping[str, Any]) -> Reply:
    if name in seating.SUBCOMMANDS:
        return seating.answer(workshop, asker, name, given)
    if name not in SLASHES:
        raise Stale("That command is gone. Restart Discord to get the present ones.")
    own = SLASHES[name]
    with workshop.visited(asker) as visit, _seat_needed(visit, own.kind.role), _hinted(own, given):
        shared = SHARE in own.options and given.get(SHARE.name, own.shared)
        view = visit.view.players if shared and visit.view.call.is_game_master else visit.view
        command = own.built(view.call, given)
        if command.access(view.system)[1]:
            return _logged(visit, view.run(command, request_id(visit.channel, asker.interaction)))
        report = view.run(command)
        if isinstance(report, Requests):
            return Reply(_waiting(visit, report))
    found: tuple[Message, ...] = workshop.compute(messages.of_report, report, chart=own.chart)
    return Reply(public=_signed(found, asker)) if shared else Reply(found)


def button(workshop: Workshop, asker: Asker, pressed: str, typed: str = "") -> Reply:
    press = buttons.Press.read(pressed)
    with workshop.visited(asker) as visit, _seat_needed(visit, Role.PLAYER):
        if press.verb == "answer":
            return _request(visit, buttons.request_of(visit, press))
        # A double click is two interactions, and only this button has no state to go stale by.
        own = f"again-{'s' * press.secret}{press.event}" if press.verb == "again" else None
        entry = _run(
            visit, lambda: buttons.command_of(visit, press, typed), own or asker.interaction
        )
        only_asked = entry.kind == "request" and press.verb in ("work", "again")
        return replace(_logged(visit, entry), spent=not only_asked)


def _run(visit: Visit, command: Callable[[], Command[Entry]], own: object) -> Entry:
    # Nothing may come between seeing that the button is not stale and acting on it.
    with visit.view.transaction():
        return visit.view.run(command(), request_id(visit.channel, own))


@contextmanager
def _seat_needed(visit: Visit, role: Role) -> Iterator[None]:
    """The gate's refusal of a reader speaks of links, which Discord does not have."""
    try:
        yield
    except NotAllowed:
        if visit.view.call.actor.role is Role.READER and role is Role.PLAYER:
            raise NotAllowed(
                "You have no seat here, so you can only look. The game master gives you one with "
                "/table seat."
            ) from None
        raise


@contextmanager
def _hinted(own: Slash, given: Mapping[str, Any]) -> Iterator[None]:
    """Say where an input goes that has no option of its own."""
    try:
        yield
    except BadInput as refusal:
        options = {one.name for one in own.options}
        lacking = [one.field for one in refusal.problems if one.field and one.field not in options]
        if isinstance(refusal, NotFound) or given.get(INPUTS.name) or INPUTS not in own.options:
            raise
        hint = "; ".join(f"{name}: …" for name in dict.fromkeys(lacking))
        hints = [f"Give it in the option `inputs`, like {hint}"] if lacking else []
        raise BadInput([*refusal.problems, *hints]) from None


def _logged(visit: Visit, entry: Entry) -> Reply:
    """The asker gets a copy of their own only if it says more than the channel's."""
    if entry.event is None or entry.secret:
        return Reply((messages.of_entry(entry, buttons.under(entry, visit.view, visit.channel)),))
    own, told = messages.of_entry(entry), entry.for_players or entry
    says_more = list(layout.blocks(entry))[1:] != list(layout.blocks(told))[1:]
    why = messages.said(entry.stop.words) if isinstance(entry, Series) and entry.more_to_say else ()
    return Reply((own,) if says_more else why, logged=own)


def _signed(found: tuple[Message, ...], asker: Asker) -> tuple[Message, ...]:
    line = f"-# Asked by <@{asker.member}>"
    *others, last = found
    if messages.shortened(text := f"{last.text}\n{line}", 2_000) == text:
        return (*others, replace(last, text=text))
    return (*found, Message(line))


def _waiting(visit: Visit, found: Requests) -> tuple[Message, ...]:
    shown, rest = found.waiting[:_MOST_REQUESTS_SHOWN], found.waiting[_MOST_REQUESTS_SHOWN:]
    more = messages.said(f"And {len(rest)} more. Answer these, and ask again.") if rest else ()
    cards = tuple(buttons.of_request(visit, card) for card in shown)
    return cards + more or messages.said("No request waits for you.")


def _request(visit: Visit, number: int) -> Reply:
    for card in visit.view.requests().requests:
        if card.number == number:
            return Reply((buttons.of_request(visit, card),))
    return Reply(messages.said(f"Request {number} does not wait for you."))
