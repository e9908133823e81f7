"""The geometry of dice, scales and charts. Templates turn it into SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gearwright.core.result import FATE, Die

MOST_DICE = 120

# Each die's outline, and the edges that show inside it, in a square of 40.
_SHAPES = {
    4: ("M20 3 38 35H2z", ""),
    6: ("M9 4h22a5 5 0 0 1 5 5v22a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5V9a5 5 0 0 1 5-5z", ""),
    8: ("M20 2 36 11v18L20 38 4 29V11z", "M20 2 36 29H4z"),
    10: ("M20 2 38 17v8L20 38 2 25v-8z", "M20 2 32 25 20 32 8 25zM2 25h6M32 25h6M20 32v6"),
    12: ("M20 2l11 4 7 9v10l-7 9-11 4-11-4-7-9V15l7-9z", "M20 7l13 9-5 15H12L7 16z"),
    20: ("M20 1 37 10v20L20 39 3 30V10z", "M20 7 33 29H7zM20 1v6M37 30l-4-1M3 30l4-1"),
}
_ROUND = ("M20 3a17 17 0 1 0 .01 0z", "")
_CORNERS = ((12, 12), (28, 28), (28, 12), (12, 28), (12, 20), (28, 20))


def outline(die: Die) -> tuple[str, str]:
    return _SHAPES.get(6 if die.sides == FATE else die.sides, _ROUND)


def pips(die: Die) -> tuple[tuple[int, int], ...]:
    """Where a six-sided die has its spots. Any other die shows a number."""
    if die.sides != 6 or not 1 <= die.face <= 6:
        return ()
    return _CORNERS[: die.face - die.face % 2] + ((20, 20),) * (die.face % 2)


def round_step(span: float, most: int) -> float:
    """The least of 1, 2, 5, 10, 20 and so on that cuts `span` into no more than `most` parts."""
    power = 10.0 ** math.floor(math.log10(max(span / most, 1)))
    return next(power * n for n in (1, 2, 5, 10) if span / (power * n) <= most)


@dataclass(frozen=True)
class Scale:
    """A ruler. Places are in hundredths of its length; a tick may have a number."""

    filled: float
    ticks: tuple[tuple[float, float | None], ...]


def scale(progress: float, target: float | None) -> Scale:
    """While the target is hidden, the ruler's length follows from the progress alone."""
    length = target or max(10, 2.5 * progress)
    fine, bold = round_step(length, 50), round_step(length, 6)
    fine = fine if bold % fine == 0 else bold / 5
    ticks = []
    for count in range(int(length / fine) + 1):
        place = 100 * count * fine / length
        if place < (100 if target else 72):
            numbered = count * fine % bold == 0 and place < 88
            ticks.append((round(place, 2), count * fine if numbered else None))
    return Scale(round(min(100, max(0, 100 * progress / length)), 2), tuple(ticks))


@dataclass(frozen=True)
class Plot:
    """Chances over time as steps, in a square of 100 with certainty at the top."""

    lines: tuple[str, ...]
    ticks: tuple[tuple[float, float], ...]
    last: float

    def place(self, time: float) -> float:
        return round(min(100, 100 * time / self.last), 2)


def plot(curves: Sequence[Sequence[tuple[float, float]]]) -> Plot:
    latest = max((time for curve in curves for time, _ in curve), default=1) or 1
    step = round_step(latest, 6)
    last = step * (math.floor(latest / step) + 1)
    lines = tuple(
        "M0 100"
        + "".join(f"H{100 * time / last:.2f}V{100 - 100 * chance:.2f}" for time, chance in curve)
        + "H100"
        for curve in curves
    )
    ticks = tuple((round(100 * n * step / last, 2), n * step) for n in range(round(last / step)))
    return Plot(lines, ticks, last)
