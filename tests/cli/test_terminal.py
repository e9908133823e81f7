import io
import os
import subprocess
import sys

import pytest
from reference import PAGE, commands, page

from gearwright import quest
from gearwright.cli import main
from gearwright.publish import layout, terminal

HOSTILE = "[bold red]x[/] \x1b[2J\x1b]0;owned\x07 :smile:"


class Terminal(io.StringIO):
    def isatty(self):
        return True


def on_a_terminal(report):
    screen = Terminal()
    terminal.write(layout.blocks(report), screen)
    return screen.getvalue()


def test_a_roll_is_itemised_and_successes_stand_out(run):
    assert run("quest check --pool 4 --difficulty 2 --modifier Rain=-1 --dice 6,2,5").out == (
        "Check\n"
        "  Roll: Pool 4 − Rain 1 → 3d6\n"
        "    [6] 2 [5]  → 2 successes\n"
        "  Success: 2 successes against Difficulty 2.\n"
    )


def test_odds_are_bars_and_a_sentence(run):
    out = run("quest invention --pool 8 --difficulty 2 --tier 3 --odds").out
    assert "Usually 14 actions; 9 times in 10 within 17." in out
    assert "██" in out


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    result = quest.Check(pool=1, difficulty=1).roll(dice=[6])
    assert "32m[6]" in on_a_terminal(result)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "32m" not in on_a_terminal(result)


def test_typed_text_stays_text(run, new_campaign):
    new_campaign()
    outputs = [
        run("character add --stat mind=1", HOSTILE, "--note", HOSTILE),
        run("quest check --difficulty 1 --using mind --by", HOSTILE, "--modifier", f"{HOSTILE}=1"),
        run("status"),
        run("log"),
        run("show", HOSTILE + "?"),
        run("", HOSTILE),
    ]
    for ran in outputs:
        assert "[bold red]x[/]" in ran.out + ran.err
        assert not {"\x1b", "\x07"} & set(ran.out + ran.err)


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("quest check --pool 3 --difficulty 0", 2, "--difficulty must be at least 1"),
        ("quest check --pool many --difficulty 1", 2, "--pool must be a whole number"),
        ("quest check --pool 1001 --difficulty 1", 2, "limit of 1,000"),
        ("quest check --pool 3 --difficulty 1 --dice 6,7,1", 2, "7 is not a face of a d6"),
        ("quest check --pool 3 --difficulty 1 --dice 6,1", 2, "1d6"),
        ("quest check --pool 1 --difficulty 1 --dice 6,1", 2, "Too many faces"),
        ("quest check --pool 1 --difficulty 1 --dice 6 --seed 1", 2, "not both"),
        ("quest check --pool 1 --difficulty 1 --dice 6 --odds", 2, "leave out --dice"),
        ("quest check --pool 1 --difficulty 1 --json --csv", 2, "Choose one"),
        ("quest check --pool 1 --difficulty 1 --ruling critical=often", 2, "above or at_least"),
        ("quest check --pool 1 --difficulty 1 --ruling crit=above", 2, "leftover"),
        ("quest invention --pool 8 --difficulty 2 --like flintlok", 2, "Did you mean Flintlock"),
        ("quest chek", 2, "Did you mean check"),
        ("status", 2, "--campaign"),
        ("status --campaign nowhere.gearwright", 1, "no campaign file"),
    ],
)
def test_refusals_name_the_cause(run, line, status, words):
    ran = run(line)
    assert (ran.status, ran.out) == (status, "")
    assert words in ran.err


def test_an_existing_file_is_not_overwritten(run, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert run("new notes --system quest").status == 2
    assert (tmp_path / "notes").read_text() == "mine"


def test_only_a_roll_by_someone_is_logged(run, new_campaign):
    game = new_campaign(house_rules={"rulings": {"critical": "at_least"}})
    assert (
        run("quest check --pool 2 --difficulty 1 --dice 5,5 --json").json["outcome"] == "critical"
    )
    assert run("atwc rating --intelligence 13 --json").json["tech"] == 1
    assert game.version == 1


def test_a_terminal_is_asked_for_missing_faces(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", Terminal("9\n6 5\n"))
    assert main(["quest", "check", "--pool", "3", "--difficulty", "3", "--dice", "5"]) == 0
    printed = capsys.readouterr()
    assert "Roll 2d6 for" in printed.err
    assert "[5] [6] [5]" in printed.out


@pytest.mark.parametrize("command", list(dict(commands())))
def test_every_command_has_help_with_examples(run, command):
    typed = command.replace("stock show", "stock")
    assert f"Examples:\n  gearwright {typed}" in run(command, "--help").out


def test_the_shell_completes_names(new_campaign, run):
    new_campaign(example=True)
    assert "_GEARWRIGHT_COMPLETE" in run("completion zsh").out
    asked = {
        "_GEARWRIGHT_COMPLETE": "bash_complete",
        "COMP_WORDS": "gearwright work bo",
        "COMP_CWORD": "2",
    }
    out = subprocess.check_output(
        [sys.executable, "-m", "gearwright"], env=os.environ | asked, text=True
    )
    assert out.split() == ["plain,Boiler"]


def test_a_closed_pipe_is_no_error():
    line = ["quest", "invention", "--pool", "5", "--difficulty", "3", "--tier", "6", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "gearwright", *line], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == page(), "Run 'make reference'."


def test_an_entry_without_its_flag_is_told_so(new_campaign, run):
    new_campaign()
    ran = run("character add Ash mind=2")
    assert (ran.status, ran.err) == (2, "Error: Put --stat before each entry, such as 'mind=2'.\n")
