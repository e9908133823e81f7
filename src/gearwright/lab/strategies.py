"""Strategy: the exact best way to finish long work, given what can be invested and boosted."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from gearwright.core.choices import Boost, Choices, Investment
from gearwright.core.errors import BadInput
from gearwright.core.forecast import ALMOST_CERTAIN, Forecast
from gearwright.core.names import key
from gearwright.core.rule import Rule
from gearwright.core.wording import counted, listed, percent, timed
from gearwright.core.work_budget import bounded
from gearwright.engine import LongWork
from gearwright.engine.dice_rule import checked_deadline
from gearwright.engine.spending import ASSUMED, Purse
from gearwright.lab.choices import INVESTS, Variants, typed_boosts, typed_invests
from gearwright.lab.policies import Move, Picture, Worded
from gearwright.lab.rules_of_thumb import rules_of_thumb
from gearwright.odds.backward import Worth, solve
from gearwright.odds.decisions import Graph, Menu, TooLarge
from gearwright.odds.parts import Setting

# The two solvers cut off unlikely dice differently, so they agree only this closely.
_SAME = 1e-9


class Summary(NamedTuple):
    lines: tuple[str, ...] = ()
    worth: Worth | None = None
    picture: Picture | None = None
    are_best: bool = True


@dataclass(frozen=True)
class Strategy:
    """`best` follows the best policy, and `plain` is the usual forecast.

    `now` is the first move, or None if nothing can succeed. The rules of thumb and the picture
    are worked out on first use.
    """

    title: str
    unit: str
    deadline: float | None
    best: Worth
    plain: Worth
    now: Move | None
    notes: tuple[str, ...] = ()
    # Whether there was anything to choose.
    has_choices: bool = True
    summarise: Callable[[], Summary] = field(default=Summary, repr=False, compare=False)

    @cached_property
    def _summary(self) -> Summary:
        return self.summarise()

    def __getstate__(self) -> dict[str, Any]:
        # Another process gets the summary, and not the solver's tables that it is made from.
        return vars(self) | {"_summary": self._summary, "summarise": Summary}

    @property
    def aim(self) -> str:
        return "chance" if self.best.mean is None else "mean"

    @property
    def policy(self) -> tuple[str, ...]:
        """The rules of thumb."""
        return self._summary.lines

    @property
    def by_policy(self) -> Worth | None:
        """The worth of following the rules of thumb to the letter, if that could be worked out."""
        return self._summary.worth

    @property
    def picture(self) -> Picture | None:
        return self._summary.picture

    def figure(self, worth: Worth) -> str:
        """A mean time or a chance of success, in words."""
        if worth.mean is None:
            return percent(worth.chance)
        return timed(round(worth.mean, 1 if worth.mean >= 10 else 2), self.unit)

    @property
    def gain(self) -> str:
        """What the best play gives, beside the plain forecast."""
        by = "" if self.deadline is None else f" within {timed(self.deadline, self.unit)}"
        if self.now is None:
            return f"No way of playing can succeed{by}."
        best, usual = self.figure(self.best), self.figure(self.plain)
        said = f"Best play succeeds {best} of the time{by}"
        if self.best.mean is not None:
            said = f"Best play takes {best} on average"
            if self.plain.mean is None:
                return f"{said} and is sure to succeed. Plain play succeeds {usual} of the time."
        if self.best == self.plain:
            return f"{said}, the same as plain play."
        if best == usual:
            return f"{said}, barely better than plain play."
        return f"{said}, against {usual} for plain play."

    @property
    def answer(self) -> str:
        return f"Now: {self.now}. {self.gain}" if self.now else self.gain

    @property
    def loses(self) -> str:
        """What following the rules of thumb loses."""
        worth, best = self.by_policy, self.best
        if not self.policy:
            return ""
        if worth is None:
            return "These rules are only near the best. What they lose is past the limit of work."
        if worth == best:
            # A loss can be too small for a float, where success is all but sure.
            return f"These rules lose {'' if self._summary.are_best else 'almost '}nothing."
        if best.mean is not None and worth.mean is not None:
            lost, gives = worth.mean - best.mean, f"take {self.figure(worth)} on average"
            loss = timed(round(lost, 2), self.unit) if lost >= 0.005 else ""
            return f"These rules {gives}: {loss or 'a shade'} more than the best."
        lost = 100 * (best.chance - worth.chance)
        loss = counted(round(lost, 1), "point") if lost >= 0.05 else "a shade"
        return f"These rules succeed {self.figure(worth)} of the time: {loss} below the best."

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "answer": self.answer,
            "aim": self.aim,
            "unit": self.unit,
            "within": self.deadline,
            "best": _as_json(self.best),
            "plain": _as_json(self.plain),
            "now": self.now and self.now.to_json(),
            "policy": list(self.policy),
            "by_policy": self.by_policy and _as_json(self.by_policy),
            "picture": self.picture and self.picture.to_json(),
            "notes": list(self.notes),
        }


def _as_json(worth: Worth) -> dict[str, float]:
    return {name: value for name, value in worth._asdict().items() if value is not None}


def strategy(
    rule: Rule,
    *,
    invests: Iterable[str] = (),
    boosts: Iterable[str] = (),
    within: float | None = None,
    purse: Purse | None = None,
) -> Strategy:
    """The best way to finish: `strategy(rule, invests=["Study: pool=+1, takes 4"], within=30)`."""
    if not isinstance(rule, LongWork):
        raise BadInput("A strategy needs work that takes many rolls. For one roll, ask for advice.")
    return planned(rule, rule.choices(), invests, boosts, within, purse)


@bounded("strategy", "Drop a choice, or give a nearer deadline.")
def planned(
    rule: LongWork,
    own: Choices,
    invests: Iterable[str],
    boosts: Iterable[str],
    within: float | None,
    purse: Purse | None,
) -> Strategy:
    """The strategy for the work's `own` choices, and those that were typed."""
    rule.require()
    rule = rule.changed(**own.left_out) if own.left_out else rule
    held = rule.changed(**own.held_back) if own.held_back else rule
    setting = rule.setting(checked_deadline(within))
    variants = Variants(
        held,
        [*own.invests, *typed_invests(held, invests)],
        [*own.boosts, *typed_boosts(held, boosts)],
    )
    if setting.no_pauses and variants.invests:
        raise BadInput(f"{setting.no_pauses} Give a boost in place of an investment.", INVESTS)
    forecast = rule.odds(within=within)
    paying = _Paying(purse, variants, forecast)
    try:
        graph = Graph(_menu(variants, setting, paying))
        for text, chosen in graph.faults.items():
            raise variants.refusal(chosen, BadInput(text))
        solved = solve(graph, timed=setting.beside in (None, 1))
        if paying.binds or (setting.beside is not None and solved.worth.mean is not None):
            plainly = Menu(Variants(rule, (), ()).parts, deadline=setting.deadline, in_order=True)
            usual = _whole(solve(Graph(replace(plainly, rolls_paid=paying.rolls))).worth, setting)
        else:
            usual = _forecast_worth(forecast)
    except TooLarge as refusal:
        raise TooLarge(f"{refusal} {_to_drop(variants, setting)}") from None
    best = _whole(solved.worth, setting)
    if best.mean is None and setting.deadline is None:
        usual = Worth(usual.chance)
    best, worded = _snapped(best, usual), Worded(solved, variants, own.part_option)

    def summarise() -> Summary:
        if not best.chance:
            return Summary()
        lines, worth, are_best = rules_of_thumb(solved, variants)
        worth = worth and _snapped(_whole(worth, setting), best)
        return Summary(lines, worth, worded.picture(), are_best)

    has_choices = bool(variants.choices) or len(graph.parts) > 1
    notes = (*own.notes, *setting.notes, *paying.notes)
    now = worded.now() if best.chance else None
    deadline = forecast.deadline
    return Strategy(
        rule.title, rule.unit, deadline, best, usual, now, notes, has_choices, summarise
    )


def _menu(variants: Variants, setting: Setting, paying: "_Paying") -> Menu:
    bits = {invest.name: 1 << n for n, invest in enumerate(variants.invests)}
    for n in range(len(variants.choices)):
        # A choice that is illegal by itself is blamed alone.
        variants.parts(1 << n)
    return Menu(
        parts=variants.parts,
        takes=[invest.takes for invest in variants.invests],
        after=[bits.get(invest.after or "", 0) for invest in variants.invests],
        uses=[boost.uses for boost in variants.boosts],
        deadline=setting.deadline,
        rolls_paid=paying.rolls,
    )


def _forecast_worth(forecast: Forecast) -> Worth:
    sure = forecast.chance == 1 and forecast.deadline is None
    return Worth(forecast.chance, forecast.duration.mean if sure and forecast.duration else None)


def _whole(worth: Worth, setting: Setting) -> Worth:
    """With any work beside the parts. Only a mean time marks success as sure."""
    chance = worth.chance * (1 if setting.beside is None else setting.beside)
    return worth if worth.mean is not None and chance == 1 else Worth(min(chance, ALMOST_CERTAIN))


def _snapped(worth: Worth, other: Worth) -> Worth:
    """The other worth, if only rounding tells the two apart."""
    pairs = zip(worth, other, strict=True)
    same = all(a == b or (a and b and math.isclose(a, b, rel_tol=_SAME)) for a, b in pairs)
    return other if same else worth


def _to_drop(variants: Variants, setting: Setting) -> str:
    invests: Sequence[Investment] = variants.invests
    boosts: list[Boost] = [one for one in variants.boosts if (one.uses or 0) > 1]
    fixes = [f"drop {max(invests, key=lambda one: one.takes).name}"] if invests else []
    if boosts:
        fixes.append(f"give {max(boosts, key=lambda one: one.uses or 0).name} fewer uses")
    elif variants.boosts:
        fixes.append(f"drop {variants.boosts[-1].name}")
    fixes += ["plan fewer components at once"] * (len(variants.parts(0)) > 1)
    fixes += ["give a nearer deadline"] * (setting.deadline is not None)
    said = listed(fixes or ["use a smaller target"], "or")
    return f"{said[0].upper()}{said[1:]}."


class _Paying:
    """How many rolls a campaign's stock pays for. One that all but surely lasts sets no limit."""

    def __init__(self, purse: Purse | None, variants: Variants, forecast: Forecast) -> None:
        self._purse, self._variants = purse, variants
        self._rolls: dict[int, float] = {}
        spending = purse.spending(variants.rule, forecast) if purse else None
        ends = sum(p for name, p in forecast.odds.items() if name in forecast.successes)
        lasts = spending and spending.chance and spending.chance >= ends * (1 - _SAME)
        self._plenty = spending.rolls if spending and lasts else None
        self.binds = bool(spending and spending.rolls is not None and not lasts)
        self.notes: tuple[str, ...] = ()
        if spending and self.binds:
            rolls = counted(spending.rolls or 0, "more roll")
            self.notes = (f"The stock pays for {rolls}, {ASSUMED}.",)
        for n in range(len(variants.choices)) if purse else ():
            if variants.work(1 << n).terms() != variants.rule.terms():
                fault = BadInput("that changes what the work costs, which a strategy cannot plan.")
                raise variants.refusal(1 << n, fault)

    def rolls(self, bought: int) -> float:
        """With these investments paid for as well. Below 0 if they cannot be."""
        if bought not in self._rolls:
            self._rolls[bought] = self._counted(bought)
        return self._rolls[bought]

    def _counted(self, bought: int) -> float:
        if self._purse is None:
            return math.inf
        held = dict(self._purse.held)
        for invest in self._variants.named(bought):
            for name, amount in invest.cost.items() if isinstance(invest, Investment) else ():
                if (have := held.get(key(name), Decimal())) is not None:
                    held[key(name)] = have - amount
                    if have < amount:
                        return -1
        spending = replace(self._purse, held=held).spending(self._variants.rule, None)
        if spending is None or spending.rolls is None or spending.rolls == self._plenty:
            return math.inf
        return spending.rolls
