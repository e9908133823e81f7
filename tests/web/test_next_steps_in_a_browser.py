"""The taps that the common path takes on a phone, and axe on the screens that offer it."""

import pytest

PHONE = 390


@pytest.mark.parametrize(("who", "scheme"), [("master", "light"), ("Greta", "dark")])
def test_two_taps_craft_a_known_design_and_one_does_it_again(
    workshop, open_page, axe_faults, who, scheme
):
    campaign = workshop.campaign()
    page = open_page(who, "/campaigns/quest", width=PHONE, scheme=scheme)
    before = campaign.version

    def tap(target):
        with page.expect_navigation():
            target.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        return [entry.heading for entry in campaign.log().events[before:]]

    assert tap(page.locator("#kind-design").get_by_role("link", name="Flintlock")) == []
    assert not axe_faults(page)
    assert tap(page.get_by_role("button", name="Craft it")) == ["Craft, by Greta"]
    assert tap(page.get_by_role("button", name="Craft again")) == ["Craft, by Greta"] * 2
    assert not axe_faults(page)


def test_axe_passes_the_other_next_steps(workshop, open_page, axe_faults):
    quest, duels = workshop.campaign(), workshop.campaign("ironkingdoms")
    quest.roll("craft", by="Greta", item="Flintlock", using="mind", seed=21, secret=True)
    quest.set("Boiler", {"roll_cost.Gold": 500})
    duels.work("An affair of honour", yields="Renald")
    page = open_page(width=PHONE)
    for address in (
        "/campaigns/quest",
        "/campaigns/quest/show?name=Greta",
        "/campaigns/ironkingdoms/builders/duel?name=An+affair+of+honour",
        "/lab/quest/invention?lab.ask=rulings",
    ):
        page.goto(address)
        assert page.locator(".offer, .obstacle, #players-copy").count()
        assert not axe_faults(page)
