from typing import Annotated, ClassVar, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearwright import nwod, quest, solve
from gearwright.core.marks import Helps, about
from gearwright.dice.draws import Successes
from gearwright.engine import SingleRoll

INVENTION = quest.Invention(pool=8, difficulty=2, tier=2)


class Played(NamedTuple):
    outcome: str


class Bumpy(SingleRoll):
    """Each value has as many coins as `coins` says, and needs one head. Negative is forbidden."""

    command: ClassVar[str] = "bumpy"
    outcomes: ClassVar[tuple[str, ...]] = ("failure", "success")
    successes: ClassVar[frozenset[str]] = frozenset({"success"})

    value: Annotated[int, about("Which.", 0, 999), Helps.MORE] = 0
    coins: tuple[int, ...]

    def unmet(self):
        if self.value >= len(self.coins) or self.coins[self.value] < 0:
            yield "Forbidden."

    def play(self, table):
        heads = table.draw("", Successes(self.coins[self.value], 2, 2))
        return Played("success" if heads else "failure")


@given(st.lists(st.integers(-1, 4), max_size=12), st.integers(1, 4))
def test_the_first_value_that_does_is_found_among_dips_and_refusals(coins, wanted):
    expected = next((n for n, count in enumerate(coins) if count >= wanted), None)
    assert solve(Bumpy(coins=coins), "value", chance=1 - 0.5**wanted).solution == expected


def test_a_narrow_peak_far_out_is_found():
    coins = [max(0, 40 - abs(n - 333)) for n in range(1000)]
    coins = [(count + 9) // 10 for count in coins]
    coins[333] = 9
    assert solve(Bumpy(coins=coins), "value", chance=0.99).solution == 333


def test_a_solution_just_short_of_refused_values_is_found():
    work = INVENTION.changed(target=500)
    by_hand = next(
        done for done in range(480, 500) if work.changed(progress=done).odds(within=2).within >= 0.5
    )
    assert solve(work, "progress", chance=0.5, within=2).solution == by_hand


def test_fewest_dice_and_highest_difficulty(run):
    line = "quest invention --tier 2 --within 10 --json"
    assert run(f"{line} --difficulty 2 --solve pool --chance 80%").json["solution"] == 9
    assert run(f"{line} --pool 8 --solve difficulty --chance 0.7").json["solution"] == 2
    assert run(f"{line} --pool 1 --solve difficulty --chance 0.7").json["solution"] is None


def test_a_requirement_rules_out_a_value():
    craft = nwod.Craft(like="musket", size=3, attribute=5, crafts=3)
    solution = solve(craft, "crafts", chance=0.01)
    assert solution.solution == 1
    assert "needs Crafts 1" in solution.rows[0].refused


def test_almost_certain_is_not_certain():
    solution = solve(quest.Check(pool=1, difficulty=1), "success_on", chance=1)
    assert solution.solution is None
    assert "Success on 2 does best, with 83.3%" in solution.answer


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--difficulty 2 --solve pool", "--chance 0.8"),
        ("--difficulty 2 --chance 0.5", "add --solve"),
        ("--difficulty 2 --solve pool --chance 80", "0.8 for 80%, not 80."),
        ("--difficulty 2 --solve pool --chance nan", "above 0"),
        ("--difficulty 2 --solve pool --chance likely", "like 0.8"),
        ("--difficulty 2 --solve pol --chance 0.5", "Did you mean pool?"),
        ("--difficulty 2 --solve modifier --chance 0.5", "no helpful direction"),
        ("--solve pool --chance 0.5", "--difficulty is missing"),
    ],
)
def test_a_faulty_question_is_refused(run, flags, said):
    ran = run(f"quest check {flags}")
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err
