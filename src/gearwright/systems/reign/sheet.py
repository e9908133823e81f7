"""A clockworker's sheet: stats, skills with their special dice, and the designs they know."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from gearwright.core.description import DESCRIPTION, Described, described
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import about
from gearwright.core.names import Name, key
from gearwright.core.near_miss import SheetOfStats
from gearwright.core.record import CHARACTER, Description, Thing
from gearwright.core.result import Section
from gearwright.core.wording import quoted, spoken
from gearwright.dice.sets import FACES, SIDES
from gearwright.systems.reign.building import TrapmakerLimit
from gearwright.systems.reign.days import FAMILIARITY, Familiarity
from gearwright.systems.reign.pool import Rating
from gearwright.systems.reign.things import SavedDesign

MOST_STATS = 200
MOST_DICE_A_STAT = 100
KNOWLEDGE, MECHANICS, TRAPMAKER = "knowledge", "mechanics", "trapmaker"
_CLOCKWORKING = {
    KNOWLEDGE: "Dice in the stat. A build rolls them with Mechanics.",
    MECHANICS: "Student: Mechanics, like 4, 4+ED or 4+MD.",
    TRAPMAKER: "Student: Trapmaker, like 4, 4+ED or 4+MD.",
}
_SWITCHES = ("trapmaker_limit", "no_materials")


def stat_key(name: str) -> str:
    """ "Student: Mechanics" and "mechanics" are one skill."""
    short = key(key(name).removeprefix("student").lstrip(": "))
    return short if short in (MECHANICS, TRAPMAKER) else key(name)


def stat_label(stat: str) -> str:
    return f"Student: {spoken(stat)}" if stat in (MECHANICS, TRAPMAKER) else spoken(stat)


def _rating(text: str) -> str:
    rating = Rating.typed(text)
    if rating.dice > MOST_DICE_A_STAT:
        raise BadInput(f"{rating.dice:,} dice are past the limit of {MOST_DICE_A_STAT}.")
    if rating.face is not None and rating.face not in FACES:
        raise BadInput(f"An Expert Die shows 1 to {SIDES}, not {rating.face}.")
    return str(rating)


class Practice(Inputs):
    """How well a design is known. It holds only while the design still has these `options`."""

    familiarity: Familiarity
    options: str = ""


class Sheet(SheetOfStats):
    kind: ClassVar[str] = CHARACTER
    form: ClassVar[str] = CHARACTER

    stats: dict[Name, Annotated[str, AfterValidator(_rating)]] = Field(
        default_factory=dict, max_length=MOST_STATS
    )
    trapmaker_limit: TrapmakerLimit = None
    no_materials: Annotated[bool, about("They have no access to materials.")] = False
    # By the design's id.
    designs: dict[str, Practice] = Field(default_factory=dict)
    description: Described = ""

    def known(self) -> Raw:
        return self.only("stats", "designs", *_SWITCHES, DESCRIPTION)

    def rating(self, stat: str) -> Rating | None:
        return Rating.typed(self.stats[stat]) if stat in self.stats else None

    def trained(self, stat: str) -> bool:
        return self.rating(stat) not in (None, Rating(0))

    def familiarity(self, design: Thing[SavedDesign]) -> str:
        practice = self.designs.get(design.id)
        same = practice and practice.options == design.record.signature
        return practice.familiarity if practice and same else "first"

    @classmethod
    def usual_stats(cls, draft: Draft) -> Iterable[str]:
        return _CLOCKWORKING

    def stat_names(self) -> Iterable[str]:
        return self.stats

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        return (
            *(InputField(name, text) for name, text in _CLOCKWORKING.items()),
            *(field for field in fields_of(cls) if field.name in _SWITCHES),
            InputField("skill", "Any other stat or skill, and its dice.", "table"),
            InputField(
                "design", "A design: made before, or routine.", "table", names=SavedDesign.kind
            ),
            *(field for field in fields_of(cls) if field.name == DESCRIPTION),
        )

    def entries(self, draft: Draft) -> dict[str, str]:
        entries = {n if n in _CLOCKWORKING else f"skill.{n}": r for n, r in self.stats.items()}
        entries |= {"trapmaker_limit": str(self.trapmaker_limit)} if self.trapmaker_limit else {}
        entries |= {"no_materials": "yes"} if self.no_materials else {}
        entries |= {DESCRIPTION: self.description} if self.description else {}
        return entries | {f"design.{name}": words for name, words in self._known_designs(draft)}

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        if cls.field_named(name) in (*_SWITCHES, DESCRIPTION):
            super().enter(values, name, value, draft)
            return
        prefix, _, entry = name.partition(".") if "." in name else ("skill", "", name)
        value = str(value).strip()
        if key(prefix) in ("design", "designs"):
            design = draft.find(SavedDesign, entry.strip())
            table, entry = "designs", design.id
            value = value and {"familiarity": value, "options": design.record.signature}
        elif key(prefix) in ("skill", "skills", "stat", "stats"):
            table, entry = "stats", stat_key(entry)
        else:
            raise BadInput(
                f"{quoted(name)} is not on a sheet. Use a stat's name, or start with skill. or "
                "design."
            )
        kept = {**values.get(table, {}), entry: value}
        values[table] = {name: one for name, one in kept.items() if one}

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        rows: list[tuple[str, object]] = [(stat_label(n), r) for n, r in self.stats.items()]
        summary = ", ".join(f"{spoken(name)} {rating}" for name, rating in self.stats.items())
        if limit := self.trapmaker_limit:
            rows.append(("Trapmaker limit", f"Complexity {limit}"))
        if self.no_materials:
            rows.append(("Materials", "No access"))
        designs = dict(self._known_designs(draft))
        stats = {name: int(r) if r.isdecimal() else r for name, r in self.stats.items()}
        return Description(
            summary,
            (
                described(self.description),
                Section.of("Stats and skills", rows),
                Section.of("Designs", [(name, spoken(words)) for name, words in designs.items()]),
            ),
            {"stats": stats, "designs": designs} | self.only(*_SWITCHES, DESCRIPTION),
        )

    def _known_designs(self, draft: Draft) -> Iterator[tuple[str, str]]:
        for design_id in self.designs:
            design = draft.peek(design_id)
            if design and not design.retired and self.familiarity(design) != "first":
                yield design.name, FAMILIARITY[self.familiarity(design)]


def learn(draft: Draft, who: Thing[Sheet], design: Thing[SavedDesign], familiarity: str) -> None:
    practice = Practice(familiarity=familiarity, options=design.record.signature)
    latest = (draft.peek(who.id) or who).record
    draft.update(who, designs=latest.designs | {design.id: practice})
