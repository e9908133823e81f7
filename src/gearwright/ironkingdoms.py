"""The Iron Kingdoms house rules."""

from gearwright.systems.ironkingdoms.appraisal import Appraise
from gearwright.systems.ironkingdoms.defense import Defense
from gearwright.systems.ironkingdoms.duel import Duel
from gearwright.systems.ironkingdoms.feats import Feats
from gearwright.systems.ironkingdoms.matrices import Matrix
from gearwright.systems.ironkingdoms.overwatch import Overwatch, Volley
from gearwright.systems.ironkingdoms.shootout import Shootout
from gearwright.systems.ironkingdoms.shots import Shot
from gearwright.systems.ironkingdoms.tactics import Tactics
from gearwright.systems.ironkingdoms.wardrobe import Armor
from gearwright.systems.ironkingdoms.weapons import Proficiency

__all__ = [
    "Appraise",
    "Armor",
    "Defense",
    "Duel",
    "Feats",
    "Matrix",
    "Overwatch",
    "Proficiency",
    "Shootout",
    "Shot",
    "Tactics",
    "Volley",
]
