"""The tables and rulings of clockworking."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated

from gearwright.core import limits
from gearwright.core.inputs import Inputs
from gearwright.core.marks import about
from gearwright.core.names import Name
from gearwright.core.rulebook import Game, Rulebook, Ruling
from gearwright.dice.sets import MOST_DICE

Points = Annotated[int, about("Points of Complexity.", 0, 100)]
Complexity = Annotated[int, about("A Complexity.", 1, limits.TARGET)]


class OptionCosts(Inputs):
    movement: Annotated[Points, about("For each step of movement.")]
    hp: Annotated[Points, about("For each extra HP.")]
    armor: Annotated[Points, about("For each point of AR.")]
    skills: Annotated[Points, about("For each point of task skill.")]
    weapons: Annotated[Points, about("For each ranged weapon.")]
    attributes: Annotated[Points, about("For each point of an Attribute.")]
    size: Annotated[Points, about("For each step up in size.")]


class Tables(Inputs):
    most_dice: Annotated[int, about("The most dice rolled, a special die included.", 2, MOST_DICE)]
    base_complexity: Annotated[int, about("The Complexity of a device with no options.", 1, 100)]
    base_hp: Annotated[int, about("The HP of a device with no options.", 1, 100)]
    movement_step: Annotated[int, about("Feet in one step of movement.", 1, 100)]
    person_movement: Annotated[int, about("A person's movement in feet, to compare.", 1, 1000)]
    speedup_divisor: Annotated[
        int, about("Each extra point of width divides a routine build's time by this.", 1, 4)
    ]
    trapmaker_limit: Annotated[
        Complexity | None, about("The highest Complexity that Student: Trapmaker can build.")
    ] = None
    options: Annotated[OptionCosts, about("The Complexity that each option adds.")]
    sizes: Annotated[
        Mapping[Name, Annotated[int, about("Steps.", 0, 100)]],
        about("Each size, and how many steps it is above Tiny."),
    ]
    wealth: Annotated[
        Mapping[Annotated[int, about("A Wealth cost.", 0, 100)], Complexity],
        about("The highest Complexity at each Wealth cost."),
    ]

    def faults(self) -> Iterable[str]:
        for (cost, top), (dearer, higher) in pairwise(sorted(self.wealth.items())):
            if dearer > cost + 1:
                yield f"wealth.{cost + 1} is missing: the costs go from {cost} to {dearer}."
            if higher <= top:
                yield f"wealth.{dearer} ({higher}) overlaps wealth.{cost} ({top}): raise it."


Book = Rulebook[Tables]
GAME = Game(
    name="reign",
    title="Clockworking for Reign",
    package="gearwright.systems.reign",
    tables=Tables,
    rulings=(
        Ruling(
            "speedup",
            "How high must a set be to speed up a routine build?",
            {"at_least": "As high as the Complexity.", "above": "Higher than the Complexity."},
            title="Height for a speed-up",
            briefly={"at_least": "the Complexity", "above": "above the Complexity"},
        ),
        Ruling(
            "height_from",
            "Which successful roll of a first build gives the device its height?",
            {"first": "The first.", "best": "The highest.", "last": "The last."},
            title="Device's height",
            briefly={"first": "first roll", "best": "highest roll", "last": "last roll"},
        ),
    ),
)
