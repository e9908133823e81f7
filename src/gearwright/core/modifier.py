"""A named bonus or penalty. It keeps its name so that a pool can be itemised."""

import re
from typing import Annotated, Any

from pydantic import Field, model_validator

from gearwright.core import limits
from gearwright.core.inputs import Inputs
from gearwright.core.marks import about
from gearwright.core.names import Name
from gearwright.core.result import HIDDEN, Part
from gearwright.core.wording import quoted

_AMOUNT = r"(?P<amount>[+-]?\d{1,9})"
_FORMS = [
    re.compile(rf"(?:(?P<name>.*)[=:] ?)?{_AMOUNT}(?P<hidden>,? hidden)?", re.IGNORECASE),
    re.compile(rf"(?P<name>.*) (?=[+-]){_AMOUNT}(?P<hidden>,? hidden)?", re.IGNORECASE),
    re.compile(rf"{_AMOUNT} (?P<name>.*?)(?P<hidden>,? hidden)?", re.IGNORECASE),
]


class Modifier(Inputs):
    """Typed as `Rain=-1`, `+2 Blessing`, a bare `-1`, or `Curse=-1 hidden`."""

    name: Name = "Modifier"
    amount: Annotated[
        int, about("The bonus, or the penalty if negative.", -limits.POOL, limits.POOL)
    ]
    hidden: bool = False

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        if not isinstance(given, str | int):
            return given
        text = " ".join(str(given)[: 2 * limits.NAME].replace("−", "-").split())
        found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
        if found is None:
            raise ValueError(f"{quoted(given)} is not a modifier; write it like Rain=-1")
        name = (found["name"] or "").strip() or "Modifier"
        return {"name": name, "amount": found["amount"], "hidden": bool(found["hidden"])}

    @property
    def part(self) -> Part:
        return Part(self.name, self.amount, self.hidden)

    @property
    def known(self) -> dict[str, Any]:
        """Its values as players may know them."""
        return {"name": HIDDEN if self.hidden else self.name, "amount": self.amount}

    @property
    def revealed(self) -> "Modifier":
        return self.model_copy(update={"hidden": False})

    def __str__(self) -> str:
        return f"{self.name}={self.amount:+}" + (" hidden" if self.hidden else "")


Modifiers = Annotated[
    tuple[Modifier, ...],
    Field(
        max_length=limits.MODIFIERS,
        description="A named bonus or penalty, like Rain=-1. Curse=-1 hidden hides its name.",
    ),
]
