"""Corrections read each roll as things stood when it was made."""

import pytest

from gearwright import BadInput, NotAllowed
from gearwright.dice.sources import Generated

GRETA = {"by": "Greta", "using": "mind"}


def test_a_rank_set_since_adds_no_die_and_is_not_lost(game):
    roll = game.work("Glider", dice="5,1,1")
    game.set("Greta", {"mind": 5})
    amended = game.amend(roll.event, modifiers=["Tools=+1"], dice="6")
    assert amended.dice == [5, 1, 1, 6]
    assert (game.show("Greta").stats["mind"], game.show("Glider").progress) == (5, 2)
    assert game.verify().sound


def test_a_rank_earned_since_adds_no_die_even_with_overrides(game, run):
    check = game.roll("check", difficulty=1, dice="1,1,1", **GRETA)
    assert run("quest award --by Greta --stat mind --experience 200").err == ""
    assert len(game.amend(check.event, modifiers=["Tools=+1"], with_overrides=True).dice) == 4
    assert game.show("Greta").stats["mind"] > 3


def test_overrides_count_on_request_and_stay_for_the_next_amendment(game, run):
    game.work("Glider", dice="5,1,1")
    raised = game.set("Greta", {"mind": 4})
    assert "--with-overrides" in run("amend").err
    assert run("amend --with-overrides --dice 6 --json").json["dice"] == [5, 1, 1, 6]
    with pytest.raises(NotAllowed, match="depend on it"):
        game.undo(raised.event)
    game.set("Greta", {"mind": 9})
    assert game.amend(modifiers=["Tools=+1"], dice="2").dice == [5, 1, 1, 6, 2]


def test_an_amendment_changes_todays_sheet_by_what_the_roll_changes(game):
    game.set("Greta", {"trait.Lens": "+1, on request, 5 uses"})
    roll = game.roll("check", difficulty=1, dice="1,1,1", **GRETA)
    game.roll("check", difficulty=1, traits="Lens", **GRETA)
    game.set("Greta", {"trait.Luck": "+1, 2 uses"})
    assert len(game.amend(roll.event, traits="Lens").dice) == 4
    traits = game.show("Greta").traits
    assert "3 uses" in traits["Lens"]
    assert "2 uses" in traits["Luck"]
    game.undo()
    assert "4 uses" in game.show("Greta").traits["Lens"]


@pytest.mark.parametrize(
    "line", ["set Greta mind=6", "quest award --by Greta --stat mind --experience 200"]
)
def test_what_a_finishing_roll_used_cannot_be_undone(game, run, line):
    raised = run(line, "--json").json["event"]
    pool = game.show("Greta").stats["mind"]
    while not game.show("Glider").outcome:
        game.work("Glider", dice=[6] * pool)
    with pytest.raises(NotAllowed, match="Invention: Glider"):
        game.undo(raised)


def test_what_a_finishing_roll_did_not_use_can_be_undone(game):
    raised = game.set("Greta", {"body": 6})
    while not game.show("Glider").outcome:
        game.work("Glider", dice="6,6,6")
    game.undo(raised.event)
    assert "body" not in game.show("Greta").stats


@pytest.mark.parametrize(
    ("first", "more", "origin"),
    [
        ({"dice": "5,1,1"}, {}, "mixed"),
        ({"dice": "5,1,1"}, {"seed": 1}, "mixed"),
        ({"dice": "5,1,1"}, {"dice": "6"}, "typed"),
        ({}, {"dice": "6"}, "mixed"),
        ({}, {}, "generated"),
    ],
)
def test_an_amendment_says_where_its_dice_came_from(game, first, more, origin):
    game.roll("check", difficulty=1, **GRETA, **first)
    assert game.amend(modifiers=["Tools=+1"], **more).dice_origin == origin
    assert game.verify().sound


def test_an_amendment_is_refused_before_a_new_die_falls(game):
    game.add("design", "Bomb", {"difficulty": 1}, secret=True)
    game.roll("craft", item="Pump", dice="5,1,1", **GRETA)
    dice = Generated()
    with pytest.raises(NotAllowed, match="anything secret"):
        game.amend(item="Bomb", modifiers=["Tools=+2"], dice=dice)
    assert not dice.fresh


def test_new_dice_of_an_amendment_are_logged_though_a_choice_is_wrong(new_campaign):
    game = new_campaign("reign", example=True)
    game.add_character("Ada", {"knowledge": 3, "mechanics": "4+MD", "trapmaker": 4})
    game.roll("build", by="Ada", design=game.names("design")[0], seed=1)
    amended = game.amend(modifiers=["Tools=+1"], choices=[99])
    assert "usual choice" in " ".join(amended.effects)


@pytest.mark.parametrize(
    ("system", "stats", "typed", "entry", "value"),
    [
        ("nwod", {"willpower": 2}, "willpower+=1", "willpower", "3"),
        ("nwod", {"willpower": 2}, "wp-=2", "willpower", "0"),
        ("nwod", {"willpower": 2}, "willpower=+=1", "willpower", "3"),
        ("quest", {"smithing": 2}, "smithing+=2", "skill.smithing", "4"),
        ("quest", {"mind": 2}, "xp.mind+=3", "experience.mind", "3"),
        ("quest", {"c++": 2}, "c++=3", "skill.c++", "3"),
        (
            "quest",
            {"trait.Eye": "+1, for crafting"},
            "trait.Eye+=1",
            "trait.Eye",
            "+2, for crafting",
        ),
        ("reign", {"mechanics": "4+ED"}, "mechanics+=1", "mechanics", "5+ED"),
        ("atwc", {"intelligence": 12}, "int+=1", "intelligence", "13"),
        ("atwc", {"bonus": 2}, "bonus=+1", "bonus", "1"),
        ("ironkingdoms", {"hp": 3}, "hp-=5", "hp", "-2"),
        ("ironkingdoms", {"fighter": 3}, "fighter+=1", "levels.Fighter", "4"),
    ],
)
def test_a_number_is_raised_or_lowered(new_campaign, run, system, stats, typed, entry, value):
    game = new_campaign(system)
    game.add_character("Ada", stats)
    assert run("set Ada", typed).err == ""
    assert game.show("Ada").entries[entry] == value


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"willpower": "+1"}, r"willpower\+=1 to add, or willpower=1"),
        ({"crafts": "+1"}, r"crafts\+=1 to add"),
        ({"willpower-": 3}, "willpower"),
        ({"willpower+": "much"}, "takes a number"),
        ({"willpower+": 1, "willpower": 4}, "given twice"),
        ({"description+": 1}, "not a number"),
        ({"science+": 1}, "no value yet"),
    ],
)
def test_a_step_that_is_unclear_is_refused(new_campaign, values, message):
    game = new_campaign("nwod")
    game.add_character("Ada", {"willpower": 2, "crafts": 2, "description": "3 tall"})
    with pytest.raises(BadInput, match=message):
        game.set("Ada", values)
    assert game.show("Ada").entries["willpower"] == "2"
