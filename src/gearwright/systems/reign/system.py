"""The list of this system's rules, records, actions and commands."""

from gearwright.core.system import System
from gearwright.systems.reign.actions import BuildAction, CheckAction, DesignAction
from gearwright.systems.reign.building import Build
from gearwright.systems.reign.checks import Check
from gearwright.systems.reign.commands import Describe, Routine
from gearwright.systems.reign.designing import Design
from gearwright.systems.reign.example import EXAMPLE
from gearwright.systems.reign.game import GAME
from gearwright.systems.reign.project import BuildProject, NextDay
from gearwright.systems.reign.sheet import Sheet
from gearwright.systems.reign.things import Device, SavedDesign

SYSTEM = System(
    game=GAME,
    rules=(Check, Design, Build),
    records=(Sheet, BuildProject, SavedDesign, Device),
    example=EXAMPLE,
    actions=(CheckAction, DesignAction, BuildAction),
    commands=(Routine, Describe),
    project_turn=NextDay,
)
