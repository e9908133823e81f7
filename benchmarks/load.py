"""What is too large is refused at once, and what is large holds up nobody."""

import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.measuring import Figure, whole_command
from gearwright import Campaign

EXPORT_MB = 40
STATUSES = 30
GEARWRIGHT = [sys.executable, "-m", "gearwright"]
OVERSIZED = "quest invention --target 2000 --sweep pool=900..999 --sweep difficulty=1..100"
FEW_COSTLY = "roll d6 --sweep expression=" + ",".join(f"{n}d100" for n in range(980, 1000))
WRITE_EXPORT = f"""
import sys
from pathlib import Path
from benchmarks.scale import turns
from gearwright import Campaign

with Campaign.create(sys.argv[1] + ".source", system="quest") as campaign:
    playing, length, size = turns(campaign), 2000, 0
    while size < {EXPORT_MB} * 2**20:
        with campaign.transaction():
            while campaign.version < length:
                next(playing)
        size = Path(sys.argv[1]).write_text(campaign.export())
        length = 1.01 * length * {EXPORT_MB} * 2**20 / size
"""


def measure():
    seconds = min(refusal(OVERSIZED) for _ in range(5))
    yield Figure("Refusing a sweep of 10,000 costly cells, as a whole command", seconds, "s", 1)
    seconds = min(refusal(FEW_COSTLY) for _ in range(3))
    yield Figure("Refusing a sweep of 20 very costly cells, as a whole command", seconds, "s", 1)
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "export.json")
        subprocess.run([sys.executable, "-c", WRITE_EXPORT, export], check=True)
        _, peak = whole_command("import", export, "--campaign", Path(folder, "copy"), samples=1)
        size = export.stat().st_size / 2**20
        yield Figure(f"Importing an export of {size:.0f} MB, memory", peak, "MB", 120)
        usual, loaded = statuses(folder)
    yield Figure("A player's status, median", 1000 * usual, "ms")
    yield Figure("The same while four slow calculators run, against that", loaded / usual, "×", 2)


def refusal(command):
    start = time.perf_counter()
    ran = subprocess.run([*GEARWRIGHT, *command.split()], capture_output=True, text=True)
    assert "steps of work" in ran.stderr, ran.stderr
    return time.perf_counter() - start


def statuses(folder):
    """The median seconds of a status, on an idle server and then on a busy one."""
    serve = [*GEARWRIGHT, "serve", "--folder", folder, "--port", "0", "--no-browser"]
    with (
        Campaign.example(Path(folder, "table.gearwright"), system="quest") as campaign,
        subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            link = [server.stdout.readline().split()[-1] for _ in range(2)][1]
            address = link.partition("/join")[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as player:
                player.get(link)
                return _timed(campaign, player, address)
        finally:
            server.terminate()


def _timed(campaign, player, address):
    def status():
        # A new turn makes it a new question, so that no remembered answer is timed.
        campaign.turn()
        start = time.perf_counter()
        player.get("/api/v1/campaigns/table").raise_for_status()
        return time.perf_counter() - start

    def calculate(dice):
        slow = f"{address}/calculators/roll?expression={dice}d100"
        httpx.get(slow, trust_env=False, timeout=120).raise_for_status()

    status()
    calculate(1)
    usual = [status() for _ in range(STATUSES)]
    with ThreadPoolExecutor(4) as strangers:
        running = [strangers.submit(calculate, dice) for dice in range(990, 994)]
        time.sleep(0.1)
        loaded = [status() for _ in range(STATUSES) if not all(one.done() for one in running)]
        for one in running:
            one.result()
    return statistics.median(usual), statistics.median(loaded)
