"""A race's turns as time."""

import math
from collections.abc import Collection, Hashable
from dataclasses import dataclass

from gearwright.core.forecast import ALMOST_CERTAIN, Duration
from gearwright.dice.arrays import Chances, np
from gearwright.odds.finish import SLACK, Finish, percentiles


@dataclass(slots=True)
class Paced:
    """One race whose every turn takes `pace`."""

    finish: Finish
    successes: Collection[Hashable]
    pace: float = 1

    @property
    def mean(self) -> float:
        return self.finish.mean * self.pace

    def percentile(self, share: float) -> float:
        return percentiles([(self.finish, share)])[0] * self.pace

    def succeeded_by(self, time: float) -> float:
        return self.finish.ended_by(math.floor(time / self.pace + SLACK), self.successes)

    def marks(self, first: float, last: float, most: int) -> list[float]:
        stride = self.pace * max(1, math.ceil((last - first) / self.pace / (most - 1)))
        return [first + n * stride for n in range(math.ceil((last - first) / stride) + 1)]

    def duration(self, unit: str) -> Duration | None:
        finish, pace = self.finish, self.pace
        if finish.never:
            return None
        return Duration(unit, finish.mean * pace, finish.median * pace, finish.p90 * pace)


@dataclass(slots=True)
class Timetable:
    """Any other timing: at each of `times`, the chance of ending, and of ending in success.

    Set `endless` if later times were cut off as negligible, so that none is reported as certain.
    """

    times: Chances
    ended: Chances
    succeeded: Chances
    endless: bool = True

    def __post_init__(self) -> None:
        order = self.times.argsort(kind="stable")
        self.times, self.ended = self.times[order], self.ended[order]
        self.succeeded = self.succeeded[order]

    @property
    def mean(self) -> float:
        return float(self.times @ self.ended)

    def percentile(self, share: float) -> float:
        at = int(self.ended.cumsum().searchsorted(share - SLACK))
        return float(self.times[min(at, len(self.times) - 1)])

    def succeeded_by(self, time: float) -> float:
        in_time = np.where(self.times <= time + SLACK, self.succeeded, 0)
        if not self.endless and np.array_equal(in_time, self.ended):
            return 1.0
        return min(float(in_time.sum()), ALMOST_CERTAIN)

    def marks(self, first: float, last: float, most: int) -> list[float]:
        times = np.unique(
            self.times[(self.ended > 0) & (first <= self.times) & (self.times <= last)]
        )
        picked = np.linspace(0, len(times) - 1, min(most, len(times))).round().astype(int)
        marks: list[float] = times[picked].tolist()
        return marks

    def duration(self, unit: str) -> Duration:
        return Duration(unit, self.mean, self.percentile(0.5), self.percentile(0.9))
