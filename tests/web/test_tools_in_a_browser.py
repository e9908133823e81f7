import re
from itertools import cycle

import pytest

pytestmark = pytest.mark.browser

QUEST = "/campaigns/quest"
IRON = "/campaigns/ironkingdoms/builders"


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    return expect


def test_odds_follow_the_typing_and_the_address_opens_elsewhere(open_page, expect):
    page = open_page(None, "/calculators/quest/check")
    pool = page.locator("#inputs-pool")
    pool.fill("many")
    expect(pool).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#inputs-pool-about")).to_contain_text("whole number")
    pool.fill("2")
    expect(page.locator("#odds")).to_contain_text("Succeeds 11.1%")
    expect(pool).to_be_focused()
    assert pool.get_attribute("aria-invalid") is None
    assert page.url.endswith("/check?pool=2&difficulty=2")
    page.get_by_role("button", name="Roll it").press("Enter")
    expect(page.locator("#rolled .die")).to_have_count(2)
    assert open_page(None, page.url).inner_text("#rolled") == page.inner_text("#rolled")


def test_a_calculator_and_a_builder_work_without_script(browser, served, expect):
    with browser.new_context(base_url=served, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/calculators/quest/check")
        page.fill("#inputs-pool", "2")
        page.keyboard.press("Enter")
        expect(page.locator("#odds")).to_contain_text("Succeeds 11.1%")
        page.goto("/builders/clockwork")
        page.get_by_label("Armor Rating", exact=True).fill("4")
        page.keyboard.press("Enter")
        expect(page.locator("#sum")).to_have_text("9")


def test_the_labs_question_is_changed_by_keyboard(open_page, expect):
    page = open_page(None, "/lab/quest/check")
    expect(page.locator(".heat td.shade-7").first).to_be_visible()
    page.get_by_role("radio", name="Heat map").press("ArrowRight")
    expect(page.locator("#answer")).to_contain_text("succeeds 80% of the time")
    expect(page.get_by_label("Down the side")).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("link", name="Figures (CSV)").press("Enter")
    assert download.value.path().read_text().startswith("pool,solution")


def test_a_clockwork_is_fitted_on_a_phone_and_saved_as_typed(workshop, open_page, expect):
    campaign = workshop.campaign("reign")
    page = open_page("Zov", "/campaigns/reign/builders/clockwork", width=390)
    page.get_by_label("More: Movement").click(click_count=2)
    page.get_by_label("Armor Rating", exact=True).press("ArrowUp")
    expect(page.locator("#readout")).to_contain_text("Complexity 5")
    expect(page.locator("#readout")).to_be_in_viewport()
    page.get_by_label("Name").fill("Crab")
    page.get_by_label("Task skills", exact=True).fill("1")
    page.get_by_role("button", name="Save the design").press("Enter")
    expect(page.locator("main")).to_contain_text("Zov asks")
    campaign.approve(1)
    assert campaign.show("Crab").complexity == 7


def test_a_duel_is_stepped_by_keyboard_and_a_campaigns_is_watched(workshop, open_page, expect):
    campaign = workshop.campaign("ironkingdoms")
    page, now = open_page(None, "/builders/duel"), "#arena [aria-current]"
    page.focus("#onward")
    for stage in ("Evil Eye", "Fire"):
        page.keyboard.press("Enter")
        expect(page.locator(now)).to_have_text(stage)
    watching = open_page("reader", f"{IRON}/duel?name=An+affair+of+honour")
    campaign.work("An affair of honour")
    expect(watching.locator(now)).to_have_text("Fire")


def test_a_pasted_plan_becomes_a_copied_post(workshop, open_page, expect, axe_faults):
    campaign = workshop.campaign()
    page = open_page("master", f"{QUEST}/plan")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_label("The winning plan").fill("[X] Work on the Boiler\n[X] Sell the Boiler?")
    page.get_by_role("button", name="Match the lines").click()
    page.get_by_label("Line 2 means").select_option("story")
    assert not axe_faults(page)
    page.get_by_role("button", name="Roll all").click()
    expect(page.locator("h1")).to_have_text("The plan is rolled")
    assert not axe_faults(page)
    page.get_by_role("main").get_by_role("link", name="Write the post").click()
    page.get_by_role("radio", name="Markdown").check()
    expect(page).to_have_url(re.compile("markdown"))
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == campaign.post(format="markdown")


def test_a_large_spreadsheet_is_chosen_once(workshop, open_page, expect, axe_faults):
    campaign = workshop.campaign()
    page = open_page("master", f"{QUEST}/files")
    table = b"name,mind,notes\n" + b"".join(
        b"Smith %d,3,%b\n" % (n, b"x" * 10**5) for n in range(12)
    )
    page.set_input_files("#upload", {"name": "a.csv", "mimeType": "text/csv", "buffer": table})
    page.get_by_text("choose columns and rows").click()
    page.get_by_label("Skip").fill("notes")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("12 added")
    assert not axe_faults(page)
    page.get_by_role("button", name="Import all rows").click()
    expect(page.locator(".done")).to_contain_text("12 characters read")
    assert "Smith 11" in campaign.names("character")


SCREENS = [
    "/calculators",
    "/calculators/reign/check?pool=6&master_die=yes&seed=4",
    "/lab/quest/invention",
    "/lab/quest/check?lab.ask=compare&other.critical=at_least",
    "/builders/duel",
    "/campaigns/reign/builders/clockwork?armor=2&pool=7",
    IRON,
    f"{IRON}/matrix?fit.Timer=2&fit.Identifier=1",
    f"{IRON}/armour",
    f"{IRON}/duel?by=Renald&opponent=Sherron",
    f"{IRON}/duel?name=An+affair+of+honour",
    "/campaigns/reign/house-rules",
    "/campaigns/reign/plan",
    "/campaigns/reign/do/action_save?rule=check",
    "/campaigns/reign/post",
]


def test_every_screen_fits_a_phone_and_passes_axe(workshop, open_page, axe_faults):
    workshop.campaign("reign")
    workshop.campaign("ironkingdoms")
    page, faults = open_page(width=390), []
    for address, scheme in zip(SCREENS, cycle(("dark", "light")), strict=False):
        page.emulate_media(color_scheme=scheme)
        assert page.goto(address).ok, address
        page.evaluate("document.querySelectorAll('main details').forEach((d) => (d.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address
        faults += axe_faults(page)
    assert not faults


def test_like_clears_an_example_and_a_button_counts_on_an_older_safari(open_page, expect):
    page = open_page(None)
    page.add_init_script(
        "window.FormData = class extends FormData { constructor(f) { super(f); } }"
    )
    page.goto("/calculators/quest/invention")
    page.select_option("[name=like]", "Steam tank")
    expect(page.locator("[name=tier]")).to_have_value("")
    expect(page.locator("#readout")).to_contain_text("55")
    page.get_by_role("button", name="Roll it").click()
    expect(page.locator("#rolled")).to_be_visible()
