"""A system file's rules in words, as small tables."""

from collections.abc import Iterable, Iterator

from gearwright.core.result import Section
from gearwright.core.wording import listed, spoken
from gearwright.dice.notation import formula as syntax
from gearwright.systems.files.definition import (
    TARGET,
    Contents,
    Definition,
    Entry,
    Formula,
    Outcome,
    Table,
    label,
)
from gearwright.systems.files.explaining import in_words, signed

_HIDDEN = "Hidden"
_NOTHING = "Nothing."
_ENTRY_COLUMNS = ("Name", "Can be", "Usually", "About")


def handout(contents: Contents, *, secrets: bool) -> tuple[Section, ...]:
    hidden = set() if secrets else _secret_tables(contents)
    sections = [
        Section.of(contents.name, [[line] for line in contents.about.splitlines() if line]),
        _entries("The sheet", contents.sheet.values(), hidden),
    ]
    for rule in contents.rules:
        sections += _RuleHandout(rule, hidden, secrets=secrets).sections()
    for table in contents.tables.values():
        if table not in hidden:
            rows = ((word, signed(number)) for word, number in table.entries.items())
            sections.append(Section.of(f"Table: {label(table.name)}", rows))
    return tuple(section for section in sections if section.rows)


def _secret_tables(contents: Contents) -> set[Table]:
    """Those behind a hidden target, unless turns read them in the open as well."""
    secret: set[Table | None] = set()
    told: set[Table | None] = set()
    for rule in contents.rules:
        if rule.reveal and rule.target:
            secret |= {
                rule.tables[name] for one in rule.under([rule.target]) for name in one.tables
            }
            secret |= {rule.inputs[name].choices for name in rule.hidden}
        shown = rule.under([*rule.in_turns, *rule.costs])
        told |= {rule.tables[name] for one in shown for name in one.tables}
    return {table for table in secret - told if table}


def _entries(title: str, entries: Iterable[Entry], hidden: set[Table]) -> Section:
    rows = []
    for entry in entries:
        if entry.choices in hidden:
            allowed = listed(entry.choices.entries if entry.choices else (), "or")
        elif entry.choices:
            allowed = listed((f"{w} ({signed(n)})" for w, n in entry.choices.entries.items()), "or")
        else:
            allowed = f"{signed(entry.least or 0)} to {signed(entry.most or 0)}"
        usual = signed(entry.default) if isinstance(entry.default, int) else entry.default or ""
        rows.append((entry.label, allowed, usual, " ".join(entry.about.split())))
    width = 4 if any(row[3] for row in rows) else 3
    return Section.of(title, (row[:width] for row in rows), _ENTRY_COLUMNS[:width])


class _RuleHandout:
    def __init__(self, rule: Definition, tables: set[Table], *, secrets: bool) -> None:
        self.rule, self.tables, self.title = rule, tables, spoken(rule.name)
        self.hides = rule.reveal is not None and not secrets
        behind = rule.behind[TARGET] & rule.secrets if self.hides else frozenset()
        self.hidden = behind | {
            n for n in rule.values if rule.reads([rule.named[n]], stop_at=TARGET) & behind
        }

    def words(self, formula: Formula) -> str:
        """A formula may name the target, which says nothing of its size."""
        secret = self.hides and formula is self.rule.target
        return _HIDDEN if secret or self.hidden.intersection(formula.names) else in_words(formula)

    def sections(self) -> Iterator[Section]:
        rule, title = self.rule, self.title
        yield Section.of(title, self._facts())
        inputs = [entry for name, entry in rule.inputs.items() if name not in self.hidden]
        yield _entries(f"{title}: what is said of the work", inputs, self.tables)
        values = [value for name, value in rule.values.items() if name not in self.hidden]
        rows = ((label(value.name), self.words(value.formula)) for value in values)
        yield Section.of(f"{title}: rolls and values", rows)
        yield Section.of(f"{title}: counters", self._counters())
        each = f"each {rule.unit}, " if rule.target else ""
        outcomes = ((one.name, self._when(one), self._then(one)) for one in rule.outcomes)
        columns = ("Outcome", "When", "Then")
        yield Section.of(f"{title}: {each}the first that holds", outcomes, columns)
        qualities = ((one.name, self._when(one)) for one in rule.qualities)
        yield Section.of(
            f"{title}: when done, the first that holds", qualities, ("Quality", "When")
        )

    def _facts(self) -> Iterator[tuple[str, str]]:
        rule = self.rule
        if rule.about:
            yield "About", " ".join(rule.about.split())
        yield "Takes", f"One {rule.unit} after another" if rule.target else "A single roll"
        named = [("Progress needed", rule.target), ("Revealed when", rule.reveal)]
        named += [(f"Most {rule.units}", rule.limit), *(("Needs", need) for need in rule.needs)]
        named += [(f"Cost in {stock}", cost) for stock, cost in rule.cost.items()]
        named += [(f"Cost in {s}, each {rule.unit}", cost) for s, cost in rule.roll_cost.items()]
        yield from ((name, self.words(formula)) for name, formula in named if formula)

    def _counters(self) -> Iterator[tuple[str, str]]:
        for counter in self.rule.counters.values():
            text = f"Stops at {self.words(counter.most)}." if counter.most else "Only counted."
            if counter.most and counter.end:
                text = f"At {self.words(counter.most)}, the work ends: {counter.end}."
            yield label(counter.name), " ".join([text, *counter.about.split()])

    def _when(self, outcome: Outcome) -> str:
        only = len(self.rule.outcomes) == 1 and outcome is self.rule.outcomes[0]
        return self.words(outcome.when) if outcome.when else "Always" if only else "Otherwise"

    def _then(self, outcome: Outcome) -> str:
        effect = self._effect(outcome)
        if not outcome.about:
            return effect
        return outcome.about if effect == _NOTHING else f"{effect.rstrip('.')}. {outcome.about}"

    def _effect(self, outcome: Outcome) -> str:
        if not self.rule.target:
            return "A success" if outcome.success else "A failure"
        effects = [self._added("Progress", outcome.gain)] if outcome.gain else []
        for change in outcome.changes:
            name = label(self.rule.counters[change.counter].name)
            becomes = f"{name} becomes {self._amount(change.amount)}."
            effects.append(self._added(name, change.amount) if change.adds else becomes)
        effects += [f"The work ends: {outcome.end}."] if outcome.end else []
        return " ".join(effects) or _NOTHING

    def _added(self, name: str, formula: Formula) -> str:
        tree = formula.tree
        if isinstance(tree, syntax.Negative) and isinstance(tree.of, syntax.Number):
            return f"Take {tree.of.value:,} from {name}."
        if isinstance(tree, syntax.Compare | syntax.Logic | syntax.Not):
            return f"Add 1 to {name} if {self.words(formula)}."
        return f"Add to {name}: {self.words(formula)}."

    def _amount(self, formula: Formula) -> str:
        test = isinstance(formula.tree, syntax.Compare | syntax.Logic | syntax.Not)
        return f"1 if {self.words(formula)}, and else 0" if test else self.words(formula)
