"""A named bonus or penalty. It keeps its name so that a pool can be itemised."""

import re
from typing import Annotated, Any

from pydantic import Field, model_validator

from gearwright.core import limits
from gearwright.core.inputs import Inputs
from gearwright.core.lists import Separated, pieces, unquoted
from gearwright.core.marks import GameMasterHelp, about
from gearwright.core.names import Name
from gearwright.core.result import HIDDEN, Part
from gearwright.core.wording import quoted

_AMOUNT = r"(?P<amount>[+-]?\d{1,9})"
_FORMS = [
    re.compile(rf"(?:(?P<name>.*)[=:] ?)?{_AMOUNT}(?P<hidden>,? hidden)?", re.IGNORECASE),
    re.compile(rf"(?P<name>.*) (?=[+-]){_AMOUNT}(?P<hidden>,? hidden)?", re.IGNORECASE),
    re.compile(rf"{_AMOUNT} (?P<name>.*?)(?P<hidden>,? hidden)?", re.IGNORECASE),
]
_WITH_AMOUNT = re.compile(r"= ?[+-]?\d|[^\s:] [+-]\d+ \S")


def _read(given: object) -> re.Match[str] | None:
    text = " ".join(str(given)[: 2 * limits.NAME].replace("−", "-").split())
    return next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)


def split_modifiers(text: str) -> list[str]:
    """Each has one amount, so a comma inside a name, or before `hidden`, separates nothing."""
    entries: list[str] = []
    for line in text.splitlines():
        words: list[str] = []
        first = len(entries)
        for piece in map(unquoted, pieces(line)):
            if piece.casefold() == "hidden" and len(entries) > first and not words:
                entries[-1] += " hidden"
            elif _read(piece) or "=" in piece:
                entries.append(", ".join([*words, piece]))
                words = []
            else:
                words.append(piece)
        # In `+2 Blessing, greater` the name comes last.
        if words and len(entries) > first and re.match(rf"{_AMOUNT} ", entries[-1]):
            words.insert(0, entries.pop())
        entries += [", ".join(words)] if words else []
    return entries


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
        if (found := _read(given)) is None:
            raise ValueError(f"{quoted(given)} is not a modifier; write it like Rain=-1")
        name = unquoted((found["name"] or "").strip()) or "Modifier"
        if _WITH_AMOUNT.search(name):
            raise ValueError(f"{quoted(given)} has two amounts; put a comma between modifiers")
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
        description="A named bonus or penalty, like Rain=-1.",
    ),
    GameMasterHelp("Curse=-1 hidden hides its name."),
    Separated(split_modifiers),
]
