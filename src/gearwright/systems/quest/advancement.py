"""What it costs to raise an attribute or a skill."""

from collections.abc import Iterable
from typing import Annotated

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.marks import about
from gearwright.core.result import Result, Step
from gearwright.engine import Calculation, Public
from gearwright.systems.quest.game import GAME, Book


def rank_cost(book: Book, rank: int) -> int:
    """The experience for the step up to `rank`."""
    return book.tables.rank_cost * rank


def spend(book: Book, rank: int, experience: int) -> tuple[int, int]:
    """The rank that some experience buys, and the surplus that carries over."""
    while rank < limits.POOL and experience >= rank_cost(book, rank + 1):
        rank += 1
        experience -= rank_cost(book, rank)
    return rank, experience


class Advance(Calculation):
    """Work out the experience that a higher rank costs."""

    game = GAME
    command = "advance"
    examples = ({"rank": 0, "to": 3},)

    class OwnResult(Result):
        experience: Public[int]

    rank: Annotated[int, about("The present rank; 0 for a new skill.", 0, limits.POOL)]
    to: Annotated[
        int, about("The rank to reach. Every rank on the way is paid for.", 0, limits.POOL)
    ]
    earned: Annotated[int, about("Experience already earned toward it.", 0, 10**6)] = 0

    def faults(self) -> Iterable[Problem]:
        if self.to < self.rank:
            yield Problem(f"to must be at least the present rank, {self.rank}.", "to")

    def calculate(self) -> Result:
        costs = {rank: rank_cost(self.book, rank) for rank in range(self.rank + 1, self.to + 1)}
        steps = [
            Step(f"Rank {rank - 1} to {rank}: {cost} experience.") for rank, cost in costs.items()
        ]
        steps += [Step(f"{self.earned} earned already.")] if self.earned else []
        experience = max(0, sum(costs.values()) - self.earned)
        verdict = f"Rank {self.to} takes {experience}{' more' if self.earned else ''} experience."
        return self.OwnResult(
            self.title, verdict, figures={"experience": experience}, steps=tuple(steps)
        )
