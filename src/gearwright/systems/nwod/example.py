"""The example campaign: a gunsmith's musket and breech-loader, and a steam wagon under way."""

from typing import Any

from gearwright.core.system import Example


def play(campaign: Any) -> None:
    smith = {"crafts": "5 (Gunsmithing, Engines)", "science": "4 (Ballistics)", "willpower": 6}
    campaign.add_character("Ada", {"intelligence": 4, "composure": 3, "resolve": 3, **smith})
    hand = {"crafts": "2 (Gunsmithing)", "science": 1, "willpower": 4}
    campaign.add_character("Tom", {"intelligence": 2, "composure": 3, "resolve": 2, **hand})


EXAMPLE = Example("Powder and Brass", play)
