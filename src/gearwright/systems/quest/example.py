"""The example campaign: a flintlock, finished and crafted, and a steam boiler under way."""

from typing import Any

from gearwright.core.system import Example


def play(campaign: Any) -> None:
    steady = {
        "trait.Steady hands": "+1, for crafting",
        "trait.Inspiration": "+2, 3 uses, on request",
    }
    campaign.add_character("Greta", {"body": 2, "mind": 3, "soul": 2, "engineering": 5, **steady})
    marked = {"trait.Dwarf-taught": "+1, for inventing, hidden"}
    campaign.add_character("Otto", {"body": 4, "mind": 2, "soul": 3, "engineering": 4, **marked})
    engineering = {"using": "mind,engineering"}

    campaign.turn("Spring")
    campaign.start(
        "invention", "Flintlock", by="Greta", like="flintlock", difficulty=2, **engineering
    )
    for seed in range(1, 100):
        if campaign.work("Flintlock", seed=seed).outcome == "invented":
            break
    campaign.command("word", project="Flintlock", boon="Never misfires in the rain")
    campaign.command("accident", project="Flintlock", penalty="The stock is badly scorched")

    campaign.turn("Summer")
    campaign.roll("craft", by="Greta", item="Flintlock", seed=21, **engineering)
    campaign.command("award", by="Greta", stat="engineering", experience=3)
    campaign.start("invention", "Boiler", by="Otto", tier=3, difficulty=2, **engineering)
    campaign.start(
        "invention", "Powder mill", by="Otto", tier=2, difficulty=2, secret=True, **engineering
    )
    campaign.work("Boiler", seed=22)

    campaign.turn("Autumn")
    # The rules give no prices: these are this table's own.
    campaign.add_stock("Gold", 120, income=15)
    campaign.add_stock("Iron", 30)
    for name in ("Greta", "Otto"):
        campaign.add_stock("Actions", owner=name, refill=4)
    campaign.roll("craft", by="Greta", item="Flintlock", seed=23, **engineering)
    campaign.work("Boiler", seed=24, modifiers=["Leaking roof=-1"], note="It rains all month.")
    campaign.set("Boiler", {"roll_cost.Gold": 5})


EXAMPLE = Example("Blessed Steam", play)
