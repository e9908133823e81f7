"""The game master's page for the Discord bot: a code that claims a channel, and its channels."""

from fastapi import APIRouter
from starlette.responses import Response

from gearwright.commands.actor import Role
from gearwright.core.names import pick
from gearwright.hosting.channels import CODE_MINUTES, Channels
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.forms import Posted

campaign_router = APIRouter(dependencies=[open_to(Role.GAME_MASTER)])


def _channels(visit: Visit) -> Channels:
    return Channels(visit.site.campaigns.folder)


def _page(visit: Visit, code: str = "") -> Response:
    claimed = _channels(visit).of(visit.view)
    return visit.page("discord.html", code=code, minutes=CODE_MINUTES, claimed=claimed)


@campaign_router.get("/discord")
def discord_page(visit: Visiting) -> Response:
    return _page(visit)


@campaign_router.post("/discord")
def change_discord(visit: Visiting, posted: Posted) -> Response:
    channels = _channels(visit)
    if pick(str(posted.get(":do")), ("code", "release"), "deed") == "code":
        return _page(visit, channels.code_for(visit.view))
    for channel in channels.of(visit.view):
        if str(channel.id) == posted.get("channel"):
            channels.release(channel)
    return visit.go("/discord")
