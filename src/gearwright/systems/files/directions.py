"""Whether more of a number helps, judged from where it stands in a rule's formulas.

The lab uses this to search from the least helpful value. Its answers are forecasts all the same.
"""

from collections.abc import Iterable
from itertools import pairwise

from gearwright.core.marks import Helps
from gearwright.core.names import key
from gearwright.dice.notation import formula as syntax
from gearwright.systems.files.definition import Definition, Formula, Outcome


def direction(rule: Definition, name: str) -> Helps | None:
    """The first of these that leans either way decides: target, tests, gains, and the rest."""
    if name not in rule.entries:
        return None
    leaning = _Leaning(rule, name)
    good = [_is_good(outcome) for outcome in rule.outcomes]
    tests = [
        (outcome.when, 1 if good[n] else -1)
        for n, outcome in enumerate(rule.outcomes)
        if good[n] or any(good[n:]) or outcome.end or outcome.gain
    ]
    mosts = [(counter.most, 1) for counter in rule.counters.values() if counter.end]
    for weighted in (
        [(rule.target, -1)],
        tests,
        [(outcome.gain, 1) for outcome in rule.outcomes],
        [(rule.limit, 1), *mosts, *((need, 1) for need in rule.needs)],
    ):
        if lean := leaning.of_all(weighted):
            return Helps(lean)
    return None


def _is_good(outcome: Outcome) -> bool:
    if outcome.gain is None or outcome.end:
        return outcome.success
    tree = outcome.gain.tree
    nothing = isinstance(tree, syntax.Number) and not tree.value
    return not (nothing or isinstance(tree, syntax.Negative))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


class _Leaning:
    """1 if a formula tends to rise with the name, -1 if to fall, and else 0."""

    def __init__(self, rule: Definition, name: str) -> None:
        self.rule, self.name = rule, name
        self.known = {name: 1}

    def of_all(self, weighted: Iterable[tuple[Formula | None, int]]) -> int:
        return _sign(
            sum(
                weight * self.of(formula.tree)
                for formula, weight in weighted
                if formula and any(map(self._reads, formula.names))
            )
        )

    def _reads(self, name: str) -> bool:
        return name == self.name or self.name in self.rule.behind.get(name, ())

    def of(self, node: syntax.Formula) -> int:
        if isinstance(node, syntax.Name):
            name = key(node.name)
            if name not in self.known:
                self.known[name] = self.of(self.rule.named[name].tree) if self._reads(name) else 0
            return self.known[name]
        parts = syntax.parts(node)
        return _sign(sum(w * self.of(p) for w, p in zip(self._weights(node), parts, strict=False)))

    def _weights(self, node: syntax.Formula) -> list[int]:
        match node:
            case syntax.Negative() | syntax.Not():
                return [-1]
            case syntax.Quotient():
                return [1, -1]
            case syntax.Compare():
                return {">": [1, -1], "<": [-1, 1]}.get(node.sign[0], [])
            case syntax.Lookup():
                entries = self.rule.tables[key(node.table)].by_number.values()
                return [_sign(sum(_sign(after - before) for before, after in pairwise(entries)))]
            case syntax.Dice():
                kept, counted = node.option("keep or drop"), node.option("count successes")
                under = bool(counted and counted.sign == "<=")
                return [-1 if kept and kept.word == "kl" else 1, *([-1, 1] if under else [1, -1])]
            case syntax.Product():
                minus = sum(isinstance(factor, syntax.Negative) for factor in node.factors)
                own = (isinstance(factor, syntax.Negative) for factor in node.factors)
                return [-1 if (minus - negative) % 2 else 1 for negative in own]
        return [1] * len(syntax.parts(node))
