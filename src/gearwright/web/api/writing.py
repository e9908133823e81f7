"""Routes that change a campaign, its links, or the campaigns."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Request
from starlette.concurrency import run_in_threadpool

from gearwright.campaign.preparing import rule_named
from gearwright.campaign.reports import Entry
from gearwright.commands.campaign import Campaign
from gearwright.core.fields import fields_of
from gearwright.core.inputs import Raw
from gearwright.web.access import Acting, AsGameMaster, Keeping, Visit
from gearwright.web.api import answers, bodies
from gearwright.web.api.answers import gives
from gearwright.web.api.reading import CAMPAIGN, campaign_fields
from gearwright.web.pages import home, log
from gearwright.web.pages import links as links_page
from gearwright.web.roll_forms import check_fresh
from gearwright.web.site import Site

router = APIRouter()
_ENTRY = gives(answers.Entry)
_KEY = "A request with a key that was seen before acts no more, and gets the first one's entry."


@dataclass
class _Once:
    visit: Acting
    idempotency_key: Annotated[str | None, Header(description=_KEY)] = None

    def __call__(self, act: Callable[[], Entry]) -> Raw:
        actor = self.visit.actor
        if self.idempotency_key is None:
            with actor.transaction():
                return act().to_json()
        made: list[Entry] = []
        logged = actor.once(self.idempotency_key, lambda: made.append(act()))
        return (made or logged)[-1].to_json()


Once = Annotated[_Once, Depends()]


def _rule_arguments(visit: Visit, rule: str, body: bodies.WithInputs, *positional: str) -> Raw:
    system = visit.view.system
    return body.arguments(campaign_fields(system, rule_named(system, rule)), *positional)


@router.post(f"{CAMPAIGN}/rules/{{rule}}/roll", **_ENTRY)
def roll(visit: Acting, once: Once, rule: str, body: bodies.CampaignRolling) -> Any:
    """Play a rule with the numbers from a sheet, apply its effects and log it."""
    return once(lambda: visit.actor.roll(rule, **_rule_arguments(visit, rule, body)))


@router.post(f"{CAMPAIGN}/rules/{{rule}}/start", **_ENTRY)
def start(visit: Acting, once: Once, rule: str, body: bodies.Starting) -> Any:
    """Open a project."""
    given = _rule_arguments(visit, rule, body, "name")
    return once(lambda: visit.actor.start(rule, body.name, **given))


@router.post(f"{CAMPAIGN}/work", **_ENTRY)
def work(visit: Acting, once: Once, body: bodies.Working) -> Any:
    """Make a project's next roll."""
    project_turn = visit.view.system.project_turn
    given = body.arguments(fields_of(project_turn) if project_turn else (), "project", "version")

    def worked() -> Entry:
        check_fresh(visit.view.show(body.project, kind="project"), body.version)
        return visit.actor.work(body.project, **given)

    return once(worked)


@router.post(f"{CAMPAIGN}/commands/{{command}}", **_ENTRY)
def run_command(visit: Acting, once: Once, command: str, body: bodies.Commanding) -> Any:
    """Run one of the system's own commands."""
    given = body.arguments(fields_of(visit.view.system.command(command)))
    return once(lambda: visit.actor.command(command, **given))


@router.post(f"{CAMPAIGN}/choose", **_ENTRY)
def choose(visit: Acting, once: Once, body: bodies.Choosing) -> Any:
    """Choose differently in a roll, such as where the Master Die goes. The dice stay."""
    return once(lambda: log.chosen(visit, body.event, body.choices))


@router.post(f"{CAMPAIGN}/amend", **_ENTRY)
def amend(visit: Keeping, once: Once, body: bodies.Amending) -> Any:
    """Correct a roll and keep its dice. `inputs` are any of those that the roll takes."""
    given = body.arguments(visit.keeper.fields_to_amend(body.event), "event")
    return once(lambda: visit.keeper.amend(body.event, **given))


@router.post(f"{CAMPAIGN}/undo", **_ENTRY)
def undo(visit: Keeping, once: Once, body: bodies.Undoing) -> Any:
    """Take back an event."""
    return once(lambda: visit.keeper.undo(**dict(body)))


@router.post(f"{CAMPAIGN}/add", **_ENTRY)
def add(visit: Keeping, once: Once, body: bodies.Adding) -> Any:
    """Enter a character or another of the system's things."""
    return once(lambda: visit.keeper.add(**dict(body)))


@router.post(f"{CAMPAIGN}/set", **_ENTRY)
def override(visit: Keeping, once: Once, body: bodies.Setting) -> Any:
    """Override a thing's values. An empty one is cleared."""

    def changed() -> Entry:
        check_fresh(visit.view.show(body.name, kind=body.kind), body.version)
        return visit.keeper.set(**body.model_dump(exclude={"version"}))

    return once(changed)


@router.post(f"{CAMPAIGN}/rename", **_ENTRY)
def rename(visit: Keeping, once: Once, body: bodies.Renaming) -> Any:
    """Rename a thing or, with the kind "campaign", the campaign."""
    return once(lambda: visit.keeper.rename(**dict(body)))


@router.post(f"{CAMPAIGN}/hand", **_ENTRY)
def hand(visit: Keeping, once: Once, body: bodies.Handing) -> Any:
    """Hand a thing to a character."""
    return once(lambda: visit.keeper.hand(**dict(body)))


@router.post(f"{CAMPAIGN}/retire", **_ENTRY)
def retire(visit: Keeping, once: Once, body: bodies.Naming) -> Any:
    """Take a thing out of play."""
    return once(lambda: visit.keeper.retire(**dict(body)))


@router.post(f"{CAMPAIGN}/restore", **_ENTRY)
def restore(visit: Keeping, once: Once, body: bodies.Naming) -> Any:
    """Bring a retired thing back."""
    return once(lambda: visit.keeper.restore(**dict(body)))


@router.post(f"{CAMPAIGN}/reveal", **_ENTRY)
def reveal(visit: Keeping, once: Once, body: bodies.Revealing) -> Any:
    """Make a secret public."""
    return once(lambda: visit.keeper.reveal(**dict(body)))


@router.post(f"{CAMPAIGN}/turn", **_ENTRY)
def turn(visit: Keeping, once: Once, body: bodies.Turning) -> Any:
    """Start the next turn."""
    return once(lambda: visit.keeper.turn(**dict(body)))


def _link(place: links_page.Place) -> Raw:
    return {"character": place.name, "address": place.address, "own_dice": place.own_dice}


@router.post(f"{CAMPAIGN}/links", **gives(answers.Link))
def issue_link(visit: Keeping, body: bodies.Linking) -> Any:
    """Make a link. The one that it replaces stops working."""
    seat = visit.keeper.seat(body.character) if body.character is not None else None
    character, own_dice = (seat.character_id, body.own_dice) if seat else (None, False)
    link = visit.site.links.issue(visit.keeper, character, own_dice=own_dice)
    return _link(links_page.place_of(visit, link, seat.character if seat else None))


@router.delete(f"{CAMPAIGN}/links", **gives(None))
def revoke_link(visit: Keeping, character: str) -> None:
    """Revoke a character's link."""
    visit.site.links.revoke(visit.keeper, visit.keeper.seat(character).character_id)


def _listing(site: Site, path: Path) -> Raw:
    with Campaign.open(path) as made:
        return {
            "campaign": site.campaigns.slug_of(path),
            "name": made.name,
            "system": made.system.name,
        }


@router.post("/campaigns", **gives(answers.Listing))
def new(site: AsGameMaster, body: bodies.Creating) -> Any:
    """Start a campaign."""
    return _listing(site, home.create(site, **dict(body)))


_EXPORT = {"required": True, "content": {"application/json": {"schema": {"type": "object"}}}}


@router.post("/import", openapi_extra={"requestBody": _EXPORT}, **gives(answers.Listing))
async def import_campaign(site: AsGameMaster, request: Request, name: str = "imported") -> Any:
    """Make a campaign from an export, which is the body. `name` is for its file and address."""
    export = await request.body()
    return await run_in_threadpool(lambda: _listing(site, home.import_(site, export, name)))
