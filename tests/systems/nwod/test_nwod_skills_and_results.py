"""Unskilled rolls, fitting specialities, helpers on a machine, and a result that is overridden."""

import pytest

from gearwright import BadInput, NotAllowed

RIFLE = {"by": "Ada", "like": "breech-loading rifle", "complexity": "simple", "size": 1}
STOOL = {"tier": "reproduction", "complexity": "simple", "size": 1}


@pytest.fixture
def shop(new_campaign):
    shop = new_campaign("nwod")
    smith = {"intelligence": 3, "composure": 2, "crafts": "4 (Gunsmithing)", "science": 3}
    shop.add_character("Ada", smith)
    shop.add_character("Tom", {"composure": 3, "crafts": "1 (Wheels, Barrels)"})
    shop.add_character("Kit", {"composure": 5, "wits": 4, "brawl": 0})
    return shop


def first_pool(entry):
    return sum(part.amount for part in next(s for s in entry.steps if s.dice).parts)


@pytest.mark.parametrize(("using", "dice"), [("wits,crafts", 1), ("wits,brawl", 3), ("wits", 4)])
def test_no_dots_in_a_skill_cost_dice(shop, using, dice):
    assert first_pool(shop.roll("check", by="Kit", using=using, seed=1)) == dice


@pytest.mark.parametrize(("helper", "dice"), [("Kit", 5 - 3), ("Tom", 3 + 1)])
def test_an_assistant_is_unskilled_too_and_needs_the_works_speciality(shop, helper, dice):
    assert first_pool(shop.roll("craft", by="Ada", assistants=[helper], seed=1, **STOOL)) == dice


def test_a_speciality_is_named_or_said_to_be_taken(shop):
    saddle = {"by": "Ada", "item": "Saddle", "tier": "reproduction", "size": 3}
    with pytest.raises(BadInput, match=r"Saddle calls for Leatherwork\. Ada has Gunsmithing"):
        shop.odds("craft", **saddle)
    assert shop.odds("craft", speciality="gunsmithing", complexity="simple", **saddle).pool == 7
    with pytest.raises(BadInput, match="Wheels and Barrels"):
        shop.odds("craft", by="Tom", **STOOL)
    assert "taken to fit" in shop.start("craft", "Stool", by="Ada", **STOOL).effects[0]
    assert shop.show("Stool").entries["speciality"] == "Gunsmithing"


def test_a_helper_needs_only_the_requirements_of_their_component(shop):
    parts = ["Boiler: invention, simple, size 1", "Wheel: reproduction, simple, size 1"]
    shop.start("machine", "Wagon", by="Ada", components=parts)
    rolled = shop.work("Wagon", by="Tom", component="wheel", speciality="Wheels", dice=[8] * 5)
    assert {one["name"]: one["outcome"] for one in rolled.components} == {
        "Wheel": "success",
        "Boiler": None,
    }
    shop.set("Tom", {"intelligence": 2})
    with pytest.raises(NotAllowed, match="Invention needs Crafts 4"):
        shop.work("Wagon", by="Tom", speciality="Wheels")
    assert shop.verify().sound


def test_a_changed_outcome_leaves_only_what_the_new_one_does(shop):
    shop.start("craft", "Rifle", **RIFLE)
    failed, made = (["Salvage from Rifle"], []), (["Rifle"], ["Rifle"])
    for outcome, left in [
        ("failure", failed),
        ("success", made),
        ("exceptional", made),
        ("failure", failed),
        ("", ([], [])),
        ("success", made),
    ]:
        shop.set("Rifle", {"outcome": outcome}, kind="project")
        for view in (shop, shop.players):
            assert (view.names("item"), view.names("design")) == left, outcome


def test_a_design_that_was_only_an_idea_is_one_again(shop):
    shop.add("design", "Rifle", {"tier": "invention", "complexity": "simple", "size": 1})
    shop.start("craft", "Trial", by="Ada", item="Rifle")
    for outcome, tier in [("success", "reproduction"), ("failure", "invention")]:
        shop.set("Trial", {"outcome": outcome})
        assert shop.show("Rifle", kind="design").tier == tier
