"""Routes that change no campaign."""

from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from sse_starlette import EventSourceResponse
from starlette.responses import Response

from gearwright.campaign.preparing import rule_named
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.rule import Rule
from gearwright.core.system import System
from gearwright.engine import Calculation, DiceRule
from gearwright.lab.advising import advise_project
from gearwright.lab.handout import handout
from gearwright.systems import SYSTEMS, load
from gearwright.web import events
from gearwright.web.access import Visit, visited
from gearwright.web.api import answers, bodies
from gearwright.web.api.answers import gives
from gearwright.web.forms import distinct
from gearwright.web.pages import home
from gearwright.web.worker_pool import in_worker

router = APIRouter()

CAMPAIGN = "/campaigns/{campaign}"
LONGEST_PAGE = 500
AsPlayer = Annotated[bool, Query(description="For the game master: only what players may know.")]


def _reading(request: Request, campaign: str, as_player: AsPlayer = False) -> Iterator[Visit]:
    with visited(request, campaign, as_player=as_player) as visit:
        yield visit


Reading = Annotated[Visit, Depends(_reading)]


def campaign_fields(system: System, rule: type[Rule]) -> tuple[InputField, ...]:
    return distinct(fields_of(rule), fields_of(system.action(rule)))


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


@router.get("/campaigns", **gives(list[answers.Listing]))
def campaigns(request: Request) -> Any:
    """The campaigns that the token opens."""
    found = [one for one in home.listed(request) if not one.fault]
    return [{"campaign": one.slug, "name": one.name, "system": one.system} for one in found]


@router.get(CAMPAIGN, **gives(answers.Status))
def status(visit: Reading, everything: bool = False) -> Any:
    """Characters, projects with their forecasts, and the latest of all else."""
    return in_worker(visit.view.status(everything=everything).to_json)


@router.get(f"{CAMPAIGN}/show", **gives(answers.Card))
def show(visit: Reading, name: str, kind: str | None = None, within: float | None = None) -> Any:
    """A character, project or other thing."""
    card = visit.view.show(name, kind=kind, within=within)
    return in_worker(card.to_json) if card.work_left else card.to_json()


@router.get(f"{CAMPAIGN}/advice", **gives(answers.Advice))
def advice(visit: Reading, project: str, within: float | None = None) -> Any:
    """What each change open to the player would buy."""
    return in_worker(
        advise_project, visit.view.show(project, kind="project", within=within)
    ).to_json()


@router.get(f"{CAMPAIGN}/log", **gives(answers.Log))
def log(
    visit: Reading,
    last: Annotated[int, Query(ge=0, le=LONGEST_PAGE)] = 50,
    before: int | None = None,
    turn: int | None = None,
    about: str | None = None,
    kind: str | None = None,
    search: Annotated[str | None, Query(max_length=500)] = None,
) -> Any:
    """A page of the log."""
    found = visit.view.log(
        last=last, before=before, turn=turn, about=about, kind=kind, search=search
    )
    return found.to_json()


@router.get(f"{CAMPAIGN}/rules", **gives(answers.Rulebook))
def rules(visit: Reading) -> Any:
    """The rules in force."""
    return handout(visit.view.system.game, visit.view.rulebook).to_json()


@router.get(f"{CAMPAIGN}/export", **gives(dict[str, Any]))
def export(visit: Reading) -> Response:
    """The whole campaign for the game master, and the players' view of it for anyone else."""
    return home.exported(visit)


@router.post(f"{CAMPAIGN}/rules/{{rule}}/odds", **gives(answers.Forecast))
def odds(visit: Reading, rule: str, body: bodies.CampaignForecasting) -> Any:
    """Forecast a rule with the numbers from a sheet. Nothing is logged."""
    system = visit.view.system
    given = body.arguments(campaign_fields(system, rule_named(system, rule)), "within")
    return in_worker(
        odds_json, visit.view.rule(rule, **{"by": visit.character} | given), body.within
    )


@router.get(f"{CAMPAIGN}/events", **answers.sends("text/event-stream"))
def changes(request: Request, campaign: str, as_player: AsPlayer = False) -> EventSourceResponse:
    """Server-sent events: the number of the latest event, now and whenever it changes."""
    return events.stream(request, campaign, as_player=as_player)
