"""A character's sheet: dots, specialities, Willpower and a workshop."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import Field

from gearwright.core.description import DESCRIPTION, Described, described
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.lists import joined
from gearwright.core.marks import about
from gearwright.core.names import Name, key, match, pick
from gearwright.core.near_miss import SheetOfStats
from gearwright.core.record import CHARACTER, Description, Thing, split_list
from gearwright.core.result import Section
from gearwright.core.wording import quoted, spoken
from gearwright.systems.nwod.game import MOST_DOTS
from gearwright.systems.nwod.typed import Dots, Tools, Workshop

CRAFTING = {
    "intelligence": "Dots rolled for an Invention or a Quantum Leap.",
    "composure": "Dots rolled for a Reproduction.",
    "resolve": "Dots that limit the rolls, under one ruling.",
    "crafts": "Dots rolled for all crafting. Every tier requires some.",
    "science": "Dots required for an Invention or a Quantum Leap.",
}
MOST_TRAITS = 100
_OTHER_ATTRIBUTES = ("wits", "strength", "dexterity", "stamina", "presence", "manipulation")
_OWN = ("willpower", "workshop", "tools")
_SHORT = {"int": "intelligence", "craft": "crafts", "wp": "willpower"}
_SPECIALITY = re.compile(r"(?:(.+?)[ .])?special(?:i?ty|i?ties)(?:\. ?(.+))?")
_BRACKETED = re.compile(r"([^(]*)\((.*)\)", re.DOTALL)
Specialities = Annotated[tuple[Name, ...], Field(max_length=MOST_TRAITS)]


class Sheet(SheetOfStats):
    kind: ClassVar[str] = CHARACTER
    form: ClassVar[str] = CHARACTER

    stats: dict[Name, Dots] = Field(default_factory=dict, max_length=MOST_TRAITS)
    specialities: dict[Name, Specialities] = Field(default_factory=dict, max_length=MOST_TRAITS)
    willpower: Annotated[
        Dots | None, about("Points of Willpower left. Leave it empty to keep no count.")
    ] = None
    workshop: Annotated[Workshop | None, about("The usual workshop, if not ordinary.")] = None
    tools: Annotated[Tools | None, about("The usual tools, if not ordinary.")] = None
    description: Described = ""

    def known(self) -> Raw:
        return self.only("stats", "specialities", *_OWN, DESCRIPTION)

    def speciality(self, skills: Iterable[str], wanted: str | None) -> str | None:
        """The speciality that is wanted, if it is held. If none is named, any will do."""
        held = [name for skill in skills for name in self.specialities.get(skill, ())]
        return match(wanted, held) if wanted else next(iter(held), None)

    @classmethod
    def usual_stats(cls, draft: Draft) -> Iterable[str]:
        return (*CRAFTING, *_OTHER_ATTRIBUTES, *_OWN, *draft.book.tables.unskilled)

    def stat_names(self) -> Iterable[str]:
        return (*self.stats, *self.specialities)

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        return (
            *(
                InputField(name, text, "number", least=0, most=MOST_DOTS)
                for name, text in CRAFTING.items()
            ),
            InputField(
                "crafts_specialities", "Like Gunsmithing, Locks. Crafting requires one that fits."
            ),
            InputField(
                "science_specialities", "Like Chemistry. A Quantum Leap requires one that fits."
            ),
            *(field for field in fields_of(cls) if field.name in _OWN),
            InputField("trait", "Any other attribute or skill, and its dots.", "table"),
            InputField("speciality", "Any other skill, and its specialities.", "table"),
            *(field for field in fields_of(cls) if field.name == DESCRIPTION),
        )

    def entries(self, draft: Draft) -> dict[str, str]:
        entries = {n if n in CRAFTING else f"trait.{n}": str(d) for n, d in self.stats.items()}
        for skill, names in self.specialities.items():
            own = skill in ("crafts", "science")
            entries[f"{skill}_specialities" if own else f"speciality.{skill}"] = joined(names)
        entries |= {DESCRIPTION: self.description} if self.description else {}
        return entries | {n: str(v) for n, v in self.only(*_OWN).items() if v is not None}

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        if key(name) == DESCRIPTION:
            values[DESCRIPTION] = str(value)
            return
        name = _SHORT.get(key(name), key(name))
        text = joined(map(str, value)) if isinstance(value, list | tuple) else str(value).strip()
        if name in _OWN:
            typed: Raw = {name: text or None}
            read = cls(**typed).only(name)[name]
            if read is not None and name != "willpower":
                read = pick(read, getattr(draft.book.tables, name).grades, f"grade of {name}")
            values[name] = read
        elif found := _SPECIALITY.fullmatch(name):
            _put(values, "specialities", found[1] or found[2] or "crafts", split_list(text))
        else:
            prefix, _, trait = name.rpartition(".")
            if prefix not in ("", "trait", "skill", "attribute", "stat", "stats"):
                raise BadInput(
                    f"{quoted(name)} is not on a sheet. Use a trait's name, like crafts, or "
                    "speciality.SKILL."
                )
            if bracketed := _BRACKETED.fullmatch(text):
                text = bracketed[1].strip()
                _put(values, "specialities", trait, split_list(bracketed[2]))
            _put(values, "stats", trait, text)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        names = [n for n in CRAFTING if n in self.stats]
        names += sorted({*self.stats, *self.specialities} - set(names))
        rows = [
            (spoken(n), self.stats.get(n, 0), ", ".join(self.specialities.get(n, ())))
            for n in names
        ]
        own = self.only(*_OWN)
        means = [(spoken(name), own[name]) for name in _OWN if own[name] is not None]
        words = [f"{name} {dots}" + (f" ({held})" if held else "") for name, dots, held in rows]
        words += [] if self.willpower is None else [f"Willpower {self.willpower}"]
        return Description(
            ", ".join(words),
            (
                described(self.description),
                Section.of("Traits", rows, ("Trait", "Dots", "Specialities")),
                Section.of("", means),
            ),
            self.known(),
        )


def _put(values: Raw, table: str, name: str, value: Any) -> None:
    entries = values[table] = dict(values.get(table, {}))
    name = _SHORT.get(name.strip(), name.strip())
    if value:
        entries[name] = value
    else:
        entries.pop(name, None)
