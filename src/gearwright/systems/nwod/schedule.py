"""The joint odds of jobs that are done one after another: their worst result, and their time."""

from collections.abc import Mapping

from gearwright.core.errors import BadInput
from gearwright.core.forecast import ALMOST_CERTAIN
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, np
from gearwright.odds.finish import Finish
from gearwright.systems.nwod.game import RESULTS, SUCCESSES

MOST_TICKS = 1_000_000
MOST_WORK = 200_000_000
_STEP_OVERHEAD = 500
_TICK_COST = 30
_RANKS = range(len(RESULTS))
# _WORSE[own][after][before] is 1 where a job's own result turns the worst so far into `after`.
_WORSE = [[[float(min(own, b) == a) for b in _RANKS] for a in _RANKS] for own in _RANKS]


class Steps:
    """The cost of one forecast's schedules, which is limited."""

    def __init__(self) -> None:
        self._work = 0

    def charge(self, passes: int, width: int, ticks: int) -> None:
        """For so many passes over `width` ticks, which leave a schedule of `ticks`."""
        work = passes * (width + _STEP_OVERHEAD)
        spend(work * _TICK_COST)
        self._work += work
        if self._work > MOST_WORK or ticks > MOST_TICKS:
            limit = (
                f"{MOST_TICKS:,} lengths of time" if ticks > MOST_TICKS else f"{MOST_WORK:,} steps"
            )
            raise BadInput(
                f"This forecast is past the limit of {limit} for one machine or one crafter's "
                "promised work. Forecast fewer components at once, or smaller batches.",
                "components",
            )


class Schedule:
    """For each count of rolls made, the chance of each (worst result, time in ticks).

    Rolls are counted only up to `planned`, since all later ones are alike.
    """

    def __init__(self, planned: int, steps: Steps) -> None:
        start = np.zeros((len(RESULTS), 1))
        start[-1] = 1
        self._mass: dict[int, Chances] = {0: start}
        self._planned = planned
        self._steps = steps

    def add(self, finishes: Mapping[int, Finish], pace: int) -> tuple[float, float]:
        """Add a job, solved for each count of earlier rolls. Gives its chance and mean rolls."""
        after: dict[int, Chances] = {}
        works = fails = rolls = 0.0
        for made, mass in self._mass.items():
            finish, share = finishes[made], float(mass.sum())
            rolls += share * finish.mean
            works += share * sum(p for v, p in finish.chances.items() if v in SUCCESSES)
            fails += share * sum(p for v, p in finish.chances.items() if v not in SUCCESSES)
            ranks = [RESULTS.index(str(verdict)) for verdict in finish.verdicts]
            moves = np.tensordot(finish.by_turn, [_WORSE[rank] for rank in ranks], 1)
            turns = (np.flatnonzero(finish.by_turn.any(axis=1)) + 1).tolist()
            width = mass.shape[1]
            self._steps.charge(len(turns), width, width + turns[-1] * pace)
            # Longest first, so that each array is widened once.
            for turn in reversed(turns):
                count, start = min(made + turn, self._planned), turn * pace
                after[count] = _widened(after.get(count), start + width)
                after[count][:, start : start + width] += moves[turn - 1] @ mass
        self._mass = after
        return min(works, ALMOST_CERTAIN) if fails else 1.0, rolls

    def by_result(self) -> Chances:
        total = _widened(None, max(mass.shape[1] for mass in self._mass.values()))
        for mass in self._mass.values():
            total[:, : mass.shape[1]] += mass
        return total


def _widened(mass: Chances | None, width: int) -> Chances:
    if mass is None:
        return np.zeros((len(RESULTS), width))
    return mass if mass.shape[1] >= width else np.pad(mass, ((0, 0), (0, width - mass.shape[1])))
