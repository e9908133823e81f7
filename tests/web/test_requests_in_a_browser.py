import json
import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def test_a_player_proposes_an_invention_and_rolls_it_once_approved(workshop, open_page, axe_faults):
    campaign = workshop.campaign("quest")
    master = open_page("master", "/campaigns/quest")
    phone = open_page("Greta", "/campaigns/quest/act/rule/invention", width=390)
    expect(phone.locator("[name=tier]")).to_be_hidden()
    phone.locator("[name=start]").fill("Breech-loading rifle")
    expect(phone.locator("#preview")).to_contain_text("will wait for the game master")
    press(phone, "Start the project")
    expect(phone.locator("#requests")).to_contain_text("Waiting for the game master.")

    expect(master.locator("#requests")).to_contain_text("Greta asks to start Breech-loading rifle")
    assert axe_faults(master) == axe_faults(phone) == []
    press(master, "Fill in and approve", "link")
    master.locator("[name=tier]").fill("4")
    master.locator("[name=difficulty]").fill("2")
    press(master, "Approve")
    assert campaign.show("Breech-loading rifle").target == 25

    expect(phone.locator("#requests")).to_contain_text("Approved.")
    press(phone, "Work on it: Breech-loading rifle")
    expect(phone.locator("#roll")).to_contain_text("/???")
    assert len(campaign.entry(campaign.version).dice) == 8


def test_a_link_from_the_last_release_is_untrusted_until_a_tap(workshop, open_page):
    campaign = workshop.campaign("quest")
    phone = open_page("Otto", "/campaigns/quest/do/work?project=Boiler", width=390)
    file = workshop.site.campaigns.folder / "links.json"
    stored = json.loads(file.read_text())
    stored["links"] = [{k: v for k, v in one.items() if k != "trusted"} for one in stored["links"]]
    file.write_text(json.dumps(stored))

    def roll_with_luck():
        phone.goto("/campaigns/quest/do/work?project=Boiler")
        phone.locator("[name=modifiers]").fill("Luck=+1")
        press(phone, re.compile("^Roll"))
        return campaign.entry(campaign.version)

    assert roll_with_luck().kind == "request"
    press(phone, "Withdraw")
    press(open_page("master", "/campaigns/quest/links"), "Trust it")
    assert roll_with_luck().given == {"modifiers": "Luck=+1"}
