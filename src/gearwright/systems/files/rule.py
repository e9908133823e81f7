"""What every rule from a system file shares, and the single roll."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import fields_of
from gearwright.core.forecast import Forecast
from gearwright.core.inputs import Frozen, Raw
from gearwright.core.names import key
from gearwright.core.rule import Lever
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.core.wording import listed
from gearwright.dice.table import Table
from gearwright.engine import DiceRule, SingleRoll
from gearwright.systems.files.definition import Definition, Entry, Formula, identifier
from gearwright.systems.files.entries import FIELD, validated
from gearwright.systems.files.evaluating import Given, fault_in
from gearwright.systems.files.every_way import EveryWay
from gearwright.systems.files.explaining import Wording, explain_turn, value_in_words
from gearwright.systems.files.one_way import OneWay
from gearwright.systems.files.rows import Rows

_MOST_CHOICES_TRIED = 8


class FileRule(DiceRule):
    """A rule of a system file. Its sheet entries and inputs are the one mapping `inputs`."""

    # Its `SystemFile`, which is what a pickle of the class holds.
    source: ClassVar[object]
    definition: ClassVar[Definition]
    # The sheet, the inputs and those that take up work under way, by `names.key`.
    entries: ClassVar[Mapping[str, Entry]]

    if TYPE_CHECKING:

        @property
        def inputs(self) -> Mapping[str, int | str]:
            """A number or a word for every entry, defaults included."""

    def __init__(self, /, **raw: Any) -> None:
        if raw.get("rulings") or raw.get("house_rules"):
            reason = "A system file has no rulings or house rules. Change the file itself."
            raise BadInput(reason, "rulings")
        super().__init__(**raw)

    def _validate(self, inputs: Raw) -> None:
        for name in inputs:
            if name not in type(self).model_fields and key(name) in self.entries:
                raise BadInput(f"Give {name} inside inputs: inputs={{{name!r}: ...}}.", FIELD)
        given = inputs.get(FIELD)
        super()._validate(inputs | {FIELD: validated(self.entries, {} if given is None else given)})

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (type(self), self.given)

    def entries_read(self, names: Iterable[str]) -> Given:
        entries = self.definition.entries
        read = {name: self.inputs[entries[name].name] for name in names if name in entries}
        return Given(self.definition, Frozen(read))

    @cached_property
    def settled(self) -> OneWay:
        """Works out what is known before any die is rolled."""
        return OneWay(self.entries_read(self.definition.entries))

    def in_range(self, formula: Formula, least: int, most: int | None = None) -> int:
        number = self.settled.number(formula)
        if number < least or (most is not None and number > most):
            bound = f"below {least}" if number < least else f"past the limit of {most:,}"
            raise BadInput(fault_in(formula, f"This comes to {number:,}, which is {bound}."))
        return number

    @property
    def cost(self) -> dict[str, int]:
        """What it takes from each stock, once."""
        return {name: self.in_range(one, 0) for name, one in self.definition.cost.items()}

    @property
    def roll_cost(self) -> dict[str, int]:
        """What each turn takes from each stock."""
        return {name: self.in_range(one, 0) for name, one in self.definition.roll_cost.items()}

    def terms(self) -> Terms:
        tables = {"cost": self.cost, "roll_cost": self.roll_cost}
        return NO_TERMS.but(**{t: {n: Decimal(a) for n, a in tables[t].items()} for t in tables})

    @property
    def concealed(self) -> bool:
        """Whether `reveal` still hides the target, and the inputs that it reads, from players."""
        return False

    def faults(self) -> Iterable[str | Problem]:
        # Work that misses a need is refused for that, whatever its other numbers come to.
        if not any(self.unmet()):
            self.figures()
        return ()

    def unmet(self) -> Iterator[str]:
        rule = self.definition
        for need in rule.needs:
            if not self.settled.number(need):
                secrets = rule.secrets if rule.secrets and self.concealed else ()
                words = Wording(need, self.settled, secrets).words(need.tree)
                read = [name for name in self.settled.values if name in need.names]
                values = [
                    value_in_words(self.settled, n, secrets) for n in read if n not in secrets
                ]
                yield ". ".join([f"{self.title} needs {words}, which is not so", *values]) + "."

    def figures(self) -> Mapping[str, Any]:
        costs = {"cost": self.cost, "roll_cost": self.roll_cost}
        return {name: amounts for name, amounts in costs.items() if amounts}

    def cost_notes(self) -> tuple[str, ...]:
        costs = {"": self.cost, f" each {self.definition.unit}": self.roll_cost}
        return tuple(
            f"Costs {listed(f'{amount:,} {name}' for name, amount in amounts.items())}{when}."
            for when, amounts in costs.items()
            if amounts
        )

    def levers(self) -> Iterator[Lever]:
        """One step of each entry that the dice or the gain read. The target is the job itself."""
        rule = self.definition
        job = rule.reads(filter(None, [rule.target])).intersection(rule.inputs)
        read = rule.reads([*rule.in_turns, *rule.settled]) - job
        helps = {field.name: field.helps for field in fields_of(type(self))}
        for entry in (entry for name, entry in rule.entries.items() if name in read):
            now, step = self.inputs[entry.name], helps[f"{FIELD}.{entry.name}"]
            if entry.choices:
                for word in [w for w in entry.choices.entries if w != now][:_MOST_CHOICES_TRIED]:
                    yield Lever(f"{entry.label}: {word}", {FIELD: {entry.name: word}})
            elif step and (entry.least or 0) <= int(now) + step.value <= (entry.most or 0):
                then = int(now) + step.value
                yield Lever(f"{entry.label} {then}, not {now}", {FIELD: {entry.name: then}})


def _rebuilt(kind: type[FileRule], given: Raw) -> FileRule:
    return kind(**given)


class Rolled(NamedTuple):
    outcome: str


class FileRoll(FileRule, SingleRoll):
    """A rule with no target."""

    def play(self, table: Table) -> Rolled:
        for note in self.cost_notes():
            table.say(note)
        results = OneWay(self.settled.given, table=table)
        ((outcome, _),) = results.first_of(self.definition.outcomes, results.rows)
        explain_turn(table, results, outcome, {}, {})
        return Rolled(identifier(outcome.name))

    def verdict(self, played: Rolled) -> str:
        names = (outcome.name for outcome in self.definition.outcomes)
        return next(f"{name}." for name in names if identifier(name) == played.outcome)

    def forecast(self, within: float | None) -> Forecast:
        if within is not None:
            return super().forecast(within)
        evaluator = EveryWay(self.settled.given)
        chances: dict[str, float] = {}
        for outcome, rows in evaluator.first_of(self.definition.outcomes, Rows({})):
            name = identifier(outcome.name)
            chances[name] = chances.get(name, 0.0) + float(rows.chance.sum())
        if evaluator.refused:
            raise BadInput(evaluator.refused[0][0])
        return Forecast(
            title=self.title,
            odds=self.in_order(chances, whole=evaluator.whole),
            successes=self.successes,
            figures=self.figures(),
            notes=self.cost_notes(),
            whole=evaluator.whole,
        )
