"""The common path needs no detour, and its pages speak in a player's words."""

import re
import time

from web_forms import form_in, links_in, submit, text_of

from gearwright.systems import SYSTEMS, load

DUEL = "An affair of honour"


def strategy_card(client):
    path = "/campaigns/nwod/show?name=Steam+wagon"
    while "data-pending" in (
        card := client.get(path).text.split('id="strategy"')[1].split("</section>")[0]
    ):
        time.sleep(0.02)
    return card


def test_the_strategys_button_has_its_price_and_is_only_for_who_can_press_it(workshop):
    campaign = workshop.campaign("nwod")
    ada = workshop.client("Ada")
    assert re.search(r'<button[^>]*aria-label="Roll for [^"]*, 2 Coal"', strategy_card(ada))
    assert "/do/work" not in strategy_card(workshop.client("Tom"))
    campaign.set("Coal", {"amount": 1})
    assert "/do/work" not in strategy_card(ada)


def test_the_lab_names_no_ruling_by_its_key(workshop):
    asked = "/lab/quest/invention?pool=8&difficulty=3&tier=2&within=10&ruling.critical=at_least&"
    for question, words in (
        ("lab.ask=rulings", "No effect here: Critical success"),
        ("lab.ask=compare&other.boon_per=progress", "Boons: one per point of progress"),
        ("lab.down=ruling.boon_per", "one per action"),
    ):
        shown = re.sub(r"<[^>]*>", " ", workshop.client(None).get(asked + question).text)
        assert words in shown
        assert not re.search("boon.per|at_least|leftover=|mastery_dice", shown, re.IGNORECASE)


def test_every_short_name_is_of_a_real_reading():
    for ruling in (one for name in SYSTEMS for one in load(name).game.rulings):
        assert ruling.briefly.keys() <= ruling.readings.keys()


def test_the_board_leads_to_the_only_kind_of_project_and_a_player_has_its_deadline(workshop):
    workshop.campaign()
    greta, form = workshop.client("Greta"), "/campaigns/quest/act/rule/invention"
    assert form in links_in(greta.get("/campaigns/quest"))
    assert 'name="within"' in greta.get(form).text.partition("Start the project")[0]


def test_the_work_form_is_drawn_again_for_another_character_and_rolls_nothing(workshop):
    campaign, master = workshop.campaign("nwod"), workshop.client()
    version, page = campaign.version, master.get("/campaigns/nwod/do/work?project=Steam+wagon")
    again = submit(master, page, "command", {"by": "Tom", "note": "Late", ":redraw": "yes"})
    assert re.findall(r'"checkbox" name="assistants"[^>]*value="(\w+)"', again.text) == ["Ada"]
    assert (form_in(again, "command")[1]["note"], campaign.version) == ("Late", version)


def test_a_duel_is_fought_to_its_end_with_one_button(workshop):
    campaign, master = workshop.campaign("ironkingdoms"), workshop.client()
    page = master.get("/campaigns/ironkingdoms/builders/duel", params={"name": DUEL})
    assert "Fight to the end" in page.text
    for name in ("Renald", "Sherron"):
        campaign.set(name, {"hp": 1})
    page = master.get(page.url)
    after = submit(master, page, "step", {":to-the-end": "yes"})
    assert campaign.show(DUEL).figures["stage"] in ("bleeding", "over")
    assert "Fight to the end" not in text_of(after)


def test_a_request_to_save_a_design_says_so(workshop):
    workshop.campaign("reign")
    zov = workshop.client("Zov")
    page = zov.get("/campaigns/reign/builders/clockwork?hp=2")
    assert "Zov asks to save the design Crab" in submit(zov, page, "saving", {"save": "Crab"}).text
