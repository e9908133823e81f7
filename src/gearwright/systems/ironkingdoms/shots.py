"""One shot: the attack, its confirmations and its damage."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Annotated, Any, NamedTuple

from gearwright.core.errors import Problem
from gearwright.core.marks import Authority, Helps, Mark, about
from gearwright.core.modifier import Modifiers
from gearwright.core.result import Part, Result, Section, itemised, summed
from gearwright.core.rule import Lever
from gearwright.core.rulebook import Rulebook
from gearwright.core.wording import number, percent, spoken
from gearwright.dice.draws import Bands
from gearwright.dice.notation import Expression, parse
from gearwright.dice.table import Table, bind
from gearwright.engine import Forecast, Public, SingleRoll, Summary
from gearwright.systems.ironkingdoms.d20 import Parts, counting, total
from gearwright.systems.ironkingdoms.defense import Cover, shelter
from gearwright.systems.ironkingdoms.game import Book, IronRule
from gearwright.systems.ironkingdoms.tables import MOST_BONUS, MOST_FEET, Tables
from gearwright.systems.ironkingdoms.weapons import (
    IN_FEET,
    Calibre,
    Damage,
    Increment,
    Like,
    Multiplier,
    Threat,
)

MISS, HIT, THREAT, CRITICAL, DROPPED = "miss", "hit", "threat", "critical", "dropped"


class Massive(NamedTuple):
    """A hit of so much `damage` calls for a Fortitude save, if the target's bonus is given."""

    damage: int
    dc: int
    fortitude: int | None
    secret: bool

    @classmethod
    def of(cls, tables: Tables, fortitude: int | None, secret: bool = False) -> "Massive":
        return cls(tables.combat.massive_damage, tables.combat.massive_dc, fortitude, secret)


class Attack(NamedTuple):
    """`drops_on` holds the results of a second confirmation that fell a duellist."""

    bonus: Parts
    ac: int
    damage: Expression
    extra: int
    threat: int
    multiplier: int
    massive: Massive
    drops_on: tuple[str, ...] = ()
    secret: bool = False

    @property
    def notes(self) -> tuple[str, ...]:
        """What a forecast of this shot leaves out."""
        most = ((self.damage.maximum or 0) + self.extra) * self.multiplier
        possible = self.massive.fortitude is None and most >= self.massive.damage
        return (_left_out(self.massive),) if possible else ()


class Fired(NamedTuple):
    outcome: str
    damage: int
    # By massive damage, whatever the hit points.
    killed: bool = False


def shoot(table: Table, attack: Attack) -> Fired:
    fired, massive = _hit(table, attack), attack.massive
    if fired.damage < massive.damage:
        return fired
    if massive.fortitude is None:
        table.say(_left_out(massive), secret=massive.secret)
        return fired
    save = _saving_throw(massive.fortitude, massive.dc)
    saved = table.draw(f"Massive damage, Fortitude DC {massive.dc}", save, secret=massive.secret)
    return fired._replace(killed=saved != "saved")


def _hit(table: Table, attack: Attack) -> Fired:
    roll, secret = _attack_roll(total(attack.bonus), attack.ac, attack.threat), attack.secret
    result = table.draw("Attack", roll, attack.bonus, secret=secret)
    if result == MISS:
        return Fired(MISS, 0)
    confirmation = table.draw("Confirmation", roll, secret=secret) if result == THREAT else MISS
    if confirmation == MISS:
        return Fired(HIT, max(1, _damage(table, attack)))
    if not attack.drops_on:
        return Fired(CRITICAL, max(1, table.total([bind(_damage, attack)] * attack.multiplier)))
    damage = max(1, ((attack.damage.maximum or 0) + attack.extra) * attack.multiplier)
    again = confirmation == THREAT and table.draw("Second confirmation", roll, secret=secret)
    return Fired(DROPPED if again in attack.drops_on else CRITICAL, damage)


@lru_cache(maxsize=1024)
def _attack_roll(bonus: int, ac: int, threat: int) -> Bands[str]:
    hits = [face == 20 or (face > 1 and face + bonus >= ac) for face in range(1, 21)]
    results = (MISS if not hit else THREAT if n >= threat else HIT for n, hit in enumerate(hits, 1))
    return Bands(tuple(results), bonus)


@lru_cache(maxsize=1024)
def _saving_throw(bonus: int, dc: int) -> Bands[str]:
    """Like an attack, it fails on a natural 1 and succeeds on a natural 20."""
    faces = _attack_roll(bonus, dc, 20).results
    return Bands(tuple("failed" if face == MISS else "saved" for face in faces), bonus)


def _left_out(massive: Massive) -> str:
    return (
        f"Death by massive damage ({massive.damage} or more in one hit) is left out, because the "
        "target's fortitude is not given."
    )


def _damage(table: Table, attack: Attack) -> int:
    label = f"Damage ({attack.extra:+})" if attack.extra else "Damage"
    return table.draw(label, attack.damage, secret=attack.secret) + attack.extra


Bonus = Annotated[int, about("A bonus.", -MOST_BONUS, MOST_BONUS)]
AttackBonus = Annotated[Bonus, about("All that is added to the d20, like 8."), Helps.MORE]
Ac = Annotated[int, about("The target's AC.", -MOST_BONUS, MOST_BONUS)]
Range = Annotated[
    int | None, about("The distance to the target, in feet.", 0, MOST_FEET), IN_FEET, Helps.LESS
]
Fortitude = Annotated[
    int | None, about("The Fortitude save, for massive damage.", -MOST_BONUS, MOST_BONUS)
]
# The parts of a number that a sheet supplied.
SheetParts = Annotated[Parts, Mark.INTERNAL]
# Players may not know the numbers of a character whose sheet is hidden.
Veiled = Annotated[bool, Mark.INTERNAL]


def drops_on(book: Book) -> tuple[str, ...]:
    return (HIT, THREAT) if book.rulings["second_confirm"] == HIT else (THREAT,)


def range_penalty(tables: Tables, feet: int | None, increment: int | None) -> Parts:
    increments = feet // increment if feet and increment else 0
    return counting(Part("Range", tables.combat.range_penalty * increments))


def out_of_reach(tables: Tables, feet: int | None, increment: int | None) -> Iterator[str]:
    most = tables.combat.most_increments
    if feet and increment and feet > most * increment:
        yield f"A shot reaches {most} range increments: {most * increment:,} ft, not {feet:,}."


def landed(fired: Fired) -> str:
    """A shot's result in words that players may read."""
    words = {HIT: "a hit", CRITICAL: "a critical hit", DROPPED: "a felling shot"}
    kills = ", which kills outright" if fired.killed else ""
    return f"{words[fired.outcome]} for {fired.damage} damage{kills}" if fired.damage else "a miss"


def mean_damage(spread: Mapping[Fired, float]) -> float:
    return sum(fired.damage * chance for fired, chance in spread.items())


class Shooting(IronRule):
    """A shooter's numbers."""

    attack: AttackBonus
    damage: Damage
    damage_bonus: Annotated[
        int, about("Added to each roll of the damage.", -MOST_BONUS, MOST_BONUS), Helps.MORE
    ] = 0
    threat: Threat = 20
    multiplier: Multiplier = 2
    increment: Increment = None
    like: Annotated[Like, about("The kind of firearm, which gives its penetration.")] = None
    penetration: Calibre = None
    modifiers: Annotated[Modifiers, about("A named modifier to the attack, like Smoke=-2.")] = ()
    attack_parts: SheetParts = ()
    # What a sheet's feats add to attack and to damage at point-blank range.
    point_blank: Annotated[tuple[int, int], Mark.INTERNAL] = (0, 0)
    veiled: Veiled = False

    @classmethod
    def catalogue(cls, book: Rulebook[Any]) -> Mapping[str, Mapping[str, Any]]:
        return {
            name: {"penetration": one.penetration} for name, one in book.tables.firearms.items()
        }

    def overruling(self, entry: Mapping[str, Any]) -> list[str]:
        # For a sheet, the kind of firearm also decides proficiency.
        return [] if self.attack_parts else super().overruling(entry)

    def aimed(self, ac: int, feet: int | None, massive: Massive) -> Attack:
        close = feet is not None and feet <= self.tables.combat.point_blank_range
        to_attack, to_damage = self.point_blank if close else (0, 0)
        bonus = (
            *itemised("Bonus", self.attack, self.attack_parts),
            *counting(Part("Point Blank Shot", to_attack)),
            *range_penalty(self.tables, feet, self.increment),
            *(modifier.part for modifier in self.modifiers),
        )
        weapon = parse(self.damage), self.damage_bonus + to_damage, self.threat, self.multiplier
        return Attack(bonus, ac, *weapon, massive, secret=self.veiled)

    def levers(self) -> Iterable[Lever]:
        yield Lever("Gain +1 to attack", {"attack": self.attack + 1}, "a feat or a finer weapon")


class Shot(Shooting, SingleRoll):
    """Fire one shot.

    Faces come in order: attack, confirmation, second confirmation, damage, then any save.
    """

    command = "shot"
    revision = 2
    outcomes = (MISS, HIT, CRITICAL, DROPPED)
    successes = frozenset({HIT, CRITICAL, DROPPED})
    examples = (
        {"attack": 8, "ac": 14, "damage": "2d6", "threat": 19, "multiplier": 3, "duel": True},
        {"attack": 6, "ac": 15, "damage": "2d8", "range": 200, "increment": 160, "cover": "light"},
    )

    class OwnResult(Result):
        damage: Public[int]
        killed: Public[bool]

    class OwnForecast(Forecast):
        damage: float
        killed: float

    ac: Annotated[
        Ac,
        about("The target's AC against this weapon, before cover."),
        Helps.LESS,
        Authority.FIGURE,
    ]
    range: Annotated[Range, Authority.FIGURE] = None
    cover: Annotated[Cover, Authority.FIGURE] = None
    prone: Annotated[
        bool, about("The target lies flat, and so is harder to shoot."), Authority.FIGURE
    ] = False
    duel: Annotated[bool, about("The shot is part of a duel, which has its own criticals.")] = False
    fortitude: Annotated[Fortitude, about("The target's Fortitude save, for massive damage.")] = (
        None
    )
    ac_parts: SheetParts = ()
    veiled_target: Veiled = False

    def faults(self) -> Iterable[Problem]:
        if self.range is not None and self.increment is None and not self.attack_parts:
            yield Problem("A range needs the weapon's range increment too.", "increment")

    def unmet(self) -> Iterable[str]:
        return out_of_reach(self.tables, self.range, self.increment)

    @cached_property
    def _aim(self) -> tuple[Attack, str]:
        sheltered = shelter(self.tables, self.penetration, self.cover, self.prone)
        parts = itemised("AC", self.ac, self.ac_parts) + sheltered
        massive = Massive.of(self.tables, self.fortitude, self.veiled_target)
        attack = self.aimed(total(parts), self.range, massive)
        words = f"Against AC {attack.ac}" + (f": {summed(parts)}." if len(parts) > 1 else ".")
        if self.cover and all(part.label != "Cover" for part in sheltered):
            words += f" The shot goes through {self.cover} cover."
        return attack._replace(drops_on=drops_on(self.book) if self.duel else ()), words

    def play(self, table: Table) -> Fired:
        attack, words = self._aim
        table.say(words, secret=self.veiled_target)
        return shoot(table, attack)

    def verdict(self, played: Fired) -> str:
        fall = f": the target drops to {self.tables.duel.dropped_to} hit points or lower"
        return (
            f"{spoken(landed(played))}{fall * (played.outcome == DROPPED and not played.killed)}."
        )

    def summarise(self, spread: Mapping[Fired, float]) -> Summary:
        attack, words = self._aim
        mean = mean_damage(spread)
        hits = percent(sum(chance for fired, chance in spread.items() if fired.damage))
        killed = sum((chance for fired, chance in spread.items() if fired.killed), 0.0)
        kills = [f"Massive damage kills {percent(killed)} of the time."] if killed else []
        return Summary(
            {"damage": mean, "killed": killed},
            (Section.of("Attack", [(part.label, f"{part.amount:+}") for part in attack.bonus]),),
            (words, *kills, *attack.notes),
            f"Hits {hits} of the time, for {number(round(mean, 1))} damage a shot on average.",
        )

    def levers(self) -> Iterable[Lever]:
        yield from super().levers()
        if self.range and self.increment and self.range >= self.increment:
            closer = self.range // self.increment * self.increment - 1
            yield Lever(f"Close to {closer} ft", {"range": closer}, f"{self.range - closer} ft")
        close = self.tables.combat.point_blank_range
        if any(self.point_blank) and self.range and self.range > close:
            yield Lever("Close to point-blank range", {"range": close}, f"{self.range - close} ft")
        if self.cover:
            yield Lever("Get round the cover", {"cover": None}, "a move")
