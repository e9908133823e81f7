"""A first house rule, typed by hand and run with the slips that people make."""

from pathlib import Path

import pytest

from gearwright.systems.files import starter, system_from_text

DOWNTIME = """format = 1
name = "Downtime"
sheet.craft = { min = -1, max = 3, default = 0 }
[[rule]]
name = "Tinker away"
values.roll = "2d6 + craft"
outcome = [
  { name = "Strong hit", when = "roll >= 10", success = true },
  { name = "Weak hit", when = "roll >= 7", success = true, about = "It works, but has a flaw." },
  { name = "Miss" },
]
"""


def said(text, dice):
    return [step.text for step in system_from_text(text).rule("Tinker away").roll(dice=dice).steps]


def test_an_outcome_says_what_happens_in_the_roll_and_the_handout():
    assert said(DOWNTIME, [3, 4])[-1] == "It works, but has a flaw."
    rows = system_from_text(DOWNTIME).handout()[-1].rows
    assert tuple(rows[1]) == ("Weak hit", "Roll ≥ 7", "A success. It works, but has a flaw.")


@pytest.mark.parametrize(
    ("second", "marks"),
    [
        ("roll >= 7", "against 7"),
        ("7 <= roll", "against 7"),
        ("roll <= 3", "between 3 and 10"),
        ("roll = 7", "against 10 and 7"),
    ],
)
def test_the_last_outcome_names_the_nearest_marks(second, marks):
    assert said(DOWNTIME.replace("roll >= 7", second), [2, 3])[-1].endswith(f"= 5, {marks}: Miss.")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("down.toml 'Tinker away' craft = 2 --dice 3,4", "Craft 2 = 9"),
        ("down.toml 'Tinker away' --craft 2", "like craft=2."),
        ("down.toml 'Tinker away' --start Lamp", "No such option '--start'"),
        ("down.toml 'Tinker away' --ods", "--odds"),
        ("down.toml Tinker away", 'Did you mean "Tinker away"?'),
        ("down --check", "whole name: 'down.toml'"),
        ("notes.toml.txt --check", "Rename it 'notes.toml'"),
    ],
)
def test_a_slip_on_the_command_line_works_or_names_its_fix(run, line, answer):
    for name in ("down.toml", "notes.toml.txt"):
        Path(name).write_text(DOWNTIME, "utf-8")
    ran = run(line)
    assert answer in " ".join((ran.out + ran.err).split())


def test_a_project_counts_its_own_unit_and_sets_aside_what_the_rules_dropped(
    run, new_campaign, tmp_path
):
    game = new_campaign("forge")
    game.add_character("Ada")
    game.start("forge", "Blade", by="Ada")
    game.work("Blade", dice="20")
    edit = tmp_path / "edit.toml"
    edit.write_text(starter("forge").text.replace("flaws", "cracks"), "utf-8")
    assert run(f"system use {edit}").status == 0
    for view in ("", "--as-player"):
        shown = " ".join(run(f"show Blade {view}").out.split())
        kept, _, dropped = shown.partition("No longer in the rules")
        assert all(row in kept for row in ("Days worked 1", "Grade 2", "Cracks 0"))
        assert dropped.startswith(" Flaws 0")
