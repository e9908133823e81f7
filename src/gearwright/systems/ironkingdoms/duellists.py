"""A whole character as a duellist, and the Evil Eye."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

from gearwright.core.errors import Problem
from gearwright.core.marks import Helps, Mark, about
from gearwright.core.names import Name
from gearwright.core.result import Part, summed
from gearwright.dice.notation import parse
from gearwright.dice.table import Table, bind
from gearwright.systems.ironkingdoms.appraisal import Look, Tells
from gearwright.systems.ironkingdoms.character import Build, Skilled
from gearwright.systems.ironkingdoms.d20 import Opposed, Parts, counting, total
from gearwright.systems.ironkingdoms.defense import Armored, Stance
from gearwright.systems.ironkingdoms.game import Book
from gearwright.systems.ironkingdoms.gunfire import MOST_HP
from gearwright.systems.ironkingdoms.shots import (
    Attack,
    Fortitude,
    Massive,
    Veiled,
    drops_on,
    range_penalty,
)
from gearwright.systems.ironkingdoms.tables import LOWEST_HP
from gearwright.systems.ironkingdoms.weapons import Arm, Like, Weapon


class Will(NamedTuple):
    """One duellist's bonuses in the Evil Eye."""

    name: str
    intimidate: Parts
    resolve: Parts
    immune: bool
    veiled: bool


def evil_eye(table: Table, first: Will, second: Will, feet: int, book: Book) -> tuple[bool, bool]:
    """Who is shaken. The two stares are at once, so neither is weakened by the other."""
    if feet > (reach := book.tables.duel.evil_eye_range):
        table.say(f"The Evil Eye does not reach past {reach} ft.")
        return False, False
    for will in (first, second):
        if will.immune:
            table.say(f"{will.name} cannot be intimidated.", secret=will.veiled)
    if book.rulings["evil_eye"] == "challenger":
        won = table.sub(bind(_stares_down, first, second))
        return not (won or first.immune), won and not second.immune
    second_shaken = not second.immune and table.sub(bind(_stares_down, first, second))
    return not first.immune and table.sub(bind(_stares_down, second, first)), second_shaken


def _stares_down(table: Table, starer: Will, target: Will) -> bool:
    secret = starer.veiled or target.veiled
    table.say(
        f"{starer.name}'s Intimidate ({summed(starer.intimidate) or '+0'}) against "
        f"{target.name}'s level check ({summed(target.resolve) or '+0'}).",
        secret=secret,
    )
    contest = Opposed(total(starer.intimidate), total(target.resolve))
    return table.draw(f"{starer.name}'s Evil Eye", contest, secret=secret)


FearSave = Annotated[
    int, about("What is added to resist the evil eye, or taken off.", -100, 100), Helps.MORE
]
Fearless = Annotated[bool, about("Immune to fear, so the evil eye has no effect.")]


class Duellist(Tells, Weapon, Armored, Skilled):
    hp: Annotated[
        int, about("Hit points left when the shooting starts.", LOWEST_HP, MOST_HP), Helps.MORE
    ]
    like: Like = "pistol"
    fortitude: Fortitude = None
    fear_save: FearSave = 0
    fearless: Fearless = False
    called: Annotated[Name | None, about("What to call this side in the odds and the result.")] = (
        None
    )
    weapon_name: Annotated[Name | None, Mark.INTERNAL] = None
    veiled: Veiled = False

    def unlisted(self, book: Book) -> Iterator[Problem]:
        yield from super().unlisted(book)
        yield from self.unknown_kinds(book.tables)


def true_facts(build: Build, arm: Arm | None) -> Mapping[str, int]:
    familiarity = arm.familiarity(build) if arm else 0
    return {"bab": build.bab, "dex": build.scores["dex"], "familiarity": familiarity}


@dataclass(frozen=True)
class Fighter:
    """A duellist with the bonuses worked out."""

    name: str
    typed: Duellist
    build: Build

    @cached_property
    def arm(self) -> Arm:
        return self.typed.arm(self.build.book.tables, self.typed.weapon_name)

    def looks_at(self, foe: "Fighter") -> Look:
        """The inputs for appraising a foe. The Bluff die is always rolled, so it tells nothing."""
        lie = foe.build.bonus("charisma").amount, foe.typed.lie, foe.typed.lie_about
        truth, bluff = true_facts(foe.build, foe.arm), foe.build.skill("Bluff")
        return Look(self.build.appraise, self.typed.asks, bluff, *lie, truth, self.typed.veiled)

    @property
    def will(self) -> Will:
        typed = self.typed
        resolve = counting(Part("Level", self.build.level), Part("Fear saves", typed.fear_save))
        immune = typed.fearless or not typed.intelligence
        return Will(self.name, self.build.intimidate, resolve, immune, typed.veiled)

    def _shaken(self, shaken: bool) -> Parts:
        return counting(Part("Shaken", self.build.book.tables.combat.shaken * shaken))

    def initiative(self, *, holstered: bool, shaken: bool) -> Parts:
        quick = self.build.book.tables.duel.quickdraw * (holstered and self.build.has("Quickdraw"))
        return self.build.initiative + counting(Part("Quickdraw", quick)) + self._shaken(shaken)

    def attack(self, foe: "Fighter", feet: int, *, flat_footed: bool, shaken: bool) -> Attack:
        book, weapon = self.build.book, self.typed
        aim = weapon.aim(self.build, weapon.weapon_name, feet)
        bonus = aim.attack + range_penalty(book.tables, feet, aim.increment) + self._shaken(shaken)
        stance = Stance(flat_footed, dodging=True, duel=True)
        ac = total(foe.typed.armor_class(foe.build, self.arm.penetration, stance))
        massive = Massive.of(book.tables, foe.typed.fortitude, foe.typed.veiled)
        critical = weapon.threat, weapon.multiplier, massive, drops_on(book)
        return Attack(bonus, ac, parse(weapon.damage), aim.damage, *critical, weapon.veiled)
