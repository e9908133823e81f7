"""For the game master: where what players know of a thing is not how it really stands."""

from dataclasses import replace
from typing import Any

from gearwright.campaign.events import Event
from gearwright.campaign.world import Rewound, StoredWorld, document
from gearwright.core.fields import InputField, entry_label
from gearwright.core.record import Thing
from gearwright.core.wording import listed


def _players(world: StoredWorld) -> StoredWorld:
    return StoredWorld(world.store, world.system, "players")


def differences(world: StoredWorld, thing: Thing[Any]) -> tuple[tuple[str, str, str], ...]:
    """Each entry that secret events have moved: its label, the players' value and the real one.

    A value that is merely hidden is not among them, since players see no other in its place.
    """
    players = _players(world)
    copy, real = players.get(thing.id), document(thing, "players")
    if copy is None or document(copy, "players") == real:
        return ()
    draft = replace(world.draft(), used={})
    theirs, ours = (
        one.record.entries(draft) | one.terms.entries()
        for one in (copy, players.thing(thing.id, real))
    )
    return tuple(
        (entry_label(name), theirs.get(name, ""), ours.get(name, ""))
        for name in {**ours, **theirs}
        if theirs.get(name, "") != ours.get(name, "")
    )


def left_behind(world: StoredWorld, secret: Event) -> tuple[str, ...]:
    """The things that players know of, and whose copies miss what a secret event did."""
    ids = dict.fromkeys(change["thing"] for change in secret.known_changes)
    things = filter(None, map(world.get, ids))
    return tuple(thing.name for thing in things if differences(world, thing))


def reveals_that_stay(event: Event, rewound: Rewound) -> list[str]:
    """In words, what an event revealed that players will still know once it is taken back."""
    said = []
    for thing in filter(None, rewound.earlier.values()):
        lasting = {
            change["path"][1]: change.get("before", False)
            for change in event.changes
            if change["thing"] == thing.id
            and change["path"][:2] in [["values", name] for name in thing.record.lasting]
        }
        if lasting and not thing.secret:
            now, then = thing.record.known(), thing.record.replace(**lasting).known()
            learned = [n for n in now if n not in lasting and now[n] not in (None, then.get(n))]
            if what := listed(InputField(name).label.lower() for name in learned):
                said.append(f"Players have seen the {what} of {thing.name}, and that reveal stays.")
    return said
