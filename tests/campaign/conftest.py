import pytest


@pytest.fixture
def game(new_campaign):
    campaign = new_campaign("quest")
    campaign.add_character("Greta", {"mind": 3})
    campaign.add("design", "Pump", {"difficulty": 2})
    campaign.start("invention", "Glider", tier=1, difficulty=1, by="Greta", using="mind")
    return campaign
