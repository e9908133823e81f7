"""A device's four ratings, as players write them."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Annotated

from pydantic import AfterValidator, Field

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.marks import OneOf, about
from gearwright.core.wording import quoted, spoken

TASKS = ("operate", "maintain", "repair", "construct")
HIGHEST_RATING = 100
BY_LETTER = {task[0]: task for task in TASKS}
Task = Annotated[
    str,
    OneOf(*TASKS, aliases=BY_LETTER),
    about("What is tried. A device has a rating for each of the four."),
]

_ONE = re.compile(r"([omrc]+)(-?[0-9]+)")
_FILLER = re.compile(r"[,;:.=/&()+]")


def _bare(text: str) -> str:
    """The text with each task as its letter, and nothing but a space after each number."""
    text = _FILLER.sub(" ", text.casefold().replace("−", "-"))
    for letter, task in BY_LETTER.items():
        text = text.replace(task, letter)
    return re.sub(r"(?<![0-9])\s+|\s+(?![0-9])", "", text)


def are_ratings(text: str) -> bool:
    return bool(re.fullmatch(f"(?:{_ONE.pattern})+", _bare(text)))


def ratings_in(text: str) -> dict[str, int]:
    """The rating of each task that the text names."""
    if not are_ratings(text):
        raise BadInput(f"{quoted(text)} is not a set of ratings. Write them like OM 2, R 3, C 4.")
    ratings: dict[str, int] = {}
    for letters, digits in _ONE.findall(_bare(text)):
        for task in map(BY_LETTER.__getitem__, letters):
            if task in ratings:
                raise BadInput(f"{quoted(text)} rates {spoken(task)} twice. Give it once.")
            ratings[task] = int(digits)
        if not 0 <= int(digits) <= HIGHEST_RATING:
            raise BadInput(f"A rating runs from 0 to the limit of {HIGHEST_RATING}, not {digits}.")
    return {task: ratings[task] for task in TASKS if task in ratings}


def written(ratings: Mapping[str, int]) -> str:
    return ", ".join(
        f"{''.join(task[0].upper() for task in tasks)} {rating}"
        for rating, tasks in groupby(ratings, ratings.__getitem__)
    )


Ratings = Annotated[
    str, Field(max_length=limits.NAME), AfterValidator(lambda text: written(ratings_in(text)))
]
