"""The coordinates of the published chart of a project's progress by turn."""

from collections.abc import Sequence
from typing import NamedTuple

_LEFT, _RIGHT, _TOP, _BOTTOM = 24, 456, 30, 190
_MOST_LABELS = 10


class Mark(NamedTuple):
    x: float
    y: float
    turn: int
    progress: float
    labelled: bool


class ProgressChart(NamedTuple):
    """In a drawing of 480 by 230. `goal` is the height of the total, if players know it."""

    marks: tuple[Mark, ...]
    goal: float | None


def progress_chart(
    points: Sequence[tuple[int, float]], target: float | None
) -> ProgressChart | None:
    """None until there are two turns to compare. A hidden total has no part in the scale."""
    if len(points) < 2:
        return None
    values = [progress for _, progress in points]
    least, most = min(0, *values), max(1, target or 0, *values)
    first, last = points[0][0], points[-1][0]

    def height(value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - least) / (most - least), 1)

    marks: list[Mark] = []
    free = float("inf")
    # From the right, so that the latest turn always has its figures.
    for turn, progress in reversed(points):
        x = round(_LEFT + (_RIGHT - _LEFT) * (turn - first) / (last - first), 1)
        marks.append(Mark(x, height(progress), turn, progress, x <= free))
        if x <= free:
            free = x - (_RIGHT - _LEFT) / _MOST_LABELS
    return ProgressChart(tuple(reversed(marks)), height(target) if target else None)
