"""The example campaign: a gunsmith's musket and breech-loader, and a steam wagon under way."""

from typing import Any

from gearwright.core.system import Example


def play(campaign: Any) -> None:
    smith = {"crafts": "5 (Gunsmithing, Engines)", "science": "4 (Ballistics)", "willpower": 6}
    campaign.add_character("Ada", {"intelligence": 4, "composure": 3, "resolve": 3, **smith})
    hand = {"crafts": "2 (Gunsmithing)", "science": 1, "willpower": 4}
    campaign.add_character("Tom", {"intelligence": 2, "composure": 3, "resolve": 2, **hand})
    guns = {"by": "Ada", "speciality": "Gunsmithing"}

    campaign.turn("The commission")
    campaign.roll("craft", item="Musket", size=3, quantity=2, assistants=["Tom"], seed=1, **guns)
    rifle = {"like": "breech-loading rifle", "complexity": "elaborate", "size": 3}
    campaign.start("craft", "Breech-loader", sample=True, texts=True, **rifle, **guns)
    for seed in range(2, 12):
        if campaign.work("Breech-loader", seed=seed).outcome != "unfinished":
            break

    campaign.turn("The siege")
    clock = {"begins": "9am", "due": "dawn", "workshop": "improvised"}
    campaign.start("craft", "Rifle for the watch", item="Breech-loader", **clock, **guns)
    campaign.work("Rifle for the watch", seed=25, modifiers=["Shelling=-2"])
    wagon = ["Steam engine: invention, size 8", "Wheels: reproduction, composite, size 4, x4"]
    campaign.start(
        "machine",
        "Steam wagon",
        by="Ada",
        components=wagon,
        speciality="Engines",
        assistants=["Tom"],
    )
    campaign.work("Steam wagon", seed=31, willpower=True, note="The boiler holds, just.")
    repeater = {"like": "automatic rifle", "complexity": "advanced", "size": 3}
    campaign.start("craft", "Automatic rifle", secret=True, **repeater, **guns)

    # The rules give no prices: these are this table's own.
    campaign.add_stock("Coal", 60, income=-5)
    campaign.set("Steam wagon", {"roll_cost.Coal": 2})


EXAMPLE = Example("Powder and Brass", play)
