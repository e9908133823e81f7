"""The example campaign: a matrix design, an ambush, and a duel under way."""

from typing import Any

from gearwright.core.system import Example


def play(campaign: Any) -> None:
    # The rules give no weapon statistics: these are this table's own.
    pistol = {"damage": "2d6", "threat": 19, "multiplier": 3, "increment": 40}
    campaign.add("weapon", "Duelling pistol", pistol)
    campaign.add("weapon", "Long rifle", pistol | {"damage": "2d8", "increment": 160})
    campaign.add_character(
        "Renald",
        {
            "levels": "fighter 6",
            "hp": 44,
            "dex": 15,
            "int": 13,
            "wis": 12,
            "feats": "Dodge, Combat Expertise, Weapon Focus (longsword), Weapon Focus (pistol)",
            "intimidate": 6,
            "tactics": 5,
            "armor": "Armoured Greatcoat",
            "weapons": "Duelling pistol, Long rifle",
        },
    )
    campaign.add_character(
        "Odile",
        {
            "levels": "arcane mechanik 5",
            "hp": 18,
            "int": 17,
            "mechanika": 8,
            "armor": "Armoured Apron",
        },
    )
    campaign.add_character(
        "Sherron",
        {
            "levels": "rogue 5, fighter 2",
            "hp": 38,
            "dex": 18,
            "cha": 16,
            "feats": "Quickdraw, Improved Initiative, Point Blank Shot",
            "bluff": 8,
            "armor": "Greatcoat",
            "weapons": "Duelling pistol",
            "hidden": True,
        },
    )

    campaign.turn("The workshop")
    plates = ["Optical Orb", "Discriminator", "Vocalizer"]
    campaign.roll("matrix", by="Odile", count=2, plates=plates, save="Doorkeeper")

    campaign.turn("The docks")
    campaign.roll("tactics", by="Renald", use="ambush", target_int=1, seed=5)
    campaign.roll("shot", by="Renald", weapon="Long rifle", ac=14, range=90, cover="light", seed=2)

    campaign.turn("Dawn")
    campaign.start("duel", "An affair of honour", by="Renald", opponent="Sherron", holstered=True)
    campaign.work("An affair of honour", dice=[11, 12, 9, 4], note="Will Renald stand or yield?")
    campaign.add_stock("Gold", 250, income=-10)
    campaign.add_stock("Charges", 12, owner="Renald")


EXAMPLE = Example("Five Fingers", play)
