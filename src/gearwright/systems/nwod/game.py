"""The tables and rulings of fantastic science."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated

from gearwright.core.inputs import Inputs
from gearwright.core.marks import OneOf, about
from gearwright.core.names import Name, Note, match, unknown
from gearwright.core.rulebook import Game, Rulebook, Ruling

SIDES = 10
DAY = 24
MOST_DOTS = 100
LARGEST_SIZE = 1_000
# Worst first.
RESULTS = ("dramatic_failure", "failure", "success", "exceptional")
SUCCESSES = frozenset(RESULTS[2:])
CONDITIONS = ("flawed", "working", "mastercrafted")
FATES = ("used", "salvageable", "partly_salvageable", "ruined", "lost")

Bonus = Annotated[int, about("Dice.", -20, 20)]
Needed = Annotated[int, about("Successes.", 1, 100)]
WorkingDay = Annotated[float, about("Hours of work in a day.", 1, DAY)]
Size = Annotated[int, about("A Size.", 1, LARGEST_SIZE)]


class Consequence(Inputs):
    text: Annotated[Note, about("The result in words.")]
    item: Annotated[str | None, OneOf(*CONDITIONS), about("The item made, if any.")] = None
    materials: Annotated[str, OneOf(*FATES), about("What becomes of the materials.")] = "used"
    detail: Annotated[Name | None, about("What the Storyteller has to make up.")] = None


class Tier(Inputs):
    attribute: Annotated[Name, about("The attribute that is rolled with Crafts.")]
    crafts: Annotated[int, about("The dots of Crafts required.", 0, MOST_DOTS)]
    science: Annotated[int, about("The dots of Science required.", 0, MOST_DOTS)] = 0
    speciality: Annotated[bool, about("Whether a Crafts speciality is required.")] = True
    science_speciality: Annotated[bool, about("Whether a Science speciality is required.")] = False
    time: Annotated[int, about("The time modifier.", 0, 100)]
    becomes: Annotated[Name | None, about("The tier of building it again after a success.")] = None
    dramatic_failure: Annotated[Consequence, about("What a dramatic failure leads to.")]
    failure: Annotated[Consequence, about("What a failure leads to.")]
    success: Annotated[Consequence, about("What a success leads to.")]
    exceptional: Annotated[Consequence, about("What an exceptional success leads to.")]

    def consequence(self, outcome: str) -> Consequence:
        found: Consequence = getattr(self, outcome)
        return found


class Aids(Inputs):
    sample: Annotated[Bonus, about("Dice for having such an item to study.")]
    texts: Annotated[Bonus, about("Dice for relevant scientific texts.")]
    blueprint: Annotated[Bonus, about("Dice for a blueprint or instructions.")]


class Equipment(Inputs):
    superb: Annotated[int, about("The most dice that superb ones give.", 0, 20)]
    improvised: Annotated[int, about("Dice for improvised ones.", -20, 0)]

    @property
    def grades(self) -> list[str]:
        return ["improvised", *map(str, range(self.superb + 1)), "magic", "none"]


class Example(Inputs):
    tier: Annotated[Name | None, about("Its tier.")] = None
    complexity: Annotated[Name | None, about("How intricate it is, from simple to advanced.")] = (
        None
    )
    size: Annotated[Size | None, about("Its Size.")] = None
    craft: Annotated[Name | None, about("The Crafts speciality that usually fits it.")] = None


class Tables(Inputs):
    success_on: Annotated[int, about("The lowest face of a d10 that is a success.", 2, SIDES)]
    again: Annotated[int, about("The lowest face that adds a die.", 8, SIDES)]
    exceptional: Annotated[Needed, about("The successes that make a result exceptional.")]
    speciality_dice: Annotated[Bonus, about("Dice for a speciality.")]
    willpower_dice: Annotated[Bonus, about("Dice for a point of Willpower.")]
    dramatic_assistant_dice: Annotated[int, about("Dice for an assistant's disaster.", -20, 0)]
    unskilled: Annotated[Mapping[Name, Bonus], about("Dice for having no dots in each Skill.")]
    complexity: Annotated[Mapping[Name, Needed], about("Successes for each complexity.")]
    sizes: Annotated[
        Mapping[Needed, tuple[Size, Size]],
        about("For each number of successes, the smallest and largest Size that needs it."),
    ]
    aids: Annotated[Aids, about("Dice for things to work from.")]
    workshop: Annotated[Equipment, about("Dice for the workshop.")]
    tools: Annotated[Equipment, about("Dice for the tools.")]
    times: Annotated[
        Mapping[Name, Annotated[float, about("An hour.", 0, 24)]],
        about("Named times of day, as hours after midnight."),
    ]
    hours_a_day: Annotated[
        WorkingDay | None, about("The hours in a working day. Without it, work is unbroken.")
    ] = None
    tiers: Annotated[Mapping[Name, Tier], about("The tiers of task.")]
    catalogue: Annotated[Mapping[Name, Example], about("Example items.")]

    def faults(self) -> Iterable[str]:
        if self.again < self.success_on:
            yield "again must be at least success_on: a die that adds another has succeeded."
        bands = sorted((low, high, f"sizes.{n}") for n, (low, high) in self.sizes.items())
        yield from (f"{name} must give its smallest Size first." for a, b, name in bands if a > b)
        for (_, high, below), (low, _, name) in pairwise([(0, 0, ""), *bands]):
            if low <= high:
                yield f"{name} overlaps {below}: both hold Size {low}."
            elif low > high + 1:
                yield f"Size {high + 1} is missing from sizes: {name} starts at {low}."
        tiers = {f"tiers.{name}": tier.becomes for name, tier in self.tiers.items()}
        tiers |= {f"catalogue.{name}": item.tier for name, item in self.catalogue.items()}
        for where, tier in tiers.items():
            if tier and not match(tier, self.tiers):
                yield f"{where}: {unknown(tier, self.tiers, 'tier')}"
        for name, item in self.catalogue.items():
            if item.complexity and not match(item.complexity, self.complexity):
                yield f"catalogue.{name}: {unknown(item.complexity, self.complexity, 'complexity')}"

    @property
    def largest_size(self) -> int:
        return max(high for _, high in self.sizes.values())

    def unskilled_dice(self, skill: str, dots: int) -> int:
        name = None if dots else match(skill, self.unskilled)
        return self.unskilled[name] if name else 0

    def size_successes(self, size: int) -> int:
        return next(n for n, (low, high) in self.sizes.items() if low <= max(1, size) <= high)


Book = Rulebook[Tables]
GAME = Game(
    name="nwod",
    title="World of Darkness: fantastic science",
    package="gearwright.systems.nwod",
    tables=Tables,
    rulings=(
        Ruling(
            "time",
            "How does a tier's time modifier change the hours that a roll takes?",
            {
                "added": "The successes needed, plus the modifier.",
                "multiplied": "The successes needed, times one more than the modifier.",
            },
            title="Time modifier",
        ),
        Ruling(
            "roll_limit",
            "How many rolls does a project get before it has failed?",
            {
                "traits": "As many as the attribute plus Crafts.",
                "resolve": "As many as the crafter's Resolve.",
                "none": "There is no limit.",
            },
            briefly={"traits": "attribute + Crafts", "resolve": "Resolve"},
        ),
        Ruling(
            "exceptional",
            "When is a project an exceptional success?",
            {
                "surplus": "When it ends with five successes more than it needed.",
                "single_roll": "When it succeeds, and any one roll had five successes.",
            },
            title="Exceptional success",
            briefly={"surplus": "five to spare", "single_roll": "five in one roll"},
        ),
    ),
)
