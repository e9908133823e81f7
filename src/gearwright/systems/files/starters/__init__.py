"""System files to begin from."""

from importlib.resources import files
from typing import NamedTuple

from gearwright.core.names import match, pick
from gearwright.systems import STARTERS as LISTED
from gearwright.systems.files.system import SystemFile, system_from_text


class Starter(NamedTuple):
    name: str
    title: str
    summary: str

    @property
    def text(self) -> str:
        return files(__name__).joinpath(f"{self.name}.toml").read_text("utf-8")


_TITLES = {
    "clocks": "Project clocks",
    "skill-challenge": "Skill challenges",
    "weekly-craft": "Weekly d20 crafting",
    "plan-quest": "A d100 plan quest",
    "shrinking-pool": "A shrinking pool",
    "lab-seasons": "Seasons in the laboratory",
    "forge": "The forge",
}
STARTERS = {name: Starter(name, _TITLES[name], one.summary) for name, one in LISTED.items()}


def starter(name: str) -> SystemFile:
    """A starter, by its name or its title."""
    titles = {one.title: one.name for one in STARTERS.values()}
    name = titles[title] if (title := match(name, titles)) else pick(name, STARTERS, "starter")
    return system_from_text(STARTERS[name].text)
