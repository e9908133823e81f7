import tempfile
from pathlib import Path

from benchmarks.measuring import Figure, whole_command
from gearwright import Campaign

TURNS = 200
PARTY = ("Greta", "Otto", "Liesl", "Hans")


def play(campaign):
    """Each turn, each of four inventors works on an invention, and one of them also crafts."""
    using = {"using": "mind,engineering"}
    campaign.add("design", "Musket", {"difficulty": 2})
    for name in PARTY:
        campaign.add_character(name, {"mind": 3, "engineering": 5})
        campaign.save_action("craft", f"Muskets of {name}", by=name, item="Musket", **using)
    projects = {}
    for turn in range(1, TURNS + 1):
        campaign.turn()
        for name in PARTY:
            if name not in projects or campaign.show(projects[name]).outcome:
                projects[name] = f"Engine {turn} of {name}"
                campaign.start("invention", projects[name], by=name, tier=3, difficulty=2, **using)
        lines = [*projects.values(), f"Muskets of {PARTY[turn % len(PARTY)]}"]
        campaign.resolve(campaign.plan("\n".join(lines)), seed=turn)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.gearwright"
        with Campaign.create(path, system="quest") as campaign, campaign.transaction():
            play(campaign)
        # A new folder each time, so that every page is written.
        seconds, megabytes = min(
            whole_command("publish", Path(folder) / f"site-{n}", "--campaign", path, samples=1)
            for n in range(3)
        )
        yield Figure("Publishing 200 turns of five rolls each, whole command", seconds, "s", 3)
        yield Figure("The same, memory", megabytes, "MB")
        seconds, _ = whole_command("post", "--format", "bbcode", "--campaign", path, samples=3)
        yield Figure("Posting its last turn, whole command", seconds, "s")
