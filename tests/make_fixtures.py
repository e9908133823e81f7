"""Writes the fixtures of the present format. Never run it for a format that was released."""

import json
import shutil
import tempfile
from pathlib import Path

from gearwright import Campaign
from gearwright.campaign.events import FORMAT

FIXTURES = Path(__file__).parent / "fixtures"


def remembered(view):
    """What a user stored: every event's result, and every value of every thing."""
    events = [[e.event, e.kind, e.state, e.verdict, e.dice, e.note] for e in view.log().events]
    cards = [card for own in view.status(everything=True).things.values() for card in own]
    things = {
        f"{c.kind} {c.name}": {"secret": c.secret, "owner": c.owner, **c.entries} for c in cards
    }
    return {"events": events, "things": things}


def use_what_is_new(campaign):
    """Play on, so that the file also holds what the format before it could not."""
    who = campaign.players.names("character")[0]
    for rule in campaign.system.rules:
        if campaign.system.action(rule).starts and not campaign.system.action(rule).only_in_steps:
            seat = campaign.seat(who)
            campaign.decline(seat.start(rule.command, "A whim").request, note="Not yet")
            seat.start(rule.command, "A wish")
            break
    if campaign.system.name == "quest":
        campaign.seat(who).roll("check", using="mind", difficulty=2)


def make():
    earlier, folder = (FIXTURES / f"format-{n}" for n in (FORMAT - 1, FORMAT))
    folder.mkdir(exist_ok=True)
    for stored in earlier.glob("*.toml"):
        shutil.copy(stored, folder)
    for stored in earlier.glob("*.gearwright"):
        with tempfile.TemporaryDirectory() as scratch:
            with Campaign.open(shutil.copy(stored, scratch)) as campaign:
                use_what_is_new(campaign)
                expected = {"master": remembered(campaign), "players": remembered(campaign.players)}
                (folder / f"{stored.stem}.expected.json").write_text(json.dumps(expected) + "\n")
                if stored.stem == "quest":
                    (folder / "export.json").write_text(campaign.export())
            shutil.copy(campaign.path, folder)


if __name__ == "__main__":
    make()
