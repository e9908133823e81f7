"""Runs a system's own commands, which have no dice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any

from gearwright.campaign.reports import Entry
from gearwright.commands.actor import Role
from gearwright.commands.authority import Proposable
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.shared import (
    By,
    Noted,
    Secret,
)
from gearwright.commands.unlogged import refuse_remarks, unlogged
from gearwright.core.action import SystemCommand
from gearwright.core.draft import Draft
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Mark, about
from gearwright.core.record import Thing
from gearwright.core.result import Result, known_steps
from gearwright.core.system import System
from gearwright.core.wording import spoken


def log_command(call: Call, draft: Draft, result: Result, **more: Any) -> Entry:
    steps = known_steps(result.steps)
    known = Result(result.title, result.verdict, steps=steps, sections=result.sections)
    return call.log(draft, "command", result, known=known, **more)


class RunSystemCommand(Noted, Secret, By, Proposable, Command[Entry]):
    """Run one of the system's own commands, such as awarding experience."""

    command = "system command"
    route = "/commands/{name}"
    role = Role.READER
    examples = ({"name": "award", "by": "Greta", "inputs": {"stat": "mind"}},)

    name: Annotated[str, about("What to do."), Mark.POSITIONAL, Authority.CHOICE]

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return fields_of(system.command(name)) if name else ()

    def input_fields(self, call: Call) -> Sequence[InputField]:
        return self.possible_inputs(call.system, self.name)

    def access(self, system: System) -> tuple[Role, bool]:
        kind = system.command(self.name)
        if not kind.writes:
            return Role.READER, False
        return Role.PLAYER if kind.for_players else Role.GAME_MASTER, True

    def perform(self, call: Call) -> Entry:
        own = self.options(call, self.typed(call))
        with call.view.reading(call.whose(self.by)) as seen:
            if not own.writes:
                refuse_remarks(self, f"{spoken(self.name)} only asks")
                answer = own.perform(seen)
                steps = answer.steps if seen.sees_secrets else known_steps(answer.steps)
                return unlogged(replace(answer, steps=steps), seen)
        draft = call.draft(self.by, secret=self.secret)
        return log_command(call, draft, own.perform(draft), note=self.note)

    def in_words(self, call: Call) -> str:
        return self.name.casefold()

    def options(self, call: Call, typed: Raw) -> SystemCommand:
        return call.system.command(self.name)(**typed)

    def rehearse(self, call: Call, draft: Draft, typed: Raw) -> Iterable[Thing[Any]]:
        self.options(call, typed).perform(draft)
        return draft.used.values()
