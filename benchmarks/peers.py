"""The same questions put to dyce and Icepool. The faster of the two is the one that counts."""

from statistics import geometric_mean

from benchmarks.measuring import Figure, milliseconds

LEAST, MEAN = 20, 120
PEERS = ("from dyce import H as Die", "from icepool import Die")
_STARTER = "from gearwright.systems.files import starter"
_SIDE = "dict(attack={0}, hp={1}, ac=14, damage='2d6', threat=19, multiplier=3)"
# Each question: our answer, their method, and the values of a small question and the timed one.
QUESTIONS = {
    "Mean actions for an invention of 60 progress": (
        "quest.Invention(pool={0}, difficulty=3, target={1}).odds().duration.mean",
        "invention",
        (3, 5),
        (8, 60),
    ),
    "Mean rolls for a craft of 40 successes with three assistants": (
        "(f := nwod.Craft(tier='reproduction', complexity='advanced', size=16, quantity={1},"
        " attribute=3, crafts=4, assistants=[5] * {0}, rulings=dict(roll_limit='none')).odds())"
        ".duration.mean / f.hours_per_roll",
        "craft",
        (0, 1),
        (3, 7),
    ),
    "Mean days for a first clockwork of Complexity 300": (
        "reign.Build(pool={0}, complexity={1}, familiarity='first').odds().duration.mean",
        "clockwork",
        (2, 2),
        (6, 300),
    ),
    "The chance that both duellists fall, at 120 hit points": (
        f"ironkingdoms.Shootout(first={_SIDE}, second={_SIDE}, judged=True)"
        ".odds().odds['both_fall']",
        "duel",
        (0, 5),
        (8, 120),
    ),
    "The 90th percentiles of 306 inventions": (
        "sum(row.duration.p90 for row in sweep(quest.Invention(pool=4, difficulty=1, tier=1),"
        " pool=range(4, {0} + 1), difficulty=[1, 2, 3], tier=range(1, 7)).rows)",
        "sweep",
        (4,),
        (20,),
    ),
    "Mean of 100d20": ("Roll('{0}d20').odds().mean", "total", (2,), (100,)),
    "Mean weeks for a system file's craft of 15,000 silver": (
        "starter('weekly-craft').rule('craft', dict(craft={0}, dc=20, price={1}))"
        ".odds().duration.mean",
        "weekly_craft",
        (3, 100),
        (14, 15_000),
    ),
}


def measure():
    ratios = []
    for name, (ours, theirs, small, full) in QUESTIONS.items():
        own = milliseconds(ours.format(*full), f"{_STARTER}\n{ours.format(*small)}")
        # Their answer must be ours, or the comparison means nothing.
        agreed = f"assert abs(peer.{theirs}{full} / answer - 1) < 1e-7"
        warm_up = (
            f"{_STARTER}\nfrom benchmarks.peer_answers import Answers\npeer = Answers(Die)\n"
            f"answer = {ours.format(*full)}\npeer.{theirs}{small}"
        )
        peer = min(milliseconds(agreed, f"{library}\n{warm_up}", samples=3) for library in PEERS)
        ratios.append(peer / own)
        yield Figure(f"{name}: times faster", ratios[-1], "×", LEAST, at_least=True)
    yield Figure("Their geometric mean", geometric_mean(ratios), "×", MEAN, at_least=True)
