"""Answers a question about a rule. Every front end fills in a `Question`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gearwright.core.forecast import Forecast
from gearwright.core.result import Result
from gearwright.core.rule import Rule
from gearwright.engine import Calculation, DiceRule
from gearwright.lab.cells import Setup, Watcher

if TYPE_CHECKING:
    from gearwright.lab.axes import Side


@dataclass(frozen=True)
class Question:
    """Set one of `sweep`, `compare`, `solve`, `advise` and `strategy`, or none for the odds.

    A sweep may also compare. An empty `compare` asks which rulings matter. Without a campaign's
    view in its `setup`, a question can be pickled for a worker process.
    """

    setup: Setup
    within: float | None = None
    sweep: Sequence[tuple[str, Any]] | None = None
    compare: "Sequence[Side] | None" = None
    solve: str | None = None
    chance: float = 0
    advise: bool = False
    strategy: bool = False
    invests: Sequence[str] = ()
    boosts: Sequence[str] = ()

    def answer(self, watcher: Watcher | None = None) -> Any:
        # Imported on use, so that a command that only wants `odds_or_result` starts sooner.
        from gearwright.lab import advising, axes, comparing, solving, sweeping

        setup, within = self.setup, self.within
        if self.sweep is not None:
            over = [*self.sweep, *([(axes.RULES, self.compare)] if self.compare else [])]
            return sweeping.sweep(setup, over, within=within, watcher=watcher)
        if self.compare is not None:
            return comparing.compare(setup, *self.compare, within=within)
        if self.solve is not None:
            return solving.solve(setup, self.solve, chance=self.chance, within=within)
        if self.advise:
            return advising.advise(
                setup.rule({}), within=within, levers=setup.levers(), purse=setup.purse()
            )
        if self.strategy:
            from gearwright.lab.strategies import strategy

            choices = {"invests": self.invests, "boosts": self.boosts}
            return strategy(setup.rule({}), **choices, within=within, purse=setup.purse())
        return odds_or_result(setup.rule({}), setup.deadline(within))


def odds_or_result(rule: Rule, within: float | None = None) -> Forecast | Result:
    """A rule's odds or, if it has no dice, its result."""
    if isinstance(rule, Calculation):
        return rule.result()
    assert isinstance(rule, DiceRule)
    return rule.odds(within=within)
