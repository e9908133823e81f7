"""The forms of a sheet, a shot and a duel."""

from gearwright.core.form_layout import START, WITHIN, Ask, Fold, FormLayout, other_characters
from gearwright.systems.ironkingdoms.duel import Duel
from gearwright.systems.ironkingdoms.sheet import Sheet
from gearwright.systems.ironkingdoms.shots import Shot
from gearwright.systems.ironkingdoms.tables import ABILITIES

_WEAPON = Ask("weapon", blank="The one in hand")

FORMS = (
    FormLayout(Sheet, ("levels", "hp", *ABILITIES, "armor", "feats", "skills", "weapons")),
    FormLayout(
        Shot,
        (
            Ask("target", options=other_characters, blank="Someone else"),
            Fold("Their AC", ("ac",), unless="target"),
            _WEAPON,
            "range",
            "cover",
            "modifiers",
        ),
    ),
    FormLayout(
        Duel,
        (
            START,
            Ask("opponent", options=other_characters, blank=None),
            WITHIN,
            "range",
            "judged",
            "holstered",
        ),
        (Fold("Weapons", (_WEAPON, Ask("opponent_weapon", blank="The one in hand"))),),
    ),
)
