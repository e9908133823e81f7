"""The web table with 50 pages open. Like a browser's, each fetches the board after every event."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.measuring import Figure
from gearwright import Campaign

PAGES = 50
ROLLS = 40
SECONDS_BETWEEN_ROLLS = 0.6
BOARD = "/campaigns/table"


def measure():
    with tempfile.TemporaryDirectory() as folder:
        with Campaign.example(Path(folder, "table.gearwright"), system="quest") as campaign:
            campaign.start(
                "invention", "Airship", by="Greta", using="mind,engineering", difficulty=3, tier=6
            )
        serve = ["serve", "--folder", folder, "--port", "0", "--no-browser"]
        command = [sys.executable, "-m", "gearwright", *serve]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                links = [server.stdout.readline().split()[-1] for _ in range(2)]
                boards, rolls = asyncio.run(_play(*links))
                megabytes = _megabytes(server.pid)
            finally:
                server.terminate()
    for name, times in (("the board", boards), ("a roll and its page", rolls)):
        slowest = 1000 * statistics.quantiles(times, n=20)[-1]
        yield Figure(f"{name}, 95th percentile, {PAGES} pages open", slowest, "ms", 100)
    yield Figure("the server and its forecasting processes", megabytes, "MB", 250)


async def _play(master_link, players_link):
    boards, rolls = [], []
    master, *readers = clients = [
        httpx.AsyncClient(
            base_url=master_link.partition("/join")[0],
            follow_redirects=True,
            trust_env=False,
            verify=False,
            timeout=60,
        )
        for _ in range(1 + PAGES)
    ]
    await master.get(master_link)
    for reader in readers:
        await reader.get(players_link)
    while "data-pending" in (await master.get(BOARD)).text:
        await asyncio.sleep(0.2)
    pages = [asyncio.create_task(_follow(reader, boards)) for reader in readers]
    await asyncio.sleep(1)
    for number in range(ROLLS):
        await _timed(
            master.post(f"{BOARD}/do/work?project=Airship", data={":request": number}), rolls
        )
        await asyncio.sleep(SECONDS_BETWEEN_ROLLS)
    for page in pages:
        assert page.cancel(), page.exception()
    await asyncio.wait(pages)
    for client in clients:
        await client.aclose()
    return boards, rolls


async def _follow(reader, times):
    async with reader.stream("GET", f"/api/v1{BOARD}/events") as events:
        numbers = (line async for line in events.aiter_lines() if line.startswith("data:"))
        # The first number is that of the page as it was drawn.
        await anext(numbers)
        async for _ in numbers:
            await _timed(reader.get(BOARD), times)


async def _timed(request, times):
    start = time.perf_counter()
    (await request).raise_for_status()
    times.append(time.perf_counter() - start)


def _megabytes(server):
    """The resident memory of a process and its children. Needs Unix."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = [[int(cell) for cell in line.split()] for line in listing.splitlines()]
    return sum(kilobytes for *family, kilobytes in rows if server in family) / 1024
