"""The page of a plan's matches, where the form must carry all that the plan says."""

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
