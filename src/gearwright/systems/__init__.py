"""The systems. Each is loaded only when it is asked for, so that a command starts quickly."""

from importlib import import_module
from typing import NamedTuple

from gearwright.core.names import match, pick
from gearwright.core.system import System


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


def load(name: str) -> System:
    alias = match(name, ALIASES)
    name = ALIASES[alias] if alias else pick(name, SYSTEMS, "system", "system")
    system: System = import_module(f"{__name__}.{name}.system").SYSTEM
    return system
