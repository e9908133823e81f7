from benchmarks.measuring import Figure, milliseconds, whole_command


def measure():
    forecast = "quest.Invention(pool={}, difficulty=3, tier={}).odds()"
    name = "Invention forecast: 8 dice, Difficulty 3, tier 6"
    yield Figure(name, milliseconds(forecast.format(8, 6), forecast.format(3, 1)), "ms", 5)
    flags = ("--pool", 8, "--difficulty", 3, "--tier", 6, "--odds")
    seconds, megabytes = whole_command("quest", "invention", *flags)
    yield Figure("The same as a whole command", seconds, "s", 0.6)
    yield Figure("The same as a whole command, memory", megabytes, "MB", 100)
