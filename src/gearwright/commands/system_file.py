"""Commands for a campaign's own copy of its system file."""

from dataclasses import replace
from typing import Annotated

from gearwright.campaign.recorder import account
from gearwright.campaign.reports import Entry
from gearwright.commands.actor import Role
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.shared import Noted
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.marks import about
from gearwright.core.result import Result
from gearwright.core.system import System
from gearwright.systems import own_system

_EXAMPLE = """format = 1
name = "Whittling"
rule = [{ name = "whittle", target = 6, outcome = [{ name = "A day's work", gain = "d4" }] }]
"""


def _own_text(call: Call) -> str:
    if not call.system.from_file:
        raise NotAllowed(
            f"This campaign plays the built-in {call.system.name} rules, and has no system file. "
            "Change its house rules, or make a new campaign from the file."
        )
    return call.system.text


class ShowSystem(Command[str]):
    """Give the text of the campaign's system file, to edit or to keep."""

    command = "system show"
    route = "/system"
    writes = False
    examples = ({},)

    def perform(self, call: Call) -> str:
        return _own_text(call)


class UseSystem(Noted, Command[Entry]):
    """Play under an edited system file from now on. Earlier results stand.

    No value is removed from a sheet or a project. An edit after which one of them cannot be played
    is refused, unless you ask for it anyway.
    """

    command = "system use"
    route = "/system"
    verb = "Use these rules"
    examples = ({"text": _EXAMPLE},)

    text: Annotated[str, about("What the system file holds.")]
    preview: Annotated[bool, about("Only say what it would do to sheets and open projects.")] = (
        False
    )
    anyway: Annotated[
        bool, about("Go ahead even if a character or a project cannot be played afterwards.")
    ] = False

    def access(self, system: System) -> tuple[Role, bool]:
        return self.role, not self.preview

    def perform(self, call: Call) -> Entry:
        from gearwright.systems.files.editing import carry_over

        old, system = _own_text(call), own_system(self.text)
        if system.text == old and not self.preview:
            raise BadInput("The campaign plays under exactly this file already.", "text")
        with call.view.reading():
            before = call.draft()
            draft = replace(call.draft(), system=system)
            effects = carry_over(before, draft)
            draft.update(call.recorder.world.settings, system_file=system.text)
        for effect in effects:
            # It can name a hidden target or a secret project. Players see their own cards change.
            draft.tell(effect.text, secret=True)
        stopped = [effect.text for effect in effects if effect.stops_play]
        if self.preview:
            verdict = "Nothing has changed yet. " + (
                "These rules would do this:"
                if effects
                else "No sheet or open project would change."
            )
            result = Result("Preview of the rules", verdict, figures={"stops_play": bool(stopped)})
            return Entry.of(account(result, draft), turn=draft.turn)
        if stopped and not self.anyway:
            raise NotAllowed([*stopped, "Nothing was changed. To go ahead, add `anyway`."])
        # The edit is public, so what it does to secret things is an event of its own.
        hidden = {name: thing for name, thing in draft.changed.items() if thing.secret}
        draft.changed = {n: thing for n, thing in draft.changed.items() if n not in hidden}
        draft.used = dict(draft.changed)
        result = Result("New rules", "They count from now on. Earlier results stand.")
        entry = call.log(draft, "rules", result, note=self.note)
        for thing in hidden.values():
            own = call.draft()
            own.put(thing)
            call.log(own, "set", Result("Fitted to the new rules"), subject=thing.name)
        return entry
