"""Reports as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch

from gearwright.campaign.ledger import Ledger
from gearwright.campaign.reports import Card, Entry, Log, Status
from gearwright.campaign.requests import Requests
from gearwright.campaign.series import Series
from gearwright.core.forecast import Forecast
from gearwright.core.result import Result
from gearwright.core.wording import plain
from gearwright.lab.handout import Handout
from gearwright.publish import layout
from gearwright.publish.blocks import Throw

Row = Sequence[object]
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


@singledispatch
def rows(report: object) -> Iterator[Row]:
    """A report as one table, header first. A module with a new kind of report registers it here."""
    # Imported on use, so that a plain roll does not pay for the lab.
    from gearwright.publish import lab_layout

    return lab_layout.rows(report)


def as_csv(report: object) -> str:
    return csv_text(rows(report))


def csv_text(table: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([guarded(cell) for cell in row] for row in table)
    return text.getvalue()


def guarded(cell: object) -> object:
    """Escape a cell, so that no spreadsheet takes it for a formula."""
    if not isinstance(cell, str):
        return cell
    text = "\n".join(map(plain, cell.splitlines()))
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@rows.register
def _ledger(ledger: Ledger) -> Iterator[Row]:
    yield ("name", "owner", "opening", "in", "out", "closing")
    yield from ((one.name, one.owner, *one.columns.values()) for one in ledger.stocks)


def _simple(figures: dict[str, object]) -> dict[str, object]:
    return {
        name: value for name, value in figures.items() if not isinstance(value, dict | list | tuple)
    }


@rows.register
def _result(result: Result) -> Iterator[Row]:
    cells = {"outcome": result.outcome, **_simple(dict(result.figures)), "verdict": result.verdict}
    cells["dice"] = " ".join(map(str, result.dice))
    yield from (list(cells), list(cells.values()))


@rows.register
def _forecast(forecast: Forecast) -> Iterator[Row]:
    yield ("figure", "value")
    yield from ((f"odds.{outcome}", chance) for outcome, chance in forecast.odds.items())
    data = forecast.to_json()
    yield from ((f"duration.{name}", value) for name, value in (data.get("duration") or {}).items())
    yield from [("within", forecast.within)] if forecast.within is not None else []
    yield from _simple(dict(forecast.figures)).items()


@rows.register
def _entry(entry: Entry) -> Iterator[Row]:
    return rows(Log((entry,)))


@rows.register
def _series(series: Series) -> Iterator[Row]:
    return rows(Log(series.rolls))


@rows.register
def _log(log: Log) -> Iterator[Row]:
    plainly = ("event", "turn", "kind", "by", "subject", "title", "outcome", "verdict")
    after = ("dice_origin", "note", "state", "corrects", "secret")
    yield (*plainly, "effects", "parts", "dice", *after)
    for entry in log.events:
        parts = [Throw("", step.parts, (), "").itemised for step in entry.steps if step.parts]
        yield (
            *(getattr(entry, name) for name in plainly),
            *(
                " ".join([*entry.effects, *layout.given(entry)]),
                "; ".join(parts),
                " ".join(map(str, entry.dice)),
            ),
            *(getattr(entry, name) for name in after),
        )


@rows.register
def _requests(found: Requests) -> Iterator[Row]:
    yield ("request", "by", "summary", "inputs", "note", "state", "standing")
    for one in found.requests:
        inputs = layout.in_words(one.inputs)
        yield (one.number, one.by, one.summary, inputs, one.note, one.state, one.standing)


@rows.register
def _handout(rules: Handout) -> Iterator[Row]:
    for section in rules.sections:
        yield (section.title, *section.columns)
        yield from (("", *row) for row in section.rows)


@rows.register
def _card(card: Card) -> Iterator[Row]:
    return _cards([card])


@rows.register
def _status(status: Status) -> Iterator[Row]:
    return _cards(card for cards in status.things.values() for card in cards)


def _cards(cards: Iterable[Card]) -> Iterator[Row]:
    columns = (
        "kind",
        "name",
        "owner",
        "summary",
        "progress",
        "target",
        "outcome",
        "secret",
        "retired",
    )
    yield columns
    yield from ([getattr(card, name) for name in columns] for card in cards)
