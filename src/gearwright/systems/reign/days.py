"""One day of a build: the roll, the choice of a set, and its effect."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from gearwright.core.marks import OneOf, about
from gearwright.core.names import Note
from gearwright.core.wording import counted, timed
from gearwright.dice.arrays import np
from gearwright.dice.sets import FACES, SIDES, Set
from gearwright.dice.table import Table
from gearwright.odds.race import Turn
from gearwright.systems.reign.game import Book
from gearwright.systems.reign.pool import Pool


def first_day(table: Table, state: "BuildState", pool: Pool, job: "Job") -> Turn:
    """A day of a design that was never tried. The player is asked only if the set can matter."""
    reading, height = job.book.rulings["height_from"], state.kept.height if state.kept else 0
    matters = state.left == 1 if reading == "last" else replaces(reading, height, SIDES)
    found = table.draw("", pool.sets(job, ask=job.asks and matters), pool.parts)
    if found is None:
        table.say("A snag: the day is lost.")
        return Turn(0, state)
    gives = replaces(reading, height, found.height)
    noted = f" It gives the device height {found.height}." if gives and matters else ""
    table.say(f"The day counts.{noted}")
    return Turn(1, BuildState(state.left - 1, found if gives else state.kept))


def practised_day(table: Table, _: None, pool: Pool, job: "Job") -> Turn:
    """The one roll of a design that was made before. It is made again until it succeeds."""
    found = table.draw("", pool.sets(job, ask=job.asks), pool.parts)
    if found is None:
        table.say("A snag: the day is lost, and the roll is made again.")
        return Turn(0)
    table.say(_time_taken(found, job))
    return Turn(1, found, stop=True)


def replaces(reading: str, height: int, rolled: int) -> bool:
    """Whether a successful day's height takes the place of the height so far, 0 for none."""
    return not height or reading == "last" or (reading == "best" and rolled > height)


# Least practised first.
FAMILIARITY = {"first": "never tried", "repeat": "made before", "routine": "routine"}
Familiarity = Annotated[
    str,
    OneOf(*FAMILIARITY, aliases={words: name for name, words in FAMILIARITY.items()}),
    about("Never tried (first), made before (repeat), or routine."),
]
Aim = Annotated[
    str | None,
    OneOf("fastest", "highest"),
    about("Pick each set without asking. Forecasts take the fastest unless told otherwise."),
]
Purpose = Annotated[Note, about("What it does, in no more words than its height.")]
_NARROWEST = 2


def words_in(description: str) -> int:
    """A dash or other sign that stands alone is no word."""
    return sum(any(map(str.isalnum, word)) for word in description.split())


@dataclass(frozen=True, slots=True)
class Job:
    """The facts of a build that rank the sets of a roll."""

    complexity: int
    familiarity: str
    book: Book
    aim: str | None = None
    set_master: int | None = None
    words: int = 0

    @property
    def speedup_height(self) -> int:
        return self.complexity + (self.book.rulings["speedup"] == "above")

    @property
    def asks(self) -> bool:
        return not (self.aim or self.set_master)

    def days(self, found: Set) -> float:
        """The time that the build takes with this set, snags aside."""
        if self.familiarity != "routine" or found.height < self.speedup_height:
            return float(self.complexity)
        divisor: int = self.book.tables.speedup_divisor ** (found.width - _NARROWEST)
        return self.complexity / divisor

    def devices(self, found: Set) -> int:
        return max(1, int(1 / self.days(found)))

    def rank(self, found: Set) -> tuple[float, ...]:
        named = found.height == self.set_master and not self.aim
        speed = 0 if self.aim == "highest" else -self.days(found)
        return named, speed, found.height, found.width

    def worth(self, found: Set) -> str:
        several = f" ({self.devices(found)} that day)" if self.devices(found) > 1 else ""
        low = f", too low for {self.words} words" if found.height < self.words else ""
        return f"{timed(self.days(found), 'days')}{several}, height {found.height}{low}"


class BuildState(NamedTuple):
    """A first build so far: the successful days still needed, and the set that gives the height."""

    left: int
    kept: Set | None = None


def first_day_gain(table: Table, _: None, pool: Pool, job: Job) -> Turn:
    """The same day without its height, which never affects the time and would slow the solver."""
    return Turn(first_day(table, BuildState(job.complexity), pool, job).gain)


def first_heights(
    day: Mapping[Set | None, float], state: BuildState, reading: str
) -> dict[int, float]:
    """The chance of each final height of a first build, from the sets of one `day`."""
    rolled = [0.0] * (SIDES + 1)
    for found, chance in day.items():
        rolled[found.height if found else 0] += chance
    success = sum(rolled[1:])
    step = [[0.0] * (SIDES + 1) for _ in rolled]
    for height, row in enumerate(step):
        for face in FACES:
            row[face if replaces(reading, height, face) else height] += rolled[face]
    final = np.linalg.matrix_power(np.array(step) / success, state.left)[
        state.kept.height if state.kept else 0
    ]
    return {height: chance for height, chance in enumerate(final.tolist()) if chance > 0}


def _time_taken(found: Set, job: Job) -> str:
    days = timed(job.days(found), "days")
    if job.familiarity != "routine":
        return f"Made before, so one roll is enough: {days} in all."
    if found.height < job.speedup_height:
        return f"A speed-up needs height {job.speedup_height}, so it takes the full {days}."
    if job.days(found) == job.complexity:
        return f"Width {found.width} saves no time, so it takes the full {days}."
    divisor = round(job.complexity / job.days(found))
    return f"Width {found.width}: {counted(job.complexity, 'day')} ÷ {divisor} = {days}."
