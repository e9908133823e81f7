"""Run the benchmarks: `python -m benchmarks [NAME...]`. Exits with 1 if a goal is missed."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

FOLDER = Path(__file__).parent
sys.path.append(str(FOLDER))

names = sys.argv[1:] or sorted(path.stem for path in FOLDER.glob("[a-z]*.py"))
if len(names) > 1:
    # Each has its own process, so that the memory that one has used does not count for the next.
    statuses = [subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names]
    sys.exit(any(statuses))

missed = 0
for figure in getattr(import_module(f"benchmarks.{names[0]}"), "measure", tuple)():
    miss, bound = figure.missed, "goal at least" if figure.at_least else "goal"
    goal = "" if figure.goal is None else f"{bound} {figure.goal:g}{', MISSED' if miss else ''}"
    print(f"{figure.name:<76}{figure.value:>10,.4g} {figure.unit:<4}{goal}", flush=True)
    missed += miss
sys.exit(bool(missed))
