"""A duel's shooting, from bare numbers."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from gearwright.core.inputs import Inputs
from gearwright.core.marks import Helps, about
from gearwright.core.result import Part, Result
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, spoken
from gearwright.dice.live import LiveTable
from gearwright.dice.notation import parse
from gearwright.engine import UNFINISHED, Ending, Forecast, LongWork, Public, Summary
from gearwright.odds.branches import distribution
from gearwright.odds.finish import Finish
from gearwright.odds.parts import Setting, WorkPart
from gearwright.odds.race import Race
from gearwright.systems.ironkingdoms import gunfire
from gearwright.systems.ironkingdoms.game import IronRule
from gearwright.systems.ironkingdoms.gunfire import SIDES, Exchange, Gunman
from gearwright.systems.ironkingdoms.reloading import Magazine, firing, unknown_reloads
from gearwright.systems.ironkingdoms.rounds import as_part, duel_setting
from gearwright.systems.ironkingdoms.shots import (
    Ac,
    Attack,
    AttackBonus,
    Fortitude,
    Massive,
    drops_on,
)
from gearwright.systems.ironkingdoms.tables import MOST_BONUS
from gearwright.systems.ironkingdoms.weapons import Capacity, Damage, Multiplier, Reload, Threat

Judged = Annotated[bool, about("A judged duel: the shots land together, with no initiative.")]
Rounds = Annotated[int | None, about("Stop after this many rounds.", 1, gunfire.MOST_ROUNDS)]
_NAMES = tuple(map(spoken, SIDES))


class Side(Inputs):
    hp: Annotated[
        int, about("Hit points left when the shooting starts.", 1, gunfire.MOST_HP), Helps.MORE
    ]
    attack: AttackBonus
    ac: Annotated[Ac, about("This side's own AC against the other's weapon."), Helps.MORE]
    damage: Damage
    flat_ac: Annotated[Ac | None, about("Its AC while flat-footed, if lower."), Helps.MORE] = None
    threat: Threat = 20
    multiplier: Multiplier = 2
    initiative: Annotated[
        int,
        about("Added to the d20 that decides who shoots first.", -MOST_BONUS, MOST_BONUS),
        Helps.MORE,
    ] = 0
    capacity: Capacity = 1
    reload: Reload = None
    fortitude: Fortitude = None


class Shootout(IronRule, LongWork):
    """Fight a duel's rounds of fire from bare numbers. Success is a win for the first side.

    Faces come in order: each side's initiative unless it is judged, then each shot's.
    """

    command = "shootout"
    unit = "rounds"
    outcomes = (
        UNFINISHED,
        gunfire.SECOND_WINS,
        gunfire.BOTH_FALL,
        gunfire.NEITHER_FALLS,
        gunfire.FIRST_WINS,
    )
    successes = frozenset({gunfire.FIRST_WINS})
    examples = (
        {
            "first": {"hp": 22, "attack": 6, "ac": 17, "flat_ac": 10, "damage": "2d4+1"},
            "second": {"hp": 30, "attack": 8, "ac": 14, "damage": "2d6", "threat": 19},
        },
    )

    class OwnResult(Result):
        rounds: Public[int]
        hp: Public[dict[str, int]]

    first: Side
    second: Side
    judged: Judged = False
    rounds: Rounds = None

    def _gunman(self, name: str, side: Side, foe: Side) -> Gunman:
        massive = Massive.of(self.tables, foe.fortitude)
        weapon = parse(side.damage), 0, side.threat, side.multiplier, massive, drops_on(self.book)
        usual = Attack((Part("Bonus", side.attack),), foe.ac, *weapon)
        opening = usual if foe.flat_ac is None else usual._replace(ac=foe.flat_ac)
        always = self.book.rulings["flat_footed"] == "always"
        return Gunman(name, side.hp, opening, opening if always else usual, side.initiative)

    @property
    def _sides(self) -> tuple[Gunman, Gunman]:
        first, second = self.first, self.second
        return self._gunman(_NAMES[0], first, second), self._gunman(_NAMES[1], second, first)

    @property
    def _guns(self) -> list[Magazine]:
        sides = zip(_NAMES, (self.first, self.second), strict=True)
        return [Magazine(name, side.capacity, side.reload) for name, side in sides]

    def unmet(self) -> Iterable[str]:
        return unknown_reloads(self._guns, self.rounds)

    def roll_live(self, table: LiveTable) -> Ending:
        sides, rounds, fires = self._sides, 0, firing(self._guns)
        hp, outcome = [side.hp for side in sides], None
        leader = None if self.judged else gunfire.initiative(table, *sides)
        while outcome is None and table.next_turn():
            rounds += 1
            with table.under(f"Round {rounds}"):
                outcome = gunfire.fire_round(
                    table, self.book, sides, hp, leader, opening=rounds == 1, fires=next(fires)
                )
            if outcome is None and rounds == self.rounds:
                outcome = gunfire.NEITHER_FALLS
        words = spoken(gunfire.ending(outcome or UNFINISHED, _NAMES))
        return Ending(
            outcome or UNFINISHED,
            f"{words} after {counted(rounds, 'round')}: {hp[0]} hit points against {hp[1]}.",
            {"rounds": rounds, "hp": dict(zip(SIDES, hp, strict=True))},
        )

    def races(self) -> Sequence[Race]:
        first, second = self._sides
        pairs = ((first, second.hp), (second, first.hp))
        return [gunfire.race(self.tables, *pair, self.rounds) for pair in pairs]

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        exchange = Exchange(finishes, firing(self._guns), self.rounds)
        if self.judged:
            exchange.add(1.0, finishes, None)
        else:
            for leader, chance in distribution(gunfire.initiative, *self._sides).items():
                exchange.add(chance, finishes, leader)
        chances, timing = exchange.chances, exchange.timing
        headline = gunfire.rows(chances, timing, _NAMES, within)
        summary = Summary(notes=gunfire.notes(self._sides), headline=headline)
        return self.timed_forecast(chances, timing, within, summary)

    def parts(self) -> Sequence[WorkPart]:
        leaders: Any = (
            {None: 1.0} if self.judged else distribution(gunfire.initiative, *self._sides)
        )
        return [
            as_part(
                self.tables, [(self._sides, leaders)], self._guns, firing(self._guns), self.rounds
            )
        ]

    def setting(self, within: float | None) -> Setting:
        return duel_setting(within, self.parts()[0], ("the first side", "the second"))

    def levers(self) -> Iterable[Lever]:
        first = self.first
        yield Lever("Gain +1 to attack", {"first": {"attack": first.attack + 1}}, "a feat")
        style = "an unjudged" if self.judged else "a judged"
        yield Lever(f"Ask for {style} duel", {"judged": not self.judged}, "the foe's consent")
