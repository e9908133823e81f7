"""A clockwork's options, and the Complexity, cost and stat block that follow from them."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import Listed, about
from gearwright.core.names import Name, key
from gearwright.core.result import Result, Section
from gearwright.core.wording import counted, spoken
from gearwright.engine import Calculation, Public
from gearwright.systems.reign.game import GAME, Tables

MOST_POINTS = 1_000
MOST_FEET = 5_000


def sized(name: str) -> str:
    """ "Human-sized" is the size "Human"."""
    name = name.strip()
    return name[: -len(" sized")] if key(name).endswith(" sized") else name


def _feet(given: Any) -> Any:
    return (
        re.sub(r"(?i)(?<=[0-9 ])(?:ft\.?|feet|') *$", "", given)
        if isinstance(given, str)
        else given
    )


class Line(NamedTuple):
    """One option of a design: how many times it is taken, and what each time costs."""

    option: str
    words: str
    times: int
    each: int


class Options(Inputs):
    movement: Annotated[
        int, about("Movement in feet, in steps of 5.", 0, MOST_FEET), BeforeValidator(_feet)
    ] = 0
    hp: Annotated[int, about("Hit points. The first is free.", 1, MOST_POINTS)] = 1
    armor: Annotated[
        int, about("Points of Armor Rating (AR). Each adds to the Complexity.", 0, MOST_POINTS)
    ] = 0
    skills: Annotated[
        int, about("Points of task skills. Each adds to the Complexity.", 0, MOST_POINTS)
    ] = 0
    weapons: Annotated[
        int,
        about("How many ranged weapons it carries. Each adds to the Complexity.", 0, MOST_POINTS),
    ] = 0
    attributes: Annotated[
        int, about("Points of Attributes. Each adds to the Complexity.", 0, MOST_POINTS)
    ] = 0
    size: Annotated[
        Name,
        AfterValidator(sized),
        about("Its size, like tiny, small or human."),
        Listed("size", lambda tables: tables.sizes),
    ] = "tiny"

    @property
    def options(self) -> Raw:
        """The options that differ from the basic clockwork's."""
        values = vars(self)
        return {name: values[name] for name, basic in _BASIC.items() if values[name] != basic}

    def hit_points(self, tables: Tables) -> int:
        return max(self.hp, tables.base_hp)

    def lines(self, tables: Tables) -> list[Line]:
        hp = self.hit_points(tables) - tables.base_hp
        taken = {
            "movement": (f"Movement {self.movement} feet", self.movement // tables.movement_step),
            "hp": (f"+{hp} HP", hp),
            "armor": (f"AR {self.armor}", self.armor),
            "skills": (f"Task skills +{self.skills}", self.skills),
            "weapons": (counted(self.weapons, "ranged weapon"), self.weapons),
            "attributes": (f"Attributes +{self.attributes}", self.attributes),
            "size": (f"{spoken(self.size)} size", tables.sizes.get(self.size, 0)),
        }
        return [
            Line(option, words, times, getattr(tables.options, option))
            for option, (words, times) in taken.items()
            if times
        ]

    def worked_out(self, tables: Tables) -> int:
        """The Complexity of these options."""
        return tables.base_complexity + sum(line.times * line.each for line in self.lines(tables))

    def option_faults(self, tables: Tables, stated: int | None = None) -> Iterable[Problem]:
        """What is wrong with the options, beside a Complexity that was `stated` outright."""
        step, total = tables.movement_step, self.worked_out(tables)
        if spare := self.movement % step:
            yield Problem(
                f"Movement comes in steps of {step} feet: use {self.movement - spare} or "
                f"{self.movement - spare + step}, not {self.movement}.",
                "movement",
            )
        if total > limits.TARGET:
            yield Problem(
                f"These options come to Complexity {total:,}, past the limit of {limits.TARGET:,}."
            )
        if stated and stated != total and self.options:
            yield Problem(
                f"These options come to Complexity {total}, not {stated}. "
                "Give either the complexity or the options.",
                "complexity",
            )

    def itemised(self, tables: Tables) -> Section:
        rows: list[tuple[object, ...]] = [("Basic clockwork", "", tables.base_complexity)]
        rows += [(w, f"{times} × {each}", times * each) for _, w, times, each in self.lines(tables)]
        rows.append(("Total", "", self.worked_out(tables)))
        return Section.of("Complexity", rows, ("Option", "Working", "Complexity"))

    def stat_block(self, tables: Tables, complexity: int) -> Section:
        """A device known only by its Complexity has no stats to show."""
        moves = f"{self.movement} feet (a person has {tables.person_movement})"
        stats = {
            "Size": spoken(self.size),
            "HP": self.hit_points(tables),
            "AR": self.armor,
            "Movement": moves if self.movement else "Stationary",
        }
        extras = {
            "Task skills": self.skills,
            "Ranged weapons": self.weapons and f"{self.weapons}, to suit its size",
            "Attributes": self.attributes,
        }
        stats |= {name: value for name, value in extras.items() if value}
        known = stats if self.options or complexity == tables.base_complexity else {}
        rows = {"Complexity": complexity, "Cost": spoken(priced(tables, complexity)), **known}
        return Section.of("Stat block", rows.items())


_BASIC = {name: field.default for name, field in Options.model_fields.items()}


def wealth(tables: Tables, complexity: int) -> int | None:
    return min((cost for cost, top in tables.wealth.items() if complexity <= top), default=None)


def priced(tables: Tables, complexity: int) -> str:
    cost = wealth(tables, complexity)
    if cost is None:
        return f"no price: the cost table stops at Complexity {max(tables.wealth.values())}"
    return f"Wealth {cost}"


class Design(Options, Calculation):
    """Work out a clockwork's Complexity, cost and stat block.

    The basic clockwork is Tiny and stationary, has 1 HP and does one thing. Each option adds to
    its Complexity, and each point of Complexity is a day's work.
    """

    game = GAME
    command = "design"
    examples = (
        {"armor": 4},
        {"movement": 15, "hp": 4, "armor": 1, "skills": 2, "weapons": 1, "size": "human"},
    )

    class OwnResult(Result):
        complexity: Public[int]
        wealth: Public[int | None]

    def faults(self) -> Iterable[str | Problem]:
        return self.option_faults(self.book.tables)

    def calculate(self) -> Result:
        tables = self.book.tables
        complexity = self.worked_out(tables)
        block = self.stat_block(tables, complexity)
        does = ("Does", "One thing, in as many words as the build's height")
        return self.OwnResult(
            self.title,
            f"Complexity {complexity}: {counted(complexity, 'day')} of work, "
            f"{priced(tables, complexity)}.",
            figures={"complexity": complexity, "wealth": wealth(tables, complexity)},
            sections=(Section.of(block.title, [*block.rows, does]), self.itemised(tables)),
        )
