"""The rules of the engineering forum quest."""

from gearwright.systems.quest.advancement import Advance
from gearwright.systems.quest.checks import Check, Contest
from gearwright.systems.quest.crafting import Craft, Practice
from gearwright.systems.quest.inventing import Invention

__all__ = ["Advance", "Check", "Contest", "Craft", "Invention", "Practice"]
