"""Commands that take an event back, correct a roll, or make a secret public."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from gearwright.campaign import corrections, revealing
from gearwright.campaign.preparing import every_input
from gearwright.campaign.reports import Entry
from gearwright.commands.actor import Role
from gearwright.commands.base import Command, WithInputs
from gearwright.commands.call import Call
from gearwright.commands.rolls import Play, Work
from gearwright.commands.shared import Choices, Kind, Noted, OtherRules, WithDice
from gearwright.commands.things import CORRECTIONS
from gearwright.core.errors import BadInput, NotAllowed, Problem
from gearwright.core.fields import InputField
from gearwright.core.marks import ANY_KIND, Authority, Mark, Names, about
from gearwright.core.system import System
from gearwright.core.terms import Terms
from gearwright.dice.sources import Generated
from gearwright.engine.dice_rule import refuse_spare_choices


class OfEvent(Noted, Command[Entry]):
    section = CORRECTIONS

    event: Annotated[
        int | None, about("Its number in the log. Without one, the latest."), Mark.POSITIONAL
    ] = None


class Undo(OfEvent):
    """Take back the latest event, or the one numbered.

    The log keeps both. If later events depend on it, they are named and nothing changes.
    A spreadsheet's import is taken back as a whole.
    Take the number from the log: a post has other numbers once there is a secret.
    """

    command = "undo"
    examples = ({}, {"event": 12, "note": "Wrong character"})

    only: Annotated[bool, about("Of an import, take back this one event alone.")] = False
    series: Annotated[bool, about("Of several rolls that were made at once, take back all.")] = (
        False
    )

    def faults(self) -> Iterable[Problem]:
        if self.only and self.series:
            yield Problem("Choose one of `only` and `series`.", "series")

    def perform(self, call: Call) -> Entry:
        events = corrections.undo(
            call.recorder, self.event, self.note, only=self.only, series=self.series
        )
        entry = call.entry(events[-1])
        if len(events) == 1:
            return entry
        span = f"events {events[-1].target} to {events[0].target}"
        return replace(
            entry, verdict=f"Undone: the whole {'series' if self.series else 'import'}, {span}."
        )


class Amend(Terms, OtherRules, WithDice, WithInputs, OfEvent):
    """Correct a roll and keep its dice. Give only what should have been different.

    Dice that it already had stay as they fell; any more are generated, or typed. It uses the
    sheet as it was. If the sheet was wrong, set it right and then amend with overrides. Take the
    number from the log: a post has other numbers once there is a secret.
    """

    command = "amend"
    takes_any_input = True
    examples = ({"inputs": {"modifiers": ["Good tools=+1"]}}, {"with_overrides": True})

    with_overrides: Annotated[
        bool, about("Count the values that you have set by hand since the roll.")
    ] = False

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return every_input(system)

    def input_fields(self, call: Call) -> Sequence[InputField]:
        if self.event is None:
            return every_input(call.system)
        if (rolled := call.view.event(self.event).rolled) is None:
            raise BadInput(f"Event {self.event} is not a roll. Undo it instead.", "event")
        return (Work if rolled.project else Play).possible_inputs(call.system, rolled.rule)

    def perform(self, call: Call) -> Entry:
        changes, choices = self.typed(call) | self.other_rules, self.choices or None
        event = corrections.amend(
            call.recorder,
            self.event,
            changes,
            self.source,
            choices,
            ask=self.ask,
            with_overrides=self.with_overrides,
            note=self.note,
            terms=self.terms,
        )
        entry = call.entry(event)
        refuse_spare_choices(self.choices, len(entry.choices))
        return entry


class Choose(Command[Entry]):
    """Choose differently in a roll, such as where the Master Die goes. The dice stay."""

    command = "choose"
    role = Role.PLAYER
    examples = ({"event": 12, "choices": [1]},)

    event: Annotated[int, about("The roll's number in the log."), Mark.POSITIONAL, Authority.CHOICE]
    choices: Annotated[Choices, Field(min_length=1)]

    def perform(self, call: Call) -> Entry:
        if not (made := call.view.entry(self.event).choices):
            raise NotAllowed("That roll had no choice to make.")
        refuse_spare_choices(self.choices, len(made))
        event, own = call.view.event(self.event), call.character
        if own and event.by != own.id:
            raise NotAllowed(f"You may act only for {own.name}.")
        try:
            chosen = corrections.amend(
                call.recorder, event.number, {}, Generated(), self.choices, choosing=bool(own)
            )
        except NotAllowed:
            if own is None:
                raise
            # The reason would name the game master's events.
            raise NotAllowed("It is too late to change that. Ask the game master.") from None
        return call.entry(chosen)


class Reveal(Noted, Command[Entry]):
    """Make a secret public.

    A secret thing becomes known, with its history. A thing that players know of gives up its
    hidden values, such as an invention's tier. A reveal cannot be undone.
    """

    command = "reveal"
    section = CORRECTIONS
    examples = ({"name": "Powder mill"}, {"event": 12})

    name: Annotated[str | None, about("The thing."), Names(ANY_KIND), Mark.POSITIONAL] = None
    event: Annotated[int | None, about("A secret roll, by its number in the log.")] = None
    kind: Kind = None

    def perform(self, call: Call) -> Entry:
        if self.event is not None and self.name is None:
            return call.entry(revealing.reveal_event(call.recorder, self.event, self.note))
        if self.event is not None or self.name is None:
            raise BadInput("Give either a name or an event's number to reveal.")
        thing = call.view.thing(self.name, self.kind)
        return call.entry(revealing.reveal_thing(call.recorder, thing, self.note))
