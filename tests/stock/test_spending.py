"""Forecasts of cost, against the manual's figures and against every way the dice can fall."""

from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from gearwright import Campaign, NotAllowed
from gearwright.systems.files import starter

TERMS = {"cost": {"Gold": 20}, "roll_cost": {"Gold": 5}}


@pytest.fixture
def game(new_campaign):
    game = new_campaign("quest")
    game.add_character("Greta", {"mind": 3, "engineering": 5})
    game.add_stock("Gold", 100, income=15)
    return game


def test_the_figures_of_the_manual(game, run):
    work = {"by": "Greta", "using": "mind,engineering", "tier": 3, "difficulty": 2}
    game.start("invention", "Boiler", **work, **TERMS)
    shown = run("show Boiler --json").json
    assert shown["affordable"] == {"rolls": 16, "chance": pytest.approx(0.841, abs=5e-4)}
    assert shown["cost"]["Gold"]["mean"] == pytest.approx(70.5, abs=0.05)
    assert "with no income" in " ".join(run("show Boiler").out.split())

    game.work("Boiler", seed=1)
    rows = {row["label"]: row for row in run("show Boiler --json --as-player").json["forecasts"]}
    real = game.show("Boiler").to_json()
    assert rows["If tier 3"]["affordable"] == pytest.approx(real["affordable"])
    assert rows["If tier 3"]["cost"]["Gold"] == pytest.approx(real["cost"]["Gold"])
    assert rows["If tier 4"]["affordable"]["chance"] < real["affordable"]["chance"]
    assert run("show Boiler --json --as-player").json["affordable"] == {"rolls": 15, "chance": None}


def test_odds_say_whether_the_money_would_last_before_anything_is_paid(game, run):
    work = {"by": "Greta", "using": "mind,engineering", "tier": 3, "difficulty": 2}
    odds = run(
        "quest invention --by Greta --using mind,engineering --tier 3 --difficulty 2 --odds "
        "--cost Gold=20 --roll-cost Gold=5 --json"
    ).json
    assert odds == game.odds("invention", **work, **TERMS).to_json()
    assert odds["spending"]["affordable"] == {"rolls": 16, "chance": pytest.approx(0.841, abs=5e-4)}
    assert odds["spending"]["cost"]["Gold"]["mean"] == pytest.approx(20 + 70.5, abs=0.05)
    assert (
        game.odds("invention", **work, cost={"Gold": 101}).notes[-1] == "That is more than is held."
    )


def test_the_chance_of_lasting_is_that_of_playing_every_roll_until_refused(game):
    """One die, played through the campaign itself, down every face until the money is gone."""
    game.set("Gold", {"amount": "7.4"})
    game.add_stock("Iron", 9)
    each = {"Gold": "2.4", "Iron": 1}
    game.start("invention", "Pin", by="Greta", pool=1, target=2, difficulty=1, roll_cost=each)

    def chance():
        total = 0
        for face in range(1, 7):
            try:
                done = game.work("Pin", dice=[face])
            except NotAllowed:
                return 0
            total += 1 if done.outcome == "invented" else chance()
            game.undo()
        return total / 6

    with game.transaction():
        expected = chance()
    spending = game.show("Pin").spending[0]
    assert (spending.rolls, spending.chance) == (3, pytest.approx(expected))
    assert 0 < expected < 1


FILE = """
format = 1
name = "Digging"
[[rule]]
name = "dig"
target = 9
cost = { Gold = "10 * tools" }
roll_cost = { Gold = "2 + tools" }
[rule.inputs]
tools = { min = 0, max = 3, default = 1 }
[rule.values]
rolled = "1d4"
[[rule.outcome]]
name = "Work"
gain = "rolled + tools"
"""


@pytest.fixture
def digging(new_campaign, tmp_path):
    (tmp_path / "dig.toml").write_text(FILE)
    game = new_campaign(tmp_path / "dig.toml")
    game.add_character("Ida")
    game.add_stock("Gold", 20)
    return game


def test_a_system_files_costs_are_paid_and_forecast(digging):
    digging.start("dig", "Well", by="Ida")
    rolls = Counter(
        next(n for n in range(1, 6) if sum(faces[:n]) + n >= 9)
        for faces in product(range(1, 5), repeat=5)
    )
    shown = digging.show("Well").to_json()
    lasting = sum(ways for n, ways in rolls.items() if n <= 3) / 4**5
    assert shown["affordable"] == {"rolls": 3, "chance": pytest.approx(lasting)}
    mean = sum(3 * n * ways for n, ways in rolls.items()) / 4**5
    assert shown["cost"] == {"Gold": {"mean": pytest.approx(mean), "p90": 12}}
    assert digging.seat("Ida").work("Well").kind == "work"
    assert digging.stock().stocks[0].amount == 7


def test_advice_shows_prices_and_leaves_out_what_cannot_be_paid_for(digging, run):
    digging.start("dig", "Well", by="Ida")

    def tips():
        return run("show Well --advise --json").json["cases"][0]["rows"]

    assert [(tip["label"], "Gold on average" in tip["price"]) for tip in tips()] == [
        ("Tools 2, not 1", True)
    ]
    digging.set("Gold", {"amount": 3})
    assert tips() == []
    assert "Tools 2, not 1" in run("show Well --advise").out.partition("Left out")[2]


@pytest.mark.parametrize(
    ("system", "project"), [("nwod", "Steam wagon"), ("reign", "Harbour sentry")]
)
def test_cost_is_counted_in_rolls_whatever_the_unit_of_time(new_campaign, system, project):
    game = new_campaign(system, example=True)
    game.add_stock("Oil", 1000)
    game.set(project, {"roll_cost.Oil": 2}, kind="project")
    row = game.show(project).forecasts[0]
    assert row.spending.chance == pytest.approx(row.forecast.chance)
    parts = row.forecast.figures.get("components")
    rolls = sum(p["mean_hours"] / p["hours_per_roll"] for p in parts or ())
    assert row.spending.cost["Oil"].mean == pytest.approx(2 * (rolls or row.forecast.duration.mean))


def test_a_rules_own_cost_in_a_stock_that_is_missing_says_to_add_it():
    text = starter("clocks").text.replace("[rule.inputs]", "cost = { Coin = 2 }\n[rule.inputs]")
    Path("ours.toml").write_text(text)
    campaign = Campaign.create("ours", system="ours.toml")
    campaign.add_character("Ilse")
    with pytest.raises(NotAllowed, match=r"Ilse has 0\. Add a stock called Coin first"):
        campaign.start("project", "Lamp", by="Ilse")
