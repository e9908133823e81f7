"""Names and numbers as a d20 player writes them."""

import pytest

from gearwright import ironkingdoms


@pytest.mark.parametrize(
    ("armor", "ac"),
    [
        ("chain mail", 17),
        ("halfplate", 17),
        ("Leather armour", 16),
        ("great coat", 15),
        ("none", 14),
    ],
)
def test_armour_and_the_source_s_own_class_names(new_campaign, armor, ac):
    assert ironkingdoms.Defense(levels=["Beserker=5"], armor=armor).result().ac == ac
    game = new_campaign("ironkingdoms")
    game.add_character("Orsus", {"beserker": 5, "armor": armor})
    assert game.roll("defense", by="Orsus").ac == ac


def test_plates():
    matrix = ironkingdoms.Matrix(count=1, plates=["Randomiser", "skillbox=250"]).result()
    assert (matrix.cost, matrix.plates) == (300, ["Randomizer", "Skill Box"])


def test_a_stat_block_s_numbers():
    weapon = {"threat": "19-20", "multiplier": "x3", "increment": "40 ft", "range": "60ft"}
    shot = ironkingdoms.Shot(attack="+8", ac=14, damage="5", **weapon)
    assert shot.roll(dice=[19, 8]).damage == 15
    assert shot.roll(dice=[7]).outcome == "miss"


def test_a_feat_finds_its_weapon_however_it_is_spelled():
    feats = ["Dodge", "Combat Expertise", "Two weapon fighting", "Weapon Focus Long Swords"]
    fencer = ironkingdoms.Feats(levels=["fighter=4"], dex=15, intelligence=13, feats=feats)
    assert fencer.result().qualifies["Tordoran Fencer"]


def test_a_duellist_s_own_spellings():
    side = {"levels": ["fighter=1"], "hp": 5, "damage": "1d6"}
    loose = side | {"armor": "chain mail", "like": "handgun", "feats": ["Weapon Focus (hand guns)"]}
    exact = side | {"armor": "Chainmail", "like": "hand gun", "feats": ["Weapon Focus (hand gun)"]}
    odds = [ironkingdoms.Duel(first=one, second=side).odds().odds for one in (loose, exact)]
    assert odds[0] == odds[1]


@pytest.mark.parametrize(
    ("name", "penetration"),
    [("Hunting rifle", "rifle"), ("Old chaingun", "heavy"), ("Twin pistols", "pistol")],
)
def test_a_weapon_s_name_gives_its_penetration(new_campaign, name, penetration):
    game = new_campaign("ironkingdoms")
    assert not game.add("weapon", name, {"damage": "2d6"}).effects
    assert game.show(name).penetration == penetration


def test_a_weapon_of_no_known_kind_says_so(new_campaign):
    added = new_campaign("ironkingdoms").add("weapon", "Peacemaker", {"damage": "2d6"})
    assert "pierces no armour" in added.effects[0]
