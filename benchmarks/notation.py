"""Dice notation: large forecasts, the costliest that is accepted, and a refusal."""

from benchmarks.measuring import Figure, milliseconds, whole_command

WARM_UP = "import contextlib; Roll('2d20').odds().to_json()"
WARM_UP += "; from gearwright.dice.notation.formula import group_of, parse_formula"
JOINT = "group_of(parse_formula('200d6>=5'), 200, 6, 5, [1]).joint()"


def measure():
    for name, statement, goal in (
        ("Mean of 100d20", "Roll('100d20').odds().mean", 1),
        ("Odds of 1000d6, every total", "Roll('1000d6').odds().to_json()", 20),
        ("Odds of 1000d6!, every total", "Roll('1000d6!').odds().to_json()", None),
        ("Odds of 1000d100, near the limit", "Roll('1000d100').odds().to_json()", 1000),
        ("Odds of 100d20ro1kh50>=15", "Roll('100d20ro1kh50>=15').odds().mean", None),
        ("Successes and ones of 200d6", JOINT, 50),
        ("Refusing 1000d100kh500", "with contextlib.suppress(BadInput): Roll('1000d100kh500')", 20),
    ):
        yield Figure(name, milliseconds(statement, WARM_UP), "ms", goal)
    seconds, _ = whole_command("roll", "4d6kh3")
    yield Figure("gearwright roll 4d6kh3", seconds, "s", 0.6)
