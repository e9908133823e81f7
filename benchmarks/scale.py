"""A campaign ten times as long as a long one, beside a short one."""

import random
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks.measuring import Figure, whole_command
from gearwright import Campaign

SHORT, MIDDLE, LONG = 200, 2_000, 20_000
PARTY = ("Greta", "Otto", "Ida", "Ivo", "Wanda", "Kurt")
USING = {"using": "mind,engineering"}
ROLL = ("quest", "craft", "--by", "Greta", "--item", "Nail", "--using", "mind,engineering")
# With each character's Actions, that is 50 stocks.
MATERIALS = ("Gold", *(f"Material {number}" for number in range(1, 44)))


def turns(campaign):
    """Each turn everyone works on an invention and crafts something. Yields after each of them."""
    generator, projects, designs = random.Random(1), {}, {name: ["Nail"] for name in PARTY}
    seeds = count()
    for name in MATERIALS:
        campaign.add_stock(name, 1_000, income=100)
    campaign.add("design", "Nail", {"difficulty": 1, "cost.Gold": 1, "cost.Material 1": "0.5"})
    for name in PARTY:
        campaign.add_character(name, {"body": 2, "mind": 3, "soul": 2, "engineering": 4})
        campaign.add_stock("Actions", owner=name, refill=4)
    for turn in count(1):
        campaign.turn()
        for name in PARTY:
            if name not in projects:
                projects[name] = f"{name}'s engine {turn}"
                inputs = {"tier": generator.randint(1, 3), "difficulty": generator.randint(2, 3)}
                secret = generator.random() < 0.1
                inputs["roll_cost"] = {"Actions": 1, generator.choice(MATERIALS): 5}
                campaign.start(
                    "invention", projects[name], by=name, secret=secret, **inputs, **USING
                )
            if campaign.work(projects[name], seed=next(seeds)).outcome == "invented":
                designs[name].append(projects.pop(name))
            item = generator.choice(designs[name][-5:])
            campaign.roll("craft", by=name, item=item, seed=next(seeds), **USING)
            if generator.random() < 0.3:
                campaign.roll("check", by=name, using="body", difficulty=1, seed=next(seeds))
            yield


def grown(folder):
    """The same campaign's file at each length."""
    paths = {}
    with Campaign.create(folder / "growing", system="quest") as campaign:
        playing = turns(campaign)
        for length in (SHORT, MIDDLE, LONG):
            with campaign.transaction():
                while campaign.version < length:
                    next(playing)
            paths[length] = campaign.backup(folder / f"{length}.gearwright")
    return paths


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def whole_log(path):
    """Microseconds of processor time an event, without the start-up that would hide growth."""
    with Campaign.open(path) as campaign:
        export, copy = campaign.export(), path.with_suffix(".copy")
        taken = {
            "export": seconds(campaign.export),
            "import": seconds(lambda: Campaign.import_(copy, export).close()),
            "verify": seconds(campaign.verify),
        }
        copy.unlink()
        return {name: 1e6 * spent / campaign.version for name, spent in taken.items()}


def measure():
    with tempfile.TemporaryDirectory() as folder:
        paths = grown(Path(folder))
        yield Figure(f"The file at {LONG:,} events", paths[LONG].stat().st_size / 2**20, "MB")
        for name, command in {"A roll": ROLL, "status": ("status",), "stock": ("stock",)}.items():
            short, _ = whole_command(*command, "--campaign", paths[SHORT], processor=True)
            long, megabytes = whole_command(*command, "--campaign", paths[LONG], processor=True)
            yield Figure(f"{name} at {LONG:,} events", long, "s")
            yield Figure(f"{name}, against {SHORT} events", long / short, "×", 1.5)
            yield Figure(f"{name}, memory", megabytes, "MB", 150)
        # The shorter log is timed before and after, so that a change of load touches both alike.
        before, long, after = (whole_log(paths[length]) for length in (MIDDLE, LONG, MIDDLE))
        middle = {name: (before[name] + after[name]) / 2 for name in long}
        for name in long:
            yield Figure(f"{name} at {LONG:,} events, for each event", long[name], "µs")
            yield Figure(f"{name}, against {MIDDLE:,} events", long[name] / middle[name], "×", 1.5)
