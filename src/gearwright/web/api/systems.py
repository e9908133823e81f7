"""Routes that need no campaign: the systems, and their rules."""

from typing import Any

from fastapi import APIRouter

from gearwright.campaign.preparing import rule_named
from gearwright.core.errors import BadInput
from gearwright.core.fields import fields_of
from gearwright.core.inputs import Raw
from gearwright.core.rule import Rule
from gearwright.engine import Calculation, DiceRule
from gearwright.systems import SYSTEMS, load
from gearwright.web.api import answers, bodies
from gearwright.web.api.answers import gives
from gearwright.web.worker_pool import in_worker

router = APIRouter()


def odds_json(rule: Rule, within: float | None) -> Raw:
    if not isinstance(rule, DiceRule):
        raise BadInput(f"{rule.title} has no dice, so it has no odds.")
    return rule.odds(within=within).to_json()


@router.get("/systems", **gives(list[answers.System]))
def systems() -> Any:
    """The systems, with the names of their rules, commands and kinds of thing."""
    return [
        {
            "name": system.name,
            "title": system.game.title,
            "rules": [rule.command for rule in system.rules],
            "commands": [command.command for command in system.commands],
            "kinds": system.kinds,
        }
        for system in map(load, SYSTEMS)
    ]


@router.post("/systems/{system}/rules/{rule}/roll", **gives(answers.Result))
def roll_alone(system: str, rule: str, body: bodies.Rolling) -> Any:
    """Roll a rule, or work out one without dice."""
    kind, dice = rule_named(load(system), rule), ("dice", "seed", "choices")
    made = kind(**body.arguments(fields_of(kind), *dice))
    if isinstance(made, DiceRule):
        return made.roll(**body.model_dump(include=set(dice))).to_json()
    assert isinstance(made, Calculation)
    if body.dice or body.seed is not None:
        raise BadInput(f"{made.title} has no dice, so leave out dice and seed.", "dice")
    return in_worker(made.result).to_json()


@router.post("/systems/{system}/rules/{rule}/odds", **gives(answers.Forecast))
def odds_alone(system: str, rule: str, body: bodies.Forecasting) -> Any:
    """Forecast a rule."""
    kind = rule_named(load(system), rule)
    return in_worker(odds_json, kind(**body.arguments(fields_of(kind), "within")), body.within)
