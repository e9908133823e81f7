"""A duel's third step. Each side's shots are a race against the other's hit points."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gearwright.core.wording import counted, percent, timed
from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, np
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Table, bind
from gearwright.odds.finish import Finish
from gearwright.odds.race import Race, Turn, each_turn
from gearwright.odds.timing import Timetable
from gearwright.systems.ironkingdoms.d20 import DEAD, STANDING, Opposed, condition
from gearwright.systems.ironkingdoms.game import Book
from gearwright.systems.ironkingdoms.reloading import Firing
from gearwright.systems.ironkingdoms.shots import DROPPED, Attack, Fired, landed, shoot
from gearwright.systems.ironkingdoms.tables import Tables


class Gunman(NamedTuple):
    """One side. `opening` is its shot in the coming round, and `usual` its shot after that."""

    name: str
    hp: int
    opening: Attack
    usual: Attack
    initiative: int
    veiled: bool = False


def fire_round(
    table: LiveTable,
    book: Book,
    sides: Sequence[Gunman],
    hp: list[int],
    leader: int | None,
    *,
    opening: bool,
    fires: Firing,
) -> str | None:
    """Take one round's wounds off `hp`, and give the outcome if someone fell.

    With no `leader` the duel is judged, and the shots land together.
    """
    for side in (1, 0) if leader else (0, 1):
        if leader is not None and hp[side] <= 0:
            break
        shooter, victim = sides[side], sides[1 - side]
        if not fires[side]:
            table.say(f"{shooter.name} reloads.")
            continue
        attack = shooter.opening if opening else shooter.usual
        fired = table.sub(bind(shoot, attack), shooter.name)
        left = hp[1 - side] = wounded(book.tables, hp[1 - side], fired)
        state = condition(book.tables.combat, left)
        seen = f"{shooter.name} fires: {landed(fired)}."
        fallen = "" if state == STANDING else f" {victim.name} is {state}."
        hurt = f" {victim.name} has {counted(left, 'hit point')}." if fired.damage else ""
        full = f"{shooter.name} fires at AC {attack.ac}: {landed(fired)}.{hurt}{fallen}"
        table.say(full, secret=victim.veiled, instead=seen + fallen if victim.veiled else "")
    return _FELLED.get((hp[0] <= 0, hp[1] <= 0))


def initiative(table: Table, first: Gunman, second: Gunman) -> int:
    """The side that fires first."""
    contest = Opposed(first.initiative, second.initiative)
    secret = first.veiled or second.veiled
    table.say(
        f"Initiative: {first.name} {first.initiative:+}, {second.name} {second.initiative:+}.",
        secret=secret,
    )
    leader = int(not table.draw("Initiative", contest, secret=secret))
    table.say(f"{(first, second)[leader].name} is the quicker.")
    return leader


MOST_HP = 1_000
MOST_ROUNDS = 1_000
_ROUND_COST = 1_000
SIDES = ("first", "second")
FIRST_WINS, SECOND_WINS = "first_wins", "second_wins"
BOTH_FALL, NEITHER_FALLS = "both_fall", "neither_falls"
_FELLED = {(False, True): FIRST_WINS, (True, False): SECOND_WINS, (True, True): BOTH_FALL}


def _left(hp: int, dropped: bool, dropped_to: int, dead_at: int) -> int:
    hp = dropped_to if dropped and hp > dropped_to else hp
    return hp if hp > dead_at else dead_at


def wounded(tables: Tables, hp: int, fired: Fired) -> int:
    """Hit points after a shot. They go no lower than death."""
    floors = tables.duel.dropped_to, tables.combat.dead_at
    if fired.killed:
        return tables.combat.dead_at
    return _left(hp - fired.damage, fired.outcome == DROPPED, *floors)


def _fire(table: Table, _: str, attack: Attack) -> Turn:
    fired = shoot(table, attack)
    felled = DEAD if fired.killed else DROPPED if fired.outcome == DROPPED else ""
    return Turn(fired.damage, felled, bool(felled))


@lru_cache(maxsize=64)
def _verdict(dropped_to: int, dead_at: int) -> Callable[[int, str], int | str]:
    def fate(surplus: int, felled: str) -> int | str:
        if surplus < 0 and not felled:
            return STANDING
        return dead_at if felled == DEAD else _left(-surplus, bool(felled), dropped_to, dead_at)

    return fate


def race(tables: Tables, shooter: Gunman, hp: int, rounds: int | None) -> Race:
    """Its verdict is the hit points that the victim falls with, or that the victim stands."""
    opening = () if shooter.opening == shooter.usual else (each_turn(_fire, shooter.opening),)
    fate = _verdict(tables.duel.dropped_to, tables.combat.dead_at)
    usual = each_turn(_fire, shooter.usual)
    return Race(hp, usual, fate, opening, rounds, carry="", turn_by_turn=True)


class Exchange:
    """The chance of each ending in each round, added up over the ways that a duel can begin."""

    def __init__(
        self, finishes: Sequence[Finish], fires: Iterator[Firing], limit: int | None
    ) -> None:
        """A race counts shots. `fires` says in which of the next `limit` rounds each is fired."""
        most = max(len(finish.by_turn) for finish in finishes)
        first: list[int] = []
        second: list[int] = []
        self._rounds = 0
        while (len(first) < most or len(second) < most) and self._rounds != limit:
            first_fires, second_fires = next(fires)
            if first_fires:
                first.append(self._rounds)
            if second_fires:
                second.append(self._rounds)
            self._rounds += 1
        self._fired_in = np.array(first, dtype=int), np.array(second, dtype=int)
        spend(self._rounds * _ROUND_COST)
        self._endless = any(finish.endless for finish in finishes)
        outcomes = (FIRST_WINS, SECOND_WINS, BOTH_FALL, NEITHER_FALLS)
        self._ends = {outcome: np.zeros(self._rounds) for outcome in outcomes}
        # For each side, the chance of falling with so many hit points.
        self.falls: tuple[dict[int, float], dict[int, float]] = ({}, {})

    def _course(self, finish: Finish, side: int) -> tuple[Chances, Chances, Chances]:
        """The victim's chance of falling in each round, and of standing before it and after."""
        fell = np.zeros(self._rounds + 1)
        falling = np.array([verdict != STANDING for verdict in finish.verdicts], dtype=float)
        by_shot, rounds = finish.by_turn @ falling, self._fired_in[side][: len(finish.by_turn)]
        fell[rounds] = by_shot[: len(rounds)]
        fell[-1] = finish.chances.get(STANDING, 0.0) + by_shot[len(rounds) :].sum()
        standing = fell[::-1].cumsum()[::-1]
        return fell[:-1], standing[:-1], standing[1:]

    def add(self, chance: float, shots: Sequence[Finish], leader: int | None) -> None:
        """`shots` are the first side's race, then the second's."""
        courses = [self._course(finish, side) for side, finish in enumerate(shots)]
        for side, outcome in enumerate((FIRST_WINS, SECOND_WINS)):
            _, before, after = courses[1 - side]
            self._ends[outcome] += chance * courses[side][0] * (before if leader == side else after)
            fires = before if leader in (None, side) else after
            by_turn, falls = shots[side].by_turn, self.falls[1 - side]
            rounds = self._fired_in[side][: len(by_turn)]
            fates = (fires[rounds] @ by_turn[: len(rounds)]).tolist()
            for hp, share in zip(shots[side].verdicts, fates, strict=True):
                if isinstance(hp, int):
                    falls[hp] = falls.get(hp, 0.0) + chance * share
        if leader is None:
            self._ends[BOTH_FALL] += chance * courses[0][0] * courses[1][0]
        self._ends[NEITHER_FALLS][-1] += chance * courses[0][2][-1] * courses[1][2][-1]

    @property
    def chances(self) -> dict[str, float]:
        return {name: chance for name, ends in self._ends.items() if (chance := float(ends.sum()))}

    @property
    def timing(self) -> Timetable:
        ended = np.array(list(self._ends.values())).sum(axis=0)
        rounds = np.arange(1.0, self._rounds + 1)
        return Timetable(rounds, ended, self._ends[FIRST_WINS], self._endless)


def notes(sides: Sequence[Gunman]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(note for side in sides for note in side.usual.notes))


def ending(outcome: str, names: Sequence[str]) -> str:
    words = {FIRST_WINS: f"{names[0]} wins", SECOND_WINS: f"{names[1]} wins"}
    return words.get(outcome) or outcome.replace("_", " ")


def rows(
    chances: dict[str, float], timing: Timetable, names: Sequence[str], within: float | None
) -> str:
    """A forecast's answer: who wins, by the deadline if there is one."""
    shares = ", ".join(f"{ending(name, names)} {percent(p)}" for name, p in chances.items())
    if within is not None:
        soon = percent(timing.succeeded_by(within))
        return f"{names[0]} wins within {timed(within, 'rounds')} {soon} of the time."
    return f"{shares[0].upper()}{shares[1:]}."
