"""Two campaigns that differ only in a secret must look the same to players."""

import pytest

from gearwright import BadInput, NotAllowed

GRETA = {"by": "Greta", "using": "mind"}
COMMANDS = [
    "status", "status --all", "log --all", "log --last 2", "log --search doom", "log --turn 1",
    "log --about Greta", "log --about 'Doom cannon'", "show Greta", "show Boiler",
    "show Boiler --within 9", "show Boiler --advise", "show 'Doom cannon'", "show 'Doom canon'",
    "show Spy", "show Pump --kind item", "quest advance --by Greta --stat body",
    "quest check --by Greta --using mind --difficulty 2 --odds",
    "quest craft --by Greta --using mind --item Pump --odds",
    "quest advance --by Greta --stat mind",
    "quest craft --by Greta --using mind --item 'Doom cannon' --odds",
    "quest check --by Greta --using mind --difficulty 2 --trait Curse --odds",
]  # fmt: skip


def nothing(game):
    pass


def play(game, *, secret=nothing, boiler=None, trait="Curse"):
    game.add_character("Greta", {"mind": 4, f"trait.{trait}": "-1, hidden"})
    game.add("design", "Pump", {"difficulty": 2})
    game.start("invention", "Boiler", **{"difficulty": 2, "tier": 3, **GRETA, **(boiler or {})})
    game.start("invention", "Unrolled", difficulty=len(trait), tier=1, **GRETA)
    game.turn("Spring")
    secret(game)
    game.work("Boiler", dice="5,5,1", modifier=f"{trait} of rain=0 hidden")
    game.roll("craft", item="Pump", dice="5,5,1", **GRETA)
    return game


def secret_project(game):
    game.start("invention", "Doom cannon", target=1, difficulty=1, secret=True, **GRETA)
    game.work("Doom cannon", dice="6,6,6", note="doom")
    game.roll("craft", item="Doom cannon", dice="6,6,6", **GRETA)


def secret_character(game):
    game.add_character("Spy", {"mind": 2}, secret=True)
    game.roll("contest", opponent="Spy", **GRETA)
    game.start("invention", "Doom cannon", by="Spy", using="mind", tier=1, difficulty=1)
    game.rename("Spy", "Agent")


def secret_rolls(game):
    game.roll("craft", item="Pump", dice="6,6,6", secret=True, **GRETA)
    game.command("award", by="Greta", stat="mind", experience=3, secret=True)
    game.roll("check", difficulty=1, secret=True, **GRETA)
    game.amend(modifier="+1")
    game.undo()


DIFFERENCES = {
    "tier": {"boiler": {"tier": 5}},
    "catalogue name": {"boiler": {"tier": 6, "like": "steam tank"}},
    "total": {"boiler": {"tier": 9, "target": 300}},
    "hidden name": {"trait": "Hex"},
    "overridden tier": {"secret": lambda game: game.set("Boiler", {"tier": 4}, note="doom")},
    "project": {"secret": secret_project},
    "character": {"secret": secret_character},
    "rolls": {"secret": secret_rolls},
}


def seen(run):
    lines = [f"{command} {form}" for command in COMMANDS for form in ("", "--json", "--csv")]
    return {line: run(line, "--as-player") for line in [*lines, "export"]}


@pytest.mark.parametrize("difference", DIFFERENCES.values(), ids=DIFFERENCES)
def test_players_see_no_difference(run, new_campaign, difference):
    plain = play(new_campaign())
    expected = seen(run)
    other = play(new_campaign(), **difference)
    assert seen(run) == expected
    assert other.players.version == plain.players.version
    assert other.export() != plain.export()
    assert sum(ran.status == 0 for ran in expected.values()) > 40


def test_a_seat_calculates_from_the_sheet_that_players_know(new_campaign):
    plain, other = (play(new_campaign(), secret=secret) for secret in (nothing, secret_rolls))
    asked = [game.seat("Greta").roll("advance", stat="mind") for game in (plain, other)]
    assert (asked[0].event, asked[0]) == (None, asked[1])


def test_a_seed_is_not_told(new_campaign):
    game = play(new_campaign())
    assert game.work("Boiler", seed=987654321).seed == 987654321
    assert "987654321" not in str(game.players.export())
    assert game.players.log().events[-1].dice_origin == "seeded"


def test_revealing_tells_the_history_and_its_effects(new_campaign):
    game = play(new_campaign(), secret=secret_project)
    with pytest.raises(NotAllowed, match="Reveal that first"):
        game.reveal("Doom cannon", kind="design")
    game.reveal("Doom cannon")
    assert game.players.show("Greta").crafted == {"Pump": 1, "Doom cannon": 1}
    assert [entry.kind for entry in game.players.log(about="Doom cannon").events][:2] == [
        "start",
        "work",
    ]
    game.reveal("Boiler")
    game.reveal("Greta")
    assert (game.players.show("Boiler").target, list(game.players.show("Greta").traits)) == (
        15,
        ["Curse"],
    )
    with pytest.raises(NotAllowed, match="players have seen it"):
        game.undo(game.version)


def test_the_players_export_cannot_be_imported(run, new_campaign, tmp_path):
    play(new_campaign())
    (tmp_path / "view.json").write_text(run("export --as-player").out)
    ran = run("import view.json --campaign copy.gearwright")
    assert (ran.status, "players' view" in ran.err) == (2, True)


def test_a_player_may_take_a_secret_name_and_learns_nothing(new_campaign):
    game = play(new_campaign(), secret=secret_project)
    seat = game.seat("greta", trusted=True)
    with pytest.raises(BadInput) as refused:
        seat.work("Doom canon")
    assert "Doom cannon" not in str(refused.value)
    assert (
        seat.start("invention", "Doom cannon", using="mind", tier=1, difficulty=1).event
        == seat.version
    )
    assert game.show("Doom cannon (secret)").secret


def test_a_seat_acts_for_its_own_character_alone(new_campaign):
    game = play(new_campaign())
    game.add_character("Otto", {"mind": 1})
    seat = game.seat("Otto")
    version = game.version
    for forbidden in (
        lambda: seat.roll("check", difficulty=1, **GRETA),
        lambda: seat.roll("check", difficulty=1, using="mind", dice="6"),
        lambda: seat.roll("check", difficulty=1, using="mind", seed=1),
        lambda: seat.roll("check", difficulty=1, using="mind", secret=True),
        lambda: seat.roll("check", difficulty=1, using="mind", rulings={"critical": "at_least"}),
        lambda: seat.command("award", stat="mind"),
    ):
        with pytest.raises(NotAllowed):
            forbidden()
    assert game.version == version
    assert "target" not in game.seat("Greta").work("Boiler").figures
    assert (
        game.seat("Otto", own_dice=True)
        .roll("check", difficulty=1, using="mind", dice="6")
        .succeeded
    )


def test_the_game_master_sees_the_number_that_a_post_gives(run, new_campaign):
    game = play(new_campaign(), secret=secret_project)
    assert f"(#{game.version}, players' #{game.players.version}," in run("log --last 1").out
