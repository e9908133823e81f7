"""What the calculators and the lab ask of a rule. It is pure, so a worker can answer it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gearwright.core.errors import BadInput
from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.result import Choice, Result
from gearwright.core.rule import Rule
from gearwright.engine import Calculation, DiceRule
from gearwright.engine.roll import Roll
from gearwright.lab import advising, axes, comparing, solving, sweeping
from gearwright.lab.cells import Setup
from gearwright.publish import charts, formats, layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.systems import load

MOST_CELLS = 900
FILE_TYPES = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv"}


def rule_at(system: str | None, rule: str) -> type[Rule]:
    return Roll if system is None else load(system).rule(rule)


@dataclass(frozen=True)
class Question:
    """A rule's odds or, if it has no dice, its result. `inputs` holds any house rules too."""

    kind: type[Rule]
    inputs: Raw
    within: float | None = None

    @property
    def setup(self) -> Setup:
        return Setup(self.kind, self.inputs)

    def report(self) -> Any:
        rule = self.kind(**self.inputs)
        if isinstance(rule, Calculation):
            return rule.result()
        assert isinstance(rule, DiceRule)
        return rule.odds(within=self.setup.deadline(self.within))


@dataclass(frozen=True)
class Rolling(Question):
    """A roll with typed dice or a seed, either of which repeats."""

    dice: str | None = None
    seed: int | None = None
    choices: tuple[int, ...] = ()

    def report(self) -> Any:
        rule = self.kind(**self.inputs)
        if not isinstance(rule, DiceRule):
            raise BadInput(f"{rule.title} has no dice to roll.")
        return rule.roll(dice=self.dice, seed=self.seed, choices=self.choices)


@dataclass(frozen=True)
class Sweeping(Question):
    over: Mapping[str, Any] = field(default_factory=dict)

    def report(self) -> Any:
        cells = 1
        for name, values in self.over.items():
            # That axis would read house rules from this machine's files.
            if key(name) == axes.RULES:
                raise BadInput("Compare sets of rules, and sweep inputs and rulings.", "over")
            for axis in axes.axes_from(self.setup, [(name, values)]):
                if (cells := cells * len(axis.values)) > MOST_CELLS:
                    raise BadInput(
                        f"That is past the limit of {MOST_CELLS} cells in a browser. Use fewer "
                        "values, or the command line."
                    )
        return sweeping.sweep(self.setup, self.over, within=self.within)


@dataclass(frozen=True)
class Solving(Question):
    name: str = ""
    chance: float = 0

    def report(self) -> Any:
        return solving.solve(self.setup, self.name, chance=self.chance, within=self.within)


@dataclass(frozen=True)
class Comparing(Question):
    """Each of `rulings` is tried alone. With nothing to compare: the rulings that matter."""

    rulings: Mapping[str, str] = field(default_factory=dict)
    house_rules: HouseRules | None = None

    def report(self) -> Any:
        sides: list[axes.Side] = [{name: reading} for name, reading in self.rulings.items()]
        sides += [self.house_rules] if self.house_rules else []
        return comparing.compare(self.setup, *sides, within=self.within)


@dataclass(frozen=True)
class Advising(Question):
    def report(self) -> Any:
        return advising.advise(self.kind(**self.inputs), within=self.within)


@dataclass(frozen=True)
class Shown:
    """A report ready for a page: its answer in a sentence, the rest, and its text by format."""

    answer: Line
    blocks: tuple[Block, ...]
    pastes: Mapping[str, list[str]]
    choices: tuple[Choice, ...] = ()

    @classmethod
    def of(cls, report: Any) -> "Shown":
        choices = report.choices if isinstance(report, Result) else ()
        if isinstance(report, Result):
            answer = Line(report.verdict, layout.tone(report))
        else:
            answer = Line(getattr(report, "answer", ""), "strong")
        body = (block for block in layout.blocks(report) if not isinstance(block, Heading))
        blocks = tuple(b for b in body if not (isinstance(b, Line) and b.text == answer.text))
        pastes = {name: formats.messages(report, name) for name in ("bbcode", "markdown")}
        return cls(answer, blocks, pastes, choices)


def shown(question: Question) -> Shown:
    return Shown.of(question.report())


def shown_odds(rule: DiceRule) -> Shown:
    return Shown.of(rule.odds())


def as_json(question: Question) -> dict[str, Any]:
    data: dict[str, Any] = question.report().to_json()
    return data


def as_file(question: Question, format: str) -> bytes:
    report = question.report()
    return tabular.as_csv(report).encode() if format == "csv" else charts.chart(report, format)
