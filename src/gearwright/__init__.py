"""Gearwright: the inventor's workshop for tabletop role-playing games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gearwright import atwc, ironkingdoms, nwod, quest, reign
    from gearwright.commands.campaign import Campaign
    from gearwright.core.errors import BadInput, CampaignError, GearwrightError, NotAllowed
    from gearwright.engine.roll import Roll
    from gearwright.lab.advising import advise
    from gearwright.lab.comparing import compare
    from gearwright.lab.solving import solve
    from gearwright.lab.strategies import strategy
    from gearwright.lab.sweeping import sweep
    from gearwright.publish.charts import plot
    from gearwright.systems.files import system_file

__all__ = [
    "BadInput",
    "Campaign",
    "CampaignError",
    "GearwrightError",
    "NotAllowed",
    "Roll",
    "advise",
    "atwc",
    "compare",
    "ironkingdoms",
    "nwod",
    "plot",
    "quest",
    "reign",
    "solve",
    "strategy",
    "sweep",
    "system_file",
]

# Names load on first use, so that a command pays only for the system that it runs.
_HOMES = {
    "BadInput": "core.errors",
    "Campaign": "commands.campaign",
    "CampaignError": "core.errors",
    "GearwrightError": "core.errors",
    "NotAllowed": "core.errors",
    "Roll": "engine.roll",
    "advise": "lab.advising",
    "compare": "lab.comparing",
    "plot": "publish.charts",
    "solve": "lab.solving",
    "strategy": "lab.strategies",
    "sweep": "lab.sweeping",
    "system_file": "systems.files",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'gearwright' has no attribute {name!r}")
    if name in _HOMES:
        globals()[name] = getattr(import_module(f"gearwright.{_HOMES[name]}"), name)
        return globals()[name]
    return import_module(f"gearwright.{name}")


def __dir__() -> list[str]:
    return list(__all__)
