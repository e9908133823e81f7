"""Writes the fixtures of the present format. Never run it for a format that was released."""

import json
import shutil
import tempfile
from pathlib import Path

from gearwright import Campaign
from gearwright.campaign.events import FORMAT
from gearwright.hosting.channels import Channel, Seat
from gearwright.web.links import Links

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
        campaign.add_stock("Gold", "120.5", income=15)
        campaign.add_stock("Bribes", 9, secret=True)
        campaign.add_stock("Actions", owner=who, refill=4)
        campaign.set("Boiler", {"roll_cost.Gold": 5, "needs": "Flintlock"})
        campaign.save_action("none", "Shop", by=who, cost={"Actions": 1}, yields={"Gold": 10})
        campaign.turn("Winter")
        campaign.resolve("[X] Plan Thrift\n-[X] Shop\n-[X] Visit the duke")
        campaign.work("Boiler", times=2, seed=1, secret_note="The seam is weak.")


def store(campaign, folder):
    expected = {"master": remembered(campaign), "players": remembered(campaign.players)}
    (folder / f"{campaign.path.stem}.expected.json").write_text(json.dumps(expected) + "\n")
    shutil.copy(campaign.path, folder)


def store_access(campaign, folder):
    """A trusted link and a Discord seat, with the campaign's path left as its file's name."""
    greta = campaign.thing("Greta", "character").id
    Links(campaign.path.parent).issue(campaign, greta, trusted=True)
    links = (campaign.path.parent / "links.json").read_text()
    (folder / "links.json").write_text(links.replace(str(campaign.path), campaign.path.name))
    seats = {2: Seat(character=greta, began=campaign.origin(greta), own_dice=True)}
    claim = {"id": 7, "name": "table", "game_master": 1, "posted": 0, "seats": seats}
    channel = Channel(file=campaign.path.name, began=campaign.origin(), **claim)
    (folder / "channel.json").write_text(channel.model_dump_json())


def make():
    earlier, folder = (FIXTURES / f"format-{n}" for n in (FORMAT - 1, FORMAT))
    folder.mkdir(exist_ok=True)
    for stored in earlier.glob("*.toml"):
        shutil.copy(stored, folder)
    with tempfile.TemporaryDirectory() as scratch:
        for stored in earlier.glob("*.gearwright"):
            with Campaign.open(shutil.copy(stored, scratch)) as campaign:
                use_what_is_new(campaign)
                store(campaign, folder)
                if stored.stem == "quest":
                    (folder / "export.json").write_text(campaign.export())
                    store_access(campaign, folder)
        with Campaign.example(Path(scratch, "own.gearwright"), system="forge") as campaign:
            (folder / "system-file.toml").write_text(campaign.system.text)
            store(campaign, folder)


if __name__ == "__main__":
    make()
