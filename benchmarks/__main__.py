"""Run the benchmarks: `python -m benchmarks [NAME...]`. Exits with 1 if a goal is missed."""

import sys
from importlib import import_module
from pathlib import Path

FOLDER = Path(__file__).parent
sys.path.append(str(FOLDER))

missed = 0
for name in sys.argv[1:] or sorted(path.stem for path in FOLDER.glob("[a-z]*.py")):
    for figure in getattr(import_module(f"benchmarks.{name}"), "measure", tuple)():
        miss, bound = figure.missed, "goal at least" if figure.at_least else "goal"
        goal = "" if figure.goal is None else f"{bound} {figure.goal:g}{', MISSED' if miss else ''}"
        print(f"{figure.name:<72}{figure.value:>10.3g} {figure.unit:<4}{goal}", flush=True)
        missed += miss
sys.exit(bool(missed))
