"""The example campaign: two robots, a broken watch and an unfamiliar orrery."""

from typing import Any

from gearwright.core.system import Example


def play(campaign: Any) -> None:
    campaign.add_character("Adilet", {"intelligence": 14})
    campaign.add_character("Jyrgal", {"tech": 3})
    campaign.add_character("Taalay", {"intelligence": 10})
    campaign.add(
        "device", "Taalay's watch", {"model": "Pocket watch", "broken": True}, owner="Taalay"
    )

    campaign.turn("The wilderness")
    campaign.add("device", "Tick", {"model": "Little robot", "unfamiliar": True})
    campaign.add("device", "Tock", {"model": "Little robot", "broken": True})
    campaign.roll("attempt", by="Jyrgal", device="Tick", task="operate", dice=[2])
    campaign.roll("attempt", by="Adilet", device="Tick", task="operate", dice=[6])
    campaign.roll("attempt", by="Jyrgal", device="Tock", task="repair", dice=[5])
    campaign.roll("attempt", by="Jyrgal", device="Tock", task="operate")

    campaign.turn("The ruined observatory")
    campaign.roll("attempt", by="Taalay", device="Taalay's watch", task="repair", dice=[2])
    campaign.add("device", "Orrery", {"ratings": "O 1, M 2, R 3, C 5", "unfamiliar": True})
    sentry = {"ratings": "OM 3, R 4, C 6", "unfamiliar": True, "description": "Under the floor."}
    campaign.add("device", "Brass sentry", sentry, secret=True)
    campaign.roll("attempt", by="Adilet", device="Orrery", task="operate", dice=[3])
    campaign.add_stock("Rations", 12, income=-3)


EXAMPLE = Example("Two Little Robots", play)
