"""Who asks, in which channel, and the campaign as they may know it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from gearwright.commands.campaign import Campaign
from gearwright.core.errors import CampaignError, NotAllowed
from gearwright.hosting.channels import Channel, Channels


@dataclass(frozen=True)
class Asker:
    """Discord's ids for an interaction, the member who made it, and its channel."""

    interaction: int
    member: int
    channel: int
    channel_name: str = ""


@dataclass(frozen=True)
class Visit:
    asker: Asker
    channel: Channel
    view: Campaign


def request_id(channel: Channel, own: object = "") -> str:
    """The relay knows by its start which events were made in a channel."""
    return f"discord-{channel.key}-{own}"


@dataclass(frozen=True)
class Workshop:
    channels: Channels
    # Calls a pure function that may take long.
    compute: Callable[..., Any]
    # Plans that were shown and can still be rolled, each with the command that matched it.
    plans: dict[tuple[str, str], tuple[Any, Any]] = field(default_factory=dict)

    @contextmanager
    def visited(self, asker: Asker) -> Iterator[Visit]:
        channel = self.channels.get(asker.channel)
        if channel is None:
            raise NotAllowed(
                "No campaign is played in this channel. The game master starts one here with "
                "/table claim."
            )
        try:
            campaign = channel.open()
        except CampaignError:
            if asker.member == channel.game_master:
                raise
            # The reason names a file on the game master's computer.
            raise CampaignError("The campaign cannot be opened. Tell the game master.") from None
        with campaign:
            actor = channel.actor(asker.member, campaign)
            call = replace(campaign.call, actor=actor, compute=self.compute)
            yield Visit(asker, channel, Campaign(call))
