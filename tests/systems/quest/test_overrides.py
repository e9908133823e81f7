"""Undoing and editing an invention."""

import pytest

from gearwright import BadInput

BOON, PENALTY = [5, 5, 1], [1, 1, 1]


@pytest.fixture
def campaign(new_campaign):
    campaign = new_campaign("quest")
    campaign.add_character("Greta", {"mind": 3})
    campaign.start("invention", "Tank", by="Greta", using="mind", tier=6, difficulty=2)
    return campaign


@pytest.mark.parametrize(
    ("mark", "dice", "again"),
    [
        ("boon", BOON, lambda campaign: campaign.work("Tank", dice=BOON)),
        ("boon", BOON, lambda campaign: campaign.set("Tank", {"boons": 1})),
        ("penalty", PENALTY, lambda campaign: campaign.command("accident", project="Tank")),
    ],
)
def test_the_words_of_an_undone_roll_do_not_return(campaign, mark, dice, again):
    rolled = campaign.work("Tank", dice=dice)
    campaign.command("word", project="Tank", **{mark: "Gleams"})
    campaign.undo(rolled.event)
    again(campaign)
    for view in (campaign, campaign.players):
        card = view.show("Tank")
        assert (card.boons + card.penalties, card.figures[f"{mark}_words"]) == (1, {})


def test_a_boon_that_it_does_not_have_takes_no_words(campaign):
    with pytest.raises(BadInput, match="no boon 1"):
        campaign.set("Tank", {"boon.1": "Gleams"})


def test_the_total_follows_the_tier(campaign):
    with pytest.raises(BadInput, match="Tier 7 has no progress total"):
        campaign.set("Tank", {"tier": 7})
    for values, total in [({"tier": 7, "target": 90}, 90), ({"target": 12, "tier": 2}, 12)]:
        campaign.set("Tank", values)
        assert campaign.show("Tank").target == total
    campaign.set("Tank", {"tier": 3})
    assert campaign.show("Tank").target == 15


def test_an_amended_roll_keeps_the_words_of_its_boon(campaign):
    rolled = campaign.work("Tank", dice=BOON)
    campaign.command("word", project="Tank", boon="Gleams")
    campaign.amend(rolled.event, modifiers=["Tools=+1"], dice=[1])
    assert campaign.show("Tank").boon_words == {"1": "Gleams"}


def test_an_amendment_can_replace_the_tier_that_like_gave(campaign):
    campaign.roll("invention", by="Greta", using="mind", like="glider", difficulty=2, dice=BOON)
    assert campaign.amend(tier=3).target == 15
    assert campaign.verify().sound
