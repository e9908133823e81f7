"""Several rolls of a project at once."""

import json

import pytest

from gearwright import BadInput, NotAllowed
from gearwright.commands.rolls import Work
from gearwright.systems import STARTERS, SYSTEMS

# Otto's pool for the Boiler is seven dice. These gain 1 of the 12 that it lacks, at 5 Gold.
GOOD = [6, 6, 6, 1, 1, 1, 1]


@pytest.fixture
def quest(new_campaign):
    return new_campaign("quest", example=True)


def projects(campaign):
    return [card for card in campaign.status().things.get("project", ()) if not card.outcome]


def state(campaign):
    cards = [card for own in campaign.status(everything=True).things.values() for card in own]
    return {(card.kind, card.name): dict(card.entries) for card in cards}


@pytest.mark.parametrize("system", [name for name in (*SYSTEMS, *STARTERS) if name != "atwc"])
def test_a_series_is_the_same_rolls_made_one_by_one(new_campaign, system):
    campaign = new_campaign(system, example=True)
    name, before = projects(campaign)[0].name, state(campaign)
    series = campaign.work(name, times=4, seed=10)
    after = state(campaign)
    assert len(series.rolls) == 4 or series.stop.cause in ("end", "choice")
    assert campaign.verify().sound
    campaign.undo(series=True)
    assert state(campaign) == before
    singly = [campaign.work(name, seed=10 + n) for n in range(len(series.rolls))]
    assert [(one.dice, one.verdict) for one in singly] == [
        (one.dice, one.verdict) for one in series.rolls
    ]
    assert state(campaign) == after


def test_it_stops_at_the_end_and_says_which_faces_were_spare(quest):
    series = quest.work("Boiler", times=9, dice=[6] * 7 * 9)
    assert (series.stop.cause, series.outcome) == ("end", "invented")
    assert f"Not used: {7 * (9 - len(series.rolls))} faces." in series.verdict


def test_it_stops_for_want_of_stock_and_keeps_what_was_rolled(quest):
    quest.set("Gold", {"amount": 12})
    series = quest.seat("Otto").work("Boiler", times=5)
    assert (len(series.rolls), series.stop.cause) == (2, "stock")
    assert "Gold" in series.verdict
    assert quest.show("Gold").amount == 2
    with pytest.raises(NotAllowed, match="Gold"):
        quest.work("Boiler", times=5)


def test_it_stops_at_a_choice_that_can_still_be_changed(new_campaign):
    reign = new_campaign("reign", example=True)
    series = reign.work("Clockwork spider", times=3, dice="1 2 3 4 5  2 2 9 9 1  1 2 3 4 5")
    assert (len(series.rolls), series.stop.cause) == (2, "choice")
    assert reign.choose(series.event, [1]).kind == "amend"
    with pytest.raises(NotAllowed, match="Undo the amendment first"):
        reign.undo(series.rolls[0].event, series=True)


def test_a_duel_stops_where_a_duellist_may_yield(new_campaign):
    campaign = new_campaign("ironkingdoms", example=True)
    campaign.start("duel", "Again", by="Renald", opponent="Sherron")
    series = campaign.work("Again", times=9, seed=1)
    assert (len(series.rolls), series.stop.cause) == (1, "choice")
    assert "yield" in series.verdict


def test_real_dice_run_on_from_roll_to_roll(quest):
    series = quest.work("Boiler", times=5, dice=[*GOOD, *[2] * 7])
    assert [roll.dice for roll in series.rolls] == [GOOD, [2] * 7]
    assert series.stop.cause == "dice"


@pytest.mark.parametrize(
    ("dice", "words"),
    [([*GOOD, 1], "roll 6d6 more"), ([*GOOD * 2, 1], "Leave out 1 face"), (GOOD + [7] * 7, "7 is")],
)
def test_miscounted_faces_are_refused_whole_but_a_players_rolls_stand(quest, dice, words):
    version = quest.version
    with pytest.raises(BadInput, match=words):
        quest.work("Boiler", times=2, dice=dice)
    assert quest.version == version
    # A refusal would tell a player, for nothing, that the first roll did not finish the work.
    series = quest.seat("Otto", own_dice=True).work("Boiler", times=2, dice=dice)
    assert series.rolls[0].dice == GOOD
    assert "Not used" in series.verdict


def test_a_request_id_rolls_once(quest):
    command = Work(project="Boiler", times=3, seed=1, note="All night")
    first, again = quest.run(command, "key"), quest.run(command, "key")
    assert first.to_json() == again.to_json()
    assert quest.version == first.event
    assert [roll.note for roll in first.rolls] == ["All night", "", ""]


def test_undo_and_amend_take_one_roll(quest):
    series = quest.work("Boiler", times=3, dice=GOOD * 3)
    quest.undo()
    quest.amend(modifiers=["Rain=-1"])
    assert [quest.entry(one.event).state for one in series.rolls] == ["stands", "amended", "undone"]
    assert quest.verify().sound


def test_a_request_says_how_many_rolls_and_its_approval_makes_them(quest):
    asked = quest.seat("Otto").work("Boiler", times=3, modifiers=["Luck=+1"])
    assert "work on Boiler up to 3 times" in asked.verdict
    series = quest.approve(asked.request, seed=1)
    assert [roll.event for roll in series.rolls] == [quest.version - n for n in (2, 1, 0)]


def test_players_read_neither_a_secret_project_nor_a_secret_shortfall(quest):
    assert quest.work("Powder mill", times=2).for_players is None
    quest.spend("Gold", 107, secret=True)
    series = quest.work("Boiler", times=5, dice=GOOD * 5)
    assert (len(series.rolls), series.stop.cause) == (2, "stock")
    known = json.dumps(series.for_players.to_json())
    assert "stock" not in known
    assert "leaving 3" not in known
    quest.undo(series=True)
    theirs = quest.seat("Otto").work("Boiler", times=5)
    assert theirs.stop[:2] == (
        "choice",
        "Stopped, as the next roll needs a yes from the game master.",
    )


def test_the_command_line_gives_a_line_a_roll(quest, run):
    out = run("work Boiler --times 3 --dice " + ",".join(map(str, GOOD * 3))).out
    assert out.count("6 6 6 1 1 1 1") == 3
    assert "3 rolls made." in out
    assert len(out.splitlines()) == 6
    assert "50" in run("work Boiler --times 51").err
