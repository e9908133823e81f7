"""A stock: a named amount that a character or the party holds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Self

from gearwright.campaign.events import Change
from gearwright.core.amounts import (
    Amount,
    SignedAmount,
    as_number,
    from_hundredths,
    hundredths,
    written,
)
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import about
from gearwright.core.names import key
from gearwright.core.record import Description, Record, Thing

STOCK = "stock"
HELD, SPENT = "hundredths_held", "hundredths_spent"


class Renewal(Inputs):
    income: Annotated[SignedAmount, about("Added at each new turn. Below 0, it is upkeep.")] = (
        Decimal()
    )
    refill: Annotated[Amount | None, about("What it is set to at each new turn.")] = None
    debt: Annotated[bool, about("Let it fall below 0.")] = False


class _Typed(Renewal, Record):
    """A stock as users type it."""

    kind: ClassVar[str] = STOCK

    amount: Annotated[SignedAmount, about("How much there is.")] = Decimal()


class Stock(Renewal, Record):
    """Whole hundredths, because the players' copy of a whole number moves by steps.

    All that was ever spent is kept too, so that a ledger has both what came in and what went out.
    """

    kind: ClassVar[str] = STOCK
    form: ClassVar[str] = STOCK

    hundredths_held: int = 0
    hundredths_spent: int = 0
    # The last turn that renewed it, and how often and to what it was last set outright. These
    # change even if the real amount does not, because the players' copy may have to.
    renewed_in: int = 0
    last_set: tuple[int, int] = (0, 0)

    @property
    def amount(self) -> Decimal:
        return from_hundredths(self.hundredths_held)

    @property
    def overdrawn(self) -> bool:
        return self.hundredths_held < 0 and not self.debt

    def covers(self, amount: Decimal) -> bool:
        return self.debt or amount <= self.amount

    def moved(self, step: Decimal) -> Self:
        by = hundredths(step)
        held, spent = self.hundredths_held + by, self.hundredths_spent - min(by, 0)
        return self.model_copy(update={HELD: held, SPENT: spent})

    def brought_to(self, amount: Decimal) -> Self:
        return self.moved(amount - self.amount)

    def set_outright(self) -> Self:
        """Marked so that players are told the amount itself, and not the step to it."""
        return self.model_copy(update={"last_set": (self.last_set[0] + 1, self.hundredths_held)})

    def renewed(self, turn: int) -> Self:
        """As it is when that turn begins."""
        amount = self.amount + self.income if self.refill is None else self.refill
        amount = amount if self.debt else max(amount, Decimal())
        return self.brought_to(amount).model_copy(update={"renewed_in": turn})

    @property
    def renewal(self) -> str:
        """What each new turn does, in words."""
        if self.refill is not None:
            return f"refills to {written(self.refill)}"
        if self.income:
            return f"{'income' if self.income > 0 else 'upkeep'} {written(abs(self.income))}"
        return ""

    def known(self) -> Raw:
        return self.only("income", "refill", "debt", HELD, SPENT, "renewed_in", "last_set")

    def figures(self) -> Raw:
        refill = None if self.refill is None else as_number(self.refill)
        amounts = {"amount": as_number(self.amount), "income": as_number(self.income)}
        return amounts | {"refill": refill, "debt": self.debt}

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        renewal = self.renewal and f"{self.renewal} a turn"
        words = [written(self.amount), renewal, "may go into debt" * self.debt]
        return Description(", ".join(filter(None, words)), figures=self.figures())

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        return tuple(sorted(fields_of(_Typed), key=lambda field: field.name != "amount"))

    def _typed(self) -> _Typed:
        own = {name: getattr(self, name) for name in _Typed.model_fields}
        return _Typed.model_construct(**own)

    def entries(self, draft: Draft) -> dict[str, str]:
        return {"amount": ""} | self._typed().entries(draft)

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        _Typed.enter(values, name, value, draft)

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        typed = _Typed.entered(entries, draft, old._typed() if old else None)
        if typed.income and typed.refill is not None:
            raise BadInput("A stock has `income` or `refill`, not both. Leave one out.", "refill")
        if typed.amount < 0 and not typed.debt:
            raise BadInput(
                f"That would leave {written(typed.amount)}, and only a stock with `debt` may fall "
                "below 0.",
                "amount",
            )
        renewal = {name: getattr(typed, name) for name in Renewal.model_fields}
        return (old or cls()).replace(**renewal).brought_to(typed.amount)


def is_step(change: Change) -> bool:
    """Whether it moves a stock's amount. Payments can be taken back in any order."""
    return change["path"] in (["values", HELD], ["values", SPENT])


def is_outright(change: Change) -> bool:
    """Whether it marks a new turn or an override, whose steps depend on what there was."""
    return change["path"] in (["values", "renewed_in"], ["values", "last_set"])


def followed(copy: Stock, changes: Iterable[Change], kind: str) -> Stock | None:
    """The players' copy after a new turn or an override, whose real step would tell a secret."""
    for change in filter(is_outright, changes):
        if kind == "turn":
            return copy.renewed(change["after"])
        if kind == "set":
            return copy.brought_to(from_hundredths(change["after"][1]))
    return None


def full_name(name: str, owner: Thing[Any] | None) -> str:
    """Several characters can each have Actions, so theirs are called "Greta's Actions"."""
    if owner is None or key(name).startswith(key(f"{owner.name}'s") + " "):
        return name
    return f"{owner.name}'s {name.strip()}"


def short_name(stock: Thing[Any], owner: Thing[Any] | None) -> str:
    """The name by which a cost refers to it."""
    own = owner and key(stock.name).startswith(key(f"{owner.name}'s") + " ")
    return stock.name[len(owner.name) + 3 :] if owner and own else stock.name


def stocks_called(draft: Draft, name: str) -> list[Thing[Stock]]:
    """Those in play of that short or full name, whoever holds them."""
    stocks = filter(None, (draft.peek(one.id) for one in draft.world.every(STOCK)))
    return [
        stock
        for stock in stocks
        if key(name) in (key(stock.name), key(short_name(stock, draft.peek(stock.owner))))
    ]


def move(draft: Draft, stock: Thing[Stock], step: Decimal) -> Thing[Stock]:
    latest = draft.changed.get(stock.id, stock)
    return draft.put(replace(latest, record=latest.record.moved(step)))


def renew(draft: Draft, known: Draft, turn: int) -> None:
    """Give each stock its income or refill. Players are told what that does to their own copy."""
    for stock in draft.world.every(STOCK):
        if stock.record.renewal:
            # Not through `put`, by which a secret stock would make the new turn a secret.
            draft.changed[stock.id] = replace(stock, record=stock.record.renewed(turn))
            seen = known.peek(stock.id)
            draft.tell(_renewed(stock), secret=True, instead=_renewed(seen) if seen else "")


def _renewed(stock: Thing[Stock]) -> str:
    record = stock.record
    now = record.renewed(0).amount
    if record.refill is not None:
        return f"{stock.name}: refilled to {written(now)}."
    unpaid = now - record.amount - record.income
    short = f" {written(unpaid)} of the upkeep could not be paid." if unpaid else ""
    return f"{stock.name}: {record.renewal}, now {written(now)}.{short}"
