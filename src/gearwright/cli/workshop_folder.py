"""The folder that the web table and the Discord bot run over."""

from pathlib import Path

import click

from gearwright.cli import options
from gearwright.cli.options import Option


def folder_option() -> Option:
    return Option(
        ["--folder"],
        type=click.Path(file_okay=False, path_type=Path),
        metavar="FOLDER",
        help="Where campaigns, links and seats are kept, if not in your data folder.",
    )


def places(folder: Path | None, campaign: str | None) -> tuple[Path, Path | None]:
    """The workshop's folder, and the campaign that was named, once it is known to open."""
    from platformdirs import user_data_path

    if named := options.campaign_path(campaign):
        with options.opened(named):
            pass
    return folder or user_data_path("gearwright", appauthor=False), Path(named) if named else None
