"""The list of this system's rules, records, actions and commands."""

from gearwright.core.system import System
from gearwright.systems.quest import actions, commands
from gearwright.systems.quest.advancement import Advance
from gearwright.systems.quest.checks import Check, Contest
from gearwright.systems.quest.crafting import Craft, Practice
from gearwright.systems.quest.example import EXAMPLE
from gearwright.systems.quest.game import GAME
from gearwright.systems.quest.inventing import Invention
from gearwright.systems.quest.project import InventionProject, NextAction
from gearwright.systems.quest.sheet import Sheet
from gearwright.systems.quest.things import Design, Item

SYSTEM = System(
    game=GAME,
    rules=(Check, Contest, Craft, Practice, Invention, Advance),
    records=(Sheet, InventionProject, Design, Item),
    example=EXAMPLE,
    actions=(
        actions.CheckAction,
        actions.ContestAction,
        actions.CraftAction,
        actions.PracticeAction,
        actions.InventionAction,
        actions.AdvanceAction,
    ),
    commands=(commands.Award, commands.Lower, commands.Word, commands.Accident),
    project_turn=NextAction,
)
