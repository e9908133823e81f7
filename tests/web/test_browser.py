import re

import pytest
from playwright.sync_api import expect

from gearwright.systems import SYSTEMS

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

QUEST = "/campaigns/quest"
# A short piece of long work in each system that has any: its rule, and what to fill in.
PROJECTS = {
    "quest": ("invention", {"start": "Trial", "difficulty": "1", "tier": "1"}),
    "nwod": ("craft", {"start": "Trial", "item": "Breech-loader"}),
    "reign": ("build", {"design": "Alarm"}),
    "ironkingdoms": ("duel", {"start": "Trial", "opponent": "Sherron"}),
}


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


@pytest.mark.parametrize("system", PROJECTS)
def test_a_project_is_played_to_its_end_while_another_browser_follows(workshop, open_page, system):
    campaign, (rule, inputs) = workshop.campaign(system), PROJECTS[system]
    if rule == "duel":
        for duellist in ("Renald", "Sherron"):
            campaign.set(duellist, {"hp": 1})
    reader = open_page("reader", width=390)
    page = open_page("master", f"/campaigns/{system}/act/rule/{rule}")
    for name, value in inputs.items():
        if (choice := page.locator(f"[type=radio][name={name}][value='{value}']")).count():
            choice.check()
        else:
            page.locator(f"[name={name}]").fill(value)
    if "start" not in inputs:
        page.get_by_text("More options").click()
        page.locator("[name=start]").fill("Trial")
    expect(page.locator("#preview .tag").first).to_have_text("forecast")
    press(page, "Start the project")
    expect(reader.locator("#projects")).to_contain_text("Trial")
    onward = "#arena button.primary" if rule == "duel" else "button:has-text('Work on it')"
    while not campaign.show("Trial", kind="project").outcome:
        with page.expect_navigation():
            page.locator(onward).click()
        expect(page.locator("#step-1" if rule == "duel" else "#roll")).to_be_visible()
    expect(page.locator(onward)).to_have_count(0)
    expect(reader.locator("#kind-project")).to_contain_text("Trial")
    expect(reader.locator("#projects")).not_to_contain_text("Trial")


def test_a_device_is_repaired_with_a_real_die_while_another_browser_follows(workshop, open_page):
    workshop.campaign("atwc").set("Tock", {"broken": True, "ratings": "OM 1, R 2, C 4"})
    reader = open_page("reader")
    tock = reader.locator(".tile", has_text="Tock")
    expect(tock).to_contain_text("broken")
    page = open_page("Adilet", "/campaigns/atwc/act/rule/attempt", own_dice=True)
    page.get_by_role("radio", name="Tock (broken)").check()
    page.get_by_role("radio", name="Repair").check()
    page.get_by_text("Real dice, or a seed").click()
    press(page, "Tell me which dice to roll")
    page.get_by_label("Roll 1d6").fill("6")
    page.keyboard.press("Enter")
    expect(page.locator("#roll").get_by_role("img", name="6 on a d6")).to_be_visible()
    expect(tock).to_contain_text("working")


def tab_to(page, words):
    """Press Tab until the focus is on a control that has those words."""
    named = "e => e.name + (e.labels?.[0] ?? e).textContent + e.ariaLabel"
    for _ in range(60):
        page.keyboard.press("Tab")
        if words in page.evaluate(f"({named})(document.activeElement)"):
            return
    raise AssertionError(f"The keyboard cannot reach {words}.")


def test_a_newcomer_rolls_a_project_with_the_keyboard_alone(open_page):
    page = open_page()
    steps = [
        {"Name": "Hot Air"},
        {"name": "Ada", "Mind": "3", "skill:name": "Clockwork", "skill:value": "4"},
        {"start": "Pump", "Difficulty": "2", "Tier": "1"},
        {"Work on it": ""},
    ]
    for step in steps:
        for words, typed in step.items():
            tab_to(page, words)
            page.keyboard.type(typed)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.locator("#roll .die")).to_have_count(7)


def test_the_command_line_updates_a_page_without_losing_what_is_typed(workshop, open_page, run):
    campaign = workshop.campaign()
    page = open_page("master", f"{QUEST}/show?kind=project&name=Boiler")
    boon = page.get_by_label("Boon 1")
    boon.fill("It whist")
    assert (
        run("work Boiler --dice 6,6,6,6,1,1,1 --note Elsewhere --campaign", campaign.path).status
        == 0
    )
    expect(page.locator("#history")).to_contain_text("Elsewhere")
    page.keyboard.type("les")
    expect(boon).to_have_value("It whistles")
    press(page, "Save the words")
    expect(page.get_by_role("alert")).to_contain_text("Boiler has changed")
    press(page, "Save")
    assert campaign.show("Boiler").entries["boon.1"] == "It whistles"


def test_the_deadline_moves_and_a_double_tap_rolls_once(workshop, open_page):
    campaign = workshop.campaign()
    page = open_page("master", f"{QUEST}/show?kind=project&name=Boiler")
    page.get_by_label("Move the deadline").press("ArrowRight")
    forecast = campaign.show("Boiler", within=14).forecasts[0].forecast
    expect(page.locator("#by-then")).to_have_text(f"{forecast.within:.1%} within 14 actions")
    expect(page).to_have_url(re.compile("within=14"))
    before = campaign.version
    with page.expect_navigation():
        page.get_by_role("button", name="Work on it").evaluate("b => { b.click(); b.click(); }")
    assert campaign.version == before + 1


def test_the_master_die_is_chosen_by_a_tap(workshop, open_page):
    campaign = workshop.campaign("reign")
    campaign.roll("check", by="Zov", pool=4, master_die=True, dice="3,3,9,5")
    page = open_page("Zov", f"/campaigns/reign/log/{campaign.players.version}", width=390)
    press(page, "2x9")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("2x9")


def test_a_revoked_page_says_that_it_has_stopped(workshop, open_page):
    campaign = workshop.campaign()
    page = open_page("reader")
    workshop.site.links.issue(campaign)
    expect(page.locator("#notice")).to_contain_text("no longer updates")


SCREENS = {
    "quest": [
        "", "/show?name=Boiler", "/log", "/log/26", "/do/amend?event=26", "/act",
        "/do/work?project=Boiler",
        "/act/rule/invention?using=mind&difficulty=2&tier=1", "/things", "/links", "/do/turn",
        "/manage?kind=project&name=Boiler", "/add/character", "/nowhere",
    ],
    "ironkingdoms": ["/show?name=Renald", "/edit?kind=character&name=Renald", "/rules"],
}  # fmt: skip


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1280, "light")])
def test_every_screen_passes_axe_and_fits(workshop, open_page, axe_faults, width, scheme):
    for system in SYSTEMS:
        workshop.campaign(system)
    page, faults = open_page(width=width, scheme=scheme), []
    addresses = [f"/campaigns/{system}{path}" for system, own in SCREENS.items() for path in own]
    for address in ["/", "/as-player/quest/show?name=Boiler", *addresses]:
        page.goto(address)
        expect(page.locator("[data-pending]")).to_have_count(0)
        faults += axe_faults(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
    assert faults == []
