from pathlib import Path

import pytest

from gearwright import BadInput, compare, quest

CHECK = quest.Check(pool=2, difficulty=1)


def test_two_files_side_by_side(run):
    Path("kind.toml").write_text("[tables]\nsuccess_on = 4\n")
    Path("cruel.toml").write_text("[tables]\nsuccess_on = 6\n")
    line = "quest check --pool 2 --difficulty 1 --compare kind.toml --compare cruel.toml --json"
    rows = run(line).json["rows"]
    assert [row["label"] for row in rows] == ["Rules in force", "kind.toml", "cruel.toml"]
    assert [row["chance"] for row in rows] == pytest.approx([5 / 9, 3 / 4, 11 / 36])
    assert [row["change"] for row in rows] == ["", "success +19.4 points", "success −25.0 points"]


def test_a_side_is_laid_over_the_works_own_rules_and_beats_its_rulings():
    own = CHECK.changed(house_rules={"tables": {"success_on": 4}}, rulings={"critical": "above"})
    for side in (
        "critical=at_least",
        {"critical": "at_least"},
        {"rulings": {"critical": "at_least"}},
    ):
        assert compare(own, side).rows[1].odds["critical"] == pytest.approx(1 / 4)


@pytest.mark.parametrize("side", ["critical=never", {"tables": {"sucess_on": 4}}, "missing.toml"])
def test_a_faulty_side_is_refused(side):
    with pytest.raises(BadInput):
        compare(CHECK, side)


def test_only_rulings_that_change_the_work_are_listed_weightiest_first():
    report = compare(quest.Invention(pool=8, difficulty=3, tier=2))
    assert [row.label for row in report.rows[1:]] == ["leftover=carried", "boon_per=progress"]
    assert report.rows[1].change == "6.5 actions sooner"
    assert report.rows[2].change.startswith("boons")
    assert set(report.idle) == {"critical", "half", "mastery_dice"}


def test_a_ruling_that_moves_only_the_degree_of_success_is_noticed():
    (row,) = compare(CHECK).rows[1:]
    assert (row.label, row.change) == ("critical=at_least", "critical +11.1 points")


def test_a_ruling_can_be_what_lets_work_end():
    row = compare(quest.Invention(pool=1, difficulty=2, tier=1)).rows[1]
    assert row.change == "ends, in 30 actions on average"


def test_the_campaigns_own_reading_is_the_one_in_force(run, new_campaign):
    new_campaign(house_rules={"rulings": {"critical": "at_least"}})
    rows = run("quest check --pool 2 --difficulty 1 --compare rulings --json").json["rows"]
    assert [row["label"] for row in rows] == ["Rules in force", "critical=above"]
