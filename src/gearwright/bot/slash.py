"""The slash commands. Each takes its options and its help from a command's declaration.

They are the same for every system: a rule's own inputs are typed into the one option `inputs`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gearwright.bot import typed_inputs
from gearwright.campaign.preparing import FREE_ROLL
from gearwright.commands.base import Command, WithInputs, commands
from gearwright.commands.call import Call
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.engine.roll import Roll

INPUTS = InputField("inputs", "Anything else, like using: mind; difficulty: 2; modifiers: Rain=-1")
SHARE = InputField("share", "Post the answer in the channel, as players may know it.", "switch")
# Autocomplete puts this before the number of an event in the game master's own log.
FROM_THE_LOG = "log "
# These take a file or a table, which the web and the command line are better at.
_LEFT_OUT = ("house_rules", "rulings", "seed")


@dataclass(frozen=True)
class Slash:
    """A declared command, as Discord offers it."""

    command: str
    # Its help, if not the first sentence of the command's own.
    summary: str = ""
    # Fields that it fills in itself, and inputs that are options of their own.
    fixed: Mapping[str, Any] = field(default_factory=dict)
    inputs: tuple[InputField, ...] = ()
    # Whether a chart comes with the answer.
    chart: bool = False
    # Whether the answer goes to the channel unless `share` says no.
    shared: bool = False

    @property
    def kind(self) -> type[Command[Any]]:
        return commands()[self.command]

    @property
    def help(self) -> str:
        return self.summary or self.kind.help().partition("\n\n")[0]

    @cached_property
    def options(self) -> tuple[InputField, ...]:
        own = [
            one
            for one in fields_of(self.kind)
            if not (one.for_programs or one.name in (*_LEFT_OUT, *self.fixed))
        ]
        first = [*self.inputs, *(one for one in own if one.positional or one.required)]
        free = [INPUTS] if issubclass(self.kind, WithInputs) and not self.inputs else []
        share = [] if self.kind.writes or self.kind.role else [SHARE]
        rest = [one for one in own if one not in first]
        return (*sorted(first, key=lambda one: not one.required), *free, *rest, *share)

    def built(self, call: Call, given: Mapping[str, Any]) -> Command[Any]:
        """The command that these options ask for."""
        # Reading the inputs looks things up, which could tell more than the refusal does.
        call.actor.require(self.kind.role)
        offered = {one.name for one in self.options} & self.kind.model_fields.keys()
        fields: Raw = {name: given[name] for name in offered - {INPUTS.name} if name in given}
        for table in (
            one.name for one in self.options if one.kind == "table" and one.name in fields
        ):
            fields[table] = typed_inputs.table(str(fields[table]), table)
        if "event" in fields:
            fields["event"] = _event_meant(call, str(fields["event"]))
        command = self.kind(**fields, **self.fixed)
        inputs = {one.name: given[one.name] for one in self.inputs if one.name in given}
        if isinstance(command, WithInputs) and given.get(INPUTS.name):
            inputs |= typed_inputs.parsed(given[INPUTS.name], command.input_fields(call))
        return self.kind(**fields | {"inputs": inputs}, **self.fixed) if inputs else command


def _event_meant(call: Call, typed: str) -> str:
    """The channel shows the players' numbers, which secrets set apart from the game master's."""
    if typed.startswith(FROM_THE_LOG):
        return typed.removeprefix(FROM_THE_LOG)
    if not (found := re.fullmatch(r"#? ?([0-9]{1,12})", typed.strip())):
        raise BadInput("Pick the event from the list, or give its number.", "event")
    number = int(found[1])
    if 0 < number <= call.players.version and call.players.event(number).number != number:
        raise BadInput(
            f"#{number} is one event in the channel and another in your own log, which also "
            "counts secrets. Pick the event from the list.",
            "event",
        )
    return found[1]


_EXPRESSION = tuple(one for one in fields_of(Roll) if one.positional)
SLASHES = {
    "work": Slash("work"),
    "play": Slash("rule roll"),
    "action": Slash("action roll"),
    "roll": Slash(
        "rule roll", "Roll any dice, like 2d6+3 or 4d6kh3.", {"rule": FREE_ROLL}, _EXPRESSION
    ),
    "start": Slash("rule start", "Propose a project or, as the game master, start one."),
    "do": Slash("system command"),
    "odds": Slash("rule odds", chart=True),
    "advice": Slash("advice", chart=True),
    "strategy": Slash("strategy", chart=True),
    "strategy-for": Slash("rule strategy", chart=True),
    "show": Slash("show", chart=True),
    "status": Slash("status"),
    "stock": Slash("stock"),
    "spend": Slash("stock spend"),
    "gain": Slash("stock gain"),
    "requests": Slash("requests", "List the requests that wait, with buttons that answer them."),
    "approve": Slash("approve"),
    "decline": Slash("decline"),
    "undo": Slash("undo"),
    "reveal": Slash("reveal"),
    "turn": Slash("turn"),
    "ballot": Slash("ballot", "Post the next vote in the channel.", shared=True),
    "post": Slash("post", "Post this turn's results and the sheets in the channel.", shared=True),
}
