"""Building a clockwork: for the first time, again, or as a matter of routine."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeVar

from pydantic import Field

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.forecast import ALMOST_CERTAIN, Forecast
from gearwright.core.marks import Authority, Helps, Mark, about
from gearwright.core.result import Result, Section
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, percent, spoken, timed
from gearwright.dice.arrays import np
from gearwright.dice.live import LiveTable
from gearwright.dice.sets import MOST_DICE, SIDES, Set
from gearwright.engine import NEVER, UNFINISHED, Ending, Public, RaceRule, Summary
from gearwright.odds.finish import Finish
from gearwright.odds.parts import WorkPart
from gearwright.odds.race import Race, Run, each_turn
from gearwright.odds.timing import Paced, Timetable
from gearwright.systems.reign import days
from gearwright.systems.reign.days import Aim, BuildState, Familiarity, Job, Purpose, words_in
from gearwright.systems.reign.designing import Options, priced, wealth
from gearwright.systems.reign.game import Complexity
from gearwright.systems.reign.pool import Face, Pool, PoolRule, SetMaster

T = TypeVar("T")
BUILT = "built"
MOST_SNAGS = 1_000_000
Progress = Annotated[int, about("Successful days so far, from a first build.", 0, limits.TARGET)]
Snags = Annotated[
    int, about("Days already lost, in a build that was begun elsewhere.", 0, MOST_SNAGS)
]
HeightSoFar = Annotated[Face, about("The height that the successful days so far gave.")]
Width = Annotated[int | None, about("The width of the set that gave the height.", 2, MOST_DICE)]
TrapmakerLimit = Annotated[
    Complexity | None, about("The highest Complexity that the game master allows a Trapmaker.")
]


def _built(surplus: int, carry: Any) -> Hashable:
    return BUILT


def _set_taken(surplus: int, found: Set | None) -> Hashable:
    return found


@dataclass(frozen=True)
class _DaysLeft:
    """The days from the last roll to the end of a build. Only a practised one has a set to tell."""

    job: Job
    progress: int

    def __call__(self, verdict: Hashable) -> float:
        return self.job.days(verdict) - self.progress if isinstance(verdict, Set) else 1


class Build(Options, PoolRule, RaceRule):
    """Build a clockwork, given by its Complexity or by its options.

    A first build needs a successful day for each point of Complexity. A repeat needs one set and
    then takes its Complexity in days. A routine build is halved by each extra point of width, if
    the set is as high as the Complexity. A day without a set is a snag, and is lost.
    """

    command = "build"
    unit = "days"
    outcomes = (NEVER, UNFINISHED, BUILT)
    successes = frozenset({BUILT})
    examples = (
        {"pool": 5, "complexity": 9, "familiarity": "first"},
        {"pool": 4, "complexity": 3, "familiarity": "repeat"},
        {"pool": 8, "master_die": True, "armor": 4, "familiarity": "routine"},
    )

    class OwnResult(Result):
        complexity: Public[int]
        wealth: Public[int | None]
        familiarity: Public[str]
        width: Public[int | None]
        height: Public[int | None]
        days: Public[float]
        progress: Public[int]
        snags: Public[int]
        devices: Public[int]
        description_fits: Public[bool | None]

    class OwnForecast(Forecast):
        complexity: int
        wealth: int | None
        familiarity: str
        heights: dict[str, float]
        sped_up: float
        description_fits: float

    complexity: Annotated[
        Complexity | None, about("The Complexity, in place of a design's options."), Helps.LESS
    ] = None
    familiarity: Familiarity = "first"
    aim: Annotated[Aim, Authority.CHOICE] = None
    set_master: Annotated[SetMaster, Authority.CHOICE] = None
    description: Annotated[Purpose, Authority.CHOICE] = ""
    trapmaker: Annotated[
        bool, about("The skill is Student: Trapmaker, not Mechanics."), Authority.CHOICE
    ] = False
    trapmaker_limit: TrapmakerLimit = None
    no_materials: Annotated[
        bool, about("The clockworker cannot get materials, and so cannot build.")
    ] = False
    progress: Progress = 0
    height: HeightSoFar = None
    snags: Snags = 0
    width: Annotated[Width, Mark.INTERNAL] = None
    # What the campaign found wanting, to be listed with the rule's own requirements.
    lacks: Annotated[tuple[str, ...], Field(max_length=limits.MODIFIERS), Mark.INTERNAL] = ()

    @cached_property
    def job(self) -> Job:
        complexity = self.complexity or self.worked_out(self.book.tables)
        # A penalty may have taken the Master Die, and then there is none to set.
        set_master = self.set_master if self.own_pool.master else None
        aim = self.aim or ("fastest" if self.set_master != set_master else None)
        words = words_in(self.description)
        return Job(complexity, self.familiarity, self.book, aim, set_master, words)

    @property
    def _pool(self) -> Pool:
        return self.own_pool._replace(fixed=self.job.set_master or self.own_pool.fixed)

    @property
    def _state(self) -> BuildState:
        kept = Set(self.width or 0, self.height) if self.height else None
        return BuildState(self.job.complexity - self.progress, kept)

    def faults(self) -> Iterable[str | Problem]:
        yield from super().faults()
        yield from self.option_faults(self.book.tables, self.complexity)
        if self.set_master and not self.master_die:
            yield Problem("There is no Master Die to set. Give the pool like 8+MD.", "set_master")
        if self.height and not self.progress:
            yield Problem("A height so far needs the progress that gave it.", "height")
        if not self.progress:
            return
        if self.familiarity == "routine":
            yield Problem("A routine build has no progress: it takes one roll.", "progress")
        elif self.progress >= self.job.complexity:
            yield Problem("That progress finishes the build already. Give less.", "progress")
        elif self.familiarity == "repeat":
            if self.height:
                yield Problem("A repeat takes its height from its one roll. Give none.", "height")
        elif not self.height and self.book.rulings["height_from"] != "last":
            yield Problem("Give the height that the successful days so far gave.", "height")

    def unmet(self) -> Iterable[str]:
        yield from self.lacks
        limit = self.trapmaker_limit or self.book.tables.trapmaker_limit
        if self.trapmaker and limit is None:
            yield (
                "Student: Trapmaker builds only up to a Complexity that the game master sets. "
                "Give it as `trapmaker_limit`."
            )
        elif self.trapmaker and self.job.complexity > limit:
            yield (
                f"Student: Trapmaker builds only up to Complexity {limit}. "
                f"Complexity {self.job.complexity} needs Student: Mechanics."
            )
        if self.no_materials:
            yield "Building needs access to materials. Find some first."
        if self.job.words > SIDES:
            yield (
                f"The description has {self.job.words} words, and even the highest set allows "
                f"only {SIDES}. Shorten it."
            )

    @property
    def title(self) -> str:
        return f"{spoken(self.familiarity)} build"

    def figures(self) -> Mapping[str, Any]:
        complexity = self.job.complexity
        cost = wealth(self.book.tables, complexity)
        return {"complexity": complexity, "wealth": cost, "familiarity": self.familiarity}

    def levers(self) -> Iterable[Lever]:
        yield from super().levers()
        if self.familiarity == "repeat":
            yield Lever("Make it routine", {"familiarity": "routine"}, "the game master's word")
        if self.familiarity == "routine" and self.aim == "highest":
            yield Lever("Aim for the fastest set", {"aim": "fastest"}, "a lower height")
        # A simpler design has never been tried, so it helps only work that has not begun.
        if self.familiarity != "first" or self.progress:
            return
        if self.complexity and self.complexity > 1 and not self.options:
            yield Lever("One less Complexity", {"complexity": self.complexity - 1})
        for line in self.lines(self.book.tables):
            basic = Options.model_fields[line.option].default
            yield Lever(f"Do without {line.words}", {line.option: basic, "complexity": None})

    def race(self) -> Race:
        if self.familiarity == "first":
            day = each_turn(days.first_day, self._pool, self.job)
            return Race(self._state.left, day, _built, carry=self._state)
        day = each_turn(days.practised_day, self._pool, self.job)
        return Race(1, day, _set_taken, turn_by_turn=True)

    def races(self) -> Sequence[Race]:
        if self.familiarity != "first":
            return [self.race()]
        day = each_turn(days.first_day_gain, self._pool, self.job)
        return [Race(self._state.left, day, _built)]

    def parts(self) -> Sequence[WorkPart]:
        return [WorkPart("", self.races()[0], 1, _DaysLeft(self.job, self.progress))]

    def outcome_of(self, verdict: Hashable) -> str:
        return BUILT

    def heading(self, turn: int) -> str:
        return f"Day {self.progress + self.snags + turn}"

    def stuck(self, turn: int) -> str | None:
        dice = self.own_pool.dice
        if dice > 1:
            return None
        return f"Never: a set takes two dice, and this pool has {counted(dice, 'die', 'dice')}."

    @property
    def _notes(self) -> tuple[str, ...]:
        job, tables, notes = self.job, self.book.tables, list(self.pool_notes)
        if self.familiarity == "routine" and job.speedup_height > SIDES:
            notes.append(f"Complexity {job.complexity} is never sped up: no set is high enough.")
        if wealth(tables, job.complexity) is None:
            notes.append(f"It has {priced(tables, job.complexity)}.")
        return tuple(notes)

    def roll_live(self, table: LiveTable) -> Ending:
        for note in self._notes:
            table.say(note)
        return super().roll_live(table)

    def conclude(self, run: Run) -> Ending:
        job, first = self.job, self.familiarity == "first"
        found: Any = run.carry.kept if isinstance(run.carry, BuildState) else run.carry
        snags = self.snags + run.turns - run.gained
        progress = job.complexity if run.verdict else self.progress + run.gained
        figures = {
            "width": (found.width or None) if found else None,
            "height": found.height if found else None,
            "days": snags + (job.days(found) if run.verdict else float(progress)),
            "progress": progress,
            "snags": snags,
            "devices": job.devices(found) if run.verdict else 0,
            "description_fits": job.words <= found.height if run.verdict and job.words else None,
        }
        lost = f", with {counted(snags, 'snag')}" if snags else ""
        if not run.verdict:
            done = f"{progress} of {counted(job.complexity, 'day')} done"
            done = done if first or progress else "No set yet"
            high = f": height {found.height} so far" if found else ""
            return Ending(UNFINISHED, f"{done}{lost}{high}.", figures)
        verdict = f"Built in {timed(snags + job.days(found), 'days')}{lost}: height {found.height}."
        if job.devices(found) > 1:
            verdict += f" That makes {job.devices(found)} devices in the day."
        if job.words > found.height:
            verdict += f" The description is {counted(job.words - found.height, 'word')} too long."
        block = self.stat_block(self.book.tables, job.complexity)
        purpose = self.description if job.words <= found.height else ""
        return Ending(BUILT, verdict, figures, (with_height(block, found.height, purpose),))

    def timing(self, finish: Finish) -> Paced | Timetable:
        if self.familiarity == "first" or finish.never:
            return self.paced(finish, 1)
        taken = [
            self.job.days(v) - self.progress if isinstance(v, Set) else 0.0 for v in finish.verdicts
        ]
        # The turns before the successful one are snags of a day each.
        times = np.add.outer(np.arange(len(finish.by_turn)), taken)
        possible = finish.by_turn > 0
        ended = finish.by_turn[possible]
        return Timetable(times[possible], ended, ended, finish.endless)

    def summarise(self, finish: Finish) -> Summary:
        if finish.never:
            return Summary({"heights": {}}, notes=self._notes)
        job, notes = self.job, list(self._notes)
        taken = {found: p for found, p in finish.chances.items() if isinstance(found, Set)}
        if self.familiarity == "first":
            day = self._pool.sets(job, ask=job.asks).distribution()
            heights = days.first_heights(day, self._state, self.book.rulings["height_from"])
        else:
            heights = dict.fromkeys(sorted(found.height for found in taken), 0.0)
            for found, chance in taken.items():
                heights[found.height] += chance
        figures: dict[str, Any] = {"heights": {str(height): p for height, p in heights.items()}}
        if self.familiarity == "routine":
            sped_up = _share(taken, lambda found: job.days(found) < job.complexity)
            figures["sped_up"] = sped_up
            notes += [f"Sped up {percent(sped_up)} of the time."] if sped_up else []
        if job.words:
            fits = figures["description_fits"] = _share(heights, lambda height: height >= job.words)
            notes.append(f"The description fits the height {percent(fits)} of the time.")
        rows = [(height, percent(_share(heights, height.__eq__))) for height in heights]
        section = Section.of("The finished device", rows, ("Height", "Chance"))
        return Summary(figures, (section,), tuple(notes))


def _share(chances: Mapping[T, float], wanted: Callable[[T], bool]) -> float:
    """The chance of what is wanted. Rounding in the sum neither makes nor spoils a certainty."""
    parts = [chance for value, chance in chances.items() if wanted(value)]
    return 1.0 if len(parts) == len(chances) else min(math.fsum(parts), ALMOST_CERTAIN)


def with_height(block: Section, height: int, description: str) -> Section:
    """The stat block of a finished device."""
    purpose = description or f"One thing, to be described in {counted(height, 'word')} or fewer"
    rows = [("Height", f"{height} (the Difficulty of beating it)"), ("Does", purpose)]
    return Section.of(block.title, [*block.rows, *rows])
