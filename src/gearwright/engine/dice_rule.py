"""The base class of rules with dice, and the function that rolls one."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, cast

from gearwright.core.errors import BadInput
from gearwright.core.forecast import ALMOST_CERTAIN, Forecast
from gearwright.core.inputs import Frozen
from gearwright.core.result import Result, Section
from gearwright.core.wording import counted
from gearwright.core.work_budget import bounded
from gearwright.dice.live import LiveTable
from gearwright.dice.sources import Dice, DiceSource, dice_source
from gearwright.engine.typed import GivesForecast, GivesResult, T_co, TypedRule

LONGEST_DEADLINE = 10**15


class Ending(NamedTuple):
    """How a live roll came out. `figures` are the rule's own JSON keys."""

    outcome: str
    verdict: str
    figures: Mapping[str, Any] = Frozen()
    sections: tuple[Section, ...] = ()


class DiceRule(TypedRule):
    class OwnForecast(Forecast):
        """A rule replaces this with a class that annotates each figure of its forecasts."""

    # Every outcome, worst first, and those that count as success.
    outcomes: ClassVar[tuple[str, ...]]
    successes: ClassVar[frozenset[str]]

    def roll_live(self, table: LiveTable) -> Ending:
        raise NotImplementedError

    def forecast(self, within: float | None) -> Forecast:
        raise NotImplementedError

    def figures(self) -> Mapping[str, Any]:
        """What is known before any die is rolled. Rolls and forecasts both report it."""
        return {}

    def roll(
        self: GivesResult[T_co],
        *,
        dice: Dice | None = None,
        seed: int | None = None,
        choices: Sequence[int] = (),
    ) -> T_co:
        """Roll it, with `dice` from the table, a `seed`, or the operating system's generator."""
        result = roll_rule(cast(DiceRule, self), dice_source(dice, seed), choices)
        refuse_spare_choices(choices, len(result.choices))
        return cast(T_co, result)

    def odds(self: GivesForecast[T_co], *, within: float | None = None) -> T_co:
        """Forecast it. `within` asks for the chance of success in that much of the rule's time."""
        assert isinstance(self, DiceRule)
        self.require()
        with bounded("forecast", "Use smaller numbers."):
            return cast(T_co, self.forecast(checked_deadline(within)))

    def in_order(self, chances: Mapping[str, float], *, whole: bool = True) -> dict[str, float]:
        """Chances in the order of `outcomes`. Only a lone outcome is certain."""
        if len(chances) == 1 and whole:
            return dict.fromkeys(chances, 1.0)
        order = self.outcomes or chances
        return {name: min(chances[name], ALMOST_CERTAIN) for name in order if name in chances}


def checked_deadline(within: float | None) -> float | None:
    if within is not None and not (math.isfinite(within) and 0 <= within <= LONGEST_DEADLINE):
        raise BadInput(f"within must be from 0 up to the limit of {LONGEST_DEADLINE:,}.", "within")
    return within


def refuse_spare_choices(choices: Sequence[int], made: int) -> None:
    if len(choices) > made:
        said = (
            f"The roll has {counted(made, 'choice')} to make, but `choices` holds {len(choices)}."
        )
        raise BadInput(f"{said} Leave out the rest.", "choices")


def roll_rule(
    rule: DiceRule,
    source: DiceSource,
    choices: Sequence[int] = (),
    *,
    ask: bool = False,
    turns: int | None = None,
) -> Result:
    """Roll a rule. With `ask`, a choice raises `ChoiceWanted`; `turns` cuts long work short."""
    rule.require()
    table = LiveTable(source, choices, ask=ask, turns=turns)
    ending = rule.roll_live(table)
    source.finish()
    undecided = not rule.successes or ending.outcome == "unfinished"
    return rule.OwnResult(
        title=rule.title,
        verdict=ending.verdict,
        outcome=ending.outcome,
        succeeded=None if undecided else ending.outcome in rule.successes,
        figures={**rule.figures(), **ending.figures},
        steps=tuple(table.steps),
        sections=ending.sections,
        choices=tuple(table.choices),
        drawn=tuple(table.drawn),
        dice_origin=source.origin if table.drawn else None,
    )
