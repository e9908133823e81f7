from pathlib import Path

import pytest

from gearwright import advise, nwod, quest
from gearwright.core.rule import Lever

INVENTION = quest.Invention(pool=8, difficulty=2, tier=2)
LEVERS = [
    Lever("Worse", {"pool": 7}),
    Lever("Nothing", {"leftover": 1}),
    Lever("Simpler", {"difficulty": 1}, "a lesser device"),
    Lever("Past the limit", {"pool": 5000}),
]


def test_work_that_always_succeeds_is_ranked_by_the_time_saved():
    advice = advise(INVENTION, levers=LEVERS)
    assert [(tip.label, tip.helps) for tip in advice.rows] == [
        ("Simpler", True),
        ("One more die", True),
        ("Nothing", False),
        ("Worse", False),
    ]
    assert advice.rows[1].duration.mean == pytest.approx(
        INVENTION.changed(pool=9).odds().duration.mean
    )
    assert "Simpler (cost: a lesser device)" in advice.answer


def test_work_that_may_fail_is_ranked_by_its_chance_and_not_by_failing_sooner():
    craft = nwod.Craft(like="musket", size=3, attribute=1, crafts=1)
    advice = advise(craft)
    chances = [round(tip.chance, 8) for tip in advice.rows]
    assert advice.now.chance < 0.5
    assert chances == sorted(chances, reverse=True)
    assert chances[0] > chances[-1] > advice.now.chance


def test_nearly_sure_work_prefers_speed_and_a_deadline_prefers_meeting_it():
    craft = nwod.Craft(like="musket", size=3, attribute=2, crafts=3)
    costs = [round(tip.duration.mean / tip.chance, 6) for tip in advise(craft).rows]
    assert costs == sorted(costs)
    by_then = [round(tip.within, 8) for tip in advise(craft, within=4).rows]
    assert by_then == sorted(by_then, reverse=True)


def test_a_lever_that_lets_endless_work_end_is_best():
    advice = advise(quest.Invention(pool=2, difficulty=3, tier=1), levers=[Lever("Rest", {})])
    assert [(tip.label, tip.change) for tip in advice.rows] == [
        ("One more die", "ends, in 135 actions on average"),
        ("Rest", ""),
    ]


def started(new_campaign, tier):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 2, "engineering": 4})
    campaign.start(
        "invention", "Gun", by="Greta", using="mind,engineering", tier=tier, difficulty=2
    )
    return campaign


def test_experience_goes_first_to_the_cheaper_stat(run, new_campaign):
    started(new_campaign, 3)
    (case,) = run("show Gun --advise --json").json["cases"]
    assert [(row["label"], row["cost"]) for row in case["rows"][:2]] == [
        ("Raise Mind to 3", "6 experience"),
        ("Raise Engineering to 5", "10 experience"),
    ]


def test_a_players_advice_and_chart_do_not_depend_on_the_hidden_tier(run, new_campaign):
    told = []
    for tier in (3, 5):
        campaign = started(new_campaign, tier)
        before = run("show Gun --advise --as-player --json").json
        assert (before["cases"], len(before["notes"])) == ([], 1)
        campaign.work("Gun", dice="5,5,1,1,1,1")
        after = run("show Gun --advise --as-player --json").json
        assert len(after["cases"]) > 2
        assert run("show Gun --as-player --plot gun.svg").status == 0
        told.append((before, after, Path("gun.svg").read_bytes()))
    assert told[0] == told[1]


def test_advice_on_what_is_not_a_project_says_where_to_get_it(run, new_campaign):
    started(new_campaign, 1)
    ran = run("show Greta --advise")
    assert ran.status == 2
    assert "--by" in ran.err


def test_work_that_all_but_always_succeeds_is_advised_on_time_alone():
    rifle = nwod.Craft(like="musket", size=3, attribute=5, crafts=5)
    change = advise(rifle).rows[0].change
    assert change.endswith("hours sooner")
    assert "success" not in change


def test_any_roll_from_a_sheet_weighs_the_attribute_against_the_skill(run, new_campaign):
    new_campaign("quest", example=True)
    line = "quest craft --by Greta --using mind,engineering --item Flintlock --advise --json"
    rows = run(line).json["rows"]
    assert [(row["label"], row["cost"]) for row in rows[:2]] == [
        ("Raise Mind to 4", "8 experience"),
        ("Raise Engineering to 6", "9 experience"),
    ]
