from benchmarks.measuring import Figure, milliseconds

WARM_UP = "reign.Build(pool=2, complexity=2).odds()"
BUILDS = {
    "First clockwork build: 10 dice, Complexity 300": "pool=10, complexity=300",
    "Routine clockwork build: 9 dice and a Master Die, Complexity 5": (
        "pool='9+MD', complexity=5, familiarity='routine'"
    ),
}


def measure():
    for name, inputs in BUILDS.items():
        yield Figure(name, milliseconds(f"reign.Build({inputs}).odds()", WARM_UP), "ms", 100)
