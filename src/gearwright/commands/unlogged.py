"""Answers that change nothing, and so are not logged."""

from gearwright.campaign.recorder import account
from gearwright.campaign.reports import Entry
from gearwright.commands.shared import (
    Noted,
    Secret,
)
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import fields_of
from gearwright.core.result import Result


def refuse_remarks(command: Noted, reason: str) -> None:
    """Refuse what only the log could keep."""
    names = (field.name for field in (*fields_of(Noted), *fields_of(Secret)))
    if given := [name for name in names if getattr(command, name, None)]:
        said = f"{reason}, so it is not logged. Leave out"
        raise BadInput(Problem(f"{said} `{name}`.", name) for name in given)


def unlogged(result: Result, draft: Draft) -> Entry:
    return Entry.of(account(result, draft), turn=draft.turn)
