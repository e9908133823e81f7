"""A duel as one race, for a strategy: progress is the foe's wounds, and a turn is a whole round.

A forecast can keep the two sides' shots apart. A strategy cannot, since it reads both.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from gearwright.core.errors import BadInput
from gearwright.dice.arrays import np
from gearwright.dice.table import Call
from gearwright.odds.branches import merged
from gearwright.odds.parts import Setting, Succeeds, WorkPart
from gearwright.odds.race import Branch, Branches, Race, Turn
from gearwright.systems.ironkingdoms.gunfire import FIRST_WINS, Gunman, race
from gearwright.systems.ironkingdoms.reloading import Firing, Magazine
from gearwright.systems.ironkingdoms.tables import Tables

_LONGEST_CYCLE = 1_000


class Standing(NamedTuple):
    """The first side between rounds. `opening` numbers the shots of the next, if they differ."""

    hp: int
    leader: int | None
    opening: int | None
    round: int = 0


class _Ending(NamedTuple):
    """The first side fell. It still wins if it fired first and that felled the foe."""

    fired_first: bool


@dataclass(frozen=True)
class _Round:
    """`fires` is the cycle of who fires in each round."""

    usual: tuple[Call[Turn], ...]
    openings: tuple[tuple[Call[Turn], ...], ...]
    fires: tuple[Firing, ...]

    def branches(self, now: Standing, goal: int) -> Branches:
        shots = self.usual if now.opening is None else self.openings[now.opening]
        own, theirs = map(_wounds, shots, self.fires[now.round], (goal, now.hp))
        gains, chances = np.array(list(own)), np.array(list(own.values()))
        after = now._replace(opening=None, round=(now.round + 1) % len(self.fires))
        ways = [
            Branch(_Ending(now.leader == 0), True, gains, chances * chance)
            if wounds == now.hp
            else Branch(after._replace(hp=now.hp - wounds), False, gains, chances * chance)
            for wounds, chance in theirs.items()
        ]
        return Branches(ways)


def _wounds(shot: Call[Turn], fires: bool, hp: int) -> dict[int, float]:
    """The chance of each loss of hit points. Any shot that fells takes them all."""
    if not fires:
        return {0: 1.0}
    wounds: dict[int, float] = {}
    for turn, chance in merged(Call(shot.rule, ("", *shot.arguments))).items():
        lost = hp if turn.stop else min(turn.gain, hp)
        wounds[lost] = wounds.get(lost, 0.0) + chance
    return wounds


def _verdict(surplus: int, carry: Any) -> Hashable:
    stood = not isinstance(carry, _Ending) or carry.fired_first
    return FIRST_WINS if surplus >= 0 and stood else None


def _cycle(guns: Sequence[Magazine], fires: Iterator[Firing], rounds: int | None) -> list[Firing]:
    first, second = (gun.capacity + (gun.reload or 0) for gun in guns)
    longest = 1 if guns[0].capacity == guns[1].capacity else first * second
    if min(longest, rounds or longest) > _LONGEST_CYCLE:
        raise BadInput(
            f"These weapons' reloads are past the limit of {_LONGEST_CYCLE:,} rounds in a "
            "strategy. Give `rounds`."
        )
    seen = list(islice(fires, min(2 * longest, rounds or 2 * longest)))
    return seen[: next(n for n in range(1, len(seen) + 1) if seen[n:] == seen[:-n])]


def as_part(
    tables: Tables,
    beginnings: Sequence[tuple[Sequence[Gunman], Mapping[Any, float]]],
    guns: Sequence[Magazine],
    fires: Iterator[Firing],
    rounds: int | None,
) -> WorkPart:
    """Each of the `beginnings` has the two sides, and the chance of it with each leader."""
    first, second = beginnings[0][0]
    races = [[race(tables, side, 1, None) for side in both] for both, _ in beginnings]
    openings = tuple(tuple((*one.opening, one.turn)[0] for one in both) for both in races)
    usual = tuple(one.turn for one in races[0])
    turn: Any = _Round(usual, openings, tuple(_cycle(guns, fires, rounds)))
    starts: dict[Hashable, float] = {
        Standing(first.hp, leader, n): chance
        for n, (_, leaders) in enumerate(beginnings)
        for leader, chance in leaders.items()
    }
    duel = Race(second.hp, Call(turn, ()), _verdict, limit=rounds, carry=(first.hp, len(openings)))
    return WorkPart("", duel, 1, Succeeds(frozenset({FIRST_WINS})), starts)


def duel_setting(within: float | None, part: WorkPart, names: Sequence[str]) -> Setting:
    notes = [f"This is for {names[0]}. Progress is the hit points that {names[1]} has lost."]
    if len(part.starts or ()) > 1:
        notes.append("The first move is for the likeliest way that the duel begins.")
    return Setting(within, notes=tuple(notes), no_pauses="Nobody can pause a duel.")
