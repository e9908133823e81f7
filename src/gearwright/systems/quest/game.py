"""The quest's tables and rulings."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated

from gearwright.core import limits
from gearwright.core.inputs import Inputs
from gearwright.core.marks import about
from gearwright.core.names import Name
from gearwright.core.rulebook import Game, Rulebook, Ruling

HIGHEST_TIER = 10
# The source gives totals up to this tier, and leaves higher ones to the game master.
_LAST_OPEN_TIER = 6
HIGHEST_DIFFICULTY = 100
# A single roll can be as hard as its pool is large.
HARDEST_ROLL = limits.POOL
Multiple = Annotated[int, about("", 1, 100)]
Tier = Annotated[int, about("A Technology Tier.", 1, HIGHEST_TIER)]


class Quality(Inputs):
    normal: Multiple
    uncommon: Multiple
    rare: Multiple
    epic: Multiple
    legendary: Multiple
    mythical: Multiple

    def faults(self) -> Iterable[str]:
        for (worse, low), (better, high) in pairwise(self):
            if high <= low:
                yield f"{better} ({high}) overlaps {worse} ({low}): it must be higher."


class Tables(Inputs):
    success_on: Annotated[int, about("The lowest face of a d6 that is a success.", 2, 6)]
    critical_multiple: Annotated[
        int, about("A critical beats this many times the Difficulty.", 1, 100)
    ]
    rank_cost: Annotated[int, about("Rank n costs n times this much experience.", 1, 100)]
    expertise_multiple: Annotated[
        int, about("Experience for Expertise, times the Difficulty.", 1, 10)
    ]
    mastery_multiple: Annotated[int, about("Experience for Mastery, times the Difficulty.", 1, 20)]
    expertise_dice: Annotated[int, about("Bonus dice from Expertise.", 0, 20)]
    mastery_dice: Annotated[int, about("Bonus dice from Mastery.", 0, 20)]
    mastery_success_on: Annotated[int, about("The lowest face that succeeds with Mastery.", 2, 6)]
    quality: Annotated[Quality, about("Successes for each Quality, times the Difficulty.")]
    tiers: Annotated[
        Mapping[Tier, Annotated[int, about("A total.", 1, limits.TARGET)]],
        about("The progress that an invention of each tier needs."),
    ]
    catalogue: Annotated[Mapping[Name, Tier], about("Example inventions and their tiers.")]

    def faults(self) -> Iterable[str]:
        if self.mastery_multiple <= self.expertise_multiple:
            yield "mastery_multiple must be higher than expertise_multiple."
        for (tier, total), (higher, more) in pairwise(sorted(self.tiers.items())):
            if more <= total:
                yield f"tiers.{higher} ({more}) overlaps tiers.{tier} ({total}): it must be higher."


Book = Rulebook[Tables]
GAME = Game(
    name="quest",
    title="The engineering quest",
    package="gearwright.systems.quest",
    tables=Tables,
    secret_tables={
        "catalogue": lambda example: True,
        "tiers": lambda tier: int(tier) > _LAST_OPEN_TIER,
    },
    rulings=(
        Ruling(
            "critical",
            "When is a test a critical success?",
            {
                "above": "With more than twice the Difficulty.",
                "at_least": "With twice the Difficulty or more.",
            },
            title="Critical success",
            briefly={"above": "above double", "at_least": "double or more"},
        ),
        Ruling(
            "half",
            "How does half of an odd Difficulty round, for Terrible Quality?",
            {"up": "Up.", "down": "Down, but never below one success."},
            title="Half Difficulty",
            briefly={"up": "rounded up", "down": "rounded down"},
        ),
        Ruling(
            "mastery_dice",
            "Do Mastery's dice replace the die from Expertise?",
            {"2": "They replace it.", "3": "They add to it."},
        ),
        Ruling(
            "leftover",
            "What becomes of an invention's successes short of a full Difficulty?",
            {"lost": "They are lost.", "carried": "They carry to the next action."},
            title="Leftover successes",
        ),
        Ruling(
            "boon_per",
            "How many boons does a successful invention action give?",
            {"roll": "One.", "progress": "One for each point of progress."},
            title="Boons",
            briefly={"roll": "one per action", "progress": "one per point of progress"},
        ),
    ),
)
