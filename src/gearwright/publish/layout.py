"""The layout of any report, and that of a campaign's reports, as blocks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import singledispatch

from gearwright.campaign.events import heading
from gearwright.campaign.ledger import Ledger
from gearwright.campaign.reports import Card, Entry, Log, Status
from gearwright.campaign.requests import Requests
from gearwright.core.fields import InputField
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed, number, spoken
from gearwright.lab.handout import Handout
from gearwright.publish.blocks import Bar, Bars, Block, Heading, Line, Suggestion
from gearwright.publish.result_layout import explained, forecast_blocks, result_blocks, shown_odds
from gearwright.publish.result_layout import tone as tone
from gearwright.publish.stock_layout import ledger_blocks, spending_blocks, terms_blocks

_ORIGINS = {
    "generated": "dice generated",
    "seeded": "dice from a seed",
    "typed": "dice typed in",
    "mixed": "some dice typed in, some generated",
}


@singledispatch
def blocks(report: object) -> Iterator[Block]:
    """The layout of any report. A module with a new kind of report registers it here."""
    # Imported on use, so that a campaign's command does not pay for the lab.
    from gearwright.publish import lab_layout

    return lab_layout.blocks(report)


blocks.register(result_blocks)
blocks.register(forecast_blocks)


@blocks.register
def _entry(entry: Entry) -> Iterator[Block]:
    named = heading(entry.action, entry.by, None) if entry.action else entry.heading
    yield Heading(named, tags=tags(entry))
    yield from explained(entry)
    yield from (Line(effect, "effect") for effect in (*entry.effects, *given(entry)))
    yield from (Line(text, "quiet") for text in unseen(entry))
    yield from (Line(f"Note: {line}", "quiet") for line in entry.note.splitlines() if line)


def as_posted(entry: Entry) -> Entry:
    """Generated dice are the usual thing: only a seed or typed faces need saying."""
    return replace(entry, dice_origin=None) if entry.dice_origin == "generated" else entry


def given(entry: Entry) -> list[str]:
    return [f"Given by the player: {in_words(entry.given)}."] if entry.given else []


def unseen(entry: Entry) -> list[str]:
    said = f"This is secret, so the players' copy of {listed(entry.unseen)} does not show it."
    return [said] if entry.unseen else []


def players_copy(card: Card) -> Section:
    rows = [(label, theirs or "none", real or "none") for label, theirs, real in card.differences]
    return Section.of(
        "A secret makes the players' copy differ", rows, ("", "Players see", "Really")
    )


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
    yield from [players_copy(card)] if card.differences else []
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
        card.ending,
        "secret" if card.secret else "",
        "retired" if card.retired else "",
    ]
    return tuple(filter(None, remarks))


def when_done(card: Card) -> str:
    """A project's forecast in a few words."""
    if card.outcome:
        return f"{card.ending[:1].upper()}{card.ending[1:]}."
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
            every = Suggestion("status", "all")
            yield Line(f"And {counted(more, 'older one')}.", "quiet", suggestion=every)
    if status.waiting:
        yield Line(f"Players have {counted(status.waiting, 'request')} waiting.", "strong")
    if not any(status.things.values()):
        first = Suggestion("character add", value="NAME")
        yield Line("No characters yet.", "quiet", suggestion=first)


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
        earlier = Suggestion("log", "before", str(log.earlier))
        yield Line("There are earlier events.", "quiet", suggestion=earlier)
    for entry in log.events:
        yield from blocks(entry)
    if not log.events:
        yield Line("No events.", "quiet")
