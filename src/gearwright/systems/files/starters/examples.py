"""A small example game for each starter."""

from functools import partial
from typing import Any, NamedTuple

from gearwright.core.system import Example
from gearwright.systems.files.system import SystemFile


class _Work(NamedTuple):
    """A character, the project that they start, and how many turns of it are played."""

    who: str
    stats: dict[str, int]
    project: str
    inputs: dict[str, int | str]
    turns: int


_GAMES = {
    "clocks": (
        "The Lamplighters",
        _Work("Vey", {"action": 3}, "Night goggles", {"segments": 4}, 4),
        _Work("Orlan", {"action": 1}, "Silent boat", {"segments": 12}, 2),
    ),
    "skill-challenge": (
        "The Drowned Mill",
        _Work("Tamsin", {"skill": 9}, "Free the wheel", {"complexity": 1, "dc": 12}, 6),
        _Work("Brother Aud", {"skill": 7}, "Rebuild the sluice", {"complexity": 3}, 2),
    ),
    "weekly-craft": (
        "Anvil Street",
        _Work("Dorna", {"craft": 10}, "Longsword", {"price": 150}, 4),
        _Work("Pell", {"craft": 7}, "Breastplate", {"price": 2000, "tools": "masterwork"}, 2),
    ),
    "plan-quest": (
        "The River Province",
        _Work("Works", {"bonus": 15}, "Stone bridge", {"cost": 200}, 4),
        _Work("Academy", {"bonus": 5}, "Observatory", {"cost": 600, "dice": 2}, 2),
    ),
    "shrinking-pool": (
        "The Night Garage",
        _Work("Juno", {}, "Tune the bike", {}, 8),
        _Work("Wick", {}, "Rebuild the drone", {}, 1),
    ),
    "lab-seasons": (
        "The Tower at Harn",
        _Work("Ysolde", {"technique": 10}, "Lamp without flame", {"level": 15}, 2),
        _Work("Marcus", {"form": 8}, "Ward against rain", {"level": 24}, 2),
    ),
    "forge": (
        "The Hill Forge",
        _Work("Brenna", {"skill": 9}, "Boar spear", {"grade": 1}, 6),
        _Work("Col", {"skill": 4}, "The duke's helm", {"grade": 3}, 2),
    ),
}


def example_of(name: str, file: SystemFile) -> Example:
    """A file that is not a starter has an empty example."""
    title, *works = _GAMES.get(name, (file.name,))
    return Example(title, partial(_play, file.contents.rules[0].name, works))


def _play(rule: str, works: list[_Work], campaign: Any) -> None:
    for work in works:
        campaign.add_character(work.who, work.stats)
    for work in works:
        campaign.turn()
        campaign.start(rule, work.project, by=work.who, inputs=work.inputs)
        for turn in range(work.turns):
            if not campaign.show(work.project).standing.outcome:
                campaign.work(work.project, seed=turn + 1)
