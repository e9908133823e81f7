"""The odds of system files, against brute force and against the built-in systems."""

import itertools
import math
import random
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest

from gearwright import BadInput, atwc, quest
from gearwright.systems.files import starter, system_from_text, to_toml


class Made(NamedTuple):
    """A formula's text, and the same as a Python function of the names."""

    text: str
    value: object


DICE = {
    "d4": (1, 4, sum),
    "2d3": (2, 3, sum),
    "2d3kh1": (2, 3, max),
    "3d2>=2": (3, 2, lambda faces: faces.count(2)),
}
OPERATORS = {
    "({} + {})": lambda a, b, at: a(at) + b(at),
    "({} - {})": lambda a, b, at: a(at) - b(at),
    "({} * {})": lambda a, b, at: a(at) * b(at),
    "min({}, {})": lambda a, b, at: min(a(at), b(at)),
    "({} / max(1, {}) rounded up)": lambda a, b, at: math.ceil(a(at) / max(1, b(at))),
    "({} / {} rounded down)": lambda a, b, at: a(at) // b(at),
}
TESTS = {
    "({} >= {})": lambda a, b, at: int(a(at) >= b(at)),
    "({} < {})": lambda a, b, at: int(a(at) < b(at)),
    "({} = {})": lambda a, b, at: int(a(at) == b(at)),
    "({} and {})": lambda a, b, at: int(bool(a(at) and b(at))),
    "(not {} or {})": lambda a, b, at: int(bool(not a(at) or b(at))),
}


def formula(rng, names, depth, forms=OPERATORS):
    if depth == 0:
        if rng.random() < 0.35:
            number = rng.randint(1, 3)
            return Made(str(number), lambda at: number)
        name = rng.choice(names)
        return Made(name, lambda at: at[name])
    form = rng.choice(list(forms))
    a, b = (formula(rng, names, rng.randrange(depth), OPERATORS | TESTS) for _ in range(2))
    return Made(form.format(a.text, b.text), lambda at: forms[form](a.value, b.value, at))


def made_up(rng):
    rule = {"name": "work", "target": rng.randint(1, 6), "values": {}}
    rule["values"] = {"a": rng.choice(list(DICE)), "b": rng.choice(list(DICE))}
    rule["counters"] = {"heat": {"max": rng.randint(1, 3)}, "noise": {}}
    if rng.random() < 0.4:
        rule["counters"]["heat"]["end"] = "Burnt"
    names = ["a", "a", "b", "1s in a", "heat", "progress"]
    if rng.random() < 0.4:
        rule["limit"] = rng.randint(1, 5)
        names.append("turn")
    rule["outcome"] = []
    for n in range(rng.randint(1, 3), 0, -1):
        outcome = {"name": f"Way {n}", "gain": formula(rng, names, rng.randint(0, 2))}
        outcome |= {"when": formula(rng, names, 2, TESTS)} if n > 1 else {}
        outcome |= {"end": "Broken"} if n > 1 and rng.random() < 0.2 else {}
        outcome["add"] = {"noise": formula(rng, names, 1, TESTS)}
        if verb := rng.choice(["add", "set", ""]):
            outcome.setdefault(verb, {})["heat"] = formula(rng, names, 1)
        rule["outcome"].append(outcome)
    if rng.random() < 0.4:
        fine = formula(rng, ["overflow", "heat", "progress"], 1, TESTS)
        rule["quality"] = [{"name": "Fine", "when": fine}, {"name": "Plain"}]
    return rule


def as_data(made):
    if isinstance(made, dict):
        return {name: as_data(one) for name, one in made.items()}
    if isinstance(made, list):
        return [as_data(one) for one in made]
    return made.text if isinstance(made, Made) else made


def throws(notation):
    count, sides, total = DICE[notation]
    faces = list(itertools.product(range(1, sides + 1), repeat=count))
    return [
        (pair, n / len(faces)) for pair, n in Counter((total(f), f.count(1)) for f in faces).items()
    ]


def one_turn(rule, at):
    """The next (progress, heat, turn) or the ending, and what was added to the tally."""
    outcome = next(one for one in rule["outcome"] if "when" not in one or one["when"].value(at))
    progress, heat = max(0, at["progress"] + outcome["gain"].value(at)), at["heat"]
    if "heat" in outcome["add"]:
        heat += outcome["add"]["heat"].value(at)
    elif "set" in outcome:
        heat = outcome["set"]["heat"].value(at)
    counter, noise = rule["counters"]["heat"], outcome["add"]["noise"].value(at)
    heat = min(max(heat, 0), counter["max"])
    if "end" in outcome:
        return "broken", noise
    if progress >= rule["target"] and "quality" in rule:
        end = {"overflow": progress - rule["target"], "heat": heat, "progress": progress}
        return "fine" if rule["quality"][0]["when"].value(end) else "plain", noise
    if progress >= rule["target"]:
        return "done", noise
    if heat == counter["max"] and "end" in counter:
        return "burnt", noise
    if at["turn"] == rule.get("limit"):
        return "out_of_turns", noise
    return (progress, heat, at["turn"] + ("limit" in rule)), noise


def brute_force(rule):
    """Odds, mean turns and mean noise, by a linear solve over every state that is reached."""
    nexts, noise, waiting = {}, Counter(), [(0, 0, 1)]
    while waiting:
        nexts[state := waiting.pop()] = Counter()
        for ((a, ones), p), ((b, _), q) in itertools.product(*map(throws, rule["values"].values())):
            at = dict(zip(("progress", "heat", "turn"), state, strict=True))
            after, added = one_turn(rule, at | {"a": a, "b": b, "1s in a": ones})
            nexts[state][after] += p * q
            noise[state] += p * q * added
        waiting += [s for s in nexts[state] if type(s) is tuple and s not in {*nexts, *waiting}]
    alive = []
    while more := [
        s for s in nexts if s not in alive and any(type(t) is str or t in alive for t in nexts[s])
    ]:
        alive += more
    if not alive:
        return {"never": 1.0}, None, None
    steps = np.array([[nexts[s].get(t, 0) for t in alive] for s in alive])
    visits = np.linalg.inv(np.eye(len(alive)) - steps)[alive.index((0, 0, 1))]
    odds = Counter()
    for state, times in zip(alive, visits, strict=True):
        for after, chance in nexts[state].items():
            if after not in alive:
                odds[after if type(after) is str else "never"] += times * chance
    return dict(odds), visits.sum(), visits @ [noise[state] for state in alive]


@pytest.mark.parametrize("batch", range(4))
def test_made_up_systems_agree_with_brute_force(batch):
    for seed in range(batch * 30, batch * 30 + 30):
        rule = made_up(random.Random(seed))
        text = to_toml({"format": 1, "name": "Made up", "rule": [as_data(rule)]})
        work = system_from_text(text).rule("work")
        try:
            odds, mean, noise = brute_force(rule)
        except ZeroDivisionError:
            with pytest.raises(BadInput, match="divides by zero"):
                work.odds()
            continue
        forecast = work.odds()
        assert forecast.odds == pytest.approx(odds, abs=1e-9), text
        if "never" in odds:
            assert (forecast.duration, forecast.figures["tallies"]) == (None, None)
        else:
            assert forecast.duration.mean == pytest.approx(mean), text
            assert forecast.figures["tallies"] == pytest.approx({"noise": noise}), text
        assert work.roll(seed=seed).outcome in odds, text


INVENTION = """
format = 1
name = "Inventions"
tables.tiers = { 1 = 5, 2 = 10, 3 = 15, 4 = 25, 5 = 40, 6 = 60 }
[[rule]]
name = "invention"
target = "tiers[tier]"
inputs.pool = { min = 1, max = 30 }
inputs.difficulty = { min = 1, max = 9 }
inputs.tier = { min = 1, max = 6 }
inputs.carrying = { choices = { lost = 0, carried = 1 } }
values = { hits = "(pool)d6>=5", have = "hits + leftover", made = "have / difficulty rounded down" }
counters = { leftover = { max = "difficulty" }, boons = {}, penalties = {} }
[[rule.outcome]]
name = "Work"
gain = "made"
set = { leftover = "carrying * (have - made * difficulty)" }
add = { boons = "made", penalties = "made = 0" }
"""


@pytest.mark.parametrize("leftover", ["lost", "carried"])
@pytest.mark.parametrize(("pool", "difficulty", "tier"), [(8, 3, 6), (4, 4, 2), (20, 1, 1)])
def test_the_quests_invention_as_a_file(pool, difficulty, tier, leftover):
    inputs = {"pool": pool, "difficulty": difficulty, "tier": tier}
    rulings = {"boon_per": "progress"} | ({"leftover": leftover} if leftover == "carried" else {})
    built_in = quest.Invention(**inputs, rulings=rulings).odds(within=30)
    rule = system_from_text(INVENTION).rule("invention", inputs | {"carrying": leftover})
    ours = rule.odds(within=30)
    assert ours.within == pytest.approx(built_in.within)
    assert ours.to_json()["duration"] | {"unit": "actions"} == pytest.approx(
        built_in.to_json()["duration"]
    )
    assert ours.figures["tallies"] == pytest.approx(
        {name: built_in.figures[name] for name in ("boons", "penalties")}
    )


ATTEMPTS = """
format = 1
name = "Attempts"
sheet.tech = { min = -5, max = 9 }
[[rule]]
name = "understood"
inputs.rating = { min = 1, max = 9 }
values.die = "d6"
outcome = [
  { name = "Failure", when = "rating - tech > 1" },
  { name = "Success", when = "tech >= rating or die >= 4", success = true },
  { name = "Damaged" },
]
[[rule]]
name = "unfamiliar"
inputs.rating = { min = 1, max = 9 }
values.die = "d6"
outcome = [
  { name = "Failure", when = "rating + 5 > tech + 6" },
  { name = "Success", when = "die + tech >= rating + 5", success = true },
  { name = "Damaged", when = "die = 1" },
  { name = "Failure" },
]
"""


@pytest.mark.parametrize("kind", ["understood", "unfamiliar"])
def test_both_atwc_attempts_as_files(kind):
    for tech, rating in itertools.product(range(-1, 9), (1, 4)):
        built_in = atwc.Attempt(
            tech=tech, device=f"R {rating}", task="repair", unfamiliar=kind == "unfamiliar"
        )
        ours = system_from_text(ATTEMPTS).rule(kind, {"tech": tech, "rating": rating})
        assert ours.odds().odds == pytest.approx(built_in.odds().odds)


def test_a_skill_challenge_is_a_negative_binomial():
    hit = 13 / 20
    won = sum(math.comb(5 + lost, lost) * hit**6 * (1 - hit) ** lost for lost in range(3))
    assert starter("skill-challenge").rule("challenge").odds().chance == pytest.approx(won)


def work(body):
    return system_from_text(f'format = 1\nname = "T"\n[[rule]]\nname = "w"\n{body}').rule("w")


def test_a_long_sum_of_dice_merges_as_it_goes():
    values = "".join(f'values.v{n} = "d20"\n' for n in range(9))
    total = " + ".join(f"v{n}" for n in range(9))
    outcomes = f'outcome = [{{ name = "High", when = "{total} >= 95" }}, {{ name = "Low" }}]'
    assert work(values + outcomes).odds().odds == pytest.approx({"high": 0.5, "low": 0.5})


def test_a_fault_counts_only_where_play_can_reach_it():
    body = (
        'target = 6\noutcome = [{{ name = "Work", gain = "2 + 0 / (progress - {}) rounded up" }}]'
    )
    assert work(body.format(3)).odds().duration.mean == 3
    for ask in (work(body.format(4)).odds, work(body.format(4)).roll):
        with pytest.raises(BadInput, match=r"outcome 'Work', gain.*divides by zero"):
            ask()


def test_a_number_too_large_is_refused_and_does_not_wrap_around():
    rule = work(
        'values = { a = "d2 * 1000000000", b = "a * a * a" }\n'
        'outcome = [{ name = "Up", when = "b > 0" }, { name = "Down" }]'
    )
    for ask in (rule.odds, rule.roll):
        with pytest.raises(BadInput, match="more than the limit"):
            ask()


def test_work_too_large_to_forecast_can_still_be_rolled():
    rule = work(
        'target = 100000\nvalues.a = "d1000"\n'
        'outcome = [{ name = "Work", gain = "a * 50 + progress" }]'
    )
    with pytest.raises(BadInput, match="past the limit"):
        rule.odds()
    assert rule.roll(seed=1).succeeded
