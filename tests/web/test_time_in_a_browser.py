import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_two_players_build_one_machine_against_the_clock(workshop, open_page):
    campaign = workshop.campaign("nwod", example=False)
    campaign.add_character("Ada", {"composure": 2, "crafts": "3 (Gunsmithing)"})
    campaign.add_character("Tom", {"intelligence": 3, "crafts": "4 (Engines)", "science": 3})
    campaign.start("craft", "Musket", by="Ada", like="musket", size=3, begins="9am", due="dusk")
    parts = "Frame: reproduction, simple, size 4; Boiler: invention, simple, size 1, by Tom"
    inputs = {"components": parts, "begins": "9am", "due": "2 days"}
    sent = {"name": "Wagon", "by": "Ada", "inputs": inputs}
    api, start = workshop.client(), "/api/v1/campaigns/nwod/rules/machine/start"
    assert api.post(start, json=sent).json()["problems"][0]["field"] == "hours_a_day"
    inputs["hours_a_day"] = 9
    assert api.post(start, json=sent).status_code == 200

    master = open_page("master", "/campaigns/nwod/show?kind=project&name=Wagon")
    expect(master.locator("main")).to_contain_text("end of day 2, after Musket", timeout=30_000)
    phone = open_page("Tom", "/campaigns/nwod", width=390)
    with phone.expect_navigation():
        phone.get_by_role("button", name="Work on it: Wagon").click()
    rolled = campaign.entry(campaign.version)
    assert (rolled.by, {one["name"]: one["rolls"] for one in rolled.components}) == (
        "Tom",
        {"Frame": 0, "Boiler": 1},
    )
    expect(master.locator("main")).to_contain_text("It is 13:00, 14 hours of work before")
