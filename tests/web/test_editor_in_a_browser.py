import tomllib

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def outcome(page, number):
    return page.get_by_role("group", name=f"Outcome {number}", exact=True)


def agreeing(page):
    """Say yes to every question, and keep the kind of each."""
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    return asked


def test_from_a_starter_through_a_changed_outcome_to_a_finished_project_and_its_post(open_page):
    page = open_page(width=390)
    page.get_by_role("link", name="your own rules").click()
    page.get_by_role("link", name="Project clocks").click()
    page.get_by_role("button", name="Add an outcome").click()
    expect(outcome(page, 4).get_by_label("Name")).to_be_focused()
    page.keyboard.type("Eureka")
    outcome(page, 4).get_by_label("When").fill("pol > 0")
    expect(outcome(page, 4)).to_contain_text("Did you mean pool?")
    outcome(page, 4).get_by_label("When").fill("pool > 0")
    outcome(page, 4).get_by_label("Progress gained").fill("8")
    for number in (4, 3, 2):
        page.get_by_role("button", name=f"Move outcome {number} up").click()
        expect(outcome(page, number - 1).get_by_label("Name")).to_have_value("Eureka")
    expect(page.locator("#readout")).to_contain_text("1 downtime activity")
    expect(page.locator("#rolled")).to_contain_text("Eureka")
    expect(outcome(page, 2)).to_contain_text("cannot happen")
    page.get_by_label("Name of the campaign").fill("The crew")
    press(page, "Start a campaign")

    page.get_by_role("link", name="Add a character").click()
    page.locator("[name=name]").fill("Vey")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.locator("main").get_by_role("link", name="Act", exact=True).click()
    page.get_by_role("link", name="Project", exact=True).click()
    page.locator("[name=start]").fill("Goggles")
    press(page, "Start the project")
    press(page, "Work on it")
    expect(page.get_by_role("button", name="Work on it")).to_have_count(0)
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Write the post").click()
    for words in ("Goggles", "Eureka, +8 progress"):
        expect(page.locator("main")).to_contain_text(words)


def test_unsaved_work_outlasts_a_reload_and_leaving_asks_first(open_page):
    page = open_page(None, "/editor/forge")
    asked = agreeing(page)
    target = page.get_by_label("Target", exact=True)
    target.click()
    target.fill("needed[")
    page.reload()
    assert asked == ["beforeunload"]
    expect(page.locator("#restored")).to_be_visible()
    expect(target).to_have_value("needed[")
    page.locator("#faults").get_by_role("link").click()
    expect(target).to_be_focused()
    press(page, "Discard it")
    expect(target).to_have_value("needed[grade]")


def test_the_text_is_edited_downloaded_and_uploaded(open_page):
    page = open_page(None, "/editor/blank")
    agreeing(page)
    page.get_by_label("Name of these rules").fill("Ours")
    page.get_by_role("button", name="Text", exact=True).click()
    text = page.get_by_label("The system file")
    text.fill(text.input_value().replace("d20", "2d10"))
    with page.expect_download() as downloading:
        page.get_by_role("button", name="Download").click()
    assert downloading.value.suggested_filename == "ours.toml"
    saved = downloading.value.path()
    assert tomllib.loads(saved.read_text())["rule"][0]["values"] == {"check": "2d10"}
    text.fill("name = oops")
    expect(page.locator("#faults")).to_contain_text("line 1")
    page.get_by_label("Or replace it with a file").set_input_files(saved)
    expect(page.get_by_label("Dice or formula")).to_have_value("2d10")


def test_a_campaign_reviews_a_change_and_saves_it(workshop, open_page, axe_faults):
    workshop.campaign("clocks", example=False).add_character("Vey", {"action": 4})
    page = open_page("master", "/campaigns/clocks", scheme="dark")
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Edit the rules").click()
    most = page.get_by_role("group", name="Sheet entry 1").get_by_label("Max")
    most.fill("3")
    page.get_by_role("button", name="Review the change").click()
    expect(page.locator("#change")).to_contain_text("Vey")
    assert not axe_faults(page)
    press(page, "Save them anyway")
    expect(page.locator("#saved")).to_be_visible()
    expect(page.locator("#restored")).to_be_hidden()
    expect(most).to_have_value("3")


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1280, "light")])
def test_the_editor_fits_the_screen_and_passes_axe(open_page, axe_faults, width, scheme):
    page = open_page("master", "/editor", width=width, scheme=scheme)
    faults = axe_faults(page)
    page.goto("/editor/forge")
    expect(page.locator("#rolled")).to_be_visible()
    faults += axe_faults(page)
    page.get_by_label("Dice or formula").fill("d20 + skil")
    expect(page.locator("#faults")).to_be_visible()
    page.get_by_role("button", name="Formula help").click()
    expect(page.locator("#crib")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not faults + axe_faults(page)
