"""The next vote: all that could be rolled, as lines to tick. It reads the players' view alone."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from gearwright.campaign.bills import Bill
from gearwright.campaign.choices import open_project
from gearwright.campaign.ledger import Balance, Ledger, held_now
from gearwright.campaign.preparing import prepare
from gearwright.campaign.pricing import acting
from gearwright.campaign.reports import Card
from gearwright.campaign.saved import ACTION, SavedAction
from gearwright.campaign.view import View, card_of
from gearwright.core.action import WorkLeft
from gearwright.core.amounts import so_much
from gearwright.core.draft import Draft
from gearwright.core.errors import GearwrightError
from gearwright.core.record import PROJECT, Thing
from gearwright.core.wording import listed
from gearwright.lab.project_strategy import OpenProject, project_strategy
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Box, Heading, Line
from gearwright.votes.figures import NOT_YET, TITLE, TO_SPEND


@dataclass(frozen=True)
class BallotLine:
    """A project or a saved action. `bill` is that of one roll."""

    name: str
    kind: str
    owner: str | None
    progress: str
    bill: Bill
    odds: str
    # The first move of its strategy, if it has choices.
    best: str = ""

    @property
    def remarks(self) -> list[str]:
        whose = f"{self.kind} of {self.owner}" if self.owner else self.kind
        said = [whose, self.progress, *bill_remarks(self.bill, self.kind)]
        said += [NOT_YET * (not self.bill.payable), self.odds and f"odds: {self.odds}"]
        said += [self.best and f"best: {self.best}"]
        return [as_remark(remark) for remark in said if remark]

    @property
    def text(self) -> str:
        # A bracket after the box would be read as a task.
        name = f"“{self.name}”" if self.name.startswith("[") else self.name
        return f"{name} ({'; '.join(self.remarks)})"

    def to_json(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("name", "kind", "owner", "progress", "odds")}
        return own | {
            "best": self.best,
            "bill": self.bill.to_json(),
            "text": f"{Box.EMPTY} {self.text}",
        }


@dataclass(frozen=True)
class Ballot:
    campaign: str
    lines: tuple[BallotLine, ...]
    stock: Ledger

    @property
    def title(self) -> str:
        return layout.turn_title(self.stock.turn, self.stock.turn_name)

    def to_json(self) -> dict[str, Any]:
        lines = [line.to_json() for line in self.lines]
        return {"name": self.campaign, "lines": lines, **self.stock.to_json()}


def bill_remarks(bill: Bill, kind: str) -> list[str]:
    each = " a roll" if kind == PROJECT else ""
    needs = listed(need.name for need in bill.needs)
    said = (bill.price and f"costs {bill.price}{each}", bill.gains and f"yields {bill.gains}")
    return [remark for remark in (*said, needs and f"needs {needs}") if remark]


def as_remark(text: str) -> str:
    """Without the signs that end a remark."""
    return re.sub(r"[()\[\]]", "", text.replace(";", ","))


def open_to_vote(players: View) -> tuple[str, list[Card], Ledger]:
    """What `ballot` is made from. Nothing is forecast yet."""
    with players.reading() as draft:
        things = players.world.select(
            "kind IN (?, ?) AND retired = 0 AND finished = 0 ORDER BY kind DESC, born, id",
            PROJECT,
            ACTION,
        )
        idle = (t for t in things if not ((owner := draft.peek(t.owner)) and owner.retired))
        cards = [_card(thing, draft) for thing in idle]
        settings = players.world.settings.record
        stock = Ledger(settings.turn, settings.turn_name, tuple(held_now(players)))
    return players.name, cards, stock


def _card(thing: Thing[Any], draft: Draft) -> Card:
    card, record = card_of(thing, draft, 0), thing.record
    if isinstance(record, SavedAction) and record.shown and record.rolls(draft.system):
        with suppress(GearwrightError):
            own = acting(draft, thing)
            rule = prepare(own, draft.system, record.rule, record.typed(own)).rule
            return replace(card, work_left=(WorkLeft(rule=rule),), purse=None)
    return card


def with_choices(players: View, cards: Sequence[Card]) -> list[OpenProject]:
    """The projects among these for which a strategy has something to choose."""
    projects = (open_project(players, c.name) for c in cards if c.kind == PROJECT and c.work_left)
    return [project for project in projects if project.has_choices]


def ballot(
    campaign: str, cards: Sequence[Card], stock: Ledger, projects: Sequence[OpenProject] = ()
) -> Ballot:
    best = {(one.name, PROJECT): project_strategy(one).briefly for one in projects}
    lines = (
        BallotLine(
            c.name, c.kind, c.owner, c.fraction, c.bill, _odds(c), best.get((c.name, c.kind), "")
        )
        for c in cards
    )
    return Ballot(campaign, tuple(lines), stock)


def _odds(card: Card) -> str:
    if not any(row.forecast for row in card.forecasts):
        return ""
    sentences = layout.when_done(card).removesuffix(".").split(". ")
    return ", ".join(one[:1].lower() + one[1:] for one in sentences)


def _held(one: Balance) -> str:
    amount = so_much(one.amount, one.name)
    renewal = f" ({one.stock.renewal} each turn)" if one.stock.renewal else ""
    return (f"{one.owner} has {amount}" if one.owner else amount) + renewal


@layout.blocks.register
def _ballot(vote: Ballot) -> Iterator[Block]:
    yield Heading(f"{TITLE} {vote.campaign} · {vote.title}", 1)
    yield from (Box(line.text) for line in vote.lines)
    if not vote.lines:
        yield Line("Players know of no open project and no saved action to vote for.", "quiet")
    if vote.stock.stocks:
        yield Box(f"{TO_SPEND} {'; '.join(map(_held, vote.stock.stocks))}.", boxed=False)


@tabular.rows.register
def _rows(vote: Ballot) -> Iterator[tabular.Row]:
    yield ("name", "kind", "owner", "progress", "cost", "needs", "odds", "best")
    for line in vote.lines:
        needs = listed(need.name for need in line.bill.needs)
        owner = line.owner or ""
        yield (
            line.name,
            line.kind,
            owner,
            line.progress,
            line.bill.price,
            needs,
            line.odds,
            line.best,
        )
