"""A rule tried out: its forecast, one roll and the file's warnings. A worker process makes it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gearwright.core.errors import GearwrightError
from gearwright.systems.files import Fault, system_from_text
from gearwright.web.questions import Shown

_MOST_STEPS = 30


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
