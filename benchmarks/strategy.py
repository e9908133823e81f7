from benchmarks.measuring import Figure, milliseconds, whole_command

_STUDIES = [
    f"Study {takes}: pool=+{dice}, takes {takes}"
    for dice, takes in ((1, 4), (1, 6), (1, 8), (2, 14))
]
_INSIGHT = "Insight: pool=+3, 5 uses"
_READY = (
    "strategy(quest.Invention(pool=3, difficulty=1, target=5), boosts=['A: pool=+1, 1 use']).policy"
)


def measure():
    work = "quest.Invention(pool=6, difficulty=3, target=60)"
    best = f"strategy({work}, invests={_STUDIES}, boosts={[_INSIGHT]}, within=100)"
    name = "Strategy: 60 progress in 100 actions, four investments, five boosts"
    yield Figure(name, milliseconds(best, _READY), "ms", 150)
    yield Figure(
        "The same with its rules of thumb", milliseconds(f"{best}.policy", _READY), "ms", 1_500
    )
    seconds, megabytes = whole_command(
        *("quest", "invention", "--pool", 6, "--difficulty", 3, "--target", 60, "--within", 100),
        *("--strategy", "--boost", _INSIGHT, *(f"--invest={study}" for study in _STUDIES)),
    )
    yield Figure("The same as a whole command", seconds, "s", 2.5)
    yield Figure("The same as a whole command, memory", megabytes, "MB", 200)
