"""Extended actions: the tables, the prerequisites, the rulings, and the forecasts."""

import math
from collections import defaultdict
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import BadInput, NotAllowed, nwod

INVENTOR = {"attribute": 3, "crafts": 4, "science": 3}
RIFLE = {"tier": "invention", "complexity": "complex", "size": 3, **INVENTOR}
KNIFE = {"tier": "reproduction", "like": "knife", "size": 1, "attribute": 1, "crafts": 1}


def rifle(**changes):
    return nwod.Craft(**RIFLE | changes)


def refusal(kind, build):
    with pytest.raises(kind) as caught:
        build().roll(seed=1)
    return [problem.text for problem in caught.value.problems]


def test_the_complexity_and_size_tables():
    names = ["simple", "composite", "complex", "elaborate", "advanced"]
    assert [rifle(complexity=name).figures()["needed"] for name in names] == [2, 3, 4, 5, 6]
    shares = [rifle(size=size).figures()["needed"] - 3 for size in range(17)]
    assert shares == [1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 5]
    assert rifle(size=5, quantity=4).figures()["needed"] == 3 + 2 * 4


@pytest.mark.parametrize(
    ("changes", "bonus"),
    [
        ({"sample": True}, 1),
        ({"texts": True}, 1),
        ({"blueprint": True}, 2),
        ({"workshop": 3, "tools": "superb +2"}, 5),
        ({"workshop": "Improvised"}, -2),
        ({"tools": "improvised"}, -3),
        ({"workshop": "magic", "tools": "magic", "materials": "magic", "magic": 2}, 2),
        ({"modifier": -9}, -9),
        ({"attribute": "●●●●○", "willpower": 2, "assistants": [5]}, 1),
    ],
)
def test_the_pool(changes, bonus):
    assert rifle(**changes).odds().pool == 8 + bonus


@pytest.mark.parametrize(
    ("tier", "added", "multiplied"),
    [("Reproduction", 4, 4), ("invention", 6, 12), ("Quantum Leap", 8, 20), ("creation", 8, 20)],
)
def test_hours_a_roll(tier, added, multiplied):
    master = rifle(tier=tier, crafts=5, science=4)
    assert master.odds().hours_per_roll == added
    assert master.changed(rulings={"time": "multiplied"}).odds().hours_per_roll == multiplied


def test_every_unmet_prerequisite_is_listed_at_once():
    lacking = {"no_speciality": True, "no_science_speciality": True, "magic": 5}
    lacking |= dict.fromkeys(["workshop", "tools", "materials"], "none")
    texts = refusal(NotAllowed, lambda: rifle(tier="quantum-leap", **lacking))
    wanted = ["Crafts 5", "Science 4", "Crafts speciality", "Science speciality"]
    wanted += ["workshop", "tools", "materials"]
    assert all(word in text for word, text in zip(wanted, texts, strict=True))
    assert "Crafts 1" in refusal(NotAllowed, lambda: nwod.Craft(**KNIFE | {"crafts": 0}))[0]
    assert rifle(no_science_speciality=True).odds().chance > 0


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"size": 17}, "components"),
        ({"quantity": 2000}, "limit of 2,000"),
        ({"workshop": 4}, "improvised, 0, 1, 2, 3"),
        ({"workshop": -2}, "improvised"),
        ({"tools": 3}, "improvised, 0, 1, 2"),
        ({"tier": "inventon"}, "Did you mean invention"),
        ({"assistants": ["Otto"]}, "campaign"),
        ({"assistants": [600, 600]}, "limit of 1,000"),
        ({"modifier": 1000}, "limit of 1,000"),
        ({"progress": 4}, "already"),
        ({"rulings": {"roll_limit": "resolve"}}, "give resolve"),
        ({"due": "dawn"}, "`begins`"),
        ({"begins": "25:00"}, "not a time"),
        ({"roll_modifiers": ["Rain=-1"]}, "which rolls"),
        ({"roll_modifiers": ["1-51: Rain=-1"]}, "limit of 50"),
        ({"house_rules": {"tables": {"sizes": {"2": [3, 6]}}}}, "overlaps"),
        ({"house_rules": {"tables": {"sizes": {"6": [18, 20]}}}}, "Size 17 is missing"),
    ],
)
def test_bad_input(changes, words):
    assert words in " ".join(refusal(BadInput, lambda: rifle(**changes)))


def test_house_rules_extend_the_tables():
    tables = {"sizes": {"6": [17, 20]}, "complexity": {"arcane": 7}, "workshop": {"superb": 5}}
    odds = rifle(size=20, complexity="Arcane", workshop=5, house_rules={"tables": tables}).odds()
    assert (odds.needed, odds.pool) == (13, 13)


@pytest.mark.parametrize(
    ("changes", "odds", "mean"),
    [
        ({}, {"failure": 4.000319644e-06, "exceptional": 0.02301519232}, 11.8275166),
        ({"assistants": [5, 5]}, {"failure": 6.9712819e-09, "success": 0.921984379}, 9.211091819),
        (
            {"resolve": 2, "rulings": {"roll_limit": "resolve", "time": "multiplied"}},
            {"failure": 0.2040816632},
            20.74235601,
        ),
        (
            {"quantity": 4, "rulings": {"exceptional": "single_roll"}},
            {"exceptional": 0.3520046953},
            27.93575852,
        ),
        (
            {"workshop": "improvised", "tools": "improvised", "assistants": [0]},
            {"dramatic_failure": 0.04374669113, "failure": 0.08969471523},
            26.24801468,
        ),
    ],
)
def test_known_forecasts(changes, odds, mean):
    forecast = rifle(**changes).odds()
    assert {name: forecast.odds[name] for name in odds} == pytest.approx(odds, rel=1e-7)
    assert forecast.duration.mean == pytest.approx(mean)


def test_assistants_roll_first_and_give_dice():
    result = rifle(assistants=[2]).roll(dice="8,1, 8,9,1,1,1,1,1,1,10, 8")
    assert (result.outcome, result.successes, result.hours) == ("success", 4, 6)
    botched = rifle(assistants=["Tom=0"]).roll(dice="1, 8,1,1,1")
    assert (botched.outcome, botched.successes) == ("unfinished", 1)
    assert [step.label for step in botched.steps if step.dice] == ["Roll 1, Tom assists", "Roll 1"]


def test_willpower_and_modifiers_change_single_rolls():
    rule = rifle(willpower=2, roll_modifiers=["2-3: Rain=-1"])
    result = rule.roll(dice=[1] * (11 + 10 + 7 + 8))
    assert [len(step.dice) for step in result.steps if step.dice] == [11, 10, 7, 8]


@pytest.mark.parametrize(
    ("tier", "results"),
    [
        ("reproduction", ["salvageable", "used flawed", "used working", "used mastercrafted"]),
        ("invention", ["ruined", "salvageable", "used working", "used working"]),
        ("quantum-leap", ["lost", "partly_salvageable", "used working", "used working"]),
    ],
)
def test_each_tiers_four_results(tier, results):
    rule = rifle(tier=tier, crafts=5, science=4, modifier=-9)
    rolls = [rule.roll(dice=d) for d in ([1], [2] * 8, [10] * 8 + [2], [10] * 9 + [2])]
    assert [r.outcome for r in rolls] == ["dramatic_failure", "failure", "success", "exceptional"]
    assert [f"{r.materials_fate} {r.condition or ''}".strip() for r in rolls] == results
    assert all(r.consequence in r.verdict for r in rolls)


def test_one_inspired_roll_counts_only_under_its_ruling():
    faces = [8] * 5 + [1] * 3 + [8] * 2 + [1] * 6
    assert rifle(quantity=4).roll(dice=faces).outcome == "success"
    ruled = rifle(quantity=4, rulings={"exceptional": "single_roll"})
    assert ruled.roll(dice=faces).outcome == "exceptional"
    assert ruled.roll(dice=faces[:8] + [1] * 48).outcome == "failure"


def test_a_dramatic_failure_of_nought_is_explained():
    odds = rifle(workshop="improvised", tools="improvised").odds()
    assert "dramatic_failure" not in odds.odds
    assert any("never falls below 3 dice" in note for note in odds.notes)


def test_ready_by_dawn():
    night = rifle(begins="6pm", due="dawn")
    assert night.odds().within == pytest.approx(0.7959183368)
    assert night.odds().answer.startswith("Ready by dawn (06:00): 79.6%.")
    assert night.odds(within=5).within == 0
    assert rifle(due="12 hours").odds().within == night.odds().within
    assert night.roll(dice=[8] * 8).verdict.endswith(
        "00:00 the next day, 6 hours before dawn (06:00)."
    )


@cache
def pool_chances(dice):
    """From the closed forms: a binomial of hits, each of which adds a geometric chain."""
    if dice <= 0:
        return {None: 0.1, 0: 0.8} | {n: 0.9 * 0.1**n for n in range(1, 15)}
    chances = defaultdict(float, {0: 0.7**dice})
    for hits in range(1, dice + 1):
        first = math.comb(dice, hits) * 0.3**hits * 0.7 ** (dice - hits)
        for more in range(20):
            chances[hits + more] += first * math.comb(hits + more - 1, more) * 0.9**hits * 0.1**more
    return chances


def by_hand(jobs, extra):
    """The chance of each (worst result, hours). `extra(n)` is the bonus to the nth roll of all."""
    states = {(3, 0, 0): 1.0}
    for needed, dice, pace, limit in jobs:
        ended, going = defaultdict(float), {(*state, 0): p for state, p in states.items()}
        for turn in range(1, limit + 1):
            going, before = defaultdict(float), going
            for (worst, hours, rolls, total), p in before.items():
                for gain, q in pool_chances(dice + extra(rolls + 1)).items():
                    if gain is not None and total + gain < needed and turn < limit:
                        going[worst, hours + pace, rolls + 1, total + gain] += p * q
                        continue
                    surplus = total + (gain or 0) - needed
                    rank = 0 if gain is None else 1 + (surplus >= 0) + (surplus >= 5)
                    ended[min(worst, rank), hours + pace, rolls + 1] += p * q
        states = ended
    return states


def agrees(forecast, states):
    for rank, name in enumerate(["dramatic_failure", "failure", "success", "exceptional"]):
        expected = sum(p for (worst, _, _), p in states.items() if worst == rank)
        assert forecast.odds.get(name, 0) == pytest.approx(expected, abs=1e-11)
    assert forecast.duration.mean == pytest.approx(sum(p * s[1] for s, p in states.items()))
    in_time = sum(p for s, p in states.items() if s[0] > 1 and s[1] <= forecast.deadline)
    assert forecast.within == pytest.approx(in_time, abs=1e-11)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(-10, 3), st.integers(0, 9), st.integers(1, 4), st.integers(-4, 4))
def test_a_craft_agrees_with_a_count_by_hand(modifier, willpower, quantity, rain):
    rule = rifle(
        modifier=modifier, willpower=willpower, quantity=quantity, roll_modifier=f"2-3: {rain}"
    )
    job = (3 + quantity, 8 + modifier, 5 + quantity, 7)
    states = by_hand([job], lambda n: 3 * (n <= willpower) + rain * (n in (2, 3)))
    agrees(rule.odds(within=20), states)


WAGON = {
    "components": [
        "Steam engine: invention, size 8",
        "Wheels: composite size 2, x2",
        "Axe: size 1",
    ],
    "tier": "reproduction",
    "intelligence": 2,
    "composure": 1,
    "crafts": 4,
    "science": 3,
}


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(-8, 2), st.integers(0, 6), st.integers(-4, 4))
def test_a_machine_agrees_with_a_count_by_hand(modifier, willpower, rain):
    rule = nwod.Machine(**WAGON, modifier=modifier, willpower=willpower, roll_modifier=f"4: {rain}")
    jobs = [(7, 7 + modifier, 9, 6), (4, 6 + modifier, 4, 5), (2, 6 + modifier, 2, 5)]
    agrees(rule.odds(within=45), by_hand(jobs, lambda n: 3 * (n <= willpower) + rain * (n == 4)))


def test_a_machines_times_add_without_a_roll_limit():
    shared = {"crafts": 4, "science": 3, "assistants": [3], "rulings": {"roll_limit": "none"}}
    parts = [
        nwod.Craft(tier="invention", complexity="elaborate", size=8, attribute=2, **shared),
        nwod.Craft(tier="reproduction", like="sword", size=2, quantity=2, attribute=1, **shared),
        nwod.Craft(tier="reproduction", like="axe", size=1, attribute=1, **shared),
    ]
    means = [part.odds().duration.mean for part in parts]
    whole = nwod.Machine(**WAGON | shared).odds(within=10**6)
    assert whole.duration.mean == pytest.approx(sum(means))
    assert [one["mean_hours"] for one in whole.components] == pytest.approx(means)
    assert 0.999 < whole.within < 1


def test_a_machine_is_as_good_as_its_worst_component():
    result = nwod.Machine(**WAGON).roll(dice=[8] * 7 + [1] * 30 + [8] * 6)
    assert [one["outcome"] for one in result.components] == ["success", "failure", "success"]
    assert (result.outcome, result.hours) == ("failure", 9 + 5 * 4 + 2)


def test_every_faulty_component_is_named_at_once():
    components = ["Hull: simple, size 17", "Mast: simpel, size 3", "Sail", "sail: simple, size 1"]
    texts = refusal(BadInput, lambda: nwod.Machine(**WAGON | {"components": components}))
    wanted = ["Hull: Size 17", "Did you mean simple", "complexity and size", "Two components"]
    assert all(word in text for word, text in zip(wanted, texts, strict=True))


@pytest.mark.parametrize(
    "rule",
    [rifle(workshop="improvised", tools=1, assistants=["Tom=2"]), nwod.Machine(**WAGON)],
    ids=["craft", "machine"],
)
def test_every_lever_helps(rule):
    before, levers = rule.odds(within=25).within, list(rule.levers())
    assert len(levers) == 8
    assert all(rule.changed(**lever.changes).odds(within=25).within > before for lever in levers)


def test_work_too_large_to_forecast_is_refused():
    with pytest.raises(BadInput, match="limit of 4,000"):
        rifle(assistants=[1000], roll_modifiers=[f"{n}: {n}" for n in range(1, 6)])
    with pytest.raises(BadInput, match="limit of 2,000"):
        nwod.Machine(**WAGON | {"components": ["Axe: size 1, x1500", "Knife: size 1, x1500"]})
