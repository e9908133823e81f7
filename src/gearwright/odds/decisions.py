"""Long work with choices, as a graph: each state, the decisions open in it, and where they lead.

A state holds everything but the progress and the time left. The solver steps those as arrays.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gearwright.core.errors import BadInput
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, Numbers
from gearwright.odds.finish import SLACK
from gearwright.odds.moves import MOST_CELLS
from gearwright.odds.parts import WorkPart
from gearwright.odds.transitions import Band, Listed, Sliding, Transition, TurnWays, Ways

NO_PART = -1
# With progress and time, each state takes a byte or two. Without them, each is made in Python.
MOST_STATES, MOST_SITUATIONS = 50_000_000, 40_000
MOST_DECISIONS = 200_000
_DECISION_COST = 10_000


class TooLarge(BadInput):
    """A strategy is past one of its limits. Whoever knows its choices can say what to drop."""

    @classmethod
    def past(cls, limit: int, what: str) -> "TooLarge":
        return cls(f"This strategy is past the limit of {limit:,} {what}.")


@dataclass(frozen=True)
class Menu:
    """The choices, numbered with investments first. A set of them is a number, a bit for each."""

    # The parts under a set of choices.
    parts: Callable[[int], Sequence[WorkPart]]
    takes: Sequence[int] = ()
    # For each investment, the set that must be bought before it.
    after: Sequence[int] = ()
    uses: Sequence[int | None] = ()
    deadline: float | None = None
    # Whether there is no choice of part.
    in_order: bool = False
    # The most rolls that can be paid for along with a set of investments.
    rolls_paid: Callable[[int], float] = lambda bought: math.inf


class State(NamedTuple):
    """`rolls` counts those of the part, and `made` those of the work, only while they matter."""

    bought: int
    uses: tuple[int | None, ...]
    done: int
    part: int
    carry: Hashable
    rolls: int
    made: int


class Decision(NamedTuple):
    """A roll on `part` with the boosts in `chosen`, or with `NO_PART` an investment, or nothing."""

    chosen: int
    part: int


@dataclass(eq=False)
class Effect:
    """What a decision does, from each progress: where it goes on, wins at what time, and loses.

    `onward` has the next carry, or `_NEXT_PART`. A transition of None leaves the progress alone.
    """

    time: int
    lost: Chances
    won: dict[float, Chances] = field(default_factory=dict)
    onward: list[tuple[Hashable, Transition | None]] = field(default_factory=list)


class Link(NamedTuple):
    """The decisions in `rows` lead to `states` by one transition, which takes `time`."""

    transition: Transition | None
    time: int
    rows: Numbers
    states: Numbers


_NEXT_PART = object()
_Open = tuple[Decision, Effect, list[State]]


class Graph:
    """States are numbered by how many decisions they have, most first.

    A decision is a row. Rows `offsets[n]` to `offsets[n + 1]` hold the nth decision of as many
    states as have one, and a state's decisions spend more and more. Without a deadline, a roll
    that changes nothing is left out of its effect: it is simply made again.
    """

    def __init__(self, menu: Menu) -> None:
        self.menu, self.parts = menu, menu.parts(0)
        self._ways, self._cells = TurnWays(), 0
        self._effects: dict[Hashable, Effect] = {}
        self._faults: dict[str, int] = {}
        self._measure()
        lone = self.parts[0] if len(self.parts) == 1 else None
        carries = (lone.starts or {lone.race.carry: 1.0}) if lone else {None: 1.0}
        part, uses = 0 if lone else NO_PART, tuple(menu.uses)
        starts = {State(0, uses, 0, part, carry, 0, 0): p for carry, p in carries.items()}
        self.progress = lone.race.progress if lone else 0
        self._number(self._explore(starts))
        self.starts = {self.numbers[state]: chance for state, chance in starts.items()}
        # The likeliest of them.
        self.first = max(self.starts, key=self.starts.__getitem__)

    @property
    def faults(self) -> dict[str, int]:
        """The refusals that only some choices can lead to, each with such a set of choices."""
        return {text: chosen for text, chosen in self._faults.items() if chosen}

    def _measure(self) -> None:
        """Find what the states must count, and refuse too many of them before any is made."""
        menu, count = self.menu, len(self.parts)
        others = math.prod((n or 0) + 1 for n in menu.uses) * count * 2 ** (count - 1)
        rolls = 2 ** len(menu.uses)
        sets = [0]
        for n, before in enumerate(menu.after):
            sets += [one | 1 << n for one in sets if one & before == before]
            if len(sets) * max(others, rolls) > MOST_SITUATIONS:
                break
        self._require(len(sets) * max(others, rolls), 1, 1)
        if len(sets) * math.prod(2 * n + 1 if n else 2 for n in menu.uses) > MOST_DECISIONS:
            raise TooLarge.past(MOST_DECISIONS, "moves to weigh")
        parts = [part for bought in sets for part in menu.parts(bought)]
        self.length = max(part.race.goal for part in parts)
        self.tick = math.gcd(*(part.pace for part in parts), *menu.takes)
        self.ticks, self._most_rolls = 1, math.inf
        if menu.deadline is not None:
            self.ticks = math.floor(menu.deadline / self.tick + SLACK) + 1
            self._most_rolls = menu.deadline // min(part.pace for part in parts) + 1
        limited = [part.race.limit for part in parts if part.race.limit is not None]
        self._limited = any(limit < self._most_rolls for limit in limited)
        paid = [n for n in map(menu.rolls_paid, sets) if n < self._most_rolls]
        planned = max(len(part.race.opening) for part in parts)
        self._counted = int(min(max([planned, *paid]), self._most_rolls))
        self.counts_rolls = self._limited or bool(paid)
        counts = max(self._counted + 1, min(limited) if self._limited else 1)
        self._require(len(sets) * others * counts, self.length, self.ticks)

    def _require(self, situations: int, length: int, ticks: int) -> None:
        if situations > MOST_SITUATIONS:
            raise TooLarge.past(MOST_SITUATIONS, "states, progress and time aside")
        if situations * length * ticks > MOST_STATES:
            raise TooLarge.past(MOST_STATES, "states")

    def _explore(self, starts: Iterable[State]) -> dict[State, list[_Open]]:
        found: dict[State, list[_Open]] = {}
        waiting, rows = list(starts), 0
        nothing = (Decision(0, NO_PART), Effect(0, np.ones(self.length)), list[State]())
        while waiting:
            if (state := waiting.pop()) in found:
                continue
            rolls = list(self._rolls_from(state))
            own = found[state] = [*(rolls or [nothing]), *self._investments(state)]
            waiting += [after for *_, states in own for after in states if after not in found]
            rows += len(own)
            spend(len(own) * _DECISION_COST)
            self._require(len(found), self.length, self.ticks)
            if rows > MOST_DECISIONS:
                raise TooLarge.past(MOST_DECISIONS, "moves to weigh")
            if rows * self.length + self._cells > MOST_CELLS:
                raise TooLarge.past(MOST_CELLS, "numbers in its tables")
        return found

    def _parts_open(self, state: State) -> Sequence[int]:
        if state.part != NO_PART:
            return [state.part]
        left = [n for n in range(len(self.parts)) if not state.done >> n & 1]
        if self.menu.in_order:
            return left[:1]
        return [n for n in left if self.parts[n].begun] or left

    def _rolls_from(self, state: State) -> Iterator[_Open]:
        menu, first = self.menu, len(self.menu.takes)
        if state.made >= menu.rolls_paid(state.bought):
            return
        held = [n for n, uses in enumerate(state.uses) if uses != 0]
        made = min(state.made + 1, self._counted)
        for some in (some for size in range(len(held) + 1) for some in combinations(held, size)):
            chosen = sum(1 << first + n for n in some)
            uses = tuple(u - 1 if u and n in some else u for n, u in enumerate(state.uses))
            for n in self._parts_open(state):
                race = menu.parts(state.bought)[n].race
                if state.rolls >= (race.limit or math.inf):
                    continue
                carry = race.carry if state.part == NO_PART else state.carry
                rolls = state.rolls + (self._limited and race.limit is not None)
                after = State(state.bought, uses, state.done, n, carry, rolls, made)
                effect = self._roll(state, after, chosen)
                yield Decision(chosen, n), effect, self._states(after, effect)

    def _investments(self, state: State) -> Iterator[_Open]:
        for n, before in enumerate(self.menu.after):
            bought = state.bought | 1 << n
            open_ = bought != state.bought and state.bought & before == before
            if open_ and state.made <= self.menu.rolls_paid(bought):
                after = state._replace(bought=bought)
                effect = self._investment(state, after, self.menu.takes[n])
                yield Decision(1 << n, NO_PART), effect, self._states(after, effect)

    @staticmethod
    def _states(after: State, effect: Effect) -> list[State]:
        bought, uses, done, part, _, rolls, made = after
        return [
            State(bought, uses, done | 1 << part, NO_PART, None, 0, made)
            if carry is _NEXT_PART
            else State(bought, uses, done, part, carry, rolls, made)
            for carry, _ in effect.onward
        ]

    def _is_last(self, state: State) -> bool:
        return state.done.bit_count() == len(self.parts) - 1

    def _roll(self, state: State, after: State, chosen: int) -> Effect:
        part, last = self.menu.parts(state.bought)[after.part], self._is_last(state)
        race, boosted = part.race, self.menu.parts(state.bought | chosen)[after.part].race
        final, again = after.rolls == race.limit, after == state and self.menu.deadline is None
        turn = min(state.made, len(boosted.opening))
        quick = (state.bought | chosen, after.part, turn, after.carry, last, final, again)
        if quick not in self._effects:
            call = (*boosted.opening, boosted.turn)[turn]
            # Different choices often come to the same dice.
            same = (call, race.goal, race.verdict, part.pace, part.won, *quick[3:])
            if same not in self._effects:
                ways = self._ways.of(race, call, after.carry)
                if final:
                    ways = (way._replace(stop=True) for way in ways)
                elif again:
                    ways = (w if w.stop or w.carry != after.carry else w.moving() for w in ways)
                self._effects[same] = self._effect(part, ways, last, quick[0])
            self._effects[quick] = self._effects[same]
        return self._effects[quick]

    def _investment(self, state: State, after: State, takes: int) -> Effect:
        was, part = (self.menu.parts(one.bought)[state.part] for one in (state, after))
        if state.part == NO_PART or part.race.goal >= was.race.goal:
            name: Hashable = (takes, state.carry)
            if name not in self._effects:
                stay = [(state.carry, None)]
                self._effects[name] = Effect(takes, np.zeros(self.length), onward=[*stay])
            return self._effects[name]
        # A lower target may have been reached already.
        name = (takes, after.bought, state.part, state.carry, self._is_last(state))
        if name not in self._effects:
            at = np.arange(self.length)
            ways = Ways(state.carry, False, at, at, np.ones(self.length))
            timed = part._replace(pace=takes, won=lambda v: None if part.won(v) is None else takes)
            self._effects[name] = self._effect(timed, [ways], self._is_last(state), after.bought)
        return self._effects[name]

    def _effect(
        self, part: WorkPart, every: Iterable[Ways | Band], last: bool, chosen: int
    ) -> Effect:
        length, goal = self.length, part.race.goal
        effect = Effect(part.pace, np.zeros(length))
        onward: dict[Hashable, list[tuple[Numbers, Numbers, Chances]]] = defaultdict(list)
        for ways in every:
            if isinstance(ways, Ways):
                onward[ways.carry].append(ways.onward(goal))
            elif not ways.stop:
                effect.onward.append((ways.carry, Sliding(ways, goal, length)))
            ends, chance_of = ways.endings(goal, length)
            times = [self._time(part, end - goal, ways.carry, chosen) for end in ends.tolist()]
            for time in set(times):
                added = chance_of(np.array([one == time for one in times]))
                if time is None:
                    effect.lost += added
                else:
                    effect.won[time] = effect.won.get(time, np.zeros(length)) + added
        if effect.won and not last:
            won = np.sum(list(effect.won.values()), axis=0)
            onward[_NEXT_PART].append((np.arange(length), np.zeros(length, int), won))
            effect.won = {}
        for carry, pieces in onward.items():
            start, end, chance = map(np.concatenate, zip(*pieces, strict=True))
            if len(start):
                effect.onward.append((carry, Listed(start, end, chance, length)))
        self._cells += sum(made.cells for _, made in effect.onward if made)
        return effect

    def _time(self, part: WorkPart, surplus: int, carry: Hashable, chosen: int) -> float | None:
        try:
            return part.won(part.race.verdict(surplus, carry))
        except BadInput as fault:
            self._faults[str(fault)] = min(chosen, self._faults.get(str(fault), chosen))
            return None

    def _number(self, found: dict[State, list[_Open]]) -> None:
        self.states = sorted(found, key=lambda state: -len(found[state]))
        self.numbers = numbers = {state: n for n, state in enumerate(self.states)}
        self.decisions: list[Decision] = []
        self.offsets = [0]
        rows: dict[Effect, list[int]] = defaultdict(list)
        links: dict[tuple[Transition | None, int], list[tuple[int, int]]] = defaultdict(list)
        for nth in range(len(found[self.states[0]])):
            for state in self.states:
                if nth >= len(found[state]):
                    break
                decision, effect, following = found[state][nth]
                rows[effect].append(row := len(self.decisions))
                self.decisions.append(decision)
                for (_, transition), after in zip(effect.onward, following, strict=True):
                    links[transition, effect.time].append((row, numbers[after]))
            self.offsets.append(len(self.decisions))
        self.effects = {effect: np.array(own) for effect, own in rows.items()}
        self.links = [Link(*shared, *np.array(pairs).T.copy()) for shared, pairs in links.items()]
