import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig

import pytest

from gearwright import BadInput, NotAllowed, quest

GRETA = {"by": "Greta", "using": "mind,engineering"}


@pytest.fixture
def game(new_campaign):
    campaign = new_campaign("quest")
    campaign.add_character("Greta", {"Mind": 1, "engineering": 2})
    return campaign


def parts(entry):
    return {part.label: part.amount for part in entry.steps[0].parts}


def test_ten_turns_through_the_installed_command():
    installed = shutil.which("gearwright", path=sysconfig.get_path("scripts"))

    def gearwright(line):
        environment = os.environ | {"GEARWRIGHT_CAMPAIGN": "steam.gearwright"}
        return json.loads(
            subprocess.check_output([installed, *shlex.split(line), "--json"], env=environment)
        )

    gearwright("new steam.gearwright --system quest --name 'Blessed Steam'")
    gearwright("character add Greta --stat mind=3 --stat engineering=5")
    greta = "--by Greta --using mind,engineering"
    gearwright(f"quest invention {greta} --tier 2 --difficulty 2 --start Flintlock")
    for turn, hits in enumerate([5, 1, 4, 4, 8], 1):
        gearwright(f"turn 'Month {turn}'")
        gearwright(f"work Flintlock --dice {','.join('6' * hits + '1' * (8 - hits))}")
        if turn in (3, 4):
            assert gearwright("show Flintlock --as-player")["target"] == (None if turn == 3 else 10)
    prototype = gearwright("show 'flintlock prototype'")
    assert (prototype["boons"], prototype["penalties"]) == (4, 1)
    for turn in range(6, 11):
        gearwright("turn")
        crafted = gearwright(
            f"quest craft {greta} --item Flintlock --dice 5,5,1,1,1,1,1,1" + ",1" * (turn == 10)
        )
        assert any("Expertise" in effect for effect in crafted["effects"]) == (turn == 9)
    assert crafted["steps"][0]["parts"][-1]["label"] == "Expertise"
    assert gearwright("status")["turn"] == 10


def test_every_kind_of_trait(game):
    traits = {
        "Gifted": "+1",
        "Gunsmith": "+1, for guns",
        "Steady": "+1, for crafting",
        "Tired": "-1, 1 turn",
        "Potion": "+2, 1 use",
        "Prayer": "+1, 2 uses, on request",
        "Marked": "+1, hidden",
    }
    game.set("Greta", {f"trait.{name}": text for name, text in traits.items()})
    base = {"Mind": 1, "Engineering": 2, "Gifted": 1, "Marked": 1}
    assert parts(game.roll("check", difficulty=1, **GRETA)) == base | {"Tired": -1, "Potion": 2}
    assert "???" in parts(game.players.log().events[-1])
    game.turn()
    assert parts(game.roll("check", difficulty=1, **GRETA)) == base
    entry = game.roll(
        "craft",
        difficulty=1,
        tag="Guns",
        trait="prayer",
        without="gifted",
        modifier="Rain=-1",
        **GRETA,
    )
    assert set(parts(entry)) == {
        "Mind",
        "Engineering",
        "Gunsmith",
        "Steady",
        "Prayer",
        "Marked",
        "Rain",
    }
    assert game.show("Greta").traits["Prayer"] == "+1, 1 use, on request"
    with pytest.raises(NotAllowed, match="spent"):
        game.roll("check", difficulty=1, trait="Potion", **GRETA)


def test_a_trait_can_lower_the_success_number(game):
    game.set("Greta", {"trait.Genius": "succeeds on 4, for engineering"})
    assert game.roll("check", difficulty=1, dice="4,4,3", **GRETA).successes == 2


def test_a_forecast_counts_a_trait_only_while_it_lasts(game):
    game.set("Greta", {"trait.Potion": "+3, 1 use"})
    game.start("invention", "Pump", target=1, difficulty=3, **GRETA)
    first, later = (quest.Check(pool=pool, difficulty=3).odds().chance for pool in (6, 3))
    assert game.show("Pump").forecasts[0].forecast.duration.mean == pytest.approx(
        1 + (1 - first) / later
    )


def test_a_contest_between_two_sheets(game):
    game.add_character("Otto", {"mind": 1, "engineering": 0, "trait.Sly": "+1, for contests"})
    assert game.roll("contest", opponent="otto", dice="5,5,1, 6,1", **GRETA).outcome == "critical"


def test_a_game_under_way_can_be_entered(game):
    game.add("design", "Matchlock", {"difficulty": 2})
    game.set("Greta", {"crafted.matchlock": 8, "experience.engineering": 5})
    assert parts(game.roll("craft", item="matchlock", **GRETA))["Mastery"] == 2
    game.start("invention", "Boiler", tier=3, difficulty=2, progress=8, **GRETA)
    assert game.players.show("Boiler").fraction == "8/15"


def test_nothing_made_gives_no_experience(game):
    game.roll("craft", item="Pump", difficulty=2, dice="1,1,1", **GRETA)
    game.roll("craft", item="Pump", dice="5,1,1", **GRETA)
    assert game.show("Greta").crafted == {"Pump": 1}
    assert [item.quality for item in game.status().things["item"]] == ["terrible"]


def test_an_invention_cannot_be_crafted_before_it_is_done(game):
    game.start("invention", "Boiler", tier=3, difficulty=2, **GRETA)
    before = game.path.read_bytes()
    with pytest.raises(NotAllowed, match="not invented yet"):
        game.roll("craft", item="boiler", difficulty=2, **GRETA)
    assert game.path.read_bytes() == before


def test_experience_raises_ranks_and_carries_over(game):
    game.command("award", by="Greta", stat="mind", experience=11)
    game.command("award", by="Greta", stat="Alchemy", new=True)
    sheet = game.show("Greta")
    assert (sheet.stats["mind"], sheet.stats["alchemy"]) == (3, 0)
    assert sheet.experience == {"mind": 1, "alchemy": 1}
    assert game.roll("advance", by="Greta", stat="mind").experience == 7
    with pytest.raises(BadInput, match="Did you mean engineering"):
        game.command("award", by="Greta", stat="enginering")


def test_a_lowered_difficulty_counts_once(game):
    game.start("invention", "Pump", tier=2, difficulty=3, **GRETA)
    game.command("lower", project="Pump")
    assert [game.work("Pump", dice="5,5,1").progress for _ in range(2)] == [1, 1]


def test_boons_are_worded_before_or_after_the_end(game):
    game.start("invention", "Pump", target=4, difficulty=1, **GRETA)
    game.work("Pump", dice="5,5,1")
    game.command("word", project="Pump", boon="Quiet")
    game.command("accident", project="Pump", penalty="Leaks")
    game.work("Pump", dice="5,5,1")
    game.command("word", project="Pump", boon="Light")
    prototype = game.players.show("Pump prototype")
    assert (prototype.boon_words, prototype.penalty_words) == (
        {"1": "Quiet", "2": "Light"},
        {"1": "Leaks"},
    )
    with pytest.raises(BadInput, match="no boon 3"):
        game.command("word", project="Pump", boon="More")


def test_players_get_a_row_for_each_tier_still_possible(game):
    game.start("invention", "Boiler", tier=3, difficulty=1, **GRETA)
    assert [row.forecast for row in game.players.show("Boiler").forecasts] == [None]
    game.work("Boiler", dice="5,5,5")
    game.work("Boiler", dice="5,5,1")
    rows = [row.label for row in game.players.show("Boiler").forecasts]
    assert rows == ["If tier 3", "If tier 4", "If tier 5", "If tier 6", "If higher"]


def test_overriding_progress_reveals_and_finishes(game):
    game.start("invention", "Pump", tier=1, difficulty=2, **GRETA)
    game.set("Pump", {"tier": 2, "progress": 5})
    assert game.players.show("Pump").target == 10
    game.set("Pump", {"progress": 10})
    assert game.show("Pump", kind="design").difficulty == 2


def test_an_invention_rolled_to_its_end_is_kept(game):
    game.roll("invention", item="Glider", target=3, difficulty=1, dice="5,1,1 1,1,1 6,6,1", **GRETA)
    assert (game.show("Glider").outcome, game.show("Glider prototype").penalties) == ("invented", 1)


def gun(game, **more):
    game.start("invention", "Gun", tier="Tier Two", difficulty=1, **GRETA, **more)


def mean_at(pool, progress):
    forecast = quest.Invention(pool=pool, difficulty=1, tier=2, progress=progress).odds()
    return pytest.approx(forecast.duration.mean)


def test_a_project_keeps_its_choice_of_traits_for_players_too(game):
    game.set("Greta", {"trait.Tools +2, fine": "+2, on request", "trait.Lucky": "+1"})
    gun(game, traits=["tools +2, fine"], without=["lucky"], progress=5)
    assert game.players.show("Gun").forecasts[0].forecast.duration.mean == mean_at(5, 5)
    assert parts(game.work("Gun", seed=1)) == {"Mind": 1, "Engineering": 2, "Tools +2, fine": 2}


def test_a_hidden_trait_counts_the_same_whoever_rolls(game):
    game.set("Greta", {"trait.Pact": "+2, on request, hidden", "trait.Hex": "-1, hidden"})
    gun(game, traits=["Pact"], without=["Hex"])
    seen = game.seat("Greta").work("Gun")
    assert parts(seen) == {"Mind": 1, "Engineering": 2, "???": 2}
    assert not {"Pact", "Hex"} & set(re.findall(r"\w+", str(game.players.export())))


def test_players_forecast_with_the_hidden_dice_that_they_last_saw(game):
    game.set("Greta", {"trait.Pact": "+2, for inventing, hidden"})
    game.set("Greta", {"trait.Fever": "-1, until turn 0, hidden"})
    gun(game, progress=5)
    game.turn("Later")
    game.work("Gun", dice=[1] * 5)
    assert game.players.show("Gun").forecasts[0].forecast.duration.mean == mean_at(5, 5)


def test_revealing_an_invention_names_its_hidden_modifiers(game):
    gun(game, modifiers=["Curse=-1 hidden"])
    game.reveal("Gun")
    assert "Curse=-1" in str(game.players.show("Gun").to_json())


def test_uses_spent_in_secret_do_not_show_in_the_next_open_roll(game):
    game.set("Greta", {"trait.Muse": "+1, 3 uses"})
    game.roll("check", difficulty=1, secret=True, seed=1, **GRETA)
    assert game.roll("check", difficulty=1, seed=1, **GRETA).effects == ("Muse: 1 use left.",)
    assert game.players.log().events[-1].effects == ("Muse: 1 use spent.",)


def test_a_typed_modifier_joins_the_opponent_s_traits(game):
    game.add_character("Otto", {"mind": 2, "engineering": 1, "trait.Sly": "+3"})
    entry = game.roll("contest", opponent="Otto", against_modifiers=["Mud=-1"], seed=1, **GRETA)
    assert len(entry.steps[1].dice) == 2 + 1 + 3 - 1
    with pytest.raises(BadInput, match="both sides"):
        game.roll("contest", opponent="greta", **GRETA)


def test_expertise_follows_the_design_s_own_difficulty(game):
    game.roll("craft", item="Pump", difficulty=2, experience=2, dice=[5, 5, 1], **GRETA)
    assert game.show("Greta").crafted == {"Pump": 3}
    easy = game.roll("craft", item="Pump", difficulty=1, dice=[5, 5, 1], **GRETA)
    assert (easy.outcome, "Expertise" in parts(easy)) == ("uncommon", False)
    assert parts(game.roll("craft", item="Pump", difficulty=5, seed=1, **GRETA))["Expertise"] == 1


def test_an_invention_finished_by_hand_or_twice_gives_one_prototype(game):
    gun(game)
    game.set("Gun", {"invented": "yes"})
    assert game.names("item") == ["Gun prototype"]
    game.set("Gun", {"progress": 10})
    game.set("Gun", {"progress": 9})
    assert game.work("Gun", dice=[6, 1, 1]).outcome == "invented"
    assert (game.names("item"), game.names("design")) == (["Gun prototype"], ["Gun"])


def test_a_misspelled_stat_is_not_priced_as_a_new_skill(game):
    with pytest.raises(BadInput, match="Did you mean engineering"):
        game.roll("advance", by="Greta", stat="enginering")
    assert game.roll("advance", by="Greta", stat="fencing").experience == 2


@pytest.mark.parametrize(
    ("heading", "typed", "read"),
    [
        ("Trait: Strong arm", "+1", "+1"),
        ("trait.Strong arm", "+1 for crafting", "+1, for crafting"),
        ("Traits:Strong arm", "−2 dice for 2 turns, hidden", "-2, until turn 1, hidden"),
        ("trait.Strong arm", "+1 die", "+1"),
        ("trait.Strong arm", "3 uses, +1", "+1, 3 uses"),
    ],
)
def test_a_trait_is_read_as_it_is_said_and_named_back(game, heading, typed, read):
    assert game.add_character("Bram", {"body": 4, heading: typed}).verdict == "Body 4; Strong arm."
    assert game.show("Bram").traits == {"Strong arm": read}
    assert ("Strong arm" in game.players.show("Bram").summary) == ("hidden" not in read)


def test_a_secret_project_is_not_called_revealed_at_half_way(game):
    game.start("invention", "Mill", tier=1, difficulty=1, secret=True, **GRETA)
    assert game.work("Mill", dice=[6, 6, 6]).effects == (
        "Half way! Mill takes shape: tier 1, 5 progress in all.",
    )
