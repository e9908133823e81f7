"""A component of a machine, as it is typed."""

import re
from typing import Annotated, Any

from pydantic import Field, model_validator

from gearwright.core.errors import BadInput
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.names import Name, match, match_loosely, pick, unknown
from gearwright.core.record import split_list
from gearwright.core.wording import listed
from gearwright.systems.nwod.game import Tables
from gearwright.systems.nwod.piece import Quantity, Size, Stage
from gearwright.systems.nwod.typed import tidy, tier_named

MOST_COMPONENTS = 30
FORM = "'Boiler: invention, elaborate, size 8'"
_CRAFTER = re.compile(r"""\bby[ =]+(?:["“]([^"“”]+)["”]|([^,;]+))""", re.IGNORECASE)
_NUMBERS = {
    "size": re.compile(r"\bsize[ =]*(-?\d{1,9})\b", re.IGNORECASE),
    "quantity": re.compile(r"(?:×|\bx|\bquantity)[ =]*(-?\d{1,9})\b", re.IGNORECASE),
}


def parsed(text: str) -> Raw:
    """A component's values. Its `words` need the rulebook to tell a tier from a complexity."""
    name, colon, rest = tidy(text).rpartition(":")
    values: Raw = {"name": name if colon else rest}
    rest = rest if colon else ""
    if found := _CRAFTER.search(rest):
        values["crafter"], rest = found[1] or found[2].strip(), _CRAFTER.sub(",", rest, count=1)
    for field, pattern in _NUMBERS.items():
        if found := pattern.search(rest):
            values[field], rest = found[1], pattern.sub(",", rest, count=1)
    return values | {"words": split_list(rest)}


class Component(Inputs):
    """Typed as `Boiler: invention, elaborate, size 8`, with `x4` for a batch and `by Tom`."""

    name: Name
    tier: Name | None = None
    complexity: Name | None = None
    size: Size | None = None
    quantity: Quantity = 1
    # Who builds it, if not the machine's own crafter.
    crafter: Name | None = None
    words: Annotated[tuple[Name, ...], Field(max_length=10)] = ()
    # A project hands over its component as it stands.
    stage: Stage | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        return parsed(str(given)) if isinstance(given, str | int) else given

    def staged(self, tables: Tables, tier: str | None) -> Stage:
        """What it is: its own words, then the machine's `tier`, then the catalogue's."""
        if self.stage:
            return self.stage
        like = match_loosely(self.name, tables.catalogue)
        values = tables.catalogue[like].model_dump() if like else {}
        values |= {"tier": tier} if tier else {}
        values |= self.model_dump(include={"tier", "complexity", "size"}, exclude_none=True)
        for word in map(tier_named, self.words):
            field = "tier" if match(word, tables.tiers) else "complexity"
            if field == "complexity" and not match(word, tables.complexity):
                names = [*tables.tiers, *tables.complexity]
                raise BadInput(unknown(word, names, "tier or complexity"))
            values[field] = word
        if missing := [n for n in ("tier", "complexity", "size") if values.get(n) is None]:
            raise BadInput(f"Give its {listed(missing)}. Write a component like {FORM}.")
        return Stage(
            tier=pick(tier_named(values["tier"]), tables.tiers, "tier"),
            complexity=pick(values["complexity"], tables.complexity, "complexity"),
            size=values["size"],
            quantity=self.quantity,
        )
