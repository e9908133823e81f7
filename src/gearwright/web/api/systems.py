"""Routes that need no campaign: the systems, and their rules."""

from typing import Any

from fastapi import APIRouter

from gearwright.campaign.preparing import rule_named
from gearwright.core.errors import BadInput
from gearwright.core.wording import listed
from gearwright.engine import DiceRule
from gearwright.hosting.worker_pool import CALCULATORS
from gearwright.lab.questions import odds_or_result
from gearwright.systems import STARTERS, SYSTEMS, load
from gearwright.web.api import answers, bodies
from gearwright.web.api.answers import gives

router = APIRouter()


@router.get("/systems", **gives(list[answers.System]))
def systems() -> Any:
    """The systems and the starters, with the names of their rules, commands and kinds of thing."""
    return [
        {
            "name": system.name,
            "title": system.game.title,
            "rules": [rule.command for rule in system.rules],
            "commands": [command.command for command in system.commands],
            "kinds": system.kinds,
        }
        for system in map(load, SYSTEMS | STARTERS)
    ]


@router.post("/systems/{system}/rules/{rule}/roll", **gives(answers.Result))
def roll_alone(system: str, rule: str, body: bodies.Rolling) -> Any:
    """Roll a rule, or work out one without dice."""
    kind = rule_named(load(system), rule)
    made = kind(**body.arguments(kind))
    if isinstance(made, DiceRule):
        return made.roll(dice=body.source, choices=body.choices).to_json()
    if given := [
        n for n in ("dice", "seed", "choices") if getattr(body, n) not in (None, "", (), [])
    ]:
        raise BadInput(f"{made.title} has no dice, so leave out {listed(given)}.", given[0])
    return CALCULATORS.run(odds_or_result, made).to_json()


@router.post("/systems/{system}/rules/{rule}/odds", **gives(answers.Forecast))
def odds_alone(system: str, rule: str, body: bodies.Forecasting) -> Any:
    """Forecast a rule."""
    kind = rule_named(load(system), rule)
    if not issubclass(kind, DiceRule):
        raise BadInput(f"{kind.command} has no dice, so it has no odds.")
    return CALCULATORS.run(odds_or_result, kind(**body.arguments(kind)), body.within).to_json()
