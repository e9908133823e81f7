"""A system file on the command line."""

import subprocess
import sys
from pathlib import Path

import pytest

from gearwright.systems.files import starter


@pytest.fixture(autouse=True)
def _file(_own_folder):
    text = starter("plan-quest").text.replace('name = "project"', 'name = "Great work"')
    Path("Mine.TOML").write_text(text, "utf-8")


def test_an_input_may_share_a_name_with_a_flag(run):
    rolled = run("Mine.TOML great-work DICE=2 bonus=0 --dice 40,2 --json").json
    assert (rolled["progress"], rolled["outcome"]) == (42, "unfinished")


@pytest.mark.parametrize(
    ("words", "said"),
    [("dise=2", "Did you mean dice"), ("2", "NAME=VALUE"), ("cost=1 Cost=2", "twice")],
)
def test_a_faulty_input_is_named(run, words, said):
    ran = run(f"Mine.TOML great-work {words}")
    assert (ran.status, said in ran.err) == (2, True)


def test_a_campaign_outlives_its_file(run):
    assert run("new a.gearwright --system Mine.TOML").status == 0
    Path("Mine.TOML").unlink()
    for line in (
        "character add Ada --campaign a.gearwright",
        "play --campaign a.gearwright great-work dice=1 --by Ada --start Dam",
        "--campaign a.gearwright work Dam --dice 50",
    ):
        assert run(line).status == 0
    assert run("amend bonus=0 --campaign a.gearwright --json").json["progress"] == 50
    assert "Great work" in run("system show --campaign a.gearwright").out


def test_players_rules_leave_out_what_is_hidden(run, new_campaign):
    new_campaign("forge")
    assert "Grade" in run("rules").out
    for flags in ("--as-player", "--as-player --json", "--format markdown"):
        ran = run(f"rules {flags}")
        assert (ran.status, "Grade" in ran.out) == (0, False)
    assert run("play forge --odds --as-player").status == 3
    rows = run("play forge --sweep skill=1..3 --as-player --json").json["rows"]
    assert ["hidden" in row["refused"] for row in rows] == [True] * 3


def test_a_built_in_rule_loads_no_file_code():
    code = (
        "import sys; from gearwright.cli import main; main(['roll', 'd6']);"
        "main('quest check --pool 3 --difficulty 2'.split());"
        "sys.exit(any('systems.files' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
