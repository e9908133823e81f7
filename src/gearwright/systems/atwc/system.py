"""The list of this system's rules, records, actions and commands."""

from gearwright.core.system import System
from gearwright.systems.atwc.actions import AttemptAction, RatingAction, Who
from gearwright.systems.atwc.attempt import Attempt
from gearwright.systems.atwc.device import Device
from gearwright.systems.atwc.example import EXAMPLE
from gearwright.systems.atwc.game import GAME
from gearwright.systems.atwc.tech import Rating, Sheet

SYSTEM = System(
    game=GAME,
    rules=(Rating, Attempt),
    records=(Sheet, Device),
    example=EXAMPLE,
    actions=(RatingAction, AttemptAction),
    commands=(Who,),
)
