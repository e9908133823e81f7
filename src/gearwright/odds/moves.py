"""One turn of a race as arrays: the chance of each gain, from each carried state."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any, NamedTuple

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, Numbers, np
from gearwright.dice.table import Call, Spread
from gearwright.odds.branches import merged
from gearwright.odds.race import PROGRESS, Branch, Branches, Race, Turn, arguments_at

MOST_STATES = 2_000
# The most numbers in any one of a forecast's tables. It bounds the memory.
MOST_CELLS = 8_000_000
_EDGE_CELLS = 3
_GAIN, _TALLY = itemgetter(0), itemgetter(3)


def require_room(cells: int) -> None:
    if cells > MOST_CELLS:
        raise BadInput(
            f"This forecast is past the limit of {MOST_CELLS:,} numbers in one table. "
            "Use smaller numbers."
        )


def require_time(work: int, fix: str = "Use smaller numbers.") -> None:
    if work > limits.RACE_WORK:
        raise BadInput(
            f"This forecast is past the limit of {limits.RACE_WORK:,} steps of work. {fix}"
        )


class Placed(NamedTuple):
    """Ways that a turn can go from `state`, each at one amount of progress only."""

    state: int
    carry: Hashable
    stop: bool
    progress: Numbers
    gain: Numbers
    chance: Chances


class Edges(NamedTuple):
    """Moves between positions, each of which is state × goal + progress. An ending leads to -1."""

    start: Numbers
    end: Numbers
    chance: Chances


@dataclass
class Moves:
    """States are numbered. `go` and `stop` map (state, next carry) to the chance of each gain.

    `back` maps (state, next carry, whether it stops) to the chance of each loss. Those three hold
    at any progress, and whatever depends on progress is in `placed`. `edges` spells out all four.
    """

    states: dict[Hashable, int]
    go: dict[tuple[int, Hashable], Chances] = field(default_factory=dict)
    stop: dict[tuple[int, Hashable], Chances] = field(default_factory=dict)
    # What a turn from each state adds to each tally on average: one row, or one for each progress.
    tallies: dict[int, Chances] = field(default_factory=dict)
    back: dict[tuple[int, Hashable, bool], Chances] = field(default_factory=dict)
    placed: list[Placed] = field(default_factory=list)
    whole: bool = True  # false if gains of negligible chance were left out

    @property
    def plain(self) -> bool:
        """Whether only the distance that is left matters, and not the progress made."""
        return not self.back and not self.placed

    def add(self, state: int, spread: Spread[Turn]) -> int:
        """Take in a turn that loses nothing and ignores progress. Gives the numbers stored."""
        self.whole = self.whole and spread.whole
        width: int = max(map(_GAIN, spread)) + 1
        gains: dict[tuple[bool, Hashable], list[float]] = {}
        tallies = [0.0] * max(map(len, map(_TALLY, spread)))
        for (gain, carry, stop, tally), chance in spread.items():
            if (row := gains.get((stop, carry))) is None:
                row = gains[stop, carry] = [0.0] * width
            row[gain] += chance
            for n, count in enumerate(tally):
                tallies[n] += count * chance
        self.tallies[state] = np.array(tallies)
        for (stop, carry), chances in gains.items():
            (self.stop if stop else self.go)[state, carry] = np.array(chances)
        return width * len(gains)

    def add_branches(self, state: int, branches: list[Branch], goal: int) -> int:
        """Take in any turn. Gives the numbers stored."""
        placed = any(branch.progress is not None and branch.tally for branch in branches)
        count = max(len(branch.tally) for branch in branches)
        require_room(cells := count * (goal if placed else 1))
        tallies = self.tallies[state] = np.zeros((goal, count) if placed else count)
        for carry, stop, gain, chance, tally, progress in branches:
            for n, added in enumerate(tally):
                if progress is None:
                    tallies[..., n] += added @ chance
                else:
                    tallies[:, n] += np.bincount(progress, added * chance, goal)
            if progress is not None:
                self.placed.append(_merged(Placed(state, carry, stop, progress, gain, chance)))
                cells += _EDGE_CELLS * len(self.placed[-1].gain)
                continue
            lost = gain < 0
            ahead = self.stop if stop else self.go
            cells += _count(ahead, (state, carry), gain[~lost], chance[~lost])
            losses = np.minimum(-gain[lost], goal)
            cells += _count(self.back, (state, carry, stop), losses, chance[lost])
            require_room(cells)
        return cells

    def without(self, stuck: set[int]) -> "Moves":
        if not stuck:
            return self
        return replace(
            self,
            go={pair: gains for pair, gains in self.go.items() if pair[0] not in stuck},
            back={key: losses for key, losses in self.back.items() if key[0] not in stuck},
            placed=[one for one in self.placed if one.state not in stuck],
        )

    def without_idling(self) -> tuple["Moves", float]:
        """The same moves, given that a turn is not idle, and the chance that it is not.

        Every state gives up the same share of its idle turns, so their number does not depend on
        the path taken: it is a negative binomial.
        """
        busy = [0.0] * len(self.states)
        idles = set()
        for (state, carry), gains in self.go.items():
            stays = self.states[carry] == state and gains[0] > 0
            busy[state] += float(gains[1:].sum() if stays else gains.sum())
            idles |= {state} if stays else set()
        for (state, _), gains in self.stop.items():
            busy[state] += float(gains.sum())
        for (state, _, _), losses in self.back.items():
            busy[state] += float(losses.sum())
        moving = max(busy)
        if (
            self.placed
            or not 0 < moving < 1
            or any(b and s not in idles for s, b in enumerate(busy))
        ):
            return self, 1.0
        go = {pair: gains / moving for pair, gains in self.go.items()}
        for (state, carry), gains in go.items():
            if self.states[carry] == state:
                gains[0] = 1 - busy[state] / moving
        stop = {pair: gains / moving for pair, gains in self.stop.items()}
        back = {key: losses / moving for key, losses in self.back.items()}
        tallies = {state: tally / moving for state, tally in self.tallies.items()}
        return Moves(self.states, go, stop, tallies, back), moving

    @property
    def only_gains(self) -> Chances | None:
        """The chance of going on with each gain, if the moves are plain and have one state."""
        alone = len(self.states) == 1 and self.plain
        return next(iter(self.go.values()), None) if alone else None

    @property
    def gains_one(self) -> bool:
        """Whether there is one state, from which every move gains exactly one."""
        gains = self.only_gains
        return gains is not None and len(gains) == 2 and not gains[0] and not self.stop

    @property
    def unit(self) -> int:
        """Of plain moves, the largest number that divides every gain. 0 if nothing is gained."""
        every = (*self.go.values(), *self.stop.values())
        return math.gcd(*(gain for gains in every for gain in gains.nonzero()[0].tolist()))

    def in_units_of(self, unit: int) -> "Moves":
        go = {pair: gains[::unit].copy() for pair, gains in self.go.items()}
        stop = {pair: gains[::unit].copy() for pair, gains in self.stop.items()}
        return replace(self, go=go, stop=stop)

    @property
    def reach(self) -> int:
        """One more than the largest gain."""
        widths = [len(gains) for gains in [*self.go.values(), *self.stop.values()]]
        return max([1, *widths, *(int(one.gain.max()) + 1 for one in self.placed)])

    def shifts(self) -> Iterator[tuple[int, Hashable, bool, int, Chances]]:
        """All that holds at any progress: state, next carry, stop, least gain, and the chances."""
        for stop, pairs in ((False, self.go), (True, self.stop)):
            for (state, carry), gains in pairs.items():
                yield state, carry, stop, 0, gains
        for (state, carry, stop), losses in self.back.items():
            yield state, carry, stop, 1 - len(losses), losses[:0:-1]

    def edge_count(self, goal: int) -> int:
        shifts = sum(int(np.count_nonzero(gains)) for *_, gains in self.shifts())
        return goal * shifts + sum(len(one.gain) for one in self.placed)

    def edges(self, goal: int) -> Edges:
        """Every move from every position short of `goal`, which counts progress from 0."""
        count = self.edge_count(goal)
        require_room(_EDGE_CELLS * count)
        spend(30 * count)
        every, start, end, chance = list(self.placed), [], [], []
        for state, carry, stop, least, gains in self.shifts():
            used = np.flatnonzero(gains)
            at = np.arange(goal).repeat(len(used))
            spread = np.tile(used + least, goal), np.tile(gains[used], goal)
            every.append(Placed(state, carry, stop, at, *spread))
        for one in every:
            lands = np.maximum(one.progress + one.gain, 0)
            after = 0 if one.stop else self.states[one.carry] * goal
            start.append(one.state * goal + one.progress)
            end.append(np.where((lands >= goal) | one.stop, -1, after + lands))
            chance.append(one.chance)
        if not every:
            return Edges(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
        return Edges(np.concatenate(start), np.concatenate(end), np.concatenate(chance))


def _count(into: dict[Any, Chances], key: Any, amounts: Numbers, chances: Chances) -> int:
    if not len(amounts):
        return 0
    require_room(int(amounts.max()))
    before = into.get(key, np.zeros(0))
    into[key] = np.bincount(amounts, chances, len(before)).astype(float, copy=False)
    into[key][: len(before)] += before
    return len(into[key]) - len(before)


def _merged(placed: Placed) -> Placed:
    """The same, in order of progress and with each (progress, gain) once."""
    gain = np.maximum(placed.gain, -placed.progress)
    least = int(gain.min())
    span = int(gain.max()) - least + 1
    require_room(span)
    keys, which = np.unique(placed.progress * span + (gain - least), return_inverse=True)
    chance = np.bincount(which, placed.chance).astype(float, copy=False)
    return placed._replace(progress=keys // span, gain=keys % span + least, chance=chance)


def moves_of(race: Race) -> dict[Call[Turn], Moves]:
    """The moves of each of a race's turn rules, over every state that can be reached."""
    states: dict[Hashable, int] = {race.carry: 0}
    moves = {call: Moves(states) for call in (*race.opening, race.turn)}
    waiting, cells, work = [race.carry], 0, 0
    while waiting:
        carry = waiting.pop()
        for call, found in moves.items():
            turn = _turn(call, carry, race.goal)
            if isinstance(turn, Branches):
                found.whole = found.whole and turn.whole
                cells += found.add_branches(states[carry], turn.ways, race.goal)
                work += turn.work
                require_time(work)
                following = [way.carry for way in turn.ways if not way.stop]
            else:
                cells += found.add(states[carry], turn)
                following = [way.carry for way in turn if not way.stop]
            require_room(cells)
            for after in following:
                if after not in states:
                    states[after] = len(states)
                    waiting.append(after)
        if len(states) > MOST_STATES:
            raise BadInput(
                f"This forecast is past the limit of {MOST_STATES:,} carried states. "
                "Use smaller numbers."
            )
    return moves


def _turn(call: Call[Turn], carry: Hashable, goal: int) -> Branches | Spread[Turn]:
    """One turn from one state. It is left as a spread if it loses nothing and ignores progress."""
    if own := getattr(call.rule, "branches", None):
        branches: Branches = own(carry, goal)
        return branches
    if any(argument is PROGRESS for argument in call.arguments):
        spreads = [merged(Call(call.rule, (carry, *arguments_at(call, n)))) for n in range(goal)]
        ways = [way for n, spread in enumerate(spreads) for way in _branches(spread, n)]
        return Branches(ways, all(spread.whole for spread in spreads))
    spread = merged(Call(call.rule, (carry, *call.arguments)))
    if min(map(_GAIN, spread)) >= 0:
        return spread
    return Branches(list(_branches(spread, None)), spread.whole)


def _branches(spread: Spread[Turn], progress: int | None) -> Iterator[Branch]:
    at = None if progress is None else np.array([progress])
    for (gain, carry, stop, tally), chance in spread.items():
        added = tuple(np.array([count]) for count in tally)
        yield Branch(carry, stop, np.array([gain]), np.array([chance]), added, at)
