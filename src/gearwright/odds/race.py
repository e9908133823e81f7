"""Long work as a race: each turn adds a random gain, until a target is reached."""

from collections.abc import Callable, Hashable
from itertools import zip_longest
from typing import Any, Concatenate, NamedTuple, ParamSpec

from gearwright.dice.live import LiveTable
from gearwright.dice.table import Call, Table

P = ParamSpec("P")


class Turn(NamedTuple):
    """What one turn did.

    A negative `gain` is a setback, which never takes progress below 0.
    `carry` is the one small state that the next turn gets. `stop` ends the race wherever it
    stands. `tally` counts things that never affect a later turn, so they cost the solver nothing.
    """

    gain: int
    carry: Hashable = None
    stop: bool = False
    tally: tuple[int, ...] = ()


def each_turn(
    rule: Callable[Concatenate[Table, Any, P], Turn], /, *arguments: P.args, **_: P.kwargs
) -> Call[Turn]:
    """A turn rule, `rule(table, carry, *arguments)`, with its arguments given by position."""
    if _:
        raise TypeError("A turn rule takes its arguments by position.")
    bound: tuple[Any, ...] = arguments
    return Call(rule, bound)


class Race(NamedTuple):
    """`target` is what is still to gain, at least 1. `opening` turns come before the usual one.

    `verdict(surplus, carry)` names an ending. The surplus is the overshoot, or negative if the
    race stopped short or ran into its `limit` of turns. Races that differ only in their target
    are solved together, so make it a plain function.
    """

    target: int
    turn: Call[Turn]
    verdict: Callable[[int, Any], Hashable]
    opening: tuple[Call[Turn], ...] = ()
    limit: int | None = None
    carry: Hashable = None
    # Ask for `Finish.by_turn` in full, to combine races. Its cost grows with the horizon.
    turn_by_turn: bool = False
    # The progress made before this race, which is all that setbacks can take away.
    progress: int = 0


class Run:
    """One race in live play. `verdict` is None until it ends."""

    def __init__(self, race: Race) -> None:
        self.race = race
        self.turns = self.gained = 0
        self.carry = race.carry
        self.tally: tuple[int, ...] = ()
        self.verdict: Hashable = None

    @property
    def surplus(self) -> int:
        return self.gained - self.race.target

    def take_turn(self, table: LiveTable, heading: str) -> Turn:
        race = self.race
        call = race.opening[self.turns] if self.turns < len(race.opening) else race.turn
        with table.under(heading):
            turn = call.rule(table, self.carry, *call.arguments)
        self.turns += 1
        self.gained = max(self.gained + turn.gain, -race.progress)
        self.carry = turn.carry
        self.tally = tuple(a + b for a, b in zip_longest(self.tally, turn.tally, fillvalue=0))
        if turn.stop or self.surplus >= 0 or self.turns == race.limit:
            self.verdict = race.verdict(self.surplus, self.carry)
        return turn
