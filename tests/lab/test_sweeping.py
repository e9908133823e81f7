import csv
import io
import itertools
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearwright import BadInput, Roll, ironkingdoms, nwod, quest, reign, sweep
from gearwright.lab.axes import MOST_CELLS
from gearwright.publish import layout, terminal

INVENTION = quest.Invention(pool=8, difficulty=2, tier=2)
SIDE = {"hp": 12, "attack": 8, "ac": 14, "damage": "2d6"}


def at_least(dice, successes):
    ways = sum(math.comb(dice, n) * 2 ** (dice - n) for n in range(successes, dice + 1))
    return ways / 3**dice


@given(st.sets(st.integers(0, 25), min_size=1), st.sets(st.integers(1, 8), min_size=1))
def test_a_grid_of_checks_is_the_binomial_tail_in_order(pools, difficulties):
    rows = sweep(quest.Check(pool=1, difficulty=1), pool=pools, difficulty=difficulties).rows
    mixes = list(itertools.product(pools, difficulties))
    assert [tuple(row.inputs.values()) for row in rows] == mixes
    assert [row.chance for row in rows] == pytest.approx([at_least(*mix) for mix in mixes])


def test_the_cliff_between_two_difficulties():
    easy, hard = sweep(INVENTION, difficulty=[2, 3], within=10).rows
    assert (easy.within, hard.within) == pytest.approx((0.722, 0.009), abs=5e-4)
    assert easy.boons == INVENTION.odds().boons


def test_a_sweep_of_several_batches_matches_single_forecasts():
    seen = []
    grid = {"pool": range(1, 31), "difficulty": range(1, 7), "tier": range(1, 7)}
    rows = sweep(INVENTION, grid, watcher=lambda *done: seen.append(done)).rows
    assert seen == sorted(seen)
    assert len(seen) > 1
    assert seen[-1] == (1080, 1080)
    assert max(row.duration.mean for row in rows if row.duration) == pytest.approx(60 * 3**6)
    for row in rows[::37]:
        alone = INVENTION.changed(**row.inputs).odds()
        assert row.odds == pytest.approx(alone.odds)
        assert row.answer == alone.answer


def test_nested_inputs_leave_their_siblings_alone():
    duel = ironkingdoms.Shootout(first=SIDE, second=SIDE)
    nested, dotted = sweep(duel, first={"hp": [5, 30]}), sweep(duel, {"First.HP": "5,30"})
    assert nested.to_json() == dotted.to_json()
    alone = ironkingdoms.Shootout(first=SIDE | {"hp": 30}, second=SIDE).odds()
    assert nested.rows[1].inputs == {"first.hp": 30}
    assert nested.rows[1].odds == pytest.approx(alone.odds)


def test_words_switches_and_rulings_default_to_every_choice():
    craft = nwod.Craft(like="musket", size=3, attribute=2, crafts=2)
    grid = sweep(craft, blueprint=None, roll_limit=["traits", "None"])
    assert grid.to_json()["sweep"] == {
        "blueprint": [False, True],
        "ruling.roll_limit": ["traits", "none"],
    }
    alone = craft.changed(blueprint=True, rulings={"roll_limit": "none"}).odds()
    assert grid.rows[-1].odds == pytest.approx(alone.odds)
    named = sweep(quest.Invention(pool=8, difficulty=2, like="glider"), like=None).rows
    assert [row.inputs["like"] for row in named] == list(INVENTION.book.tables.catalogue)


def test_the_values_tell_a_ruling_from_an_input_of_the_same_name():
    assert sweep(INVENTION, leftover=[0, 1]).axes[0].name == "leftover"
    assert sweep(INVENTION, leftover=["carried"]).axes[0].name == "ruling.leftover"


def test_one_value_of_a_repeatable_input_joins_those_given():
    check = quest.Check(pool=5, difficulty=2, modifiers=["Rain=-1"])
    assert [row.chance for row in sweep(check, modifier="-1..1").rows] == pytest.approx(
        [at_least(dice, 2) for dice in (3, 4, 5)]
    )
    assert sweep(check, modifiers=[[]]).rows[0].chance == pytest.approx(at_least(5, 2))


def test_a_named_entry_and_answers_that_are_words(run):
    rows = sweep(quest.Check(pool=5, difficulty=2), {"modifier.Rain": "-2..-1"}).rows
    assert [row.chance for row in rows] == pytest.approx([at_least(3, 2), at_least(4, 2)])
    line = "ironkingdoms feats --feat Dodge --level fighter=4 --sweep dex=12..13"
    for row in run(line, "--json").json["rows"]:
        assert row["answer"][:30] in run(line).out
    assert "nothing to draw" in run(line, "--plot", "feats.svg").err


def test_rules_without_dice_and_free_rolls():
    assert [row.complexity for row in sweep(reign.Design(), armor=[0, 4]).rows] == [1, 9]
    assert [row.mean for row in sweep(Roll("d4"), expression=["2d6", "d12"]).rows] == pytest.approx(
        [7, 6.5]
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("3..1", (3, 2, 1)),
        ("1..3, 10,2", (1, 2, 3, 10)),
        ("0..10..5", (0, 5, 10)),
        ("−1..0", (-1, 0)),
    ],
)
def test_written_values(text, values):
    assert sweep(INVENTION, pool=text).axes[0].values == values


def test_refused_and_endless_cells_are_marked_and_the_rest_stand(run):
    line = "nwod craft --like musket --size 3 --attribute 2 --sweep crafts=-1..1"
    impossible, forbidden, allowed = run(line, "--json").json["rows"]
    assert "at least 0" in impossible["refused"]
    assert "needs Crafts 1" in forbidden["refused"]
    assert (forbidden["odds"], allowed["refused"]) == ({}, None)
    text = run(line).out
    assert "× is against the rules" in text
    assert "– is impossible" in text
    assert "never" in run("quest invention --difficulty 3 --tier 1 --sweep pool=2..3").out


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--sweep pool=1..99999999999", f"limit of {MOST_CELLS:,}"),
        ("--sweep pool=1..200 --sweep target=1..200", "40,000 cells"),
        ("--sweep pol=1..3", "Did you mean pool?"),
        ("--sweep pool=a..b", "whole numbers"),
        ("--sweep pool=1.5", "whole numbers"),
        ("--sweep pool=", "at least one value"),
        ("--sweep pool", "like pool=1..6"),
        ("--sweep pool=1 --sweep Pool=2", "swept twice"),
        ("--sweep pool=1..3", "--difficulty is missing"),
        ("--sweep ruling.half=sideways", "up or down"),
        ("--sweep pool=1..3 --seed 1", "leave out --seed"),
        ("--sweep pool=1..3 --start Gun", "leave out --start"),
        ("--sweep pool=1..3 --advise", "Choose one"),
        ("--sweep pool=1..3 --within -1", "--within must be"),
    ],
)
def test_a_faulty_sweep_is_refused_whole(run, flags, said):
    ran = run(f"quest invention --tier 1 {flags}")
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err


def test_an_endless_iterable_is_refused():
    with pytest.raises(BadInput, match="past the limit"):
        sweep(INVENTION, pool=itertools.count())


def test_csv_has_a_row_for_each_cell(run):
    text = run("quest check --sweep pool=2,6 --sweep difficulty=0,2 --csv").out
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [bool(row["refused"]) for row in rows] == [True, False, True, False]
    assert (rows[1]["pool"], rows[1]["odds.critical"], rows[0]["odds.critical"]) == ("2", "0", "")
    assert float(rows[3]["chance"]) == pytest.approx(at_least(6, 2))


def test_every_cell_is_in_its_place_in_the_heat_tables():
    grid = sweep(
        quest.Check(pool=1, difficulty=1), difficulty=[2, 3], pool=range(4, 17), lowered=[0, 1]
    )
    placed = {
        (int(row[0]), int(difficulty), int(table.title[-1])): text
        for table in list(layout.blocks(grid))[1:]
        for row in table.rows
        for difficulty, text in zip(table.columns[1:], row[1:], strict=True)
    }
    assert len(placed) == 52
    for (pool, difficulty, lowered), text in placed.items():
        assert text == f"{at_least(pool, difficulty - lowered):.1%}"


def test_heat_is_coloured_only_on_a_terminal(monkeypatch):
    blocks = list(layout.blocks(sweep(INVENTION, pool=[4, 12], tier=[1, 2], within=10)))
    piped, coloured = io.StringIO(), io.StringIO()
    terminal.write(blocks, piped)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    terminal.write(blocks, coloured)
    assert "\x1b" not in piped.getvalue()
    assert "48;5;230" in coloured.getvalue()
    assert "48;5;25" in coloured.getvalue()


def test_a_long_sweep_shows_progress_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr("gearwright.cli.lab._PATIENCE", -1)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    ran = run("quest check --sweep pool=1..10 --sweep difficulty=1..5 --json")
    assert "Sweeping" in ran.err
    assert len(ran.json["rows"]) == 50


def test_a_sweep_takes_the_sheet_and_the_campaigns_rules_and_logs_nothing(run, new_campaign):
    campaign = new_campaign(house_rules={"tables": {"success_on": 4}})
    campaign.add_character("Greta", {"mind": 1, "engineering": 2})
    before = campaign.version
    rows = run("quest check --by Greta --using mind,engineering --sweep difficulty=1,3 --json").json
    assert [row["chance"] for row in rows["rows"]] == pytest.approx([7 / 8, 1 / 8])
    Path("hard.toml").write_text("[tables]\nsuccess_on = 6\n")
    both = run(
        "quest check --by Greta --difficulty 1 --sweep pool=1 --compare hard.toml --json"
    ).json
    assert [row["chance"] for row in both["rows"]] == pytest.approx([1 / 2, 1 / 6])
    assert campaign.version == before
