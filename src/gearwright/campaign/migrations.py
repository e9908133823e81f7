"""Bringing a campaign or an export of an earlier format up to date.

A step rewrites one event. All else in a file is a fold of its events and is made afresh, so the
same step serves files and exports, and a new table or index needs only a step that changes nothing.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from gearwright.campaign.backups import back_up
from gearwright.campaign.changes import value_at
from gearwright.campaign.database import Database
from gearwright.campaign.events import FORMAT, SETTINGS, Event
from gearwright.campaign.known_rules import without_secret_rules
from gearwright.campaign.store import Store
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw
from gearwright.systems import load


class Step(NamedTuple):
    """`rewrite` takes an event of the format before `to`, and the name of its system."""

    name: str
    to: int
    rewrite: Callable[[Raw, str], Raw]


class StepFailed(ValueError):
    """An event is not what its format says."""


# Oldest first. Whoever raises FORMAT adds a step here. A released step never changes.
STEPS: tuple[Step, ...] = (
    # Otherwise format 2 only adds keys and kinds of thing.
    Step(
        "hide secret house rules", 2, lambda old, name: without_secret_rules(old, load(name).game)
    ),
)


def steps_from(version: int) -> list[Step] | None:
    """The steps that lead to the present format, or None if no Gearwright wrote that one."""
    steps = [step for step in STEPS if step.to > version]
    return steps if len({step.to for step in steps}) == FORMAT - version else None


def rewritten(event: Raw, steps: Sequence[Step], system: str) -> Raw:
    for step in steps:
        try:
            event = step.rewrite(event, system)
        except (BadInput, ValueError, LookupError, TypeError, AttributeError) as error:
            raise StepFailed(f"the step '{step.name}' cannot read it") from error
    return event


def upgrade(database: Database) -> None:
    """Back an older file up, then migrate it: all of it or none, and once."""
    if database.format == FORMAT:
        return
    with database.transaction():
        # Read again under the lock, since another program may have got here first.
        version = database.format
        steps = steps_from(version)
        if steps is None:
            raise database.failure(f"claims format {version}, which does not exist. Use a backup")
        if not steps:
            return
        backup = back_up(database, label=f"format-{version}")
        try:
            with closing(Database(backup)) as old:
                _refold(old, database, steps)
        except BaseException:
            # The campaign rolls back, and each new try would leave one more copy.
            backup.unlink()
            raise


def _refold(old: Database, database: Database, steps: Sequence[Step]) -> None:
    database.make_tables()
    store = Store(database)
    system = str(value_at(Store(old).document("master", SETTINGS), ["values", "system"]))
    with closing(old.stream("SELECT number, body FROM events ORDER BY number")) as rows:
        for number, body in rows:
            try:
                store.append(Event.model_validate(rewritten(json.loads(body), steps, system)))
            except (ValueError, LookupError, TypeError) as error:
                reason = error if isinstance(error, StepFailed) else "it is damaged"
                raise database.failure(
                    f"could not be upgraded at event {number}: {reason}. It is unchanged, and the "
                    "Gearwright that wrote it still opens it"
                ) from error
