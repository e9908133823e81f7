"""First, repeat and routine builds."""

from collections import Counter
from itertools import product
from math import comb, perm

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import BadInput, NotAllowed
from gearwright.dice.live import ChoiceWanted
from gearwright.dice.sources import Typed
from gearwright.engine import roll_rule
from gearwright.reign import Build

POLISHER, POLISHERS, LOCK = "8,5,4,4,3,3,3,1", "10,7,6,6,5,4,3,2", "9,8,6,4,3,3,2,1"


@pytest.mark.parametrize(
    ("inputs", "dice", "expected"),
    [
        ({}, POLISHER, (2, 8, 1, 1)),
        ({"familiarity": "routine"}, POLISHERS, (3, 6, 0.5, 2)),
        ({"familiarity": "routine"}, "10,7,6,6,6,4,3,2", (4, 6, 0.25, 4)),
        ({"familiarity": "routine", "aim": "highest"}, POLISHERS, (2, 10, 1, 1)),
        ({"familiarity": "routine", "set_master": 8}, POLISHER, (2, 8, 1, 1)),
        ({"familiarity": "routine", "set_master": 8, "aim": "fastest"}, POLISHER, (3, 3, 0.5, 2)),
        ({"familiarity": "routine", "set_master": 2}, POLISHER, (3, 3, 0.5, 2)),
        ({"familiarity": "routine", "armor": 4}, LOCK, (2, 9, 9, 1)),
        ({"familiarity": "routine", "complexity": 9, "set_master": 3}, LOCK, (3, 3, 9, 1)),
        ({"familiarity": "routine", "complexity": 3}, POLISHER, (4, 3, 0.75, 1)),
        ({"familiarity": "Made before", "complexity": 3}, POLISHER, (2, 8, 3, 1)),
    ],
)
def test_the_set_taken_and_what_it_gives(inputs, dice, expected):
    result = Build(pool="8+MD", **inputs).roll(dice=dice)
    assert (result.width, result.height, result.days, result.devices) == expected


def test_the_player_sees_each_set_with_its_days_and_height():
    build = Build(pool="8+MD", familiarity="routine")
    with pytest.raises(ChoiceWanted) as wanted:
        roll_rule(build, Typed(POLISHERS), ask=True)
    options = wanted.value.choice.options
    assert options[:2] == ("3x6: 0.5 days (2 that day), height 6", "2x10: 1 day, height 10")
    assert len(options) == 7
    assert build.roll(dice=POLISHERS, choices=[1]).height == 10


@pytest.mark.parametrize("decided", [{"aim": "fastest"}, {"set_master": 6}])
def test_an_aim_or_a_set_master_die_asks_nothing(decided):
    build = Build(pool="8+MD", familiarity="routine", **decided)
    assert roll_rule(build, Typed(POLISHERS), ask=True).height == 6


def test_a_master_die_lost_to_a_penalty_cannot_be_set():
    build = Build(pool="4+MD", modifiers=[-1], set_master=3)
    result = roll_rule(build, Typed("3,3,9,9"), ask=True)
    assert (result.width, result.height) == (2, 9)
    assert "takes the Master Die" in result.steps[0].text


@pytest.mark.parametrize(
    ("reading", "height", "questions"), [("first", 5, 1), ("best", 9, 3), ("last", 3, 1)]
)
def test_which_day_gives_the_height(reading, height, questions):
    build = Build(pool=4, complexity=3, rulings={"height_from": reading})
    result = build.roll(dice="5,5,1,1  1,2,3,4  9,9,1,1  3,3,1,1")
    assert (result.height, result.days, result.snags) == (height, 4, 1)
    assert len(result.choices) == questions


@pytest.mark.parametrize(("familiarity", "days"), [("repeat", 6), ("routine", 4)])
def test_a_failed_roll_loses_its_day_and_is_made_again(familiarity, days):
    result = Build(pool=3, complexity=4, familiarity=familiarity).roll(dice="1,2,3 4,5,6 7,7,7")
    assert (result.days, result.snags) == (days, 2)


def test_work_split_over_days_comes_to_the_same():
    build = Build(pool=3, complexity=3)
    begun = build.roll(dice="6,6,1 1,2,3")
    assert (begun.outcome, begun.progress, begun.days, begun.devices) == ("unfinished", 1, 2, 0)
    resumed = build.changed(progress=1, snags=1, height=begun.height)
    result = resumed.roll(dice="2,2,1 9,9,1")
    assert (result.outcome, result.days, result.height) == ("built", 4, 6)
    assert result.steps[0].label == "Day 3"
    assert resumed.odds().heights == pytest.approx({"6": 1})
    assert resumed.odds().duration.mean == pytest.approx(2 / 0.28)


@pytest.mark.parametrize("familiarity", ["first", "repeat", "routine"])
@pytest.mark.parametrize("pool", ["1", "0+MD", "0"])
def test_fewer_than_two_dice_never_build(pool, familiarity):
    build = Build(pool=pool, familiarity=familiarity)
    assert (build.roll().outcome, build.roll().dice) == ("never", [])
    assert (build.odds().odds, build.odds().duration) == ({"never": 1}, None)


@pytest.mark.parametrize(
    ("reading", "mean", "sped_up", "ten"),
    [("at_least", 7.243222299, 0.3499, 0.49829539), ("above", 8.067362873, 0.1869, 0.56953279)],
)
def test_the_odds_of_the_lock(reading, mean, sped_up, ten):
    build = Build(pool="8+MD", armor=4, familiarity="routine", rulings={"speedup": reading})
    forecast = build.odds(within=9)
    assert forecast.duration.mean == pytest.approx(mean)
    assert forecast.sped_up == pytest.approx(sped_up, abs=5e-5)
    assert forecast.heights["10"] == pytest.approx(ten)
    assert forecast.within == 1


@pytest.mark.parametrize(
    ("familiarity", "expected"),
    [("first", (12.90137615, 13, 16)), ("repeat", (9.433486239, 9, 10))],
)
def test_the_odds_of_five_dice(familiarity, expected):
    forecast = Build(pool=5, complexity=9, familiarity=familiarity).odds()
    duration = forecast.duration
    assert (duration.mean, duration.median, duration.p90) == pytest.approx(expected)
    assert forecast.heights["1"] == pytest.approx(0.08322821101)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(pool=st.integers(2, 10), complexity=st.integers(1, 300), spare=st.integers(0, 20))
def test_a_first_build_is_a_negative_binomial(pool, complexity, spare):
    snag, days = perm(10, pool) / 10**pool, complexity + spare
    forecast = Build(pool=pool, complexity=complexity).odds(within=days)
    in_time = sum(comb(days, n) * snag**n * (1 - snag) ** (days - n) for n in range(spare + 1))
    assert forecast.duration.mean == pytest.approx(complexity / (1 - snag))
    assert forecast.within == pytest.approx(in_time)
    assert sum(forecast.heights.values()) == pytest.approx(1)


@pytest.mark.parametrize("reading", ["first", "best", "last"])
def test_forecast_heights_are_those_of_rolling_every_way(reading):
    build = Build(pool="1+MD", complexity=3, rulings={"height_from": reading})
    rolled = Counter(build.roll(dice=dice).height for dice in product(range(1, 11), repeat=3))
    assert build.odds().heights == pytest.approx({str(h): n / 1000 for h, n in rolled.items()})


@pytest.mark.parametrize("inputs", [{}, {"expert_die": 4}, {"master_die": True, "set_master": 3}])
def test_a_routine_forecast_is_that_of_rolling_every_way(inputs):
    build = Build(pool=3, complexity=3, familiarity="routine", **inputs)
    results = [build.roll(dice=dice) for dice in product(range(1, 11), repeat=3)]
    times = [result.days for result in results if result.succeeded]
    snag = 1 - len(times) / 1000
    forecast = build.odds(within=2.5)
    assert forecast.duration.mean == pytest.approx(sum(times) / len(times) + snag / (1 - snag))
    in_time = sum(snag**lost / 1000 for time in times for lost in range(3) if time + lost <= 2.5)
    assert forecast.within == pytest.approx(in_time)


def test_it_says_what_is_never_sped_up_and_what_has_no_price():
    build = Build(pool="9+MD", complexity=301, familiarity="routine")
    forecast, result = build.odds(), build.roll(seed=1)
    assert (forecast.sped_up, forecast.wealth, result.days) == (0, None, 301)
    for notes in (forecast.notes, [step.text for step in result.steps]):
        assert "never sped up" in notes[0]
        assert "no price" in notes[1]


def test_the_height_limits_the_description():
    build = Build(pool="1+MD", description="Quickly polishes - and cleans jewellery.")
    assert build.roll(dice="5").description_fits is True
    short = build.roll(dice="3")
    assert (short.outcome, short.description_fits) == ("built", False)
    assert "2 words too long" in short.verdict
    assert build.odds().description_fits == pytest.approx(0.6)


def test_trapmaker_stands_in_up_to_the_limit():
    assert Build(pool=5, complexity=3, trapmaker=True, trapmaker_limit=3).roll(seed=1).succeeded
    house = {"tables": {"trapmaker_limit": 3}}
    assert Build(pool=5, complexity=3, trapmaker=True, house_rules=house).roll(seed=1).succeeded
    with pytest.raises(NotAllowed, match="game master sets"):
        Build(pool=5, trapmaker=True).odds()


def test_every_unmet_requirement_is_listed_at_once():
    lacking = {"trapmaker": True, "trapmaker_limit": 3, "no_materials": True}
    with pytest.raises(NotAllowed) as refusal:
        Build(pool=5, complexity=4, description="word " * 11, **lacking).roll()
    reasons = [problem.text for problem in refusal.value.problems]
    for reason, word in zip(reasons, ["Mechanics", "materials", "11 words"], strict=True):
        assert word in reason


@pytest.mark.parametrize(
    ("inputs", "field"),
    [
        ({"complexity": 3, "armor": 4}, "complexity"),
        ({"complexity": 2001}, "complexity"),
        ({"set_master": 3}, "set_master"),
        ({"height": 3}, "height"),
        ({"complexity": 3, "progress": 1}, "height"),
        ({"complexity": 3, "progress": 3, "height": 2}, "progress"),
        ({"complexity": 3, "progress": 1, "familiarity": "routine"}, "progress"),
    ],
)
def test_faulty_builds(inputs, field):
    with pytest.raises(BadInput) as refusal:
        Build(pool=5, **inputs)
    assert [problem.field for problem in refusal.value.problems] == [field]


@pytest.mark.parametrize("familiarity", ["first", "repeat", "routine"])
def test_every_lever_saves_time(familiarity):
    build = Build(pool=4, armor=1, modifiers=["Gloom=-1"], familiarity=familiarity)
    levers = [lever for lever in build.levers() if "Expert" not in lever.label]
    assert len(levers) >= 3
    for lever in levers:
        assert build.changed(**lever.changes).odds().duration.mean < build.odds().duration.mean
