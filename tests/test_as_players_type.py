"""Names and numbers in the forms that the sources and their players write them."""

import math

import pytest

from gearwright import BadInput, atwc, nwod, quest
from gearwright.core.names import match_loosely


@pytest.mark.parametrize(
    ("like", "tier"),
    [
        ("Flintlocks", 2),
        ("water mill", 2),
        ("the Printing Press", 4),
        ("Breach Loading Firearms", 4),
        ("Grenade Launching Blunderbusses", 4),
        ("Helstrom Rocket Batteries", 6),
        ("Ferraras drilling machines", 6),
    ],
)
def test_the_quest_s_examples(like, tier):
    assert quest.Invention(pool=8, difficulty=2, like=like).tier == tier


@pytest.mark.parametrize(
    ("like", "needed"), [("cross-bow", 3), ("waterwheel", 4), ("an axe", 2), ("boot", 2)]
)
def test_the_gunsmith_s_examples(like, needed):
    craft = nwod.Craft(like=like, tier="reproduction", size=1, attribute=2, crafts=2)
    assert craft.odds().needed == needed


@pytest.mark.parametrize(
    ("device", "rating"), [("pocketwatch", 1), ("automaton", 2), ("Robot", 3), ("O 2, R 4.", 4)]
)
def test_devices(device, rating):
    assert atwc.Attempt(tech=1, device=device, task="repair").odds().rating == rating


def test_a_loose_name_is_never_a_guess():
    assert match_loosely("gun", ["Flare gun"]) is None
    assert match_loosely("knif", ["Knife"]) is None
    assert match_loosely("a gun", ["Gun", "Guns"]) is None
    assert match_loosely("guns", ["Gun", "Guns"]) == "Guns"
    with pytest.raises(BadInput, match="Did you mean Flintlock"):
        quest.Invention(pool=8, difficulty=2, like="flintlok")


def test_dice_and_thresholds():
    odds = quest.Check(pool="2d6", difficulty=2, success_on="4+").odds().odds
    assert odds["success"] == pytest.approx(1 / 4)


def test_the_largest_pool_meets_a_difficulty_to_match():
    short = sum(math.comb(1000, s) * 2 ** (1000 - s) for s in range(333)) / 3**1000
    assert quest.Check(pool=1000, difficulty=333).odds().odds["failure"] == pytest.approx(short)


def test_either_spelling_of_speciality(run):
    line = "nwod craft --like musket --size 3 --attribute 2 --crafts 3 --no-specialty"
    assert run(line).status == 3


def test_small_numbers_read_well(run):
    out = run("quest invention --pool 1000 --difficulty 1 --tier 1 --odds").out
    assert "On average 1 action." in out
    assert "Expect 1 boon and 0 penalties." in out
    assert "Pool −2 → 1d10" in run("nwod check --pool -2 --dice 5").out
