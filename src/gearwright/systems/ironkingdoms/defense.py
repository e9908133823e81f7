"""Armour Class: the class bonus, the armour's cap, and what each weapon penetrates."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from gearwright.core.errors import Problem
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Helps, Listed, OneOf, about
from gearwright.core.modifier import Modifiers
from gearwright.core.names import Name, key, match_loosely
from gearwright.core.result import Part, Result, Section, Step
from gearwright.core.wording import listed
from gearwright.engine import Calculation
from gearwright.systems.ironkingdoms.character import Build, Dex, Trained
from gearwright.systems.ironkingdoms.d20 import Parts, counting, total
from gearwright.systems.ironkingdoms.game import Book, IronRule, row
from gearwright.systems.ironkingdoms.tables import ARMOR_TYPES, Tables
from gearwright.systems.ironkingdoms.weapons import calibre, not_in

BLADE = "blade"
FENCER, MASTER = "Tordoran Fencer", "Master Tordoran Fencer"
Protection = Annotated[int, about("A bonus to AC.", 0, 100), Helps.MORE]
Cover = Annotated[
    Name | None,
    about("The target's cover: light, heavy or impenetrable."),
    Listed("cover", lambda tables: tables.cover),
]
Against = Annotated[
    Name,
    BeforeValidator(calibre),
    about("The attack: blade, pistol, rifle or heavy."),
    Listed("kind of attack", lambda tables: [BLADE, *tables.penetration]),
]


def suit_named(given: Any) -> Any:
    """ "Leather armour" is the suit Leather, and "none" is no suit."""
    if not isinstance(given, str):
        return given
    if key(given) in ("none", "no armor"):
        return None
    return given.rsplit(maxsplit=1)[0] if key(given).endswith(" armor") else given


class Stance(NamedTuple):
    """The target's state when attacked. `dodging` means that the attacker is the Dodge subject."""

    flat_footed: bool = False
    flanked: bool = False
    dodging: bool = False
    # A duellist is caught flat-footed whatever their abilities.
    duel: bool = False


def attacks(tables: Tables) -> dict[str, str]:
    """Each kind of attack, and its column's heading."""
    return {BLADE: "Blade"} | {name: one.label for name, one in tables.penetration.items()}


def shelter(tables: Tables, against: str | None, cover: str | None, prone: bool) -> Parts:
    """Cover, and lying prone. `against` is None for a missile that penetrates nothing."""
    pierced = () if against in (None, BLADE) else row(tables.penetration, str(against)).cover
    bonus = row(tables.cover, cover) if cover and not match_loosely(cover, pierced) else 0
    lying = tables.combat.prone_in_melee if against == BLADE else tables.combat.prone
    return counting(Part("Cover", bonus), Part("Prone", lying * prone))


class Protected(Inputs):
    """What a character wears and wields."""

    dex: Dex = 10
    armor: Annotated[
        Name | None,
        BeforeValidator(suit_named),
        about("The armour worn, like chain shirt. Firearms pierce the lighter kinds."),
        Listed("armour", lambda tables: tables.armor),
    ] = None
    enhancement: Annotated[Protection, about("The armour's magical bonus.")] = 0
    proof: Annotated[bool, about("The armour is proof against firearms.")] = False
    shield: Annotated[Protection, about("What a shield adds to AC, like 2.")] = 0
    natural: Annotated[Protection, about("What thick skin or scales add to AC.")] = 0
    natural_type: Annotated[
        str, OneOf(*ARMOR_TYPES, "proof"), about("What natural armour counts as against firearms.")
    ] = "medium"
    misc: Annotated[int, about("Any other bonus to AC.", -100, 100), Helps.MORE] = 0
    uncanny_dodge: Annotated[bool, about("Has Uncanny Dodge, if not from a class level.")] = False
    improved_uncanny_dodge: Annotated[
        bool, about("Has Improved Uncanny Dodge, if not from a class level.")
    ] = False
    sword: Annotated[Name | None, about("The sword in hand, for Tordoran fencing.")] = None
    light_weapon: Annotated[
        bool, about("One is in the other hand, as Tordoran fencing requires.")
    ] = False

    def unfenced(self, build: Build, feat: str) -> str | None:
        """Why a Tordoran feat has no effect just now, if it has none."""
        swords = build.book.tables.feats[feat].weapons
        focus = "Greater Weapon Focus" if feat == MASTER else "Weapon Focus"
        if not build.has("Dodge"):
            return "it needs Dodge"
        if not (self.sword and match_loosely(self.sword, swords) and self.light_weapon):
            return f"it needs a {listed(swords, 'or')} and a light weapon in hand"
        return None if build.has(focus, [self.sword]) else f"it needs {focus} ({self.sword})"

    def fences(self, build: Build, feat: str) -> bool:
        return build.has(feat) and self.unfenced(build, feat) is None

    def never_flanked(self, build: Build) -> bool:
        return self.improved_uncanny_dodge or build.uncanny_dodge > 1

    def never_flat_footed(self, build: Build) -> bool:
        return self.uncanny_dodge or self.improved_uncanny_dodge or build.uncanny_dodge > 0

    def outflanked(self, build: Build, stance: Stance) -> bool:
        """Whether flanking costs the class bonus."""
        spared = self.never_flanked(build) or (stance.dodging and self.fences(build, MASTER))
        return stance.flanked and not spared and build.book.rulings["flanked"] == "loses_class"

    def armor_class(self, build: Build, against: str | None, stance: Stance) -> Parts:
        """Every part of the AC, those that count for nothing here included."""
        tables = build.book.tables
        suit = row(tables.armor, self.armor) if self.armor else None
        pierced = () if against in (None, BLADE) else row(tables.penetration, str(against)).armor
        flat_footed = stance.flat_footed and (stance.duel or not self.never_flat_footed(build))
        dex, trained = build.bonus("dex").amount, build.class_bonus
        if suit:
            dex = min(dex, suit.max_dex)
            trained = min(trained, suit.max_dex - dex)
        dodges = stance.dodging and not flat_footed and build.has("Dodge")
        parries = dodges and against == BLADE and self.fences(build, FENCER)
        holds = suit and (suit.proof or self.proof or suit.type not in pierced)
        return (
            Part("Base", tables.combat.base_ac),
            Part("Dex", min(dex, 0) if flat_footed else dex),
            Part("Class", 0 if flat_footed or self.outflanked(build, stance) else trained),
            Part("Armour", suit.ac if suit and holds else 0),
            Part("Enhancement", self.enhancement),
            Part("Shield", self.shield),
            Part("Natural armour", 0 if self.natural_type in pierced else self.natural),
            Part("Dodge", tables.feats["Dodge"].ac * dodges),
            Part(FENCER, tables.feats[FENCER].ac * parries),
            Part("Miscellaneous", self.misc),
        )


class Armored(Protected, Trained):
    def unlisted(self, book: Book) -> Iterator[Problem]:
        yield from super().unlisted(book)
        yield from not_in(book.tables.armor, self.armor, "armour", "armor")


def side_by_side(tables: Tables, columns: Mapping[str, Parts]) -> Section:
    """The AC against each kind of attack, part by part."""
    amounts: dict[str, dict[str, int]] = {}
    for against, parts in columns.items():
        for part in parts:
            cells = amounts.setdefault(part.label, dict.fromkeys(columns, 0))
            cells[against] += part.amount
    rows = [
        (label, *(str(n) if label == "Base" else f"{n:+}" if n else "–" for n in cells.values()))
        for label, cells in amounts.items()
        if any(cells.values())
    ]
    totals = ("AC", *(total(parts) for parts in columns.values()))
    return Section.of("Armour Class", [*rows, totals], ("Against", *attacks(tables).values()))


class Defense(Armored, IronRule, Calculation):
    """Itemise a character's AC against blade, pistol, rifle and cannon."""

    command = "defense"
    revision = 2
    examples = (
        {"levels": ["fighter=10"], "dex": 14, "armor": "chain shirt", "against": "pistol"},
        {"levels": ["fighter=4", "rogue=3"], "dex": 16, "flanked": True},
    )

    class OwnResult(Result):
        ac: int
        ac_against: dict[str, int]
        class_bonus: int

    against: Against = BLADE
    flat_footed: Annotated[
        bool, about("Caught unready, so without the class bonus, a Dex bonus or Dodge.")
    ] = False
    flanked: Annotated[bool, about("Foes are on both sides, so the class bonus to AC is lost.")] = (
        False
    )
    dodging: Annotated[bool, about("The attacker is the subject of the Dodge feat.")] = False
    cover: Cover = None
    prone: Annotated[bool, about("Lying prone: better against shots, worse in melee.")] = False
    modifiers: Annotated[Modifiers, about("A named bonus or penalty to AC, like Ring=1.")] = ()

    def faults(self) -> Iterable[Problem]:
        return self.unlisted(self.book)

    def calculate(self) -> Result:
        build, tables = self.build(self.book), self.tables
        stance = Stance(self.flat_footed, self.flanked, self.dodging)
        columns = {
            against: self.armor_class(build, against, stance)
            + shelter(tables, against, self.cover, self.prone)
            + tuple(modifier.part for modifier in self.modifiers)
            for against in attacks(tables)
        }
        ac = total(columns[self.against])
        return self.OwnResult(
            title="Defence",
            verdict=f"AC {ac} against a {attacks(tables)[self.against].lower()}.",
            figures={
                "ac": ac,
                "ac_against": {against: total(parts) for against, parts in columns.items()},
                "class_bonus": build.class_bonus,
            },
            steps=tuple(map(Step, self._remarks(build, stance))),
            sections=(side_by_side(tables, columns),),
        )

    def _remarks(self, build: Build, stance: Stance) -> Iterator[str]:
        dex = build.bonus("dex").amount
        if self.armor and dex + build.class_bonus > (cap := self.tables.armor[self.armor].max_dex):
            yield (
                f"{self.armor} caps Dex ({dex:+}) and the class bonus ({build.class_bonus:+}) "
                f"at {cap:+} together."
            )
        if self.flat_footed and not self.never_flat_footed(build):
            yield "Flat-footed: no Dex bonus, class bonus or Dodge."
        elif self.outflanked(build, stance):
            yield "Flanked: no class bonus."
        elif self.flanked and self.never_flanked(build):
            yield "Improved Uncanny Dodge: cannot be flanked."
        elif self.flat_footed:
            yield "Uncanny Dodge keeps the Dex and class bonuses."
        for feat in filter(build.has, (FENCER, MASTER)):
            reason = self.unfenced(build, feat)
            if reason or not self.dodging:
                yield f"{feat} does not count: {reason or 'it is only against the Dodge subject'}."
            elif feat == MASTER:
                yield f"{MASTER}: this foe does not flank, and gets no attacks of opportunity."
