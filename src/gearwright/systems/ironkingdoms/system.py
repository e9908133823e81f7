"""The list of this system's rules, records, actions and commands."""

from gearwright.core.system import System
from gearwright.systems.ironkingdoms import actions
from gearwright.systems.ironkingdoms.appraisal import Appraise
from gearwright.systems.ironkingdoms.defense import Defense
from gearwright.systems.ironkingdoms.duel import Duel
from gearwright.systems.ironkingdoms.example import EXAMPLE
from gearwright.systems.ironkingdoms.feats import Feats
from gearwright.systems.ironkingdoms.game import GAME
from gearwright.systems.ironkingdoms.matrices import Matrix
from gearwright.systems.ironkingdoms.overwatch import Overwatch, Volley
from gearwright.systems.ironkingdoms.project import DuelAction, DuelProject, NextStep
from gearwright.systems.ironkingdoms.sheet import Sheet
from gearwright.systems.ironkingdoms.shootout import Shootout
from gearwright.systems.ironkingdoms.shots import Shot
from gearwright.systems.ironkingdoms.tactics import Tactics
from gearwright.systems.ironkingdoms.things import Design, SavedWeapon
from gearwright.systems.ironkingdoms.wardrobe import Armor
from gearwright.systems.ironkingdoms.weapons import Proficiency

SYSTEM = System(
    game=GAME,
    rules=(
        Matrix,
        Defense,
        Armor,
        Proficiency,
        Feats,
        Shot,
        Overwatch,
        Volley,
        Appraise,
        Duel,
        Shootout,
        Tactics,
    ),
    records=(Sheet, DuelProject, Design, SavedWeapon),
    example=EXAMPLE,
    actions=(
        actions.MatrixAction,
        actions.DefenseAction,
        actions.ArmorAction,
        actions.ProficiencyAction,
        actions.FeatsAction,
        actions.ShotAction,
        actions.OverwatchAction,
        actions.VolleyAction,
        actions.AppraiseAction,
        DuelAction,
        actions.TacticsAction,
    ),
    project_turn=NextStep,
)
