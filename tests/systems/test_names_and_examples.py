"""An example or a name that was typed is used, or else refused: never dropped or misread."""

import pytest

from gearwright import BadInput, ironkingdoms, nwod, quest
from gearwright.core.near_miss import near_miss

INVENT = {"pool": 8, "difficulty": 2}
CRAFT = {"size": 3, "attribute": 3, "crafts": 3}
SHOT = {"attack": 5, "ac": 12, "damage": "2d6"}


@pytest.mark.parametrize(
    ("words", "tier"),
    [
        ("Water/Windmill powered infrastructure", 2),
        ("Sewer Creation", 2),
        ("Empire Fortress Creation", 3),
        ("Breach Loading Firearms", 4),
        ("Empire Grenade Launching Blunderbusses", 4),
        ("Empire Great Cannons", 4),
        ("Canal Creation", 4),
        ("the Printing Press", 4),
        ("advanced sewage system creation", 5),
        ("Factory Creation", 6),
    ],
)
def test_like_takes_the_words_of_the_source(words, tier):
    assert quest.Invention(like=words, **INVENT).tier == tier


@pytest.mark.parametrize(
    ("rule", "inputs", "other"),
    [
        (quest.Invention, INVENT | {"like": "Steam tank"}, {"tier": 3}),
        (quest.Invention, INVENT | {"like": "Steam tank"}, {"target": 15}),
        (nwod.Craft, CRAFT | {"like": "saddle", "tier": "reproduction"}, {"complexity": "simple"}),
        (ironkingdoms.Shot, SHOT | {"like": "carbine"}, {"penetration": "pistol"}),
    ],
)
def test_like_is_refused_where_it_would_have_no_effect(rule, inputs, other):
    ((name, value),) = other.items()
    with pytest.raises(BadInput, match=f"either like or {name}"):
        rule(**inputs, **other)
    assert getattr(rule(**inputs).changed(**other), name) == value


def test_like_stands_beside_what_agrees_with_it_or_leaves_it_an_effect():
    assert quest.Invention(like="Steam tank", tier="six", **INVENT).total == 60
    assert quest.Invention(like="Elixir of Life", target=200, **INVENT).tier == 10
    assert nwod.Craft(like="musket", tier="invention", **CRAFT).complexity == "complex"


@pytest.mark.parametrize(
    ("name", "near"),
    [
        ("Breach Rifle", "Breech Rifle"),
        ("breech-rifle", None),
        ("Breech Rifle 2", None),
        ("Cannon Mk II", None),
        ("Rifle", None),
    ],
)
def test_near_misses(name, near):
    assert near_miss(name, ["Breech Rifle", "Cannon Mk I"]) == near


@pytest.mark.parametrize(
    ("system", "slip", "meant"),
    [
        ("quest", "enginering", "engineering"),
        ("quest", "skill.alchemmy", "alchemy"),
        ("nwod", "scince", "science"),
        ("reign", "mechanix", "mechanics"),
    ],
)
def test_a_skill_that_is_nearly_a_known_one_is_asked_about(new_campaign, system, slip, meant):
    campaign = new_campaign(system)
    campaign.add_character("Ada", {"alchemy": 2})
    with pytest.raises(BadInput, match=f"Did you mean {meant}"):
        campaign.add_character("Tom", {slip: 3})
    with pytest.raises(BadInput, match=f"Did you mean {meant}"):
        campaign.set("Ada", {slip: 3})
    campaign.set("Ada", {f"{slip} (new)": 3})
    campaign.set("Ada", {slip: 4})
    assert campaign.show("Ada").stats == {"alchemy": 2, slip.removeprefix("skill."): 4}


@pytest.mark.parametrize(
    ("system", "sheet", "design", "rule", "inputs"),
    [
        ("quest", {}, {"difficulty": 2}, "craft", INVENT | {"item": "Breach Rifle"}),
        (
            "nwod",
            {"intelligence": 5, "crafts": "5 (Guns)", "science": 3},
            {"complexity": "simple", "size": 1},
            "craft",
            {"item": "Breach Rifle", "tier": "invention", "complexity": "simple", "size": 1},
        ),
        ("reign", {}, {"hp": 2}, "build", {"design": "Breach Rifle", "hp": 2, "pool": 9}),
    ],
)
def test_a_design_that_is_nearly_a_known_one_is_asked_about(
    new_campaign, system, sheet, design, rule, inputs
):
    campaign = new_campaign(system)
    campaign.add_character("Ada", sheet)
    campaign.add("design", "Breech Rifle", design)
    with pytest.raises(BadInput, match="Did you mean Breech Rifle"):
        campaign.roll(rule, by="Ada", seed=1, **inputs)
    campaign.roll(rule, by="Ada", seed=1, new=True, **inputs)
    assert campaign.names("design") == ["Breech Rifle", "Breach Rifle"]


def test_a_model_does_not_stand_in_for_the_partys_own_device(new_campaign):
    campaign = new_campaign("atwc")
    campaign.add_character("Jyrgal", {"tech": 4})
    campaign.add("device", "Tock", {"model": "Little robot", "broken": True, "unfamiliar": True})
    robot = {"by": "Jyrgal", "device": "little robot"}
    with pytest.raises(BadInput, match=r"Name the device: Tock \(broken\)"):
        campaign.roll("attempt", task="repair", **robot)
    assert campaign.odds("attempt", task="construct", **robot).chance == pytest.approx(2 / 6)
    who = campaign.command("who", device="little robot", task="repair")
    assert who.party_chance == pytest.approx(3 / 6)
