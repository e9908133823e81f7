"""Dice notation: large forecasts, the costliest that is accepted, and a refusal."""

from benchmarks.measuring import Figure, milliseconds, whole_command

WARM_UP = "import contextlib; Roll('2d20').odds().to_json()"


def measure():
    for name, statement, goal in (
        ("Mean of 100d20", "Roll('100d20').odds().mean", 1),
        ("Odds of 1000d6, every total", "Roll('1000d6').odds().to_json()", 20),
        ("Odds of 1000d6!, every total", "Roll('1000d6!').odds().to_json()", None),
        ("Odds of 1000d100, near the limit", "Roll('1000d100').odds().to_json()", 1000),
        ("Refusing 1000d100kh500", "with contextlib.suppress(BadInput): Roll('1000d100kh500')", 20),
    ):
        yield Figure(name, milliseconds(statement, WARM_UP), "ms", goal)
    seconds, _ = whole_command("roll", "4d6kh3")
    yield Figure("gearwright roll 4d6kh3", seconds, "s", 0.6)
