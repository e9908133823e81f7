"""The classes that validate the tables, house rules included."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from gearwright.core.inputs import Frozen, Inputs
from gearwright.core.marks import OneOf, about
from gearwright.core.names import Name, Note, match, unknown

HIGHEST_LEVEL = 100
HIGHEST_SCORE = 100
MOST_BONUS = 1_000
MOST_FEET = 100_000
MOST_GOLD = 1_000_000
MOST_MATRICES = 20
MOST_CALIBRES = 20
LOWEST_HP = -100
ARMOR_TYPES = ("light", "medium", "heavy")
PROFICIENCIES = ("simple", "martial", "exotic")
ABILITIES = ("strength", "dex", "constitution", "intelligence", "wisdom", "charisma")

Bonus = Annotated[int, about("A bonus, or a penalty if negative.", -100, 100)]
Count = Annotated[int, about("A count.", 0, 100)]
Feet = Annotated[int, about("A distance in feet.", 0, MOST_FEET)]
Gold = Annotated[int, about("A price in gold pieces.", 0, MOST_GOLD)]
Ability = Annotated[str, OneOf(*ABILITIES)]
ArmorType = Annotated[str, OneOf(*ARMOR_TYPES)]
Training = Annotated[str | None, OneOf(*PROFICIENCIES)]


class Matrices(Inputs):
    intelligence: Annotated[int, about("The Intelligence of each matrix.", 1, 20)]
    initiative: Annotated[Bonus, about("Initiative for each matrix that is conduited.")]
    fees: Annotated[
        tuple[Gold, ...],
        Field(min_length=1, max_length=MOST_MATRICES),
        about("The fee for one matrix, for two, and so on up to the most allowed."),
    ]


class Plate(Inputs):
    cost: Gold
    or_more: Annotated[bool, about("Whether the cost is only the least price.")] = False
    does: Note = ""


class Progression(Inputs):
    attack_quarters: Annotated[int, about("Quarters of a point of BAB for each level.", 0, 8)]
    defense: Annotated[
        tuple[Count, ...],
        Field(min_length=1, max_length=HIGHEST_LEVEL),
        about("The class bonus to AC at each level, from 1."),
    ]


class CharacterClass(Inputs):
    progression: Name
    firearms: Annotated[tuple[Name, ...], about("Proficiencies, and single firearms.")] = ()
    armor: Annotated[
        str | None, OneOf("none", *ARMOR_TYPES), about("The heaviest armour that it is trained in.")
    ] = None
    arcane: Annotated[bool, about("Whether armour can make its spells fail.")] = False
    uncanny_dodge: Annotated[Count | None, about("The level that gives Uncanny Dodge.")] = None
    improved_uncanny_dodge: Annotated[Count | None, about("The level that improves it.")] = None


class Firearm(Inputs):
    proficiency: Training = None
    penetration: Name | None = None


class Penetration(Inputs):
    label: Annotated[Name, about("Its column in the AC table.")]
    armor: Annotated[tuple[ArmorType, ...], about("The armour whose base bonus it ignores.")]
    cover: Annotated[tuple[Name, ...], about("The cover that it ignores.")] = ()


class Combat(Inputs):
    base_ac: Annotated[Count, about("AC before any bonus.")]
    prone: Annotated[Bonus, about("AC against shots for lying prone.")]
    prone_in_melee: Annotated[Bonus, about("AC against melee attacks for lying prone.")]
    most_increments: Annotated[int, about("The range increments that a shot reaches.", 1, 100)]
    massive_damage: Annotated[int, about("The damage in one hit that can kill.", 1, 100_000)]
    massive_dc: Annotated[Count, about("The DC of the Fortitude save against it.")]
    range_penalty: Annotated[Bonus, about("To attack, for each full range increment.")]
    not_proficient: Annotated[Bonus, about("To attack, without proficiency.")]
    shaken: Annotated[Bonus, about("To attacks and checks, while shaken.")]
    point_blank_range: Feet
    far_shot_percent: Annotated[int, about("The range increment with Far Shot.", 100, 1_000)]
    dead_at: Annotated[int, about("The hit points at which a character is dead.", LOWEST_HP, -1)]
    stabilize_percent: Annotated[Count, about("The chance each round to stop bleeding.")]


class Suit(Inputs):
    type: ArmorType
    ac: Count
    max_dex: Annotated[Count, about("The cap on Dex and the class bonus together.")]
    proof: Annotated[bool, about("Whether no firearm ignores it.")] = False
    cost: Gold | None = None
    check_penalty: Bonus | None = None
    spell_failure: Count | None = None
    speed: Name | None = None
    weight: Annotated[int | None, about("In pounds.", 0, 10_000)] = None
    don: Annotated[int | None, about("Rounds to put it on.", 0, 10_000)] = None


class Feat(Inputs):
    with_weapon: Annotated[bool, about("Whether it is taken for one weapon.")] = False
    bab: Annotated[Count, about("The BAB needed.")] = 0
    abilities: Annotated[Mapping[Ability, Count], about("The scores needed.")] = Frozen()
    levels: Annotated[Mapping[Name, Count], about("The class levels needed.")] = Frozen()
    ranks: Annotated[Mapping[Name, Count], about("The skill ranks needed.")] = Frozen()
    feats: Annotated[tuple[Name, ...], about("The feats needed.")] = ()
    weapons: Annotated[tuple[Name, ...], about("What those feats must be taken for.")] = ()
    grants: Annotated[Training, about("The proficiency that it gives.")] = None
    attack: Annotated[Bonus, about("Its bonus to shots.")] = 0
    damage: Annotated[Bonus, about("Its bonus to a shot's damage.")] = 0
    point_blank: Annotated[bool, about("Whether those count only at point-blank range.")] = False
    ac: Annotated[Bonus, about("For Dodge and Tordoran Fencer, the bonus to AC.")] = 0
    initiative: Bonus = 0
    skills: Annotated[Mapping[Name, Bonus], about("Its bonuses to skills.")] = Frozen()
    does: Note = ""


class Recommended(Inputs):
    feat: Name
    weapons: tuple[Name, ...] = ()


class Fencing(Inputs):
    recommended: Annotated[tuple[Recommended, ...], about("The feats that the schools teach.")]


class Duelling(Inputs):
    appraise: Annotated[tuple[Count, Count, Count], about("The DCs for one, two and three facts.")]
    evil_eye_range: Feet
    bluff_ranks: Annotated[Count, about("The ranks in Bluff that help Intimidate.")]
    bluff_bonus: Annotated[Bonus, about("What they add.")]
    quickdraw: Annotated[Bonus, about("Initiative for Quickdraw, from holsters.")]
    dropped_to: Annotated[int, about("Hit points after a second confirmation.", LOWEST_HP, 0)]

    def faults(self) -> Iterable[str]:
        for low, high in pairwise(self.appraise):
            if high <= low:
                yield f"appraise: {high} overlaps {low}; each DC must be higher than the last."


class TacticalDCs(Inputs):
    surprise: Count
    positioning: Count
    ambush: Count
    cover: Count
    lore: Count
    step: Annotated[int, about("Points over the DC for each more ally or move.", 1, 100)]
    cover_a_square: Annotated[int, about("The most cover that one square can gain.", 1, 100)]


class Tables(Inputs):
    matrix: Annotated[Matrices, about("Cerebral matrices: Intelligence, initiative and fees.")]
    plates: Annotated[Mapping[Name, Plate], about("Task plates and their prices.")]
    progressions: Annotated[Mapping[Name, Progression], about("BAB and class defence by level.")]
    classes: Annotated[Mapping[Name, CharacterClass], about("Classes and their firearms.")]
    firearms: Annotated[Mapping[Name, Firearm], about("Kinds of firearm.")]
    ranged_weapons: Annotated[tuple[Name, ...], about("How other ranged weapons' names end.")]
    penetration: Annotated[
        Mapping[Name, Penetration],
        Field(max_length=MOST_CALIBRES),
        about("What each calibre ignores."),
    ]
    cover: Annotated[Mapping[Name, Bonus], about("Kinds of cover, and their bonus to AC.")]
    combat: Annotated[Combat, about("The base game's numbers.")]
    armor: Annotated[Mapping[Name, Suit], about("Armour. A value left out is unknown.")]
    skills: Annotated[Mapping[Name, Ability], about("Skills and their abilities.")]
    feats: Annotated[Mapping[Name, Feat], about("Feats: what they need and what they give.")]
    fencing: Annotated[Fencing, about("The Tordoran style.")]
    duel: Annotated[Duelling, about("The duel's numbers.")]
    tactics: Annotated[TacticalDCs, about("The DC of each use of Knowledge (tactics).")]

    @property
    def highest_level(self) -> int:
        return min(len(progression.defense) for progression in self.progressions.values())

    def faults(self) -> Iterable[str]:
        for name, progression in self.progressions.items():
            if len(progression.defense) > self.highest_level:
                missing = self.highest_level + 1
                yield f"progressions.{name} has level {missing}, which another one is missing."
        for where, name, table, what in self._references():
            if match(name, table) is None:
                yield f"{where}: {unknown(name, table, what)}"

    def _references(self) -> Iterable[tuple[str, str, Iterable[str], str]]:
        for name, one in self.classes.items():
            yield f"classes.{name}", one.progression, self.progressions, "progression"
            known = [*PROFICIENCIES, *self.firearms]
            yield from ((f"classes.{name}", n, known, "firearm") for n in one.firearms)
        for name, firearm in self.firearms.items():
            if firearm.penetration:
                yield f"firearms.{name}", firearm.penetration, self.penetration, "penetration"
        for name, calibre in self.penetration.items():
            yield from ((f"penetration.{name}", n, self.cover, "cover") for n in calibre.cover)
        for name, feat in self.feats.items():
            where = f"feats.{name}"
            yield from ((where, n, self.feats, "feat") for n in feat.feats)
            yield from ((where, n, self.classes, "class") for n in feat.levels)
            yield from ((where, n, self.skills, "skill") for n in [*feat.ranks, *feat.skills])
        yield from (("fencing", one.feat, self.feats, "feat") for one in self.fencing.recommended)
