"""Working out formulas. Live play has one row, and the odds have a row for each way dice fall."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Frozen
from gearwright.core.names import key
from gearwright.core.wording import quoted
from gearwright.dice.arrays import np
from gearwright.dice.notation import formula as syntax
from gearwright.systems.files.definition import (
    PROGRESS,
    Definition,
    Formula,
    Outcome,
    word_key,
)
from gearwright.systems.files.faults import Fault
from gearwright.systems.files.rows import Column, Rows


@dataclass(frozen=True)
class Given:
    """A rule, with a number or a choice for each entry of its sheet and inputs that is read."""

    rule: Definition
    entries: Frozen[str, int | str]

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        numbers = {}
        for name, given in self.entries.items():
            choices = self.rule.entries[name].choices
            numbers[name] = choices.entries[str(given)] if choices else int(given)
        return numbers

    def word(self, node: syntax.Formula) -> str | None:
        """The word that was chosen, if the node is the name of a choice."""
        given = self.entries.get(key(node.name)) if isinstance(node, syntax.Name) else None
        return given if isinstance(given, str) else None


def fault_in(formula: Formula, reason: str) -> str:
    return Fault(reason, *formula.where, formula.text).text


class Evaluator:
    """Each method takes rows, and gives them back with a result on top of their stack.

    Rows divide where they disagree on what is needed next, and multiply where dice are rolled.
    """

    def __init__(self, given: Given) -> None:
        self.given, self.rule = given, given.rule

    def throw(self, group: syntax.Group, node: syntax.Dice, name: str, rows: Rows) -> Rows:
        """Roll dice for the value `name`. Counts of faces are kept under (name, face)."""
        raise NotImplementedError

    def progress(self, rows: Rows) -> Rows:
        """Make the progress known, in rows that have not read it before."""
        raise NotImplementedError

    def refuse(self, rows: Rows, message: str) -> None:
        raise BadInput(message)

    def worked(self, formula: Formula, node: syntax.Formula, rows: Rows) -> None:
        """Told of each result."""

    def remember(self, name: str, rows: Rows) -> None:
        rows.known[name] = rows.stack[-1]

    def push(self, formula: Formula, many: Iterable[Rows]) -> list[Rows]:
        return self._each(formula, formula.tree, many, "")

    def first_of(self, outcomes: Sequence[Outcome], rows: Rows) -> Iterator[tuple[Outcome, Rows]]:
        """Each outcome with the rows in which it is the first to hold, and its effects stacked."""
        waiting = [rows]
        for outcome in outcomes:
            chosen, waiting = (
                self._split(self.push(outcome.when, waiting)) if outcome.when else (waiting, [])
            )
            for effect in outcome.effects:
                chosen = self.push(effect, chosen)
            for some in chosen:
                yield outcome, some
            if not waiting:
                return

    def guarded(self, formula: Formula, rows: Rows, wrong: Any, reason: str) -> list[Rows]:
        """The rows in which nothing is wrong. The others are refused."""
        refused, sound = rows.split(wrong)
        for some in refused:
            self.refuse(some, fault_in(formula, reason))
        return sound

    def _split(self, many: Iterable[Rows]) -> tuple[list[Rows], list[Rows]]:
        halves = [rows.split(rows.stack.pop()) for rows in many]
        return [r for held, _ in halves for r in held], [r for _, failed in halves for r in failed]

    def _each(
        self, formula: Formula, node: syntax.Formula, many: Iterable[Rows], value: str
    ) -> list[Rows]:
        """`value` is the name of the formula, if it has one."""
        results = []
        for rows in many:
            for result in self._node(formula, node, rows, value):
                self.worked(formula, node, result)
                results.append(result)
        return results

    def _node(self, formula: Formula, node: syntax.Formula, rows: Rows, value: str) -> list[Rows]:
        match node:
            case syntax.Number():
                rows.stack.append(node.value)
                return [rows]
            case syntax.Name():
                return self._name(key(node.name), rows)
            case syntax.FaceCount():
                counted = key(node.of.name), node.face
                many = self._each(formula, node.of, [rows], value)
                return [_replaced(some, 1, some.known[counted]) for some in many]
            case syntax.Logic():
                return self._logic(formula, node, rows, value)
            case syntax.Sum() | syntax.Product() | syntax.Extreme():
                # Two at a time, so that equal sums merge before the next dice are rolled.
                first, *others = syntax.parts(node)
                many = self._each(formula, first, [rows], value)
                for part in others:
                    both = self._each(formula, part, many, value)
                    many = [done for some in both for done in self._joined(formula, node, some)]
                return many
        many = [rows]
        for part in syntax.parts(node):
            many = self._each(formula, part, many, value)
        return [done for some in many for done in self._applied(formula, node, some, value)]

    def _name(self, name: str, rows: Rows) -> list[Rows]:
        if name in self.rule.named and name not in rows.known:
            formula = self.rule.named[name]
            many = self._each(formula, formula.tree, [rows], name)
            for some in many:
                self.remember(name, some)
            return many
        if name == PROGRESS and name not in rows.known:
            rows = self.progress(rows)
        rows.stack.append(rows.known[name] if name in rows.known else self.given.numbers[name])
        return [rows]

    def _logic(self, formula: Formula, node: syntax.Logic, rows: Rows, value: str) -> list[Rows]:
        either, waiting = node.word == "or", [rows]
        answered: list[Rows] = []
        for part in node.of:
            held, failed = self._split(self._each(formula, part, waiting, value))
            answered += held if either else failed
            waiting = failed if either else held
        results = [_replaced(some, 0, int(either)) for some in answered]
        return results + [_replaced(some, 0, int(not either)) for some in waiting]

    def _joined(self, formula: Formula, node: syntax.Formula, rows: Rows) -> list[Rows]:
        left, right = rows.stack[-2:]
        join: Callable[[Any, Any], Any]
        if isinstance(node, syntax.Extreme):
            if isinstance(left, int) and isinstance(right, int):
                join = max if node.which == "max" else min
            else:
                join = np.maximum if node.which == "max" else np.minimum
            return [_replaced(rows, 2, join(left, right))]
        join = operator.add if isinstance(node, syntax.Sum) else operator.mul
        # A product is sized as a float first, because a whole one could wrap around.
        result = join(left, right)
        size = result if isinstance(node, syntax.Sum) else join(left * 1.0, right)
        reason = f"This comes to more than the limit of {limits.FILE_RESULT:,}."
        too_large = abs(size) > limits.FILE_RESULT
        return self.guarded(formula, _replaced(rows, 2, result), too_large, reason)

    def _applied(
        self, formula: Formula, node: syntax.Formula, rows: Rows, value: str
    ) -> list[Rows]:
        top = rows.stack[-1]
        match node:
            case syntax.Negative():
                return [_replaced(rows, 1, -top)]
            case syntax.Not():
                return [_replaced(rows, 1, (top == 0) * 1)]
            case syntax.Compare():
                return [_replaced(rows, 2, syntax.COMPARISONS[node.sign](rows.stack[-2], top) * 1)]
            case syntax.Quotient():
                sound = self.guarded(formula, rows, top == 0, "This divides by zero.")
                return [
                    _replaced(some, 2, syntax.divided(some.stack[-2], some.stack[-1], node.up))
                    for some in sound
                ]
            case syntax.Lookup():
                return self._entry(formula, node, rows)
        assert isinstance(node, syntax.Dice)
        return list(self._dice(formula, node, rows, value))

    def _entry(self, formula: Formula, node: syntax.Lookup, rows: Rows) -> list[Rows]:
        table, word = self.rule.tables[key(node.table)], self.given.word(node.key)
        if word is not None and word_key(word) in table.words:
            return [_replaced(rows, 1, table.entries[table.words[word_key(word)]])]
        wanted = rows.stack[-1]
        if isinstance(wanted, int) and wanted in table.by_number:
            return [_replaced(rows, 1, table.by_number[wanted])]
        keys = np.array([*table.by_number], dtype=np.int64)
        missing, found = rows.split(isinstance(wanted, int) or ~np.isin(wanted, keys))
        for some in missing:
            least, most = int(np.min(some.stack[-1])), int(np.max(some.stack[-1]))
            what = f"{least:,}" if least == most else f"some numbers from {least:,} to {most:,}"
            what = f"{quoted(word)} or {what}" if word else what
            reason = f"The table {table.name} has no entry for {what}."
            self.refuse(some, fault_in(formula, reason))
        entries = np.array([*table.by_number.values()], dtype=np.int64)
        for some in found:
            _replaced(some, 1, entries[np.searchsorted(keys, some.stack[-1])])
        return found

    def _dice(self, formula: Formula, node: syntax.Dice, rows: Rows, value: str) -> Iterator[Rows]:
        count = len(syntax.parts(node))
        numbers, rows.stack = rows.stack[-count:], rows.stack[:-count]
        for (dice, sides, *success), some in rows.grouped(numbers):
            watched = self.rule.watched.get(value, ()) if node is formula.tree else ()
            try:
                group = syntax.group_of(node, dice, sides, success[0] if success else None, watched)
            except BadInput as error:
                self.refuse(some, fault_in(formula, str(error)))
            else:
                yield self.throw(group, node, value, some)


def _replaced(rows: Rows, count: int, result: Column) -> Rows:
    rows.stack[len(rows.stack) - count :] = [result]
    return rows
