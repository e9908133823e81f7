"""Results and forecasts, laid out as blocks. This loads no campaign code, for a plain roll."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gearwright.core.forecast import Forecast
from gearwright.core.result import Result, Step
from gearwright.core.wording import percent, spoken, timed
from gearwright.publish.blocks import Bar, Bars, Block, Heading, Line, Throw, Tone

MOST_STEPS = 120
_MOST_BARS = 24


def result_blocks(result: Result) -> Iterator[Block]:
    yield Heading(result.title)
    yield from explained(result)


def tone(result: Result) -> Tone:
    return "strong" if result.succeeded is None else "good" if result.succeeded else "bad"


def explained(result: Result) -> Iterator[Block]:
    steps, half = result.steps, MOST_STEPS // 2
    if len(steps) > MOST_STEPS:
        yield from _steps(steps[:half])
        yield Line(
            f"… {len(steps) - MOST_STEPS:,} more steps, which the JSON has in full …", "quiet"
        )
        steps = steps[-half:]
    yield from _steps(steps)
    yield from (section for section in result.sections if section.rows)
    if result.verdict:
        yield Line(result.verdict, tone(result))


def _steps(steps: Sequence[Step]) -> Iterator[Block]:
    for step in steps:
        mark = " (secret)" * step.secret
        label, text = (step.label, step.text + mark) if step.text else (step.label + mark, "")
        yield Throw(label, step.parts, step.dice, text) if step.label else Line(text)


def forecast_blocks(forecast: Forecast) -> Iterator[Block]:
    yield Heading(forecast.title, tags=("forecast",))
    yield from shown_odds(forecast)


def shown_odds(forecast: Forecast) -> Iterator[Block]:
    if len(forecast.odds) > 1 or forecast.unit is None:
        yield Bars("", outcome_bars(forecast))
    if forecast.unit and (curve := forecast.curve()):
        bars = [Bar(timed(time, forecast.unit), p, percent(p), "good") for time, p in curve]
        yield Bars("Success within", tuple(bars))
    yield from (section for section in forecast.sections if section.rows)
    yield Line(forecast.answer, "strong")
    yield from map(Line, forecast.besides)
    if forecast.duration:
        yield Line(f"On average {timed(forecast.duration.mean, forecast.duration.unit)}.")
    yield from map(Line, forecast.notes)


def outcome_bars(forecast: Forecast) -> tuple[Bar, ...]:
    """A bar for each outcome. Totals are scaled to the likeliest, and grouped if they are many."""
    odds = forecast.odds
    if not all(name.lstrip("-").isdecimal() for name in odds):
        return tuple(
            Bar(spoken(name), p, percent(p), _outcome_tone(name, forecast))
            for name, p in odds.items()
        )
    rows = _grouped({int(name): p for name, p in odds.items()})
    top = max(rows.values())
    return tuple(Bar(label, p / top, percent(p)) for label, p in rows.items())


def _outcome_tone(outcome: str, forecast: Forecast) -> Tone:
    return "" if not forecast.successes else "good" if outcome in forecast.successes else "bad"


def _grouped(odds: dict[int, float]) -> dict[str, float]:
    totals = sorted(odds)
    if len(totals) <= _MOST_BARS:
        return {str(total): odds[total] for total in totals}
    floor = max(odds.values()) / 200
    likely = [total for total in totals if odds[total] >= floor]
    low, high = likely[0], likely[-1]
    width = -(-(high - low + 1) // (_MOST_BARS - 2))
    last = (high - low) // width + 1
    rows = {}
    for group, run in groupby(totals, lambda total: max(-1, min(last, (total - low) // width))):
        own = list(run)
        label = str(own[0]) if len(own) == 1 else f"{own[0]} to {own[-1]}"
        if len(own) > 1 and group in (-1, last):
            label = f"{own[-1]} or less" if group < 0 else f"{own[0]} or more"
        rows[label] = sum(odds[total] for total in own)
    return rows
