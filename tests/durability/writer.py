"""A process that writes to a campaign: `writer.py FILE NAME COUNT`.

It says "ready", waits for a line, and then prints each action's note once that action is done.
"""

import sys

from gearwright import Campaign


def act(path, note):
    """Two events in one transaction, so that half an action would show."""
    with Campaign.open(path) as campaign, campaign.transaction():
        campaign.roll("craft", by="Greta", item="Nail", using="mind", note=note)
        tally = campaign.show("Tally").stats["mind"]
        campaign.set("Tally", {"mind": (tally + 1) % 1000}, note=note)


if __name__ == "__main__":
    path, name, count = sys.argv[1:]
    with Campaign.open(path) as campaign:
        campaign.status()
    print("ready", flush=True)
    sys.stdin.readline()
    for number in range(int(count)):
        act(path, f"{name}-{number}")
        sys.stdout.write(f"{name}-{number}\n")
        sys.stdout.flush()
