"""The page of a plan's matches, where the form must carry all that the plan says."""

import re

from web_forms import form_in, submit

PLAN = "[X] Rifle for the watch\n-[X] Spend Willpower"


def matched(workshop, system, plan):
    campaign, master = workshop.campaign(system), workshop.client()
    page = submit(master, master.get(f"/campaigns/{system}/plan"), "pasted", {"plan": plan})
    return campaign, master, page


def test_an_option_is_applied_unless_it_is_made_story(workshop):
    campaign, master, page = matched(workshop, "nwod", PLAN)
    assert form_in(page, "matches")[1]["line.2"] == "option:willpower"
    before = int(campaign.show("Ada").entries["willpower"])
    assert "1 roll made" in submit(master, page, "matches").text
    assert int(campaign.show("Ada").entries["willpower"]) == before - 1
    campaign.undo()
    _, master, page = matched(workshop, "nwod", PLAN)
    assert "1 roll made" in submit(master, page, "matches", {"line.2": "story"}).text
    assert int(campaign.show("Ada").entries["willpower"]) == before


def test_a_line_that_matched_nothing_keeps_its_count_and_character(workshop):
    campaign, master, page = matched(workshop, "quest", "[X][Greta] The big kettle x2")
    assert "2 rolls made" in submit(master, page, "matches", {"line.1": "project:Boiler"}).text
    assert [entry.by for entry in campaign.log(last=2).events] == ["Greta", "Greta"]


def test_a_plan_of_story_alone_goes_on_to_the_post(workshop):
    _, master, page = matched(workshop, "quest", "[X] Plan Nap\n-[X] Sleep all winter")
    assert "Keep the story" in page.text
    assert "The story is kept" in submit(master, page, "matches").text
    assert "Sleep all winter" in master.get("/campaigns/quest/post").text


def test_every_way_to_save_an_action_opens_and_one_needs_no_roll(workshop):
    campaign, master = workshop.campaign("quest"), workshop.client()
    links = re.findall(r'href="([^"]*action_save[^"]*)"', master.get("/campaigns/quest/plan").text)
    pages = [master.get(link) for link in links]
    assert {page.status_code for page in pages} == {200}
    submit(
        master, pages[-1], "command", {"name": "Beg", "yields:name": "Gold", "yields:value": "2"}
    )
    assert campaign.show("Beg").terms.yields == {"Gold": 2}


def test_another_worker_is_offered_only_where_one_could_help(workshop):
    campaign, master = workshop.campaign("quest"), workshop.client()
    campaign.add_stock("Tin", 0)
    campaign.add_stock("Vigour", 0, owner="Otto")
    for stock, offered in (("Vigour", True), ("Tin", False)):
        campaign.set("Boiler", {f"roll_cost.{stock}": 1})
        page = master.get("/campaigns/quest/show?kind=project&name=Boiler").text
        assert ("It has to wait" in page, "someone else" in page) == (True, offered)
