"""Commands that make a campaign's file, or take it elsewhere."""

import json
import shlex
from typing import IO, Any

import click

from gearwright.cli import options
from gearwright.cli.derived import Derived
from gearwright.cli.options import ENVIRONMENT, Option, command
from gearwright.cli.output import emit, output_options
from gearwright.cli.output_file import file_options
from gearwright.commands.campaign import Campaign
from gearwright.commands.files import Backup, Export, Publish, Verify
from gearwright.commands.shared import OtherRules
from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.inputs import Raw
from gearwright.core.wording import listed, plain
from gearwright.systems import STARTERS, SYSTEMS, is_file_name


@command(
    "new",
    *options.field_options(OtherRules),
    options.campaign_option(),
    *output_options(),
    examples=[
        "new steam.gearwright --system quest --name 'Blessed Steam'",
        "new try.gearwright --system reign --example",
        "new crew.gearwright --system clocks",
    ],
)
@click.argument("file", required=False, type=click.Path(readable=False))
@click.option(
    "--system",
    required=True,
    metavar="NAME",
    help=f"{listed(SYSTEMS, 'or')}; a starter: {listed(STARTERS, 'or')}; or your own FILE.toml.",
)
@click.option("--name", metavar="TEXT", help="The campaign's name, if not the file's.")
@click.option("--example", is_flag=True, help="Fill it with the system's example game.")
def new_command(
    file: str | None, system: str, name: str | None, example: bool, **given: Any
) -> None:
    """Start a campaign in a new file."""

    path = options.needed_path(file or given["campaign"])
    house = options.house_rules_in(given)
    if example and (name or house):
        raise BadInput("The example has its own name and rules. Change them after it is made.")
    if example and is_file_name(system):
        raise BadInput("Your own file has no example game. Leave out --example.")
    made = (
        Campaign.example(path, system=system)
        if example
        else Campaign.create(path, system=system, name=name, house_rules=house)
    )
    with made, options.for_players(made, given) as view:
        emit(view.status(), given)
    if options.campaign_path(None) != path and not given["as_json"]:
        hint = f"Add --campaign {shlex.quote(path)} to later commands, or set {ENVIRONMENT} to it."
        click.echo(f"\n{plain(hint)}")


@command(
    "import",
    options.campaign_option(),
    *output_options(),
    examples=["import steam.json --campaign copy.gearwright"],
)
@click.argument("export", type=click.File("rb"))
def import_command(export: IO[bytes], **given: Any) -> None:
    """Make a new campaign file from an export."""
    path = options.needed_path(given["campaign"])
    with Campaign.import_(path, export) as made, options.for_players(made, given) as view:
        emit(view.status(), given)


class _WritesFiles(Derived):
    def answer(self, campaign: Campaign, fields: Raw, given: Raw) -> None:
        path = str(campaign.run(self.kind(**fields)))
        said = plain(_WROTE[self.kind].format(path))
        click.echo(json.dumps({"path": path}) if given["as_json"] else said)


class _Verify(Derived):
    def answer(self, campaign: Campaign, fields: Raw, given: Raw) -> int:
        emit(report := campaign.verify(), given)
        return 0 if report.sound else CampaignError.exit_status


_WROTE: dict[object, str] = {
    Backup: "Backed up to {}.",
    Publish: "Published. Open {}, or upload the folder to your host.",
}
_JSON = [Option(["--json", "as_json"], is_flag=True, help="Print one JSON object.")]
export_command, verify_command = Derived(Export, output=[*_JSON, *file_options()]), _Verify(Verify)
backup_command, publish_command = (_WritesFiles(kind, output=_JSON) for kind in (Backup, Publish))
