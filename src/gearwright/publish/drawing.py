"""Draws each kind of report with Matplotlib. `charts` imports this on first use."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from functools import singledispatch
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)

from gearwright.campaign.reports import Card
from gearwright.core.errors import BadInput
from gearwright.core.forecast import Forecast
from gearwright.core.wording import percent, plain, spoken
from gearwright.lab.advising import Advice, ProjectAdvice
from gearwright.lab.axes import Axis, shown
from gearwright.lab.cells import Cell
from gearwright.lab.comparing import Comparison, Variant
from gearwright.lab.measures import INVALID, NOT_ALLOWED, Measure, brief, headline_measures
from gearwright.lab.project_strategy import ProjectStrategy
from gearwright.lab.solving import Solution
from gearwright.lab.strategies import Strategy
from gearwright.lab.sweeping import Sweep
from gearwright.publish.policy_drawing import draw_policy
from gearwright.publish.result_layout import outcome_bars

MOST_PANELS = 24
_MOST_LABELLED = 40
_MOST_WRITTEN = 1_500
_WIDTH = 8.0
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_BLUE, _RED, _GREEN, _GREY, _INK = *_COLOURS[:3], "#8a8f98", "#22262b"
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": _INK,
    "font.size": 10,
    "svg.hashsalt": "gearwright",
    "savefig.facecolor": "white",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
    "axes.axisbelow": True,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "grid.color": "#e4e6ea",
    "legend.frameon": False,
}


def _short(text: str, most: int = 40) -> str:
    return plain(text) if len(text) <= most else plain(text[: most - 1]) + "…"


def _page(
    title: str, caption: str, panels: int, height: float, across: int = 1, width: float = _WIDTH
) -> tuple[Figure, list[Axes]]:
    """A figure with a title, a caption under it, and `panels` plots that are each `height` high."""
    if panels > MOST_PANELS:
        raise BadInput(
            f"This chart has {panels:,} panels, past the limit of {MOST_PANELS}. Sweep less."
        )
    lines = textwrap.wrap(plain(caption), int(width * 12), max_lines=3, placeholder=" …")
    down, head = -(-panels // across), 0.5 + 0.2 * len(lines)
    tall = head + down * height
    figure = Figure(figsize=(width, tall))
    figure.set_layout_engine(
        "constrained", rect=(0.01, 0.05 / tall, 0.98, 1 - (head + 0.05) / tall)
    )
    left = 0.15 / width
    figure.text(left, 1 - 0.14 / tall, _short(title, 60), size=14, weight="bold", va="top")
    figure.text(left, 1 - 0.44 / tall, "\n".join(lines), color="#555b64", va="top")
    return figure, [figure.add_subplot(down, across, n + 1) for n in range(panels)]


def _caption(given: str, cells: Sequence[Cell] = (), answer: str = "") -> str:
    refusals = {isinstance(cell.found, BadInput) for cell in cells if cell.refused}
    remarks = [answer, f"With {given}." if given else ""]
    remarks += [f"Cells marked {NOT_ALLOWED} are against the rules."] * (False in refusals)
    remarks += [f"Cells marked {INVALID} are impossible."] * (True in refusals)
    return " ".join(filter(None, remarks))


def _bars(plot: Axes, bars: Sequence[tuple[str, float | None, str, str]]) -> None:
    """Each bar has a label, a length, a text and a colour."""
    labels, lengths, texts, colours = zip(*bars, strict=True)
    drawn = plot.barh(range(len(bars)), [n or 0 for n in lengths], 0.7, color=colours)
    plot.bar_label(drawn, texts, padding=4)
    plot.set_yticks(range(len(bars)), map(_short, labels))
    plot.set(ylim=(len(bars) - 0.4, -0.6), xticks=[])
    plot.margins(x=0.12)
    if not any(lengths):
        plot.set_xlim(0, 1)
    plot.tick_params(length=0)
    plot.spines["bottom"].set_visible(False)


def _bars_high(count: int) -> float:
    return 0.6 + 0.3 * count


def _chance_scale(plot: Axes) -> None:
    plot.set_ylim(0, 1.03)
    plot.yaxis.set_major_formatter(PercentFormatter(1))


def _curves(plot: Axes, forecasts: Mapping[str, Forecast]) -> None:
    """The chance of success by each time."""
    curves = {label: forecast.curve(120) for label, forecast in forecasts.items()}
    end = max(curve[-1][0] for curve in curves.values() if curve) * 1.05
    # Dashes let a curve show through another that lies on it.
    pens = zip(cycle(_COLOURS), cycle(["-", "--", ":", "-."]))
    for (label, forecast), (colour, dashes) in zip(forecasts.items(), pens, strict=False):
        times = sorted({0, *(time for time, _ in curves[label]), *np.linspace(0, end, 40)})
        timing = forecast.timing
        chances = [timing.succeeded_by(time) if timing else 0 for time in times]
        label += "" if forecast.duration else " (may never end)"
        plot.step(
            times, chances, where="post", c=colour, ls=dashes, lw=2, label=f" {_short(label)}"
        )
        if len(forecasts) == 1:
            plot.fill_between(times, chances, step="post", color=colour, alpha=0.15, lw=0)
    first = next(iter(forecasts.values()))
    if first.deadline is not None and first.deadline <= end:
        plot.axvline(first.deadline, color=_GREY, ls="--", lw=1)
    _chance_scale(plot)
    plot.xaxis.set_major_locator(MaxNLocator(integer=True))
    plot.xaxis.set_major_formatter(FuncFormatter(lambda time, _: brief(time)))
    plot.set(xlim=(0, end or 1), xlabel=spoken(first.unit or ""), title="Chance of success by then")
    plot.grid()
    if len(forecasts) > 1:
        plot.legend(loc="upper left", bbox_to_anchor=(1, 1))


@singledispatch
def drawn(report: object) -> Figure:
    raise BadInput("Only a forecast or an answer of the lab has a chart.")


@drawn.register
def _forecast(forecast: Forecast, title: str = "") -> Figure:
    bars, timed = outcome_bars(forecast), bool(forecast.curve())
    listed = len(bars) > 1 or not timed
    height = max(3.4 * timed, _bars_high(len(bars)))
    figure, plots = _page(
        title or forecast.title, forecast.answer, timed + listed, height, timed + listed
    )
    if timed:
        _curves(plots[0], {"": forecast})
    if listed:
        colours = {"good": _GREEN, "bad": _RED}
        _bars(plots[-1], [(b.label, b.share, b.text, colours.get(b.tone, _BLUE)) for b in bars])
    return figure


@drawn.register
def _card(card: Card) -> Figure:
    forecasts = {row.label: row.forecast for row in card.forecasts if row.forecast}
    if not forecasts:
        why = [row.answer for row in card.forecasts] or ["Only a project in progress has one."]
        raise BadInput(" ".join([f"{card.name} has no forecast to draw.", *why]))
    first = next(iter(forecasts.values()))
    if len(card.forecasts) == 1 or not any(forecast.duration for forecast in forecasts.values()):
        return _forecast(first, card.name)
    notes = [f"{row.label}: {row.note}" for row in card.forecasts if not row.forecast]
    figure, (plot,) = _page(card.name, " ".join([f"Progress {card.fraction}.", *notes]), 1, 3.6)
    _curves(plot, forecasts)
    if len(forecasts) == 1:
        plot.legend(loc="upper left")
    return figure


def _measures(cells: Sequence[Cell]) -> list[Measure]:
    measures = headline_measures(cells)
    if measures[0].kind == "words":
        raise BadInput("These answers are words, so there is nothing to draw. Leave out the chart.")
    return measures


@drawn.register
def _sweep(sweep: Sweep) -> Figure:
    measures, axes = _measures(sweep.rows), sweep.axes
    numbers = [all(type(value) is int for value in axis.values) for axis in axes]
    caption = _caption(sweep.given, sweep.rows)
    if len(axes) == 1 and not numbers[0] and len(sweep.rows) <= _MOST_LABELLED:
        cells = [Variant(c.inputs, c.found, shown(c.inputs[axes[0].name])) for c in sweep.rows]
        return _variants(sweep.title, caption, {"": cells})
    few_words = len(axes) == 2 and not numbers[1] and len(axes[1].values) <= len(_COLOURS)
    if numbers[0] and (len(axes) == 1 or few_words):
        figure, plots = _page(
            sweep.title, caption, len(measures), 3.8 if len(measures) == 1 else 2.8
        )
        for plot, measure in zip(plots, measures, strict=True):
            _lines(plot, sweep, measure)
        return figure
    return _heat_maps(sweep, measures, caption)


def _lines(plot: Axes, sweep: Sweep, measure: Measure) -> None:
    along = sweep.axes[0]
    labels = [shown(value) for value in sweep.axes[1].values] if len(sweep.axes) > 1 else [""]
    few = len(along.values) <= _MOST_LABELLED
    for n, (label, colour) in enumerate(zip(labels, _COLOURS, strict=False)):
        line = zip(along.values, sweep.rows[n :: len(labels)], strict=True)
        places, cells = zip(*sorted(line, key=lambda point: point[0]), strict=True)
        values = np.array([measure.read(cell) for cell in cells], dtype=float)
        marker = "osD^vP*X"[n] if few else ""
        plot.plot(
            places, values, color=colour, lw=2, marker=marker, ms=5, label=f" {_short(label)}"
        )
        for place, cell in zip(places, cells, strict=True):
            if few and measure.read(cell) is None:
                up = (place, 0.03 + 0.13 * n)
                along_foot = plot.get_xaxis_transform()
                plot.text(
                    *up,
                    measure.text(cell),
                    color=colour,
                    ha="center",
                    rotation=90,
                    transform=along_foot,
                )
    known = [value for cell in sweep.rows if (value := measure.read(cell)) is not None]
    if measure.kind == "chance":
        _chance_scale(plot)
    else:
        if measure.kind == "time" and known and max(known) > 30 * min(known) > 0:
            plot.set_yscale("log")
            wide = max(known) > 1000 * min(known)
            plot.yaxis.set_major_locator(LogLocator(subs=(1,) if wide else (1, 2, 5)))
            plot.yaxis.set_minor_formatter(NullFormatter())
        elif min(known, default=0) >= 0:
            plot.set_ylim(0, 1.06 * max(known, default=0) or 1)
        plot.yaxis.set_major_formatter(FuncFormatter(lambda value, _: brief(value)))
    plot.xaxis.set_major_locator(MaxNLocator(16, integer=True, steps=[1, 2, 5, 10]))
    low, high = min(along.values), max(along.values)
    margin = max(0.5, (high - low) / 40)
    plot.set(xlim=(low - margin, high + margin), xlabel=along.label, title=measure.label)
    plot.grid()
    if len(labels) > 1:
        plot.legend(title=sweep.axes[1].label, loc="upper left", bbox_to_anchor=(1, 1))


def _heat_maps(sweep: Sweep, measures: Sequence[Measure], caption: str) -> Figure:
    down, across = (*sweep.axes, Axis("", ("",), ()))[:2]
    panels = [(measure, *panel) for measure in measures for panel in sweep.panels()]
    tall, wide = len(down.values), len(across.values)
    written = tall <= _MOST_LABELLED and wide <= 20 and len(panels) * tall * wide <= _MOST_WRITTEN
    width = 1.2 + 0.62 * wide if written else 5.0
    abreast = max(1, min(len(panels), 3, int(15.5 // width)))
    height = 1.1 + (0.27 * tall if written else 4)
    page_width = max(_WIDTH, abreast * width)
    if not written:
        gaps = any(measure.read(cell) is None for measure in measures for cell in sweep.rows)
        caption = _caption(sweep.given) + " Grey cells are refused or never end." * gaps
    figure, plots = _page(sweep.title, caption, len(panels), height, abreast, page_width)
    shades = {m.label: np.array(m.shades(sweep.rows), dtype=float) for m in measures}
    colours = colormaps["YlGnBu"].with_extremes(bad="#eceef1")
    for plot, (measure, where, grid) in zip(plots, panels, strict=True):
        shade = shades[measure.label][np.array(grid)]
        mesh = plot.pcolormesh(shade, cmap=colours, vmin=0, vmax=1.15, rasterized=not written)
        if written:
            mesh.set(edgecolor="white", linewidth=1)
            for (row, column), n in np.ndenumerate(grid):
                ink = "white" if shade[row, column] > 0.7 else _INK
                text = measure.text(sweep.rows[n])
                style: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}
                plot.text(column + 0.5, row + 0.5, text, color=ink, size=9, **style)
        else:
            _key(figure.colorbar(mesh, ax=plot), measure, sweep.rows, shades[measure.label])
        for axis, ruler, most in ((across, plot.xaxis, 20), (down, plot.yaxis, _MOST_LABELLED)):
            every = 1 if written else math.ceil(2.5 * len(axis.values) / most)
            labels = [_short(shown(value), 22) for value in axis.values[::every]]
            ruler.set_ticks(np.arange(0, len(axis.values), every) + 0.5, labels)
            ruler.set_label_text(axis.label)
        if wide > 3 and max(len(shown(value)) for value in across.values) > 7:
            plot.tick_params(axis="x", labelrotation=30)
        plot.set(ylim=(tall, 0), title=_short(", ".join(filter(None, [measure.label, where])), 70))
        plot.tick_params(length=0)
        plot.spines[:].set_visible(False)
    return figure


def _key(key: Any, measure: Measure, cells: Sequence[Cell], shades: Any) -> None:
    """Label a colour bar with the values of real cells, since a shade's scale may be a log."""
    known = np.flatnonzero(~np.isnan(shades))
    marks = np.linspace(0, 1, 5) if len(known) else ()
    nearest = {int(known[np.abs(shades[known] - mark).argmin()]) for mark in marks}
    key.set_ticks([shades[n] for n in nearest], labels=[measure.text(cells[n]) for n in nearest])
    key.ax.set_ylim(0, 1)


def _variants(title: str, caption: str, cases: Mapping[str, Sequence[Variant]]) -> Figure:
    """Bars for each case and each figure that differs. The work as it stands is grey."""
    measures = _measures([cell for cells in cases.values() for cell in cells])
    height = _bars_high(max(map(len, cases.values())))
    figure, plots = _page(title, caption, len(cases) * len(measures), height)
    panels = [(case, cells, measure) for case, cells in cases.items() for measure in measures]
    for plot, (case, cells, measure) in zip(plots, panels, strict=True):
        changed = any(cell.change for cell in cells)
        colours = [_GREY if changed and not cell.change else _BLUE for cell in cells]
        shades = zip(cells, colours, strict=True)
        _bars(plot, [(c.label, measure.read(c), measure.text(c), ink) for c, ink in shades])
        plot.set_title(": ".join(filter(None, [_short(case), measure.label])))
    return figure


@drawn.register
def _comparison(comparison: Comparison) -> Figure:
    cells, caption = comparison.rows, _caption(comparison.given, comparison.rows)
    forecasts = {cell.label: cell.forecast for cell in cells if cell.forecast}
    if len(forecasts) < len(cells) or not any(cell.duration for cell in cells):
        return _variants(comparison.title, caption, {"": cells})
    figure, (plot,) = _page(comparison.title, caption, 1, 3.8)
    _curves(plot, forecasts)
    return figure


@drawn.register
def _solution(solution: Solution) -> Figure:
    cells = solution.rows
    caption = _caption(solution.given, cells, solution.answer)
    figure, (plot,) = _page(solution.title, caption, 1, _bars_high(len(cells) + 1))
    measure = Measure("", "chance", lambda cell: cell.chance)
    bars = []
    for cell in cells:
        value = cell.inputs[solution.name]
        colour = _GREEN if value == solution.solution else _GREY
        bars.append((f"{solution.label} {value}", cell.chance, measure.text(cell), colour))
    _bars(plot, bars)
    plot.axvline(solution.wanted, color=_RED, ls="--", lw=1, zorder=0)
    plot.set_xticks([solution.wanted], [f"Wanted: {percent(solution.wanted)}"])
    plot.set_xlim(0, 1.12)
    return figure


@drawn.register
def _advice(advice: Advice) -> Figure:
    return _variants(advice.title, advice.answer, {"": advice.with_now})


@drawn.register
def _project_advice(advice: ProjectAdvice) -> Figure:
    if not advice.cases:
        raise BadInput(" ".join([f"{advice.title} has no advice to draw.", *advice.notes]))
    return _variants(advice.title, advice.answer, {c.title: c.with_now for c in advice.cases})


@drawn.register
def _strategy(found: Strategy | ProjectStrategy) -> Figure:
    cases = found.cases if isinstance(found, ProjectStrategy) else [found]
    pictures = [(case.title, case.picture) for case in cases if case.picture]
    if not pictures:
        raise BadInput(f"{found.title} has no choices to draw. {found.answer}")
    height = 1.3 + min(2.4, 0.35 * max(len(picture.rows) for _, picture in pictures))
    figure, plots = _page(found.title, found.answer, len(pictures), height)
    for plot, (case, picture) in zip(plots, pictures, strict=True):
        draw_policy(plot, picture, case if len(cases) > 1 else "", _COLOURS)
    return figure
