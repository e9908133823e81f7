"""The kinds of rule: a calculation, a single roll, and long work."""

from gearwright.core.forecast import Forecast
from gearwright.core.result import Result
from gearwright.engine.calculation import Calculation
from gearwright.engine.dice_rule import DiceRule, Ending, roll_rule
from gearwright.engine.long_work import NEVER, UNFINISHED, LongWork, RaceRule, forecast_all
from gearwright.engine.single_roll import SingleRoll, Summary
from gearwright.engine.typed import Public

__all__ = [
    "NEVER",
    "UNFINISHED",
    "Calculation",
    "DiceRule",
    "Ending",
    "Forecast",
    "LongWork",
    "Public",
    "RaceRule",
    "Result",
    "SingleRoll",
    "Summary",
    "forecast_all",
    "roll_rule",
]
