"""Undo, amend and reveal in the orders that a long game brings about."""

import pytest

from gearwright import BadInput, Campaign, NotAllowed

GRETA = {"by": "Greta", "using": "mind"}


@pytest.fixture
def game(new_campaign):
    campaign = new_campaign("quest")
    campaign.add_character("Greta", {"mind": 4})
    campaign.add("design", "Pump", {"difficulty": 2})
    yield campaign
    assert campaign.verify().faults == ()


def award(game, experience, **how):
    return game.command("award", by="Greta", stat="mind", experience=experience, **how)


def items(view):
    return [(card.name, card.secret) for card in view.status().things["item"]]


def test_undoing_an_override_does_not_show_the_secret_value_under_it(game):
    award(game, 3, secret=True)
    game.set("Greta", {"experience.mind": 1})
    game.undo()
    assert (game.show("Greta").experience, game.players.show("Greta").experience) == (
        {"mind": 3},
        {},
    )


def test_a_late_reveal_does_not_disturb_a_value_that_was_overridden_since(game):
    secret = award(game, 3, secret=True)
    override = game.set("Greta", {"experience.mind": 1})
    game.reveal(event=secret.event)
    assert game.players.show("Greta").experience == {"mind": 1}
    game.undo(override.event)
    assert game.players.show("Greta").experience == {"mind": 3}


def test_a_late_reveal_does_not_bring_back_an_old_owner(game):
    game.add_character("Spy", {"mind": 1}, secret=True)
    game.start("invention", "Kite", tier=1, difficulty=1, secret=True, **GRETA)
    game.hand("Kite", "Spy")
    game.hand("Kite", "Greta")
    game.reveal("Kite")
    game.reveal("Spy")
    assert game.players.show("Kite").owner == "Greta"


def test_a_hidden_override_stands_once_players_have_learnt_the_value(game):
    game.start("invention", "Kite", tier=1, difficulty=1, **GRETA)
    override = game.set("Kite", {"tier": 2})
    game.reveal("Kite")
    with pytest.raises(NotAllowed, match=r"revealed since.*Override"):
        game.undo(override.event)


def test_a_bare_undo_does_not_reach_past_a_reveal(game):
    game.add_character("Spy", {"mind": 1}, secret=True)
    rolled = game.roll("check", difficulty=1, **GRETA)
    game.reveal("Spy")
    with pytest.raises(NotAllowed, match=r"reveal cannot be undone.*number"):
        game.undo()
    assert game.undo(rolled.event).corrects == rolled.event


def test_a_revealed_roll_can_still_be_corrected(game):
    crafted = game.roll("craft", item="Pump", dice="5,5,1,1", secret=True, **GRETA)
    game.reveal(event=crafted.event)
    game.amend(modifier="+1", dice="6")
    assert items(game) == items(game.players) == [("Pump", False)]
    game.undo()
    game.undo(crafted.event)
    assert items(game) == items(game.players) == []


def test_what_an_open_undo_brings_back_is_not_secret(game):
    crafted = game.roll("craft", item="Pump", dice="1,1,5,5", secret=True, **GRETA)
    amended = game.amend(modifier="-2")
    assert items(game) == []
    game.reveal(event=crafted.event)
    game.undo(amended.event)
    assert items(game) == items(game.players) == [("Pump", False)]


def test_a_secret_that_was_taken_back_is_not_told_with_another(game):
    game.start("invention", "Kite", tier=3, difficulty=1, secret=True, **GRETA)
    added = game.add_character("Spy", {"mind": 1}, secret=True)
    game.work("Kite", by="Spy", dice="5")
    game.undo()
    game.undo(added.event)
    game.reveal("Kite")
    assert "Spy" not in str(game.players.export())


def test_amending_a_secret_roll_renames_no_other_secret(game):
    for _ in range(2):
        game.roll("craft", item="Pump", dice="5,5,1,1", secret=True, **GRETA)
    game.amend(modifier="+1", dice="6")
    assert items(game) == [("Pump", True), ("Pump 2", True)]


def test_an_amendment_follows_renames(game):
    game.roll("craft", item="Pump", dice="5,5,1,1", **GRETA)
    game.rename("Pump", "Bilge pump", kind="design")
    game.add("design", "Pump", {"difficulty": 4})
    for face in (1, 2):
        game.amend(modifier="+1", dice=[face])
        assert game.show("Greta").crafted == {"Bilge pump": 1}


def test_a_rename_does_not_hide_that_a_roll_depends_on_an_event(game):
    override = game.set("Pump", {"difficulty": 1})
    game.roll("craft", item="Pump", dice="5,5,1,1", **GRETA)
    game.rename("Pump", "Bilge pump", kind="design")
    with pytest.raises(NotAllowed, match="depend on it"):
        game.undo(override.event)


def test_an_amendment_keeps_the_rulings_that_it_does_not_name(game):
    first, second = game.system.game.rulings[:2]
    chosen = [f"{ruling.name}={list(ruling.readings)[1]}" for ruling in (first, second)]
    game.roll("check", difficulty=1, rulings=chosen[:1], **GRETA)
    effects = " ".join(game.amend(rulings=chosen[1:]).effects)
    assert all(one in effects for one in chosen)


def test_amending_typed_long_work_to_fewer_dice_rolls_no_more_turns(game):
    game.roll("invention", tier=3, difficulty=1, dice="5,1,1,1 5,1,1,1", **GRETA)
    amended = game.amend(modifier="-1")
    assert (amended.dice, amended.outcome) == ([5, 1, 1, 5, 1, 1], "unfinished")


def test_choosing_again_wins_no_dice_from_a_sheet_that_has_improved(new_campaign):
    game = new_campaign("reign")
    game.add_character("Zov", {"knowledge": 2, "mechanics": "2+MD"})
    game.roll("check", by="Zov", using="knowledge,mechanics", dice="3,3,7,1")
    seat = game.seat("Zov")
    chosen = seat.choose(seat.version, [1]).event
    game.set("Zov", {"knowledge": 5})
    seat.choose(chosen, [0])
    assert [die for drawn in game.event(game.version).rolled.drawn for die in drawn.faces] == [
        3,
        3,
        7,
        1,
    ]


def test_house_rules_are_stored_once_and_an_amendment_keeps_those_of_its_roll(game):
    game.use_house_rules({"tables": {"tiers": {"7": 123}, "success_on": 4}})
    rolls = [game.roll("check", difficulty=1, dice="4,1,1,1", **GRETA) for _ in range(3)]
    game.use_house_rules({"tables": {"success_on": 6}})
    assert game.roll("check", difficulty=1, dice="4,1,1,1", **GRETA).successes == 0
    export = game.export()
    assert export.count('{"7": 123}') == 1
    assert game.amend(rolls[-1].event, modifier="-1").successes == 1
    dangling = export.replace(f'"house_rules": {rolls[0].event}', '"house_rules": 2')
    with pytest.raises(BadInput, match=f"Event {rolls[1].event} "):
        Campaign.import_("copy.gearwright", dangling)


def test_dice_that_an_amendment_dropped_come_back_as_they_fell(game):
    game.roll("check", difficulty=1, dice="1,2,3,4", **GRETA)
    game.amend(modifier="Rain=-3")
    assert game.amend(modifier="Rain=+1", dice="6").dice == [1, 2, 3, 4, 6]


def test_a_record_stored_before_it_had_some_value_can_change_that_value(game):
    older = game.export().replace(', "lowered": 0', "")
    assert older != game.export()
    with Campaign.import_("older.gearwright", older) as copy:
        copy.set("Pump", {"lowered": 1})
        assert (copy.verify().faults, copy.players.show("Pump").entries["lowered"]) == ((), "1")
