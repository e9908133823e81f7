"""What the benchmarks share: a figure with its goal, and ways to measure one."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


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
    seconds, megabytes = [], []
    for _ in range(samples):
        start = time.perf_counter()
        command = [sys.executable, "-m", "gearwright", *map(str, arguments)]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        seconds.append(usage.ru_utime + usage.ru_stime if processor else elapsed)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        megabytes.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return min(seconds), max(megabytes)
