"""Formulas worked out for one way that things go: in live play, and before any dice."""

from collections.abc import Hashable, Mapping
from typing import cast

from gearwright.dice.arrays import Chances
from gearwright.dice.notation import formula as syntax
from gearwright.dice.table import Table
from gearwright.systems.files.definition import Formula, label
from gearwright.systems.files.evaluating import Evaluator, Given
from gearwright.systems.files.rows import Rows


class NeedsDice(Exception):
    """Dice were wanted, and there was no table to roll them on."""


class OneWay(Evaluator):
    """Keeps every result, from which the explanation is written."""

    def __init__(
        self, given: Given, known: Mapping[str, int] | None = None, table: Table | None = None
    ) -> None:
        super().__init__(given)
        self.table = table
        # The one row is certain. Saying so without an array lets a roll do without NumPy.
        self.rows = Rows(dict((known or {}).items()), [], cast(Chances, (1.0,)))
        self.values: list[str] = []  # in the order in which they were worked out
        self._results: dict[Hashable, int] = {}
        self._groups: dict[Hashable, syntax.Group] = {}

    def number(self, formula: Formula) -> int:
        (rows,) = self.push(formula, [self.rows])
        return cast(int, rows.stack.pop())

    def value(self, name: str) -> None:
        """Work out a named formula, unless that is done already."""
        for rows in self._name(name, self.rows):
            rows.stack.pop()

    def result(self, formula: Formula, node: syntax.Formula) -> int | None:
        """What a part of a formula came to, unless it was not needed."""
        return self._results.get((formula, id(node)))

    def group(self, formula: Formula, node: syntax.Dice) -> syntax.Group | None:
        return self._groups.get((formula, id(node)))

    def worked(self, formula: Formula, node: syntax.Formula, rows: Rows) -> None:
        self._results[formula, id(node)] = cast(int, rows.stack[-1])

    def remember(self, name: str, rows: Rows) -> None:
        super().remember(name, rows)
        self.values.append(name)

    def throw(self, group: syntax.Group, node: syntax.Dice, name: str, rows: Rows) -> Rows:
        value = self.rule.values[name]
        self._groups[value.formula, id(node)] = group
        if not group.pool.count:
            throw = syntax.Throw(0, (0,) * len(group.watched))
        elif self.table is None:
            raise NeedsDice
        else:
            # Under the heading "Check 2", dice that are called "Check" need no name of their own.
            repeats = self.rule.target and label(value.name).lower() == self.rule.unit.lower()
            throw = self.table.draw("" if repeats else label(value.name), group)
        rows.stack.append(throw.total)
        rows.known |= {(name, f): n for f, n in zip(group.watched, throw.counts, strict=True)}
        return rows
