"""The systems. Each is loaded only when it is asked for, so that a command starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gearwright.core.names import match, pick
from gearwright.core.rule import Rule

if TYPE_CHECKING:
    from os import PathLike

    from gearwright.core.system import System
    from gearwright.systems.files import SystemFile

    SystemSource: TypeAlias = str | PathLike[str] | SystemFile


class Listing(NamedTuple):
    summary: str
    aliases: tuple[str, ...] = ()


SYSTEMS = {
    "quest": Listing("The engineering forum quest: pools of d6s."),
    "atwc": Listing("Clockwork technology in Against the Wicked City."),
    "nwod": Listing("Fantastic science for the new World of Darkness."),
    "reign": Listing("Clockworking for Reign and the One-Roll Engine."),
    "ironkingdoms": Listing("Mechanika, firearms and duels for the d20 Iron Kingdoms.", ("ik",)),
}
ALIASES = {alias: name for name, listing in SYSTEMS.items() for alias in listing.aliases}
# The module of each rule with dice, so that a roll outside a campaign can load that one alone.
_RULE_MODULES = {
    "quest": {
        "check": "checks",
        "contest": "checks",
        "craft": "crafting",
        "practice": "crafting",
        "invention": "inventing",
    },
    "atwc": {"attempt": "attempt"},
    "nwod": {"check": "check", "craft": "craft", "machine": "machine"},
    "reign": {"check": "checks", "build": "building"},
    "ironkingdoms": {
        "shot": "shots",
        "volley": "overwatch",
        "appraise": "appraisal",
        "duel": "duel",
        "shootout": "shootout",
        "tactics": "tactics",
    },
}
# System files that come with the package, in files/starters/.
STARTERS = {
    "clocks": Listing("Roll a few d6s, keep the best, and fill the segments of a clock."),
    "skill-challenge": Listing("Gather d20 successes before three failures."),
    "weekly-craft": Listing("One check a week works off the price of the item."),
    "plan-quest": Listing("Put d100s on a project each turn until it is paid for."),
    "shrinking-pool": Listing("Count hits with one die fewer each time; ones glitch."),
    "lab-seasons": Listing("No dice: each season adds what you can spare."),
    "forge": Listing("Daily checks toward a hidden total, with flaws and masterworks."),
}


def load(name: str) -> "System":
    """A built-in system or a starter. This never opens a path, so a visitor may give the name."""
    alias = match(name, ALIASES)
    name = ALIASES[alias] if alias else pick(name, SYSTEMS | STARTERS, "system", "system")
    if name in STARTERS:
        from gearwright.systems.files import starter
        from gearwright.systems.files.playable import playable

        return playable(starter(name), name)
    system: System = import_module(f"{__name__}.{name}.system").SYSTEM
    return system


def load_rule(system: str, command: str) -> type[Rule] | None:
    """One rule without its system's sheets and actions, if it is listed as one that loads so."""
    if (module := _RULE_MODULES.get(system, {}).get(command)) is None:
        return None
    found = vars(import_module(f"{__name__}.{system}.{module}")).values()
    rules = (one for one in found if isinstance(one, type) and issubclass(one, Rule))
    return next(rule for rule in rules if vars(rule).get("command") == command)


def own_system(content: str | bytes) -> "System":
    """The system that a file's contents define. This never opens a path either."""
    from gearwright.systems.files import system_from_text
    from gearwright.systems.files.playable import playable

    return playable(system_from_text(content))


def is_file_name(word: str) -> bool:
    return word.casefold().endswith(".toml")


def system_from(source: "SystemSource") -> "System":
    """A system from its name, a system file, or the path or text of one."""
    if isinstance(source, str) and not is_file_name(source) and "\n" not in source:
        return load(source)
    from gearwright.systems.files import SystemFile, system_file
    from gearwright.systems.files.playable import playable

    return playable(source if isinstance(source, SystemFile) else system_file(source))
