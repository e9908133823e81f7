"""Every row of the published tables, and the rules that only read them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearwright.core.errors import BadInput, GearwrightError, NotAllowed
from gearwright.ironkingdoms import Armor, Defense, Feats, Matrix, Overwatch, Proficiency
from gearwright.systems.ironkingdoms.game import GAME

TABLES = GAME.rulebook().tables
PLATES = {
    "Bloodhound": 350, "Discriminator": 350, "Identifier": 200, "Metal Ear": 35, "Navigator": 50,
    "Noisemaker": 300, "Optical Orb": 275, "Randomizer": 50, "Ranger": 240, "Scanner": 800,
    "Skill Box": 200, "Skill Recorder": 500, "Targeter": 320, "Timer": 30, "Trembler": 500,
    "Trigger": 50, "Vocalizer": 200,
}  # fmt: skip
# As printed: a blank cell repeats the one above.
DEFENSE = {
    "weak": {1: 1, 4: 2, 7: 3, 10: 4, 13: 5, 16: 6, 19: 7},
    "intermediate": {1: 2, 4: 3, 7: 4, 10: 5, 13: 6, 16: 7, 19: 8},
    "strong": {1: 2, 3: 3, 5: 4, 7: 5, 9: 6, 11: 7, 13: 8, 15: 9, 17: 10, 19: 11},
}
CLASSES = {
    "weak": "arcane mechanik,sorcerer,wizard",
    "intermediate": "bard,bodger,cleric,druid,fell caller,gentleperson,gun mage,monk,rogue,"
    "war bard",
    "strong": "barbarian,berserker,fighter,paladin,ranger,scout",
}
COATS = {
    "Armoured Apron": (30, 2, 4, -2, 15, 20, None),
    "Greatcoat": (20, 1, 8, 0, 0, 5, 1),
    "Padded": (5, 1, 8, 0, 5, 10, 10),
    "Reinforced Greatcoat": (35, 2, 6, 0, 10, 10, 1),
    "Leather": (10, 2, 6, 0, 10, 15, 10),
    "Armoured Greatcoat": (75, 3, 5, -1, 15, 15, 1),
    "Studded Leather": (25, 3, 5, -1, 15, 20, 10),
    "Iron Mantle": (None, 2, 4, -3, 15, 20, None),
}
FENCER = ["Combat Expertise", "Dodge", "Two-weapon Fighting", "Weapon Focus (longsword)"]
MASTER = [*FENCER, "Tordoran Fencer", "Greater Weapon Focus (longsword)", "Mobility"]
MASTER += ["Improved Two-weapon Fighting"]
WATCHER = "Combat Reflexes, Point Blank Shot, Far Shot, Precise Shot, Rapid Shot, Sharpshooter"


def ac(**inputs):
    return Defense(**inputs).result().ac


def test_every_plate_has_its_price():
    assert {name: Matrix(count=1, plate=name).result().cost for name in TABLES.plates} == PLATES
    assert sum(PLATES.values()) == 4450


@pytest.mark.parametrize(
    ("count", "row"),
    [
        (1, (2, 0, 0, True)),
        (2, (4, -2, 2000, False)),
        (3, (6, -3, 3000, False)),
        (4, (8, -4, 4000, False)),
    ],
)
def test_conduiting(count, row):
    mind = Matrix(count=count, plates=[]).result()
    assert (mind.intelligence, mind.initiative, mind.cost, mind.swift_actions) == row
    assert Matrix(count=count, plates=["timer"] * row[0]).result().cost == row[2] + 30 * row[0]
    with pytest.raises(NotAllowed, match=f"allows {row[0]} plates"):
        Matrix(count=count, plates=["timer"] * (row[0] + 1)).result()


def test_only_a_least_price_can_be_raised():
    assert Matrix(count=1, plates=["identifier=350", "skill box=200"]).result().cost == 550
    with pytest.raises(BadInput) as refused:
        Matrix(count=5, plates=["identifier=199", "timer=40", "vocalzer"])
    assert len(refused.value.problems) == 4
    assert "Did you mean Vocalizer" in str(refused.value)


@pytest.mark.parametrize("column", DEFENSE)
def test_the_class_bonus_of_every_class_at_every_level(column):
    for name in CLASSES[column].split(","):
        bonus = None
        for level in range(1, 21):
            bonus = DEFENSE[column].get(level, bonus)
            assert ac(levels={name: level}) == 10 + bonus


def test_a_chain_shirt_leaves_dex_18_no_class_bonus():
    result = Defense(level="fighter=10", dex=18, armour="chain shirt").result()
    assert result.ac == 18
    assert [row[0] for row in result.sections[0].rows] == ["Base", "Dex", "Armour", "AC"]


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({}, 18),
        ({"flanked": True}, 12),
        ({"flanked": True, "rulings": {"flanked": "keeps_class"}}, 18),
        ({"flat_footed": True}, 10),
        ({"flat_footed": True, "dex": 8}, 9),
        ({"flat_footed": True, "flanked": True, "improved_uncanny_dodge": True}, 18),
        ({"armor": "chain shirt", "flanked": True}, 16),
        ({"armor": "full plate", "against": "cannon"}, 11),
        ({"levels": ["fighter=1", "rogue=1", "cleric=1"]}, 18),
        ({"levels": ["wizard=4", "fighter=1"], "rulings": {"multiclass": "best"}}, 16),
        ({"modifiers": ["Ring=1"], "misc": 2}, 21),
    ],
)
def test_ac(inputs, expected):
    assert ac(**{"levels": ["fighter=10"], "dex": 14} | inputs) == expected


@pytest.mark.parametrize(
    ("inputs", "row"),
    [
        ({"armor": "leather"}, [12, 10, 10, 10]),
        ({"armor": "breastplate"}, [15, 15, 10, 10]),
        ({"armor": "full plate"}, [18, 18, 18, 10]),
        ({"armor": "leather", "enhancement": 1, "shield": 2}, [15, 13, 13, 13]),
        ({"armor": "leather", "proof": True}, [12, 12, 12, 12]),
        ({"natural": 3}, [13, 13, 10, 10]),
        ({"natural": 3, "natural_type": "heavy"}, [13, 13, 13, 10]),
        ({"natural": 3, "natural_type": "proof"}, [13, 13, 13, 13]),
        ({"cover": "light"}, [14, 14, 10, 10]),
        ({"cover": "heavy"}, [14, 14, 14, 10]),
        ({"cover": "impenetrable"}, [14, 14, 14, 14]),
        ({"prone": True}, [6, 14, 14, 14]),
    ],
)
def test_penetration(inputs, row):
    assert list(Defense(**inputs).result().ac_against.values()) == row


def test_every_row_of_the_greatcoat_table():
    for name, row in COATS.items():
        s = TABLES.armor[name]
        assert (s.cost, s.ac, s.max_dex, s.check_penalty, s.spell_failure, s.weight, s.don) == row
        assert (s.type, s.speed) == ("light", "30/20")


def test_the_base_games_armour():
    suits = {n: (s.type[0], s.ac, s.max_dex) for n, s in TABLES.armor.items() if n not in COATS}
    assert suits == {
        "Chain Shirt": ("l", 4, 4), "Hide": ("m", 3, 4), "Scale Mail": ("m", 4, 3),
        "Chainmail": ("m", 5, 2), "Breastplate": ("m", 5, 3), "Splint Mail": ("h", 6, 0),
        "Banded Mail": ("h", 6, 1), "Half-Plate": ("h", 7, 0), "Full Plate": ("h", 8, 1),
    }  # fmt: skip


@given(st.integers(1, 20), st.integers(3, 24), st.sampled_from(["blade", "pistol", "heavy"]))
def test_nothing_beats_the_recommended_armour(level, dex, against):
    who = {"levels": {"fighter": level}, "dex": dex, "against": against}
    result = Armor(**who).result()
    best = max(ac(**who, armor=name) for name in [None, *TABLES.armor])
    assert result.ac_against[result.best][against] == best


def test_a_greatcoat_wins_a_tie_by_being_quick_to_don():
    assert (
        Armor(level="wizard=1", heaviest="light", budget=100).result().best == "Armoured Greatcoat"
    )
    assert Armor(level="wizard=1", heaviest="light", budget=30).result().best == "Studded Leather"


def test_proficiency_by_class_and_feat():
    def usable(name, feats=()):
        known = Proficiency(levels={name: 1}, feats=feats).result().proficient
        return {firearm for firearm, yes in known.items() if yes}

    simple = {"pistol", "pin lock", "hand gun"}
    martial = simple | {"carbine", "long rifle", "military rifle", "rifle"}
    special = {"barbarian": set(), "druid": set(), "monk": set()}
    special["rogue"] = martial - {"military rifle", "rifle"}
    for column, names in CLASSES.items():
        for name in names.split(","):
            assert usable(name) == special.get(name, martial if column == "strong" else simple)
    assert usable("monk", ["Exotic Weapon Proficiency (chain gun)"]) == {"chain-gun"}
    assert usable("monk", ["Martial Weapon Proficiency (chain gun)"]) == set()


def test_unknown_names_all_get_their_nearest():
    with pytest.raises(BadInput) as refused:
        Defense(levels=["berzerker=2"], feats=["Dodg", "Weapon Focus"])
    for words in ("Did you mean Berserker", "Did you mean Dodge", "which weapon"):
        assert words in str(refused.value)
    with pytest.raises(BadInput, match="Did you mean Greatcoat"):
        Defense(armor="greatcot")
    with pytest.raises(BadInput, match="20 in all is the limit"):
        Defense(levels=["fighter=15", "rogue=6"])


@given(st.text(max_size=30), st.sampled_from(["levels", "feats", "skills", "goals"]))
def test_any_text_gives_a_result_or_a_known_error(text, field):
    try:
        answer = Feats(**{field: [text]}).result().verdict
    except GearwrightError as refusal:
        answer = str(refusal)
    assert answer


def test_what_a_fencer_lacks_includes_inherited_prerequisites():
    missing = Feats(level="fighter=3", feats=FENCER[1:]).result().missing
    assert set(missing["Tordoran Fencer"]) == {
        "BAB +4", "Dex 15", "Intelligence 13", "Combat Expertise",
    }  # fmt: skip
    master = {"level": "fighter=8", "dex": 17, "intelligence": 13}
    master["skills"] = {"bluff": 5, "sense motive": 5}
    assert Feats(**master, feats=MASTER).result().qualifies["Master Tordoran Fencer"]
    mixed = [feat.replace("r Weapon Focus (long", "r Weapon Focus (broad") for feat in MASTER]
    lacks = Feats(**master | {"skills": {"bluff": 5}}, feats=mixed).result().missing
    assert lacks["Master Tordoran Fencer"] == ["Sense Motive ranks 5", "Weapon Focus (broadsword)"]


def test_the_tordoran_feats_at_work():
    fencer = {"level": "fighter=8", "feats": [*MASTER], "sword": "longsword", "light_weapon": True}
    plain = ac(**fencer)
    assert ac(**fencer, dodging=True) == plain + 3
    assert ac(**fencer, dodging=True, against="pistol") == plain + 1
    assert ac(**fencer | {"sword": "broadsword"}, dodging=True) == plain + 1
    assert ac(**fencer | {"light_weapon": False}, dodging=True) == plain + 1
    assert ac(**fencer, dodging=True, flat_footed=True) == 10
    assert ac(**fencer, dodging=True, flanked=True) == 13
    fencer["feats"].append("Master Tordoran Fencer")
    assert ac(**fencer, dodging=True, flanked=True) == plain + 3
    assert ac(**fencer, flanked=True) == 10


def test_overwatch():
    assert [Overwatch(dex=18, loaded=n).result().shots for n in (0, 1, 6)] == [0, 1, 4]
    assert Overwatch(dex=18, loaded=6, moved=True).result().shots == 0
    with pytest.raises(NotAllowed, match=r"Dex 17 \(has 16\)"):
        Overwatch(dex=16, loaded=6).result()
    feats = f"{WATCHER}, Overwatch, Weapon Focus "
    assert (
        Overwatch(dex=17, loaded=6, level="scout=10", feats=feats + "(longbow)").result().shots == 3
    )
    with pytest.raises(NotAllowed, match=r"BAB \+10 \(has 9\) and Weapon Focus \(ranged weapon\)"):
        Overwatch(dex=17, loaded=6, level="scout=9", feats=feats + "(longsword)").result()


def test_house_rules_extend_the_tables_and_are_checked():
    rifleman = {"classes": {"Rifleman": {"progression": "Strong"}}}
    assert ac(level="rifleman=3", house_rules={"tables": rifleman}) == 13
    for tables, words in [
        ({"classes": {"Rifleman": {"progression": "mighty"}}}, "no progression 'mighty'"),
        ({"progressions": {"weak": {"defense": [1, 2]}}}, "missing"),
        ({"duel": {"appraise": [10, 10, 20]}}, "overlaps"),
    ]:
        with pytest.raises(BadInput, match=words):
            Defense(house_rules={"tables": tables})


def test_feats_that_require_each_other_still_give_an_answer():
    circle = {"tables": {"feats": {"Dodge": {"feats": ["Mobility"]}}}}
    assert Feats(goal="dodge", dex=13, house_rules=circle).result().missing == {
        "Dodge": ["Mobility"]
    }
