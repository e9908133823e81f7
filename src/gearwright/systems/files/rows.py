"""The ways that a turn can have gone so far, as columns of numbers."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from gearwright.dice.arrays import Chances, Numbers, np

# A plain number is the same in every row. In live play every column is one.
Column: TypeAlias = int | Numbers


@dataclass(slots=True)
class Rows:
    """`known` has the names worked out so far, and `stack` the results that wait to be used."""

    known: dict[Hashable, Column]
    stack: list[Column] = field(default_factory=list)
    chance: Chances = field(default_factory=lambda: np.ones(1))

    @property
    def arrays(self) -> list[Numbers]:
        return [one for one in (*self.known.values(), *self.stack) if not isinstance(one, int)]

    def full(self, column: Column) -> Numbers:
        return np.full(len(self.chance), column) if isinstance(column, int) else column

    def only(self, chosen: Any) -> "Rows":
        """The rows that a mask or a list of indexes picks."""
        known = {n: one if isinstance(one, int) else one[chosen] for n, one in self.known.items()}
        stack = [one if isinstance(one, int) else one[chosen] for one in self.stack]
        return Rows(known, stack, self.chance[chosen])

    def split(self, test: Any) -> tuple[list["Rows"], list["Rows"]]:
        """The rows in which a column is not 0, and the others. Either list may be empty."""
        if isinstance(test, int):
            return ([self], []) if test else ([], [self])
        holds = test != 0
        count = np.count_nonzero(holds)
        if count in (0, len(holds)):
            return ([self], []) if count else ([], [self])
        return [self.only(holds)], [self.only(~holds)]

    def grouped(self, columns: Sequence[Column]) -> Iterator[tuple[tuple[int, ...], "Rows"]]:
        """Each mix of numbers that these columns hold, with its rows."""
        varying = [one for one in columns if not isinstance(one, int) and one.min() < one.max()]
        if not varying:
            yield tuple(one if isinstance(one, int) else int(one[0]) for one in columns), self
            return
        order, starts = _runs(varying)
        for start, end in zip(starts, [*starts[1:], len(order)], strict=True):
            mix = tuple(one if isinstance(one, int) else int(one[order[start]]) for one in columns)
            yield mix, self.only(order[start:end])

    def merged(self) -> "Rows":
        """The same with equal rows made one."""
        if not (arrays := self.arrays):
            return Rows(self.known, self.stack, self.chance.sum(keepdims=True))
        order, starts = _runs(arrays)
        rows = self.only(order[starts])
        rows.chance = np.add.reduceat(self.chance[order], starts)
        return rows

    def times(self, chances: Chances) -> "Rows":
        """Each row once for each of these chances. Lay their columns on with `tiled`."""
        rows = self.only(np.arange(len(self.chance)).repeat(len(chances)))
        rows.chance = np.outer(self.chance, chances).ravel()
        return rows

    def tiled(self, column: Numbers) -> Numbers:
        return np.tile(column, len(self.chance) // len(column))


def _runs(columns: Sequence[Numbers]) -> tuple[Numbers, Numbers]:
    """An order in which equal rows stand together, and where each run of them starts."""
    order = np.lexsort(columns)
    changes = np.zeros(len(order), dtype=bool)
    changes[0] = True
    for column in columns:
        ordered = column[order]
        changes[1:] |= ordered[1:] != ordered[:-1]
    return order, np.flatnonzero(changes)
