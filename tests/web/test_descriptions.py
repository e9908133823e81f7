import pytest

from gearwright.publish.formats import render
from gearwright.systems import SYSTEMS

WORDS = "Smells of lamp oil"


@pytest.mark.parametrize("system", [*SYSTEMS, "clocks"])
def test_a_sheets_description_reaches_players_everywhere(workshop, system):
    campaign = workshop.campaign(system)
    name, at = campaign.players.names("character")[0], f"/campaigns/{system}"
    thing = {"kind": "character", "name": name}
    assert 'name="description"' in workshop.client().get(f"{at}/edit", params=thing).text
    campaign.set(name, {"description": WORDS})
    assert WORDS in workshop.client("reader").get(f"{at}/show", params=thing).text
    card = campaign.players.show(name)
    assert card.to_json()["description"] == WORDS
    assert all(WORDS in render(card, one) for one in ("bbcode", "markdown", "discord"))
    assert WORDS.encode() in campaign.export_table("character")
