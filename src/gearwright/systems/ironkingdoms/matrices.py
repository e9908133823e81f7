"""Cerebral matrices, conduited together and fitted with task plates."""

from collections.abc import Iterable
from typing import Annotated

from gearwright.core.errors import Problem
from gearwright.core.marks import Listed, Mark, about
from gearwright.core.names import match_loosely, unknown
from gearwright.core.result import Result, Section
from gearwright.core.wording import counted, listed
from gearwright.engine import Calculation, Public
from gearwright.systems.ironkingdoms.character import Entries, numbered
from gearwright.systems.ironkingdoms.game import IronRule
from gearwright.systems.ironkingdoms.tables import MOST_GOLD, MOST_MATRICES

MECHANIKA, WONDROUS = "Craft (mechanika)", "Craft Wondrous Item"
MatrixCount = Annotated[int, about("How many matrices are conduited: 1 to 4.", 1, MOST_MATRICES)]
Plates = Annotated[
    Entries,
    about("A task plate. Raise a least price like this: identifier=350."),
    Listed("plate", lambda tables: tables.plates, closed=False),
]


class Matrix(IronRule, Calculation):
    """Price a thinking machine: cerebral matrices and their task plates."""

    command = "matrix"
    examples = (
        {"count": 3, "plates": ["Vocalizer", "Optical Orb"]},
        {"count": 1, "plates": ["Identifier=350", "Trigger"]},
    )

    class OwnResult(Result):
        intelligence: Public[int]
        initiative: Public[int]
        cost: Public[int]
        swift_actions: Public[bool]
        plates: Public[list[str]]
        plate_limit: Public[int]

    count: MatrixCount
    plates: Plates = ()
    # In a campaign, who has the skill to make plates, and whether each has the feat as well.
    makers: Annotated[dict[str, bool] | None, Mark.INTERNAL] = None

    def faults(self) -> Iterable[Problem]:
        plates, most = self.tables.plates, len(self.tables.matrix.fees)
        if self.count > most:
            yield Problem(f"count is {self.count}, past the limit of {most} matrices.", "count")
        for typed, price in map(numbered, self.plates):
            name = match_loosely(typed, plates)
            if name is None:
                yield Problem(unknown(typed, plates, "plate"), "plates")
            elif price is None or price == plates[name].cost:
                continue
            elif not plates[name].or_more:
                yield Problem(f"{name} costs {plates[name].cost} gp: give no price.", "plates")
            elif not plates[name].cost <= price <= MOST_GOLD:
                reach = f"from {plates[name].cost} gp to the limit of {MOST_GOLD:,}"
                yield Problem(f"{name} costs {reach}, not {price:,}.", "plates")

    @property
    def intelligence(self) -> int:
        return self.count * self.tables.matrix.intelligence

    def unmet(self) -> Iterable[str]:
        if (over := len(self.plates) - self.intelligence) > 0:
            more = self.count < len(self.tables.matrix.fees)
            yield (
                f"Intelligence {self.intelligence} allows {counted(self.intelligence, 'plate')}, "
                f"not {len(self.plates)}. Take off {over}"
                f"{', or conduit more matrices' if more else ''}."
            )

    def _making(self) -> Section:
        rows = [("Takes", f"{MECHANIKA}, and for some {WONDROUS}. The rules give no DC.")]
        if self.makers is not None:
            names = (
                f"{n} ({'with' if has else 'without'} the feat)" for n, has in self.makers.items()
            )
            rows.append(("Who could", listed(names) or f"Nobody in the party has {MECHANIKA}."))
        return Section.of("Making the plates", rows)

    def calculate(self) -> Result:
        matrix, plates = self.tables.matrix, self.tables.plates
        conduited = self.count > 1
        matrices = counted(self.count, "matrix", "matrices")
        fee = matrix.fees[self.count - 1]
        bill = [(f"Conduiting {matrices}", fee, "")] if fee else []
        fitted = [(match_loosely(n, plates) or n, price) for n, price in map(numbered, self.plates)]
        bill += [(name, price or plates[name].cost, plates[name].does) for name, price in fitted]
        cost = sum(price for _, price, _ in bill)
        initiative = matrix.initiative * self.count * conduited
        actions = "No swift or immediate actions" if conduited else "All"
        mind = [
            ("Intelligence", self.intelligence),
            ("Initiative", f"{initiative:+}"),
            ("Actions", actions),
            ("Plates", f"{len(fitted)} of {self.intelligence}"),
        ]
        rows = [(item, f"{price:,} gp", does) for item, price, does in [*bill, ("Total", cost, "")]]
        return self.OwnResult(
            title=self.title,
            verdict=f"Intelligence {self.intelligence}, initiative {initiative:+}: "
            f"{cost:,} gp on top of the {matrices if conduited else 'matrix'}.",
            figures={
                "intelligence": self.intelligence,
                "initiative": initiative,
                "cost": cost,
                "swift_actions": not conduited,
                "plates": [name for name, _ in fitted],
                "plate_limit": self.intelligence,
            },
            sections=(
                Section.of("Mind", mind),
                Section.of("Bill", rows, ("Part", "Cost", "Does")),
                *([self._making()] if fitted else []),
            ),
        )
