"""Devices in a campaign."""

import json

import pytest

from gearwright import Campaign
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.systems.atwc.example import EXAMPLE


@pytest.fixture
def wilds(tmp_path):
    campaign = Campaign.create(tmp_path / "wilds.gearwright", system="atwc", name="Wilds")
    campaign.add_character("Adilet", {"intelligence": 14})
    campaign.add_character("Jyrgal", {"int": 16, "bonus": 1})
    campaign.add_character("Taalay", {"tech": 0})
    campaign.add("device", "Tick", {"model": "little robot", "unfamiliar": "yes"})
    campaign.add("device", "Tock", {"model": "little robot", "broken": "yes"})
    return campaign


def attempt(campaign, by, task, device, face=None, **more):
    dice = [] if face is None else [face]
    return campaign.roll("attempt", by=by, task=task, device=device, dice=dice, **more).outcome


def order(campaign, task, device, **more):
    advice = campaign.command("who", task=task, device=device, **more)
    return [one["name"] for one in advice.order], advice.party_chance


def test_the_two_robots(wilds):
    # Jyrgal succeeds on 4 to 6; after a 2 or a 3 the robot is still whole, and Adilet needs a 6.
    assert order(wilds, "operate", "Tick") == (["Jyrgal", "Adilet"], pytest.approx(1 / 2 + 1 / 18))
    assert attempt(wilds, "Jyrgal", "operate", "Tick", 2) == "failure"
    assert order(wilds, "operate", "Tick") == (["Adilet"], pytest.approx(1 / 6))
    assert attempt(wilds, "Adilet", "operate", "Tick", 6) == "success"

    assert order(wilds, "repair", "Tock") == (["Jyrgal"], pytest.approx(1 / 3))
    assert attempt(wilds, "Adilet", "repair", "Tock") == "failure"
    assert attempt(wilds, "Taalay", "repair", "Tock") == "failure"
    with pytest.raises(NotAllowed, match="Tock is broken"):
        attempt(wilds, "Jyrgal", "operate", "Tock")
    assert attempt(wilds, "Jyrgal", "repair", "Tock", 5) == "success"
    assert attempt(wilds, "Jyrgal", "operate", "Tock") == "success"

    for view in (wilds, wilds.players):
        tock = view.show("Tock")
        assert (tock.condition, tock.damage) == ("working", 0)
        assert tock.tasks["operate"] == {
            "rating": 2,
            "worked_out": ["Adilet"],
            "failed": ["Jyrgal"],
            "next": "Jyrgal",
            "chance": 1,
        }
        assert (tock.tasks["repair"]["worked_out"], tock.tasks["repair"]["failed"]) == (
            ["Jyrgal"],
            [],
        )


def test_every_obstacle_is_named_and_nothing_changes(wilds):
    attempt(wilds, "Jyrgal", "operate", "Tick", 2)
    before = wilds.log().to_json()
    with pytest.raises(NotAllowed, match=r"(?s)is broken.*already failed"):
        attempt(wilds, "Jyrgal", "operate", "Tock", 6)
    with pytest.raises(NotAllowed, match="nothing to repair"):
        attempt(wilds, "Jyrgal", "repair", "Tick", 6)
    assert wilds.log().to_json() == before


def test_unlimited_retries(wilds):
    wilds.use_house_rules({"rulings": {"retries": "unlimited"}})
    attempt(wilds, "Jyrgal", "operate", "Tick", 2)
    advice = wilds.command("who", task="operate", device="Tick")
    assert "alone would succeed 75.0%" in advice.steps[-1].text
    assert attempt(wilds, "Jyrgal", "operate", "Tick", 4) == "success"
    assert wilds.show("Tick").tasks["operate"]["failed"] == []


def test_personal_knowledge(wilds):
    wilds.use_house_rules({"rulings": {"knowledge": "personal"}})
    attempt(wilds, "Adilet", "operate", "Tick", 6)
    odds = {
        by: wilds.odds("attempt", by=by, task="operate", device="Tick").odds
        for by in ("Adilet", "Jyrgal")
    }
    assert odds["Adilet"] == pytest.approx({"success": 1 / 2, "damaged": 1 / 2})
    assert odds["Jyrgal"]["failure"] == pytest.approx(1 / 3)


def test_harder_damage_is_counted_on_one_device_until_it_is_repaired(wilds):
    wilds.use_house_rules({"rulings": {"damage": "harder"}})
    wilds.add("device", "Pocket watch", {"broken": True})
    assert attempt(wilds, "Taalay", "repair", "pocket watch", 3) == "damaged"
    assert wilds.show("Pocket watch").tasks["repair"]["rating"] == 2
    assert attempt(wilds, "Taalay", "repair", "pocket watch") == "failure"
    assert attempt(wilds, "Adilet", "repair", "pocket watch", 4) == "success"
    assert wilds.show("Pocket watch").tasks["repair"]["rating"] == 1


def test_undo_and_amend(wilds):
    attempt(wilds, "Jyrgal", "operate", "Tick", 1)
    assert (wilds.show("Tick").condition, wilds.show("Tock").damage) == ("broken", 0)
    wilds.undo()
    assert wilds.show("Tick").condition == "working"
    attempt(wilds, "Jyrgal", "operate", "Tick", 3)
    assert wilds.amend(tech=4).outcome == "success"
    assert wilds.show("Tock").tasks["operate"]["worked_out"] == ["Jyrgal"]


def test_constructing(wilds):
    assert attempt(wilds, "Jyrgal", "construct", "pocket watch") == "success"
    assert wilds.show("Pocket watch").ratings == "OM 0, R 1, C 2"
    assert attempt(wilds, "Jyrgal", "construct", "Tick", 6, item="Tuck") == "success"
    assert attempt(wilds, "Jyrgal", "construct", "Tuck", 1) == "damaged"
    assert wilds.show("Tuck").condition == "working"
    assert attempt(wilds, "Jyrgal", "construct", "o1 c2") == "success"
    assert wilds.names("device") == ["Tick", "Tock", "Pocket watch", "Tuck", "Device"]


def test_lore_outlives_a_device_and_its_finder(wilds):
    attempt(wilds, "Adilet", "operate", "Tick", 6)
    wilds.retire("Tick")
    wilds.retire("Adilet")
    wilds.add("device", "Tuck", {"model": "Little robot"})
    wilds.retire("Tock")
    assert wilds.show("Tuck").unfamiliar
    assert attempt(wilds, "Jyrgal", "operate", "Tuck") == "success"


def test_the_game_master_overrides_lore_and_condition(wilds):
    attempt(wilds, "Jyrgal", "operate", "Tick", 1)
    wilds.set("Tick", {"failed.Jyrgal": "", "worked_out.Taalay": "maintain", "broken": "no"})
    assert wilds.show("Tick").damage == 0
    assert wilds.show("Tock").tasks["maintain"]["worked_out"] == ["Taalay"]
    assert attempt(wilds, "Jyrgal", "operate", "Tick", 4) == "success"
    wilds.set("Tick", {"model": "Toy"})
    assert wilds.show("Tick").tasks["operate"]["worked_out"] == []
    assert wilds.show("Tock").tasks["operate"]["worked_out"] == ["Jyrgal"]


def test_a_revealed_device_is_known_by_its_model(wilds):
    wilds.add("device", "Sleeper", {"model": "Little robot"}, secret=True)
    attempt(wilds, "Adilet", "operate", "Tick", 6)
    wilds.reveal("Sleeper")
    assert wilds.players.show("Sleeper").tasks["operate"]["worked_out"] == ["Adilet"]


def test_secrets_reach_no_player(wilds):
    wilds.add_character("Spymaster", {"tech": 5}, secret=True)
    wilds.add("device", "Doomsday clock", {"ratings": "OMRC 1"}, secret=True)
    attempt(wilds, "Spymaster", "operate", "Tick", 6)
    assert order(wilds, "operate", "Tick")[0] == ["Jyrgal", "Adilet"]
    attempt(wilds, "Jyrgal", "operate", "Tick", 2)
    players = wilds.players
    with pytest.raises(BadInput) as refusal:
        players.command("who", device="Doomsday clok", task="operate")
    seen = [players.show("Tick"), players.status(), players.log()]
    text = json.dumps([one.to_json() for one in seen]) + str(refusal.value)
    assert "Spymaster" not in text
    assert "Doomsday clock" not in text
    assert players.show("Tick").tasks["operate"]["failed"] == ["Jyrgal"]


@pytest.mark.parametrize(
    ("kind", "entries", "mention"),
    [
        ("character", {"intelligence": 19}, "from 3 to 18"),
        ("character", {"intelligence": "clever"}, "whole number"),
        ("device", {}, "give its ratings"),
        ("device", {"model": "litle robot"}, "Did you mean Little robot"),
        ("device", {"ratings": "2, 3, 4"}, "OM 2, R 3, C 4"),
        ("device", {"ratings": "O 1", "failed.Adilet": "fly"}, "no task 'fly'"),
    ],
)
def test_faulty_entries(wilds, kind, entries, mention):
    with pytest.raises(BadInput, match=mention):
        wilds.add(kind, "Newcomer", entries)


def test_the_sheet(wilds):
    assert wilds.show("Jyrgal").stats == {"intelligence": 16, "bonus": 1, "tech": 3}
    assert wilds.roll("rating", by="Jyrgal").tech == 3
    wilds.add_character("Nur", {})
    with pytest.raises(BadInput, match="Nur has no tech rating"):
        attempt(wilds, "Nur", "operate", "Tick")
    with pytest.raises(BadInput, match="Did you mean Tick"):
        attempt(wilds, "Jyrgal", "operate", "Tik")


def test_the_example_leaves_something_to_try(tmp_path):
    campaign = Campaign.create(tmp_path / "example.gearwright", system="atwc", name=EXAMPLE.name)
    EXAMPLE.play(campaign)
    assert order(campaign, "operate", "Orrery")[0] == ["Jyrgal", "Taalay"]


def test_lore_outlives_every_device_of_its_model(wilds):
    attempt(wilds, "Adilet", "operate", "Tick", 6)
    attempt(wilds, "Jyrgal", "maintain", "Tick", 2)
    wilds.retire("Tick")
    wilds.retire("Tock")
    wilds.add("device", "Tuck", {"model": "little robots"})
    for view in (wilds, wilds.players):
        tasks = view.show("Tuck").tasks
        assert tasks["operate"]["worked_out"] == ["Adilet"]
        assert tasks["maintain"]["failed"] == ["Jyrgal"]
    assert attempt(wilds, "Jyrgal", "operate", "Tuck") == "success"
    wilds.set("Tuck", {"failed.Jyrgal": ""})
    assert attempt(wilds, "Jyrgal", "maintain", "Tuck", 4) == "success"


def test_a_loosely_spelled_name_still_finds_the_party_s_device(wilds):
    wilds.add("device", "Pocket watch", {"broken": "yes"})
    assert attempt(wilds, "Adilet", "repair", "pocketwatch") == "success"
    assert wilds.show("Pocket watch").condition == "working"
