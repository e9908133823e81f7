import re

import pytest

AT = "/campaigns/quest"


@pytest.mark.browser
def test_a_player_rolls_several_times_with_one_tap(workshop, open_page, axe_faults):
    campaign = workshop.campaign()
    campaign.set("Boiler", {"target": 60})
    since = campaign.version
    page = open_page("Otto", f"{AT}/show?kind=project&name=Boiler", width=390)
    page.get_by_role("button", name="Roll up to").click()
    page.wait_for_url(re.compile("/series$"))
    assert campaign.version == since + 5
    assert page.locator("#summary").inner_text().startswith("5 rolls made.")
    assert page.locator("#rolls li[id^=event]").count() == 5
    assert not page.get_by_role("button", name="Undo them all").count()
    assert not axe_faults(page)


@pytest.mark.browser
def test_a_shortfall_is_told_and_the_game_master_can_undo_them_all(workshop, open_page):
    campaign = workshop.campaign()
    campaign.set("Gold", {"amount": 12})
    page = open_page("master", f"{AT}/show?kind=project&name=Boiler")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Roll up to").click()
    assert "want of stock" in page.locator("#summary").inner_text()
    page.get_by_role("button", name="Undo them all").click()
    page.wait_for_url(re.compile("/log/"))
    assert campaign.show("Gold").amount == 12


def test_the_api_gives_every_roll_and_why_it_stopped(workshop):
    workshop.campaign()
    client, headers = workshop.client(None), {"Authorization": f"Bearer {workshop.token('Otto')}"}
    sent = {"project": "Boiler", "times": 2}
    answer = client.post(f"/api/v1{AT}/work", json=sent, headers=headers).json()
    assert (answer["stopped"], len(answer["series"])) == ("times", 2)
    assert answer["event"] == answer["series"][-1]["event"]


@pytest.mark.parametrize("who", ["master", "Otto", "reader"])
def test_rolls_that_finish_the_project_lead_to_its_next_steps(workshop, who):
    campaign = workshop.campaign()
    series = campaign.work("Boiler", times=20, seed=1)
    assert campaign.show("Boiler").outcome == "invented"
    event = series.event if who == "master" else campaign.players.version
    page = workshop.client(who).get(f"{AT}/log/{event}/series")
    assert page.status_code == 200
    assert ('class="onward"' in page.text) == (who != "reader")
