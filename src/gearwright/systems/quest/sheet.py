"""A character's sheet: attributes, skills, experience and traits."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core import limits
from gearwright.core.description import DESCRIPTION, Described, described
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.marks import about
from gearwright.core.names import Name, key, match
from gearwright.core.near_miss import SheetOfStats
from gearwright.core.record import CHARACTER, Description, Thing
from gearwright.core.result import HIDDEN, Section
from gearwright.core.wording import quoted, spoken
from gearwright.systems.quest.advancement import rank_cost
from gearwright.systems.quest.crafting import MOST_EXPERIENCE, milestones, standing
from gearwright.systems.quest.things import Design
from gearwright.systems.quest.traits import Trait

ATTRIBUTES = ("body", "mind", "soul")
MOST_ENTRIES = 200
Rank = Annotated[int, about("A rank.", 0, limits.POOL)]
Experience = Annotated[int, about("Experience.", 0, MOST_EXPERIENCE)]
_TABLES = {"stat": "stats", "skill": "stats", "xp": "experience", "trait": "traits"}
_LABELLED = re.compile(r"^\s*(stat|skill|xp|experience|crafted|trait)s?\s*:", re.IGNORECASE)


class Sheet(SheetOfStats):
    kind: ClassVar[str] = CHARACTER
    form: ClassVar[str] = CHARACTER

    stats: dict[Name, Rank] = Field(default_factory=dict, max_length=MOST_ENTRIES)
    # Toward each stat's next rank.
    experience: dict[Name, Experience] = Field(default_factory=dict, max_length=MOST_ENTRIES)
    # With each design, by its id.
    crafted: dict[str, Experience] = Field(default_factory=dict)
    traits: dict[Name, Trait] = Field(default_factory=dict, max_length=limits.MODIFIERS)
    description: Described = ""

    def known(self) -> Raw:
        traits: Raw = {}
        masked = 0
        for name, trait in self.traits.items():
            if not trait.hidden:
                traits[name] = trait.model_dump(mode="json")
                continue
            if trait.words and not trait.affects_rolls:
                continue
            # What it is for and how long it lasts would hint at its name.
            masked += 1
            shown = {"bonus": trait.bonus, "success_on": trait.success_on, "hidden": True}
            shown["on_request"] = bool(trait.only or trait.on_request or trait.uses == 0)
            traits[HIDDEN if masked == 1 else f"{HIDDEN} {masked}"] = shown
        return self.only("stats", "experience", "crafted", DESCRIPTION) | {"traits": traits}

    def revealed(self) -> Self:
        traits = {name: dict(trait) | {"hidden": False} for name, trait in self.traits.items()}
        return self.replace(traits=traits)

    @classmethod
    def usual_stats(cls, draft: Draft) -> Iterable[str]:
        return (*ATTRIBUTES, "engineering")

    def stat_names(self) -> Iterable[str]:
        return (*self.stats, *self.experience)

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        return (
            *(
                InputField(name, "An attribute: each rank is a die.", "number", least=0)
                for name in ATTRIBUTES
            ),
            InputField("skill", "Each rank adds a die to rolls that use the skill.", "table"),
            InputField("experience", "Experience toward the next rank of a stat.", "table"),
            InputField(
                "crafted",
                "How many of a design they have made, toward Expertise and Mastery.",
                "table",
                names=Design.kind,
            ),
            InputField(
                "trait",
                "Its dice, like '+1, for crafting, 3 uses', or only words.",
                "table",
            ),
            *(field for field in fields_of(cls) if field.name == DESCRIPTION),
        )

    def entries(self, draft: Draft) -> dict[str, str]:
        entries = {n if n in ATTRIBUTES else f"skill.{n}": str(r) for n, r in self.stats.items()}
        entries |= {f"experience.{name}": str(n) for name, n in self.experience.items() if n}
        entries |= {f"crafted.{design.name}": str(n) for design, n in self._designs(draft)}
        entries |= {DESCRIPTION: self.description} if self.description else {}
        return entries | {
            f"trait.{name}": _worded(trait, draft) for name, trait in self.traits.items()
        }

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        if key(name) == DESCRIPTION:
            values[DESCRIPTION] = str(value)
            return
        # A column headed "Trait: Strong arm" must not become a skill of that name.
        name = _LABELLED.sub(r"\1.", name)
        prefix, _, entry = name.partition(".") if "." in name else ("stats", "", name)
        table = _TABLES.get(key(prefix)) or cls.field_named(prefix)
        entry, value = entry.strip(), str(value).strip()
        if table is None:
            raise BadInput(
                f"{quoted(name)} is not on a sheet. Use a stat's name, or start with skill., "
                "experience., crafted. or trait."
            )
        if table == "crafted":
            entry = (draft.lookup(Design, entry) or draft.find(Design, entry)).id
        entries = values[table] = dict(values.get(table, {}))
        entry = match(entry, entries) or (entry if table == "traits" else key(entry))
        if not value:
            entries.pop(entry, None)
        else:
            entries[entry] = Trait.typed(value, draft.turn) if table == "traits" else value

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        names = sorted(self.stats, key=lambda name: (name not in ATTRIBUTES, name))
        costs = {name: rank_cost(draft.book, self.stats[name] + 1) for name in names}
        ranks = [
            (spoken(n), self.stats[n], f"{self.experience.get(n, 0)}/{costs[n]}") for n in names
        ]
        crafted = list(self._designs(draft))
        traits = {
            name: _worded(trait, draft) + (" (spent)" if trait.rolls_left(draft.turn) == 0 else "")
            for name, trait in self.traits.items()
        }
        stats = ", ".join(f"{spoken(name)} {self.stats[name]}" for name in names)
        live = [
            name
            for name, trait in self.traits.items()
            if trait.rolls_left(draft.turn) != 0 and (draft.sees_secrets or not trait.hidden)
        ]
        return Description(
            summary="; ".join(filter(None, [stats, ", ".join(live)])),
            sections=(
                described(self.description),
                Section.of("Attributes and skills", ranks, ("Stat", "Rank", "Experience")),
                Section.of("Traits", traits.items()),
                Section.of("Crafting", [(d.name, _practice(d, n, draft)) for d, n in crafted]),
            ),
            figures={
                "stats": {name: self.stats[name] for name in names},
                "experience": {name: n for name, n in self.experience.items() if n},
                "crafted": {design.name: n for design, n in crafted},
                "traits": traits,
                DESCRIPTION: self.description,
            },
        )

    def _designs(self, draft: Draft) -> Iterator[tuple[Thing[Design], int]]:
        for design_id, experience in self.crafted.items():
            if experience and (design := draft.peek(design_id)):
                yield design, experience


def _worded(trait: Trait, draft: Draft) -> str:
    return f"{trait.bonus:+}" if trait.hidden and not draft.sees_secrets else str(trait)


def _practice(design: Thing[Design], experience: int, draft: Draft) -> str:
    difficulty = design.record.difficulty
    reached = standing(draft.book, difficulty, experience)
    ahead = [
        (n, need) for n, need in milestones(draft.book, difficulty).items() if need > experience
    ]
    toward = f"{experience}/{ahead[0][1]} toward {spoken(ahead[0][0])}" if ahead else ""
    return "; ".join(filter(None, [spoken(reached or ""), toward]))
