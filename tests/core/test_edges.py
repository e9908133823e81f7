"""Chances that are cut off, or that no float can hold, are still neither 0% nor 100%."""

import pytest

from gearwright import quest
from gearwright.core.wording import percent
from gearwright.dice.draws import Successes
from gearwright.odds.race import Race, Turn, each_turn
from gearwright.odds.solver import solve


@pytest.mark.parametrize(
    ("rule", "within", "shown"),
    [
        (quest.Check(pool=1000, difficulty=1, success_on=2), None, ">99.9%"),
        (quest.Contest(pool=1, against=200), None, "<0.1%"),
        (quest.Check(pool=2, difficulty=6), None, " 0%"),
        (quest.Invention(pool=1000, difficulty=1, tier=1, success_on=2), 1, ">99.9%"),
        (quest.Invention(pool=1, difficulty=1, target=2000), 2000, "<0.1%"),
        (quest.Invention(pool=1, difficulty=1, target=2000), 1999, " 0%"),
    ],
)
def test_only_the_impossible_and_the_certain_are_round(rule, within, shown):
    assert shown in rule.odds(within=within).answer


def test_dice_that_add_dice_can_reach_any_target_in_one_turn():
    def turn(table, carry):
        return Turn(table.draw("Roll", Successes(1, 10, 8, again=10)))

    (finish,) = solve([Race(40, each_turn(turn), lambda surplus, carry: "done")])
    assert (finish.ended_by(0, ["done"]), percent(finish.ended_by(1, ["done"]))) == (0, "<0.1%")


def test_a_total_too_unlikely_for_a_float_does_not_make_another_certain(run):
    printed = run("roll 1000d2kh1 --odds").out
    assert "Always" not in printed
    assert ">99.9%" in printed
    assert "Always 0." in run("roll 0d6 --odds").out
