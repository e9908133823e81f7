"""An event's steps in stock: checking them, wording them and taking them back."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from gearwright.campaign.changes import applied, by_thing, value_at, with_value
from gearwright.campaign.events import Change, Event
from gearwright.campaign.stock import HELD, Stock, is_outright, is_step
from gearwright.campaign.world import StoredWorld
from gearwright.core.amounts import from_hundredths, written
from gearwright.core.errors import NotAllowed
from gearwright.core.record import Thing
from gearwright.core.terms import amounts_in_words


def require_covered(
    world: StoredWorld,
    players: StoredWorld,
    things: Mapping[str, Thing[Any] | None],
    *,
    told: bool,
) -> None:
    """No event leaves a stock below 0 without debt, in truth or as players know it."""
    faults = []
    for stock in filter(None, things.values()):
        now = stock.record
        if not isinstance(now, Stock) or (before := world.get(stock.id)) is None:
            continue
        was, seen = before.record, players.get(stock.id) if told else None
        outright = (was.renewed_in, was.last_set) != (now.renewed_in, now.last_set)
        if now.overdrawn:
            faults.append(
                f"That would leave {stock.name} at {written(now.amount)}, since it has been spent. "
                "Undo that spending first, or add to the stock."
            )
        elif seen and not (now.debt or outright) and seen.record.amount < was.amount - now.amount:
            faults.append(
                f"That takes more than the {written(seen.record.amount)} {stock.name} that players "
                "know of. Reveal where the rest came from, or set the amount."
            )
    if faults:
        raise NotAllowed(faults)


def steps_in_words(players: StoredWorld, steps: Iterable[Change]) -> str:
    """Like "Out: 5 Gold." Only the balance is told: the rest would hint at what it was for."""
    moved: dict[str, Decimal] = {}
    for thing_id, own in by_thing(steps).items():
        for change in own:
            if change["path"][-1] == HELD and (stock := players.get(thing_id)):
                moved[stock.name] = from_hundredths(change["after"] - change["before"])
    sides = {
        "In": {name: step for name, step in moved.items() if step > 0},
        "Out": {name: -step for name, step in moved.items() if step < 0},
    }
    said = (f"{side}: {amounts_in_words(amounts)}." for side, amounts in sides.items() if amounts)
    return " ".join(said) or "As much came in as went out."


def fixed_changes(event: Event) -> Sequence[Change]:
    """An event's changes less its payments, on which no later event depends."""
    if any(map(is_outright, event.changes)):
        return event.changes
    return [change for change in event.changes if not is_step(change)]


def taken_back(document: Any, undoing: Iterable[Change]) -> Any:
    """A thing after reversed changes. A payment goes back onto whatever is held now."""
    for change in undoing:
        if is_step(change):
            now = value_at(document, change["path"])
            document = with_value(
                document, change["path"], now + change["after"] - change["before"]
            )
        else:
            document = applied(document, [change])
    return document
