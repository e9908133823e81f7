"""A roll from Discord, through the real program and a mock on loopback, while forecasts run."""

import asyncio
import re
import statistics
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks.measuring import Figure
from gearwright import Campaign

ROLLS = 100
ASKERS = 4
MASTER, PLAYER = 1, 2


def measure():
    with tempfile.TemporaryDirectory() as folder:
        Campaign.example(Path(folder, "quest.gearwright"), system="quest").close()
        idle, loaded, forecasts = asyncio.run(timed(folder))
    yield Figure("A roll from Discord, posted and answered, 95th percentile", slowest(idle), "ms")
    yield Figure("The same while four slow forecasts run", slowest(loaded), "ms", 200)
    yield Figure(
        "Each of those forecasts with its chart, median", statistics.median(forecasts), "s"
    )


def slowest(seconds):
    return 1000 * statistics.quantiles(seconds, n=20)[-1]


async def timed(folder):
    mock_discord = mock()
    async with (
        mock_discord.mock_discord() as discord,
        discord.program("discord", "--folder", folder) as process,
    ):
        printed = await mock_discord.printed_until(process, "Ctrl+C")
        await discord.identified.get()
        await discord.slash(MASTER, "table claim", code=re.search(r"code:(\S+)", printed)[1])
        await discord.slash(MASTER, "table seat", member=str(PLAYER), character="Greta")
        idle, forecasts, targets = await rolls(discord), [], count(2000, -1)

        async def ask():
            while True:
                start = time.perf_counter()
                inputs = f"pool: 300; difficulty: 60; target: {next(targets)}"
                answer = await discord.slash(MASTER, "odds", rule="invention", inputs=inputs)
                assert "Usually" in answer, answer
                forecasts.append(time.perf_counter() - start)

        askers = [asyncio.create_task(ask()) for _ in range(ASKERS)]
        loaded = await rolls(discord)
        while len(forecasts) < ASKERS and not any(asker.done() for asker in askers):
            loaded += await rolls(discord)
        for asker in askers:
            assert not asker.done(), asker.exception()
            asker.cancel()
        process.terminate()
        await process.wait()
    return idle, loaded, forecasts


async def rolls(discord):
    seconds = []
    for _ in range(ROLLS):
        posted, start = len(discord.posts), time.perf_counter()
        await discord.slash(PLAYER, "play", rule="craft", inputs="item: Flintlock; using: mind")
        seconds.append(time.perf_counter() - start)
        assert len(discord.posts) == posted + 1
        await asyncio.sleep(0.05)
    return seconds


def mock():
    """The tests' own mock of Discord."""
    sys.path.append(str(Path(__file__).parents[1] / "tests" / "bot"))
    import mock_discord

    return mock_discord
