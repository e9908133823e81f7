"""A first build that is still open when its owner finishes another of the design."""

import pytest

SET, SNAG = [7, 7, 1], [1, 2, 3]


@pytest.fixture
def campaign(new_campaign):
    campaign = new_campaign("reign")
    campaign.add_character("Zov", {"knowledge": 2, "mechanics": 1})
    campaign.add("design", "Alarm", {"hp": 3})
    campaign.start("build", "Spare", by="Zov", design="Alarm")
    campaign.work("Spare", dice=[4, 4, 1])
    campaign.roll("build", by="Zov", design="Alarm", dice=SET * 3)
    return campaign


def test_it_becomes_a_repeat_and_its_days_count(campaign):
    card = campaign.show("Spare")
    assert card.familiarity == "repeat"
    # Two days are left, and three dice miss a set 72% of the time.
    assert card.forecasts[0].forecast.duration.mean == pytest.approx(2 + 0.72 / 0.28)
    assert campaign.work("Spare", dice=SNAG).progress == 1
    built = campaign.work("Spare", dice=SET)
    assert (built.outcome, built.days, built.height) == ("built", 4, 7)
    assert campaign.verify().sound


def test_a_first_build_that_was_asked_for_stays_one(campaign):
    campaign.start("build", "Slow", by="Zov", design="Alarm", familiarity="first")
    assert campaign.work("Slow", dice=SET).outcome == "unfinished"
