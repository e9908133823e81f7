"""One thing to build: an item, a batch, or a component of a machine."""

from collections.abc import Iterable
from typing import Annotated

from gearwright.core import limits
from gearwright.core.errors import Problem
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Helps, Mark, OneOf, about
from gearwright.core.names import pick
from gearwright.systems.nwod.game import LARGEST_SIZE, RESULTS, Tables, Tier
from gearwright.systems.nwod.typed import Complexity, Rolls, TierName, tier_title

Size = Annotated[
    int,
    about("Its Size in the rules. A larger item needs more successes.", 0, LARGEST_SIZE),
    Helps.LESS,
]
Quantity = Annotated[int, about("How many are made in one batch.", 1, limits.TARGET), Helps.LESS]
Outcome = Annotated[str | None, OneOf(*RESULTS), about("How it ended.")]


class Piece(Inputs):
    tier: Annotated[TierName, about("How new it is: reproduction, invention or quantum-leap.")]
    complexity: Annotated[Complexity, about("Simple, composite, complex, elaborate or advanced.")]
    size: Size
    quantity: Quantity = 1
    progress: Annotated[
        int,
        about(
            "Successes already gained, to take up work that was begun elsewhere.",
            0,
            100 * limits.TARGET,
        ),
        Helps.MORE,
    ] = 0
    rolls: Annotated[
        Rolls, about("Rolls already made, which count toward the limit and the hours."), Helps.LESS
    ] = 0
    # Kept from the start of a project, so that a later house rule does not move its goal.
    needed: Annotated[int | None, about("Successes.", 1, limits.TARGET), Mark.INTERNAL] = None
    # Whether a roll so far was exceptional by itself.
    inspired: Annotated[bool, Mark.INTERNAL] = False

    def rules(self, tables: Tables) -> Tier:
        return tables.tiers[pick(self.tier, tables.tiers, "tier", "tier")]

    def shares(self, tables: Tables) -> tuple[int, int]:
        """The successes for its complexity, and for the Size of one item."""
        complexity = pick(self.complexity, tables.complexity, "complexity", "complexity")
        return tables.complexity[complexity], tables.size_successes(self.size)

    def by_the_tables(self, tables: Tables) -> int:
        base, each = self.shares(tables)
        return base + each * self.quantity

    def beyond(self, tables: Tables) -> Iterable[Problem]:
        """How it falls outside the tables or the limits."""
        if self.size > tables.largest_size:
            yield Problem(
                f"Size {self.size} is past the table, which ends at Size {tables.largest_size}. "
                "Split it into components, and build it as a machine.",
                "size",
            )
        elif self.by_the_tables(tables) > limits.TARGET:
            yield Problem(
                f"That quantity is past the limit of {limits.TARGET:,} successes. "
                "Make smaller batches.",
                "quantity",
            )

    @property
    def in_words(self) -> str:
        batch = f", ×{self.quantity}" if self.quantity > 1 else ""
        return f"{tier_title(self.tier)}, {self.complexity}, Size {self.size}{batch}"


class Stage(Piece):
    """A piece that may have ended."""

    outcome: Outcome = None
