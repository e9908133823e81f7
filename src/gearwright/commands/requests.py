"""Keeping what a player proposes, and the commands that list and answer it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic_core import to_jsonable_python

from gearwright.campaign.preparing import every_input
from gearwright.campaign.reports import Entry
from gearwright.campaign.requests import REQUEST, Request, RequestCard, Requests, State
from gearwright.campaign.series import Series
from gearwright.commands.actor import Actor, Role
from gearwright.commands.authority import Needs, Proposable, barred_unseen, needs_of, shown_inputs
from gearwright.commands.base import Command, WithInputs, commands
from gearwright.commands.call import Call
from gearwright.commands.shared import Noted, WithDice
from gearwright.core.errors import BadInput, GearwrightError, NotAllowed, NotFound, Stale
from gearwright.core.fields import InputField
from gearwright.core.marks import Authority, Mark, about
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.core.system import System
from gearwright.core.terms import TABLES, Terms

REQUESTS = "Players' requests"
MOST_WAITING = 10
LONGEST = 10_000
_LATEST_ANSWERED = 10


def keep(call: Call, command: Proposable, needs: Needs) -> Entry:
    """Keep a player's command as a request. Nothing is rolled."""
    assert isinstance(command, Command)
    world, draft = call.recorder.players, call.draft(getattr(command, "by", None))
    who, typed = draft.actor(call.system.sheet), command.typed(call)
    waiting = world.every(REQUEST, who.id)
    if len(waiting) >= MOST_WAITING:
        raise NotAllowed(
            f"{who.name} is at the limit of {MOST_WAITING} waiting requests. Withdraw one first."
        )
    sent = {name: getattr(command, name) for name in command.model_fields_set - {"by", "version"}}
    sent = to_jsonable_python(sent | {"inputs": typed}, fallback=str)
    if len(json.dumps(sent)) > LONGEST:
        raise BadInput(f"That is past the limit of {LONGEST:,} characters for one request.")
    named = [field.name for field in command.input_fields(call) if field.names]
    things = [f"{name} {text}" for name, text in shown_inputs(typed).items() if name in named]
    request = Request(
        command=command.command,
        sent=sent,
        summary=command.in_words(call) + (f" ({'; '.join(things)})" if things else ""),
        trusted=call.actor.trusted,
        own_dice=call.actor.own_dice,
        after_event=command.after_event(call),
    )
    for same in (one for one in waiting if one.record == request):
        raise NotAllowed(f"That is waiting already, as request {same.name}.")
    latest = [*world.every(REQUEST), *_answered(call, None, 1)]
    number = 1 + max((int(thing.name) for thing in latest), default=0)
    draft.create(str(number), request, who)
    waits = needs.waits_for(trusted=call.actor.trusted)
    verdict = f"{who.name} asks to {request.summary}. It goes to {waits}."
    result = Result(f"Request {number}", verdict, "waiting", figures={REQUEST: number})
    return call.log(draft, "request", result, note=getattr(command, "note", ""))


def _answered(call: Call, owner: str | None, most: int) -> list[Thing[Request]]:
    where = "kind = ? AND retired = 1 AND finished = 0 AND (? IS NULL OR owner = ?)"
    sql = f"{where} ORDER BY born DESC, id DESC LIMIT ?"
    return call.recorder.players.select(sql, REQUEST, owner, owner, most)


def _as_sent(call: Call, thing: Thing[Request]) -> tuple[Call, Any]:
    """The call and the command of the player who sent it."""
    request = thing.record
    player = Actor(Role.PLAYER, thing.owner or "", request.own_dice, request.trusted)
    return replace(call, actor=player), commands()[request.command](**request.sent)


def _needs_now(call: Call, thing: Thing[Request]) -> Needs:
    """Raises `Stale` if the request could no longer be sent as it was."""
    try:
        theirs, command = _as_sent(call, thing)
        needs = needs_of(theirs, command)
        if command.after_event(theirs) != thing.record.after_event:
            raise Stale("The project has been rolled or changed since.")
    except GearwrightError as refusal:
        raise Stale(" ".join(problem.text for problem in refusal.problems)) from None
    return needs


def _may_answer(call: Call, thing: Thing[Request], needs: Needs) -> bool:
    own = call.actor.character
    awaited = own in needs.touched and own not in thing.record.agreed
    return call.is_game_master or (awaited and not needs.game_master(trusted=thing.record.trusted))


def card_of(call: Call, thing: Thing[Request]) -> RequestCard:
    request, asker = thing.record, call.recorder.players.get(thing.owner or "")
    sent: dict[str, Any] = request.sent
    typed = sent["inputs"] | {
        name: sent[name] for name in ("dice", "seed", *TABLES, "needs") if sent.get(name)
    }
    card = RequestCard(
        number=int(thing.name),
        by=asker.name if asker else "Someone",
        summary=request.summary,
        inputs=shown_inputs(typed),
        note=sent.get("note", ""),
        state=request.state,
        project=sent.get("project"),
        reason=request.reason,
    )
    if request.state != "waiting":
        rolled = call.view.latest_about(thing, ("roll", "work", "start", "command"))
        return replace(card, result=rolled)
    card = replace(card, may_withdraw=call.actor.character == thing.owner)
    try:
        needs = _needs_now(call, thing)
    except Stale as stale:
        return replace(card, stale=True, reason=str(stale), may_answer=call.is_game_master)
    return replace(
        card,
        waits_for=needs.waits_for(trusted=request.trusted, agreed=request.agreed)
        or "the game master",
        incomplete=needs.incomplete,
        may_answer=_may_answer(call, thing, needs),
    )


class ShowRequests(Command[Requests]):
    """List the requests that wait, and the latest that were answered.

    A player gets their own, and those that wait for their consent.
    """

    command = "requests"
    section = REQUESTS
    role = Role.PLAYER
    writes = False
    examples = ({},)

    def perform(self, call: Call) -> Requests:
        with call.view.reading():
            cards = [card_of(call, thing) for thing in call.recorder.players.every(REQUEST)]
            waiting = [card for card in cards if card.may_answer or card.may_withdraw]
            answered = _answered(call, call.actor.character, _LATEST_ANSWERED)
            return Requests((*waiting, *(card_of(call, thing) for thing in answered)))


class _OfRequest(Noted, Command[Entry]):
    section = REQUESTS
    role = Role.PLAYER

    request: Annotated[int, about("The request's number."), Mark.POSITIONAL, Authority.CHOICE]

    def waiting(self, call: Call) -> Thing[Request]:
        thing = call.recorder.players.named(REQUEST, str(self.request))
        if thing is None:
            raise NotFound(f"There is no request {self.request}.", REQUEST)
        if thing.retired:
            raise Stale(f"Request {thing.name} was {thing.record.state} already. Nothing was done.")
        return thing

    def answerable(self, call: Call, thing: Thing[Request]) -> Needs:
        try:
            needs = _needs_now(call, thing)
        except Stale as stale:
            raise Stale(
                f"Request {thing.name} has gone stale, so nothing was done. {stale}"
            ) from None
        if not _may_answer(call, thing, needs):
            waits = needs.waits_for(trusted=thing.record.trusted, agreed=thing.record.agreed)
            raise NotAllowed(f"Request {thing.name} waits for {waits or 'the game master'}.")
        return needs

    def close(self, call: Call, thing: Thing[Request], state: State, verb: str) -> Entry:
        draft = call.draft()
        who = draft.by.name if draft.by else "The game master"
        agreed = (*thing.record.agreed, *([draft.by.id] if draft.by else []))
        reason = self.note if state == "declined" else ""
        record = thing.record.replace(state=state, reason=reason, agreed=agreed)
        draft.put(replace(thing, record=record, retired=state != "waiting"))
        verdict = f"{who} {verb} the request to {record.summary}."
        result = Result(f"Request {thing.name}", verdict, state, figures={REQUEST: self.request})
        return call.log(draft, "request", result, note=self.note)


class Approve(Terms, WithDice, WithInputs, _OfRequest):
    """Approve a request, or consent to it, and so make its roll.

    The game master may fill in or change any of the roll's inputs. An empty one is taken out.
    """

    command = "approve"
    takes_any_input: ClassVar[bool] = True
    examples = ({"request": 1}, {"request": 1, "inputs": {"tier": 3, "difficulty": 2}})

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return every_input(system)

    def input_fields(self, call: Call) -> Sequence[InputField]:
        theirs, command = _as_sent(call, self.waiting(call))
        return command.input_fields(theirs) if call.is_game_master else ()

    def asked(self, call: Call) -> Proposable:
        """The command that the player sent, for a form to start from."""
        call.actor.require(Role.GAME_MASTER)
        command: Proposable = _as_sent(call, self.waiting(call))[1]
        return command

    def perform(self, call: Call) -> Entry:
        thing = self.waiting(call)
        dice = {n: getattr(self, n) for n in self.model_fields_set & WithDice.model_fields.keys()}
        if not call.is_game_master and (self.inputs or any(dice.values()) or not self.is_empty):
            raise NotAllowed("Only the game master may change a request. Consent, or decline it.")
        needs, changes = self.answerable(call, thing), self.typed(call)
        if call.is_game_master:
            self.close(call, thing, "approved", "approves")
        elif needs.touched.keys() - {*thing.record.agreed, call.actor.character}:
            return self.close(call, thing, "waiting", "consents to")
        else:
            self.close(call, thing, "approved", "consents to")
        theirs, asked = _as_sent(call, thing)
        inputs = {n: v for n, v in (asked.inputs | changes).items() if v not in ("", [])}
        kept = shown_inputs(inputs)
        given = {name: text for name, text in needs.given.items() if kept.get(name) == text}
        theirs = replace(theirs, given=given, request=thing, approved=call.is_game_master)
        # The request's note is in the log already.
        command = asked.model_copy(update={"inputs": inputs, "note": ""} | self._dice(asked, dice))
        command = command.model_copy(update=self._terms(asked))
        if not call.is_game_master and barred_unseen(theirs, command):
            raise NotAllowed("That waits for the game master.")
        if isinstance(done := command.perform(theirs), Series):
            rolls = [call.entry(call.players.event(roll.event or 0)) for roll in done.rolls]
            return Series.summing_up(rolls, done.stop)
        return call.entry(call.recorder.store.event(call.recorder.store.latest("master")))

    def _terms(self, asked: Any) -> dict[str, Any]:
        """The player's terms, with the game master's laid over them."""
        given = [name for name in Terms.model_fields if getattr(self, name)]
        if strange := [name for name in given if name not in type(asked).model_fields]:
            raise BadInput(f"This request takes no `{strange[0]}`. Leave it out.", strange[0])
        return {name: getattr(asked.asked_terms().changed(self), name) for name in given}

    def _dice(self, asked: Any, dice: dict[str, Any]) -> dict[str, Any]:
        """The game master's faces or seed, in place of any that the player gave."""
        source = dice.get("dice")
        # A terminal always passes a source, which is the usual generator unless one was typed.
        typed = self.seed is not None or getattr(source, "origin", source) not in (
            None,
            "generated",
        )
        if not isinstance(asked, WithDice):
            if typed:
                raise BadInput("This request rolls nothing, so leave out the dice.", "dice")
            return {}
        if typed or (asked.dice is None and asked.seed is None):
            return {"dice": None, "seed": None} | {n: v for n, v in dice.items() if v}
        return {}


class Decline(_OfRequest):
    """Decline a request. Nothing is rolled, and the note tells the player why."""

    command = "decline"
    examples = ({"request": 1, "note": "Not without a forge"},)

    def perform(self, call: Call) -> Entry:
        thing = self.waiting(call)
        if not call.is_game_master:
            self.answerable(call, thing)
        return self.close(call, thing, "declined", "declines")


class Withdraw(_OfRequest):
    """Take back a request of your own that still waits."""

    command = "withdraw"
    examples = ({"request": 1},)

    def perform(self, call: Call) -> Entry:
        thing = self.waiting(call)
        if not call.is_game_master and call.actor.character != thing.owner:
            raise NotAllowed("Only the player who sent a request may withdraw it.")
        return self.close(call, thing, "withdrawn", "withdraws")
