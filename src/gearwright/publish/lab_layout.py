"""The balance lab's reports, as blocks and as CSV rows."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import singledispatch
from typing import Any

from gearwright.core.errors import BadInput
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed
from gearwright.lab.advising import Advice, ProjectAdvice
from gearwright.lab.axes import shown
from gearwright.lab.cells import Cell
from gearwright.lab.comparing import Comparison, RulingsThatMatter, Variant
from gearwright.lab.measures import (
    INVALID,
    NOT_ALLOWED,
    Measure,
    all_measures,
    figure_measures,
    headline_measures,
    outcome_measures,
)
from gearwright.lab.project_strategy import ProjectStrategy
from gearwright.lab.solving import Solution
from gearwright.lab.strategies import Strategy
from gearwright.lab.sweeping import Sweep
from gearwright.publish import strategy_layout
from gearwright.publish.blocks import Block, Heading, Heat, Line

_MOST_COLUMNS = 10
_WIDTH = 76
_MOST_REASONS = 4
_NO_CHANGE = "no change"


@singledispatch
def blocks(report: object) -> Iterator[Block]:
    raise TypeError(f"{type(report).__name__} is not a report.")


@singledispatch
def rows(report: object) -> Iterator[Sequence[object]]:
    raise TypeError(f"{type(report).__name__} is not a report.")


blocks.register(Strategy, strategy_layout.strategy_blocks)
blocks.register(ProjectStrategy, strategy_layout.project_blocks)
rows.register(Strategy, strategy_layout.strategy_rows)
rows.register(ProjectStrategy, strategy_layout.strategy_rows)


def _heading(title: str, tag: str, given: str) -> Iterator[Block]:
    yield Heading(title, tags=(tag,))
    if given:
        yield Line(f"With {given}.", "quiet")


@blocks.register
def _sweep(sweep: Sweep) -> Iterator[Block]:
    yield from _heading(sweep.title, "sweep", sweep.given)
    if len(sweep.axes) == 1:
        yield _listing(sweep.axes[0].label, sweep.rows, sweep.axes[0].shown)
    else:
        for measure in headline_measures(sweep.rows):
            yield from _grids(sweep, measure)
    yield from _reasons(sweep.rows)


def _listing(label: str, cells: Sequence[Cell], said: Callable[[Any], str] = shown) -> Section:
    """A row for each value of one input, shaded by the most informative figure."""
    measures = all_measures(cells)
    if len(measures) == 1 and len(outcomes := outcome_measures(cells)) > 2:
        measures += outcomes
    table = [
        (*map(said, cell.inputs.values()), *(m.text(cell) for m in measures)) for cell in cells
    ]
    if measures[0].kind == "words":
        return Section.of("", (row[:2] for row in table), (label, measures[0].label))
    shades = tuple((shade,) for shade in measures[0].shades(cells))
    title = f"{measures[0].label} by {label.lower()}"
    return Heat(title, tuple(table), (label, *(m.label for m in measures)), shades)


def _grids(sweep: Sweep, measure: Measure) -> Iterator[Heat]:
    down, across = sweep.axes[:2]
    texts, shades = [measure.text(cell) for cell in sweep.rows], measure.shades(sweep.rows)
    for where, grid in sweep.panels():
        side, top = down, across
        if len(across.values) > max(_MOST_COLUMNS, len(down.values)):
            side, top, grid = across, down, [list(line) for line in zip(*grid, strict=True)]
        heads = [top.shown(value) for value in top.values]
        widest = max(map(len, [*heads, *(texts[n] for line in grid for n in line)]))
        fit = max(1, min(_MOST_COLUMNS, _WIDTH // (widest + 2)))
        for start in range(0, len(heads), fit):
            part = [line[start : start + fit] for line in grid]
            yield Heat(
                ", ".join(filter(None, [measure.label, where])),
                tuple(
                    (side.shown(value), *(texts[n] for n in line))
                    for value, line in zip(side.values, part, strict=True)
                ),
                (f"{side.label} \\ {top.label}", *heads[start : start + fit]),
                tuple(tuple(shades[n] for n in line) for line in part),
            )


def _reasons(cells: Sequence[Cell]) -> Iterator[Line]:
    """The legend of the marks that stand for refused cells."""
    marks = {
        cell.refused: INVALID if isinstance(cell.found, BadInput) else NOT_ALLOWED
        for cell in cells
        if cell.refused
    }
    for mark, meaning in ((NOT_ALLOWED, "against the rules"), (INVALID, "impossible")):
        reasons = [reason for reason, own in marks.items() if own == mark]
        yield from (Line(f"{mark} is {meaning}: {why}", "quiet") for why in reasons[:_MOST_REASONS])
        if len(reasons) > _MOST_REASONS:
            more = counted(len(reasons) - _MOST_REASONS, "more reason")
            yield Line(f"… and {more}, which the JSON and the CSV have in full.", "quiet")


@blocks.register
def _solution(solution: Solution) -> Iterator[Block]:
    yield from _heading(solution.title, "solved", solution.given)
    yield _listing(solution.label, solution.rows)
    yield from _reasons(solution.rows)
    yield Line(solution.answer, "bad" if solution.solution is None else "strong")


@blocks.register
def _comparison(comparison: Comparison) -> Iterator[Block]:
    yield from _heading(comparison.title, "compared", comparison.given)
    cells = comparison.rows
    measures, outcomes = all_measures(cells), outcome_measures(cells)
    measures += outcomes if len(outcomes) > 2 else []
    measures += [m for m in figure_measures(cells) if m.varies(cells)]
    table = {m.label: (m.label, *map(m.text, cells)) for m in measures}
    yield Heat("", tuple(table.values()), ("", *(cell.label for cell in cells)))
    yield from _reasons(cells[:1])
    yield from (Line(f"{cell.label}: {cell.change or _NO_CHANGE}", "strong") for cell in cells[1:])


@blocks.register
def _rulings(report: RulingsThatMatter) -> Iterator[Block]:
    yield from _heading(report.title, "rulings that matter", report.given)
    yield _changes("Reading", report.rows)
    yield from _reasons(report.rows[:1])
    yield Line(report.answer, "strong")
    if report.idle and len(report.rows) > 1:
        yield Line(
            f"No effect here: {listed(report.called[name] for name in report.idle)}.", "quiet"
        )


def _changes(
    head: str,
    cells: Sequence[Variant],
    title: str = "",
    costs: Sequence[str] = (),
    prices: Sequence[str] = (),
) -> Section:
    """The work as it stands, then each variant with what it changes."""
    measures = headline_measures(cells)
    columns, table = [head, *(m.label for m in measures)], []
    remarks = [""]
    for cell in cells:
        shifts = [m.shift(cells[0], cell) for m in measures]
        texts = (
            f"{m.text(cell)} {shift}".strip() for m, shift in zip(measures, shifts, strict=True)
        )
        table.append([cell.label, *texts])
        remarks += [""] if any(shifts) else [cell.change or _NO_CHANGE] * (cell is not cells[0])
    for name, extra in (("Cost", ["", *costs]), ("From stock", prices), ("Remark", remarks)):
        if any(extra):
            for row, text in zip([columns, *table], [name, *extra], strict=True):
                row.append(text)
    return Section.of(title, table, columns)


def _tips(advice: Advice, title: str = "") -> Iterator[Block]:
    costs, prices = [tip.cost for tip in advice.rows], [tip.price for tip in advice.with_now]
    yield _changes("Option", advice.with_now, title, costs, prices)
    if advice.too_dear:
        yield Line(f"Left out, as it cannot be paid for: {'; '.join(advice.too_dear)}.", "quiet")


@blocks.register
def _advice(advice: Advice) -> Iterator[Block]:
    yield Heading(advice.title, tags=("advice",))
    yield from _tips(advice)
    yield Line(advice.answer, "strong")


@blocks.register
def _project_advice(advice: ProjectAdvice) -> Iterator[Block]:
    yield Heading(advice.title, tags=("advice",))
    for case in advice.cases:
        yield from _tips(case, case.title)
    yield from map(Line, advice.notes)
    yield Line(advice.answer, "strong")


def _flat(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in data.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        elif isinstance(value, list | tuple):
            yield f"{prefix}{name}", json.dumps(value, default=str)
        elif value is not None:
            yield f"{prefix}{name}", value


def _table(cells: Sequence[Cell], cases: Sequence[str] = ()) -> Iterator[Sequence[object]]:
    """A column for each input, then for every key that any cell has."""
    records = []
    for n, cell in enumerate(cells):
        data = cell.to_json()
        inputs = {} if isinstance(cell, Variant) else data["inputs"]
        rest = dict(_flat({k: v for k, v in data.items() if k not in ("inputs", "refused")}))
        # A figure can share an input's name, as the pool that is left after modifiers does.
        rest = {f"result.{k}" if k in inputs else k: v for k, v in rest.items() if k != "answer"}
        records.append(({"case": cases[n]} if cases else {}) | dict(_flat(inputs)) | rest)
    columns = list(dict.fromkeys(name for record in records for name in record))
    kinds = list(dict.fromkeys(name.partition(".")[0] for name in columns))
    columns.sort(key=lambda name: kinds.index(name.partition(".")[0]))
    yield (*columns, "refused")
    for cell, record in zip(cells, records, strict=True):
        nil = 0 if cell.forecast else ""
        values = (record.get(name, nil if name.startswith("odds.") else "") for name in columns)
        yield (*values, cell.refused or "")


@rows.register
def _cell_rows(report: Sweep | Comparison) -> Iterator[Sequence[object]]:
    return _table(report.rows)


@rows.register
def _solution_rows(solution: Solution) -> Iterator[Sequence[object]]:
    marks = [cell.inputs[solution.name] == solution.solution for cell in solution.rows]
    for row, mark in zip(_table(solution.rows), ["solution", *marks], strict=True):
        yield (row[0], mark, *row[1:])


@rows.register
def _advice_rows(advice: Advice) -> Iterator[Sequence[object]]:
    return _table(advice.with_now)


@rows.register
def _project_advice_rows(advice: ProjectAdvice) -> Iterator[Sequence[object]]:
    cells = [(case.title, cell) for case in advice.cases for cell in case.with_now]
    return _table([cell for _, cell in cells], [title for title, _ in cells])
