from benchmarks.measuring import Figure, milliseconds, whole_command

_READY = (
    "rule = quest.Invention(pool=4, difficulty=1, tier=1)\n"
    "sweep(rule, pool=[31]); solve(rule, 'tier', chance=0.5)"
)
_GRID = ("--sweep", "pool=1..30", "--sweep", "difficulty=1..6", "--sweep", "tier=1..6")


def measure():
    grid = "sweep(rule, pool=range(1, 31), difficulty=range(1, 7), tier=range(1, 7))"
    name = "Sweep of 1,080 inventions: pools 1 to 30, Difficulties 1 to 6, six tiers"
    yield Figure(name, milliseconds(grid, _READY), "ms", 500)
    seconds, megabytes = whole_command("quest", "invention", *_GRID, "--csv")
    yield Figure("The same as a whole command", seconds, "s", 1)
    yield Figure("The same as a whole command, memory", megabytes, "MB", 200)
    fewest = "solve(rule.changed(difficulty=2, tier=2), 'pool', chance=0.8, within=10)"
    yield Figure("Solving for the fewest dice", milliseconds(fewest, _READY), "ms", 100)
    craft = "nwod.Craft(like='musket', size={}, attribute=2, crafts=2)"
    advice = milliseconds(f"advise({craft.format(3)})", f"{craft.format(1)}.odds()")
    yield Figure("Advice on crafting a musket", advice, "ms", 100)
