"""A machine: one extended action for each component. Its crafters work side by side."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Self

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
from gearwright.odds.parts import Setting, WorkPart
from gearwright.odds.race import Race
from gearwright.odds.timing import Timetable
from gearwright.systems.nwod.check import result_in_words
from gearwright.systems.nwod.colleague import COLLEAGUE_FORM, Colleague
from gearwright.systems.nwod.component import FORM, MOST_COMPONENTS, Component
from gearwright.systems.nwod.crafter import Crafter
from gearwright.systems.nwod.game import RESULTS, SUCCESSES
from gearwright.systems.nwod.job import Job
from gearwright.systems.nwod.piece import Stage
from gearwright.systems.nwod.schedule import Steps
from gearwright.systems.nwod.timing import Ends, in_rolls, shift, shift_races, side_by_side
from gearwright.systems.nwod.typed import Attribute, TierName, dots_in


def worst(stages: Iterable[Stage]) -> str | None:
    """A machine is as good as its worst component. It has no result until they all have."""
    outcomes = [stage.outcome for stage in stages]
    return None if None in outcomes else min(map(str, outcomes), key=RESULTS.index)


def in_rows(stages: Mapping[str, Stage], crafters: Mapping[str, str]) -> Section:
    """`crafters` names each component's, if the machine has several."""
    rows = [
        (
            name,
            *([crafters[name]] if crafters else []),
            stage.in_words,
            f"{stage.progress}/{stage.needed}",
            stage.rolls,
            result_in_words(stage.outcome or ("under way" if stage.rolls else "not begun")),
        )
        for name, stage in stages.items()
    ]
    columns = ("Component", *["Crafter"] * bool(crafters), "What", "Successes", "Rolls", "Result")
    return Section.of("Components", rows, columns)


def in_figures(stages: Mapping[str, Stage], crafters: Mapping[str, str]) -> list[dict[str, Any]]:
    return [
        {"name": name, "crafter": crafters.get(name), **stage.model_dump()}
        for name, stage in stages.items()
    ]


class _Parts(Inputs):
    components: Annotated[
        tuple[Component, ...],
        Field(min_length=1, max_length=MOST_COMPONENTS),
        about(
            f"A major component, like {FORM}. Add ', x4' for a batch, or ', by Tom'. "
            "Put semicolons between them."
        ),
        Separated(split_long_entries),
    ]
    crafters: Annotated[
        tuple[Colleague, ...],
        Field(max_length=MOST_COMPONENTS),
        about(f"Another crafter, like {COLLEAGUE_FORM}. In a campaign, the sheet gives the dots."),
        Separated(split_long_entries),
    ] = ()
    tier: Annotated[TierName | None, about("The tier of components that name none.")] = None
    intelligence: Annotated[
        Attribute | None,
        about("Dots that are rolled for an Invention or a Quantum Leap."),
        Helps.MORE,
    ] = None
    composure: Annotated[
        Attribute | None, about("Dots that are rolled for a Reproduction."), Helps.MORE
    ] = None
    attribute: Annotated[
        Attribute | None, about("Dots in any attribute that is not given by name."), Helps.MORE
    ] = None


class Machine(Crafter, _Parts):
    """Build a machine of several components.

    Each component is rolled for by itself. One crafter's hours add up, and different crafters work
    side by side. The machine's result is that of its worst component.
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
    def shares(self) -> dict[str, Self]:
        """Each crafter's components as a machine of their own, by the key of the crafter's name.

        The machine's own crafter has the key "".
        """
        if not self.crafters:
            return {"": self}
        others = {key(one.name): one for one in self.crafters}
        whose = dict.fromkeys(key(one.crafter or "") for one in self.components)
        return {name: self._share(others.get(name)) for name in whose}

    def _share(self, other: Colleague | None) -> Self:
        values: dict[str, Any] = {name: getattr(self, name) for name in type(self).model_fields}
        if other:
            values |= dict(other) | {"crafter_name": other.name, "assistants": (), "willpower": 0}
            del values["name"]
        whose = key(other.name) if other else ""
        own = [one for one in self.components if key(one.crafter or "") == whose]
        values["components"] = tuple(one.model_copy(update={"crafter": None}) for one in own)
        values["promised"] = tuple(p for p in self.promised if p.crafter == values["crafter_name"])
        # These values were validated as part of the whole.
        share = self.model_construct(None, **values | {"crafters": (), "first_only": False})
        share.__dict__.update(book=self.book, given=self.given)
        return share

    @cached_property
    def _share_of(self) -> dict[str, Self]:
        return {one.name: self.shares[key(one.crafter or "")] for one in self.components}

    @property
    def _crafter_names(self) -> dict[str, str]:
        shares = self._share_of.items() if self.crafters else ()
        return {name: share.crafter_name or "The crafter" for name, share in shares}

    def crafter_of(self, job: Job) -> Self:
        return self._share_of[job.name]

    @cached_property
    def jobs(self) -> Sequence[Job]:
        if self.crafters:
            jobs = {job.name: job for share in self.shares.values() for job in share.jobs}
            return [jobs[name] for name in self._to_do]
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
        return sum(one.stage.rolls for one in self.components if one.stage and not one.crafter)

    @property
    def hours_spent(self) -> int:
        if self.crafters and self.hours is None:
            return self.shares[""].hours_spent if "" in self.shares else 0
        return super().hours_spent

    @property
    def now(self) -> float:
        """With several crafters, the earliest hour at which one of them has work left."""
        if self.crafters:
            return min(self.crafter_of(job).now for job in self.jobs)
        return super().now

    def _dots(self, stage: Stage) -> int | None:
        name = stage.rules(self.tables).attribute
        named = {"intelligence": self.intelligence, "composure": self.composure}
        return named.get(key(name)) or self.attribute or dots_in(self.attributes, name)

    def _crafter_faults(self) -> Iterator[str]:
        named = {key(one.crafter): one.crafter for one in self.components if one.crafter}
        given = [key(one.name) for one in self.crafters]
        for name in (name for spelled, name in named.items() if spelled not in given):
            yield f"Give the dots of {name} in `crafters`, like {COLLEAGUE_FORM}."
        for n, one in enumerate(self.crafters):
            if key(one.name) in given[:n]:
                yield f"{one.name} is given twice. Give each crafter once."
            elif key(one.name) not in named:
                yield f"{one.name} has no component. End one with ', by {one.name}'."

    def piece_faults(self) -> Iterable[Problem]:
        if wrong := list(self._crafter_faults()):
            yield from (Problem(text, "crafters") for text in wrong)
            return
        faults, names = [], set()
        lacking: dict[tuple[str, str | None], str] = {}
        for one in self.components:
            if key(one.name) in names:
                faults.append(f"Two components are called {one.name}. Give each its own name.")
            names.add(key(one.name))
            try:
                stage = one.staged(self.tables, self.tier)
                problems = list(stage.beyond(self.tables))
                if one.name in self._to_do:
                    needs = self.shares[key(one.crafter or "")]._lacking(stage, one.crafter)
                    lacking |= {(what, one.crafter): one.name for what in needs}
            except BadInput as error:
                problems = list(error.problems)
            faults += [f"{one.name}: {problem.text}" for problem in problems]
        if not self._to_do:
            faults.append("Every component has its result already.")
        yield from (Problem(text, "components") for text in faults)
        for (what, who), name in lacking.items():
            if who:
                yield Problem(f"{name} needs {who}'s {what}: give its dots.", "crafters")
            else:
                yield Problem(f"{name} is rolled with {what}: give its dots.", "attribute")

    def _lacking(self, stage: Stage, colleague: str | None) -> Iterator[str]:
        if not self._dots(stage):
            yield stage.rules(self.tables).attribute
        if colleague and self.book.rulings["roll_limit"] == "resolve" and not self.resolve:
            yield "Resolve"

    def unqualified(self, job: Job, who: str = "the crafter") -> Iterator[str]:
        if not self.crafters:
            return super().unqualified(job, who)
        share = self.crafter_of(job)
        return share.unqualified(
            job, who if share is self.shares.get("") else str(share.crafter_name)
        )

    def unmet(self) -> Iterable[str]:
        yield from super().unmet()
        helpers = {key(one.name) for one in self.assistants if one.name}
        for one in self.components:
            if (
                one.crafter
                and key(one.crafter) in helpers
                and not (one.stage and one.stage.outcome)
            ):
                yield f"{one.crafter} builds {one.name}, and cannot assist as well."
        if self.willpower and "" not in self.shares:
            yield "Others build every component, so there is no roll to spend Willpower on."

    def figures(self) -> Mapping[str, Any]:
        return {"needed": sum(stage.needed or 0 for stage in self.stages.values())}

    def roll_live(self, table: LiveTable) -> Ending:
        stages, latest = dict(self.stages), ""
        turns = dict.fromkeys(self.shares, 0)
        hours = {whose: share.hours_spent for whose, share in self.shares.items()}
        crafters = {one.name: key(one.crafter or "") for one in self.components}
        last = crafters[self.jobs[0].name]
        for job in self.jobs:
            whose = crafters[job.name]
            worked = job.play(table, turns[whose])
            turns[whose] += worked.turns
            hours[whose] += worked.turns * job.hours_per_roll
            last = whose if worked.turns else last
            state = {n: getattr(worked, n) for n in ("outcome", "rolls", "inspired")}
            state["progress"] = worked.successes
            stages[job.name] = stages[job.name].model_copy(update=state)
            if worked.outcome is None:
                if worked.turns:
                    latest = f"{job.name} has {worked.successes} of {job.needed} successes. "
                break
            consequence = job.tier.consequence(worked.outcome).text
            table.say(f"{job.name}: {result_in_words(worked.outcome).lower()}. {consequence}")
        clocks = {whose: hours[whose] + max(0, s.waited) for whose, s in self.shares.items()}
        if (outcome := worst(stages.values())) is None:
            ended = sum(stage.outcome is not None for stage in stages.values())
            spent, now = timed(hours[last], "hours"), clocks[last]
            who = self.shares[last].crafter_name or "the crafter"
            spent = f"; {who} has worked {spent}" if self.crafters else f" after {spent}"
            verdict = f"{latest}{ended} of {counted(len(stages), 'component')} done{spent}."
        else:
            failed = [name for name, stage in stages.items() if stage.outcome not in SUCCESSES]
            why = f"{listed(failed)} failed" if failed else "every component works"
            spent, now = timed(max(hours.values()), "hours"), max(clocks.values())
            verdict = f"{result_in_words(outcome)} after {spent}: {why}."
        figures = {"rolls": sum(s.rolls for s in stages.values()), "hours": max(hours.values())}
        return Ending(
            outcome or UNFINISHED,
            f"{verdict} {self.clock.reading(now)}".strip(),
            figures | {"components": in_figures(stages, self._crafter_names)},
            (in_rows(stages, self._crafter_names),),
        )

    def races(self) -> Sequence[Race]:
        return [race for s in self.shares.values() if s.jobs for race in shift_races(s)]

    def timing_in_rolls(self) -> Timetable:
        done = [stage.outcome in SUCCESSES for stage in self.stages.values() if stage.outcome]
        return in_rolls([share for share in self.shares.values() if share.jobs], sound=all(done))

    def _planned_share(self) -> Self:
        """A strategy is for one crafter: the machine's own, if they have work left."""
        return min(
            (s for s in self.shares.values() if s.jobs), key=lambda s: s is not self.shares.get("")
        )

    def parts(self) -> Sequence[WorkPart]:
        return self._planned_share().parts() if self.crafters else super().parts()

    def setting(self, within: float | None) -> Setting:
        if any(stage.outcome not in (None, *SUCCESSES) for stage in self.stages.values()):
            return Setting(None, 0, ("A component has failed. Rebuild it first.",))
        own, deadline = self._planned_share(), self.deadline(within)

        def left(share: Self) -> float | None:
            return None if deadline is None else max(0, deadline - (share.now - self.now))

        if not (others := [s for s in self.shares.values() if s.jobs and s is not own]):
            return Setting(left(own))
        who = own.crafter_name or "the main crafter"
        said = f"Choices and mean times are for the components of {who}. Others count as forecast."
        return Setting(left(own), math.prod(s.forecast(left(s)).chance for s in others), (said,))

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        ended = [stage for stage in self.stages.values() if stage.outcome]
        solved, steps, now = iter(finishes), Steps(), self.now
        ends = [Ends.at(0, (ended and worst(ended)) or RESULTS[-1])]
        chances: dict[str, tuple[float, float]] = {}
        notes: list[str] = []
        for share in self.shares.values():
            own = Ends.at(0, RESULTS[-1])
            if share.jobs:
                own, jobs, said = shift(share, solved, steps)
                chances |= jobs
                notes += said
            ends.append(own.later(share.now - now))
        if self.crafters:
            start = f", counted from hour {number(now)}" if now else ""
            notes.append(f"Crafters work side by side, so the time is the slowest one's{start}.")
        whole, (figures, section) = side_by_side(ends), self._to_do_in_rows(chances)
        summary = Summary({"components": figures}, (section,), notes=tuple(notes))
        forecast = self.timed_forecast(
            whole.chances, whole.timetable, self.deadline(within), summary
        )
        return self.answered(forecast, within)

    def _to_do_in_rows(
        self, chances: Mapping[str, tuple[float, float]]
    ) -> tuple[list[dict[str, Any]], Section]:
        crafters, rows, figures = self._crafter_names, [], []
        for job in self.jobs:
            works, rolls = chances[job.name]
            mean, who = rolls * job.hours_per_roll, crafters.get(job.name)
            facts = {
                "needed": job.needed,
                "pool": job.pool.dice,
                "hours_per_roll": job.hours_per_roll,
            }
            odds = {"chance": works, "mean_hours": mean}
            figures.append({"name": job.name, "crafter": who, **facts, **odds})
            names = filter(None, (job.name, who))
            rows.append((*names, *facts.values(), percent(works), number(round(mean, 1))))
        columns = ("Needed", "Pool", "Hours a roll", "Succeeds", "Mean hours")
        heads = ("Component", *["Crafter"] * bool(crafters), *columns)
        return figures, Section.of("Components to do", rows, heads)
