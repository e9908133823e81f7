"""A plan's story reaches the post with or without rolls, and no gap in it points to a secret."""

import pytest

from gearwright import BadInput, Campaign, NotAllowed
from gearwright.publish.formats import FORMATS

WORK = {"by": "Otto", "using": "mind", "tier": 4, "difficulty": 2}
NAP = "[X] Plan Nap\n-[X] Sleep all winter"


def begun(path, secrets=False):
    campaign = Campaign.create(path, system="quest", name="Salt")
    campaign.add_character("Otto", {"mind": 3})
    campaign.start("invention", "Boiler", **WORK)
    if secrets:
        campaign.add_character("Mole", {"mind": 3}, secret=True)
        campaign.start("invention", "War Walker", secret=True, **WORK)
    campaign.turn()
    return campaign


@pytest.fixture
def campaign(tmp_path):
    with begun(tmp_path / "a", secrets=True) as campaign:
        yield campaign


def test_a_plan_of_story_alone_is_posted_once_and_can_be_undone(campaign):
    done = campaign.resolve(campaign.plan(NAP))
    assert (done.rolls, [entry.kind for entry in done.events]) == (0, ["story"])
    for format in FORMATS:
        text = campaign.post(format=format)
        assert (text.count("Plan Nap"), text.count("Sleep all winter")) == (1, 1)
        assert "Nothing has happened" not in text
    with pytest.raises(NotAllowed, match="already"):
        campaign.resolve(campaign.plan(NAP))
    campaign.resolve(campaign.plan("[X] Write to mother"))
    campaign.undo(done.events[0].event)
    text = campaign.post(format="markdown")
    assert "- Sleep all winter" not in text
    assert "- Write to mother" in text


def test_a_plan_with_neither_roll_nor_story_is_refused(campaign):
    with pytest.raises(BadInput, match="nothing to roll or to keep"):
        campaign.resolve(campaign.plan("[X] Plan Nap\n-[ ] Boiler"))


@pytest.mark.parametrize(
    ("lines", "corrections"),
    [
        ("-[X] Boiler\n-[X] Build a war walker\n--[X] Paint it red\nNo. of Votes: 3", {}),
        ("-[X] Build a war walker\n--[X] Paint it red\nNo. of Votes: 3", {}),
        ("-[X] Build a war walker\n--[X] Paint it red", {2: None}),
        ("-[X] Something with legs\n--[X] Paint it red", {2: "War Walker"}),
        ("-[X] Mole\n-[X] Boiler", {}),
    ],
)
def test_the_post_is_that_of_a_campaign_with_no_secrets(campaign, tmp_path, lines, corrections):
    text = f"[X] Plan Loud\n{lines}"
    plan = campaign.plan(text, corrections)
    campaign.resolve(plan, dice=[1] * 3 * plan.rolls or None)
    with begun(tmp_path / "b") as plain:
        plan = plain.plan(text)
        plain.resolve(plan, dice=[1] * 3 * plan.rolls or None)
        assert campaign.post(format="bbcode") == plain.post(format="bbcode")


@pytest.mark.parametrize("line", ["War Walker x2", "Tinker by Mole"])
def test_outside_a_tally_a_secret_that_is_rolled_is_not_named(campaign, line):
    campaign.save_action("check", "Tinker", by="Otto", using="mind", difficulty=1)
    plan = campaign.plan(f"[X] Plan Loud\n-[X] {line}\n--[X] Paint it red", {2: line})
    assert "The post leaves the line out" in plan.lines[1].verdict
    campaign.resolve(plan)
    assert "- Paint it red" in campaign.post(format="markdown")
    assert [word for word in ("Walker", "Mole") if word in campaign.players.export()] == []


@pytest.mark.parametrize(
    ("line", "status"),
    [("Wear a hat", "story"), ("Go to war", "unsure"), ("Wear Walker", "unsure")],
)
def test_a_slip_for_a_short_word_is_not_half_a_name(campaign, line, status):
    assert campaign.plan(f"[X] {line}").lines[0].status == status


def test_nettallys_invisible_signature_is_no_vote(campaign):
    plan = campaign.plan(f"[color=transparent]##### NetTally 4.0.2[/color]\n{NAP}\nNo. of Votes: 2")
    assert [line.verdict for line in plan.lines if line.aside] == ["Not a vote"] * 2
