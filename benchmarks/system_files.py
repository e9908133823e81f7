import subprocess
import sys

from benchmarks.measuring import Figure
from gearwright.systems.files import STARTERS, starter

# Reading the file is timed too. Another file goes first, so that imports and the grammar are not.
PROGRAM = """
import resource, sys, time
from gearwright.systems.files import starter, system_file
system_file('''format = 1
name = "Warm-up"
[[rule]]
name = "work"
target = 2
values.die = "d3"
outcome = [{{ name = "Work", gain = "die" }}]
''').rule("work").odds()
start = time.perf_counter()
starter({name!r}).rule({rule!r}, {inputs!r}).odds()
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.perf_counter() - start, memory / (2**20 if sys.platform == "darwin" else 2**10))
"""


def forecast(name, rule, inputs, samples=3):
    """The best seconds and the highest megabytes, each in a fresh process."""
    program = PROGRAM.format(name=name, rule=rule, inputs=inputs)
    runs = [
        subprocess.check_output([sys.executable, "-c", program]).split() for _ in range(samples)
    ]
    return min(float(run[0]) for run in runs), max(float(run[1]) for run in runs)


def measure():
    for name, listing in STARTERS.items():
        ((rule, kind),) = starter(name).rules.items()
        yield Figure(f"{listing.title}: defaults", 1000 * forecast(name, rule, {})[0], "ms", 50)
        largest = {
            entry.name: max(entry.choices.entries, key=entry.choices.entries.get)
            if entry.choices
            else entry.most
            for entry in kind.definition.entries.values()
        }
        seconds, megabytes = forecast(name, rule, largest)
        yield Figure(f"{listing.title}: largest inputs", seconds, "s", 2)
        yield Figure(f"{listing.title}: largest inputs, memory", megabytes, "MB", 300)
