"""The base class of rules that take one roll."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gearwright.core.errors import BadInput
from gearwright.core.forecast import Forecast
from gearwright.core.inputs import Frozen
from gearwright.core.result import Section
from gearwright.core.wording import spoken
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Table
from gearwright.engine.dice_rule import DiceRule, Ending
from gearwright.odds.branches import distribution


class Summary(NamedTuple):
    """What a forecast says beyond the odds of each outcome."""

    figures: Mapping[str, Any] = Frozen()
    sections: tuple[Section, ...] = ()
    notes: tuple[str, ...] = ()
    headline: str = ""


class SingleRoll(DiceRule):
    def play(self, table: Table) -> Any:
        """The rule itself. It returns a named tuple: `outcome`, then the result's own keys."""
        raise NotImplementedError

    def verdict(self, played: Any) -> str:
        return f"{spoken(played.outcome)}."

    def summarise(self, spread: Mapping[Any, float]) -> Summary:
        """The forecast's figures and notes, from the chance of all that `play` can return."""
        return Summary()

    def roll_live(self, table: LiveTable) -> Ending:
        played = self.play(table)
        figures = played._asdict()
        return Ending(figures.pop("outcome"), self.verdict(played), figures)

    def forecast(self, within: float | None) -> Forecast:
        if within is not None:
            raise BadInput(f"{self.title} is a single roll, so leave out within.", "within")
        spread = distribution(self.play)
        chances: dict[str, float] = {}
        for played, chance in spread.items():
            chances[played.outcome] = chances.get(played.outcome, 0.0) + chance
        summary = self.summarise(spread)
        return self.OwnForecast(
            title=self.title,
            odds=self.in_order(chances, whole=spread.whole),
            successes=self.successes,
            figures={**self.figures(), **summary.figures},
            sections=summary.sections,
            notes=summary.notes,
            headline=summary.headline,
            whole=spread.whole,
        )
