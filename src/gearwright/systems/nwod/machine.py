"""A machine: one extended action for each component, one after another."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Inputs
from gearwright.core.lists import Separated, split_long_entries
from gearwright.core.marks import Helps, Mark, about
from gearwright.core.names import key
from gearwright.core.result import Result, Section
from gearwright.core.wording import counted, listed, number, percent, timed
from gearwright.dice.live import LiveTable
from gearwright.engine import UNFINISHED, Ending, Forecast, Public, Summary
from gearwright.odds.finish import Finish
from gearwright.odds.race import Race
from gearwright.odds.timing import Timetable
from gearwright.systems.nwod.check import result_in_words
from gearwright.systems.nwod.component import FORM, MOST_COMPONENTS, Component
from gearwright.systems.nwod.crafter import Crafter
from gearwright.systems.nwod.game import RESULTS, SUCCESSES
from gearwright.systems.nwod.job import Job
from gearwright.systems.nwod.piece import Stage
from gearwright.systems.nwod.schedule import Schedule
from gearwright.systems.nwod.typed import Attribute, TierName, dots_in


def worst(stages: Iterable[Stage]) -> str | None:
    """A machine is as good as its worst component. It has no result until they all have."""
    outcomes = [stage.outcome for stage in stages]
    return None if None in outcomes else min(map(str, outcomes), key=RESULTS.index)


def in_rows(stages: Mapping[str, Stage]) -> Section:
    rows = [
        (
            name,
            stage.in_words,
            f"{stage.progress}/{stage.needed}",
            stage.rolls,
            result_in_words(stage.outcome or ("under way" if stage.rolls else "not begun")),
        )
        for name, stage in stages.items()
    ]
    return Section.of("Components", rows, ("Component", "What", "Successes", "Rolls", "Result"))


def in_figures(stages: Mapping[str, Stage]) -> list[dict[str, Any]]:
    return [{"name": name, **stage.model_dump()} for name, stage in stages.items()]


class _Parts(Inputs):
    components: Annotated[
        tuple[Component, ...],
        Field(min_length=1, max_length=MOST_COMPONENTS),
        about(
            f"A major component, like {FORM}. Add ', x4' for a batch. Put semicolons between them."
        ),
        Separated(split_long_entries),
    ]
    tier: Annotated[TierName | None, about("The tier of components that name none.")] = None
    intelligence: Annotated[Attribute | None, about("Dots in Intelligence."), Helps.MORE] = None
    composure: Annotated[Attribute | None, about("Dots in Composure."), Helps.MORE] = None
    attribute: Annotated[
        Attribute | None, about("Dots in any attribute that is not given by name."), Helps.MORE
    ] = None


class Machine(Crafter, _Parts):
    """Build a machine of several components, one after another.

    Each component is rolled for by itself, and their hours add up. The machine's result is that
    of its worst component.
    """

    command = "machine"
    revision = 2
    examples = (
        {
            "components": [
                "Steam engine: invention, size 8",
                "Wheels: reproduction, composite, size 4, x4",
            ],
            "intelligence": 4,
            "composure": 3,
            "crafts": 4,
            "science": 3,
        },
    )

    class OwnResult(Result):
        needed: Public[int]
        rolls: Public[int]
        hours: Public[int]
        components: Public[list[dict[str, Any]]]

    class OwnForecast(Forecast):
        needed: int
        components: list[dict[str, Any]]

    # One roll of a project is for one component, so the others' requirements do not count.
    first_only: Annotated[bool, Mark.INTERNAL] = False

    @cached_property
    def stages(self) -> dict[str, Stage]:
        stages = {one.name: one.staged(self.tables, self.tier) for one in self.components}
        return {
            name: stage.model_copy(update={"needed": stage.by_the_tables(self.tables)})
            if stage.needed is None
            else stage
            for name, stage in stages.items()
        }

    @cached_property
    def jobs(self) -> Sequence[Job]:
        return [
            self.job(name, stage, self._dots(stage) or 0)
            for name, stage in self.stages.items()
            if name in self._to_do
        ]

    @cached_property
    def _to_do(self) -> list[str]:
        names = [one.name for one in self.components if not (one.stage and one.stage.outcome)]
        return names[:1] if self.first_only else names

    @property
    def rolls_made(self) -> int:
        return sum(one.stage.rolls for one in self.components if one.stage)

    def _dots(self, stage: Stage) -> int | None:
        name = stage.rules(self.tables).attribute
        named = {"intelligence": self.intelligence, "composure": self.composure}
        return named.get(key(name)) or self.attribute or dots_in(self.attributes, name)

    def piece_faults(self) -> Iterable[Problem]:
        faults, names, lacking = [], set(), {}
        for one in self.components:
            if key(one.name) in names:
                faults.append(f"Two components are called {one.name}. Give each its own name.")
            names.add(key(one.name))
            try:
                stage = one.staged(self.tables, self.tier)
                problems = list(stage.beyond(self.tables))
                if one.name in self._to_do and not self._dots(stage):
                    lacking[stage.rules(self.tables).attribute] = one.name
            except BadInput as error:
                problems = list(error.problems)
            faults += [f"{one.name}: {problem.text}" for problem in problems]
        if not self._to_do:
            faults.append("Every component has its result already.")
        yield from (Problem(text, "components") for text in faults)
        for attribute, name in lacking.items():
            yield Problem(f"{name} is rolled with {attribute}: give its dots.", "attribute")

    def figures(self) -> Mapping[str, Any]:
        return {"needed": sum(stage.needed or 0 for stage in self.stages.values())}

    def roll_live(self, table: LiveTable) -> Ending:
        stages, turns, hours = dict(self.stages), 0, self.hours_spent
        latest = ""
        for job in self.jobs:
            worked = job.play(table, turns)
            turns, hours = turns + worked.turns, hours + worked.turns * job.hours_per_roll
            state = {n: getattr(worked, n) for n in ("outcome", "rolls", "inspired")}
            state["progress"] = worked.successes
            stages[job.name] = stages[job.name].model_copy(update=state)
            if worked.outcome is None:
                if worked.turns:
                    latest = f"{job.name} has {worked.successes} of {job.needed} successes. "
                break
            consequence = job.tier.consequence(worked.outcome).text
            table.say(f"{job.name}: {result_in_words(worked.outcome).lower()}. {consequence}")
        outcome, spent = worst(stages.values()), timed(hours, "hours")
        if outcome is None:
            ended = sum(stage.outcome is not None for stage in stages.values())
            verdict = f"{latest}{ended} of {counted(len(stages), 'component')} done after {spent}."
        else:
            failed = [name for name, stage in stages.items() if stage.outcome not in SUCCESSES]
            why = f"{listed(failed)} failed" if failed else "every component works"
            verdict = f"{result_in_words(outcome)} after {spent}: {why}."
        figures = {"rolls": self.rolls_made + turns, "hours": hours}
        return Ending(
            outcome or UNFINISHED,
            f"{verdict} {self.clock.reading(hours)}".strip(),
            figures | {"components": in_figures(stages)},
            (in_rows(stages),),
        )

    def _starts(self, job: int) -> range:
        """The rolls that can have gone before a job, counted only as far as they matter."""
        return range(min(job, self.planned), self.planned + 1) if job else range(1)

    def races(self) -> Sequence[Race]:
        return [
            job.race(after)._replace(turn_by_turn=True)
            for n, job in enumerate(self.jobs)
            for after in self._starts(n)
        ]

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        ended = [stage for stage in self.stages.values() if stage.outcome]
        tick = math.gcd(*(job.hours_per_roll for job in self.jobs))
        schedule = Schedule((ended and worst(ended)) or RESULTS[-1], self.planned)
        solved, rows, figures = iter(finishes), [], []
        for n, job in enumerate(self.jobs):
            own = {after: next(solved) for after in self._starts(n)}
            works, rolls = schedule.add(own, job.hours_per_roll // tick)
            mean = rolls * job.hours_per_roll
            facts = {
                "needed": job.needed,
                "pool": job.pool.dice,
                "hours_per_roll": job.hours_per_roll,
            }
            figures.append({"name": job.name, **facts, "chance": works, "mean_hours": mean})
            rows.append((job.name, *facts.values(), percent(works), number(round(mean, 1))))
        by_result = schedule.by_result()
        chances = dict(zip(RESULTS, by_result.sum(axis=1).tolist(), strict=True))
        timing = Timetable(
            np.arange(by_result.shape[1], dtype=float) * tick,
            by_result.sum(axis=0),
            by_result[[result in SUCCESSES for result in RESULTS]].sum(axis=0),
        )
        columns = ("Component", "Needed", "Pool", "Hours a roll", "Succeeds", "Mean hours")
        summary = Summary({"components": figures}, (Section.of("Components to do", rows, columns),))
        possible = {result: chance for result, chance in chances.items() if chance > 0}
        forecast = self.timed_forecast(possible, timing, self.deadline(within), summary)
        return self.answered(forecast, within)
