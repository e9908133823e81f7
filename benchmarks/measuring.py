"""What the benchmarks share: a figure with its goal, and ways to measure one."""

import json
import subprocess
import sys
from typing import NamedTuple

# A child's peak memory counts its parent's, so a small process starts the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
elapsed, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print([elapsed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss])
"""


class Figure(NamedTuple):
    """A measurement. It meets its goal if it is no higher, or with `at_least` no lower."""

    name: str
    value: float
    unit: str
    goal: float | None = None
    at_least: bool = False

    @property
    def missed(self):
        if self.goal is None:
            return False
        return self.value < self.goal if self.at_least else self.value > self.goal


def milliseconds(statement, warm_up="", samples=5):
    """The best time of a statement, each in a fresh process, so that no cache holds its answer.

    `warm_up` runs first and is not timed. Both can use `gearwright`'s public names.
    """
    program = (
        f"import time\nfrom gearwright import *\n{warm_up}\n"
        f"start = time.perf_counter()\n{statement}\nprint(time.perf_counter() - start)"
    )
    runs = (subprocess.check_output([sys.executable, "-c", program]) for _ in range(samples))
    return 1000 * min(float(output.split()[-1]) for output in runs)


def whole_command(*arguments, samples=5, processor=False):
    """The best seconds and the highest megabytes of `gearwright ARGUMENTS`. Needs Unix.

    With `processor`, the seconds are of processor time, which other work disturbs less.
    """
    command = [sys.executable, "-m", "gearwright", *map(str, arguments)]
    runs = [
        json.loads(subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command]))
        for _ in range(samples)
    ]
    seconds = min(used if processor else elapsed for elapsed, used, _ in runs)
    return seconds, max(peak for *_, peak in runs) / (2**20 if sys.platform == "darwin" else 2**10)
