"""What a short command loads. How long it takes is in benchmarks/start_up.py."""

import io
import subprocess
import sys

import pytest

from gearwright import quest
from gearwright.engine import DiceRule
from gearwright.publish import layout, terminal
from gearwright.publish.blocks import Heading, Line
from gearwright.systems import SYSTEMS, load, load_rule

PROGRAM = """
import sys
from gearwright.__main__ import main
status = main()
print(*sys.modules, file=sys.stderr)
sys.exit(status)
"""


def loaded_by(line):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *line.split()], capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


def other_systems(line):
    return {f"gearwright.systems.{name}" for name in (*SYSTEMS, "files") if name not in line}


@pytest.mark.parametrize(
    "line",
    [
        "roll 2d6",
        "quest check --pool 5 --difficulty 2",
        "atwc attempt --tech 3 --device pocket-watch --task repair",
        "nwod check --pool 5",
        "reign check --pool 5",
        "ironkingdoms shot --attack 3 --damage 2d6 --ac 12",
    ],
)
def test_a_roll_loads_no_forecast_server_campaign_or_other_system(line):
    unneeded = {"numpy", "fastapi", "sqlite3", "gearwright.campaign", *other_systems(line)}
    unneeded.add(f"gearwright.systems.{line.split()[0]}.actions")
    assert not loaded_by(line) & unneeded


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_rule_with_dice_loads_alone(system):
    rolled = [rule for rule in load(system).rules if issubclass(rule, DiceRule)]
    assert [load_rule(system, rule.command) for rule in rolled] == rolled


def test_a_projects_roll_loads_no_forecast_or_other_system(new_campaign):
    new_campaign("quest", example=True)
    unneeded = {"numpy", "fastapi", "rich", *other_systems("quest")}
    assert not loaded_by("work Boiler --seed 1") & unneeded


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("kind", [io.StringIO, Terminal])
def test_lines_are_printed_as_rich_would_print_them(monkeypatch, kind):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "40")
    result = quest.Check(pool=4, difficulty=1, modifiers=["Rain=-1"]).roll(dice=[6, 1, 5])
    blocks = [Heading("Steam", 1, ("turn 2",)), *layout.blocks(result), Line("Paid", "effect")]
    blocks += [Line(sign * count) for sign in "a界" for count in (19, 20, 38, 39, 49, 50, 98, 99)]

    def printed():
        screen = kind()
        terminal.write(blocks, screen)
        return screen.getvalue()

    quick = printed()
    # Any setting about colour leaves every line to Rich, and this value changes nothing else.
    monkeypatch.setenv("TTY_COMPATIBLE", "")
    assert printed() == quick
