"""What a channel has yet to be told. Every event reaches it this way, from the players' log."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from gearwright.bot import buttons, messages
from gearwright.bot.messages import Message
from gearwright.bot.visit import request_id
from gearwright.campaign.reports import Entry, Log
from gearwright.campaign.series import Series
from gearwright.commands.campaign import Campaign
from gearwright.hosting.channels import Channel, Channels, new_key
from gearwright.publish import layout

MOST_POSTED_SINGLY = 10
_MOST_AT_ONCE = 500


@dataclass(frozen=True)
class Due:
    """Once `message` is posted, the channel is up to date as far as `event`."""

    event: int
    message: Message | None = None


def due(channel: Channel) -> list[Due]:
    with channel.open() as campaign, campaign.reading():
        players = campaign.players
        # The log is shorter than what was posted if a backup has been put back.
        last = min(players.version, channel.posted + _MOST_AT_ONCE)
        if last == channel.posted:
            return []
        numbers = range(channel.posted + 1, last + 1)
        entries = [players.entry(n) for n in numbers if _wanted(channel, players, n)]
        found = list(_posts(channel, players, list(_summed_up(players, entries))))
    return found if found and found[-1].event == last else [*found, Due(last)]


def _wanted(channel: Channel, players: Campaign, number: int) -> bool:
    return channel.follows or request_id(channel) in (players.event(number).request or "")


def _summed_up(players: Campaign, entries: list[Entry]) -> Iterator[Entry]:
    """Rolls that were made at once are posted as one message."""

    def series(entry: Entry) -> int | None:
        return players.event(entry.event or 0).batch if entry.kind == "work" else None

    for batch, run in groupby(entries, series):
        rolls = list(run)
        standing = all(roll.state == "stands" for roll in rolls)
        yield from [Series.summing_up(rolls)] if batch and standing and rolls[1:] else rolls


def _posts(channel: Channel, players: Campaign, entries: list[Entry]) -> Iterator[Due]:
    if len(entries) > MOST_POSTED_SINGLY:
        cut = len(entries) - MOST_POSTED_SINGLY // 2
        earlier, entries = entries[:cut], entries[cut:]
        text = f"Meanwhile, {cut:,} events happened. They are in this file."
        files = messages.attached(layout.blocks(Log(tuple(earlier))))
        yield Due(earlier[-1].event or 0, Message(text, files=files))
    for entry in entries:
        message = messages.of_entry(entry, buttons.under(entry, players, channel))
        yield Due(entry.event or 0, message)


def mark(channels: Channels, channel: Channel, event: int) -> None:
    with channels.changing(channel) as stored:
        if event < channel.posted:
            # Numbers will come again, so the old buttons must not fit them.
            stored.key = new_key()
        stored.posted = event
