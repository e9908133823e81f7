"""Each page of a turn offers the next step, and none names a flag or a command."""

import re


def test_from_the_ballot_to_the_next_ballot(workshop, open_page):
    campaign = workshop.campaign("quest", example=False)
    campaign.add_character("Otto", {"mind": 3})
    campaign.add_stock("Gold", 12, income=7)
    work = {"by": "Otto", "using": "mind", "tier": 3, "difficulty": 2}
    campaign.start("invention", "Boiler", roll_cost={"Gold": 5}, **work)
    page = open_page("master", "/campaigns/quest/ballot", width=390)

    def press(name, role="button"):
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.click()
        text = page.inner_text("main")
        assert not re.search(r"--\w|`|gearwright \w", text)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        return text

    assert page.get_by_role("button", name="Copy").is_visible()
    line = re.search(r"\[ \] (.*)", page.inner_text("#message-1"))[1]
    press("Paste the tally", "link")
    plans = f"[X] Plan Brass\n-[X] {line} x3\nVotes: 4\n[X] Plan Rest\nVotes: 4\n[X] Flee\nVotes: 1"
    page.get_by_label("The tally, or the winning plan").fill(plans)
    assert "Which won?" in press("Match the lines")
    assert "3 short" in press("Plan Brass")
    assert "Nothing was rolled" in press("Roll all")
    page.locator("[name='line.2.times']").fill("2")
    assert "short" not in press("Check the bill again")
    assert "2 rolls made" in press("Roll all")
    assert "Plan Brass" in press("Write the post", "link")
    page.get_by_label("The next turn’s name").fill("Spring")
    assert "To spend: 9 Gold" in press("Begin the next turn")
    assert page.inner_text("h1") == "Turn 1: Spring"


def test_the_api_has_the_ballot_and_takes_a_tally(workshop):
    workshop.campaign("quest")
    api = "/api/v1/campaigns/quest"
    ballot = workshop.client("reader").get(f"{api}/ballot?format=markdown").json()
    line = ballot["lines"][0]["text"]
    assert line in ballot["messages"][0]
    tally = {"plan": f"[X] Rest\nVotes: 5\n[X]{line[3:]}\nVotes: 2", "top": 2}
    master = workshop.client()
    plan = master.post(f"{api}/plan", json=tally).json()
    assert (plan["rolls"], plan["story"], plan["bill"]["stocks"][0]["cost"]) == (1, ["Rest"], 5)
    assert master.post(f"{api}/resolve", json=tally).json()["events"][0]["story"] == ["Rest"]
