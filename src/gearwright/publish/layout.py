"""Results, forecasts and a campaign's reports, laid out as blocks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import singledispatch
from itertools import groupby

from gearwright.campaign.ledger import Ledger
from gearwright.campaign.reports import Card, Entry, Log, Status
from gearwright.campaign.requests import Requests
from gearwright.core.fields import InputField
from gearwright.core.forecast import Forecast
from gearwright.core.result import Result, Section, Step
from gearwright.core.wording import counted, number, percent, spoken, timed
from gearwright.lab.handout import Handout
from gearwright.publish.blocks import Bar, Bars, Block, Heading, Line, Throw, Tone
from gearwright.publish.stock_layout import ledger_blocks, spending_blocks, terms_blocks

MOST_STEPS = 120
_MOST_BARS = 24
_ORIGINS = {
    "generated": "dice generated",
    "seeded": "dice from a seed",
    "typed": "dice typed in",
    "mixed": "some dice typed in, some generated",
}


@singledispatch
def blocks(report: object) -> Iterator[Block]:
    """The layout of any report. A module with a new kind of report registers it here."""
    # Imported on use, so that a plain roll does not pay for the lab.
    from gearwright.publish import lab_layout

    return lab_layout.blocks(report)


@blocks.register
def _result(result: Result) -> Iterator[Block]:
    yield Heading(result.title)
    yield from _explained(result)


@blocks.register
def _entry(entry: Entry) -> Iterator[Block]:
    yield Heading(entry.heading, tags=tags(entry))
    yield from _explained(entry)
    yield from (Line(effect, "effect") for effect in (*entry.effects, *given(entry)))
    yield from (Line(f"Note: {line}", "quiet") for line in entry.note.splitlines() if line)


def given(entry: Entry) -> list[str]:
    return [f"Given by the player: {in_words(entry.given)}."] if entry.given else []


def label_of(name: str) -> str:
    return InputField(name).label


def in_words(inputs: Mapping[str, str]) -> str:
    return "; ".join(f"{label_of(name)} {text}" for name, text in inputs.items())


def tags(entry: Entry) -> tuple[str, ...]:
    corrects = f"{'undoes' if entry.kind == 'undo' else 'amends'} #{entry.corrects}"
    remarks = [
        f"#{entry.event}" if entry.event else "",
        f"players' #{entry.players_event}"
        if entry.players_event not in (None, entry.event)
        else "",
        corrects if entry.corrects else "",
        "" if entry.state == "stands" else entry.state,
        "secret" if entry.secret else "",
        _ORIGINS.get(entry.dice_origin or "", ""),
    ]
    return tuple(filter(None, remarks))


def tone(result: Result) -> Tone:
    return "strong" if result.succeeded is None else "good" if result.succeeded else "bad"


def _explained(result: Result) -> Iterator[Block]:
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
        text = f"{step.text} (secret)".strip() if step.secret else step.text
        yield Throw(step.label, step.parts, step.dice, text) if step.label else Line(text)


@blocks.register
def _forecast(forecast: Forecast) -> Iterator[Block]:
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


@blocks.register
def _card(card: Card) -> Iterator[Block]:
    yield Heading(card.name, tags=card_tags(card))
    if card.standing and card.target:
        share = min(1, card.standing.progress / card.target)
        yield Bars("", (Bar("Progress", share, card.fraction, "good"),))
    elif card.standing:
        yield Line(f"Progress {card.fraction}", "strong")
    if card.summary and (card.kind != "character" or not card.sections):
        yield Line(card.summary)
    yield from card.sections
    yield from terms_blocks(card)
    forecasts = card.forecasts
    if len(forecasts) == 1 and forecasts[0].forecast:
        yield Heading(forecasts[0].label or "From here", tags=("forecast",))
        yield from shown_odds(forecasts[0].forecast)
    elif forecasts:
        yield Section.of("From here", [filter(None, (row.label, row.answer)) for row in forecasts])
    yield from spending_blocks(card)


@blocks.register
def _ledger(ledger: Ledger) -> Iterator[Block]:
    return ledger_blocks(ledger, turn_title(ledger.turn, ledger.turn_name))


def card_tags(card: Card) -> tuple[str, ...]:
    remarks = [
        card.kind + (f" of {card.owner}" if card.owner else ""),
        spoken(card.outcome or "").lower(),
        "secret" if card.secret else "",
        "retired" if card.retired else "",
    ]
    return tuple(filter(None, remarks))


def when_done(card: Card) -> str:
    """A project's forecast in a few words."""
    if card.outcome:
        return f"{spoken(card.outcome)}."
    timed_rows = [row.forecast.duration for row in card.forecasts if row.forecast]
    if len(timed_rows) > 1 and (least := timed_rows[0]):
        return f"Usually {number(least.median)} or more {least.unit}, by what is still hidden."
    return card.forecasts[0].answer if card.forecasts else ""


def plural(kind: str) -> str:
    return spoken(kind[:-1] + "ces" if kind.endswith("ix") else kind + "s")


@blocks.register
def _status(status: Status) -> Iterator[Block]:
    rules = status.own_rules or status.system
    yield Heading(status.name, 1, (rules, turn_title(status.turn, status.turn_name)))
    for kind, cards in status.things.items():
        rows = [_row(card) for card in cards]
        owned = any(card.owner for card in cards)
        if rows:
            yield Section.of(plural(kind), [row if owned else (row[0], *row[2:]) for row in rows])
        if more := status.more.get(kind):
            yield Line(f"and {counted(more, 'older one')}, which 'status --all' lists", "quiet")
    if status.waiting:
        yield Line(f"Players have {counted(status.waiting, 'request')} waiting.", "strong")
    if not any(status.things.values()):
        yield Line("No characters yet. Add one with: gearwright character add NAME", "quiet")


def _row(card: Card) -> tuple[str, ...]:
    name = card.name + (" (secret)" if card.secret else "") + (" (retired)" if card.retired else "")
    rest = (card.fraction, when_done(card)) if card.standing else (card.summary,)
    return (name, card.owner or "", *rest)


def turn_title(turn: int, name: str) -> str:
    return name if not turn or name == f"Turn {turn}" else f"Turn {turn}: {name}"


@blocks.register
def _handout(rules: Handout) -> Iterator[Block]:
    yield Heading(rules.title, 1, ("rules in force",))
    if rules.tables:
        yield Line("A * marks a house change." if rules.changes else "As published.", "quiet")
    yield from rules.sections


@blocks.register
def _requests(found: Requests) -> Iterator[Block]:
    for one in found.requests:
        yield Heading(one.heading, tags=(f"request {one.number}",))
        yield from [Line(f"With {in_words(one.inputs)}.")] if one.inputs else []
        yield from (Line(f"Note: {line}", "quiet") for line in one.note.splitlines() if line)
        result = f" See event {one.result}." if one.result else ""
        yield Line(one.standing + result, "strong" if one.state == "waiting" else "quiet")
    if not found.requests:
        yield Line("No requests.", "quiet")


@blocks.register
def _log(log: Log) -> Iterator[Block]:
    if log.earlier:
        yield Line(f"For earlier events, add --before {log.earlier}.", "quiet")
    for entry in log.events:
        yield from blocks(entry)
    if not log.events:
        yield Line("No events.", "quiet")
