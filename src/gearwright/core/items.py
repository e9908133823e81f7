"""What a system says about its items, so that costs and needs can name them."""

from dataclasses import dataclass

from gearwright.core.draft import Draft
from gearwright.core.record import Record


@dataclass(frozen=True)
class Ingredient:
    # The id of its design. Without one, its name tells.
    design: str | None = None
    # The item with the least is used up first.
    worth: int = 0
    # If this can be more than 1, the record has a field of the same name.
    quantity: int = 1
    # True if the dice settled the quantity, so that only the first was paid for beforehand.
    rolled_quantity: bool = False


class Usable(Record):
    """An item that can be needed, used up or salvaged."""

    def ingredient(self, draft: Draft) -> Ingredient:
        return Ingredient()
