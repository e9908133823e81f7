"""Commands for stock: adding one, spending and gaining by hand, salvage, and the ledger."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal
from fractions import Fraction
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator

from gearwright.campaign.bills import bill_of, design_name
from gearwright.campaign.ledger import Ledger, ledger
from gearwright.campaign.paying import pay
from gearwright.campaign.pricing import check_names
from gearwright.campaign.reports import Entry
from gearwright.campaign.stock import STOCK, Renewal
from gearwright.commands.actor import Role
from gearwright.commands.authority import Proposable
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.reading import Reading
from gearwright.commands.shared import By, Character, Kind, Noted, Secret, ThingName
from gearwright.commands.things import Add
from gearwright.core.action import Options, Project
from gearwright.core.amounts import Amount, SignedAmount, read_amount, written
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.items import Usable
from gearwright.core.marks import Authority, Mark, about
from gearwright.core.names import Name
from gearwright.core.record import DESIGN, Thing
from gearwright.core.result import Result
from gearwright.core.system import System
from gearwright.core.terms import NO_TERMS, Terms, amounts_in_words
from gearwright.core.wording import plain, quoted

MONEY = "Money and materials"


class ShowStock(Reading[Ledger]):
    """Show what is held, with what came in and went out in this turn or an earlier one."""

    command = "stock"
    section = MONEY
    examples = ({}, {"turn": "1"})

    turn: Annotated[str | None, about("An earlier turn's number or name.")] = None

    def perform(self, call: Call) -> Ledger:
        return ledger(call.view, self.turn)


class AddStock(Noted, Secret, Renewal, Command[Entry]):
    """Add a named amount that the party or one character holds, such as Gold or Actions."""

    command = "stock add"
    route = "/stock/add"
    verb = "Add the stock"
    section = MONEY
    examples = (
        {"name": "Silver", "amount": 120, "income": 15},
        {"name": "Favours", "amount": 4, "owner": "Greta", "refill": 4},
    )

    name: Annotated[str, about("What costs will call it, like Gold."), Mark.POSITIONAL]
    amount: Annotated[SignedAmount | None, about("How much there is now."), Mark.POSITIONAL] = None
    owner: Annotated[Character, about("The character who holds it, if not the party.")] = None

    def perform(self, call: Call) -> Entry:
        stats = {name: getattr(self, name) for name in Renewal.model_fields}
        stats["amount"] = self.refill if self.amount is None else self.amount
        same = {name: getattr(self, name) for name in ("name", "owner", "secret", "note")}
        return Add(kind=STOCK, stats=stats, **same).perform(call)


class _Moving(Noted, Secret, By, Proposable, Command[Entry]):
    """Spending or gaining by hand. `table` is the part of the terms that holds the amount."""

    section = MONEY
    role = Role.PLAYER
    table: ClassVar[str]
    title: ClassVar[str]

    name: Annotated[
        Name,
        about("The stock. To spend, it can also be a design whose items are used up."),
        Mark.POSITIONAL,
        Authority.CHOICE,
    ]
    amount: Annotated[
        Amount,
        about("How much of the stock it is, like 20 or 2.5."),
        Mark.POSITIONAL,
        Authority.CHOICE,
    ]

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        return ()

    def asked_terms(self) -> Terms:
        return NO_TERMS.but(**{self.table: {self.name: self.amount}})

    def _checked(self, draft: Draft) -> Terms:
        if not self.amount:
            raise BadInput(f"That {self.verb.lower()}s nothing. Give an amount above 0.", "amount")
        check_names(draft, self.asked_terms())
        return self.asked_terms()

    def perform(self, call: Call) -> Entry:
        self.typed(call)
        draft = call.draft(self.by, secret=self.secret)
        pay(draft, self._checked(draft), call.recorder.players).gain(draft)
        return call.log(draft, "command", Result(self.title), note=self.note)

    def in_words(self, call: Call) -> str:
        return f"{self.verb.lower()} {written(self.amount)} {plain(self.name)}"

    def options(self, call: Call, typed: Raw) -> Options:
        return Options()

    def rehearse(self, call: Call, draft: Draft, typed: Raw) -> Iterable[Thing[Any]]:
        bill_of(draft, self._checked(draft)).require()
        return ()


class Spend(_Moving):
    """Pay for something without a roll.

    The character's own stock is used if they have one of that name, and otherwise the party's.
    """

    command = "stock spend"
    route = "/stock/spend"
    verb = "Spend"
    examples = ({"name": "Gold", "amount": 5, "by": "Greta", "note": "A round of drinks"},)
    table = "cost"
    title = "Spending"


class Gain(_Moving):
    """Add to a stock without a roll. A player's gain waits for the game master.

    It goes to the character's own stock if they have one of that name, or else to the party's.
    """

    command = "stock gain"
    route = "/stock/gain"
    verb = "Gain"
    examples = ({"name": "Gold", "amount": 30, "note": "Sold a musket"},)
    table = "yields"
    title = "Gain"


def _share(given: Any) -> str:
    text = str(given).strip()
    if parts := re.fullmatch(r"([0-9]{1,6})\s*/\s*([1-9][0-9]{0,5})", text):
        share = Fraction(int(parts[1]), int(parts[2]))
    else:
        share = Fraction(read_amount(text.removesuffix("%"))) / (100 if text.endswith("%") else 1)
    if not 0 <= share <= 1:
        raise ValueError(f"{quoted(text)} is not from none to all. Write it like 50%, 1/2 or 0.5")
    return str(share)


class Salvage(Noted, Command[Entry]):
    """Break up an item, or give up a project, and get back a share of its cost.

    An item's cost is that of its design. What each roll cost does not come back.
    """

    command = "stock salvage"
    route = "/stock/salvage"
    verb = "Salvage"
    section = MONEY
    examples = ({"name": "Flintlock", "kind": "item", "share": "50%"},)

    name: ThingName
    share: Annotated[str, BeforeValidator(_share), about("How much comes back, like 50% or 1/3.")]
    kind: Kind = None

    def perform(self, call: Call) -> Entry:
        draft = call.draft()
        thing = draft.use(self._thing(call))
        draft.by = draft.get(call.system.sheet, thing.owner)
        if thing.retired:
            raise NotAllowed(f"{thing.name} is retired, so there is nothing to salvage.")
        cost, share = self._cost(draft, thing), Fraction(self.share)
        stocks = [line for line in bill_of(draft, NO_TERMS.but(cost=cost)).costs if line.stock]
        if not stocks:
            raise NotAllowed(f"{thing.name} has no cost in stock, so nothing would come back.")
        back = {
            line.name: (line.amount * share.numerator / share.denominator).quantize(
                Decimal("0.01"), ROUND_DOWN
            )
            for line in stocks
        }
        terms = NO_TERMS.but(yields=back, show_payment=thing.terms.show_payment)
        draft.put(replace(thing, retired=True))
        pay(draft, terms, call.recorder.players).gain(draft)
        whole = amounts_in_words({line.name: line.amount for line in stocks})
        result = Result("Salvage", f"{thing.name} is broken up, for {share} of {whole}.")
        return call.log(
            draft, "command", result, subject=thing.name, note=self.note, shown=terms.show_payment
        )

    def _thing(self, call: Call) -> Thing[Any]:
        """An item is meant before the project or the design whose name it shares."""
        for record in () if self.kind else call.system.records:
            item = call.view.world.named(record.kind, self.name)
            if issubclass(record, Usable) and item and not item.retired:
                return item
        return call.view.thing(self.name, self.kind)

    def _cost(self, draft: Draft, thing: Thing[Any]) -> dict[str, Decimal]:
        if isinstance(thing.record, Project):
            if thing.record.standing().succeeded:
                raise NotAllowed(f"{thing.name} is finished. Salvage what it made instead.")
            return thing.terms.cost
        if not isinstance(thing.record, Usable):
            raise BadInput(f"{thing.name} is not an item or a project.", "name")
        ingredient = thing.record.ingredient(draft)
        design = draft.world.named(DESIGN, design_name(draft, thing, ingredient))
        return draft.use(design).terms.times(ingredient.quantity).cost if design else {}
