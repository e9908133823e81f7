"""What a line's figures do to its roll: each agrees, supplies something, or is a question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gearwright.campaign.bills import Bill, Line, stock_for
from gearwright.campaign.pricing import acting
from gearwright.campaign.stock import STOCK, short_name
from gearwright.core.action import Project
from gearwright.core.amounts import as_number, so_much
from gearwright.core.draft import Draft
from gearwright.core.record import CHARACTER, Thing
from gearwright.core.result import HIDDEN
from gearwright.core.wording import listed, number, quoted
from gearwright.votes.ballot import bill_remarks
from gearwright.votes.billing import roll_bill
from gearwright.votes.figures import Figure, figures_in
from gearwright.votes.matching import Matcher
from gearwright.votes.options import COST
from gearwright.votes.picks import Pick, Reading
from gearwright.votes.vocabulary import Words, words

_DICE = (("dice",), ("die",))
_LONGEST_ABBREVIATION = 3


def with_figures(pick: Pick, figures: Sequence[Figure], matcher: Matcher) -> Reading:
    """The pick with what its figures supply. A figure may agree with what players know."""
    options = matcher.options(matcher.thing(pick))
    inputs = {f: options.number(f.unit) for f in figures if f.kind == "amount" and not f.sign}
    given = [f"{name}={as_number(f.amount)}" for f, name in inputs.items() if name]
    pick = replace(pick, options=(*pick.options, *given))
    if len(set(given)) > len({option.partition("=")[0] for option in given}):
        return Reading((replace(pick, options=()),), "It gives one input two values.")
    check = _Check(pick, matcher)
    for figure in figures:
        if not inputs.get(figure):
            check.read(figure)
    unused = f"The campaign has no {listed(check.unused, 'or')}, so that is not counted."
    pick = replace(pick, options=(*pick.options, *check.costs))
    return Reading((pick,), " ".join(check.doubts), unused if check.unused else "")


@dataclass
class _Check:
    pick: Pick
    matcher: Matcher
    doubts: list[str] = field(default_factory=list)
    costs: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.thing = self.matcher.thing(self.pick)
        inputs = self.matcher.options(self.thing).inputs(self.pick.options)
        self.views: list[tuple[Draft, Thing[Any]]] = [
            (draft, thing) for draft in self.matcher.views if (thing := draft.peek(self.thing.id))
        ]
        self.bills: list[Bill] = [
            roll_bill(draft, thing, self.pick.by, inputs) for draft, thing in self.views
        ]

    def read(self, figure: Figure) -> None:
        if figure.kind == "progress":
            self._progress(figure)
        elif figure.kind == "amount":
            self._amount(figure)
        elif figure.kind == "remark":
            self._remark(figure)
        elif figure.kind == "kind" and figure.text != self.pick.kind:
            self.doubts.append(f"{self.pick.name} is no {figure.text}.")
        elif figure.kind == "owner":
            owners = (draft.name_of(thing.owner) or "" for draft, thing in self.views)
            if words(figure.text) not in map(words, owners):
                self.doubts.append(f"{self.pick.name} is not {figure.text}'s.")

    def _progress(self, figure: Figure) -> None:
        found = [t.record.standing() for _, t in self.views if isinstance(t.record, Project)]
        if not found:
            self.doubts.append(f"It says {figure.text}, but {self.pick.name} has no progress.")
        elif not any(
            abs(float(figure.amount) - one.progress) < 0.01
            and (figure.of is None or abs(float(figure.of) - (one.target or 0)) < 0.01)
            for one in found
        ):
            total = number(found[0].target) if found[0].target else HIDDEN
            at = f"{number(found[0].progress)}/{total}"
            self.doubts.append(f"It says {figure.text}, but {self.pick.name} is at {at}.")

    def _remark(self, figure: Figure) -> None:
        if words(figure.text) in self._usual_remarks:
            return
        pieces = [figures_in(piece) for piece in figure.text.split(", ")]
        if not all(pieces):
            self.doubts.append(f"It says {quoted(figure.text)}, which the campaign does not.")
        for one in (one for piece in pieces for one in piece):
            self.read(one._replace(sign=one.sign or (pieces[0][0].sign if pieces[0] else "")))

    @cached_property
    def _usual_remarks(self) -> set[Words]:
        """A ballot's figures are for the owner's usual roll, whoever stands in."""
        bills = (roll_bill(draft, thing, None, {}) for draft, thing in self.views)
        return {words(remark) for bill in bills for remark in bill_remarks(bill, self.pick.kind)}

    def _amount(self, figure: Figure) -> None:
        gained, name = figure.sign == "+", self.pick.name
        lines = [
            line
            for bill in self.bills
            for line in (bill.yields if gained else bill.costs)
            if _means(figure.unit, line.name) or _abbreviates(figure.unit, line.name)
        ]
        if lines:
            if not any(self._agrees(figure, line) for line in lines):
                own = f"{'yields' if gained else 'costs'} {so_much(lines[0].amount, lines[0].name)}"
                self.doubts.append(f"It says {quoted(figure.text)}, but a roll of {name} {own}.")
            return
        stocks = list(self._stocks())
        exact = [stock for stock in stocks if _means(figure.unit, stock)]
        near = exact or [stock for stock in stocks if _abbreviates(figure.unit, stock)]
        if gained:
            self.doubts.append(f"It says {quoted(figure.text)}, but {name} yields no such thing.")
        elif near and any(cost.startswith(f"{COST}{near[0]}=") for cost in self.costs):
            self.doubts.append(f"It gives {near[0]} twice.")
        elif near:
            self.costs += [f"{COST}{near[0]}={figure.amount}"] if figure.amount else []
            if not exact:
                self.doubts.append(f"{quoted(figure.unit)} may be short for {listed(near, 'or')}.")
        elif _is_only_a_tally(figure):
            self.unused.append(quoted(figure.unit))
        else:
            self.doubts.append(f"{quoted(figure.text)} may change what it means.")

    def _agrees(self, figure: Figure, line: Line) -> bool:
        whole = line.amount * (1 if figure.each else self.pick.times)
        return figure.amount in (line.amount, whole)

    def _stocks(self) -> Iterator[str]:
        """The short names of the stocks that this roll could pay from."""
        draft, thing = self.views[0]
        by = draft.world.named(CHARACTER, self.pick.by) if self.pick.by else None
        payer = acting(replace(draft, by=by), thing)
        names = (short_name(one, draft.peek(one.owner)) for one in draft.world.every(STOCK))
        return (name for name in dict.fromkeys(names) if stock_for(payer, name))


def _singular(said: Words) -> Words:
    return tuple("dice" if word == "die" else word.removesuffix("s") for word in said)


def _means(unit: str, name: str) -> bool:
    return _singular(words(unit)) == _singular(words(name))


def _abbreviates(unit: str, name: str) -> bool:
    short, initials = unit.casefold(), "".join(word[0] for word in words(name))
    known = name.casefold().startswith(short) or short in (initials, f"{initials}p")
    return len(short) <= _LONGEST_ABBREVIATION and known


def _is_only_a_tally(figure: Figure) -> bool:
    """Whether it counts something that the players keep themselves: "2 dice" or "-20 R"."""
    if words(figure.unit) in _DICE:
        # With a sign, it may be a penalty.
        return not figure.sign
    short = len(figure.unit) <= _LONGEST_ABBREVIATION and figure.unit.isupper()
    return short or (figure.sign == "-" and len(words(figure.unit)) == 1)
