"""Values as players type them: dots, tiers, grades of equipment, assistants."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import Separated, unquoted
from gearwright.core.marks import Listed, Mark, about
from gearwright.core.modifier import Modifier, Modifiers
from gearwright.core.names import Name, key
from gearwright.core.wording import quoted
from gearwright.systems.nwod.game import MOST_DOTS

MOST_ASSISTANTS = 50
MOST_ROLLS = 1_000_000
_FILLED, _EMPTY = "•●⬤*", "○◦"
_GRADE = re.compile(r"(?:superb)? ?\+?(\d{1,3})")
_NAMED_POOL = re.compile(r"(?:(?P<name>.*?) ?[=:] ?)?(?P<pool>[+-]?\d{1,9})(?: ?d10| dice| die)?")
_ROLLS = re.compile(r"(?:rolls? )?(\d{1,9})(?: ?(?:-|–|\.\.) ?(\d{1,9}))? ?:(.*)", re.IGNORECASE)


def tidy(given: object) -> str:
    return " ".join(str(given)[: 4 * limits.NAME].replace("−", "-").split())


def _dots(given: Any) -> Any:
    drawn = given.replace(" ", "") if isinstance(given, str) else ""
    if drawn and not drawn.strip(_FILLED + _EMPTY):
        return sum(map(drawn.count, _FILLED))
    return given


def tier_named(given: Any) -> Any:
    return "quantum-leap" if isinstance(given, str) and key(given) == "creation" else given


def tier_title(tier: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in tier.replace("-", " ").split())


def _grade(given: Any) -> Any:
    text = tidy(given).lower()
    if text.startswith("-"):
        raise ValueError(f"{quoted(given)} is not a bonus; for a penalty say improvised")
    if text == "superb":
        raise ValueError("say how superb, in bonus dice, like 2")
    found = _GRADE.fullmatch(text)
    return str(int(found[1])) if found else "0" if text in ("ordinary", "normal") else given


def _d10s(given: Any) -> Any:
    return re.sub(r"(?i)(?<=[0-9])d10$", "", tidy(given)) if isinstance(given, str) else given


AS_D10S = BeforeValidator(_d10s)
AS_DOTS = BeforeValidator(_dots)
Dots = Annotated[int, about("Dots.", 0, MOST_DOTS), AS_DOTS]
Attribute = Annotated[int, about("Dots.", 1, MOST_DOTS), AS_DOTS]
Rolls = Annotated[int, about("Rolls.", 0, MOST_ROLLS)]
TierName = Annotated[Name, BeforeValidator(tier_named), Listed("tier", lambda t: t.tiers)]
Complexity = Annotated[Name, Listed("complexity", lambda tables: tables.complexity)]
Workshop = Annotated[
    Name, BeforeValidator(_grade), Listed("grade of workshop", lambda t: t.workshop.grades)
]
Tools = Annotated[Name, BeforeValidator(_grade), Listed("grade of tools", lambda t: t.tools.grades)]
# Dots by name, read from a sheet.
FromSheet = Annotated[Modifiers, Mark.INTERNAL]


def _assistant(given: str | int) -> Raw:
    found = _NAMED_POOL.fullmatch(tidy(given))
    if found is None:
        raise ValueError(
            f"{quoted(given)} is not a pool, like 5 or Otto=5; a name alone needs a campaign"
        )
    return {"name": unquoted(found["name"] or "") or None, "pool": found["pool"]}


class Assistant(Inputs):
    """Typed as a pool, `5`, or with a name, `Otto=5`."""

    name: Name | None = None
    pool: Annotated[int, about("The assistant's whole pool.", -limits.POOL, limits.POOL)]
    # A character of the campaign adds whichever of their attributes the work rolls.
    character: Annotated[bool, Mark.INTERNAL] = False
    attributes: FromSheet = ()

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        return _assistant(given) if isinstance(given, str | int) else given

    @classmethod
    def names_a_character(cls, given: object) -> bool:
        return isinstance(given, str) and not _NAMED_POOL.fullmatch(tidy(given))

    @classmethod
    def typed(cls, given: str) -> Self:
        try:
            return cls(**_assistant(given))
        except ValueError as error:
            raise BadInput(str(error), "assistants") from None

    def dice(self, attribute: str) -> int:
        return self.pool + (dots_in(self.attributes, attribute) or 0)

    def __str__(self) -> str:
        return f"{self.name}={self.pool}" if self.name else str(self.pool)


class RollModifier(Inputs):
    """Typed as `2: Rain=-1` for the second roll, or `1-3: Rain=-1` for the first three."""

    first: Annotated[int, about("The first roll.", 1, MOST_ROLLS)]
    last: Annotated[int, about("The last roll.", 1, MOST_ROLLS)]
    modifier: Modifier

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        if not isinstance(given, str | int):
            return given
        found = _ROLLS.fullmatch(tidy(given))
        if found is None or int(found[2] or found[1]) < int(found[1]):
            raise ValueError(
                f"{quoted(given)} does not say which rolls; write it like '2: Rain=-1' or "
                "'1-3: Rain=-1'"
            )
        return {"first": found[1], "last": found[2] or found[1], "modifier": found[3]}

    def __str__(self) -> str:
        rolls = self.first if self.first == self.last else f"{self.first}-{self.last}"
        return f"{rolls}: {self.modifier}"


Assistants = Annotated[
    tuple[Assistant, ...],
    Field(
        max_length=MOST_ASSISTANTS,
        description="An assistant's whole pool, like 5 or Otto=5. In a campaign, a character.",
    ),
    Separated(),
]


def dots_in(named: Modifiers, name: str) -> int | None:
    return next((one.amount for one in named if key(one.name) == key(name)), None)
