"""Telling when a plan has been rolled in this turn already."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from gearwright.campaign.reports import Entry
from gearwright.core.errors import NotAllowed
from gearwright.core.wording import listed
from gearwright.votes.plans import Plan
from gearwright.votes.vocabulary import words

_MOST_LISTED = 10


def plan_id(plan: Plan) -> str:
    """A digest of its words and one of its rolls. A plan that shares either is the same plan."""
    rolls: Counter[str] = Counter()
    for line in plan.lines:
        if pick := line.pick:
            rolls[repr((pick.kind, pick.name, pick.by, sorted(line.options)))] += pick.times
    said = [words(line.text) for line in plan.lines]
    parts = (said, sorted((+rolls).items())) if plan.rolls else (said,)
    return "-".join(hashlib.sha256(repr(part).encode()).hexdigest()[:16] for part in parts)


def check_not_rolled(plan: str, turn: Iterable[Entry]) -> None:
    """Refuse a plan's id while any roll that it made among a turn's entries is not undone."""
    digests = set(plan.split("-"))
    made = [
        f"#{entry.event}"
        for entry in turn
        if entry.plan and entry.state != "undone" and digests & set(entry.plan.split("-"))
    ]
    if made:
        shown = listed(made) if len(made) <= _MOST_LISTED else f"{made[0]} to {made[-1]}"
        raise NotAllowed(
            f"This plan was rolled in this turn already ({shown}). Start the next turn, undo its "
            "rolls, or turn on `again` to roll it once more.",
            "again",
        )
