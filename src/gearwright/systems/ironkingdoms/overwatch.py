"""Overwatch: how many shots it gives, and firing them at whoever enters."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import Field, model_validator

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import Separated, split_long_entries
from gearwright.core.marks import Authority, Helps, Mark, about
from gearwright.core.names import Name, key
from gearwright.core.result import Result, Section, Step
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, listed, number, percent, quoted
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Table, bind
from gearwright.engine import Calculation, Ending, Forecast, Public, SingleRoll, Summary
from gearwright.odds.branches import merged
from gearwright.systems.ironkingdoms.character import Dex, Trained
from gearwright.systems.ironkingdoms.d20 import ability_bonus, total
from gearwright.systems.ironkingdoms.defense import Cover, shelter
from gearwright.systems.ironkingdoms.feats import OVERWATCH, needs, ranged_choices
from gearwright.systems.ironkingdoms.game import IronRule
from gearwright.systems.ironkingdoms.shots import (
    Ac,
    Attack,
    Fortitude,
    Massive,
    Range,
    Shooting,
    Veiled,
    landed,
    mean_damage,
    shoot,
)
from gearwright.systems.ironkingdoms.weapons import MOST_LOADED, not_in

MOST_TARGETS = 50
_DETAIL = re.compile(
    r"ac ?(?P<ac>-?\d{1,9})|(?P<range>\d{1,9}) ?(?:ft\.?|feet)|(?P<cover>.+) cover"
    r"|(?P<prone>prone)|(?P<unseen>unseen)|fort(?:itude)? ?(?P<fortitude>[+-]?\d{1,9})",
    re.IGNORECASE,
)


class Watching(Trained, IronRule):
    dex: Dex
    loaded: Annotated[
        int, about("Shots that the weapon can fire without reloading.", 0, MOST_LOADED), Helps.MORE
    ]
    moved: Annotated[
        bool, about("The character has moved this round, which rules out overwatch.")
    ] = False
    # What feats may call the weapon in hand, if a sheet says which it is.
    weapon_names: Annotated[tuple[Name, ...], Mark.INTERNAL] = ()

    @property
    def shots(self) -> int:
        return 0 if self.moved else max(0, min(ability_bonus(self.dex), self.loaded))

    def faults(self) -> Iterable[Problem]:
        return self.unlisted(self.book)

    def unmet(self) -> Iterable[str]:
        build = self.build(self.book)
        wanted = needs(build, OVERWATCH, self.weapon_names or ranged_choices(build))
        # From bare numbers, Dex is the one prerequisite that can be checked.
        whole = bool(self.levels or self.feats or self.weapon_names)
        lacks = [str(n) for n in wanted if not n.met and (whole or n.text.startswith("Dex "))]
        if whole and not build.has(OVERWATCH):
            lacks.append("the Overwatch feat itself")
        if lacks:
            yield f"Overwatch needs {listed(lacks)}."


class Overwatch(Watching, Calculation):
    """Count the shots that Overwatch gives this round. Fire them with volley.

    Give classes or feats to have every prerequisite checked.
    """

    command = "overwatch"
    examples = ({"dex": 18, "loaded": 6},)

    class OwnResult(Result):
        shots: int

    def calculate(self) -> Result:
        why = f"Dex bonus {ability_bonus(self.dex):+}, with {counted(self.loaded, 'shot')} loaded."
        verdict = f"{counted(self.shots, 'shot')}, each at a different target that enters."
        if not self.shots:
            verdict = f"No shots {'after moving' if self.moved else 'this round'}."
        return self.OwnResult(
            self.title, verdict, figures={"shots": self.shots}, steps=(Step(why),)
        )


class Target(Inputs):
    """Typed as `Bandit, AC 14, 60 ft, light cover, prone, Fort +4`, or `Bandit, unseen`."""

    name: Name
    ac: Ac | None = None
    range: Range = None
    cover: Cover = None
    prone: bool = False
    unseen: bool = False
    fortitude: Fortitude = None
    veiled: Veiled = False

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        name, *details = (" ".join(word.split()) for word in given[: 4 * limits.NAME].split(","))
        target: Raw = {"name": name}
        for detail in details:
            if (found := _DETAIL.fullmatch(detail)) is None:
                raise ValueError(
                    f"{quoted(detail)} says nothing about a target; write one like "
                    "'Bandit, AC 14, 60 ft, light cover, prone'"
                )
            said = str(found.lastgroup)
            target[said] = True if said in ("prone", "unseen") else found[said]
        return target


Targets = Annotated[
    tuple[Target, ...],
    Field(max_length=MOST_TARGETS),
    about(
        "One who enters, like 'Bandit, AC 14, 60 ft, light cover, prone'. "
        "Put semicolons between them."
    ),
    Separated(split_long_entries),
]


class Volleyed(NamedTuple):
    outcome: str
    hits: int


def _hits(table: Table, attack: Attack) -> int:
    return int(table.sub(bind(shoot, attack)).damage > 0)


class Volley(Watching, Shooting, SingleRoll):
    """Fire Overwatch's shots at the targets that enter, in their order.

    Each target draws one shot, if it is in sight and within the first range increment.
    """

    command = "volley"
    revision = 2
    outcomes = ("no_shots", "all_miss", "some_hit", "all_hit")
    successes = frozenset({"some_hit", "all_hit"})
    examples = (
        {
            "dex": 18,
            "loaded": 2,
            "attack": 15,
            "damage": "2d8",
            "increment": 160,
            "targets": ["Scout, AC 19, 90 ft", "Sergeant, AC 17, 120 ft, light cover"],
        },
    )

    class OwnResult(Result):
        shots: int
        fired: int
        hits: Public[int]
        damage: Public[dict[str, int]]
        killed: Public[list[str]]

    class OwnForecast(Forecast):
        shots: int
        fired: int
        hits: float
        damage: dict[str, float]

    targets: Annotated[Targets, Authority.FIGURE]

    def faults(self) -> Iterator[Problem]:
        yield from super().faults()
        if not self.targets:
            yield Problem("Give a target, like 'Bandit, AC 14, 60 ft'.", "targets")
        for target in self.targets:
            yield from not_in(self.tables.cover, target.cover, "cover", "targets")
            if target.ac is None and not target.unseen:
                example = quoted(f"{target.name}, AC 14")
                yield Problem(f"{target.name} needs an AC, like {example}.", "targets")
        if self.increment is None and any(target.range for target in self.targets):
            yield Problem("A target's range needs the weapon's range increment.", "increment")

    @cached_property
    def _plan(self) -> list[tuple[Target, Attack | str]]:
        """For each target, the shot at it or the reason for none."""
        plan: list[tuple[Target, Attack | str]] = []
        fired: set[str] = set()
        for target in self.targets:
            if reason := self._spared(target, fired):
                plan.append((target, reason))
                continue
            fired.add(key(target.name))
            sheltered = shelter(self.tables, self.penetration, target.cover, target.prone)
            ac = (target.ac or 0) + total(sheltered)
            massive = Massive.of(self.tables, target.fortitude, target.veiled)
            plan.append((target, self.aimed(ac, target.range, massive)))
        return plan

    def _spared(self, target: Target, fired: set[str]) -> str | None:
        if self.moved:
            return "no shot after moving"
        if target.unseen:
            return "out of sight"
        if target.range and self.increment and target.range > self.increment:
            return "beyond the first range increment"
        if key(target.name) in fired:
            return "already fired at"
        return "no shots left" if len(fired) >= self.shots else None

    @property
    def _attacks(self) -> list[Attack]:
        return [attack for _, attack in self._plan if isinstance(attack, Attack)]

    def figures(self) -> Mapping[str, Any]:
        return {"shots": self.shots, "fired": len(self._attacks)}

    def _outcome(self, hits: int) -> str:
        if not self._attacks:
            return "no_shots"
        return "all_hit" if hits == len(self._attacks) else "some_hit" if hits else "all_miss"

    def play(self, table: Table) -> Volleyed:
        hits = table.total([bind(_hits, attack) for attack in self._attacks])
        return Volleyed(self._outcome(hits), hits)

    def roll_live(self, table: LiveTable) -> Ending:
        """The same shots as `play`, with each target's damage kept apart."""
        damage: dict[str, int] = {}
        rows, killed = [], []
        for target, attack in self._plan:
            if isinstance(attack, str):
                rows.append((target.name, attack))
                continue
            table.say(f"{target.name} has AC {attack.ac}.", secret=target.veiled)
            fired = table.sub(bind(shoot, attack), target.name)
            damage[target.name] = fired.damage
            killed += [target.name] * fired.killed
            rows.append((target.name, landed(fired)))
        hits = sum(map(bool, damage.values()))
        verdict = f"{counted(hits, 'hit')} from {counted(len(damage), 'shot')}."
        figures = {"hits": hits, "damage": damage, "killed": killed}
        return Ending(self._outcome(hits), verdict, figures, (Section.of("Targets", rows),))

    def summarise(self, spread: Mapping[Volleyed, float]) -> Summary:
        rows, damage = [], {}
        for target, attack in self._plan:
            if isinstance(attack, str):
                rows.append((target.name, "", attack, ""))
                continue
            mean = damage[target.name] = mean_damage(merged(bind(shoot, attack)))
            hits = percent(merged(bind(_hits, attack))[1])
            rows.append((target.name, str(attack.ac), hits, number(round(mean, 1))))
        expected = sum(volley.hits * chance for volley, chance in spread.items())
        return Summary(
            {"hits": expected, "damage": damage},
            (Section.of("Targets", rows, ("Target", "AC", "Hit", "Mean damage")),),
            tuple(dict.fromkeys(note for attack in self._attacks for note in attack.notes)),
            headline=f"{counted(round(expected, 2), 'hit')} on average, "
            f"from {counted(len(damage), 'shot')}.",
        )

    def levers(self) -> Iterable[Lever]:
        yield from super().levers()
        if self.moved:
            yield Lever("Stand still", {"moved": False}, "the move")
        if self.loaded < ability_bonus(self.dex):
            yield Lever("Have one more shot ready", {"loaded": self.loaded + 1})
