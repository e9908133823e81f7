"""Pools as players type them, checks, and the design calculator."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import BadInput
from gearwright.reign import Build, Check, Design


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("8", (8, False, None)),
        ("8d", (8, False, None)),
        ("8+MD", (8, True, None)),
        (" 8d10 + md ", (8, True, None)),
        ("8d+1MD", (8, True, None)),
        ("8 + Master Die", (8, True, None)),
        ("8+ED", (8, False, 10)),
        ("8d+ED7", (8, False, 7)),
        ("MD", (0, True, None)),
    ],
)
def test_a_pool_is_read_as_players_write_it(typed, expected):
    check = Check(pool=typed)
    assert (check.pool, check.master_die, check.expert_die) == expected


def test_a_typed_pool_is_still_a_number_that_can_change():
    changed = Build(pool="8+MD").changed(pool=3)
    assert (changed.pool, changed.master_die) == (3, True)
    assert Check(pool="8+ED", expert_die=4).expert_die == 4


@pytest.mark.parametrize("typed", ["", "8+", "8+MD+ED", "8+2MD", "8d6", "eight", "-1", "9" * 5000])
def test_a_faulty_pool_is_refused_with_the_other_faults(typed):
    with pytest.raises(BadInput) as refusal:
        Check(pool=typed, difficulty=11)
    assert [problem.field for problem in refusal.value.problems] == ["pool", "difficulty"]
    assert "8+MD" in str(refusal.value)


def test_one_special_die_a_pool():
    with pytest.raises(BadInput, match="one special die"):
        Check(pool="4+MD", expert_die=3)


@pytest.mark.parametrize(
    ("pool", "modifiers", "rolled", "master"),
    [
        ("12", [], 10, False),
        ("10+MD", [], 9, True),
        ("12+MD", [-3], 9, True),
        ("12+MD", [-4], 9, False),
        ("8+MD", [-1], 8, False),
        ("8+MD", [-3], 6, False),
        ("8+MD", [2, -1], 9, True),
        ("5+MD", [1, -1], 6, False),
        ("2", [-5], 0, False),
    ],
)
def test_spare_dice_soak_up_penalties_and_then_the_special_die_goes(
    pool, modifiers, rolled, master
):
    check = Check(pool=pool, modifiers=modifiers)
    assert (len(check.roll(seed=1).dice), check.own_pool.master) == (rolled, master)
    assert max(0, sum(part.amount for part in check.own_pool.parts)) == rolled


def test_the_odds_of_a_check():
    forecast = Check(pool=5).odds()
    assert forecast.odds["success"] == pytest.approx(0.6976)
    widths = {"0": 0.3024, "2": 0.612, "3": 0.081, "4": 0.0045, "5": 0.0001}
    assert forecast.widths == pytest.approx(widths)
    expert = Check(pool=4, expert_die=10, difficulty=7).odds()
    widths = {"0": 0.5328, "2": 0.4038, "3": 0.0594, "4": 0.0039, "5": 0.0001}
    assert expert.widths == pytest.approx(widths)


def test_a_check_lists_its_sets_with_the_special_die_in_place():
    result = Check(pool="5+MD", difficulty=6).roll(dice="3,3,3,9,1")
    assert (result.outcome, result.width, result.height) == ("success", 2, 9)
    assert result.sets == [{"width": 3, "height": 3}, {"width": 2, "height": 9}]
    low = Check(pool=3, difficulty=6).roll(dice="3,3,9")
    assert (low.outcome, low.sets) == ("failure", [{"width": 2, "height": 3}])


EVERYTHING = {"movement": 15, "hp": 4, "armor": 1, "skills": 2, "weapons": 1, "attributes": 2}


@pytest.mark.parametrize(
    ("options", "complexity", "wealth"),
    [
        ({}, 1, 1),
        ({"armor": 4}, 9, 2),
        ({"size": "Small"}, 4, 1),
        (EVERYTHING | {"size": "Human-sized"}, 27, 3),
    ],
)
def test_designs(options, complexity, wealth):
    result = Design(**options).result()
    assert (result.complexity, result.wealth) == (complexity, wealth)


@pytest.mark.parametrize(("top", "cost"), [(5, 1), (20, 2), (60, 3), (150, 4), (300, 5)])
def test_the_lower_band_holds_where_costs_overlap(top, cost):
    assert Design(hp=top).result().wealth == cost
    assert Design(hp=top + 1).result().wealth == (cost + 1 if cost < 5 else None)


def test_a_design_past_the_table_says_that_it_has_no_price():
    assert "no price" in Design(hp=301).result().verdict


@settings(max_examples=40, derandomize=True, deadline=None)
@given(counts=st.tuples(*[st.integers(0, 40)] * 6), size=st.integers(0, 2))
def test_the_itemised_complexity_adds_up(counts, size):
    steps, hp, armor, skills, weapons, attributes = counts
    result = Design(
        movement=5 * steps,
        hp=1 + hp,
        armor=armor,
        skills=skills,
        weapons=weapons,
        attributes=attributes,
        size=["tiny", "small", "human"][size],
    ).result()
    expected = 1 + steps + hp + 2 * (armor + skills + weapons) + 3 * (attributes + size)
    *items, total = result.sections[1].rows
    assert result.complexity == sum(int(row[-1]) for row in items) == int(total[-1]) == expected


def test_the_stat_block_of_the_lock():
    block = dict(Design(armor=4).result().sections[0].rows)
    stats = {"Size": "Tiny", "HP": "1", "AR": "4", "Movement": "Stationary"}
    assert block.pop("Does").startswith("One thing")
    assert block == {"Complexity": "9", "Cost": "Wealth 2", **stats}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"movement": 7}, "steps of 5 feet: use 5 or 10"),
        ({"size": "huge"}, "tiny, small or human"),
        ({"hp": 0}, "at least 1"),
        ({"attributes": 1000}, "limit of 2,000"),
    ],
)
def test_faulty_designs(options, message):
    with pytest.raises(BadInput, match=message):
        Design(**options)


def test_house_rules_change_and_extend_the_tables():
    tables = {"options": {"armor": 1}, "sizes": {"huge": 3}, "wealth": {"6": 600}}
    result = Design(armor=400, size="Huge", house_rules={"tables": tables}).result()
    assert (result.complexity, result.wealth) == (410, 6)


@pytest.mark.parametrize(
    ("wealth", "message"), [({"2": 5}, "overlaps"), ({"7": 900}, "wealth.6 is missing")]
)
def test_faulty_cost_bands_are_refused(wealth, message):
    with pytest.raises(BadInput, match=message):
        Design(house_rules={"tables": {"wealth": wealth}})
