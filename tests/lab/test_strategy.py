"""Strategies against every policy by brute force, against seeded play, and against forecasts."""

import json
import math
import pickle
import random
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import gearwright
from gearwright import BadInput, Campaign, NotAllowed, ironkingdoms, nwod, quest, reign, strategy
from gearwright.dice.sources import dice_source
from gearwright.engine import LongWork, roll_rule
from gearwright.odds import transitions
from gearwright.publish import charts, formats
from gearwright.systems import STARTERS, SYSTEMS, load

STUDY, INSIGHT = "Study: pool=+1, takes 4", "Insight: pool=+3, 2 uses"
SLIPPERY = """
format = 1
name = "Slippery"
[[rule]]
name = "climb"
unit = "day"
target = "height"
[rule.inputs]
height = { min = 1, max = 60, default = 4 }
grip = { min = -3, max = 6, default = 0 }
falls = { min = 0, max = 1, default = 0 }
[rule.values]
check = "d6 + grip"
[[rule.outcome]]
name = "Fall"
when = "falls = 1 and check <= 1 and progress >= 2"
end = "Fallen"
[[rule.outcome]]
name = "Slip"
when = "check <= 3"
gain = "-1"
[[rule.outcome]]
name = "Climb"
gain = "1 + (check >= 6)"
"""


def invention(pool=4, difficulty=2, target=5, **more):
    return quest.Invention(pool=pool, difficulty=difficulty, target=target, **more)


def climb(text=SLIPPERY, **inputs):
    Path("slippery.toml").write_text(text)
    return gearwright.system_file("slippery.toml").rule("climb", inputs)


def machine(*sizes, **more):
    parts = [f"Part {n}: reproduction, simple, size {size}" for n, size in enumerate(sizes, 1)]
    return nwod.Machine(**{"components": parts, "attribute": 2, "crafts": 1} | more)


def gains(pool, difficulty):
    """An invention's action, from the binomial distribution alone."""
    for hits in range(pool + 1):
        yield hits // difficulty, math.comb(pool, hits) * 2 ** (pool - hits) / 3**pool


def small_problem(seed):
    pick = random.Random(seed).randint
    return pick(1, 4), pick(1, 2), pick(1, 2), pick(0, 2), pick(1, 3)


@pytest.mark.parametrize("seed", range(8))
def test_the_best_is_the_best_of_all_policies(seed):
    """Every way to map each state to a move is listed, and each is played out in full."""
    pool, difficulty, dice, takes, boost = small_problem(seed)
    target, within = 2, 3 - (takes == 0)

    def moves(state):
        progress, studied, uses, left = state
        rolls = {
            use: [
                ((progress + gain, studied, uses - use, left - 1), p)
                for gain, p in gains(pool + dice * studied + boost * use, difficulty)
            ]
            for use in range(uses + 1)
        }
        can = not studied and takes < left
        return [*rolls.values(), *[[((progress, 1, uses, left - takes), 1)]] * can]

    def policies(waiting, chosen):
        """Each policy over the states that it can come to."""
        waiting = [s for s in waiting if s[0] < target and s[3] and s not in chosen]
        if not waiting:
            yield chosen
            return
        for move in moves(waiting[0]):
            yield from policies([*waiting, *(s for s, _ in move)], chosen | {waiting[0]: move})

    def chance(policy, state):
        if state not in policy:
            return state[0] >= target
        return sum(p * chance(policy, after) for after, p in policy[state])

    start = (0, 0, 1, within)
    found = strategy(
        invention(pool, difficulty, target),
        invests=[f"Study: pool=+{dice}, takes {takes}"],
        boosts=[f"Luck: pool=+{boost}, 1 use"],
        within=within,
    )
    assert found.best.chance == pytest.approx(max(chance(p, start) for p in policies([start], {})))
    assert found.best.chance >= found.by_policy.chance >= 0
    assert found.best.chance >= found.plain.chance


@pytest.mark.parametrize("seed", range(12))
def test_the_least_mean_time_is_that_of_a_plain_recursion(seed):
    pool, difficulty, dice, takes, boost = small_problem(seed)
    target, takes = 3 + seed, 2 * takes

    @cache
    def least(progress, studied, uses):
        if progress >= target:
            return 0
        own, times = pool + dice * studied, [] if studied else [takes + least(progress, 1, uses)]
        moving = [(gain, p) for gain, p in gains(own, difficulty) if gain]
        if moving:
            later = sum(p * least(progress + gain, studied, uses) for gain, p in moving)
            times.append((1 + later) / sum(p for _, p in moving))
        if uses:
            ways = gains(own + boost, difficulty)
            times.append(1 + sum(p * least(progress + n, studied, uses - 1) for n, p in ways))
        return min(times, default=math.inf)

    found = strategy(
        invention(pool, difficulty, target),
        invests=[f"Study: pool=+{dice}, takes {takes}"],
        boosts=[f"Luck: pool=+{boost}, 2 uses"],
    )
    assert found.best.mean == pytest.approx(least(0, 0, 2), rel=1e-10)
    assert found.best.mean <= (found.plain.mean or math.inf)
    assert found.best.mean <= found.by_policy.mean


@pytest.mark.parametrize("falls", [0, 1])
def test_setbacks_give_the_best_of_all_policies(falls):
    """Each policy's worth is the solution of its own linear equations."""
    height, worths = 3, []
    states = list(product(range(height), (0, 1)))
    for spends in product((0, 1), repeat=height):
        step, wins = np.eye(len(states)), np.zeros(len(states))
        for n, (at, uses) in enumerate(states):
            use = uses * spends[at]
            for check in range(1 + 2 * use, 7 + 2 * use):
                after = max(0, at - 1) if check <= 3 else at + 1 + (check >= 6)
                if falls and check <= 1 and at >= 2:
                    continue
                if after >= height:
                    wins[n] += 1 / 6
                else:
                    step[n, states.index((after, uses - use))] -= 1 / 6
        worths.append(np.linalg.solve(step, wins if falls else -np.ones(len(states)))[1])
    found = strategy(climb(height=height, falls=falls), boosts=["Rope: grip=+2, 1 use"])
    assert (found.best.chance if falls else -found.best.mean) == pytest.approx(max(worths))


def test_slow_work_with_setbacks_is_solved():
    rule = climb(height=18, grip=-1)
    found = strategy(rule, invests=["Idle: falls=+0, takes 1"])
    assert found.plain.mean > 10**5
    assert found.best == found.plain


@pytest.mark.parametrize("within", [None, 7])
@pytest.mark.parametrize("falls", [0, 1])
def test_wide_gains_give_the_same_when_they_are_not_spelled_out(monkeypatch, falls, within):
    def ask():
        choices = {"invests": ["Ledge: height=-2, takes 2"], "boosts": ["Rope: grip=+2, 2 uses"]}
        text = SLIPPERY.replace(" and progress >= 2", "")
        return strategy(climb(text, height=7, falls=falls), **choices, within=within).to_json()

    spelled = ask()
    monkeypatch.setattr(transitions, "_MOST_SPELLED", 0)
    sliding = ask()
    assert sliding["best"] == pytest.approx(spelled["best"])
    assert (sliding["policy"], sliding["picture"]) == (spelled["policy"], spelled["picture"])


def test_a_machine_is_the_best_of_every_order_and_every_use_of_willpower():
    rule = machine(1, 5, 9, willpower=2)
    needs, limit = [job.needed for job in rule.jobs], 3

    @cache
    def successes(dice):
        one = [0.7, *(0.1 ** (n - 1) * 0.27 for n in range(1, 16))]
        spread = [1.0]
        for _ in range(dice):
            sums = range(len(one))
            spread = [
                sum(spread[i] * one[n - i] for i in range(min(n + 1, len(spread)))) for n in sums
            ]
        return spread

    @cache
    def best(left, need, rolls, points):
        if need <= 0:
            return max((best(left - {n}, needs[n], limit, points) for n in left), default=1)
        if not rolls:
            return 0
        return max(
            sum(p * best(left, need - n, rolls - 1, points - use) for n, p in enumerate(spread))
            for use in range(1 + bool(points))
            for spread in [successes(4 + 3 * use)]
        )

    found = strategy(rule)
    assert found.best.chance == pytest.approx(best(frozenset(range(3)), 0, 0, 2))
    assert found.plain.chance == rule.odds().chance < found.best.chance
    assert found.now.part == "Part 3"
    assert found.policy[0] == "Work in this order: Part 3, Part 2, Part 1."


def test_seeded_play_that_follows_the_first_move_each_time_reaches_the_best():
    def ask(progress, studied, uses, left):
        return strategy(
            invention(3 + studied, 2, 4, progress=progress),
            invests=["Study: pool=+1, takes 1"] * (not studied),
            boosts=[f"Luck: pool=+3, {uses} uses"] * bool(uses),
            within=left,
        )

    ask, plays, wins = cache(ask), 1_200, 0
    seeds = iter(range(10**6))
    for _ in range(plays):
        progress, studied, uses, left = 0, 0, 1, 7
        while progress < 4 and (now := ask(progress, studied, uses, left).now):
            studied, uses, left = studied or bool(now.invest), uses - len(now.boosts), left - 1
            if not now.invest:
                rule = invention(3 + studied + 3 * len(now.boosts), 2, 4, progress=progress)
                progress = roll_rule(rule, dice_source(None, next(seeds)), turns=1).progress
        wins += progress >= 4
    found = ask(0, 0, 1, 7)
    error = math.sqrt(found.best.chance * (1 - found.best.chance) / plays)
    assert abs(wins / plays - found.best.chance) < 3 * error
    assert wins / plays - found.plain.chance > 6 * error


def long_work():
    for name in SYSTEMS | STARTERS:
        for kind in (kind for kind in load(name).rules if issubclass(kind, LongWork)):
            for n, example in enumerate(kind.examples):
                yield pytest.param(kind, example, id=f"{name}-{kind.command}-{n}")


@pytest.mark.parametrize(("kind", "example"), list(long_work()))
def test_with_nothing_to_choose_both_solvers_agree(kind, example):
    rule = kind(**example)
    rule = rule.changed(willpower=0) if getattr(rule, "willpower", 0) else rule
    usual = rule.odds().duration
    for within in (None, usual.median if usual else 3):
        found, forecast = strategy(rule, within=within), rule.odds(within=within)
        assert found.best == found.plain
        assert found.best.chance == forecast.chance
        assert found.best.mean in (None, usual and usual.mean)


SIDE = {"hp": 9, "attack": 5, "ac": 14, "damage": "2d6"}
FOR_GOOD = [
    (reign.Build(pool=4, complexity=5), "pool=+2", {"pool": 6}, 9),
    (reign.Build(pool=4, complexity=6, familiarity="routine"), "pool=+3", {"pool": 7}, 3.5),
    (reign.Build(pool=4, complexity=5, familiarity="repeat"), "pool=+1", {"pool": 5}, None),
    (quest.Practice(pool=3, difficulty=3, goal="mastery"), "pool=+1", {"pool": 4}, None),
    (invention(rulings={"leftover": "carried"}), "difficulty=-1", {"difficulty": 1}, 4),
    (invention(), "success_on=4", {"success_on": 4}, 6),
    (invention(), "target=-2", {"target": 3}, 6),
    (machine(1, 5), "crafts=+1", {"crafts": 2}, None),
    (machine(1, 5), "blueprint=yes, workshop=+1", {"blueprint": True, "workshop": 1}, 30),
    (machine(1, 5), "modifier=+2", {"modifiers": ["+2"]}, None),
]


@pytest.mark.parametrize(("rule", "changes", "inputs", "within"), FOR_GOOD)
def test_a_free_investment_is_as_good_as_the_changed_rule(rule, changes, inputs, within):
    found = strategy(rule, invests=[f"Gift: {changes}, takes 0"], within=within)
    forecast = rule.changed(**inputs).odds(within=within)
    assert found.best.chance == pytest.approx(forecast.chance)
    assert found.best.mean in (None, pytest.approx(forecast.duration.mean))
    assert found.best != found.plain


@pytest.mark.parametrize("more", [{}, {"judged": True}, {"second": {"capacity": 2, "reload": 1}}])
def test_a_boost_for_every_round_of_a_duel_is_as_good_as_the_changed_duel(more):
    rule = ironkingdoms.Shootout(first=SIDE | {"reload": 2}, second=SIDE, rounds=4).changed(**more)
    found = strategy(rule, boosts=["Aim: first.attack=+3, 4 uses"])
    assert found.best.chance == pytest.approx(rule.changed(first={"attack": 8}).odds().chance)
    with pytest.raises(BadInput, match="Nobody can pause a duel"):
        strategy(rule, invests=["Drill: first.attack=+1, takes 1"])


def test_other_crafters_count_as_forecast():
    parts = ["Gear: reproduction, simple, size 5", "Case: reproduction, simple, size 5, by Tom"]
    rule = machine(components=parts, crafters=["Tom: attribute 2, crafts 2"])
    found = strategy(rule, within=20)
    assert found.best == found.plain
    assert "Others count as forecast" in found.notes[0]
    assert strategy(rule.changed(willpower=1), within=20).best.chance > found.best.chance


def test_of_two_equal_choices_it_takes_the_one_that_spends_less():
    found = strategy(invention(), invests=["Nap: pool=+0, takes 0"], boosts=["Nil: pool=+0, 1 use"])
    assert (found.now.invest, found.now.boosts) == (None, ())
    assert found.policy == ("Skip Nap.", "Do without Nil.")


def test_the_aim_is_time_only_where_success_is_sure():
    stuck = invention(pool=1)
    rescued = strategy(stuck, invests=[STUDY]).to_json()
    assert (rescued["aim"], rescued["best"]["chance"]) == ("mean", 1)
    assert rescued["best"]["mean"] == pytest.approx(4 + 5 * 9)
    assert rescued["plain"] == {"chance": 0}
    lucky = strategy(stuck.changed(target=1), boosts=["Luck: pool=+1, 2 uses"])
    assert lucky.best == (pytest.approx(1 - (8 / 9) ** 2), None)


def test_work_that_no_policy_can_finish_is_a_result(run):
    line = "quest invention --pool 1 --difficulty 4 --tier 1 --strategy --invest"
    found = run(line, STUDY, "--json").json
    assert (found["best"], found["now"], found["policy"]) == ({"chance": 0}, None, [])
    assert "No way of playing can succeed." in run(line, STUDY).out


def test_rules_of_thumb_say_exactly_what_they_lose():
    found = strategy(invention(4, 3, 15), invests=[STUDY, "More: pool=+1, takes 60"])
    assert found.policy == ("Do Study at once.", "Skip More.")
    assert found.by_policy.mean == pytest.approx(4 + invention(5, 3, 15).odds().duration.mean)
    assert found.loses == "These rules lose nothing."
    near = strategy(machine(1, 5, 9, willpower=2))
    assert near.plain.chance < near.by_policy.chance < near.best.chance
    assert "below the best" in near.loses


def test_rules_that_differ_from_the_best_never_claim_to_lose_nothing(tmp_path):
    with Campaign.example(tmp_path / "example", system="nwod") as campaign:
        (found,) = campaign.strategy("Steam wagon").cases
    assert "Do without Willpower for Steam engine." in found.policy
    assert "Roll with Willpower" in dict(found.picture.key).values()
    assert found.loses == "These rules lose almost nothing."


def test_the_picture_holds_the_first_move_of_each_state():
    def ask(needed, left):
        rule = invention(target=6, progress=6 - needed)
        return strategy(rule, invests=["Study: pool=+2, takes 2"], boosts=[INSIGHT], within=left)

    picture = ask(6, 7).picture
    assert set(picture.moves) == {"Roll", "Study", "Roll with Insight"}
    for left, row in zip(picture.rows, picture.cells, strict=True):
        for needed, cell in zip(picture.columns, row, strict=True):
            now = ask(needed, int(left)).now
            move = now and (now.invest or " with ".join(["Roll", *now.boosts]))
            assert move == (None if cell is None else picture.moves[cell])


def test_every_format_and_another_process_get_the_whole_answer():
    found = strategy(invention(), invests=["[b]<i>: pool=+2, takes 1"], boosts=[INSIGHT], within=6)
    assert json.dumps(pickle.loads(pickle.dumps(found)).to_json()) == json.dumps(found.to_json())
    for name in ("bbcode", "markdown", "discord"):
        assert "of the time within 6 actions" in formats.render(found, name)
    assert charts.chart(found, "svg").startswith(b"<?xml")


@pytest.mark.parametrize(
    ("choices", "says"),
    [
        ({"invests": ["Study: takes 4"]}, "names no input"),
        ({"invests": ["Study: pol=+1, takes 4"]}, "pool"),
        ({"invests": ["pool=+1, takes 4"]}, "has no name"),
        ({"invests": ["Study: pool=+1"]}, "how long"),
        ({"invests": ["Study: pool=+1, takes 4 days"]}, "in actions"),
        ({"invests": ["Study: pool=+1, takes 1.5"]}, "whole number"),
        ({"invests": ["Study: difficulty=-2, takes 1"]}, "With Study: difficulty"),
        ({"invests": [f"{n}: difficulty=-1, takes 1" for n in "AB"]}, "With A and B: difficulty"),
        ({"invests": [STUDY, STUDY]}, "Two choices are called Study"),
        ({"invests": [7]}, "list of texts"),
        ({"boosts": ["Luck: pool=+1, 0 uses"]}, "must give its uses"),
        ({"boosts": ["Luck: success_on=-1, 1 use"]}, "no number to add"),
        ({"boosts": ["Luck: target=-1, 1 use"]}, "size of the work"),
        ({"boosts": ["Luck: lowered=+1, 1 use"]}, "only for the next rolls"),
        ({"boosts": ["Luck: pool=+1, 999999 uses"]}, "limit of 40,000 states.*Luck fewer uses"),
        ({"boosts": [f"{n}: pool=+1, 1 use" for n in range(12)]}, "limit of 200,000 moves"),
        ({"boosts": [INSIGHT] * 13}, "limit of 12 choices"),
        ({"invests": [STUDY], "within": 10**9}, "limit of .* states.*Drop Study or give a nearer"),
    ],
)
def test_a_bad_choice_is_refused_with_its_reason(choices, says):
    with pytest.raises(BadInput, match=says):
        strategy(invention(), **choices)


def test_a_choice_that_makes_the_work_illegal_is_refused():
    with pytest.raises(NotAllowed, match="With Pawn: The work needs tools"):
        strategy(machine(1), invests=["Pawn: tools=none, takes 1"])
    faulty = climb(SLIPPERY.replace('"-1"', '"-1 * ((2 / (check + 1) rounded down) >= 0)"'))
    with pytest.raises(BadInput, match=r"With Grease: .*zero"):
        strategy(faulty, boosts=["Grease: grip=-2, 1 use"])
    with pytest.raises(BadInput, match="fewer components"):
        strategy(machine(*[1] * 20))
    with pytest.raises(BadInput, match="many rolls"):
        strategy(quest.Check(pool=3, difficulty=1))


def test_choices_need_the_strategy_flag(run):
    ran = run("quest invention --pool 4 --difficulty 2 --tier 1 --odds --boost", INSIGHT)
    assert (ran.status, "add --strategy" in ran.err) == (2, True)
