"""The house rules as players know them: without the entries that the game keeps secret."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gearwright.campaign.changes import ABSENT, applied, by_thing, change, value_at
from gearwright.campaign.events import SETTINGS, Change, Disclosure
from gearwright.campaign.world import StoredWorld, stored_house_rules
from gearwright.core.action import Project
from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Raw
from gearwright.core.record import PROJECT, Thing
from gearwright.core.rulebook import Game, Rulebook, TableEntry

_PATH = ["values", "house_rules"]
_MOST_CHANGES_TOLD = 12


def shown_by(things: Iterable[Thing[Any] | None]) -> set[TableEntry]:
    """The entries of the tables that these things, as players know them, have given away."""
    projects = (thing for thing in things if thing and isinstance(thing.record, Project))
    return {entry for project in projects for entry in project.record.shows(project)}


def with_known_rules(
    players: StoredWorld, house: HouseRules | None, tells: Sequence[Disclosure]
) -> tuple[Disclosure, ...]:
    """An event's disclosures, and with the last of them what players now know of `house`.

    No record names the house rules as known, so this is their only way into the players' fold.
    """
    store, game = players.store, players.system.game
    touched = by_thing(one for told in tells for one in told.changes)
    if not tells or (house is None and SETTINGS not in touched and not _held(players)):
        return tuple(tells)
    documents = {one: applied(store.document("players", one), own) for one, own in touched.items()}
    after = {
        one: None if stored is ABSENT else players.thing(one, stored)
        for one, stored in documents.items()
    }
    shown: set[TableEntry] = set()
    if house and game.secret_tables:
        projects = {thing.id: thing for thing in players.select("kind = ?", PROJECT)}
        shown = shown_by((projects | after).values())
    now = value_at(documents.get(SETTINGS) or store.document("players", SETTINGS), _PATH)
    wanted = stored_house_rules(game.known_house_rules(house, shown))
    if wanted == ("" if now is ABSENT else now):
        return tuple(tells)
    changes = (*tells[-1].changes, change(SETTINGS, _PATH, now, wanted))
    return (*tells[:-1], Disclosure(event=tells[-1].event, changes=changes))


def _held(players: StoredWorld) -> bool:
    return bool(players.settings.record.house_rules)


def rule_changes(book: Rulebook[Any], before: Rulebook[Any]) -> Iterator[str]:
    """What the log says of a change of house rules."""
    from gearwright.lab.handout import table_changes

    for name, reading in book.rulings.items():
        if reading != before.rulings[name]:
            yield f"The ruling {name} is now {reading}."
    changes = table_changes(book, before)
    yield from changes[:_MOST_CHANGES_TOLD]
    if more := len(changes[_MOST_CHANGES_TOLD:]):
        yield f"And {more:,} more: see the rules in force."


def without_secret_rules(event: Raw, game: Game[Any]) -> Raw:
    """An event of format 1, in which players were told the house rules whole."""
    if not game.secret_tables:
        return event

    def known(text: str) -> HouseRules | None:
        return game.known_house_rules(HouseRules(**json.loads(text)) if text else None)

    def cleaned(one: Change) -> Change:
        if one["thing"] != SETTINGS or one["path"] not in ([], _PATH):
            return one
        sides = []
        for value in (one.get("before", ABSENT), one.get("after", ABSENT)):
            text = value if one["path"] else value_at(value, _PATH)
            if text is ABSENT:
                sides.append(value)
                continue
            hidden = change(
                SETTINGS, _PATH[len(one["path"]) :], text, stored_house_rules(known(text))
            )
            sides.append(applied(value, [hidden]))
        return change(SETTINGS, one["path"], *sides)

    event = dict(event)
    for one in event.get("known_changes", ()) if event["kind"] == "rules" else ():
        if (one["thing"], one["path"]) == (SETTINGS, _PATH):
            books = (game.rulebook(house_rules=known(one[side])) for side in ("after", "before"))
            event["known"] = event["known"] | {"effects": list(rule_changes(*books))}
    event["known_changes"] = [cleaned(one) for one in event.get("known_changes", ())]
    event["tells"] = [
        told | {"changes": [cleaned(one) for one in told.get("changes", ())]}
        for told in event.get("tells", ())
    ]
    return event
