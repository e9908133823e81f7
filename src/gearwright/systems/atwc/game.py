"""The tables and rulings of Against the Wicked City."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from gearwright.core.inputs import Inputs
from gearwright.core.marks import about
from gearwright.core.names import Name
from gearwright.core.rulebook import Game, Rulebook, Ruling
from gearwright.systems.atwc.ratings import HIGHEST_RATING, Ratings

MOST_BONUS = 50
Score = Annotated[int, about("An Intelligence score.", 0, 100)]


class Band(Inputs):
    lowest: Score
    highest: Score
    modifier: Annotated[int, about("The modifier for these scores.", -MOST_BONUS, MOST_BONUS)]

    def faults(self) -> Iterable[str]:
        if self.highest < self.lowest:
            yield f"The band {self.lowest} to {self.highest} runs backwards."


class Tables(Inputs):
    sides: Annotated[int, about("The sides of the die that is rolled.", 2, 100)]
    stretch: Annotated[
        int, about("How far short a character may be and still try an understood task.", 0, 20)
    ]
    stretch_success_on: Annotated[
        int, about("The lowest face that succeeds for a character who is short.", 1, 100)
    ]
    unfamiliar_margin: Annotated[
        int, about("A technology roll must reach the rating plus this.", 0, 100)
    ]
    damage_on: Annotated[
        int, about("A failed technology roll does damage on this face or lower.", 0, 100)
    ]
    harder_by: Annotated[
        int, about("What each damage adds to the Repair rating, if damage is harder.", 0, 20)
    ]
    intelligence: Annotated[
        tuple[Band, ...], Field(min_length=1), about("The modifier for each band of scores.")
    ]
    reach: Annotated[
        Mapping[Annotated[int, about("A tech rating.", 0, HIGHEST_RATING)], Name],
        about("What a tech rating is good for, from that rating up."),
    ]
    catalogue: Annotated[Mapping[Name, Ratings], about("Models of device and their ratings.")]

    def faults(self) -> Iterable[str]:
        if self.stretch_success_on > self.sides:
            yield f"stretch_success_on must be a face of the d{self.sides}."
        for below, above in pairwise(sorted(self.intelligence, key=lambda band: band.lowest)):
            if above.lowest <= below.highest:
                yield f"Two intelligence bands overlap at {above.lowest}."
            elif above.lowest > below.highest + 1:
                yield f"The intelligence band for {below.highest + 1} is missing."

    def modifier(self, score: int) -> int | None:
        return next((b.modifier for b in self.intelligence if b.lowest <= score <= b.highest), None)

    def score_faults(self, score: int) -> Iterable[str]:
        if self.modifier(score) is None:
            lowest = min(band.lowest for band in self.intelligence)
            highest = max(band.highest for band in self.intelligence)
            yield f"intelligence must be from {lowest} to {highest}, not {str(score)[:20]}."


Book = Rulebook[Tables]
GAME = Game(
    name="atwc",
    title="Against the Wicked City",
    package="gearwright.systems.atwc",
    tables=Tables,
    rulings=(
        Ruling(
            "retries",
            "May a character roll again for a task that they failed to work out?",
            {"once": "No: each has one roll for a task on a model.", "unlimited": "Yes."},
            briefly={"once": "none"},
        ),
        Ruling(
            "knowledge",
            "Who understands a task once someone has worked it out?",
            {"party": "The whole party.", "personal": "Only that character."},
            title="Shared knowledge",
            briefly={"party": "whole party", "personal": "none"},
        ),
        Ruling(
            "damage",
            "What does damage do to a device?",
            {
                "broken": "It must be repaired before it is operated.",
                "harder": "Each damage also raises its Repair rating by 1.",
            },
            briefly={"broken": "breaks it", "harder": "harder to repair"},
        ),
    ),
)
