"""Whose say a player's command needs. It is judged by the players' view, to tell no secret."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from gearwright.campaign.bills import bill_of
from gearwright.commands.base import WithInputs
from gearwright.commands.call import Call
from gearwright.core.action import Options
from gearwright.core.draft import Draft
from gearwright.core.errors import (
    BadInput,
    GameMasterNeeded,
    GearwrightError,
    HiddenInputsNeeded,
    NotAllowed,
    NotFound,
)
from gearwright.core.fields import InputField
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import Authority
from gearwright.core.names import key
from gearwright.core.record import CHARACTER, Thing, as_typed
from gearwright.core.terms import NO_TERMS, TABLES, Terms
from gearwright.core.wording import listed


class Proposable(WithInputs):
    """A command that a player may send. Each `draft` here is over the players' view."""

    def in_words(self, call: Call) -> str:
        """What it asks, like "start Rifle"."""
        raise NotImplementedError

    def options(self, call: Call, typed: Raw) -> Options:
        """The system's own options among the inputs."""
        raise NotImplementedError

    def rehearse(self, call: Call, draft: Draft, typed: Raw) -> Iterable[Thing[Any]]:
        """Do all that comes before the dice, to be refused early. Gives the things it touches."""
        raise NotImplementedError

    def asked_terms(self) -> Terms:
        """The terms that the player gives, beyond those that the game master has set."""
        return self.terms if isinstance(self, Terms) else NO_TERMS

    def supplied(self, call: Call, draft: Draft, typed: Raw) -> Iterable[str]:
        """The names of the inputs that the sheet and the campaign would give."""
        return ()

    def game_master_can_fill(self, lacking: Iterable[InputField]) -> bool:
        return any(not field.authority.is_choice for field in lacking)

    def after_event(self, call: Call) -> int | None:
        """The event that it follows on from, if another such event would leave it out of date."""
        return None

    def only_asks(self, call: Call) -> bool:
        """Whether it has no dice and changes nothing, so that any input will do."""
        return False


@dataclass(frozen=True)
class Needs:
    # What the player typed beyond their own choices, for the log to mark.
    given: dict[str, str]
    # Whether any of that is the game master's to decide.
    beyond: bool
    # Whether it cannot go on without the game master, however far the player is trusted.
    blocked: bool
    # Whether that is because an input is missing.
    incomplete: bool
    # The characters that it touches: each one's name, by their id.
    touched: dict[str, str]

    def game_master(self, *, trusted: bool) -> bool:
        return self.blocked or (self.beyond and not trusted)

    def waits_for(self, *, trusted: bool, agreed: Iterable[str] = ()) -> str:
        """Who must still answer, in words. Empty if nobody must."""
        if self.game_master(trusted=trusted):
            return "the game master"
        names = [name for who, name in self.touched.items() if who not in agreed]
        return f"{listed(names)}{',' * (len(names) > 1)} or the game master" if names else ""


def needs_of(call: Call, command: Proposable) -> Needs:
    """Refuses whatever no answer could put right."""
    typed = _typed(call, command)
    fields = {field.name: field for field in command.input_fields(call)}
    if hiding := [name for name in typed if name.endswith("modifiers") and _hides(typed[name])]:
        raise NotAllowed("Only the game master may hide a modifier.", hiding[0])
    options = command.options(call, typed)
    touched: Iterable[Thing[Any]] = ()
    blocked = incomplete = False
    try:
        touched = list(command.rehearse(call, call.players_draft(), typed))
    except GameMasterNeeded as need:
        blocked, incomplete = True, isinstance(need, HiddenInputsNeeded)
    except BadInput as refusal:
        _refuse_unless_lacking(refusal, command, typed, fields)
        blocked = incomplete = True
    draft = call.players_draft()
    authority = {name: _authority(draft, options, fields[name], typed[name]) for name in typed}
    shared = {
        thing.id
        for name in typed
        if authority[name] is Authority.PARTY
        for thing in _named(draft, fields[name], typed[name])
        if thing
    }
    given = {name: _shown(typed[name]) for name in typed if not authority[name].is_choice}
    beyond = options.needs_game_master(draft, typed) or any(
        authority[name] is Authority.GAME_MASTER
        or options.changes_campaign(draft, typed)
        or _held(call, command, typed, name)
        for name in (() if blocked else given)
    )
    terms = command.asked_terms()
    stocks = [line.stock for line in bill_of(draft, terms).costs if line.stock]
    if terms.yields or any(stock.owner is None for stock in stocks):
        beyond = True
        given |= shown_inputs({name: table for name in TABLES if (table := getattr(terms, name))})
    touched = [*touched, *stocks]
    holders = (_holder(draft, thing) for thing in touched if thing.id not in shared)
    others = {who.id: who.name for who in holders if who and who.id != call.actor.character}
    return Needs(given, beyond, blocked, incomplete, others)


def barred_unseen(call: Call, command: Proposable) -> bool:
    """Whether only a secret refuses a player's command, so that the reason must not be given."""

    def refused(draft: Draft) -> bool:
        try:
            list(command.rehearse(call, draft, _typed(call, command)))
        except (BadInput, NotAllowed):
            return True
        return False

    return not refused(call.players_draft()) and refused(call.draft())


def _typed(call: Call, command: Proposable) -> Raw:
    return {name: value for name, value in command.typed(call).items() if value not in ([], ())}


def _hides(value: Any) -> bool:
    """Whether a modifier is marked as hidden, in any of the ways in which one can be written."""
    if isinstance(value, Mapping | Inputs):
        return any(
            (key(str(n)) == "hidden" and one) or _hides(one) for n, one in dict(value).items()
        )
    if isinstance(value, list | tuple):
        return any(map(_hides, value))
    return "hidden" in re.sub(r"^\D*", "", str(value)).casefold()


def _refuse_unless_lacking(
    refusal: BadInput, command: Proposable, typed: Raw, fields: Mapping[str, InputField]
) -> None:
    """Passes only if the command lacks what the game master can fill in."""
    wrong = [
        problem
        for problem in refusal.problems
        if any(f"{problem.field}.".startswith(f"{name}.") for name in (*typed, "name"))
    ]
    if isinstance(refusal, NotFound) or wrong:
        raise type(refusal)(wrong or refusal.problems) from None
    lacking = [
        field
        for problem in refusal.problems
        for name, field in fields.items()
        if f"{name}.".startswith(f"{problem.field}.")
    ]
    if not command.game_master_can_fill(lacking):
        raise refusal


def _authority(draft: Draft, options: Options, field: InputField, value: Any) -> Authority:
    authority = options.authority(draft, field, value)
    # A name that the campaign does not hold would bring something new into it.
    if authority.is_choice and not all(_named(draft, field, value)):
        return Authority.GAME_MASTER
    return authority


def _named(draft: Draft, field: InputField, value: Any) -> Iterator[Thing[Any] | None]:
    for name in (value if isinstance(value, list | tuple) else [value]) if field.names else ():
        yield draft.world.named(field.names or "", str(name))


def _held(call: Call, command: Proposable, typed: Raw, name: str) -> bool:
    """Whether the sheet or the campaign has its own value for a figure that was typed."""
    rest = {other: value for other, value in typed.items() if other != name}
    with suppress(GearwrightError):
        return name in command.supplied(call, replace(call.players_draft(), approved=True), rest)
    return False


def _holder(draft: Draft, thing: Thing[Any]) -> Thing[Any] | None:
    return thing if thing.record.kind == CHARACTER else draft.peek(thing.owner)


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return " ".join(f"{name} {_shown(inner)}" for name, inner in value.items())
    return ", ".join(map(_shown, value)) if isinstance(value, list | tuple) else as_typed(value)


def shown_inputs(inputs: Mapping[str, Any]) -> dict[str, str]:
    return {name: _shown(value) for name, value in inputs.items()}
