"""The costliest mixes of allowed values end, in an answer or a refusal, under a cap on memory."""

import subprocess
import sys

import pytest
from limits.probes import CRAFT, MACHINE, each

# Windows has no such cap, so there only the ending is checked.
CAPPED = """
import shlex, sys
from gearwright.cli import main
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
sys.exit(main(shlex.split(sys.argv[1])))
"""
SIDES = "--{0}.hp 1000 --{0}.attack 0 --{0}.ac 99 --{0}.damage 1d2"
CREW = "--assistant 1000 --again 8 --rote --willpower 50 --ruling roll_limit=none --odds"
LARGE_ROLLS = ",".join(f"1000d100+{n}" for n in range(300))
EXTREMES = {
    "contest": ("quest contest --pool 1000 --against 1000 --odds", 0),
    "carried successes": (
        "quest invention --pool 1 --difficulty 100 --target 2000 --ruling leftover=carried --odds",
        2,
    ),
    "batch": (f"{CRAFT} --quantity 1999 {CREW}", 0),
    "machine": (each(f"{MACHINE} {CREW}", "--component 'C{n}: simple, size 1, x{n}0'")(15), 0),
    "shootout": (f"ironkingdoms shootout {SIDES.format('first')} {SIDES.format('second')}", 0),
    "sweep of large rolls": (f"roll --json --sweep expression={LARGE_ROLLS}", 2),
}


@pytest.mark.parametrize("name", EXTREMES)
def test_it_ends_in_modest_memory(name):
    line, status = EXTREMES[name]
    ran = subprocess.run(
        [sys.executable, "-c", CAPPED, line], capture_output=True, encoding="utf-8", timeout=120
    )
    assert ran.returncode == status, ran.stderr
    assert "past the limit of" in ran.stderr if status else not ran.stderr
