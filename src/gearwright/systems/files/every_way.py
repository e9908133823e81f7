"""Formulas worked out for every way that the dice can fall, with the chance of each."""

from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Chances, np
from gearwright.dice.notation import formula as syntax
from gearwright.odds.moves import require_room, require_time
from gearwright.systems.files.definition import PROGRESS, Formula
from gearwright.systems.files.evaluating import Evaluator, Given
from gearwright.systems.files.rows import Rows

# In the steps that `work_budget` counts.
_NODE_COST = 25_000
_GROUP_COST = 300_000
_CELL_COST = 12
_SORT_COST = 300
_WORTH_MERGING = 2_000


class EveryWay(Evaluator):
    """Dice, and each progress short of `goal`, multiply only the rows that read them.

    Rows that meet a fault are set aside in `refused`: it counts only if play can reach them.
    """

    def __init__(self, given: Given, goal: int = 1) -> None:
        super().__init__(given)
        self.goal, self.whole, self.work, self._cells = goal, True, 0, 0
        self.refused: list[tuple[str, Rows]] = []

    def charge(self, work: int) -> None:
        spend(work)
        self.work += work
        require_time(self.work)

    def worked(self, formula: Formula, node: syntax.Formula, rows: Rows) -> None:
        self.charge(_NODE_COST + _CELL_COST * len(rows.chance) * (1 + len(rows.known) // 4))

    def remember(self, name: str, rows: Rows) -> None:
        if name not in self.rule.read_once:
            super().remember(name, rows)

    def refuse(self, rows: Rows, message: str) -> None:
        self.refused.append((message, rows))

    def progress(self, rows: Rows) -> Rows:
        rows = self._times(rows, np.ones(self.goal), 1)
        rows.known[PROGRESS] = rows.tiled(np.arange(self.goal))
        return rows

    def throw(self, group: syntax.Group, node: syntax.Dice, name: str, rows: Rows) -> Rows:
        self.charge(_GROUP_COST + group.estimate.work)
        totals, counts, chances = group.joint()
        self.whole = self.whole and group.whole
        rows = self._times(rows, chances, 1 + len(group.watched))
        rows.stack.append(rows.tiled(totals.astype(np.int64, copy=False)))
        for n, face in enumerate(group.watched):
            rows.known[name, face] = rows.tiled(counts[:, n])
        return rows

    def _times(self, rows: Rows, chances: Chances, columns: int) -> Rows:
        before = len(rows.chance) * (len(rows.arrays) + 1)
        if len(rows.chance) > 1 and len(rows.chance) * len(chances) > _WORTH_MERGING:
            self.charge(_SORT_COST * before)
            rows = rows.merged()
        cells = len(rows.chance) * len(chances) * (len(rows.arrays) + columns + 1)
        self._cells = max(cells, self._cells + cells - before)
        require_room(self._cells)
        self.charge(2 * _CELL_COST * cells)
        return rows.times(chances)
