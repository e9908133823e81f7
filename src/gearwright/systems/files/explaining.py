"""Formulas and turns in words: "Check: d20 14 + Skill 7 = 21, against DC 15: Success"."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, cast

from gearwright.core.names import key
from gearwright.core.result import HIDDEN
from gearwright.core.wording import listed
from gearwright.dice.notation import formula as syntax
from gearwright.dice.table import Table
from gearwright.systems.files.definition import PROGRESS, Definition, Formula, Outcome, label
from gearwright.systems.files.one_way import OneWay

_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠"}


def signed(number: int) -> str:
    return f"{number:,}".replace("-", "−")


class Wording(NamedTuple):
    """Writes a formula out. With `results`, each name and group of dice has its number."""

    formula: Formula
    results: OneWay | None = None
    secrets: Collection[str] = ()

    def whole(self, node: syntax.Formula | None = None) -> str:
        """With what it comes to, unless that is plain already."""
        node = node or self.formula.tree
        text, result = self.words(node), self._result(node)
        single = not isinstance(
            node, syntax.Sum | syntax.Product | syntax.Quotient | syntax.Extreme
        )
        return text if single or result is None else f"{text} = {signed(result)}"

    def words(self, node: syntax.Formula) -> str:
        text = self._bare(node)
        return f"({text})" if node.bracketed else text

    def _result(self, node: syntax.Formula) -> int | None:
        names = (key(part.name) for part in syntax.walk(node) if isinstance(part, syntax.Name))
        if self.results is None or (self.secrets and any(name in self.secrets for name in names)):
            return None
        return self.results.result(self.formula, node)

    def _chosen(self, node: syntax.Formula) -> str | None:
        known = self.results and self._result(node) is not None
        return self.results.given.word(node) if self.results and known else None

    def _numbered(self, text: str, node: syntax.Formula) -> str:
        result = self._result(node)
        return text if result is None else f"{text} {signed(result)}"

    def _bare(self, node: syntax.Formula) -> str:  # noqa: C901 (a case for each kind of node)
        match node:
            case syntax.Number():
                return signed(node.value)
            case syntax.Name() if key(node.name) in self.secrets:
                return HIDDEN
            case syntax.Name():
                word = self._chosen(node)
                return self._numbered(label(node.name) + (f" ({word})" if word else ""), node)
            case syntax.Lookup():
                word = self._chosen(node.key)
                return self._numbered(f"{label(node.table)} ({word or self.words(node.key)})", node)
            case syntax.FaceCount():
                result = self._result(node)
                text = f"{node.face}s in {label(node.of.name)}"
                return text if result is None else f"{text} ({result})"
            case syntax.Dice():
                group = self.results and self.results.group(self.formula, node)
                typed = self.formula.text[node.place.start : node.place.end]
                if not group:
                    return typed[1:-1].strip() if node.bracketed else typed
                text = str(group)
                return self._numbered(text[1:] if text.startswith("1d") else text, node)
            case syntax.Negative():
                return f"−{self.words(node.of)}"
            case syntax.Sum():
                return " ".join(self._terms(node)).removeprefix("+ ")
            case syntax.Product():
                return " × ".join(map(self.words, node.factors))
            case syntax.Quotient():
                way = "up" if node.up else "down"
                return f"{self.words(node.dividend)} ÷ {self.words(node.divisor)} rounded {way}"
            case syntax.Extreme():
                which = "higher" if node.which == "max" else "lower"
                text = f"the {which if len(node.of) == 2 else which[:-1] + 'st'} of"
                text = f"{text} {listed(map(self.words, node.of))}"
                return text if node is self.formula.tree or node.bracketed else f"({text})"
            case syntax.Compare():
                sign = _SIGNS.get(node.sign, node.sign)
                return f"{self.words(node.left)} {sign} {self.words(node.right)}"
            case syntax.Not():
                return f"not {self.words(node.of)}"
            case syntax.Logic():
                return (" and " if node.word == "and" else ", or ").join(map(self.words, node.of))

    def _terms(self, node: syntax.Sum) -> Iterator[str]:
        for n, term in enumerate(node.terms):
            taken = n and isinstance(term, syntax.Negative) and not term.bracketed
            yield (
                f"− {self.words(cast(syntax.Negative, term).of)}"
                if taken
                else f"+ {self.words(term)}"
            )


def in_words(formula: Formula) -> str:
    return Wording(formula).words(formula.tree)


def value_in_words(results: OneWay, name: str, secrets: Collection[str] = ()) -> str:
    rule = results.rule
    spelled = rule.values[name].name if name in rule.values else name
    return f"{label(spelled)}: {Wording(rule.named[name], results, secrets).whole()}"


def explain_turn(
    table: Table,
    results: OneWay,
    outcome: Outcome,
    after: Mapping[str, int],
    mosts: Mapping[str, int],
) -> None:
    """Say the values that were needed, then why the outcome was taken and what it did."""
    rule = results.rule
    tests = list(_deciding(results, outcome))
    rolled = [name for name in results.values if name in rule.rolled]
    tested = [name for name in rolled if any(_opposite(test, name) for _, test in tests)]
    lead = (tested or rolled or [""])[-1]
    for name in results.values:
        shown = isinstance(rule.named[name].tree, syntax.Dice)
        if name != lead and not shown and (name in rule.changing or not rule.target):
            table.say(f"{value_in_words(results, name)}.")
    against: dict[str, None] = {}
    reasons: dict[str, None] = {}
    for formula, test in tests:
        if other := _opposite(test, lead):
            against[Wording(formula, results).whole(other)] = None
        elif outcome.when and (_varies(rule, test) or not lead):
            reasons[Wording(formula, results).words(test)] = None
    cause = [value_in_words(results, lead)] if lead else []
    if against:
        missed = "" if outcome.when else _nearest_missed(results, tests, lead)
        cause.append(missed or f"against {listed(list(against)[-2:])}")
    cause += [f"{'with' if lead else 'With'} {listed(reasons)}"] if reasons else []
    effects = ", ".join([outcome.name, *_effects(results, outcome, after, mosts)])
    table.say(f"{', '.join(cause)}: {effects}." if cause else f"{effects}.")
    if outcome.about:
        table.say(outcome.about)


def _nearest_missed(
    results: OneWay, tests: Iterable[tuple[Formula, syntax.Formula]], name: str
) -> str:
    """The closest marks above and below a value that met none. Empty if a test is of equality."""
    above: dict[int, str] = {}
    below: dict[int, str] = {}
    for formula, test in tests:
        if isinstance(test, syntax.Compare) and (other := _opposite(test, name)):
            mark = results.result(formula, other)
            if mark is None or test.sign in ("=", "!="):
                return ""
            wanted_more = test.sign.startswith(">") == (other is test.right)
            (above if wanted_more else below)[mark] = Wording(formula, results).whole(other)
    if above and below:
        return f"between {below[max(below)]} and {above[min(above)]}"
    return f"against {above[min(above)] if above else below[max(below)]}"


def _deciding(results: OneWay, outcome: Outcome) -> Iterator[tuple[Formula, syntax.Formula]]:
    """The parts of the outcome's test that held or, for the last outcome, the tests that failed."""
    if outcome.when:
        yield from (
            (outcome.when, test) for test in _held(results, outcome.when, outcome.when.tree)
        )
        return
    for earlier in results.rule.outcomes:
        for node in earlier.when.nodes if earlier.when else ():
            if earlier.when and results.result(earlier.when, node) == 0:
                yield earlier.when, node


def _held(results: OneWay, formula: Formula, node: syntax.Formula) -> Iterator[syntax.Formula]:
    if results.result(formula, node):
        if isinstance(node, syntax.Logic):
            for part in node.of:
                yield from _held(results, formula, part)
        else:
            yield node


def _opposite(test: syntax.Formula, name: str) -> syntax.Formula | None:
    """What the test compares that value with, if it is one side of it."""
    if isinstance(test, syntax.Compare):
        for side, other in ((test.left, test.right), (test.right, test.left)):
            if isinstance(side, syntax.Name) and key(side.name) == name:
                return other
    return None


def _varies(rule: Definition, node: syntax.Formula) -> bool:
    names = (part.name for part in syntax.walk(node) if isinstance(part, syntax.Name))
    return any(key(name) in rule.changing for name in names)


def _effects(
    results: OneWay, outcome: Outcome, after: Mapping[str, int], mosts: Mapping[str, int]
) -> Iterator[str]:
    rule, before = results.rule, results.rows.known
    if outcome.gain:
        gain = cast(int, results.result(outcome.gain, outcome.gain.tree))
        how = f" ({Wording(outcome.gain, results).words(outcome.gain.tree)})"
        text = f"{'+' * (gain > 0)}{signed(gain)} progress" if gain else "no progress"
        floor = ", which stops at 0" if before[PROGRESS] + gain < 0 else ""
        yield text + how * bool(outcome.gain.names) + floor
    for change in outcome.changes:
        counter = rule.counters[change.counter]
        name = label(counter.name)
        if counter.most is None:
            if added := results.result(change.amount, change.amount.tree):
                yield f"{name} +{added:,}"
        elif change.adds or after[change.counter] != before[change.counter]:
            secret = not rule.secrets.isdisjoint(counter.most.names)
            most = "" if secret else f" of {mosts[change.counter]:,}"
            yield f"{name} now {after[change.counter]:,}{most}"
