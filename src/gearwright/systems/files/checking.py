"""Whether the formulas of a rule make sense: their names, their dice, and when each is needed."""

from collections.abc import Collection, Iterable, Iterator

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.names import key
from gearwright.core.wording import listed, quoted
from gearwright.dice.notation import formula as syntax
from gearwright.systems.files.definition import (
    OVERFLOW,
    PROGRESS,
    RESERVED_ENDINGS,
    TARGET,
    TURN,
    Definition,
    Formula,
    identifier,
)
from gearwright.systems.files.faults import Faults, Where


def check_rule(rule: Definition, faults: Faults) -> None:
    checker = _Checker(rule, faults)
    values = {value.formula for value in rule.values.values()}
    for formula in rule.formulas:
        checker.names(formula)
        checker.dice(formula, allowed=formula in values)
    for outcome in (*rule.outcomes, *rule.qualities):
        if outcome.when:
            checker.ranges(outcome.when, outcome.when.tree)
    if not checker.circles():
        checker.depths()
    if rule.target:
        checker.timing()
        checker.numbers()
    else:
        checker.forbid(rule.settled, rule.rolled, "This is settled before any dice are rolled")
    checker.endings()


def _literal(node: syntax.Formula | None) -> int | None:
    if isinstance(node, syntax.Negative) and isinstance(node.of, syntax.Number):
        return -node.of.value
    return node.value if isinstance(node, syntax.Number) else None


def _range(node: syntax.Formula) -> tuple[int, int] | None:
    """The ends of a range as rule books print one, 7-9, which the language reads as a sum."""
    match node:
        case syntax.Sum(
            terms=(syntax.Number(value=low), syntax.Negative(of=syntax.Number(value=high)))
        ) if low < high and not node.bracketed:
            return low, high
    return None


class _Checker:
    def __init__(self, rule: Definition, faults: Faults) -> None:
        self.rule, self.faults = rule, faults
        declared = {**rule.entries, **rule.values, **rule.counters}
        own = (TURN, PROGRESS, TARGET, OVERFLOW) if rule.target else ()
        self.spelled = {name: getattr(one, "name", name) for name, one in declared.items()}
        self.spelled |= {name: name for name in own}

    def fault(self, formula: Formula, node: syntax.Formula, reason: str) -> None:
        self.faults.add(formula.where, reason, formula.text, node.place)

    def names(self, formula: Formula) -> None:
        rule = self.rule
        for node in formula.nodes:
            at = formula.text, node.place
            if isinstance(node, syntax.Lookup) and key(node.table) not in rule.tables:
                tables = [table.name for table in rule.tables.values()]
                self.faults.unknown(formula.where, node.table, tables, "table", *at)
            elif isinstance(node, syntax.FaceCount) and key(node.of.name) in self.spelled:
                value = rule.values.get(key(node.of.name))
                if not value or (
                    value.formula.text and type(value.formula.tree) is not syntax.Dice
                ):
                    reason = "Faces are counted in a value that is one group of dice and no more"
                    self.fault(formula, node, f'{reason}, like pool = "4d6".')
            elif isinstance(node, syntax.Name):
                self._name(formula, node)

    def _name(self, formula: Formula, node: syntax.Name) -> None:
        name, shown = key(node.name), quoted(node.name)
        if name in self.rule.tallies:
            self.fault(formula, node, f"{shown} is only a tally. Give it a max to read it.")
        elif name in self.spelled:
            return
        elif name in (TURN, PROGRESS, TARGET, OVERFLOW):
            self.fault(formula, node, f"Only long work has {shown}. Give the rule a target.")
        elif name in self.rule.tables:
            self.fault(formula, node, f"{shown} is a table. Pick an entry, like {node.name}[size].")
        else:
            known = self.spelled.values()
            self.faults.unknown(formula.where, node.name, known, "name", formula.text, node.place)

    def dice(self, formula: Formula, *, allowed: bool) -> None:
        groups = [node for node in formula.nodes if isinstance(node, syntax.Dice)]
        tests = [node for node in formula.nodes if isinstance(node, syntax.Compare)]
        if groups and not allowed:
            reason = "Dice stand only in values. Name the roll there, and use its name here."
            self.fault(formula, groups[0], reason)
        elif groups and tests:
            reason = "A formula with dice holds no test. Name the roll, and test it in a when."
            self.fault(formula, tests[0], f"{reason} To count successes, write 8d6>=5, unspaced.")
        for node in groups:
            count, sides = _literal(node.count), _literal(node.sides)
            try:
                if sides is not None:
                    syntax.group_of(node, 1 if count is None else count, sides, 1)
            except BadInput as error:
                self.fault(formula, node, str(error))

    def ranges(self, formula: Formula, test: syntax.Formula) -> None:
        if isinstance(test, syntax.Logic | syntax.Not):
            for part in syntax.parts(test):
                self.ranges(formula, part)
            return
        values = self.rule.values.values()
        name = next((one.name for one in values if one.formula.has_dice), "roll")
        if isinstance(test, syntax.Compare) and test.sign in ("=", "!="):
            name, test = formula.text[slice(*test.left.place)], test.right
        if ends := _range(test):
            low, high = ends
            reason = f"This is {low} minus {high}, and not a range."
            self.fault(formula, test, f"{reason} Write {name} >= {low} and {name} <= {high}.")

    def circles(self) -> bool:
        rule, told = self.rule, set()
        for name, formula in rule.named.items():
            if name in rule.behind[name] and name not in told:
                circle = [
                    n for n in rule.named if n in rule.behind[name] and name in rule.behind[n]
                ]
                told.update(circle)
                names = listed(quoted(self.spelled[n]) for n in circle)
                verb = "reads itself" if len(circle) == 1 else "read one another"
                reason = f"{names} {verb}, so there is nowhere to begin. Take one name out."
                self.fault(formula, next(self._reading(formula, circle)), reason)
        return bool(told)

    def depths(self) -> None:
        depths: dict[str, int] = {}

        def depth(formula: Formula) -> int:
            deepest, waiting = 0, [(formula.tree, 1)]
            while waiting:
                node, level = waiting.pop()
                below = depths.get(key(node.name), 0) if isinstance(node, syntax.Name) else 0
                deepest = max(deepest, level + below)
                waiting += [(part, level + 1) for part in syntax.parts(node)]
            return deepest

        # A name reads fewer others than any name that reads it.
        for name in sorted(self.rule.named, key=lambda name: len(self.rule.behind[name])):
            depths[name] = depth(self.rule.named[name])
        if deep := [one for one in self.rule.formulas if depth(one) > limits.FILE_DEPTH]:
            reason = f"This is past the limit of {limits.FILE_DEPTH} levels, counting its values."
            self.faults.add(deep[0].where, reason, deep[0].text)

    def _reading(self, formula: Formula, names: Collection[str]) -> Iterator[syntax.Name]:
        """The places where a formula reads one of these names, itself or through a value."""
        for node in formula.nodes:
            if isinstance(node, syntax.Name):
                name = key(node.name)
                if name in names or not self.rule.behind.get(name, frozenset()).isdisjoint(names):
                    yield node

    def forbid(self, formulas: Iterable[Formula], names: Collection[str], reason: str) -> None:
        for formula in formulas:
            if node := next(self._reading(formula, names), None):
                name = key(node.name)
                shown = quoted(node.name)
                if name in self.rule.rolled and name in names:
                    shown += ", which needs dice"
                elif name not in names:
                    cause = min(self.rule.behind[name].intersection(names))
                    shown += f", which reads {quoted(self.spelled[cause])}"
                self.fault(formula, node, f"{reason}, so it cannot read {shown}.")

    def timing(self) -> None:
        rule = self.rule
        moving = {TURN, PROGRESS, OVERFLOW, *rule.capped, *rule.rolled}
        self.forbid(rule.settled, moving, "This is settled before the first turn")
        self.forbid(rule.in_turns, {OVERFLOW}, "The work is not done yet")
        self.forbid(rule.in_qualities, {TURN, *rule.rolled}, "This is tested after the last turn")
        if rule.reveal:
            between = {TURN, OVERFLOW, *rule.rolled}
            self.forbid([rule.reveal], between, "This is tested between turns")
            reason = "Players see this while reveal hides the target"
            self.forbid([*rule.in_turns, *rule.costs], {TARGET, *rule.hidden}, reason)
        for formula in () if rule.limit else rule.in_turns:
            if node := next(self._reading(formula, {TURN}), None):
                self.fault(formula, node, "A rule that reads turn needs a limit of turns.")
                break

    def numbers(self) -> None:
        """What can be seen to be out of range with no inputs at all."""
        rule = self.rule
        ranges = [(rule.target, 1, limits.FILE_TARGET), (rule.limit, 1, limits.FILE_TURNS)]
        ranges += [(counter.most, 1, limits.FILE_NUMBER) for counter in rule.counters.values()]
        changes = (change for outcome in rule.outcomes for change in outcome.changes)
        ranges += [(c.amount, 0, limits.FILE_NUMBER) for c in changes if c.counter in rule.tallies]
        for formula, least, most in ranges:
            number = _literal(formula.tree) if formula else None
            if formula and number is not None and not least <= number <= most:
                self.faults.add(
                    formula.where, f"This must be from {least} to {most:,}, not {number:,}."
                )

    def endings(self) -> None:
        rule = self.rule
        named: list[tuple[str, bool, Where]] = []
        if rule.target:
            named += [(one.end, False, one.where.at("end")) for one in rule.outcomes]
            counters = rule.where.at("counters")
            named += [(c.end, False, counters.at(c.name).at("end")) for c in rule.counters.values()]
        last = rule.qualities if rule.target else rule.outcomes
        named += [(one.name, one.success, one.where.at("name")) for one in last]
        seen: dict[str, bool] = {}
        for name, success, where in named:
            if identifier(name) in RESERVED_ENDINGS:
                reason = f"{quoted(name)} is one of Gearwright's own endings. Choose another name."
                self.faults.add(where, reason)
            elif name and seen.setdefault(identifier(name), success) != success:
                reason = f"{quoted(name)} names both a success and a failure. Rename one of them."
                self.faults.add(where, reason)
