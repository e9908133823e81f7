"""Commands that make a campaign's file, or take it elsewhere."""

import json
import shlex
import sys
from typing import IO, Any

import click

from gearwright.cli import options
from gearwright.cli.options import ENVIRONMENT, command, opened
from gearwright.cli.output import emit, output_options
from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.house_rules import HouseRules, house_rules_from
from gearwright.core.wording import listed, plain
from gearwright.systems import SYSTEMS


@command(
    "new",
    *options.rulebook_options(),
    options.campaign_option(),
    *output_options(),
    examples=[
        "new steam.gearwright --system quest --name 'Blessed Steam'",
        "new try.gearwright --system reign --example",
    ],
)
@click.argument("file", required=False, type=click.Path(readable=False))
@click.option("--system", required=True, metavar="NAME", help=f"{listed(SYSTEMS, 'or')}.")
@click.option("--name", metavar="TEXT", help="The campaign's name, if not the file's.")
@click.option("--example", is_flag=True, help="Fill it with the system's example game.")
def new_command(
    file: str | None, system: str, name: str | None, example: bool, **given: Any
) -> None:
    """Start a campaign in a new file."""
    from gearwright.commands.campaign import Campaign

    path = options.needed_path(file or given["campaign"])
    house = house_rules_from(given["house_rules"])
    if given["rulings"]:
        house = HouseRules(rulings=given["rulings"]).over(house or HouseRules())
    if example and (name or house):
        raise BadInput("The example has its own name and rules. Change them after it is made.")
    made = (
        Campaign.example(path, system=system)
        if example
        else Campaign.create(path, system=system, name=name, house_rules=house)
    )
    with made:
        emit(made.status(), given)
    if options.campaign_path(None) != path and not given["as_json"]:
        hint = f"Add --campaign {shlex.quote(path)} to later commands, or set {ENVIRONMENT} to it."
        click.echo(f"\n{plain(hint)}")


@command(
    "export",
    options.as_player_option(),
    options.campaign_option(),
    examples=["export > steam.json"],
)
@click.option("--json", "as_json", is_flag=True, hidden=True)
def export_command(**given: Any) -> None:
    """Print the whole campaign as JSON, secrets included."""
    with opened(given["campaign"]) as campaign:
        if given["as_player"]:
            sys.stdout.write(json.dumps(campaign.players.export(), indent=2) + "\n")
        else:
            sys.stdout.write(campaign.export())


@command(
    "import",
    options.campaign_option(),
    *output_options(),
    examples=["import steam.json --campaign copy.gearwright"],
)
@click.argument("export", type=click.File("rb"))
def import_command(export: IO[bytes], **given: Any) -> None:
    """Make a new campaign file from an export."""
    from gearwright.campaign.transfer import MOST_BYTES
    from gearwright.commands.campaign import Campaign

    path = options.needed_path(given["campaign"])
    with Campaign.import_(path, export.read(MOST_BYTES + 1)) as campaign:
        emit(campaign.status(), given)


@command(
    "backup",
    options.campaign_option(),
    examples=["backup", "backup before-the-siege.gearwright", "backup ~/Backups"],
)
@click.argument("to", required=False, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def backup_command(to: str | None, **given: Any) -> None:
    """Copy the campaign, even while it is being played or served.

    TO is a new file, or a folder. Without it, the copy goes beside the campaign, with today's
    date in its name. Nothing is overwritten.
    """
    with opened(given["campaign"]) as campaign:
        path = str(campaign.backup(to))
    click.echo(json.dumps({"path": path}) if given["as_json"] else f"Backed up to {plain(path)}.")


@command("verify", options.campaign_option(), *output_options(), examples=["verify"])
def verify_command(**given: Any) -> int:
    """Check the campaign's file, and replay every roll from its dice.

    Nothing is changed. The exit status is 1 if anything differs.
    """
    with opened(given["campaign"]) as campaign:
        report = campaign.verify()
    emit(report, given)
    return 0 if report.sound else CampaignError.exit_status
