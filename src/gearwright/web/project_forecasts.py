"""A project's forecast as its pages show it. The worker pool works it out."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from gearwright.campaign.reports import Card
from gearwright.core.errors import Busy, GearwrightError
from gearwright.core.forecast import Duration
from gearwright.core.result import Section
from gearwright.core.wording import percent, timed
from gearwright.hosting.worker_pool import WORKERS, begun
from gearwright.publish.blocks import Bars, Block, Line
from gearwright.publish.result_layout import outcome_bars

T = TypeVar("T")
_POINTS = 60


@dataclass(frozen=True)
class Case:
    """One row of a forecast. `chance` is that of success by the deadline."""

    label: str
    answer: str
    duration: Duration | None = None
    curve: tuple[tuple[float, float], ...] = ()
    chance: float = 0
    more: tuple[Block, ...] = ()


@dataclass(frozen=True)
class ForecastChart:
    cases: tuple[Case, ...]
    deadline: float
    unit: str
    # The chart's figures, as text.
    table: Section | None

    @property
    def charted(self) -> list[Case]:
        return [case for case in self.cases if case.curve]


def forecast_chart(card: Card) -> ForecastChart:
    """Without a deadline of the card's own, the first case's usual time is taken."""
    rows = replace(card, deadline=None).forecasts
    timings = [
        (row, f.timing, f) for row in rows if (f := row.forecast) and f.timing and f.duration
    ]
    usual = next((f.duration for *_, f in timings), None)
    deadline = card.deadline if card.deadline is not None else usual.median if usual else 0
    cases = []
    for row in rows:
        if (found := row.forecast) is None:
            cases.append(Case(row.label, row.answer))
            continue
        more: list[Block] = [*map(Line, found.besides)]
        more += [Bars("How it ends", outcome_bars(found))] * (len(found.odds) > 1)
        more += [*(one for one in found.sections if one.rows), *map(Line, found.notes)]
        chance = found.timing.succeeded_by(deadline) if found.timing else found.chance
        curve = tuple(found.curve(_POINTS))
        cases.append(Case(row.label, row.answer, found.duration, curve, chance, tuple(more)))
    if usual is None:
        return ForecastChart(tuple(cases), deadline, "", None)
    times = sorted({when for *_, f in timings for when, _ in f.curve(max(3, 20 // len(timings)))})
    table = Section.of(
        "",
        [
            (timed(when, usual.unit), *(percent(one.succeeded_by(when)) for _, one, _ in timings))
            for when in times
        ],
        ("Within", *(row.label or "Chance of success" for row, *_ in timings)),
    )
    return ForecastChart(tuple(cases), deadline, usual.unit, table)


@dataclass(frozen=True)
class Awaited(Generic[T]):
    """An answer, or why there is none. With neither, the work goes on and the page asks again."""

    answer: T | None = None
    refusal: str = ""

    @property
    def pending(self) -> bool:
        return self.answer is None and not self.refusal


def awaited(
    question: Callable[[Card], T], cards: Iterable[Card], seconds: float, *, priced: bool = False
) -> list[Awaited[T]]:
    """The answers for these cards that are ready within so many seconds in all.

    Only a `priced` question is told what there is to pay with, so a payment costs no other anew.
    """
    until = time.monotonic() + seconds
    found: list[Awaited[T]] = []
    for answer in [_begun(question, c if priced else replace(c, purse=None)) for c in cards]:
        try:
            found.append(Awaited(answer and answer(max(0, until - time.monotonic()))))
        except TimeoutError:
            found.append(Awaited())
        except GearwrightError as refusal:
            found.append(Awaited(refusal=refusal.in_words))
    return found


def warm_up() -> None:
    """Start the forecasting processes while the browser opens."""
    for number in range(WORKERS):
        begun(forecast_chart, Card(str(number), "project"))


def _begun(question: Callable[[Card], T], card: Card) -> Callable[..., T] | None:
    # Only the work that is left is sent, so that a reworded boon does not cost a new forecast.
    left = Card(card.name, card.kind, work_left=card.work_left, deadline=card.deadline)
    try:
        return begun(question, replace(left, purse=card.purse))
    except Busy:
        return None
