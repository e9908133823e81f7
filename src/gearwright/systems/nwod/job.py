"""One extended action: its target, its pace, its rolls and its result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from gearwright.core.wording import counted, timed
from gearwright.dice.chance_die import DRAMATIC
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Table, bind
from gearwright.odds.race import Race, Run, Turn, each_turn
from gearwright.systems.nwod.game import Book, Tier
from gearwright.systems.nwod.piece import Piece
from gearwright.systems.nwod.pool import Crew, Pool, teamwork

_RUINED = "ruined"


def craft_roll(table: Table, inspired: bool, pool: Pool, crew: Crew, inspiring: int | None) -> Turn:
    """One roll of the work. `inspiring` successes make the whole project exceptional."""
    successes = table.decided(bind(teamwork, pool, crew))
    if successes == DRAMATIC:
        return Turn(0, _RUINED, stop=True)
    return Turn(successes, inspired or (inspiring is not None and successes >= inspiring))


@dataclass(frozen=True)
class Judge:
    """Names a project's result. Without a `margin`, one inspired roll makes it exceptional."""

    exceptional: int
    margin: bool

    @classmethod
    def of(cls, book: Book) -> "Judge":
        return cls(book.tables.exceptional, book.rulings["exceptional"] == "surplus")

    def __call__(self, surplus: int, carry: Any) -> str:
        if carry == _RUINED:
            return "dramatic_failure"
        if surplus < 0:
            return "failure"
        return (
            "exceptional" if (surplus >= self.exceptional if self.margin else carry) else "success"
        )


class Worked(NamedTuple):
    """Where a job stands after some live rolls, of which `turns` were made just now."""

    outcome: str | None
    successes: int
    rolls: int
    inspired: bool
    turns: int


@dataclass(frozen=True)
class Job:
    """`pool` is the usual one. `pools(n)` are those of the next rolls that differ, after n more."""

    name: str
    piece: Piece
    tier: Tier
    needed: int
    limit: int | None
    pool: Pool
    pools: Callable[[int], tuple[Pool, ...]]
    crew: Crew
    book: Book

    @property
    def hours_per_roll(self) -> int:
        if self.book.rulings["time"] == "added":
            return self.needed + self.tier.time
        return self.needed * (1 + self.tier.time)

    def race(self, after: int = 0) -> Race:
        """The work that is left, begun after so many rolls on other jobs."""
        judge = Judge.of(self.book)
        inspiring = None if judge.margin else judge.exceptional
        limit = None if self.limit is None else self.limit - self.piece.rolls
        *opening, usual = (
            each_turn(craft_roll, pool, self.crew, inspiring)
            for pool in (*self.pools(after)[:limit], self.pool)
        )
        inspired = self.piece.inspired and not judge.margin
        return Race(
            self.needed - self.piece.progress, usual, judge, tuple(opening), limit, inspired
        )

    def play(self, table: LiveTable, after: int = 0) -> Worked:
        run, piece = Run(self.race(after)), self.piece
        inspired = piece.inspired
        while run.verdict is None and table.next_turn():
            if not run.turns + piece.rolls:
                table.say(self.explained())
            elif run.turns:
                table.say(f"{piece.progress + run.gained} of {self.needed} so far.")
            roll = piece.rolls + run.turns + 1
            turn = run.take_turn(
                table, f"{self.name}, roll {roll}" if self.name else f"Roll {roll}"
            )
            inspired = inspired or turn.gain >= self.book.tables.exceptional
        outcome = str(run.verdict) if run.verdict else None
        return Worked(
            outcome, piece.progress + run.gained, piece.rolls + run.turns, inspired, run.turns
        )

    def explained(self) -> str:
        """The working of the successes needed, the hours a roll and the roll limit."""
        piece = self.piece
        base, each = piece.shares(self.book.tables)
        batch = f" × {piece.quantity} items" if piece.quantity > 1 else ""
        sums = f": {base} for {piece.complexity}, and {each} for Size {piece.size}{batch}"
        sums = sums if self.needed == base + each * piece.quantity else ""
        limit = "" if self.limit is None else f", and the limit is {counted(self.limit, 'roll')}"
        return (
            f"{self.name or 'It'} needs {counted(self.needed, 'success', 'successes')}{sums}. "
            f"A roll takes {timed(self.hours_per_roll, 'hours')}{limit}."
        )
