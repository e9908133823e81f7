"""What a feat requires, with all that it inherits, and what a character still lacks."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from gearwright.core.errors import Problem
from gearwright.core.marks import Listed, Mark, about
from gearwright.core.names import Name, pick, stem
from gearwright.core.result import Result, Section, Step
from gearwright.core.wording import listed, spoken
from gearwright.engine import Calculation
from gearwright.systems.ironkingdoms.character import Build, Entries, Skilled
from gearwright.systems.ironkingdoms.defense import FENCER, MASTER
from gearwright.systems.ironkingdoms.game import IronRule

OVERWATCH = "Overwatch"
RANGED = "ranged weapon"


class Need(NamedTuple):
    text: str
    met: bool
    has: str = ""

    def __str__(self) -> str:
        return f"{self.text} (has {self.has})" if self.has else self.text


def ranged_choices(build: Build, carried: Iterable[str] = ()) -> list[str]:
    """The ranged weapons that a character has taken feats for."""
    tables = build.book.tables
    endings = tuple(map(stem, [*tables.firearms, *tables.ranged_weapons, *carried]))
    return [weapon for _, weapon in build.feats if stem(weapon).endswith(endings)]


def _inherited(build: Build, feat: str) -> list[str]:
    """Every feat that leads to this one."""
    feats, found = build.book.tables.feats, [feat]
    for name in found:
        found += [n for n in (pick(n, feats, "feat") for n in feats[name].feats) if n not in found]
    return [name for name in feats if name in found[1:]]


def needs(build: Build, feat: str, ranged: Sequence[str]) -> list[Need]:
    """A feat's prerequisites. `ranged` are the weapons that count as ranged."""
    tables = build.book.tables
    earlier = _inherited(build, feat)
    least: dict[str, tuple[int, int]] = {}

    def at_least(text: str, wanted: int, has: int) -> None:
        if wanted > least.get(text, (0, 0))[0]:
            least[text] = wanted, has

    for one in (tables.feats[name] for name in [feat, *earlier]):
        at_least("BAB +", one.bab, build.bab)
        for ability, score in one.abilities.items():
            at_least(f"{spoken(ability)} ", score, build.scores[ability])
        for name, level in one.levels.items():
            name = pick(name, tables.classes, "class")
            at_least(f"{name} level ", level, build.levels.get(name, 0))
        for name, ranks in one.ranks.items():
            name = pick(name, tables.skills, "skill")
            at_least(f"{name} ranks ", ranks, build.ranks.get(name, 0))
    numbers = [Need(f"{text}{n}", has >= n, str(has)) for text, (n, has) in least.items()]
    named = tables.feats[feat].weapons or tuple(dict.fromkeys(w for _, w in build.feats if w))
    choices = [w for name in named for w in (ranged if name == RANGED else [name])]
    # Feats for a weapon must all be for the same one, so take the one that is furthest along.
    best = max(choices, key=lambda w: sum(build.has(n, [w]) for n in earlier), default="")
    begun = any(tables.feats[n].with_weapon and build.has(n, [best]) for n in earlier)
    weapon = f" ({best if begun else listed(named, 'or') or 'any weapon'})"
    return numbers + [
        Need(name + weapon * tables.feats[name].with_weapon, build.has(name, [best]))
        for name in earlier
    ]


class Feats(Skilled, IronRule, Calculation):
    """Show what a character still lacks for the Tordoran fencing feats and Overwatch."""

    command = "feats"
    examples = (
        {
            "levels": ["fighter=4"],
            "dex": 15,
            "intelligence": 13,
            "feats": ["Dodge", "Combat Expertise", "Weapon Focus (longsword)"],
        },
    )

    class OwnResult(Result):
        qualifies: dict[str, bool]
        missing: dict[str, list[str]]

    goals: Annotated[
        Entries,
        about("A feat to aim for, in place of those three."),
        Listed("feat", lambda tables: tables.feats),
    ] = ()
    # The names of the character's own ranged weapons.
    carried: Annotated[tuple[Name, ...], Mark.INTERNAL] = ()

    def faults(self) -> Iterable[Problem]:
        return self.unlisted(self.book)

    def calculate(self) -> Result:
        build, tables = self.build(self.book), self.tables
        ranged = ranged_choices(build, self.carried)
        goals = {n: needs(build, n, ranged) for n in self.goals or (FENCER, MASTER, OVERWATCH)}
        missing = {name: [n.text for n in wanted if not n.met] for name, wanted in goals.items()}
        sections = [
            Section.of(
                name,
                [(n.text, "Yes" if n.met else "Missing", n.has) for n in wanted],
                ("Needs", "Met", "Has"),
            )
            for name, wanted in goals.items()
        ]
        if {FENCER, MASTER} & goals.keys():
            sections.append(self._recommended(build))
        return self.OwnResult(
            title=self.title,
            verdict=" ".join(_standing(build, name, lacks) for name, lacks in missing.items()),
            figures={
                "qualifies": {n: not lacks for n, lacks in missing.items()},
                "missing": missing,
            },
            steps=tuple(
                Step(f"{name}{f' (AC {feat.ac:+})' if feat.ac else ''}: {feat.does}")
                for name, feat in tables.feats.items()
                if name in goals and feat.does
            ),
            sections=tuple(sections),
        )

    def _recommended(self, build: Build) -> Section:
        rows = [
            (
                one.feat + (f" ({listed(one.weapons, 'or')})" if one.weapons else ""),
                "Yes" if build.has(one.feat, one.weapons) else "No",
            )
            for one in self.tables.fencing.recommended
        ]
        return Section.of("Recommended for the Tordoran style", rows, ("Feat", "Taken"))


def _standing(build: Build, feat: str, lacks: Sequence[str]) -> str:
    if not lacks:
        return f"{feat}: {'taken' if build.has(feat) else 'can be taken'}."
    what = listed(lacks) if len(lacks) <= 2 else f"{len(lacks)} prerequisites"
    return f"{feat}: {'taken, but ' if build.has(feat) else ''}lacks {what}."
