"""The buttons under an event or a request, and the command that each stands for.

A button's id comes back from the client, so it proves nothing. It only names an event, and the
command is then run as whoever pressed it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gearwright.bot.messages import Button, Message, fitted
from gearwright.bot.slash import SLASHES
from gearwright.bot.visit import Visit
from gearwright.campaign.events import Event
from gearwright.campaign.reports import Entry
from gearwright.campaign.requests import REQUEST, RequestCard, Requests
from gearwright.campaign.view import View
from gearwright.commands.actor import Role
from gearwright.commands.base import Command
from gearwright.commands.corrections import Choose
from gearwright.commands.gate import sent_by_player
from gearwright.commands.requests import Decline, Withdraw
from gearwright.commands.rolls import PROJECT_MOVES, Play, Work
from gearwright.core.action import Project
from gearwright.core.errors import NotAllowed, Stale
from gearwright.core.record import Thing
from gearwright.hosting.channels import Channel
from gearwright.publish import layout

# A message holds 25 buttons.
_MOST_OPTIONS = 24
_VERBS = "choose|work|again|answer|approve|change|decline|withdraw"
_ID = re.compile(rf"(\w+):({_VERBS}):(s?)([0-9]{{1,12}}):([0-9]{{1,5}}):([0-9]{{1,5}})")
_OUT_OF_DATE = "That button is out of date, so nothing was done."


@dataclass(frozen=True)
class Press:
    """`event` is the players' number or, if it is `secret`, the game master's."""

    key: str
    verb: str
    event: int
    secret: bool = False
    choice: int = 0
    option: int = 0

    @property
    def id(self) -> str:
        return f"{self.key}:{self.verb}:{'s' * self.secret}{self.event}:{self.choice}:{self.option}"

    @classmethod
    def read(cls, button: str) -> "Press":
        if not (found := _ID.fullmatch(button)):
            raise Stale(_OUT_OF_DATE)
        key, verb, secret, event, choice, option = found.groups()
        return cls(key, verb, int(event), bool(secret), int(choice), int(option))


def opens_a_form(button: str) -> bool:
    return bool((found := _ID.fullmatch(button)) and found[2] == "change")


def under(entry: Entry, view: View, channel: Channel) -> Iterator[Button]:
    """`view` is the players' or, for a secret event, the game master's."""
    if entry.event is None or entry.state != "stands":
        return
    press = Press(channel.key, "answer", entry.event, entry.secret)
    if entry.kind == "request" and entry.outcome == "waiting":
        yield Button("Answer", press.id, "primary")
    yield from _options(entry, replace(press, verb="choose"))
    event = view.event(entry.event)
    if project := _project(view, event):
        if not project.record.standing().outcome:
            label = "Work on it" if entry.kind == "start" else "Work on it again"
            yield Button(label, replace(press, verb="work").id, "success")
    elif event.rolled and event.rolled.drawn and not event.rolled.project:
        yield Button("Roll again", replace(press, verb="again").id, "success")


def _options(entry: Entry, press: Press) -> Iterator[Button]:
    room = _MOST_OPTIONS
    for place, choice in enumerate(entry.choices):
        if place and len(choice.options) > room:
            return
        for option, words in enumerate(choice.options[:room]):
            label = f"({place + 1}) {words}" if len(entry.choices) > 1 else words
            taken, own = option == choice.picked, replace(press, choice=place, option=option)
            yield Button(label, own.id, "primary" if taken else "secondary", disabled=taken)
        room = max(0, room - len(choice.options))


def _project(view: View, event: Event) -> Thing[Any] | None:
    named = event.created if event.kind == "start" else [event.rolled and event.rolled.project]
    things = (view.world.get(one) for one in named if one)
    return next((one for one in things if one and isinstance(one.record, Project)), None)


def of_request(visit: Visit, card: RequestCard) -> Message:
    """A request with what was typed in it, and the answers that this person has."""
    (message,) = fitted(layout.blocks(Requests((card,))), 1)
    players = visit.view.players
    thing = players.world.named(REQUEST, str(card.number))
    event = players.latest_about(thing, ("request",)) if thing else None
    press, own = Press(visit.channel.key, "approve", event or 0), visit.view.call.is_game_master
    buttons = []
    if card.may_answer and not card.stale:
        if not card.incomplete:
            buttons.append(Button("Approve" if own else "Consent", press.id, "success"))
        if own:
            label = "Fill in and approve" if card.incomplete else "Change it first"
            buttons.append(Button(label, replace(press, verb="change").id, "primary"))
    if card.may_answer:
        buttons.append(Button("Decline", replace(press, verb="decline").id, "danger"))
    if card.may_withdraw:
        buttons.append(Button("Withdraw", replace(press, verb="withdraw").id))
    return replace(message, buttons=tuple(buttons))


def _pressed(visit: Visit, press: Press) -> tuple[View, Entry]:
    if press.secret:
        visit.view.call.actor.require(Role.GAME_MASTER)
    view = visit.view if press.secret else visit.view.players
    if press.key != visit.channel.key or not 1 <= press.event <= view.version:
        raise Stale(_OUT_OF_DATE)
    entry = view.entry(press.event)
    if entry.state != "stands":
        raise Stale(f"That was {entry.state} since, so nothing was done.")
    return view, entry


def request_of(visit: Visit, press: Press) -> int:
    entry = _pressed(visit, press)[1]
    if entry.kind != "request":
        raise Stale(_OUT_OF_DATE)
    return int(entry.figures[REQUEST])


def command_of(visit: Visit, press: Press, typed: str) -> Command[Any]:
    """`typed` is what the button's form was given."""
    if press.verb in ("approve", "change"):
        given = {"request": request_of(visit, press), "inputs": typed}
        return SLASHES["approve"].built(visit.view.call, given)
    if press.verb in ("decline", "withdraw"):
        return (Decline if press.verb == "decline" else Withdraw).of(
            request=request_of(visit, press)
        )
    view, entry = _pressed(visit, press)
    event = view.event(press.event)
    if press.verb == "choose":
        choices = entry.choices
        if press.choice >= len(choices) or press.option >= len(choices[press.choice].options):
            raise Stale(_OUT_OF_DATE)
        picks = [*(one.picked for one in choices[: press.choice]), press.option]
        number = event.number if visit.view.call.is_game_master else press.event
        return Choose.of(event=number, choices=picks)
    if press.verb == "work" and (project := _project(view, event)):
        if view.latest_about(project, PROJECT_MOVES) != press.event:
            raise Stale(f"{project.name} has moved on since, so nothing was done. Use /work.")
        return Work.of(project=project.name)
    return _again(visit, event)


def _again(visit: Visit, event: Event) -> Play:
    call = visit.view.call
    first = call.recorder.store.chain(event)[-1]
    if first.rolled is None or first.rolled.project:
        raise Stale(_OUT_OF_DATE)
    # What someone else typed may hold a secret, which a request or a refusal would repeat.
    if not (call.is_game_master or (first.by == call.actor.character and sent_by_player(first))):
        raise NotAllowed("That button repeats what someone else typed. Use /play or /roll.")
    by = visit.view.world.get(first.by) if first.by else None
    fields = {"rule": first.rolled.rule, "by": by.name if by else None, "secret": first.secret}
    return Play.of(first.rolled.typed, **fields, **first.rolled.terms)
