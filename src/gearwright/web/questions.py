"""The lab's answers in the forms that pages and the API send. A worker process can make each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from gearwright.core.errors import BadInput
from gearwright.core.names import key
from gearwright.core.result import Choice, Result
from gearwright.engine import DiceRule
from gearwright.lab import axes
from gearwright.lab.cells import Setup
from gearwright.lab.questions import Question
from gearwright.publish import charts, formats, layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.web.adopting import Proposal, proposed_by

MOST_CELLS = 900
FILE_TYPES = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv"}


def _report(question: Question) -> Any:
    """The answer, within the limits of a question that came over the network."""
    cells = 1
    for name, values in question.sweep or ():
        # That axis would read house rules from this machine's files.
        if key(name) == axes.RULES:
            raise BadInput("Compare sets of rules, and sweep inputs and rulings.", "over")
        for axis in axes.axes_from(question.setup, [(name, values)]):
            if (cells := cells * len(axis.values)) > MOST_CELLS:
                raise BadInput(
                    f"That is past the limit of {MOST_CELLS} cells in a browser. Use fewer "
                    "values, or the command line."
                )
    return question.answer()


@dataclass(frozen=True)
class Shown:
    """A report ready for a page: its answer in a sentence, the rest, and its text by format."""

    answer: Line
    blocks: tuple[Block, ...]
    pastes: Mapping[str, list[str]]
    choices: tuple[Choice, ...] = ()
    proposals: tuple[Proposal, ...] = ()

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
    report = _report(question)
    return replace(Shown.of(report), proposals=tuple(proposed_by(report)))


def shown_odds(rule: DiceRule) -> Shown:
    return Shown.of(rule.odds())


def shown_roll(setup: Setup, **dice: Any) -> Shown:
    """Give typed dice or a seed, so that the roll repeats."""
    rule = setup.rule({})
    assert isinstance(rule, DiceRule)
    return Shown.of(rule.roll(**dice))


def as_json(question: Question) -> dict[str, Any]:
    data: dict[str, Any] = _report(question).to_json()
    return data


def as_file(question: Question, format: str) -> bytes:
    report = _report(question)
    return tabular.as_csv(report).encode() if format == "csv" else charts.chart(report, format)
