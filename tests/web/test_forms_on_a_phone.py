"""The way to a first roll is short, and a phone's first screen holds what matters."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

MOST_TAPS = 12
# After the system is chosen. A step is one tap: on a button, on a choice, or in a box to type.
START, ADD, ROLL = "Start", "Add, and start a project", "Start and roll"
FIRST_ROLLS = {
    "quest": [
        *(START, ("Name needed", "Ada"), ("Mind", "3"), ("Engineering", "4"), ADD),
        *(("Name", "Pump"), ("Difficulty", "2"), ("Tier", "1"), ROLL),
    ],
    "nwod": [
        *(START, ("Name needed", "Ada"), ("Composure", "3"), ("Crafts", "3")),
        *(("Crafts specialities", "Locks"), ADD, ("Name", "Padlock")),
        *("Reproduction", "Simple", ("Size", "1"), ROLL),
    ],
    "reign": [
        *(START, ("Name needed", "Zov"), ("Knowledge", "4"), ("Mechanics", "4"), ADD),
        *(("Design", "Crab"), ("Movement", "10"), ROLL),
    ],
    "atwc": [
        *(START, ("Name needed", "Dana"), ("Intelligence", "13"), "Add, and make a roll"),
        *(("Device", "pocket watch"), "Repair", "Roll"),
    ],
    "clocks": ["Start with it", ("Name needed", "Ada"), ADD, ("Name", "Still"), ROLL],
}


@pytest.mark.parametrize("system", FIRST_ROLLS)
def test_an_empty_workshop_is_a_few_taps_from_its_first_roll(open_page, system):
    page, steps = open_page(width=390), FIRST_ROLLS[system]
    page.locator(f"[name=system][value={system}]").click()
    for step in steps:
        if isinstance(step, tuple):
            page.get_by_role("textbox", name=step[0], exact=True).or_(
                page.get_by_role("combobox", name=step[0], exact=True)
            ).fill(step[1])
        elif (choice := page.get_by_role("radio", name=step, exact=True)).count():
            choice.click()
        else:
            with page.expect_navigation(url=lambda url, left=page.url: _path(url) != _path(left)):
                page.get_by_role("button", name=step, exact=True).click()
    expect(page.locator("#roll")).to_be_visible()
    assert 1 + len(steps) <= MOST_TAPS


def _path(address):
    return address.partition("?")[0]


# The buttons that the odds bar lies over at any point while the page is scrolled to its end.
COVERED = """() => {
  const bar = document.querySelector(".odds-bar, .readout"), covered = new Set();
  for (let top = 0; top < document.body.scrollHeight; top += 20) {
    scrollTo(0, top);
    const over = bar.getBoundingClientRect();
    for (const button of document.querySelectorAll("main button")) {
      const box = button.getBoundingClientRect();
      if (button.checkVisibility() && box.top < over.bottom && box.bottom > over.top) {
        covered.add(button.textContent);
      }
    }
  }
  return [...covered];
}"""
DEADLINES = {
    "/campaigns/quest/act/rule/invention": "within",
    "/campaigns/nwod/act/rule/craft": "due",
    "/campaigns/reign/act/rule/build": "within",
    "/calculators/nwod/craft": "due",
    "/lab/quest/invention?lab.ask=solve": "within",
}


def test_the_deadline_is_on_the_first_screen_and_the_odds_cover_no_button(
    workshop, open_page, axe_faults
):
    for system in ("quest", "nwod", "reign"):
        workshop.campaign(system)
    page = open_page(width=390)
    for address, deadline in DEADLINES.items():
        page.goto(address)
        box, tabs = page.locator(f"[name={deadline}]").bounding_box(), 60
        assert box["y"] + box["height"] <= page.viewport_size["height"] - tabs, address
        assert page.evaluate(COVERED) == [], address
    for builder in ("clockwork", "matrix"):
        page.goto(f"/builders/{builder}")
        assert page.evaluate(COVERED) == [], builder
    page.goto("/campaigns/nwod/act/rule/craft")
    assert axe_faults(page) == []


def test_a_deadline_unfolds_the_start_that_it_needs(workshop, open_page):
    workshop.campaign("nwod")
    page = open_page("master", "/campaigns/nwod/act/rule/craft?item=Breech-loader", width=390)
    page.get_by_role("radio", name="Gunsmithing").check()
    page.get_by_label("Ready by").fill("dawn")
    page.get_by_label("Begins").fill("20:00")
    expect(page.locator("#odds-bar")).to_contain_text("dawn")


def test_a_player_sees_at_once_whether_it_will_wait(workshop, open_page):
    workshop.campaign()
    page = open_page("Greta", "/campaigns/quest/act/rule/craft", width=390)
    bar = page.locator("#odds-bar")
    expect(bar).to_contain_text("% of the time")
    page.get_by_role("checkbox", name="Body 2").check()
    expect(bar).to_contain_text("will wait for the game master")
    expect(bar).to_be_in_viewport(ratio=1)


def test_another_character_brings_their_own_stats_and_what_was_typed_stays(workshop, open_page):
    workshop.campaign()
    page = open_page("master", "/campaigns/quest/act/rule/invention", width=390)
    page.get_by_label("Name").fill("Pump")
    page.get_by_role("checkbox", name="Mind 3").uncheck()
    page.get_by_label("Character").select_option("Otto")
    expect(page.get_by_role("checkbox", name="Engineering 4")).to_be_checked()
    expect(page.get_by_role("checkbox", name="Mind 2")).not_to_be_checked()
    expect(page.get_by_label("Name")).to_have_value("Pump")
    workshop.campaign("nwod")
    page.goto("/campaigns/nwod/do/work?project=Steam+wagon")
    page.get_by_label("By", exact=True).select_option("Tom")
    expect(page.get_by_role("checkbox", name="Ada")).to_be_visible()
