"""Whole commands, against the time that Python needs to load the two libraries they rest on."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Figure
from gearwright import Campaign

ROUNDS = 9
BASELINE = ("-c", "import numpy, pydantic.main")
GOAL = 1.5


def processor_seconds(arguments):
    # Idle threads of NumPy's would otherwise add to the baseline, and flatter the ratio.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command, quiet = [sys.executable, *arguments], subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=quiet, stdout=quiet, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return usage.ru_utime + usage.ru_stime


def measure():
    with TemporaryDirectory() as folder:
        path = Path(folder, "steam.gearwright")
        Campaign.example(path, system="quest").close()
        lines = [
            ("roll 2d6", (), GOAL),
            ("quest check --pool 5 --difficulty 2", (), GOAL),
            ("ironkingdoms shot --attack 3 --damage 2d6 --ac 12", (), None),
            ("work Boiler --dice 1,1,1,1,1,1,2", ("--campaign", path), None),
            ("status", ("--campaign", path), None),
        ]
        commands = [BASELINE, *(("-m", "gearwright", *x.split(), *more) for x, more, _ in lines)]
        # Taking turns spreads the machine's slow moments over all of them.
        rounds = [list(map(processor_seconds, commands)) for _ in range(ROUNDS)]
    baseline, *best = map(min, zip(*rounds, strict=True))
    yield Figure("Importing NumPy and Pydantic", 1000 * baseline, "ms")
    for (line, _, goal), seconds in zip(lines, best, strict=True):
        yield Figure(f"Times that: {line}", seconds / baseline, "", goal)
