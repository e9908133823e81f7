import subprocess
import sys
import time
from contextlib import suppress

from benchmarks.measuring import Figure
from gearwright import BadInput
from gearwright.systems.files import STARTERS, starter, system_from_text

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


def one_rule(values, target=5, when="v > 1", gain="1", sheet=""):
    outcomes = f'[{{ name = "A", when = "{when}", gain = "{gain}" }}, {{ name = "B" }}]'
    rule = f'name = "work"\ntarget = {target}\noutcome = {outcomes}\n[rule.values]\n{values}'
    return f'format = 1\nname = "Costly"\n[sheet]\n{sheet}\n[[rule]]\n{rule}\n'


# The costliest files that are known: two to read, and two to forecast.
REFUSED = {
    "long names, all misspelt": one_rule(
        "\n".join(f'v{n} = "{"ba" * 38}{n}"' for n in range(100)),
        sheet="\n".join(f"{'ab' * 38}{n} = {{ min = 0, max = 1 }}" for n in range(100)),
    ),
    "16,000 dice": one_rule("\n".join(f'v{n} = "{n}{"+d6" * 160}"' for n in range(100))),
    "setbacks that read progress": one_rule('v = "d100"', 20_000, "v + progress > 1", "v - 50"),
    "a walk that gains nothing on average": one_rule('v = "d3"', 100_000, "v > 0", "v - 2"),
}


def refusal(text):
    """The seconds of processor time until the file or its forecast is refused."""
    start = time.process_time()
    with suppress(BadInput):
        system_from_text(text).rule("work").odds()
        raise AssertionError("It was not refused.")
    return time.process_time() - start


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
    # These come last, because a new process inherits the peak of memory from this one.
    starter("forge").rule("forge").odds()
    for name, text in REFUSED.items():
        yield Figure(f"Refusing a file: {name}", refusal(text), "s", 1)
