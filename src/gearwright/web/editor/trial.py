"""A rule tried out: its forecast, one roll and the file's warnings. A worker process makes it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gearwright.core.errors import GearwrightError
from gearwright.core.wording import percent
from gearwright.systems.files import Fault, system_from_text
from gearwright.web.questions import Shown

_MOST_STEPS = 30
_NEARLY_CERTAIN = 0.9995


@dataclass
class Trial:
    """A rule that is too large to forecast has `rolled` and `refusal`, and no `odds`."""

    warnings: tuple[Fault, ...] = ()
    odds: Shown | None = None
    headline: str = ""
    rolled: Shown | None = None
    steps_left_out: int = 0
    refusal: GearwrightError | None = None


def tried(text: str, name: str, inputs: Mapping[str, str], seed: int) -> Trial:
    system = system_from_text(text)
    trial = Trial(system.warnings)
    try:
        rule = system.rule(name, inputs)
        try:
            forecast = rule.odds()
            trial.odds = replace(Shown.of(forecast), pastes={})
            trial.headline = trial.odds.answer.text
            # A phone shows only this line, and how long work takes does not say if it can fail.
            if "%" not in trial.headline and forecast.chance < _NEARLY_CERTAIN:
                trial.headline = f"{percent(forecast.chance)} to succeed. {trial.headline}"
        except GearwrightError as refusal:
            trial.refusal = refusal
        result = rule.roll(seed=seed)
        trial.steps_left_out = max(0, len(result.steps) - _MOST_STEPS)
        trial.rolled = replace(
            Shown.of(replace(result, steps=result.steps[:_MOST_STEPS])), pastes={}
        )
    except GearwrightError as refusal:
        trial.refusal = trial.refusal or refusal
    return trial
