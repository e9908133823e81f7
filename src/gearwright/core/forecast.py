"""What a forecast gives."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from gearwright.core.result import HasFigures, Section
from gearwright.core.wording import listed, percent, spoken, timed

ALMOST_CERTAIN = math.nextafter(1.0, 0.0)
# Stands for a chance that was cut off, or is too small for a float.
BARELY_POSSIBLE = 1e-300
# Past this, the chance of failure is not worth leading with.
_NEARLY_CERTAIN = 0.999
_USUALLY = "and usually takes"


class Timing(Protocol):
    """When long work ends, in the rule's unit of time."""

    @property
    def mean(self) -> float: ...

    def percentile(self, share: float) -> float:
        """The least time by which the work has ended, in any way, with that chance."""

    def succeeded_by(self, time: float) -> float: ...

    def marks(self, first: float, last: float, most: int) -> list[float]:
        """Up to `most` times at which the work can end, spread from `first` to `last` or past."""


@dataclass(frozen=True, slots=True)
class Duration:
    """The time until the work ends in any way."""

    unit: str
    mean: float
    median: float
    p90: float


@dataclass(frozen=True)
class Forecast(HasFigures):
    """`odds` maps each possible outcome to its chance. Long work has a `unit` of time."""

    title: str
    odds: Mapping[str, float]
    successes: frozenset[str] = frozenset()
    figures: Mapping[str, Any] = field(default_factory=dict)
    sections: tuple[Section, ...] = ()
    notes: tuple[str, ...] = ()
    unit: str | None = None
    duration: Duration | None = None
    deadline: float | None = None
    within: float | None = None
    headline: str = ""  # replaces the usual one-sentence answer
    timing: Timing | None = field(default=None, repr=False, compare=False)
    whole: bool = True  # false if outcomes of negligible chance may be missing

    @property
    def chance(self) -> float:
        """The chance of success, by the deadline if there is one."""
        if self.within is not None:
            return self.within
        if self.whole and self.odds and self.odds.keys() <= self.successes:
            return 1.0
        won = math.fsum(chance for name, chance in self.odds.items() if name in self.successes)
        return min(won if self.whole else max(won, BARELY_POSSIBLE), ALMOST_CERTAIN)

    @property
    def answer(self) -> str:
        """The forecast in one sentence."""
        if self.headline:
            return self.headline
        if self.unit is None:
            if self.successes:
                return f"Succeeds {percent(self.chance)} of the time."
            likeliest = [name for name, p in self.odds.items() if p == max(self.odds.values())]
            return f"Likeliest: {listed(map(spoken, likeliest[:3]), 'or').lower()}."
        if self.duration is None:
            return "This work never ends."
        often = f"{percent(self.chance)} of the time"
        if self.deadline is not None:
            return f"Succeeds within {timed(self.deadline, self.unit)} {often}."
        if self.successes and self.chance <= _NEARLY_CERTAIN:
            return f"Succeeds {often}, {_USUALLY} {timed(self.duration.median, self.unit)}."
        return self.how_long

    @property
    def how_long(self) -> str:
        """The usual time and a late one, in a sentence. Empty for a single roll."""
        if self.duration is None:
            return ""
        unit = self.duration.unit
        usual, late = (timed(time, unit) for time in (self.duration.median, self.duration.p90))
        return f"Usually {usual}; 9 times in 10 within {late.partition(' ')[0]}."

    @property
    def besides(self) -> tuple[str, ...]:
        """What the answer leaves unsaid about how long it takes."""
        if self.duration is None or self.how_long[1:] in self.answer:
            return ()
        if _USUALLY in self.answer:
            late = timed(self.duration.p90, self.duration.unit)
            return (f"9 times in 10 it ends within {late}.",)
        return (self.how_long,)

    def curve(self, points: int = 10) -> list[tuple[float, float]]:
        """Up to `points` times across the likely range, each with the chance of success by then."""
        if self.timing is None or self.duration is None:
            return []
        first, last = self.timing.percentile(0.01), self.timing.percentile(0.99)
        times = self.timing.marks(first, last, max(2, points))
        return [(time, self.timing.succeeded_by(time)) for time in times]

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"title": self.title, "answer": self.answer, "odds": dict(self.odds)}
        if self.unit is not None:
            data["duration"] = asdict(self.duration) if self.duration else None
        if self.within is not None:
            data["within"] = self.within
        return data | {
            **self.figures,
            "notes": list(self.notes),
            "sections": [section.to_json() for section in self.sections],
        }
