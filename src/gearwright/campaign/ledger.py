"""The stocks of a view, and what a turn did to each. It reads a fold, and never the log."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from gearwright.campaign.stock import STOCK, Stock, short_name
from gearwright.campaign.view import View
from gearwright.core.amounts import as_number, from_hundredths, written
from gearwright.core.draft import World
from gearwright.core.errors import NotFound
from gearwright.core.names import match
from gearwright.core.result import Section
from gearwright.core.wording import quoted

_AT_END = """SELECT held, spent FROM balances WHERE side = ? AND stock = ? AND turn <= ?
    ORDER BY turn DESC LIMIT 1"""


@dataclass(frozen=True)
class Balance:
    """One stock in one turn. `title` is the name that commands take, like "Greta's Actions"."""

    name: str
    owner: str | None
    title: str
    stock: Stock
    secret: bool
    opening: Decimal
    gained: Decimal
    spent: Decimal
    closing: Decimal

    @property
    def amount(self) -> Decimal:
        """What is held now, whichever turn this is."""
        return self.stock.amount

    @property
    def columns(self) -> dict[str, Decimal]:
        return {
            "opening": self.opening,
            "in": self.gained,
            "out": self.spent,
            "closing": self.closing,
        }

    def to_json(self) -> dict[str, Any]:
        own = {"name": self.name, "owner": self.owner, "title": self.title, "secret": self.secret}
        return own | self.stock.figures() | {n: as_number(a) for n, a in self.columns.items()}


@dataclass(frozen=True)
class Ledger:
    turn: int
    turn_name: str
    stocks: tuple[Balance, ...]

    def section(self, title: str = "", *, renewals: bool = False) -> Section:
        renewals = renewals and any(one.stock.renewal for one in self.stocks)
        rows = [
            (
                one.title + " (secret)" * one.secret,
                *map(written, one.columns.values()),
                *[one.stock.renewal] * renewals,
            )
            for one in self.stocks
        ]
        columns = ("Stock", "Opening", "In", "Out", "Closing", *["Each turn"] * renewals)
        return Section.of(title, rows, columns)

    def to_json(self) -> dict[str, Any]:
        stocks = [one.to_json() for one in self.stocks]
        return {"turn": self.turn, "turn_name": self.turn_name, "stocks": stocks}


def ledger(view: View, turn: int | str | None = None, *, then: World | None = None) -> Ledger:
    """This turn's, or that of a turn's number or name. The party's stocks come first.

    With `then`, the stocks and their owners are as they were in that world.
    """
    world = view.world
    with view.reading():
        number, name = _turn(view, turn)
        balances = []
        things = then or world
        for stock in (*things.every(STOCK), *things.retired(STOCK)):
            before, after = (
                world.store.rows(_AT_END, world.side, stock.id, end) for end in (number - 1, number)
            )
            if not after or (stock.retired and before == after):
                continue
            (opening, was_spent), (closing, now_spent) = (before or [(0, 0)])[0], after[0]
            spent = now_spent - was_spent
            gained = closing - opening + spent
            # Taking back an earlier turn's payment is money in, and its gain is money out.
            gained, spent = max(gained, 0) + max(-spent, 0), max(spent, 0) + max(-gained, 0)
            owner = things.get(stock.owner) if stock.owner else None
            names = short_name(stock, owner), owner.name if owner else None, stock.name
            amounts = map(from_hundredths, (opening, gained, spent, closing))
            balances.append(Balance(*names, stock.record, stock.secret, *amounts))
    return Ledger(number, name, tuple(sorted(balances, key=lambda one: one.owner or "")))


def held_now(view: View) -> list[Balance]:
    """This turn's balances, less the stocks that were retired in it."""
    in_play = set(view.names(STOCK))
    return [one for one in ledger(view).stocks if one.title in in_play]


def _turn(view: View, turn: int | str | None) -> tuple[int, str]:
    settings = view.world.settings.record
    if turn is None or str(turn) == str(settings.turn):
        return settings.turn, settings.turn_name
    if str(turn).isdecimal() and len(str(turn)) < 10 and 0 < int(turn) < settings.turn:
        # The latest event that began it is the one that stands.
        sql = """SELECT json_extract(body, '$.account.subject') FROM events
            WHERE turn = ? AND +kind = 'turn' ORDER BY number DESC LIMIT 1"""
        return int(turn), view.world.store.value(sql, int(turn))
    turns = view.turns()
    for number, name in turns.items():
        if str(turn).strip() == str(number):
            return number, name
    for number, name in reversed(turns.items()):
        if match(str(turn), [name]):
            return number, name
    raise NotFound(f"There is no turn {quoted(turn)}: they go from 0 to {settings.turn}.", "turn")
