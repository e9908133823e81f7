"""The example campaign: Zov's polisher and lock, a trapmaker's alarm, and a sentry under way."""

from typing import Any

from gearwright.core.system import Example


def play(campaign: Any) -> None:
    campaign.add_character("Zov", {"knowledge": 4, "mechanics": "4+MD"})
    trapmaker = {"knowledge": 3, "trapmaker": 2, "trapmaker_limit": 5}
    campaign.add_character("Mirra", trapmaker | {"coordination": 4, "lockpicking": "3+ED"})
    campaign.add("design", "Polisher", {"description": "Buffs any gem until it shines"})
    campaign.add("design", "Lock", {"armor": 4, "description": "Opens only to its own key"})
    campaign.add("design", "Alarm", {"hp": 2, "armor": 1, "description": "Rings when moved"})
    sentry = {"movement": 15, "hp": 4, "armor": 1, "skills": 2, "weapons": 1, "attributes": 2}
    campaign.add("design", "Sentry", sentry | {"size": "human"})

    campaign.turn("First week")
    campaign.roll("build", by="Zov", design="Polisher", dice="8,5,4,4,3,3,3,1")
    campaign.command("routine", design="Polisher")
    campaign.roll("build", by="Zov", design="Polisher", dice="10,7,6,6,5,4,3,2")
    campaign.start("build", "Door alarm", by="Mirra", design="Alarm")
    campaign.work("Door alarm", dice="7,7,4,2,1")
    campaign.work("Door alarm", dice="10,8,5,3,2", note="A spring flies out of the window.")

    campaign.turn("Second week")
    campaign.command("routine", by="Zov", design="Lock")
    campaign.roll("build", by="Zov", design="Lock", dice="9,8,6,4,3,3,2,1")
    campaign.roll("check", by="Mirra", using="coordination,lockpicking", device="Lock", seed=31)
    campaign.start("build", "Clockwork spider", by="Mirra", complexity=5, secret=True)

    campaign.turn("Third week")
    campaign.start("build", "Harbour sentry", by="Zov", design="Sentry")
    campaign.work("Harbour sentry", seed=32)
    campaign.work("Harbour sentry", seed=33, modifiers=["Poor light=-2"])

    # The rules give no prices: these are this table's own.
    campaign.add_stock("Brass", 40, income=5)
    campaign.set("Harbour sentry", {"roll_cost.Brass": 1})


EXAMPLE = Example("The Clockworks of Freeport", play)
