"""The list of this system's rules, records, actions and commands."""

from gearwright.core.system import System
from gearwright.systems.nwod import actions
from gearwright.systems.nwod.check import Check
from gearwright.systems.nwod.craft import Craft
from gearwright.systems.nwod.example import EXAMPLE
from gearwright.systems.nwod.game import GAME
from gearwright.systems.nwod.machine import Machine
from gearwright.systems.nwod.machine_project import MachineProject
from gearwright.systems.nwod.next_roll import NextRoll
from gearwright.systems.nwod.project import ItemProject
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.things import Design, Item

SYSTEM = System(
    game=GAME,
    rules=(Check, Craft, Machine),
    records=(Sheet, ItemProject, MachineProject, Design, Item),
    example=EXAMPLE,
    actions=(actions.CheckAction, actions.CraftAction, actions.MachineAction),
    commands=(actions.Rebuild,),
    project_turn=NextRoll,
)
