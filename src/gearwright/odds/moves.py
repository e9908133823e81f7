"""One turn of a race as arrays: the chance of each gain, from each carried state."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from gearwright.core.errors import BadInput
from gearwright.dice.draws import Chances
from gearwright.dice.table import Call, Spread
from gearwright.odds.branches import merged
from gearwright.odds.race import Turn

MOST_STATES = 128


@dataclass
class Moves:
    """States are numbered. `go` and `stop` map (state, next carry) to the chance of each gain."""

    states: dict[Hashable, int]
    go: dict[tuple[int, Hashable], Chances] = field(default_factory=dict)
    stop: dict[tuple[int, Hashable], Chances] = field(default_factory=dict)
    tallies: dict[int, list[float]] = field(default_factory=dict)
    # Setbacks: (state, next carry, whether it stops) to the chance of each loss.
    back: dict[tuple[int, Hashable, bool], Chances] = field(default_factory=dict)
    whole: bool = True  # false if gains of negligible chance were left out

    def add(self, state: int, spread: Spread[Turn]) -> None:
        self.whole = self.whole and spread.whole
        width = max(0, *(turn.gain for turn in spread)) + 1
        gains: dict[tuple[bool, Hashable], list[float]] = {}
        tallies = self.tallies[state] = [0.0] * max(len(turn.tally) for turn in spread)
        for (gain, carry, stop, tally), chance in spread.items():
            if (stop, carry) not in gains:
                gains[stop, carry] = [0.0] * width
            if gain >= 0:
                gains[stop, carry][gain] += chance
            else:
                losses = self.back.get((state, carry, stop), np.zeros(1))
                losses = np.pad(losses, (0, max(0, 1 - gain - len(losses))))
                losses[-gain] += chance
                self.back[state, carry, stop] = losses
            for n, count in enumerate(tally):
                tallies[n] += count * chance
        for (stop, carry), chances in gains.items():
            (self.stop if stop else self.go)[state, carry] = np.array(chances)

    def stuck(self) -> set[int]:
        """The states from which nothing is ever gained."""
        free = {state for state, _ in self.stop}
        free |= {state for (state, _), gains in self.go.items() if gains[1:].any()}
        while more := {s for s, carry in self.go if self.states[carry] in free} - free:
            free |= more
        return set(self.states.values()) - free

    def without(self, stuck: set[int]) -> "Moves":
        go = {pair: gains for pair, gains in self.go.items() if pair[0] not in stuck}
        back = {key: losses for key, losses in self.back.items() if key[0] not in stuck}
        return Moves(self.states, go, self.stop, self.tallies, back)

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
        moving = max(busy)
        if self.back or not 0 < moving < 1 or any(b and s not in idles for s, b in enumerate(busy)):
            return self, 1.0
        go = {pair: gains / moving for pair, gains in self.go.items()}
        for (state, carry), gains in go.items():
            if self.states[carry] == state:
                gains[0] = 1 - busy[state] / moving
        stop = {pair: gains / moving for pair, gains in self.stop.items()}
        tallies = {s: [count / moving for count in tally] for s, tally in self.tallies.items()}
        return Moves(self.states, go, stop, tallies), moving

    @property
    def gains_one(self) -> bool:
        """Whether there is one state, from which every move gains exactly one."""
        single = len(self.states) == len(self.go) == 1 and not self.stop and not self.back
        return single and all(len(gains) == 2 and not gains[0] for gains in self.go.values())

    def stepper(self, target: int) -> tuple[Callable[[Chances], Chances], int]:
        """A function from the mass at each (state, progress) to that a turn later, and its cost."""
        forward, cost = self._forward(target)
        if not self.back:
            return forward, cost
        setbacks = [
            (state * target, self.states[carry] * target, np.arange(target) - loss, losses[loss])
            for (state, carry, stop), losses in self.back.items()
            for loss in np.flatnonzero(losses)
            if not stop
        ]

        def with_setbacks(mass: Chances) -> Chances:
            moved = forward(mass)
            for start, after, lands, chance in setbacks:
                np.add.at(moved, after + lands.clip(0), chance * mass[start : start + target])
            return moved

        return with_setbacks, cost + 20 * len(setbacks) * target

    def _forward(self, target: int) -> tuple[Callable[[Chances], Chances], int]:
        count = len(self.states)
        pairs = [(s, self.states[carry], gains[:target]) for (s, carry), gains in self.go.items()]
        if count == 1 and pairs:
            flipped = pairs[0][2][::-1].copy()
            return lambda mass: np.correlate(mass, flipped, "full")[:target], target * len(flipped)
        by_gain = np.zeros((max((len(gains) for *_, gains in pairs), default=1), count, count))
        for state, after, gains in pairs:
            by_gain[: len(gains), after, state] = gains
        used = [(int(gain), by_gain[gain]) for gain in np.flatnonzero(by_gain.any(axis=(1, 2)))]

        def convolve_each_pair(mass: Chances) -> Chances:
            rows, moved = mass.reshape(count, target), np.zeros((count, target))
            for state, after, gains in pairs:
                moved[after] += np.convolve(rows[state], gains)[:target]
            return moved.ravel()

        def multiply_each_gain(mass: Chances) -> Chances:
            rows, moved = mass.reshape(count, target), np.zeros((count, target))
            for gain, matrix in used:
                moved[:, gain:] += matrix @ rows[:, : target - gain]
            return moved.ravel()

        if len(pairs) < len(used):
            return convolve_each_pair, len(pairs) * target * len(by_gain)
        return multiply_each_gain, len(used) * target * count * count


def moves_of(calls: Sequence[Call[Turn]], carry: Hashable) -> dict[Call[Turn], Moves]:
    """The moves of each turn rule, over every state that can be reached from `carry`."""
    states: dict[Hashable, int] = {carry: 0}
    moves = {call: Moves(states) for call in calls}
    waiting = [carry]
    while waiting:
        carry = waiting.pop()
        for call, found in moves.items():
            spread = merged(Call(call.rule, (carry, *call.arguments)))
            found.add(states[carry], spread)
            for turn in spread:
                if not turn.stop and turn.carry not in states:
                    states[turn.carry] = len(states)
                    waiting.append(turn.carry)
        if len(states) > MOST_STATES:
            raise BadInput(
                f"This forecast is past the limit of {MOST_STATES} carried states. "
                "Use smaller numbers."
            )
    return moves
