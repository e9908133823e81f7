"""A character's sheet: classes, abilities, feats, skills, armour, weapons and hit points."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core.description import DESCRIPTION, Described, described
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.fields import InputField
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import Listed, Mark, Names, about
from gearwright.core.names import Name, key, match, match_loosely, pick, unknown
from gearwright.core.offer import Offer
from gearwright.core.record import CHARACTER, Description, Record, Thing, split_list
from gearwright.core.result import Section, summed
from gearwright.core.wording import quoted, spoken
from gearwright.systems.ironkingdoms.character import (
    MOST_ENTRIES,
    MOST_RANKS,
    Build,
    FeatNames,
    Intelligence,
    Score,
    Skilled,
    feat_named,
    numbered,
    skill_named,
)
from gearwright.systems.ironkingdoms.d20 import condition, total
from gearwright.systems.ironkingdoms.defense import (
    BLADE,
    Protected,
    Stance,
    attacks,
    side_by_side,
    suit_named,
)
from gearwright.systems.ironkingdoms.duellists import Fearless, FearSave
from gearwright.systems.ironkingdoms.game import Book
from gearwright.systems.ironkingdoms.gunfire import MOST_HP
from gearwright.systems.ironkingdoms.matrices import MECHANIKA
from gearwright.systems.ironkingdoms.shots import Fortitude
from gearwright.systems.ironkingdoms.tables import ABILITIES, HIGHEST_LEVEL, LOWEST_HP
from gearwright.systems.ironkingdoms.things import SavedWeapon

_SHORT = {name[:3]: name for name in ABILITIES} | {
    "dexterity": "dex",
    "hit points": "hp",
    "fort": "fortitude",
    "level": "levels",
    "lvl": "levels",
    "class": "levels",
    "classes": "levels",
    "skill": "skills",
}
_FIRST = ("levels", "hp", *ABILITIES, "feats", "skills", "weapons")
_NOT_SHARED = ("hidden", "tactics")


class Sheet(Protected, Record):
    kind: ClassVar[str] = CHARACTER
    form: ClassVar[str] = CHARACTER

    levels: Annotated[
        dict[Name, Annotated[int, about("A level.", 1, HIGHEST_LEVEL)]],
        about("Each class and its level, like fighter and 4."),
        Listed("class", lambda tables: tables.classes),
    ] = Field(default_factory=dict)
    hp: Annotated[int | None, about("Hit points now.", LOWEST_HP, MOST_HP)] = None
    strength: Annotated[Score, about("The whole score, like 14, and not its bonus.")] = 10
    constitution: Annotated[Score, about("The whole score, like 14, and not its bonus.")] = 10
    intelligence: Intelligence = 10
    wisdom: Annotated[Score, about("The whole score, like 14, and not its bonus.")] = 10
    charisma: Annotated[Score, about("The whole score, like 14, and not its bonus.")] = 10
    feats: FeatNames = ()
    skills: Annotated[
        dict[Name, Annotated[int, about("Ranks.", 0, MOST_RANKS)]],
        about("The ranks alone, without the ability's bonus."),
        Listed("skill", lambda tables: tables.skills),
    ] = Field(default_factory=dict)
    weapons: Annotated[
        tuple[str, ...],
        Field(max_length=MOST_ENTRIES),
        about("Saved weapons. The first is the one in hand."),
        Names(SavedWeapon.kind),
    ] = ()
    fortitude: Fortitude = None
    fear_save: FearSave = 0
    fearless: Fearless = False
    hidden: Annotated[bool, about("Players know the name, but none of the numbers.")] = False
    description: Described = ""
    # What Knowledge (tactics) was rolled for, in each recent combat.
    tactics: Annotated[dict[str, str], Mark.INTERNAL] = Field(default_factory=dict)

    def known(self) -> Raw:
        if self.hidden:
            return {"hidden": True}
        return self.only(*(name for name in Sheet.model_fields if name not in _NOT_SHARED))

    def revealed(self) -> Self:
        return self.replace(hidden=False)

    def inputs_of(self, model: type[Inputs]) -> Raw:
        """The sheet's values that are inputs of `model`."""
        return self.only(*model.model_fields)

    def build(self, book: Book) -> Build:
        return Skilled(**self.inputs_of(Skilled)).build(book)

    def carried(self, draft: Draft) -> list[Thing[SavedWeapon]]:
        things = map(draft.peek, self.weapons)
        return [thing for thing in things if thing and not thing.retired]

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterable[Offer]:
        if not draft.by or draft.by.id != thing.id:
            return
        if self.carried(draft):
            yield Offer("Challenge to a duel", inputs={"by": thing.name}, screen="duel")
        else:
            yield Offer("New weapon", inputs={"owner": thing.name}, adds=SavedWeapon.kind)

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        named = {field.name: field for field in super().fields(draft)}
        return tuple(named[name] for name in dict.fromkeys([*_FIRST, *named]))

    def entries(self, draft: Draft) -> dict[str, str]:
        if self.hidden and not draft.sees_secrets:
            return {"hidden": "yes"}
        weapons = ", ".join(thing.name for thing in self.carried(draft))
        return super().entries(draft) | {"weapons": weapons}

    @classmethod
    def regrouped(cls, cells: dict[str, str]) -> dict[str, str]:
        """Class and Level may stand apart: Rogue and 5, or Fighter/Rogue and 3/2."""
        named = match("class", cells) or match("classes", cells)
        level = match("level", cells) or match("levels", cells) or match("lvl", cells)
        if not (named and level):
            return cells
        classes, levels = (split_list(cells[one].replace("/", ",")) for one in (named, level))
        if len(classes) != len(levels):
            raise BadInput("Give a level for each class, like Fighter/Rogue and 3/2.", level)
        pairs = (f"{name} {n.removesuffix('.0')}" for name, n in zip(classes, levels, strict=True))
        return {n: cell for n, cell in cells.items() if n != level} | {named: ", ".join(pairs)}

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        sheet = super().entered(entries, draft, old)
        sheet.build(draft.book)
        return sheet

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        tables = draft.book.tables
        head, _, inner = name.partition(".")
        entry = _SHORT.get(key(head)) or cls.field_named(head)
        if match_loosely(name, tables.classes):
            entry, inner = "levels", name
        elif skill_named(tables, name):
            entry, inner = "skills", name
        if entry is None:
            offered = [field.name for field in cls.fields(draft)]
            raise BadInput(unknown(name, [*offered, *tables.classes, *tables.skills], "entry"))
        if entry in ("levels", "skills"):
            _enter_numbers(values, entry, inner.strip(), value, draft)
        elif inner:
            raise BadInput(f"Write {quoted(name)} as plain {entry}.")
        elif entry == "feats":
            values[entry] = [_feat(text, draft) for text in _listed(value)]
        elif entry == "weapons":
            whole = isinstance(value, str) and draft.lookup(SavedWeapon, value)
            names = [value] if whole else _listed(value)
            values[entry] = list(dict.fromkeys(weapon_named(draft, n).id for n in names))
        elif entry == "armor":
            super().enter(values, entry, suit_named(value) or "", draft)
        else:
            super().enter(values, entry, value, draft)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        if self.hidden and not draft.sees_secrets:
            return Description("Sheet hidden", figures={"stats": {}, "hidden": True})
        stats = self.only(*ABILITIES, "hp", "levels", "skills")
        weapons = [weapon.name for weapon in self.carried(draft)]
        figures = {
            "stats": stats,
            **self.only("feats", "armor", "hidden", DESCRIPTION),
            "weapons": weapons,
        }
        words = [" / ".join(f"{name} {level}" for name, level in self.levels.items())]
        if self.hp is not None:
            down = f" ({_down(draft.book, self.hp)})" if self.hp <= 0 else ""
            words.append(f"{self.hp} hp{down}")
        standing = Section.of("", [(line,) for line in [", ".join(filter(None, words))] if line])
        try:
            sections, derived = self._worked_out(draft)
        except GearwrightError as refusal:
            # It was entered under other house rules.
            sections, derived = (Section.of("To fix", [(p.text,) for p in refusal.problems]),), {}
        words += [f"AC {derived['ac_against'][BLADE]}"] if derived else []
        words += ["hidden from players"] if self.hidden else []
        return Description(
            ", ".join(filter(None, words)),
            (described(self.description), standing, *sections),
            figures | derived,
        )

    def _worked_out(self, draft: Draft) -> tuple[tuple[Section, ...], Raw]:
        build, tables = self.build(draft.book), draft.book.tables
        columns = {
            against: self.armor_class(build, against, Stance()) for against in attacks(tables)
        }
        scores = [getattr(self, ability) for ability in ABILITIES]
        rolls = {"Initiative": build.initiative, "Appraise a foe": build.appraise}
        skills = [name for name in tables.skills if name != MECHANIKA or name in build.ranks]
        rolls |= {name: build.skill(name) for name in skills}
        rolls["Intimidate"] = build.intimidate
        bonuses = [(name, f"{total(parts):+}", summed(parts)) for name, parts in rolls.items()]
        shots = []
        for weapon in self.carried(draft):
            aim = weapon.record.aim(build, weapon.name, None)
            damage = weapon.record.describe(weapon, draft).summary
            damage += f"; {aim.damage:+} damage from feats" if aim.damage else ""
            shots.append((weapon.name, f"{total(aim.attack):+}", summed(aim.attack), damage))
        gear = [("Armour", self.armor), ("Sword", self.sword), ("Feats", ", ".join(self.feats))]
        sections = (
            Section.of("Abilities", [scores], [spoken(ability[:3]) for ability in ABILITIES]),
            Section.of("", [("BAB", f"{build.bab:+}"), *(pair for pair in gear if pair[1])]),
            Section.of("Bonuses", bonuses, ("Roll", "Bonus", "From")),
            side_by_side(tables, columns),
            Section.of("Weapons", shots, ("Weapon", "Attack", "From", "Does")),
        )
        return sections, {
            "bab": build.bab,
            "initiative": total(build.initiative),
            "ac_against": {against: total(parts) for against, parts in columns.items()},
        }


def weapon_named(draft: Draft, name: str, field: str = "") -> Thing[SavedWeapon]:
    if not draft.world.names(SavedWeapon.kind, secret=draft.sees_secrets):
        raise BadInput(
            f"There is no weapon {quoted(name)}. Add it to the campaign first, with its damage.",
            field,
        )
    return draft.find(SavedWeapon, name, field)


def _down(book: Book, hp: int) -> str:
    # Only a duel knows whether the bleeding has stopped.
    state = condition(book.tables.combat, hp)
    return "unconscious" if state == "dying" else state


def _listed(value: Any) -> Iterable[str]:
    return map(str, value) if isinstance(value, list | tuple) else split_list(str(value))


def _feat(text: str, draft: Draft) -> str:
    name, weapon = feat_named(draft.book.tables, " ".join(text[:200].split()))
    return f"{name} ({weapon})" if weapon else name


def _enter_numbers(values: Raw, field: str, inner: str, value: Any, draft: Draft) -> None:
    """One class or skill by its name, or all of them as in `fighter 3, rogue 2`."""
    tables = draft.book.tables
    numbers = dict(values.get(field) or {}) if inner else {}
    pairs: Iterable[tuple[str, Any]] = [(inner, str(value).strip())]
    if not inner:
        typed = (numbered(" ".join(text[:200].split())) for text in _listed(value))
        pairs = value.items() if isinstance(value, Mapping) else typed
    for name, number in pairs:
        if number is None:
            raise BadInput(f"Write {quoted(name)} with its name and number, like fighter 3.")
        if number == "" and (held := match(name, numbers)):
            del numbers[held]
            continue
        if field == "levels":
            name = match_loosely(name, tables.classes) or pick(name, tables.classes, "class")
        else:
            name = skill_named(tables, name) or pick(name, tables.skills, "skill")
        numbers[name] = number
    values[field] = {name: n for name, n in numbers.items() if str(n) not in ("", "0")}
