"""A turn of a file's long work, and its endings, in the terms of the race solver."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from gearwright.dice.arrays import np
from gearwright.dice.table import Table
from gearwright.odds.race import Branch, Branches, Turn
from gearwright.systems.files.definition import (
    DONE,
    OUT_OF_TURNS,
    OVERFLOW,
    PROGRESS,
    TARGET,
    TURN,
    Outcome,
    identifier,
)
from gearwright.systems.files.evaluating import Evaluator, Given
from gearwright.systems.files.every_way import EveryWay
from gearwright.systems.files.explaining import explain_turn
from gearwright.systems.files.one_way import OneWay
from gearwright.systems.files.rows import Column, Rows

_BRANCH_COST = 150_000
_ROW_COST = 600
_OVERFLOWS_AT_ONCE = 4_096


class Refused(NamedTuple):
    """The verdict where play meets a fault, such as a division by zero."""

    message: str


class State(NamedTuple):
    """What a turn hands on: the counters that have a max, and its outcome's `end`."""

    counters: tuple[int, ...]
    end: str | Refused = ""


class Played(NamedTuple):
    outcome: Outcome
    state: State
    gain: Column
    tallies: list[Column]
    rows: Rows


@dataclass(frozen=True)
class Work:
    """A rule with all that its turns and qualities read. Work that shares this shares its odds."""

    given: Given
    mosts: tuple[int, ...]  # the max of each counter that has one
    # For finding outcomes that cannot happen: each is then counted as one more tally.
    counting: bool = False

    def play(self, evaluator: Evaluator, rows: Rows) -> Iterator[Played]:
        """One turn: the first outcome that holds, its gain, and what it does to the counters."""
        rule = self.given.rule
        for outcome, chosen in evaluator.first_of(rule.outcomes, rows):
            for some in self._counted_up(evaluator, outcome, chosen):
                amounts = iter(some.stack[bool(outcome.gain) :])
                after = {name: some.known[name] for name in rule.capped}
                for change, amount in zip(outcome.changes, amounts, strict=True):
                    after[change.counter] = after.get(change.counter, 0) * change.adds + amount
                gain = some.stack[0] if outcome.gain else 0
                some.stack = [gain, *(after.get(name, 0) for name in rule.tallies)]
                capped = zip(rule.capped, self.mosts, strict=True)
                for counters, part in some.grouped([_held(after[n], most) for n, most in capped]):
                    state = State(counters, identifier(outcome.end))
                    yield Played(outcome, state, part.stack[0], part.stack[1:], part)

    def _counted_up(self, evaluator: Evaluator, outcome: Outcome, rows: Rows) -> list[Rows]:
        many = [rows]
        for n, change in enumerate(outcome.changes, bool(outcome.gain)):
            if change.counter in self.given.rule.tallies:
                reason = "This takes from a counter with no max, which can only go up."
                many = [
                    sound
                    for some in many
                    for sound in evaluator.guarded(change.amount, some, some.stack[n] < 0, reason)
                ]
        return many

    def known(self, counters: tuple[int, ...], **more: int) -> dict[Any, Any]:
        return dict(zip(self.given.rule.capped, counters, strict=True)) | more

    def full_counter(self, counters: tuple[int, ...]) -> str:
        """The `end` of the first counter that has one and is at its max."""
        rule = self.given.rule
        full = zip(rule.capped, counters, self.mosts, strict=True)
        ends = (rule.counters[name].end for name, count, most in full if count == most)
        return next(filter(None, ends), "")

    def stops(self, state: State) -> bool:
        return bool(state.end or self.full_counter(state.counters))

    def __call__(self, surplus: int, state: State) -> str | Refused:
        """The race's verdict."""
        if state.end:
            return state.end
        if surplus < 0:
            if state not in self._short:
                self._short[state] = identifier(self.full_counter(state.counters)) or OUT_OF_TURNS
            return self._short[state]
        if not self.given.rule.qualities:
            return DONE
        block, place = divmod(surplus, _OVERFLOWS_AT_ONCE) if self.reads_overflow else (0, 0)
        if (state, block) not in self._qualities:
            self._qualities[state, block] = self._quality_at_each(state, block)
        return self._qualities[state, block][place]

    @cached_property
    def reads_overflow(self) -> bool:
        return not self.given.rule.read_in_qualities.isdisjoint((OVERFLOW, PROGRESS))

    @cached_property
    def _short(self) -> dict[State, str]:
        return {}

    @cached_property
    def _qualities(self) -> dict[tuple[State, int], list[str | Refused]]:
        return {}

    def _quality_at_each(self, state: State, block: int) -> list[str | Refused]:
        rule, size = self.given.rule, _OVERFLOWS_AT_ONCE if self.reads_overflow else 1
        overflow = np.arange(size) + block * size
        known = self.known(state.counters) | {OVERFLOW: overflow}
        if PROGRESS in rule.read_in_qualities:
            known[PROGRESS] = overflow + OneWay(self.given).number(rule.named[TARGET])
        evaluator, verdicts = EveryWay(self.given), np.empty(size, dtype=object)
        found: list[tuple[str | Refused, Rows]] = [
            (identifier(quality.name), rows)
            for quality, rows in evaluator.first_of(rule.qualities, Rows(known, [], np.ones(size)))
        ]
        for verdict, rows in [*found, *((Refused(why), rows) for why, rows in evaluator.refused)]:
            one = np.empty(1, dtype=object)
            one[0] = verdict
            verdicts[rows.known[OVERFLOW] - block * size] = one
        return list(verdicts)


def _held(count: Column, most: int) -> Column:
    return min(max(count, 0), most) if isinstance(count, int) else count.clip(0, most)


@dataclass(frozen=True)
class TurnOf:
    """A turn rule for a race. `number` is 0 for a rule that does not read it."""

    work: Work
    number: int = 0

    def start(self, state: State, progress: int, table: Table | None) -> OneWay:
        known: Mapping[str, int] = self.work.known(state.counters, turn=self.number)
        return OneWay(self.work.given, {**known, PROGRESS: progress}, table)

    def __call__(self, table: Table, state: State, progress: int) -> Turn:
        one_way = self.start(state, progress, table)
        (played,) = self.work.play(one_way, one_way.rows)
        after = dict(zip(self.work.given.rule.capped, played.state.counters, strict=True))
        mosts = dict(zip(after, self.work.mosts, strict=True))
        explain_turn(table, one_way, played.outcome, after, mosts)
        tallies = tuple(map(int, played.tallies))
        return Turn(int(played.gain), played.state, self.work.stops(played.state), tallies)

    def branches(self, state: State, goal: int) -> Branches:
        work, ways = self.work, []
        evaluator = EveryWay(work.given, goal)
        start = Rows(work.known(state.counters) | {TURN: self.number})
        for outcome, after, gain, tallies, rows in work.play(evaluator, start):
            progress = rows.known.get(PROGRESS)
            assert not isinstance(progress, int)
            per_row = _ROW_COST if progress is not None else 10 * (2 + len(tallies))
            evaluator.charge(_BRANCH_COST + per_row * len(rows.chance))
            if work.counting:
                tallies = [int(outcome is one) for one in work.given.rule.outcomes]
            # How far past the target matters only to a quality, and nothing does after an `end`.
            gains = rows.full(gain).clip(-goal, None if work.reads_overflow else goal)
            after = State((), after.end) if after.end else after
            added = tuple(map(rows.full, tallies))
            ways.append(Branch(after, work.stops(after), gains, rows.chance, added, progress))
        for message, rows in evaluator.refused:
            at = rows.full(rows.known[PROGRESS]) if PROGRESS in rows.known else None
            ways.append(
                Branch(State((), Refused(message)), True, rows.full(0), rows.chance, (), at)
            )
        return Branches(ways, evaluator.whole, evaluator.work)
