"""Chooses the figures to show for a set of cells, and words how two cells differ."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from gearwright.core.errors import BadInput
from gearwright.core.forecast import Forecast
from gearwright.core.wording import number, percent, spoken, timed
from gearwright.lab.cells import Cell

NOT_ALLOWED, INVALID, NEVER = "×", "–", "never"
# Rounding differs a little from batch to batch, and that is not a change.
_LEAST_POINTS = 0.05
_SAME = 1e-9


@dataclass(frozen=True)
class Measure:
    """One number of a cell. More is better of a chance, less of a time, and neither of a figure."""

    label: str
    kind: Literal["chance", "time", "figure", "words"]
    read: Callable[[Cell], float | None]

    def text(self, cell: Cell) -> str:
        if cell.refused:
            return INVALID if isinstance(cell.found, BadInput) else NOT_ALLOWED
        value = self.read(cell)
        if value is None:
            return {"time": NEVER, "words": cell.answer}.get(self.kind, "")
        return percent(value) if self.kind == "chance" else brief(value)

    def shift(self, before: Cell, after: Cell) -> str:
        """Such as "(+2.5)", in points if it is a chance. Empty if there is no change to give."""
        was, now = self.read(before), self.read(after)
        if was is None or now is None or same(was, now):
            return ""
        size = abs(now - was) * (100 if self.kind == "chance" else 1)
        amount = f"{size:.1f}" if size < 100 else brief(size)
        return f"({'+' if now > was else '−'}{amount})" if size >= 0.05 else ""

    def varies(self, cells: Sequence[Cell]) -> bool:
        values = [self.read(cell) for cell in cells if not cell.refused]
        return not all(same(value, values[0]) for value in values)

    def shades(self, cells: Sequence[Cell]) -> list[float | None]:
        """Each cell from 0 to 1. All but chances go by rank, or one huge time would flatten all."""
        values = [self.read(cell) for cell in cells]
        if self.kind == "chance":
            return values
        rounded = [None if value is None else float(f"{value:.9g}") for value in values]
        order = sorted({v for v in rounded if v is not None}, reverse=self.kind == "time")
        ranks = {value: n / max(1, len(order) - 1) for n, value in enumerate(order)}
        return [None if value is None else ranks[value] for value in rounded]


def brief(value: float) -> str:
    """A number to about three significant digits, which is all that a table has room for."""
    if abs(value) >= 1e9:
        return f"{value:.1e}"
    if abs(value) < 1:
        return f"{value:.2g}"
    return number(round(value, 0 if abs(value) >= 100 else 1))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _figure(name: str) -> Measure:
    def read(cell: Cell) -> float | None:
        value = cell.figures.get(name)
        return value if is_number(value) else None

    return Measure(spoken(name), "figure", read)


def _time(label: str, name: str) -> Measure:
    return Measure(label, "time", lambda cell: getattr(cell.duration, name, None))


def _forecasts(cells: Sequence[Cell]) -> list[Forecast]:
    return [cell.forecast for cell in cells if cell.forecast]


def headline_measures(cells: Sequence[Cell]) -> list[Measure]:
    """The figures that a grid shows, most informative first."""
    forecasts = _forecasts(cells)
    if not forecasts or not (forecasts[0].successes or forecasts[0].unit):
        figures = figure_measures(cells)
        varying = [m for m in figures if m.varies(cells)]
        if not varying and (
            not figures or len({cell.answer for cell in cells if not cell.refused}) > 1
        ):
            return [Measure("Answer", "words", lambda cell: None)]
        return (varying or figures)[: 1 if forecasts else 3]
    unit, deadline = forecasts[0].unit, forecasts[0].deadline
    if unit and deadline is not None:
        return [Measure(f"Success within {timed(deadline, unit)}", "chance", lambda c: c.chance)]
    chance = Measure("Chance of success", "chance", lambda cell: cell.chance)
    if unit is None:
        return [chance]
    time = _time(f"Average {unit}", "mean")
    may_fail = any(f.successes and 0 < f.chance < 1 - _SAME for f in forecasts)
    return [chance, time] if may_fail else [time]


def all_measures(cells: Sequence[Cell]) -> list[Measure]:
    """The figures that a list of cells shows, most informative first."""
    measures, forecasts = headline_measures(cells), _forecasts(cells)
    if not forecasts or measures[0].kind == "figure":
        measures += figure_measures(cells)
    elif unit := forecasts[0].unit:
        measures += [_time(f"Average {unit}", "mean"), _time("Usually", "median")]
        measures.append(_time("9 in 10 within", "p90"))
    return list({measure.label: measure for measure in measures}.values())


def figure_measures(cells: Sequence[Cell]) -> list[Measure]:
    names = (name for cell in cells for name, value in cell.figures.items() if is_number(value))
    return [_figure(name) for name in dict.fromkeys(names)]


def outcome_measures(cells: Sequence[Cell]) -> list[Measure]:
    """The chance of each named outcome. The totals of a free roll are too many."""
    fullest = sorted((f.odds for f in _forecasts(cells) if f.successes), key=len, reverse=True)

    def chance_of(name: str) -> Measure:
        return Measure(
            spoken(name), "chance", lambda c: c.odds.get(name, 0.0) if c.forecast else None
        )

    return [chance_of(name) for name in dict.fromkeys(name for odds in fullest for name in odds)]


def same(first: Any, second: Any) -> bool:
    if is_number(first) and is_number(second):
        return math.isclose(first, second, rel_tol=_SAME, abs_tol=1e-15)
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return all(same(first.get(name, 0), second.get(name, 0)) for name in {*first, *second})
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(same, first, second))
    return bool(first == second)


def points(change: float) -> str:
    size = abs(change) * 100
    if size < _LEAST_POINTS:
        return f"{'up' if change > 0 else 'down'} by under 0.1 points"
    return f"{'+' if change > 0 else '−'}{size:.1f} points"


def difference(before: Cell, after: Cell, *, figures: bool = True) -> str:
    """What changes from one cell to another, in a few words. Empty if nothing does."""
    if after.refused or before.refused:
        if after.refused == before.refused:
            return ""
        return f"refused: {after.refused}" if after.refused else "allowed"
    changes = [*_in_success(before, after)] or [*_in_outcomes(before, after)]
    return ", ".join(changes or (_in_figures(before, after) if figures else ()))


def _in_success(before: Cell, after: Cell) -> Iterator[str]:
    was, now = before.duration, after.duration
    if bool(was) != bool(now):
        yield f"ends, in {brief(now.mean)} {now.unit} on average" if now else "may never end"
    if before.chance is not None and after.chance is not None:
        # "Ends" already says that work which could never succeed now always does.
        by_deadline = after.within is not None
        said = (
            bool(was) != bool(now) and not by_deadline and {before.chance, after.chance} == {0, 1}
        )
        # Beside a change of time, a change of chance that is too small to show is only noise.
        retimed = was and now and not same(was.mean, now.mean)
        slight = retimed and abs(after.chance - before.chance) * 100 < _LEAST_POINTS
        if not (said or slight or same(before.chance, after.chance)):
            yield f"success {points(after.chance - before.chance)}"
    if was and now and not same(was.mean, now.mean):
        saved = was.mean - now.mean
        amount = brief(abs(saved)) if abs(saved) >= 0.01 else "<0.01"
        unit = now.unit.removesuffix("s") if amount == "1" else now.unit
        yield f"{amount} {unit} {'sooner' if saved > 0 else 'later'}"


def _in_outcomes(before: Cell, after: Cell) -> Iterator[str]:
    if not same(before.odds, after.odds):
        shifts = {n: after.odds.get(n, 0) - before.odds.get(n, 0) for n in before.odds}
        shifts |= {n: chance for n, chance in after.odds.items() if n not in shifts}
        gainer = max(shifts, key=shifts.__getitem__)
        yield f"{spoken(gainer).lower()} {points(shifts[gainer])}"


def _in_figures(before: Cell, after: Cell) -> Iterator[str]:
    for name, now in after.figures.items():
        was, words = before.figures.get(name), spoken(name).lower()
        if is_number(was) and is_number(now) and not same(was, now):
            yield f"{words} {number(was)} → {number(now)}"  # type: ignore[arg-type]
        elif not same(was, now):
            yield f"different {words}"
