"""The lines of a turn's ledger: each event that moved a stock, as one audience knows it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from gearwright.campaign.events import Change, Event
from gearwright.campaign.reports import Entry
from gearwright.campaign.stock import HELD, STOCK
from gearwright.campaign.view import View
from gearwright.core.amounts import from_hundredths

_BEGAN = "SELECT max(number) FROM events WHERE turn = ? AND +kind = 'turn'"
_MOVING = """SELECT body FROM events WHERE number >= ? AND number < ? AND instr(body, ?)
    ORDER BY number DESC LIMIT ?"""
_PAGE = 100


@dataclass(frozen=True)
class Movement:
    """`steps` holds what each stock gained, by its name. What went out is below 0."""

    entry: Entry
    steps: dict[str, Decimal]


def movements(view: View, turn: int) -> Iterator[Movement]:
    """Newest first. They add up to each stock's closing less its opening."""
    store, sees_secrets = view.world.store, view.world.side == "master"
    for event in _events(view, turn):
        told = [(one.event, one.changes) for one in reversed(event.tells)]
        for number, changes in [(event.number, event.changes)] if sees_secrets else told:
            if steps := dict(_steps(view, changes)):
                about = event if number == event.number else store.event(number)
                yield Movement(view.entry_of(about), steps)


def _events(view: View, turn: int) -> Iterator[Event]:
    """By number and not by their turn, so that a turn which was undone lies within this one."""
    store, ended = view.world.store, turn < view.world.settings.record.turn
    first = store.value(_BEGAN, turn) or 0
    end = store.value(_BEGAN, turn + 1) if ended else store.latest("master") + 1
    while rows := store.rows(_MOVING, first, end, HELD, _PAGE):
        events = [store.parsed(body) for (body,) in rows]
        yield from events
        end = events[-1].number


def _steps(view: View, changes: Iterable[Change]) -> Iterator[tuple[str, Decimal]]:
    for change in changes:
        before, after = change.get("before"), change.get("after")
        if not change["path"] and (whole := after or before) and whole["kind"] == STOCK:
            before, after = (one["values"][HELD] if one else 0 for one in (before, after))
        elif change["path"] != ["values", HELD]:
            continue
        stock, step = view.world.get(change["thing"]), (after or 0) - (before or 0)
        # A stock whose adding was undone has left the ledger, with all that moved it.
        if stock and step:
            yield stock.name, from_hundredths(step)
