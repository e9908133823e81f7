"""Clockworking in a campaign."""

import pytest

from gearwright import BadInput, Campaign, NotAllowed

PAIR, HIGH, SNAG = "5,5,1,2,3", "9,9,1,2,3", "1,2,3,4,5"


@pytest.fixture
def game(tmp_path):
    with Campaign.create(tmp_path / "freeport.gearwright", system="reign") as campaign:
        campaign.add_character("Zov", {"Knowledge": 4, "Student: Mechanics": "4 + md"})
        campaign.add_character("Ana", {"knowledge": 3, "mechanics": 2})
        campaign.add("design", "Alarm", {"hp": 2})
        yield campaign


def familiarity(game, who, **inputs):
    return game.odds("build", by=who, **{"design": "Alarm"} | inputs).familiarity


def test_zovs_polisher_and_lock(game):
    assert game.roll("design", save="Polisher").complexity == 1
    words = "Quickly polishes and cleans jewellery."
    first = game.roll(
        "build", by="Zov", design="Polisher", description=words, dice="8,5,4,4,3,3,3,1"
    )
    assert (first.familiarity, first.width, first.height, first.days) == ("first", 2, 8, 1)
    assert game.show("Polisher", kind="device").description == words
    assert familiarity(game, "Zov", design="Polisher") == "repeat"

    game.command("routine", design="Polisher")
    batch = game.roll("build", by="Zov", design="polisher", dice="10,7,6,6,5,4,3,2")
    assert (batch.width, batch.height, batch.days, batch.devices) == (3, 6, 0.5, 2)
    assert game.show("Polisher 2").quantity == 2

    assert game.roll("design", armor=4, save="Lock").complexity == 9
    game.command("routine", by="Zov", design="Lock")
    lock = game.roll("build", by="Zov", design="Lock", dice="9,8,6,4,3,3,2,1")
    assert (lock.width, lock.height, lock.days, lock.wealth) == (2, 9, 9, 2)

    game.add_character("Thief", {"coordination": 2, "lockpicking": 1})
    picking = {"by": "Thief", "using": "Coordination+Lockpicking", "device": "Lock"}
    assert game.roll("check", dice="8,8,8", **picking).outcome == "failure"
    assert game.roll("check", dice="9,9,1", **picking).outcome == "success"
    assert game.show("Zov").designs == {"Polisher": "routine", "Lock": "routine"}


def test_a_first_build_a_day_at_a_time(game):
    game.start("build", "Door alarm", by="Ana", design="Alarm", description="Rings when moved")
    game.work("Door alarm", dice=PAIR)
    game.work("Door alarm", dice="1,2,3,4", modifiers=["Gloom=-1"])
    card = game.show("Door alarm")
    assert (card.progress, card.target, card.days, card.snags) == (1, 2, 2, 1)
    assert familiarity(game, "Ana") == "first"
    done = game.work("Door alarm", dice=HIGH)
    assert (done.outcome, done.days, done.width, done.height) == ("built", 3, 2, 5)
    assert game.show("Door alarm", kind="device").height == 5
    assert (familiarity(game, "Ana"), familiarity(game, "Zov")) == ("repeat", "first")
    game.undo()
    assert familiarity(game, "Ana") == "first"


def test_dice_that_run_out_leave_a_project_with_the_same_pool(game):
    game.roll("build", by="Zov", design="Alarm", pool="3+ED7", dice="7,1,2")
    done = game.work("Alarm", dice="7,3,4")
    assert (done.outcome, done.height) == ("built", 7)


def test_other_options_have_never_been_tried(game):
    game.set("Ana", {"design.Alarm": "made before"})
    assert familiarity(game, "Ana", hp="2", size="TINY") == "repeat"
    assert familiarity(game, "Ana", size="Small") == "first"
    game.roll("build", by="Ana", design="Alarm", size="Small", seed=1)
    assert familiarity(game, "Ana", size="small") == "repeat"
    assert game.show("Alarm (hp 2, size small)", kind="design").complexity == 5
    game.set("Alarm", {"AR": 1})
    assert familiarity(game, "Ana") == "first"


def test_a_design_changed_during_the_work_is_not_learnt(game):
    game.start("build", "Bell", by="Ana", design="Alarm")
    game.set("Alarm", {"hp": 3})
    game.work("Bell", dice=PAIR)
    assert game.work("Bell", dice=PAIR).outcome == "built"
    assert familiarity(game, "Ana") == "first"


def test_a_new_name_saves_the_design_but_a_slip_does_not(game):
    game.roll("build", by="Ana", design="Clock", complexity=2, dice=f"{PAIR},{PAIR}")
    assert familiarity(game, "Ana", design="Clock") == "repeat"
    with pytest.raises(BadInput, match="Did you mean Alarm"):
        game.roll("build", by="Ana", design="Alarn")


def test_a_stand_in_must_know_the_design_as_well(game):
    game.command("routine", by="Ana", design="Alarm")
    game.start("build", "Bell", by="Ana", design="Alarm")
    game.work("Bell", dice=SNAG)
    with pytest.raises(NotAllowed, match="does not know the design"):
        game.work("Bell", by="Zov")
    assert game.work("Bell", dice="4,4,4,1,2").days == 2


def test_a_refused_build_lists_everything_and_changes_nothing(game):
    game.add_character("Mirra", {"trapmaker": 3, "trapmaker_limit": 1, "no_materials": "yes"})
    before = game.export()
    with pytest.raises(NotAllowed) as refusal:
        game.roll("build", by="Mirra", design="Alarm", trapmaker=False, no_materials=False)
    reasons = [problem.text for problem in refusal.value.problems]
    for reason, word in zip(reasons, ["Knowledge", "Mechanics", "materials"], strict=True):
        assert word in reason
    assert game.export() == before
    game.set("Mirra", {"knowledge": 2, "trapmaker_limit": 2, "no_materials": ""})
    assert game.roll("build", by="Mirra", design="Alarm", dice=f"{PAIR},{PAIR}").succeeded


def test_a_description_that_is_too_long_is_written_again(game):
    words = "Rings a bell whenever anybody opens the door"
    game.roll("build", by="Ana", design="Alarm", description=words, dice=f"{PAIR},{PAIR}")
    assert game.show("Alarm", kind="device").description == ""
    with pytest.raises(BadInput, match="8 words, and height 5"):
        game.command("describe", device="Alarm", description=words)
    game.command("describe", device="Alarm", description="Rings when the door opens")
    assert game.show("Alarm", kind="device").description == "Rings when the door opens"


def test_nobody_can_find_routine_what_nobody_has_made(game):
    with pytest.raises(NotAllowed, match="Nobody has made Alarm"):
        game.command("routine", design="Alarm")


def test_the_game_master_can_finish_a_build(game):
    game.start("build", "Bell", by="Ana", design="Alarm")
    with pytest.raises(BadInput, match="height"):
        game.set("Bell", {"progress": 2})
    game.set("Bell", {"progress": 2, "height": 4})
    assert game.show("Bell", kind="device").height == 4


def test_a_secret_build_shows_on_no_sheet_or_design(game):
    def seen():
        return [game.players.show(name).to_json() for name in ("Ana", "Alarm")]

    before = seen()
    game.start("build", "Spy bell", by="Ana", design="Alarm", secret=True)
    game.work("Spy bell", dice=PAIR)
    game.work("Spy bell", dice=PAIR)
    assert familiarity(game, "Ana") == "repeat"
    assert seen() == before
    assert "Spy" not in str(game.players.status().to_json())


def test_a_hidden_modifier_keeps_its_name_from_players(game):
    game.start("build", "Bell", by="Ana", design="Alarm", modifiers=["Curse=-1 hidden"])
    game.work("Bell", seed=1)
    assert "Curse" in str(game.show("Bell").to_json())
    assert "Curse" not in str([game.players.show("Bell").to_json(), game.players.log()])


@pytest.mark.parametrize(
    ("kind", "entries", "message"),
    [
        ("design", {"movement": 7}, "steps of 5"),
        ("design", {"armor": 4, "complexity": 2}, "Complexity 9"),
        ("device", {"height": 1, "description": "Two words"}, "allows only 1"),
        ("character", {"mechanics": "4+MD+ED"}, "one special die"),
        ("character", {"mechanics": "4+ED11"}, "1 to 10"),
        ("character", {"design.Alarm": "often"}, "routine"),
    ],
)
def test_faulty_entries(game, kind, entries, message):
    with pytest.raises(BadInput, match=message):
        game.add(kind, "Faulty", entries)


def test_the_example_campaign(tmp_path):
    with Campaign.example(tmp_path / "example.gearwright", system="reign") as example:
        assert example.show("Lock", kind="device").height == 9
        assert example.show("Harbour sentry").target == 27


def test_a_player_cannot_grant_what_is_the_game_masters(game):
    seat = game.seat("Ana")
    for inputs in ({"familiarity": "Routine"}, {"trapmaker_limit": 50}):
        assert seat.roll("build", design="Alarm", **inputs).outcome == "waiting"
    assert seat.start("build", "Bell", design="Alarm", progress=1, height=10).outcome == "waiting"
    with pytest.raises(NotAllowed):
        seat.command("routine", design="Alarm")
    assert seat.roll("build", design="Alarm").succeeded


def test_a_player_describes_their_own_device_once(game):
    game.roll("build", by="Ana", design="Alarm", dice=f"{PAIR},{PAIR}")
    for who, words in (("Zov", "Explodes"), ("Ana", "Rings"), ("Ana", "Sings")):
        game.seat(who).command("describe", device="Alarm", description=words)
    assert game.show("Alarm", kind="device").entries["description"] == "Rings"
    assert [one.by for one in game.requests().waiting] == ["Zov", "Ana"]


def test_revealing_a_build_names_its_hidden_modifiers(game):
    game.start("build", "Bell", by="Ana", design="Alarm", modifiers=["Sabotage=-1 hidden"])
    assert "Sabotage" not in str(game.players.show("Bell").to_json())
    game.reveal("Bell")
    assert "Sabotage=-1" in str(game.players.show("Bell").to_json())


@pytest.mark.parametrize("feet", ["15ft", "15 feet", "15'"])
def test_movement_as_the_stat_block_writes_it(game, feet):
    assert game.roll("design", movement=feet).complexity == 4
