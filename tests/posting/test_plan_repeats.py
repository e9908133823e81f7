"""The same plan is rolled once in a turn, unless it is asked for again."""

import pytest

from gearwright import NotAllowed

PLAN = "[X] Plan Steam\n-[X] Boiler x2\n-[X] Weather"


@pytest.fixture
def campaign(new_campaign):
    campaign = new_campaign(example=True)
    campaign.save_action("roll", "Weather", expression="2d6")
    campaign.set("Boiler", {"target": 500})
    campaign.once("first", lambda: campaign.resolve(campaign.plan(PLAN), seed=1))
    return campaign


@pytest.mark.parametrize(
    ("text", "corrections"),
    [(PLAN, {}), (PLAN, {3: None}), ("Weather\nBoiler\nWork on the boiler", {})],
)
def test_the_same_words_or_rolls_are_refused_unless_asked_for_again(campaign, text, corrections):
    plan, before = campaign.plan(text, corrections), campaign.version
    with pytest.raises(NotAllowed, match=f"already .*#{before}"):
        campaign.once("second", lambda: campaign.resolve(plan))
    assert campaign.version == before
    assert len(campaign.once("third", lambda: campaign.resolve(plan, again=True))) == plan.rolls


def test_it_is_refused_until_every_roll_is_undone(campaign):
    plan = campaign.plan(PLAN)
    for _ in range(3):
        with pytest.raises(NotAllowed, match="already"):
            campaign.resolve(plan)
        campaign.undo()
    assert len(campaign.resolve(plan).events) == 3


def test_an_amended_roll_still_counts(campaign):
    campaign.undo()
    campaign.undo()
    campaign.amend(modifiers=["Rain=-1"])
    with pytest.raises(NotAllowed, match="already"):
        campaign.resolve(campaign.plan(PLAN))


def test_a_new_turn_frees_it_until_that_is_undone(campaign):
    campaign.turn()
    assert campaign.resolve(campaign.plan(PLAN)).events
    for _ in range(4):
        campaign.undo()
    with pytest.raises(NotAllowed, match="already"):
        campaign.resolve(campaign.plan(PLAN))


def test_another_plan_or_a_single_roll_is_no_repeat(campaign):
    campaign.work("Boiler")
    assert campaign.resolve(campaign.plan("[X] Boiler")).events


def test_players_do_not_get_its_digest(campaign):
    assert campaign.log(last=1).events[0].plan
    assert not any(entry.plan for entry in campaign.players.log().events)
