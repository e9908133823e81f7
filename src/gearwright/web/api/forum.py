"""Routes for plans, posts, spreadsheets, published pages and a campaign's house rules."""

import secrets
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from gearwright.campaign.preparing import rule_named
from gearwright.campaign.saved import action_fields
from gearwright.publish import formats
from gearwright.publish.gathering import turn_post
from gearwright.votes.resolving import Resolution
from gearwright.web.access import Keeping, Visiting
from gearwright.web.api import answers, bodies
from gearwright.web.api.answers import gives
from gearwright.web.api.reading import CAMPAIGN
from gearwright.web.api.writing import Once
from gearwright.web.pages import files, posts
from gearwright.web.worker_pool import in_worker

router = APIRouter(prefix=CAMPAIGN)
Format = Literal["bbcode", "markdown", "discord"]
_FILE = {"required": True, "content": {"application/octet-stream": {}}}


class Planning(bodies.Body):
    plan: str = Field(description="The winning plan, as the forum gives it.")
    corrections: dict[int, str | None] = Field(
        {}, description="By line: what to roll, like 'Boiler x2 by Greta', or null for story."
    )


class Resolving(Planning, bodies.WithDice):
    pass


class RollingAction(bodies.WithDice, bodies.Noted):
    name: str
    by: str | None = Field(None, description="Who does it this once.")


class Adopting(bodies.Noted):
    house_rules: dict[str, Any] | None = Field(
        description="What a house-rule file would hold, or null for the published rules."
    )


class Plan(answers.Answer):
    lines: list[dict[str, Any]]
    rolls: int
    unsure: list[int]


class Resolved(answers.Answer):
    events: list[answers.Entry]
    spare: list[str]


class Paste(answers.Answer):
    """Only Discord can need more than one message."""

    messages: list[str]


class Imported(answers.Answer):
    verdict: str
    rows: list[dict[str, Any]]


@router.post("/plan", **gives(Plan))
def plan(visit: Keeping, body: Planning) -> Any:
    """Match a plan's lines to projects and saved actions. Nothing is rolled."""
    return visit.keeper.plan(body.plan, body.corrections).to_json()


@router.post("/resolve", **gives(Resolved))
def resolve(visit: Keeping, once: Once, body: Resolving) -> Any:
    """Roll all that a plan matches, or nothing. A plan with an unsure line is refused."""
    keeper, made = visit.keeper, list[Resolution]()

    def roll() -> None:
        matched = keeper.plan(body.plan, body.corrections)
        made.append(keeper.resolve(matched, dice=body.dice, seed=body.seed, choices=body.choices))

    logged = keeper.once(once.idempotency_key or secrets.token_hex(16), roll)
    return (made[0] if made else Resolution(logged)).to_json()


@router.post("/rules/{rule}/save", **gives(answers.Entry))
def save_action(visit: Keeping, once: Once, rule: str, body: bodies.Starting) -> Any:
    """Keep a rule with its character and inputs under a name, for plans to use."""
    system = visit.view.system
    given = body.arguments(action_fields(system, rule_named(system, rule)).values(), "name")
    return once(lambda: visit.keeper.save_action(rule, body.name, **given))


@router.post("/actions/roll", **gives(answers.Entry))
def roll_action(visit: Keeping, once: Once, body: RollingAction) -> Any:
    """Roll a saved action."""
    return once(lambda: visit.keeper.roll_action(body.name, **body.model_dump(exclude={"name"})))


@router.post("/house-rules", **gives(answers.Entry))
def use_house_rules(visit: Keeping, once: Once, body: Adopting) -> Any:
    """Play under these house rules from now on."""
    return once(lambda: visit.keeper.use_house_rules(**dict(body)))


@router.get("/post", **gives(Paste))
def post(visit: Visiting, turn: str | None = None, format: Format = "bbcode") -> Any:
    """A turn's results and sheets as players know them, ready to paste."""
    return {"messages": in_worker(formats.messages, turn_post(visit.players, turn), format)}


@router.get("/copy", **gives(Paste))
def copy(
    visit: Visiting,
    event: int | None = None,
    name: str = "",
    kind: str = "",
    format: Format = "bbcode",
) -> Any:
    """One event, or one thing with its forecast, as players know it, ready to paste."""
    return {"messages": in_worker(formats.messages, posts.public(visit, event, name, kind), format)}


@router.post("/tables/{kind}", openapi_extra={"requestBody": _FILE}, **gives(Imported))
async def import_table(
    visit: Keeping,
    request: Request,
    kind: str,
    preview: bool = False,
    update: bool = False,
    secret: bool = False,
    skip: Annotated[list[str] | None, Query(description="A column to leave out.")] = None,
    sheet: str | None = None,
) -> Any:
    """Enter every row of a CSV or xlsx file, which is the body, or else none."""
    report = await run_in_threadpool(
        visit.keeper.import_table,
        kind,
        await request.body(),
        preview=preview,
        update=update,
        secret=secret,
        skip=skip or (),
        sheet=sheet,
    )
    return report.to_json()


router.get("/tables/{kind}.csv", name="export_table", **answers.sends("text/csv"))(files.table)
router.get("/log.csv", name="export_log", **answers.sends("text/csv"))(files.log)
router.get("/pages.zip", name="publish", **answers.sends("application/zip"))(files.published)
