"""Range, Uncanny Dodge, massive damage, reloading, armour training and making plates."""

from collections import defaultdict
from itertools import islice, product

import pytest

from gearwright import NotAllowed
from gearwright.ironkingdoms import Armor, Defense, Duel, Shootout, Shot
from gearwright.systems.ironkingdoms.reloading import Magazine, firing

SIDE = {"hp": 3, "attack": 0, "ac": 11, "damage": "1", "multiplier": 1}


def test_a_shot_reaches_ten_increments():
    shot = Shot(attack=5, ac=12, damage="2d6", increment=40, range=400)
    assert shot.odds().chance == pytest.approx(0.05)
    with pytest.raises(NotAllowed, match="10 range increments: 400 ft"):
        shot.changed(range=401).roll()
    side = {"hp": 9, "damage": "2d6", "increment": 10}
    with pytest.raises(NotAllowed, match="100 ft"):
        Duel(first=side, second=side, range=101).odds()


@pytest.mark.parametrize(
    ("levels", "flat_footed", "flanked"),
    [
        ("rogue=3", False, False),
        ("rogue=4", True, False),
        ("rogue=8", True, True),
        ("barbarian=2", True, False),
        ("barbarian=5", True, True),
        ("barbarian=2, rogue=4", True, True),
    ],
)
def test_uncanny_dodge_follows_from_levels(levels, flat_footed, flanked):
    who = Defense(levels=levels, dex=14)
    kept = [who.changed(**{how: True}).result().ac for how in ("flat_footed", "flanked")]
    assert [ac == who.result().ac for ac in kept] == [flat_footed, flanked]


def test_massive_damage_calls_for_a_save():
    shot = Shot(attack=0, ac=11, damage="50", multiplier=1, fortitude=4)
    assert [shot.roll(dice=[11, save]).killed for save in (10, 11)] == [True, False]
    assert shot.odds().killed == pytest.approx(0.5 * 0.5)
    assert shot.changed(fortitude=30).roll(dice=[11, 1]).killed
    assert not shot.changed(damage="49").roll(dice=[11]).killed
    unknown = shot.changed(fortitude=None)
    assert "left out" in unknown.odds().notes[-1]
    assert "left out" in unknown.roll(dice=[11]).steps[-1].text


def test_massive_damage_kills_on_a_sheet_and_in_a_duel(new_campaign):
    campaign = new_campaign("ironkingdoms")
    for name in ("Ogrun", "Troll"):
        campaign.add_character(name, {"hp": 200, "fort": 4})
    gun = {"attack": 0, "damage": "50", "dice": [15, 2]}
    campaign.roll("shot", target="Ogrun", **gun)
    campaign.roll("volley", targets=["Troll"], dex=18, loaded=1, **gun)
    assert [campaign.show(name).stats["hp"] for name in ("Ogrun", "Troll")] == [-10, -10]
    cannon = {"hp": 200, "attack": 0, "ac": 11, "damage": "50", "multiplier": 1, "fortitude": 4}
    first = Shootout(first=cannon, second=cannon, judged=True, rounds=1).odds().odds
    falls = felling(0.5) + (0.5 - felling(0.5)) * 0.5
    assert first["both_fall"] == pytest.approx(falls**2)


def felling(hits):
    """Two natural 20s, and then a hit."""
    return 0.05**2 * hits


def test_who_fires_in_each_round():
    rounds = islice(firing([Magazine("A", 1, 2), Magazine("B", 5, None)]), 7)
    assert [int(first) for first, _ in rounds] == [1, 0, 0, 1, 0, 1, 0]
    with pytest.raises(NotAllowed, match="First's weapon is empty after 1 shot"):
        Shootout(first=SIDE, second=SIDE | {"capacity": 5}).odds()


@pytest.mark.parametrize("rounds", [2, 3, 7, None])
@pytest.mark.parametrize("judged", [True, False])
def test_the_odds_with_reloading_agree_with_brute_force(rounds, judged):
    guns = [Magazine("A", 1, 2), Magazine("B", 3, 1)]
    shot = {0: 0.5, 1: 0.5 - felling(0.5), 3: felling(0.5)}
    ends = defaultdict(float)
    standing = {(3, 3, first): 1 / 2 for first in (0, 1)}
    for fires in islice(firing(guns), rounds or 200):
        after = defaultdict(float)
        shots = [shot if fired else {0: 1.0} for fired in fires]
        for (a, b, leader), chance in standing.items():
            for (by_a, p), (by_b, q) in product(shots[0].items(), shots[1].items()):
                fallen = a <= by_b, b <= by_a
                if all(fallen):
                    end = "both_fall" if judged else ("first_wins", "second_wins")[leader]
                    ends[end] += chance * p * q
                elif any(fallen):
                    ends["second_wins" if fallen[0] else "first_wins"] += chance * p * q
                else:
                    after[a - by_b, b - by_a, leader] += chance * p * q
        standing = after
    ends |= {"neither_falls": sum(standing.values())} if rounds else {}
    first, second = (SIDE | {"capacity": gun.capacity, "reload": gun.reload} for gun in guns)
    odds = Shootout(first=first, second=second, judged=judged, rounds=rounds).odds().odds
    assert dict(odds) == pytest.approx(dict(ends))


def test_a_duel_in_steps_reloads_and_keeps_its_last_hit_points(new_campaign):
    campaign = new_campaign("ironkingdoms")
    campaign.add("weapon", "Pistol", {"damage": "4", "reload": 1})
    campaign.add("weapon", "Repeater", {"damage": "4", "capacity": 6, "reload": 3})
    campaign.add_character("Renald", {"hp": 8, "weapons": "Pistol"})
    campaign.add_character("Sherron", {"hp": 9, "weapons": "Repeater", "hidden": True})
    campaign.start("duel", "Dawn", by="Renald", opponent="Sherron", judged=True)
    for seed in (1, 2):
        campaign.work("Dawn", seed=seed)
    campaign.work("Dawn", dice=[18, 18])
    assert campaign.show("Dawn").forecasts[0].forecast.timing.succeeded_by(1) == 0
    last = campaign.work("Dawn", dice=[18])
    assert (last.outcome, last.steps[0].text[-15:]) == ("second_wins", "Renald reloads.")
    campaign.set("Renald", {"hp": 24})
    for view, shown in [(campaign, ["0", "5"]), (campaign.players, ["0", "?"])]:
        assert [row[1] for row in view.show("Dawn").sections[1].rows] == shown
    assert campaign.verify().sound


@pytest.mark.parametrize(
    ("levels", "best"),
    [
        ("wizard=1", "Greatcoat"),
        ("arcane mechanik=1", "Greatcoat"),
        ("rogue=1", "Chain Shirt"),
        ("fighter=1", "Full Plate"),
    ],
)
def test_the_best_armour_is_one_that_the_class_can_wear(levels, best):
    assert Armor(levels=levels).result().best == best


def test_a_budget_shows_unpriced_armour():
    result = Armor(levels="fighter=1", budget=30).result()
    assert (result.best, next(iter(result.ac_against))) == ("Studded Leather", "Full Plate")


def test_a_matrix_says_who_could_make_its_plates(new_campaign):
    campaign = new_campaign("ironkingdoms")
    campaign.add_character("Odile", {"mechanika": 6, "feats": "Craft Wondrous Item"})
    campaign.add_character("Spy", {"mechanika": 9, "hidden": True})
    campaign.add_character("Renald", {"fighter": 3})
    making = campaign.roll("matrix", count=1, plates=["Timer"]).sections[-1]
    assert making.rows[-1] == ("Who could", "Odile (with the feat)")
