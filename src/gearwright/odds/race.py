"""Long work as a race: each turn adds a random gain, until a target is reached."""

from collections.abc import Callable, Hashable
from enum import Enum
from itertools import zip_longest
from typing import Any, Concatenate, NamedTuple, ParamSpec

from gearwright.dice.arrays import Chances, Numbers
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Call, Table

P = ParamSpec("P")


class _Placeholder(Enum):
    PROGRESS = "progress"


# Among a turn rule's arguments, this stands for the progress as the turn finds it.
PROGRESS: Any = _Placeholder.PROGRESS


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


class Branch(NamedTuple):
    """Ways that a turn can go which share a `carry` and a `stop`, as arrays of one length.

    With `progress`, each way holds at that progress only.
    """

    carry: Hashable
    stop: bool
    gain: Numbers
    chance: Chances
    tally: tuple[Numbers, ...] = ()
    progress: Numbers | None = None


class Branches(NamedTuple):
    """Every way that a turn can go from one state, and the steps of work that finding them took.

    A turn rule that is an object may offer `branches(carry, goal)`, which gives this. The solver
    takes it in place of running the rule down every branch at every progress short of `goal`.
    """

    ways: list[Branch]
    whole: bool = True
    work: int = 0


def each_turn(
    rule: Callable[Concatenate[Table, Any, P], Turn], /, *arguments: P.args, **_: P.kwargs
) -> Call[Turn]:
    """A turn rule, `rule(table, carry, *arguments)`, with its arguments given by position."""
    if _:
        raise TypeError("A turn rule takes its arguments by position.")
    bound: tuple[Any, ...] = arguments
    return Call(rule, bound)


def arguments_at(call: Call[Turn], progress: int) -> list[Hashable]:
    return [progress if argument is PROGRESS else argument for argument in call.arguments]


class Race(NamedTuple):
    """`target` is what is still to gain, at least 1. `opening` turns come before the usual one.

    A rule that reads the number of its turn is a race with one opening turn for each number.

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
    # The progress made before this race. Setbacks can take it away, and `PROGRESS` counts it.
    progress: int = 0

    @property
    def goal(self) -> int:
        """The progress at which it is done."""
        return self.progress + self.target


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

    @property
    def next_call(self) -> Call[Turn]:
        opening = self.race.opening
        return opening[self.turns] if self.turns < len(opening) else self.race.turn

    def take_turn(self, table: LiveTable, heading: str) -> Turn:
        race, call = self.race, self.next_call
        with table.under(heading):
            turn = call.rule(table, self.carry, *arguments_at(call, race.progress + self.gained))
        self.turns += 1
        self.gained = max(self.gained + turn.gain, -race.progress)
        self.carry = turn.carry
        self.tally = tuple(a + b for a, b in zip_longest(self.tally, turn.tally, fillvalue=0))
        if turn.stop or self.surplus >= 0 or self.turns == race.limit:
            self.verdict = race.verdict(self.surplus, self.carry)
        return turn
