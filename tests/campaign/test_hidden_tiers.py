"""House rules that hold tiers: what players learn of them, and what they do to open projects."""

import shutil
from pathlib import Path

import pytest

from gearwright import BadInput, Campaign

GRETA = {"by": "Greta", "using": "mind", "difficulty": 1}
# Written by the last release, which told players all of its house rules.
OLD = Path(__file__).parent.parent / "fixtures" / "format-1-secret-tiers"


def tables(tiers=(), **more):
    return {"system": "quest", "tables": {"tiers": dict(tiers), **more}}


AIRSHIP = tables({"7": 90}, catalogue={"Airship": 7})


@pytest.fixture
def game(new_campaign):
    game = new_campaign()
    game.add_character("Greta", {"mind": 4})
    return game


def known(game):
    book = game.players.rulebook
    return book.tables.tiers.get(7), book.tables.catalogue.get("Airship")


def test_the_post_tells_no_hidden_tier(run, game):
    entry = game.use_house_rules(tables({"7": 90}, catalogue={"Airship": 7}, success_on=4))
    assert entry.effects == (
        "Success on is now 4.",
        "Tiers → 7 is now 90.",
        "Catalogue → Airship is now 7.",
    )
    assert entry.for_players.effects == ("Success on is now 4.",)
    game.start("invention", "Flyer", like="airship", **GRETA)
    for line in ("post", "rules --format bbcode", "export --as-player"):
        assert not any(word in run(line).out for word in ("Airship", "90")), line
    assert "Airship" in run("rules --format bbcode --with-secrets").out


@pytest.mark.parametrize("line", ["rules --house-rules", "house-rules check"])
def test_a_pasted_file_of_house_rules_tells_none_either(run, line):
    Path("ours.toml").write_text('system = "quest"\n[tables.catalogue]\nAirship = 7')
    assert "Airship" in run(f"{line} ours.toml").out
    ran = run(f"{line} ours.toml --format markdown")
    assert (ran.status, bool(ran.out), "Airship" in ran.out) == (0, True, False)


@pytest.mark.parametrize(
    "spelled", [{"TIERS": {"07": 90}, "Catalogue": {"airship": 7}}, {"tiers": {" 7": "90"}}]
)
def test_no_spelling_of_a_key_gets_out(game, spelled):
    version = game.players.version
    game.use_house_rules({"tables": spelled})
    assert game.rulebook.tables.tiers[7] == 90
    assert (game.players.rulebook.house_rules, game.players.version) == (None, version)


def test_a_reveal_shows_its_own_entries_and_no_others(game):
    game.use_house_rules(tables({"7": 90, "8": 130}, catalogue={"Airship": 7, "Moon rocket": 8}))
    game.start("invention", "Airship", like="airship", **GRETA)
    game.start("invention", "Moon rocket", like="moon rocket", secret=True, progress=70, **GRETA)
    assert known(game) == (None, None)
    game.reveal("Airship")
    assert known(game) == (90, 7)
    assert 8 not in game.players.rulebook.tables.tiers
    game.reveal("Moon rocket")
    assert game.players.rulebook.tables.tiers[8] == 130
    game.turn()
    game.undo()
    assert (known(game), game.verify().sound) == ((90, 7), True)


def test_a_players_like_tells_nothing(game):
    game.use_house_rules(tables({"7": 90}, catalogue={"Airship": 7, "Flintlock": 4}))
    seat = game.seat("Greta", trusted=True)
    with pytest.raises(BadInput) as refused:
        seat.start("invention", "Flyer", like="airshp", **GRETA)
    assert "Airship" not in str(refused.value)
    asked = seat.start("invention", "Gun", like="flintlock", **GRETA)
    assert seat.roll("invention", like="flintlock", tier=2, **GRETA).kind == "request"
    game.approve(asked.request)
    assert game.show("Gun").target == 25


def test_open_projects_follow_a_changed_total(game):
    for name, own in {
        "Boiler": {"tier": 3},
        "Pump": {"tier": 2},
        "Own": {"tier": 3, "target": 17},
        "Seen": {"tier": 3, "progress": 8},
        "Doom": {"tier": 3, "secret": True},
    }.items():
        game.start("invention", name, **own, **GRETA)
    game.work("Boiler", dice="5,1,1,1")
    entry = game.use_house_rules(tables({"3": 20}))
    names = ("Boiler", "Pump", "Own", "Seen", "Doom")
    assert [game.show(name).target for name in names] == [20, 10, 17, 20, 20]
    assert entry.effects == (
        "Tiers → 3 is now 20.",
        *(f"{name} now needs 20 progress, not 15." for name in ("Boiler", "Seen", "Doom")),
    )
    assert entry.for_players.effects == (
        "Tiers → 3 is now 20.",
        *(f"{name} follows the new totals, whatever its tier." for name in names[:3]),
        "Seen now needs 20 progress, not 15.",
    )
    guesses = {row.label: row.answer for row in game.players.show("Boiler").forecasts}
    assert guesses["If tier 3"] == game.show("Boiler").forecasts[0].answer
    assert "rules" not in [one.kind for one in game.players.log(about="Boiler").events]
    assert "Doom" not in game.players.export()
    game.undo()
    assert [game.show(name).target for name in names] == [15, 10, 17, 15, 15]
    assert (game.players.show("Seen").target, game.verify().sound) == (15, True)


def test_a_lower_total_can_finish_a_project_and_keeps_a_secret_one_secret(game):
    game.start("invention", "Boiler", tier=3, progress=12, **GRETA)
    game.start("invention", "Doom", tier=3, progress=12, secret=True, **GRETA)
    game.use_house_rules(tables({"3": 12}))
    assert [game.show(name).outcome for name in ("Boiler", "Doom")] == ["invented"] * 2
    assert (game.players.names("design"), "Doom" in game.players.export()) == (["Boiler"], False)
    game.reveal("Doom")
    assert (game.players.show("Doom").target, game.verify().sound) == (12, True)


def test_a_revealed_total_stays_known_when_it_moves(game):
    game.use_house_rules(AIRSHIP)
    game.start("invention", "Airship", tier=7, progress=50, **GRETA)
    told = game.use_house_rules(tables({"7": 95}, catalogue={"Airship": 7})).for_players
    assert told.effects == ("Tiers → 7 is now 95.", "Airship now needs 95 progress, not 90.")
    assert known(game) == (95, 7)


@pytest.mark.parametrize("source", ["file", "export"])
def test_the_upgrade_takes_hidden_tiers_out_of_the_players_view(source):
    if source == "file":
        game = Campaign.open(shutil.copy(OLD / "quest.gearwright", "."))
    else:
        game = Campaign.import_("new.gearwright", (OLD / "export.json").read_bytes())
    with game:
        rows = game.call.recorder.store.rows
        held = rows("SELECT body FROM things WHERE side = 'players'") + rows(
            "SELECT words FROM told"
        )
        for text in (str(held), str(game.players.log()), game.post(format="bbcode")):
            assert not any(word in text.lower() for word in ("airship", "91", "93", "97"))
        assert game.players.log().events[-2].effects == ("Success on is now 4.",)
        assert (known(game), game.players.rulebook.tables.success_on) == ((None, None), 4)
        assert (game.rulebook.tables.tiers[7], game.players.version) == (97, game.version)
        game.work("Flyer", seed=1)
        assert game.verify().sound
