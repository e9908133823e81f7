"""A system file's rule that has a target."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Self, cast

from gearwright.core import limits
from gearwright.core.errors import BadInput, Problem
from gearwright.core.forecast import Forecast
from gearwright.core.marks import Mark
from gearwright.core.result import Result
from gearwright.core.wording import counted, listed, number, spoken
from gearwright.dice.arrays import Flags
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Call
from gearwright.engine import NEVER, UNFINISHED, Ending, RaceRule, Summary
from gearwright.odds import race as racing
from gearwright.odds.dead_ends import dead_ends
from gearwright.odds.finish import Finish
from gearwright.odds.moves import moves_of
from gearwright.odds.parts import Succeeds, WorkPart
from gearwright.odds.race import Race, Run, Turn
from gearwright.systems.files.definition import (
    DONE,
    OUT_OF_TURNS,
    PROGRESS,
    TARGET,
    TURN,
    identifier,
    label,
)
from gearwright.systems.files.entries import FIELD
from gearwright.systems.files.explaining import value_in_words
from gearwright.systems.files.one_way import NeedsDice, OneWay
from gearwright.systems.files.rule import FileRule
from gearwright.systems.files.turns import Refused, State, TurnOf, Work


class FileWork(FileRule, RaceRule):
    """`progress`, `turn` and the counters, among its inputs, take up work that is under way."""

    # Whether the test of `reveal` has held at some earlier time, which a campaign remembers.
    revealed: Annotated[bool, Mark.INTERNAL] = False

    @property
    def target(self) -> int:
        return self.in_range(self.definition.named[TARGET], 1, limits.FILE_TARGET)

    @property
    def limit(self) -> int | None:
        limit = self.definition.limit
        return self.in_range(limit, 1, limits.FILE_TURNS) if limit else None

    @property
    def progress(self) -> int:
        return int(self.inputs[PROGRESS])

    @property
    def turns(self) -> int:
        """The turns that were taken before this."""
        return int(self.inputs[TURN]) - 1

    def _counts(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(int(self.inputs[self.entries[name].name]) for name in names)

    @cached_property
    def work(self) -> Work:
        rule = self.definition
        read = rule.read_in_turns | rule.read_in_qualities
        if PROGRESS in rule.read_in_qualities:
            read |= rule.behind[TARGET]
        mosts = [self.in_range(one.most, 1) for one in rule.counters.values() if one.most]
        return Work(self.entries_read(read), tuple(mosts))

    @property
    def concealed(self) -> bool:
        return not self._reveals(self.progress, self._counts(self.definition.capped))

    def _reveals(self, progress: int, counters: Sequence[int]) -> bool:
        rule = self.definition
        if rule.reveal is None or self.revealed:
            return True
        known = dict(zip(rule.capped, counters, strict=True)) | {PROGRESS: progress}
        return bool(OneWay(self.settled.given, known).number(rule.reveal))

    def faults(self) -> Iterable[str | Problem]:
        if any(self.unmet()):
            return
        yield from super().faults()
        rule, limit = self.definition, self.limit
        if self.progress >= self.target:
            yield Problem(
                "That progress finishes the work already. Give less.", f"{FIELD}.progress"
            )
        if limit and self.turns >= limit:
            yield Problem(f"There are no {rule.units} left. Give an earlier turn.", f"{FIELD}.turn")
        for name, count, most in zip(
            rule.capped, self._counts(rule.capped), self.work.mosts, strict=True
        ):
            counter = rule.counters[name]
            if count > most - bool(counter.end):
                why = "ends the work already" if counter.end else "is past its max"
                yield Problem(
                    f"{counter.name} {count:,} {why}. Give less.", f"{FIELD}.{counter.name}"
                )

    def figures(self) -> Mapping[str, Any]:
        return {"target": self.target, **super().figures()}

    def race(self) -> Race:
        return self.race_of(self.work)

    def race_of(self, work: Work) -> Race:
        rule, limit = self.definition, self.limit
        numbers = range(self.turns + 1, limit + 1) if limit and TURN in rule.read_in_turns else [0]
        calls: list[Call[Turn]] = [Call(TurnOf(work, n), (racing.PROGRESS,)) for n in numbers]
        return Race(
            target=self.target - self.progress,
            turn=calls[-1],
            verdict=work,
            opening=tuple(calls[:-1]),
            limit=limit and limit - self.turns,
            carry=State(self._counts(rule.capped)),
            progress=self.progress,
        )

    def parts(self) -> Sequence[WorkPart]:
        return [WorkPart("", self.race(), 1, _Succeeds(self.successes))]

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        if refused := [v.message for v in finishes[0].chances if isinstance(v, Refused)]:
            raise BadInput(refused[0])
        return super().forecast_from(finishes, within)

    def summarise(self, finish: Finish) -> Summary:
        rule, notes = self.definition, self.cost_notes()
        if finish.never:
            return Summary({"tallies": None}, notes=notes)
        names = [rule.counters[name].name for name in rule.tallies]
        tallies = dict(zip(names, finish.tallies, strict=True))
        if tallies:
            means = (f"{label(name)} {number(round(mean, 2))}" for name, mean in tallies.items())
            notes = (f"On average, it adds {listed(means)}.", *notes)
        return Summary({"tallies": tallies}, notes=notes)

    def heading(self, turn: int) -> str:
        return f"{spoken(self.definition.unit)} {self.turns + turn}"

    def roll_live(self, table: LiveTable) -> Ending:
        run, revealed = Run(self.race()), not self.concealed
        stuck = _DeadEnds(run.race)
        self._open(table, revealed=revealed)
        most = self._most_turns()
        while run.verdict is None and not stuck.holds(run):
            if run.turns == most:
                table.say(f"Stopped after {most:,} turns, at the limit of one roll.")
            if run.turns == most or not _next_turn(table, run):
                break
            first, heading = len(table.steps), self.heading(run.turns + 1)
            run.take_turn(table, heading)
            if not (step := table.steps[first]).label:
                table.steps[first] = replace(step, text=f"{heading}. {step.text}")
            if not revealed and run.verdict is None:
                revealed = self._reveals(self.progress + run.gained, _state(run).counters)
                if revealed:
                    table.say(f"The target is revealed: {self.target:,}.")
        ending = self.conclude(run)
        if run.verdict is None and stuck.holds(run):
            ending = ending._replace(outcome=NEVER, verdict="Never: from here the work cannot end.")
        if self.definition.reveal is None:
            return ending
        return ending._replace(
            figures={**ending.figures, "revealed": revealed or bool(run.verdict)}
        )

    def _most_turns(self) -> int:
        """A rule of very many formulas gets fewer turns in one command."""
        rule = self.definition
        formulas = rule.under([*rule.in_turns, *filter(None, [rule.reveal])])
        parts = 1 + sum(len(formula.nodes) for formula in formulas)
        return max(1, min(limits.TURNS_A_ROLL, limits.FILE_PARTS_A_ROLL // parts))

    def _open(self, table: LiveTable, *, revealed: bool) -> None:
        """Say what stays the same from turn to turn, when the work begins."""
        rule, results = self.definition, OneWay(self.settled.given)
        if self.turns:
            return
        for name in rule.named:
            if name == TARGET or (name in rule.read_in_turns and name not in rule.changing):
                # Play may never need it, and says what is wrong if it does.
                with suppress(BadInput):
                    results.value(name)
        for name in results.values:
            secret = not revealed and name in rule.secrets
            table.say(f"{value_in_words(results, name)}.", secret=secret)
        for note in self.cost_notes():
            table.say(note)

    def conclude(self, run: Run) -> Ending:
        rule, verdict = self.definition, run.verdict
        if isinstance(verdict, Refused):
            raise BadInput(verdict.message)
        progress, turns = self.progress + run.gained, self.turns + run.turns
        counts = dict(zip(rule.capped, _state(run).counters, strict=True))
        added = zip(self._counts(rule.tallies), run.tally or [0] * len(rule.tallies), strict=True)
        counts |= dict(zip(rule.tallies, map(sum, added), strict=True))
        counters = {counter.name: counts[name] for name, counter in rule.counters.items()}
        figures = {"progress": progress, "counters": counters, "turns": turns}
        standing = f"Progress {progress:,}/{self.target:,}."
        if verdict is None:
            return Ending(UNFINISHED, standing, figures)
        after = f"after {counted(turns, rule.unit, rule.units)}"
        if verdict not in self.successes:
            name = f"Out of {rule.units}" if verdict == OUT_OF_TURNS else rule.endings[str(verdict)]
            return Ending(str(verdict), f"{name}, {after}. {standing}", figures)
        qualities = {identifier(quality.name): f": {quality.name}." for quality in rule.qualities}
        text = f"Done {after}{'!' if verdict == DONE else qualities[str(verdict)]}"
        return Ending(str(verdict), text, figures | {"overflow": run.surplus})

    def public(self, result: Result) -> Result:
        known = super().public(result)
        if result.figures.get("revealed", True):
            steps = tuple(replace(step, secret=False) for step in result.steps)
            return replace(known, figures=result.figures, steps=steps)
        if result.outcome == NEVER:
            return known
        return replace(known, verdict=f"Progress {result.figures['progress']:,}.")

    def resumed(self, result: Result) -> Self:
        """The same work, from where a roll of it left off."""
        figures = result.figures
        inputs = {**figures["counters"], PROGRESS: figures["progress"], TURN: figures["turns"] + 1}
        return self.changed(inputs=inputs, revealed=figures.get("revealed", False))


class _Succeeds(Succeeds):
    def __call__(self, verdict: Hashable) -> float | None:
        if isinstance(verdict, Refused):
            raise BadInput(verdict.message)
        return super().__call__(verdict)


def _state(run: Run) -> State:
    return cast(State, run.carry)


def _next_turn(table: LiveTable, run: Run) -> bool:
    """As `table.next_turn`, but typed faces that have run out stop only a turn that needs dice."""
    if table.next_turn():
        return True
    if not table.faces_ran_out or run.turns == table.most_turns:
        return False
    turn = cast(TurnOf, run.next_call.rule)
    trial = turn.start(_state(run), run.race.progress + run.gained, None)
    try:
        list(turn.work.play(trial, trial.rows))
    except NeedsDice:
        return False
    return True


class _DeadEnds:
    """Where a race has no way to any ending. Work too large to forecast is taken to have one."""

    def __init__(self, race: Race) -> None:
        self.stuck: Flags | None = None
        try:
            if race.limit is None:
                moves = moves_of(race)[race.turn]
                self.states = moves.states
                self.stuck = dead_ends(moves, race.goal) if moves.whole else None
        except BadInput:
            pass

    def holds(self, run: Run) -> bool:
        if self.stuck is None or run.carry not in self.states:
            return False
        return bool(self.stuck[self.states[run.carry], run.race.progress + run.gained])
