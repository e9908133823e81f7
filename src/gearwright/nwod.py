"""The rules of fantastic science for the new World of Darkness."""

from gearwright.systems.nwod.check import Check
from gearwright.systems.nwod.craft import Craft
from gearwright.systems.nwod.machine import Machine

__all__ = ["Check", "Craft", "Machine"]
