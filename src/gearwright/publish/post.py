"""A turn's post: what happened, and where it left the projects and the sheets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from gearwright.campaign.ledger import Ledger
from gearwright.campaign.reports import Card, Entry, Log, cards_json
from gearwright.core.record import PROJECT
from gearwright.core.result import Section
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line

_ROLLS = ("roll", "work", "command")
_HOUSEKEEPING = ("new", "add", "set", "rename", "retire", "restore", "hand")


@dataclass(frozen=True)
class Post:
    """One turn as players know it. `cards` stand as they did at its end."""

    campaign: str
    turn: int
    turn_name: str
    events: tuple[Entry, ...]
    cards: tuple[Card, ...]
    ledger: Ledger

    @property
    def title(self) -> str:
        return layout.turn_title(self.turn, self.turn_name)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.campaign,
            "turn": self.turn,
            "turn_name": self.turn_name,
            "events": [entry.to_json() for entry in self.events],
            "stocks": [one.to_json() for one in self.ledger.stocks],
            **cards_json(self.cards),
        }


@layout.blocks.register
def _post(post: Post) -> Iterator[Block]:
    yield Heading(f"{post.campaign} · {post.title}", 1)
    yield from results(replace(post, events=tuple(_without_housekeeping(post.events))))
    if post.ledger.stocks:
        yield Heading("Ledger")
        yield post.ledger.section()
    yield from (b for card in post.cards if card.kind == PROJECT for b in layout.blocks(card))
    if sheets := [card for card in post.cards if card.kind != PROJECT]:
        yield Heading("Sheets", 1)
        yield from (block for card in sheets for block in layout.blocks(card))


def _without_housekeeping(events: tuple[Entry, ...]) -> Iterator[Entry]:
    """The sheets and the ledger show what it came to. With a note, it was meant to be read."""
    left_out = {e.event for e in events if e.kind in _HOUSEKEEPING and not e.note}
    return (e for e in events if e.event not in left_out and e.corrects not in left_out)


def results(post: Post) -> Iterator[Block]:
    """The turn's events. One that was undone in the same turn is named by its undo alone.

    A request is left out: what came of it is an event of its own.
    """
    undone = {entry.corrects for entry in post.events if entry.kind == "undo"}
    shown, title, storys_title = False, "", ""
    story: tuple[str, ...] = ()
    for entry in post.events:
        # If the roll that holds a plan's story was undone, the plan's next roll has it.
        if entry.story or entry.kind not in _ROLLS or entry.plan_title != storys_title:
            story, storys_title = entry.story, entry.plan_title
        if entry.event in undone or entry.kind == "request":
            continue
        if entry.kind == "turn":
            yield from (Line(line, "quiet") for line in entry.note.splitlines() if line)
            continue
        shown = True
        if story or entry.plan_title not in ("", title):
            yield Heading(entry.plan_title or "The plan")
            yield from [Section.of("", [(line,) for line in story])] if story else []
            title, story = entry.plan_title, ()
        yield from layout.blocks(layout.as_posted(entry))
    if not shown:
        yield Line("Nothing has happened in this turn.", "quiet")


@tabular.rows.register
def _rows(post: Post) -> Iterator[tabular.Row]:
    return tabular.rows(Log(post.events))
