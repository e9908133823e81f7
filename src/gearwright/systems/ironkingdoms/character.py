"""A character's training as it is typed, and the bonuses that follow from it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Helps, Listed, about
from gearwright.core.names import Name, key, match, match_loosely, stem, unknown
from gearwright.core.record import split_list
from gearwright.core.result import Part
from gearwright.core.wording import quoted, spoken
from gearwright.systems.ironkingdoms.d20 import Parts, ability_bonus, counting
from gearwright.systems.ironkingdoms.game import Book, row
from gearwright.systems.ironkingdoms.tables import ABILITIES, HIGHEST_SCORE, Progression, Tables

MOST_ENTRIES = 100
MOST_RANKS = 100
_NUMBERED = re.compile(r"(?P<name>.*?\S) ?[=: ] ?(?P<number>[0-9]{1,9})")
_FEAT = re.compile(r"(?P<feat>[^(:]*?) ?(?:[(:] ?(?P<weapon>.*?) ?\)?)?")


def numbered(text: str) -> tuple[str, int | None]:
    """ "fighter=3" as its name and its number."""
    found = _NUMBERED.fullmatch(text)
    return (found["name"], int(found["number"])) if found else (text, None)


def _with_number(text: str) -> str:
    if numbered(text)[1] is None:
        raise ValueError(f"write {quoted(text)} as NAME=NUMBER, like fighter=3 or bluff=5")
    return text


def _entries(given: Any) -> Any:
    if isinstance(given, Mapping):
        return [f"{name}={number}" for name, number in given.items()]
    texts = [given] if isinstance(given, str) else given
    if isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts):
        return [entry for text in texts for entry in split_list(text)]
    return given


Entries = Annotated[tuple[Name, ...], Field(max_length=MOST_ENTRIES), BeforeValidator(_entries)]
Numbered = Annotated[
    tuple[Annotated[Name, AfterValidator(_with_number)], ...],
    Field(max_length=MOST_ENTRIES),
    BeforeValidator(_entries),
]
FeatNames = Annotated[
    Entries,
    about("A feat, like Dodge or 'Weapon Focus (pistol)'."),
    Listed("feat", lambda tables: tables.feats, closed=False),
]
Score = Annotated[int, about("An ability score.", 1, HIGHEST_SCORE), Helps.MORE]
Dex = Annotated[Score, about("The Dexterity score, like 14, and not its bonus.")]
Intelligence = Annotated[
    int, about("The Intelligence score; 0 if mindless.", 0, HIGHEST_SCORE), Helps.MORE
]


def skill_named(tables: Tables, name: str) -> str | None:
    spellings = (name, f"Knowledge ({name})", f"Craft ({name})")
    return next(filter(None, (match(one, tables.skills) for one in spellings)), None)


def feat_named(tables: Tables, text: str) -> tuple[str, str]:
    """A feat as the rulebook spells it, and the weapon that it was taken for."""
    found = _FEAT.fullmatch(text)
    typed, weapon = (found["feat"], found["weapon"] or "") if found else (text, "")
    if whole := match_loosely(text, tables.feats):
        typed, weapon = whole, ""
    name = match_loosely(typed, tables.feats)
    if name is None and not weapon:
        # The rules also write the weapon with no brackets, as in Weapon Focus Broadsword.
        words = text.split()
        for n in range(1, len(words)):
            start = match_loosely(" ".join(words[:n]), tables.feats)
            if start and tables.feats[start].with_weapon:
                name, weapon = start, " ".join(words[n:])
    if name is None:
        raise BadInput(unknown(typed, tables.feats, "feat"), "feats")
    if tables.feats[name].with_weapon and not weapon:
        raise BadInput(f"Say which weapon {name} is for, like '{name} (pistol)'.", "feats")
    if weapon and not tables.feats[name].with_weapon:
        raise BadInput(f"{name} is not taken for one weapon: leave out {quoted(weapon)}.", "feats")
    return name, weapon


@dataclass(frozen=True)
class Build:
    """Classes, abilities, feats and skills, under the rulebook's own names."""

    book: Book
    levels: Mapping[str, int]
    scores: Mapping[str, int]
    feats: tuple[tuple[str, str], ...]
    ranks: Mapping[str, int]

    @property
    def level(self) -> int:
        return sum(self.levels.values())

    def _progressions(self) -> Iterator[tuple[Progression, int]]:
        tables = self.book.tables
        for name, level in self.levels.items():
            yield row(tables.progressions, tables.classes[name].progression), level

    @property
    def bab(self) -> int:
        return sum(column.attack_quarters * level // 4 for column, level in self._progressions())

    @property
    def class_bonus(self) -> int:
        if self.book.rulings["multiclass"] == "best":
            return max((one.defense[self.level - 1] for one, _ in self._progressions()), default=0)
        return sum(column.defense[level - 1] for column, level in self._progressions())

    @property
    def uncanny_dodge(self) -> int:
        """1 for Uncanny Dodge and 2 for Improved. Gaining it from two classes improves it."""
        classes = self.book.tables.classes
        return sum(
            needed is not None and level >= needed
            for name, level in self.levels.items()
            for needed in (classes[name].uncanny_dodge, classes[name].improved_uncanny_dodge)
        )

    def bonus(self, ability: str) -> Part:
        return Part(spoken(ability), ability_bonus(self.scores[ability]))

    def has(self, feat: str, weapons: Iterable[str] | None = None) -> bool:
        """Whether the feat is held, for one of `weapons` if it is taken for a weapon."""
        wanted = None if weapons is None else set(map(stem, weapons))
        return any(
            key(name) == key(feat) and (wanted is None or not weapon or stem(weapon) in wanted)
            for name, weapon in self.feats
        )

    def _feat_parts(self, amounts: Mapping[str, int]) -> Parts:
        return counting(*(Part(name, amounts[name]) for name in dict(self.feats)))

    def skill(self, name: str) -> Parts:
        tables = self.book.tables
        amounts = {
            feat: sum(n for skill, n in one.skills.items() if key(skill) == key(name))
            for feat, one in tables.feats.items()
        }
        own = counting(Part("Ranks", self.ranks.get(name, 0)), self.bonus(tables.skills[name]))
        return own + self._feat_parts(amounts)

    @property
    def initiative(self) -> Parts:
        amounts = {name: feat.initiative for name, feat in self.book.tables.feats.items()}
        return counting(self.bonus("dex")) + self._feat_parts(amounts)

    @property
    def appraise(self) -> Parts:
        return counting(Part("BAB", self.bab), self.bonus("wisdom"))

    @property
    def intimidate(self) -> Parts:
        duel = self.book.tables.duel
        helped = self.ranks.get("Bluff", 0) >= duel.bluff_ranks
        return self.skill("Intimidate") + counting(Part("Bluff", duel.bluff_bonus * helped))


class Trained(Inputs):
    """The inputs that make a `Build`. A rule adds the other abilities and skills that it needs."""

    levels: Annotated[Numbered, about("A class and its level, like fighter=10.")] = ()
    feats: FeatNames = ()

    def build(self, book: Book) -> Build:
        """Refuses every unknown class, skill and feat at once."""
        tables, faults = book.tables, list[Problem]()
        classes = [
            (match_loosely(n, tables.classes), n, level) for n, level in map(numbered, self.levels)
        ]
        levels = _tally(classes, tables.classes, "class", "levels", faults)
        typed = map(numbered, getattr(self, "skills", ()))
        skills = [(skill_named(tables, name), name, ranks) for name, ranks in typed]
        ranks = _tally(skills, tables.skills, "skill", "skills", faults)
        if 0 in levels.values() or sum(levels.values()) > tables.highest_level:
            reach = f"Each class needs a level, and {tables.highest_level} in all is the limit"
            faults.append(Problem(f"{reach}: the class defence table ends there.", "levels"))
        if max(ranks.values(), default=0) > MOST_RANKS:
            faults.append(Problem(f"A skill is past the limit of {MOST_RANKS} ranks.", "skills"))
        feats: list[tuple[str, str]] = []
        for text in self.feats:
            try:
                feats.append(feat_named(tables, text))
            except BadInput as error:
                faults += error.problems
        if faults:
            raise BadInput(faults)
        scores = {ability: getattr(self, ability, 10) for ability in ABILITIES}
        return Build(book, levels, scores, tuple(dict.fromkeys(feats)), ranks)

    def unlisted(self, book: Book) -> Iterator[Problem]:
        """The names that the rulebook lacks."""
        try:
            self.build(book)
        except BadInput as error:
            yield from error.problems


def _tally(
    found: list[tuple[str | None, str, int | None]],
    names: Iterable[str],
    what: str,
    field: str,
    faults: list[Problem],
) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for name, typed, number in found:
        if name is None:
            faults.append(Problem(unknown(typed, names, what), field))
        elif name in numbers:
            faults.append(Problem(f"The {what} {name} is given twice. Give it once.", field))
        else:
            numbers[name] = number or 0
    return numbers


class Skilled(Trained):
    dex: Dex = 10
    intelligence: Intelligence = 10
    wisdom: Annotated[Score, about("The whole score, like 14, and not its bonus.")] = 10
    charisma: Annotated[Score, about("The whole score, like 14, and not its bonus.")] = 10
    skills: Annotated[Numbered, about("A skill and its ranks, like bluff=5.")] = ()
