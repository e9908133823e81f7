"""The balance lab's routes. Like the calculators, they need no campaign."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from gearwright.campaign.preparing import rule_named
from gearwright.core.choices import ABOUT_BOOSTS, ABOUT_INVESTS
from gearwright.core.house_rules import house_rules_from
from gearwright.hosting.worker_pool import LAB
from gearwright.lab.axes import sides_of
from gearwright.lab.cells import Setup
from gearwright.lab.questions import Question
from gearwright.systems import load
from gearwright.web import questions
from gearwright.web.api import answers, bodies
from gearwright.web.api.answers import gives
from gearwright.web.pages.calculators import as_download

router = APIRouter(prefix="/systems/{system}/rules/{rule}")
Format = Annotated[
    Literal["png", "svg", "csv"] | None, Query(description="A chart or a table in place of JSON.")
]


class Sweeping(bodies.Forecasting):
    over: dict[str, list[int | str | bool] | str | None] = Field(
        description="The values of each input or ruling: a list, text like 1..30, or null for "
        "every choice."
    )


class Solving(bodies.Forecasting):
    name: str = Field(description="The input to solve for.")
    chance: float = Field(description="The chance of success to reach, like 0.8.")


class Comparing(bodies.Forecasting):
    other_rulings: dict[str, str] = Field({}, description="Readings to try, each by itself.")
    other_house_rules: dict[str, Any] | None = Field(None, description="House rules to try.")


class Planning(bodies.Forecasting):
    invests: list[str] = Field([], description=ABOUT_INVESTS)
    boosts: list[str] = Field([], description=ABOUT_BOOSTS)


class Rows(answers.Answer):
    title: str
    rows: list[dict[str, Any]]


_ROWS = gives(Rows, *questions.FILE_TYPES.values())


def _answered(system: str, rule: str, body: bodies.Forecasting, format: Format, **ask: Any) -> Any:
    kind = rule_named(load(system), rule)
    question = Question(Setup(kind, body.arguments(kind)), body.within, **ask)
    if format:
        return as_download(question, format)
    return LAB.run(questions.as_json, question)


@router.post("/sweep", **_ROWS)
def sweep(system: str, rule: str, body: Sweeping, format: Format = None) -> Any:
    """A rule's odds for every mix of values."""
    return _answered(system, rule, body, format, sweep=[*body.over.items()])


@router.post("/solve", **_ROWS)
def solve(system: str, rule: str, body: Solving, format: Format = None) -> Any:
    """The least helpful value of one input that still succeeds with a given chance."""
    return _answered(system, rule, body, format, solve=body.name, chance=body.chance)


@router.post("/compare", **_ROWS)
def compare(system: str, rule: str, body: Comparing, format: Format = None) -> Any:
    """The same work under other rules. Given none, it tells which rulings matter."""
    sides = sides_of(body.other_rulings, house_rules_from(body.other_house_rules))
    return _answered(system, rule, body, format, compare=sides)


@router.post("/advise", **_ROWS)
def advise(system: str, rule: str, body: bodies.Forecasting, format: Format = None) -> Any:
    """What each change open to the player would buy, best first."""
    return _answered(system, rule, body, format, advise=True)


@router.post("/strategy", **gives(answers.Strategy, *questions.FILE_TYPES.values()))
def plan_work(system: str, rule: str, body: Planning, format: Format = None) -> Any:
    """The best way to finish long work: what to do now, and when to spend what."""
    choices = {"invests": body.invests, "boosts": body.boosts}
    return _answered(system, rule, body, format, strategy=True, **choices)
