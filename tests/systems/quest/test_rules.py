import icepool
import pytest

from gearwright import BadInput, quest


def successes(pool, on=5):
    return pool @ icepool.d6.map(lambda face: int(face >= on))


def test_the_worked_example_gives_two_progress():
    result = quest.Invention(pool=8, difficulty=2, tier=2).roll(dice="5,6,5,6,5,1,2,3")
    assert (result.outcome, result.progress, result.boons, result.penalties) == (
        "unfinished",
        2,
        1,
        0,
    )


@pytest.mark.parametrize(
    ("difficulty", "dice", "ruling", "outcome"),
    [
        (2, [2, 1, 1], "above", "failure"),
        (1, [6, 4, 3], "above", "success"),
        (2, [5, 5, 6, 6], "above", "success"),
        (2, [5, 5, 6, 6], "at_least", "critical"),
        (2, [5, 5, 6, 6, 5], "above", "critical"),
        (1, [], "above", "failure"),
    ],
)
def test_checks(difficulty, dice, ruling, outcome):
    check = quest.Check(pool=len(dice), difficulty=difficulty, rulings={"critical": ruling})
    assert check.roll(dice=dice).outcome == outcome


def test_a_pool_of_nothing_rolls_nothing():
    result = quest.Check(pool=1, difficulty=1, modifiers=["Wounded=-3"]).roll()
    assert (result.dice, result.successes) == ([], 0)


@pytest.mark.parametrize(
    ("ours", "theirs", "outcome"),
    [(2, 2, "tie"), (0, 0, "tie"), (1, 0, "success"), (2, 0, "critical"), (3, 2, "success"),
     (4, 2, "critical"), (2, 4, "critical_failure"), (0, 1, "failure")],
)  # fmt: skip
def test_contests(ours, theirs, outcome):
    dice = [6] * ours + [1] * (4 - ours) + [5] * theirs + [4] * (4 - theirs)
    assert quest.Contest(pool=4, against=4).roll(dice=dice).outcome == outcome


def test_check_and_contest_odds_match_icepool():
    odds = quest.Check(pool=8, difficulty=2).odds().odds
    assert odds["critical"] == pytest.approx(float(successes(8).probability(">", 4)))
    assert odds["failure"] == pytest.approx(float(successes(8).probability("<", 2)))
    tie = (successes(6) - successes(7, 4)).probability(0)
    assert quest.Contest(pool=6, against=7, against_success_on=4).odds().odds[
        "tie"
    ] == pytest.approx(float(tie))


@pytest.mark.parametrize(
    ("hits", "quality"),
    [(0, "nothing"), (1, "terrible"), (2, "normal"), (3, "normal"), (4, "uncommon"), (6, "rare"),
     (9, "rare"), (10, "epic"), (19, "epic"), (20, "legendary"), (29, "legendary"),
     (30, "mythical")],
)  # fmt: skip
def test_the_quality_table(hits, quality):
    assert (
        quest.Craft(pool=30, difficulty=2).roll(dice=[5] * hits + [1] * (30 - hits)).outcome
        == quality
    )


@pytest.mark.parametrize(
    ("difficulty", "half", "least"), [(3, "up", 2), (3, "down", 1), (1, "down", 1), (4, "down", 2)]
)
def test_half_a_difficulty(difficulty, half, least):
    odds = quest.Craft(pool=6, difficulty=difficulty, rulings={"half": half}).odds().odds
    assert odds["nothing"] == pytest.approx(float(successes(6).probability("<", least)))


@pytest.mark.parametrize(
    ("experience", "ruling", "dice", "hits"),
    [(5, "2", 4, 0), (6, "2", 5, 0), (11, "2", 5, 0), (12, "2", 6, 6), (12, "3", 7, 7)],
)
def test_expertise_and_mastery(experience, ruling, dice, hits):
    craft = quest.Craft(
        pool=4, difficulty=3, experience=experience, rulings={"mastery_dice": ruling}
    )
    assert craft.roll(dice=[4] * dice).successes == hits


def test_a_lowered_difficulty_leaves_expertise_to_the_items_own():
    result = quest.Craft(pool=2, difficulty=3, lowered=1, experience=4).roll(dice=[5, 5])
    assert result.outcome == "normal"


def test_crafts_to_expertise_and_mastery():
    made = [float(successes(pool).probability(">=", 2)) for pool in (6, 7)]
    forecast = quest.Craft(pool=6, difficulty=3).odds()
    assert forecast.crafts_to_expertise == pytest.approx(6 / made[0])
    assert forecast.crafts_to_mastery == pytest.approx(6 / made[0] + 6 / made[1])
    practice = quest.Practice(pool=6, difficulty=3, goal="mastery").odds()
    assert practice.duration.mean == pytest.approx(forecast.crafts_to_mastery)


@pytest.mark.parametrize(("tier", "total"), list(enumerate([5, 10, 15, 25, 40, 60], 1)))
def test_the_tiers(tier, total):
    assert quest.Invention(pool=1, difficulty=1, tier=tier).odds().duration.mean == pytest.approx(
        3 * total
    )


@pytest.mark.parametrize(
    ("inputs", "mean", "median", "p90"),
    [
        ({"pool": 8, "difficulty": 2, "like": "FLINTLOCK"}, 9.484710275, 9, 12),
        ({"pool": 8, "difficulty": 3, "tier": 6}, 108.8706282, 108, 122),
        (
            {"pool": 8, "difficulty": 2, "tier": 3, "rulings": {"leftover": "carried"}},
            11.6875,
            12,
            14,
        ),
        ({"pool": 6, "difficulty": 6, "tier": 6}, 43740, 43497, 51110),
    ],
)
def test_invention_forecasts(inputs, mean, median, p90):
    duration = quest.Invention(**inputs).odds().duration
    assert (duration.mean, duration.median, duration.p90) == (pytest.approx(mean), median, p90)


def test_a_deadline_matches_icepool():
    done = (10 @ (successes(8) // 2)).probability(">=", 10)
    assert quest.Invention(pool=8, difficulty=2, tier=2).odds(within=10).within == pytest.approx(
        float(done)
    )


def test_expected_boons_and_penalties():
    forecast = quest.Invention(pool=8, difficulty=2, tier=2).odds()
    idle = float(successes(8).probability("<", 2))
    assert forecast.penalties == pytest.approx(forecast.duration.mean * idle)
    assert forecast.boons == pytest.approx(forecast.duration.mean * (1 - idle))


def test_carried_leftovers_and_a_boon_for_each_progress():
    rulings = {"leftover": "carried", "boon_per": "progress"}
    result = quest.Invention(pool=3, difficulty=2, tier=1, rulings=rulings).roll(dice="5,1,1 5,5,5")
    assert (result.progress, result.boons, result.penalties, result.leftover) == (2, 2, 1, 0)


def test_hopeless_work_is_never_at_once():
    invention = quest.Invention(pool=2, difficulty=3, tier=1)
    assert (invention.roll().outcome, invention.roll().dice) == ("never", [])
    assert (invention.odds().odds, invention.odds().duration) == ({"never": 1}, None)
    assert invention.changed(rulings={"leftover": "carried"}).odds().odds == {"invented": 1}


def test_a_roll_that_would_run_for_ever_stops_unfinished():
    result = quest.Invention(pool=20, difficulty=20, tier=6).roll(seed=1)
    assert result.outcome == "unfinished"
    assert "limit" in result.steps[-1].text


def test_a_tier_without_a_total_needs_a_target():
    with pytest.raises(BadInput, match="target"):
        quest.Invention(pool=8, difficulty=2, like="Elixir of life")
    assert quest.Invention(pool=8, difficulty=2, tier=10, target=200).odds().duration.mean > 100


@pytest.mark.parametrize(("rank", "to", "cost"), [(0, 1, 2), (1, 2, 4), (2, 3, 6), (0, 3, 12)])
def test_advancement(rank, to, cost):
    assert quest.Advance(rank=rank, to=to).result().experience == cost
