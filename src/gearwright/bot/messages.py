"""Reports as messages that fit Discord's limits."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from gearwright.campaign.reports import Card, Entry
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.publish import charts, discord, layout, markdown
from gearwright.publish.blocks import Block, Line

MOST_MESSAGES = 5


@dataclass(frozen=True)
class Button:
    label: str
    id: str
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"
    disabled: bool = False


@dataclass(frozen=True)
class Message:
    text: str
    buttons: tuple[Button, ...] = ()
    # The content of each attached file, by its name.
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    """What to send in answer. Events are not in it: the relay alone posts those."""

    # For the asker's eyes alone.
    private: tuple[Message, ...] = ()
    public: tuple[Message, ...] = ()
    # What the asker is shown if the channel cannot be told of what they did.
    logged: Message | None = None
    # Whether the buttons of the message that was pressed have done their job.
    spent: bool = False


def shortened(text: str, most: int) -> str:
    """Discord counts an emoji as two characters."""
    units = text.encode("utf-16-le", "replace")
    return (
        text
        if len(units) <= 2 * most
        else units[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"
    )


def said(*lines: str) -> tuple[Message, ...]:
    return fitted(map(Line, lines))


def refusal(error: GearwrightError) -> tuple[Message, ...]:
    return said(*(line for one in error.problems for line in one.in_words.splitlines()))


def fitted(blocks: Iterable[Block], most: int = MOST_MESSAGES) -> tuple[Message, ...]:
    """A few messages or, if it needs more, the first with the whole attached."""
    whole = list(blocks)
    texts = discord.messages(whole)
    if len(texts) <= most:
        return tuple(map(Message, texts))
    return (Message(texts[0], files=attached(whole)),)


def attached(blocks: Iterable[Block]) -> dict[str, bytes]:
    return {"in-full.md": markdown.render(blocks).encode()}


def of_entry(entry: Entry, buttons: Iterable[Button] = ()) -> Message:
    """One message, so that an event is posted whole or not at all."""
    entry = layout.as_posted(entry)
    (message,) = fitted(layout.blocks(entry), 1)
    if message.files:
        outcome = discord.messages(layout.blocks(replace(entry, steps=(), sections=())))
        message = replace(message, text=outcome[0])
    return replace(message, buttons=tuple(buttons))


def of_report(report: object, *, chart: bool) -> tuple[Message, ...]:
    """Laying out a project forecasts it, so this runs in a worker."""
    *others, last = fitted(layout.blocks(report))
    if chart and (not isinstance(report, Card) or report.work_left):
        # Not every answer has anything to draw.
        with suppress(BadInput):
            last = replace(last, files={**last.files, "chart.png": charts.chart(report)})
    return (*others, last)
