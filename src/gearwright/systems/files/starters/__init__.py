"""System files to begin from."""

from importlib.resources import files
from typing import NamedTuple

from gearwright.core.names import match, pick
from gearwright.systems.files.system import SystemFile, system_from_text


class Starter(NamedTuple):
    name: str
    title: str
    summary: str

    @property
    def text(self) -> str:
        return files(__name__).joinpath(f"{self.name}.toml").read_text("utf-8")


_ALL = (
    (
        "clocks",
        "Project clocks",
        "Roll a few d6s, keep the best, and fill the segments of a clock.",
    ),
    ("skill-challenge", "Skill challenges", "Gather d20 successes before three failures."),
    ("weekly-craft", "Weekly d20 crafting", "One check a week works off the price of the item."),
    ("plan-quest", "A d100 plan quest", "Put d100s on a project each turn until it is paid for."),
    ("shrinking-pool", "A shrinking pool", "Count hits with one die fewer each time; ones glitch."),
    ("lab-seasons", "Seasons in the laboratory", "No dice: each season adds what you can spare."),
    ("forge", "The forge", "Daily checks toward a hidden total, with flaws and masterworks."),
)
STARTERS = {name: Starter(name, title, summary) for name, title, summary in _ALL}


def starter(name: str) -> SystemFile:
    """A starter, by its name or its title."""
    titles = {one.title: one.name for one in STARTERS.values()}
    name = titles[title] if (title := match(name, titles)) else pick(name, STARTERS, "starter")
    return system_from_text(STARTERS[name].text)
