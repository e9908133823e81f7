"""What is printed for pasting, and what --output writes."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import click
import pytest

from gearwright.cli import options
from gearwright.cli.output import emit, output_options
from gearwright.cli.root import root

PASTES = ("bbcode", "markdown", "discord")
GRETA = "--by Greta --using mind"


@pytest.fixture
def game(new_campaign):
    game = new_campaign()
    game.add_character("Greta", {"mind": 4, "trait.Curse": "-1, hidden"})
    game.add_character("Spy", {"mind": 2}, secret=True)
    own = {"by": "Greta", "using": "mind", "difficulty": 2}
    game.start("invention", "Boiler", tier=3, **own)
    game.start("invention", "Doom cannon", tier=1, secret=True, **own)
    return game


@pytest.mark.parametrize("form", PASTES)
@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("status", "Spy"),
        ("log", "Spy"),
        ("show Greta", "Curse"),
        ("show Boiler", "15"),
        ("work Boiler --dice 5,5,1", "Curse"),
        (f"quest check {GRETA} --difficulty 1 --dice 5,5,1", "Curse"),
        ("quest check --pool 2 --difficulty 1 --modifier 'Hex=-1 hidden' --dice 5", "Hex"),
        ("resolve plan.txt --preview", "secret"),
    ],
)
def test_the_game_masters_view_is_pasted_only_on_request(run, game, line, secret, form):
    Path("plan.txt").write_text("[X] Boiler\n[X] Doom cannon")
    version, own = game.version, run(line, "--format", form, "--with-secrets")
    if game.version != version:
        game.undo()
    pasted = run(line, "--format", form)
    assert (own.status, secret in own.out) == (0, True)
    assert (pasted.status, secret in pasted.out) == (0, False)


@pytest.mark.parametrize(
    "line",
    [
        "work 'Doom cannon' --dice 5,5,1",
        "quest check --by Spy --using mind --difficulty 1",
        "add design Bomb --stat difficulty=2 --secret",
        "set Boiler tier=4",
        "undo",
        "resolve plan.txt --yes",
    ],
)
def test_a_secret_event_is_logged_and_pastes_nothing(run, game, line):
    Path("plan.txt").write_text("[X] Doom cannon")
    version = game.version
    ran = run(line, "--format", "bbcode", "--output", "post.txt")
    assert (ran.status, ran.out, game.version) == (0, "", version + 1)
    assert "nothing to paste" in ran.err
    assert not Path("post.txt").exists()


@pytest.mark.parametrize(
    "line",
    [
        "show Spy",
        "quest advance --by Spy --stat mind",
        "quest check --by Spy --using mind --difficulty 1 --odds",
    ],
)
def test_a_secret_thing_pastes_nothing(run, game, line):
    ran = run(line, "--format", "markdown")
    assert (ran.status, ran.out, "nothing to paste" in ran.err) == (2, "", True)
    assert run(line, "--format", "markdown", "--with-secrets").status == 0


def test_a_chart_beside_a_paste_is_the_players(run, game):
    game.work("Boiler", dice="5,5,1")
    for name, flag in (("paste", "--format=bbcode"), ("players", "--as-player"), ("own", "--json")):
        assert run(f"show Boiler --plot {name}.svg {flag}").status == 0
    assert Path("paste.svg").read_bytes() == Path("players.svg").read_bytes()
    assert Path("paste.svg").read_bytes() != Path("own.svg").read_bytes()


def test_a_pasted_request_leaves_out_its_inputs(run, game):
    game.seat("Greta").start("invention", "Rifle", using="mind", like="steam tank")
    assert "steam tank" in run("requests").out
    pasted = run("requests --format bbcode").out
    assert ("Rifle" in pasted, "steam tank" in pasted) == (True, False)


def test_a_later_command_that_forgets_the_players_pastes_nothing(run, game, monkeypatch):
    @dataclass
    class Names:
        names: list

    @options.command("names", options.campaign_option(), *output_options(), examples=[])
    def names(**given):
        with options.opened(given["campaign"]) as campaign:
            emit(Names(campaign.names("character")), given)

    monkeypatch.setattr(root, "get_command", lambda context, name: names)
    ran = run("names --format bbcode")
    assert (ran.out, "nothing to paste" in ran.err) == ("", True)


def test_json_and_csv_are_the_game_masters(run, game):
    assert all("Spy" in run("status", flag).out for flag in ("--json", "--csv"))


@pytest.mark.parametrize(
    "line",
    ["export", "character export", "log --csv", "status --json", "post --format bbcode", "status"],
)
def test_output_holds_what_would_be_printed(run, game, line):
    game.rename("Greta", "Грета")
    printed, ran = run(line).out, run(line, "--output", "out.txt")
    assert (ran.status, ran.out, ran.err) == (0, "", "Wrote out.txt.\n")
    assert Path("out.txt").read_bytes().decode() == printed


def test_output_replaces_a_file_only_on_request_and_a_campaign_never(run, game):
    Path("old.txt").write_text("mine")
    Path("link").symlink_to(game.path)
    whole = game.path.read_bytes()
    for flags, said in (
        ("--output old.txt", "Error: 'old.txt' exists already"),
        (f"--output {game.path} --overwrite", "is a campaign"),
        ("--overwrite --output link", "is a campaign"),
        ("--output . --overwrite", "not a file"),
        ("--output nowhere/out.txt", "Cannot write"),
        ("--overwrite", "needs --output"),
    ):
        ran = run(f"work Boiler {flags}")
        assert (ran.status, said in ran.err) == (2, True)
    assert (game.path.read_bytes(), Path("old.txt").read_text()) == (whole, "mine")
    assert run("export --output old.txt --overwrite").status == 0
    assert json.loads(Path("old.txt").read_text())["system"] == "quest"


def test_a_full_disk_leaves_the_older_file_whole(run, game, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("old.json").write_text("mine")
    before = set(Path().iterdir())
    monkeypatch.setattr(os, "fsync", full)
    ran = run("export --output old.json --overwrite")
    assert (ran.status, "No space left" in ran.err) == (1, True)
    assert (Path("old.json").read_text(), set(Path().iterdir())) == ("mine", before)


def test_windows_expands_nothing_in_an_argument(game, monkeypatch):
    from gearwright.cli import main

    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    Path("abc").touch()
    monkeypatch.setenv("5", "five")
    monkeypatch.setattr(click.core, "os", Windows())
    monkeypatch.setattr("sys.argv", ["gearwright", "turn", "Costs $5", "--note", "???"])
    assert main() == 0
    entry = game.log().events[-1]
    assert (entry.subject, entry.note) == ("Costs $5", "???")
