"""Long work as a strategy sees it: races that must all succeed, in any order."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gearwright.odds.race import Race


class WorkPart(NamedTuple):
    """One race of the work, whose every roll takes `pace`.

    `won(verdict)` is the time that the last roll takes if the verdict is a success, or else None.
    The race's `opening` counts the rolls of the whole work. Only a lone part may have `progress`,
    or `starts`: the chance of each carry that it can begin with.
    """

    name: str
    race: Race
    pace: int
    won: Callable[[Hashable], float | None]
    starts: Mapping[Hashable, float] | None = None
    begun: bool = False


@dataclass(frozen=True)
class Succeeds:
    """The usual `won`: verdicts are outcomes, and the last roll is as long as any other."""

    successes: frozenset[str]
    pace: int = 1

    def __call__(self, verdict: Hashable) -> float | None:
        return self.pace if verdict in self.successes else None


class Setting(NamedTuple):
    """The time that the parts have. `beside` is the chance that any other work succeeds too."""

    deadline: float | None
    beside: float | None = None
    notes: tuple[str, ...] = ()
    # Why there is no time for an investment, if so.
    no_pauses: str = ""
