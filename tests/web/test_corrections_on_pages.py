from web_forms import submit, text_of

QUEST = "/campaigns/quest"


def test_a_logged_roll_shows_its_own_project_after_a_rename(workshop):
    campaign, client = workshop.campaign(), workshop.client()
    begin = {"by": "Greta", "using": "mind", "tier": 3, "difficulty": 1}
    events = [campaign.start("invention", "Glider", **begin), campaign.work("Glider")]
    campaign.rename("Glider", "Albatross")
    campaign.start("invention", "Glider", **begin)
    for entry in events:
        assert "Albatross" in client.get(f"{QUEST}/log/{entry.event}").text


def test_a_box_takes_a_step_and_refuses_a_bare_plus(workshop):
    campaign, client = workshop.campaign(), workshop.client()
    before, path = campaign.show("Greta").stats["mind"], f"{QUEST}/edit?kind=character&name=Greta"
    assert "+=1" in text_of(submit(client, client.get(path), "edit", {"mind": "+1"}))
    submit(client, client.get(path), "edit", {"mind": "+=1"})
    assert campaign.show("Greta").stats["mind"] == before + 1
