"""Who should try a task, in what order, and the chance that someone succeeds."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gearwright.core.forecast import ALMOST_CERTAIN
from gearwright.dice.table import bind
from gearwright.odds.branches import merged
from gearwright.systems.atwc.attempt import attempt, rating_now
from gearwright.systems.atwc.game import Book


class Candidate(NamedTuple):
    name: str
    tech: int
    unfamiliar: bool


class Try(NamedTuple):
    """One place in the order: the chances of a try now, and that of success by this one's end."""

    who: Candidate
    success: float
    damage: float
    so_far: float


class Plan(NamedTuple):
    order: tuple[Try, ...]
    # The chance that the device is damaged along the way.
    risk: float

    @property
    def chance(self) -> float:
        return self.order[-1].so_far if self.order else 0.0


@dataclass(frozen=True)
class Job:
    """A task on a device as it stands. `rating` leaves its damage out."""

    book: Book
    task: str
    rating: int
    damage: int = 0

    def chances(self, who: Candidate, more_damage: int = 0) -> tuple[float, float, float]:
        """Of success, of harmless failure and of damage. Nobody insists on a hopeless try."""
        if more_damage and self.task == "operate":
            return 0.0, 1.0, 0.0
        rating = rating_now(self.book, self.task, self.rating, self.damage + more_damage)
        odds = merged(bind(attempt, self.book, who.tech, rating, who.unfamiliar, False))
        if odds.keys() == {"success"}:
            return 1.0, 0.0, 0.0
        return odds.get("success", 0.0), odds.get("failure", 0.0), odds.get("damaged", 0.0)

    def plan(self, party: Iterable[Candidate]) -> Plan:
        """One try each. Whoever has the most success for each chance of damage goes first."""

        def promise(who: Candidate) -> tuple[float, float, int]:
            success, _, damage = self.chances(who)
            return round(success / damage, 9) if damage else math.inf, success, who.tech

        hopeful = [who for who in party if self.chances(who)[0]]
        return self.in_order(sorted(hopeful, key=promise, reverse=True))

    def in_order(self, party: Iterable[Candidate]) -> Plan:
        order: list[Try] = []
        # The chance that nobody has succeeded yet, by the damage done along the way.
        waiting, done, risk = {0: 1.0}, 0.0, 0.0
        for who in party:
            after: dict[int, float] = defaultdict(float)
            for harm, chance in waiting.items():
                success, failure, damage = self.chances(who, harm)
                done += chance * success
                risk += 0 if harm else chance * damage
                after[harm] += chance * failure
                after[harm + 1 if self._worsens else 1] += chance * damage
            waiting = {harm: chance for harm, chance in after.items() if chance}
            success, _, damage = self.chances(who)
            order.append(Try(who, success, damage, min(done, ALMOST_CERTAIN) if waiting else 1.0))
            if not waiting:
                break
        return Plan(tuple(order), min(risk, ALMOST_CERTAIN))

    def persisting(self, who: Candidate) -> float:
        """The chance of success for one who tries until it works or can no longer be tried."""
        done, going, harm = 0.0, 1.0, 0
        while going and (odds := self.chances(who, harm))[0]:
            success, _, damage = odds
            if not damage or not (self._worsens or self.task == "operate"):
                return 1.0
            done += going * success / (success + damage)
            going, harm = going * damage / (success + damage), harm + 1
        return min(done, ALMOST_CERTAIN)

    @property
    def _worsens(self) -> bool:
        return rating_now(self.book, self.task, 0, 1) > 0
