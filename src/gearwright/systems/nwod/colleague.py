"""Another crafter, who builds some of a machine's components, as they are typed."""

import re
from typing import Annotated, Any

from pydantic import model_validator

from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import split_list, unquoted
from gearwright.core.marks import Mark
from gearwright.core.names import Name
from gearwright.core.wording import quoted
from gearwright.systems.nwod.clock import Hours, Waited
from gearwright.systems.nwod.typed import Attribute, Dots, FromSheet, tidy

COLLEAGUE_FORM = "'Tom: composure 3, crafts 2, speciality Carpentry'"
_LACKS = re.compile(r"no[ _-](science[ _-])?speciali?ty", re.IGNORECASE)
_HOLDS = re.compile(r"(science[ _-])?speciali?ty[ =]+(.+)", re.IGNORECASE)
_DOTS = re.compile(
    r"(intelligence|composure|attribute|crafts|science|resolve)\b[ =]*(.+)", re.IGNORECASE
)


def parsed_colleague(text: str) -> Raw:
    name, colon, rest = tidy(text).rpartition(":")
    values: Raw = {"name": unquoted((name if colon else rest).strip())}
    for entry in split_list(rest) if colon else ():
        if found := _LACKS.fullmatch(entry):
            values["no_science_speciality" if found[1] else "no_speciality"] = True
        elif found := _HOLDS.fullmatch(entry):
            values["science_speciality" if found[1] else "speciality"] = found[2]
        elif found := _DOTS.fullmatch(entry):
            values[found[1].lower()] = found[2]
        else:
            raise ValueError(
                f"{quoted(entry)} is not a crafter's dots or speciality; write a crafter like "
                f"{COLLEAGUE_FORM}"
            )
    return values


class Colleague(Inputs):
    """Each field but the name stands in for the machine's own, on this crafter's components."""

    name: Name
    intelligence: Attribute | None = None
    composure: Attribute | None = None
    attribute: Attribute | None = None
    crafts: Dots = 0
    science: Dots = 0
    resolve: Attribute | None = None
    speciality: Name | None = None
    science_speciality: Name | None = None
    no_speciality: bool = False
    no_science_speciality: bool = False
    attributes: FromSheet = ()
    speciality_held: Annotated[Name | None, Mark.INTERNAL] = None
    hours: Annotated[Hours | None, Mark.INTERNAL] = None
    waited: Annotated[Waited, Mark.INTERNAL] = 0

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        return parsed_colleague(str(given)) if isinstance(given, str | int) else given
