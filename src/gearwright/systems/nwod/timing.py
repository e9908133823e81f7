"""When work ends: each crafter's jobs in turn, after what they promised, and all side by side."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from gearwright.core.wording import listed, timed
from gearwright.dice.arrays import Chances, np
from gearwright.engine.long_work import solve
from gearwright.odds.finish import Finish
from gearwright.odds.race import Race
from gearwright.odds.timing import Timetable
from gearwright.systems.nwod.crafter import Crafter
from gearwright.systems.nwod.game import RESULTS, SUCCESSES
from gearwright.systems.nwod.schedule import Schedule, Steps


class Ends(NamedTuple):
    """`mass[result, n]` is the chance of ending at `hours[n]` with that worst result."""

    hours: Chances
    mass: Chances

    @classmethod
    def at(cls, hour: float, result: str) -> "Ends":
        return cls(np.array([float(hour)]), np.array([[float(one == result)] for one in RESULTS]))

    def later(self, hours: float) -> "Ends":
        return Ends(self.hours + hours, self.mass)

    def on(self, hours: Chances) -> Chances:
        """The same chances, in the columns of a sorted list that has all of these hours."""
        at = np.searchsorted(hours, self.hours)
        return np.array([np.bincount(at, row, len(hours)) for row in self.mass])

    def beside(self, other: "Ends") -> "Ends":
        """Independent work at the same time: the later hour, and the worse result."""
        hours = np.union1d(self.hours, other.hours)
        own, theirs = self.on(hours), other.on(hours)
        own_before = np.pad(own.cumsum(axis=1), ((0, 0), (1, 0)))[:, :-1]
        theirs_by = theirs.cumsum(axis=1)
        mass = np.zeros_like(own)
        for a, b in np.ndindex(len(RESULTS), len(RESULTS)):
            mass[min(a, b)] += own[a] * theirs_by[b] + own_before[a] * theirs[b]
        return Ends(hours, mass)

    @property
    def chances(self) -> dict[str, float]:
        totals = zip(RESULTS, self.mass.sum(axis=1).tolist(), strict=True)
        return {result: chance for result, chance in totals if chance > 0}

    @property
    def timetable(self) -> Timetable:
        works = [result in SUCCESSES for result in RESULTS]
        return Timetable(self.hours, self.mass.sum(axis=0), self.mass[works].sum(axis=0))


class Shift(NamedTuple):
    """One crafter's forecast. `jobs` has each job's chance and mean rolls, by its name."""

    ends: Ends
    jobs: dict[str, tuple[float, float]]
    notes: tuple[str, ...]


def _starts(crafter: Crafter, job: int) -> range:
    """The rolls that can have gone before a job, counted only as far as they matter."""
    return range(min(job, crafter.planned), crafter.planned + 1) if job else range(1)


def _in_order(crafter: Crafter) -> list[Crafter]:
    return [*(one.work for one in crafter.promised if isinstance(one.work, Crafter)), crafter]


def shift_races(crafter: Crafter) -> list[Race]:
    """The races that `shift` reads, for a rule that has one crafter."""
    return [
        job.race(after)._replace(turn_by_turn=True)
        for work in _in_order(crafter)
        for n, job in enumerate(work.jobs)
        for after in _starts(work, n)
    ]


def shift(crafter: Crafter, solved: Iterator[Finish], steps: Steps) -> Shift:
    """When one crafter is done, in hours from now on their clock."""
    *earlier, _ = works = _in_order(crafter)
    paces = [math.gcd(*(job.hours_per_roll for job in work.jobs)) for work in works]
    tick, wait = math.gcd(*paces), np.ones((1, 1))
    for work in earlier:
        lengths = _scheduled(work, tick, solved, steps)[0].sum(axis=0)
        wait = _after(lengths, wait, steps)
    mass, jobs = _scheduled(crafter, tick, solved, steps)
    if not earlier:
        return Shift(_on_ticks(mass, tick), jobs, waiting_notes(crafter))
    # Promised work that ends before this clock starts costs it nothing.
    spare = max(0.0, -crafter.waited)
    delays = np.arange(wait.shape[1]) * tick - spare
    ends = _on_ticks(mass * wait[0, delays <= 0].sum(), tick)
    if (late := np.where(delays > 0, wait[0], 0)).any():
        delayed = _on_ticks(_after(late, mass, steps), tick).later(-spare)
        hours = np.union1d(ends.hours, delayed.hours)
        ends = Ends(hours, ends.on(hours) + delayed.on(hours))
    return Shift(ends, jobs, waiting_notes(crafter, float(late @ delays)))


def in_rolls(crafters: Sequence[Crafter], *, sound: bool) -> Timetable:
    """The rolls that all of them make together. `sound` is false if a part has failed already."""
    ended, works, steps = np.ones(1), np.array([float(sound)]), Steps()
    for crafter in crafters:
        schedule = Schedule(crafter.planned, steps)
        for n, job in enumerate(crafter.jobs):
            starts = _starts(crafter, n)
            races = [job.race(after)._replace(turn_by_turn=True) for after in starts]
            schedule.add(dict(zip(starts, solve(races), strict=True)), 1)
        own = schedule.by_result()
        ended = np.convolve(ended, own.sum(axis=0))
        works = np.convolve(works, own[[one in SUCCESSES for one in RESULTS]].sum(axis=0))
    return Timetable(np.arange(len(ended), dtype=float), ended, works)


def side_by_side(ends: Sequence[Ends]) -> Ends:
    return reduce(Ends.beside, ends)


def _scheduled(
    work: Crafter, tick: int, solved: Iterator[Finish], steps: Steps
) -> tuple[Chances, dict[str, tuple[float, float]]]:
    schedule, jobs = Schedule(work.planned, steps), {}
    for n, job in enumerate(work.jobs):
        own = {after: next(solved) for after in _starts(work, n)}
        jobs[job.name] = schedule.add(own, job.hours_per_roll // tick)
    return schedule.by_result(), jobs


def _on_ticks(mass: Chances, tick: int) -> Ends:
    return Ends(np.arange(mass.shape[1], dtype=float) * tick, mass)


def _after(lengths: Chances, mass: Chances, steps: Steps) -> Chances:
    """`mass`, put off by a number of ticks that has the chances `lengths`."""
    ticks, width = np.flatnonzero(lengths).tolist(), mass.shape[1]
    steps.charge(len(ticks), width, width + ticks[-1])
    after = np.zeros((len(mass), width + ticks[-1]))
    for tick in ticks:
        after[:, tick : tick + width] += lengths[tick] * mass
    return after


def waiting_notes(crafter: Crafter, wait: float = 0) -> tuple[str, ...]:
    """What a forecast says of the crafter's other work, which takes `wait` hours on average."""
    return tuple(_notes(crafter, wait))


def _notes(crafter: Crafter, wait: float) -> Iterator[str]:
    who = crafter.crafter_name or "The crafter"
    if crafter.waited > 0:
        yield f"{who} has spent {timed(crafter.waited, 'hours')} of this clock on other work."
    if counted := [one.project for one in crafter.promised if one.work]:
        yield (
            f"{who} has promised {listed(counted)} first. These times include the wait, "
            f"{timed(round(wait, 1), 'hours')} on average."
        )
    for one in crafter.promised:
        if not one.work:
            yield f"{who} has also promised {one.project}, which cannot go on, so is not counted."
