"""Firearms: their numbers, who can use them, and what a character adds to a shot."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from gearwright.core.errors import Problem
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Helps, Listed, Mark, about
from gearwright.core.names import Name, key, match, match_loosely, stem, unknown
from gearwright.core.result import Part, Result, Section
from gearwright.core.wording import listed, spoken
from gearwright.dice.notation import Notation, parse
from gearwright.engine import Calculation
from gearwright.systems.ironkingdoms.character import Build, Trained
from gearwright.systems.ironkingdoms.d20 import Parts, counting
from gearwright.systems.ironkingdoms.game import IronRule, row
from gearwright.systems.ironkingdoms.tables import MOST_FEET, Tables, Training

MOST_DAMAGE = 1_000
MOST_MULTIPLIER = 10
MOST_LOADED = 1_000
LONGEST_RELOAD = 20


def _bounded(text: str) -> str:
    damage = parse(text)
    if damage.maximum is None:
        raise ValueError("a weapon needs a highest damage, so its dice cannot explode")
    if damage.maximum > MOST_DAMAGE or (damage.minimum or 0) < -MOST_DAMAGE:
        raise ValueError(f"this is past the limit of {MOST_DAMAGE:,} damage a roll")
    return text


def calibre(given: Any) -> Any:
    return "heavy" if isinstance(given, str) and key(given) == "cannon" else given


def written(pattern: str) -> BeforeValidator:
    """Take a number as a stat block writes it. `pattern` has the number as its one group."""
    form = re.compile(pattern, re.IGNORECASE)

    def number(given: Any) -> Any:
        found = form.fullmatch(given.strip()) if isinstance(given, str) else None
        return found[1] if found else given

    return BeforeValidator(number)


IN_FEET = written(r"([0-9]+) ?(?:ft\.?|feet|')")
Damage = Annotated[Notation, AfterValidator(_bounded), about("The weapon's damage, like 2d6+1.")]
Threat = Annotated[
    int,
    about("The lowest face that threatens a critical.", 2, 20),
    written(r"([0-9]+) ?[-–] ?20"),
    Helps.LESS,
]
Multiplier = Annotated[
    int,
    about("How many times a critical rolls the damage.", 1, MOST_MULTIPLIER),
    written(r"[x×] ?([0-9]+)"),
    Helps.MORE,
]
Increment = Annotated[
    int | None,
    about("The range increment in feet. Each full one makes a shot harder.", 1, MOST_FEET),
    IN_FEET,
    Helps.MORE,
]
Capacity = Annotated[int, about("Shots that it fires without reloading.", 1, MOST_LOADED)]
Reload = Annotated[
    int | None, about("Rounds to reload it, in a duel of unequal capacities.", 0, LONGEST_RELOAD)
]
Calibre = Annotated[
    Name | None,
    BeforeValidator(calibre),
    about("What it penetrates as: pistol, rifle or heavy."),
    Listed("penetration", lambda tables: tables.penetration),
]
Like = Annotated[
    Name | None,
    about("The kind of firearm, which gives its proficiency and penetration."),
    Listed("firearm", lambda tables: tables.firearms),
]


def not_in(table: Iterable[str], name: str | None, what: str, field: str) -> Iterator[Problem]:
    """The check that `Listed` makes, for inputs inside another."""
    if name is not None and match_loosely(name, table) is None:
        yield Problem(unknown(name, table, what), field)


class Arm(NamedTuple):
    """What kind of weapon something is. Feats may know it by any of its `names`."""

    names: tuple[str, ...]
    proficiency: str | None
    penetration: str | None

    @classmethod
    def of(
        cls,
        tables: Tables,
        name: str | None,
        like: str | None,
        proficiency: str | None = None,
        penetration: str | None = None,
    ) -> "Arm":
        """A "Military pistol" is like a pistol, unless it is said to be like something else."""
        words = key(name or "").split()
        tails = {stem(" ".join(words[n:])) for n in range(len(words))}
        endings = [kind for kind in tables.firearms if stem(kind) in tails]
        like = like or max(endings, key=len, default=None)
        if like and (kind := match_loosely(like, tables.firearms)):
            like = kind
            proficiency = proficiency or tables.firearms[kind].proficiency
            penetration = penetration or tables.firearms[kind].penetration
        return cls(tuple(filter(None, [name, like])), proficiency, penetration)

    def taught_by(self, build: Build) -> str | None:
        """The class or the feat that makes a character proficient."""
        tables, wanted = build.book.tables, {*map(key, self.names), self.proficiency}
        for name in build.levels:
            if wanted & set(map(key, tables.classes[name].firearms)):
                return name
        for name, feat in tables.feats.items():
            if feat.grants and feat.grants == self.proficiency and build.has(name, self.names):
                return name
        return None

    def familiarity(self, build: Build) -> int:
        """The feats given to this weapon beyond proficiency."""
        return sum(
            bool(feat.with_weapon and not feat.grants and build.has(name, self.names))
            for name, feat in build.book.tables.feats.items()
        )

    def penetrates(self, tables: Tables) -> str:
        if self.penetration is None:
            return "nothing"
        ignored = row(tables.penetration, self.penetration)
        kinds = [(ignored.armor, "armour"), (ignored.cover, "cover")]
        return "; ".join(f"{listed(names)} {what}" for names, what in kinds if names) or "nothing"


class Aim(NamedTuple):
    """A character's bonuses to a shot at one range, before the range penalty."""

    attack: Parts
    damage: int
    increment: int | None


class Weapon(Inputs):
    damage: Damage
    threat: Threat = 20
    multiplier: Multiplier = 2
    increment: Increment = None
    like: Like = None
    proficiency: Annotated[
        Training, about("The kind of training that it takes to fire it without a penalty.")
    ] = None
    penetration: Calibre = None
    accuracy: Annotated[
        int, about("The weapon's own bonus to attack, as for masterwork.", -100, 100), Helps.MORE
    ] = 0
    capacity: Capacity = 1
    reload: Reload = None

    def arm(self, tables: Tables, name: str | None) -> Arm:
        return Arm.of(tables, name, self.like, self.proficiency, self.penetration)

    def unknown_kinds(self, tables: Tables) -> Iterator[Problem]:
        yield from not_in(tables.firearms, self.like, "firearm", "like")
        yield from not_in(tables.penetration, self.penetration, "penetration", "penetration")

    def aim(self, build: Build, name: str | None, feet: int | None) -> Aim:
        """With no range given, nothing that depends on it counts."""
        tables = build.book.tables
        arm, combat = self.arm(tables, name), tables.combat
        close = feet is not None and feet <= combat.point_blank_range
        feats = {
            name: feat
            for name, feat in tables.feats.items()
            if build.has(name, arm.names) and (close or not feat.point_blank)
        }
        untaught = arm.proficiency is not None and arm.taught_by(build) is None
        attack = counting(
            Part("BAB", build.bab),
            build.bonus("dex"),
            *(Part(name, feat.attack) for name, feat in feats.items()),
            Part("Weapon", self.accuracy),
            Part("Not proficient", combat.not_proficient * untaught),
        )
        increment = self.increment
        if increment and build.has("Far Shot"):
            increment = min(MOST_FEET, increment * combat.far_shot_percent // 100)
        return Aim(attack, sum(feat.damage for feat in feats.values()), increment)


class Proficiency(Trained, IronRule, Calculation):
    """Say which firearms a character can use, and what each penetrates."""

    command = "proficiency"
    examples = (
        {"levels": ["rogue=5"]},
        {"levels": ["monk=3"], "like": "pistol"},
    )

    class OwnResult(Result):
        proficient: dict[str, bool | None]

    like: Annotated[Like, about("Ask about one kind of firearm.")] = None
    # The character's own weapons, which are listed first.
    carried: Annotated[tuple[Arm, ...], Mark.INTERNAL] = ()

    def faults(self) -> Iterable[Problem]:
        if not self.levels:
            yield Problem("Give a class and its level, like rogue=5.", "levels")
        yield from self.unlisted(self.book)

    def calculate(self) -> Result:
        build, tables = self.build(self.book), self.tables
        kinds = [Arm.of(tables, None, n) for n in ([self.like] if self.like else tables.firearms)]
        arms = {arm.names[0]: arm for arm in (() if self.like else self.carried)}
        arms |= {arm.names[0]: arm for arm in kinds if not match(arm.names[0], arms)}
        teachers = {name: arm.taught_by(build) for name, arm in arms.items()}
        proficient = {
            name: bool(teachers[name]) if teachers[name] or arm.proficiency else None
            for name, arm in arms.items()
        }
        penalty = f"No: {tables.combat.not_proficient:+} to attack"
        rows = [
            (
                spoken(name),
                arm.proficiency or "unknown",
                {True: f"Yes: {teachers[name]}", False: penalty, None: "unknown"}[proficient[name]],
                arm.penetrates(tables) if arm.penetration else "unknown",
            )
            for name, arm in arms.items()
        ]
        usable = [name for name, known in proficient.items() if known]
        verdict = f"Proficient with: {listed(usable)}." if usable else "Proficient with no firearm."
        if self.like and not usable:
            verdict = f"Not proficient with the {self.like}."
            if proficient[self.like] is None:
                verdict = f"The rules do not say which proficiency the {self.like} needs."
        columns = ("Firearm", "Needs", "Proficient", "Ignores")
        return self.OwnResult(
            title=self.title,
            verdict=verdict,
            figures={"proficient": proficient},
            sections=(Section.of("Firearms", rows, columns),),
        )
