"""The same questions put to dyce and Icepool. The faster of the two is the one that counts."""

from benchmarks.measuring import Figure, milliseconds

PEERS = ("from dyce import H as Die", "from icepool import Die")
# Adding one turn at a time and dropping what has finished beats the libraries' own methods.
MEAN_TURNS = """
def mean_turns(gain, target):
    running, all_ways, mean = {0: 1}, 1, 0
    ways_a_turn = sum(dict(gain.items()).values())
    while (unfinished := sum(running.values()) / all_ways) > 1e-12:
        mean += unfinished
        running = {total: n for total, n in (Die(running) + gain).items() if total < target}
        all_ways *= ways_a_turn
    return mean

def mean(die):
    return sum(total * n for total, n in die.items()) / sum(n for _, n in die.items())
"""
# Each question: ours, theirs, then small and full values for the {} in both.
QUESTIONS = {
    "Mean actions for an invention of 60 progress": (
        "quest.Invention(pool={0}, difficulty=3, target={1}).odds().duration.mean",
        "mean_turns(({0} @ Die({{0: 2, 1: 1}})) // 3, {1})",
        (4, 3),
        (8, 60),
    ),
    "Mean days for a first clockwork of Complexity 300": (
        "reign.Build(pool={0}, complexity={1}, familiarity='first').odds().duration.mean",
        "mean_turns(Die({{0: {2}, 1: {3}}}), {1})",
        (2, 3, 9, 1),
        (6, 300, 189, 1061),
    ),
    "Mean of 100d20": (
        "Roll('{0}d20').odds().mean",
        "mean({0} @ Die(dict.fromkeys(range(1, 21), 1)))",
        (2,),
        (100,),
    ),
}


def measure():
    for name, (ours, theirs, small, full) in QUESTIONS.items():
        own = milliseconds(ours.format(*full), ours.format(*small))
        # Their answer must be ours, or the comparison means nothing.
        agreed = f"assert abs({theirs.format(*full)} / answer - 1) < 1e-7"
        warm_up = f"{MEAN_TURNS}\nanswer = {ours.format(*full)}\n{theirs.format(*small)}"
        peer = min(milliseconds(agreed, f"{library}\n{warm_up}", samples=3) for library in PEERS)
        yield Figure(f"{name}: times faster", peer / own, "×")
