"""The command that runs the Discord bot."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gearwright.cli import options
from gearwright.cli.long_running import shorten_pauses, until_interrupted
from gearwright.cli.options import Option, command
from gearwright.cli.workshop_folder import folder_option, places
from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.wording import plain
from gearwright.hosting.discord_setup import STEPS, TOKEN

if TYPE_CHECKING:
    from gearwright.bot.running import Running


@command(
    "discord",
    folder_option(),
    options.campaign_option(),
    Option(["--code"], is_flag=True, help="Only print new codes that claim a channel."),
    examples=["discord --code", "discord --code --campaign steam.gearwright"],
)
def discord_command(folder: Path | None, campaign: str | None, code: bool) -> None:
    """Run the Discord bot, so that your table can play from a channel.

    Without a token in GEARWRIGHT_DISCORD_TOKEN it prints the set-up steps. With one, it prints the
    link that invites the bot, and a code for each campaign that has no channel yet.
    """
    folder, named = places(folder, campaign)
    if code:
        _print_codes(folder, named, even_if_claimed=True)
        return
    with until_interrupted(), started(folder, named) as bot:
        click.echo("The bot is running. Ctrl+C stops.")
        sys.stdout.flush()
        shorten_pauses()
        # On Windows, Ctrl+C cannot break a wait that has no end.
        while not bot.ended.wait(0.5):
            pass
        raise click.exceptions.Exit(1)


@contextmanager
def started(folder: Path, named: Path | None) -> Iterator["Running"]:
    # It is taken out, so that neither a worker nor the browser inherits it.
    token = os.environ.pop(TOKEN, "").strip().strip("'\"").removeprefix("Bot ")
    installed = find_spec("discord") is not None
    if not (token and installed):
        steps = STEPS[installed:] if not token else STEPS[:1] + STEPS[-2:]
        numbered = "".join(f"\n{number}. {step}" for number, step in enumerate(steps, 1))
        raise BadInput(f"The bot is not set up yet. It takes about five minutes:{numbered}")
    from gearwright.bot.running import running

    with running(token, folder) as bot:
        click.echo(f"Invite the bot to your Discord server: {bot.invitation.result()}")
        _print_codes(folder, named, even_if_claimed=False)
        yield bot


def _print_codes(folder: Path, named: Path | None, *, even_if_claimed: bool) -> None:
    from gearwright.commands.campaign import Campaign
    from gearwright.hosting.channels import CODE_MINUTES, Channels
    from gearwright.web.campaign_folder import CampaignFolder

    channels, lines, codes = Channels(folder), [], False
    # A fault in the channels' own file must not pass for a fault in each campaign.
    channels.every()
    for file in [named] if named else CampaignFolder(folder).files().values():
        try:
            with Campaign.open(file) as campaign:
                called = f"{campaign.name} ({file.name})"
                claimed = ", ".join(f"#{channel.name}" for channel in channels.of(campaign))
                if claimed and not even_if_claimed:
                    lines.append(f"{called} is played in {claimed}.")
                else:
                    lines.append(f"{called}: /table claim code:{channels.code_for(campaign)}")
                    codes = True
        except CampaignError as error:
            lines.append(str(error))
    if codes:
        click.echo(
            "Type a campaign's line in its channel. The code makes you its game master, so keep "
            f"it to yourself. It works once, within {CODE_MINUTES} minutes."
        )
    for line in lines:
        click.echo(f"  {plain(line)}")
    if not lines:
        click.echo(
            f"There is no campaign in {plain(str(folder))} yet. Name one with --campaign, or make "
            "one with 'gearwright serve'."
        )
