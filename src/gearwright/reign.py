"""The rules of clockworking for Reign."""

from gearwright.systems.reign.building import Build
from gearwright.systems.reign.checks import Check
from gearwright.systems.reign.designing import Design

__all__ = ["Build", "Check", "Design"]
