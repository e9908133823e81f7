"""Base classes of rules that take many rolls, and forecasting them in a batch."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import islice
from typing import ClassVar

from gearwright.core.choices import Choices
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.forecast import Forecast, Timing
from gearwright.core.wording import percent, spoken
from gearwright.dice.live import LiveTable
from gearwright.engine.dice_rule import DiceRule, Ending, checked_deadline
from gearwright.engine.single_roll import Summary
from gearwright.odds.finish import Finish
from gearwright.odds.parts import Setting, Succeeds, WorkPart
from gearwright.odds.race import Race, Run
from gearwright.odds.timing import Paced, Timetable

NEVER = "never"
UNFINISHED = "unfinished"


def solve(races: Sequence[Race]) -> list[Finish]:
    # The solver and NumPy load with the first forecast, so that a roll starts without them.
    from gearwright.odds import solver

    return solver.solve(races)


class LongWork(DiceRule):
    """Work made of races. Its `roll_live` asks `table.next_turn()` before every turn."""

    # The unit of time, in the plural.
    unit: ClassVar[str]

    def races(self) -> Sequence[Race]:
        raise NotImplementedError

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        """The forecast, from the solved `races`. End it with `timed_forecast`."""
        raise NotImplementedError

    def forecast(self, within: float | None) -> Forecast:
        return self.forecast_from(solve(self.races()), within)

    def timing_in_rolls(self) -> Timing | None:
        """When it ends, in a project's rolls and not in its unit. None if that is unknown."""
        return None

    def parts(self) -> Sequence[WorkPart]:
        """The races that a strategy plans, all of which must succeed."""
        raise BadInput(f"{self.title} has no strategy. Ask for advice instead.")

    def setting(self, within: float | None) -> Setting:
        return Setting(within)

    def choices(self) -> Choices:
        """The choices that its own inputs offer a strategy."""
        return Choices()

    def timed_forecast(
        self,
        chances: Mapping[str, float],
        timing: Paced | Timetable,
        within: float | None,
        summary: Summary,
    ) -> Forecast:
        return self.OwnForecast(
            title=self.title,
            odds=self.in_order(chances),
            successes=self.successes,
            figures={**self.figures(), **summary.figures},
            sections=summary.sections,
            notes=summary.notes,
            unit=self.unit,
            duration=timing.duration(self.unit),
            deadline=within,
            within=None if within is None else timing.succeeded_by(within),
            headline=summary.headline,
            timing=timing,
        )


class RaceRule(LongWork):
    """Work that is one race. It resumes through its inputs, such as the progress so far."""

    def race(self) -> Race:
        raise NotImplementedError

    def conclude(self, run: Run) -> Ending:
        """The result of a live race, whether it has ended or not."""
        raise NotImplementedError

    def heading(self, turn: int) -> str:
        """What the explanation calls a turn, counted from 1."""
        return f"{spoken(self.unit.removesuffix('s'))} {turn}"

    def stuck(self, turn: int) -> str | None:
        """Why nothing can be gained from that turn on, if so. Then no more dice are rolled."""
        return None

    def outcome_of(self, verdict: Hashable) -> str:
        return str(verdict)

    def timing(self, finish: Finish) -> Paced | Timetable:
        return self.paced(finish, 1)

    def timing_in_rolls(self) -> Timing:
        return self.paced(solve(self.races())[0], 1)

    def summarise(self, finish: Finish) -> Summary:
        return Summary()

    def paced(self, finish: Finish, pace: float) -> Paced:
        won = [verdict for verdict in finish.chances if self.outcome_of(verdict) in self.successes]
        return Paced(finish, won, pace)

    def races(self) -> Sequence[Race]:
        return [self.race()]

    def parts(self) -> Sequence[WorkPart]:
        return [WorkPart("", self.race(), 1, Succeeds(self.successes))]

    def roll_live(self, table: LiveTable) -> Ending:
        run = Run(self.race())
        while run.verdict is None and table.next_turn():
            if reason := self.stuck(run.turns + 1):
                return self.conclude(run)._replace(outcome=NEVER, verdict=reason)
            run.take_turn(table, self.heading(run.turns + 1))
        return self.conclude(run)

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        (finish,) = finishes
        chances = {NEVER: finish.never} if finish.never else {}
        for verdict, chance in finish.chances.items():
            outcome = self.outcome_of(verdict)
            chances[outcome] = chances.get(outcome, 0.0) + chance
        summary = self.summarise(finish)
        if finish.never and finish.chances:
            summary = summary._replace(headline=f"Never ends {percent(finish.never)} of the time.")
        elif finish.never:
            summary = summary._replace(headline=self.stuck(len(self.race().opening) + 1) or "")
        return self.timed_forecast(chances, self.timing(finish), within, summary)


def forecast_all(
    rules: Sequence[DiceRule], within: float | None = None
) -> list[Forecast | GearwrightError]:
    """Forecast many rules, solving their races as one batch. A refusal takes its rule's place."""
    within = checked_deadline(within)
    batched = {
        n: rule.races()
        for n, rule in enumerate(rules)
        if isinstance(rule, LongWork) and not any(rule.unmet())
    }
    try:
        finishes = iter(solve([race for races in batched.values() for race in races]))
    except GearwrightError:
        # One race is past a limit. Solving each alone shows which.
        batched, finishes = {}, iter(())
    forecasts: list[Forecast | GearwrightError] = []
    for n, rule in enumerate(rules):
        try:
            if n in batched and isinstance(rule, LongWork):
                forecasts.append(
                    rule.forecast_from(list(islice(finishes, len(batched[n]))), within)
                )
            else:
                forecasts.append(rule.odds(within=within))
        except GearwrightError as refusal:
            forecasts.append(refusal)
    return forecasts
