"""What looks wrong with a sound file when its rules are tried at their defaults."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.work_budget import measured
from gearwright.engine.long_work import solve
from gearwright.systems.files.definition import Definition, Outcome, identifier
from gearwright.systems.files.every_way import EveryWay
from gearwright.systems.files.faults import Fault
from gearwright.systems.files.long_work import FileWork
from gearwright.systems.files.rows import Rows
from gearwright.systems.files.rule import FileRule
from gearwright.systems.files.turns import Refused


def warnings_of(kinds: Iterable[type[FileRule]]) -> tuple[Fault, ...]:
    """A rule with an entry that has no default is not tried. All share one forecast's work."""
    found: list[Fault] = []

    def try_each() -> None:
        for kind in kinds:
            found.extend(_idle_tests(kind.definition))
            if all(entry.default is not None for entry in kind.entries.values()):
                found.extend(_of_rule(kind))

    if measured(try_each, limits.RACE_WORK) == limits.RACE_WORK:
        reason = f"This check is past the limit of {limits.RACE_WORK:,} steps of work."
        found.append(Fault(f"{reason} Some rules were not tried at their defaults."))
    return tuple(found)


def _idle_tests(rule: Definition) -> Iterator[Fault]:
    """People write when = "20" for a roll of 20, and any number but 0 holds."""
    for outcome in (*rule.outcomes, *rule.qualities):
        if outcome.when and not outcome.when.names:
            reason = "This reads no name, so no roll changes it. Write a test, like roll >= 10."
            yield Fault(reason, *outcome.when.where)


def _of_rule(kind: type[FileRule]) -> Iterator[Fault]:
    try:
        rule = kind()
        problems = list(rule.unmet())
        if not problems:
            problems, impossible = _of_work(rule) if isinstance(rule, FileWork) else _of_roll(rule)
            for outcome in [] if problems else impossible:
                reason = "This cannot happen at the defaults. Check its test, and those before it."
                yield Fault(reason, *outcome.where)
    except BadInput as error:
        problems = [problem.text for problem in error.problems]
    where = kind.definition.where
    yield from (Fault(f"The defaults do not work. {problem}", *where) for problem in problems)


def _of_roll(rule: FileRule) -> tuple[list[str], list[Outcome]]:
    evaluator, outcomes = EveryWay(rule.settled.given), rule.definition.outcomes
    possible = {outcome for outcome, _ in evaluator.first_of(outcomes, Rows({}))}
    problems = [message for message, _ in evaluator.refused[:1]]
    return problems, [outcome for outcome in outcomes if outcome not in possible]


def _of_work(rule: FileWork) -> tuple[list[str], list[Outcome]]:
    (finish,) = solve([rule.race_of(replace(rule.work, counting=True))])
    problems = [verdict.message for verdict in finish.chances if isinstance(verdict, Refused)]
    if not finish.chances:
        problems.append("The work can never end.")
    times = zip(rule.definition.outcomes, finish.tallies, strict=False)
    qualities = (q for q in rule.definition.qualities if identifier(q.name) not in finish.chances)
    return problems[:1], [*(outcome for outcome, mean in times if not mean), *qualities]
