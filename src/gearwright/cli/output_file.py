"""Where a command's output goes: the terminal, or the file that --output names."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click

from gearwright.cli.options import Option
from gearwright.core.errors import BadInput, CampaignError
from gearwright.core.text import replace_file
from gearwright.core.wording import plain, quoted

_DATABASE = b"SQLite format 3\0"


def file_options() -> list[Option]:
    return [
        Option(
            ["--output"],
            metavar="FILE",
            type=click.Path(readable=False),
            callback=_writable,
            help="Write it to this file instead of printing it.",
        ),
        Option(
            ["--overwrite"], is_flag=True, is_eager=True, help="Let --output replace an older file."
        ),
    ]


def _writable(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
    # Checked while parsing, so that nothing is rolled for a command that is then refused.
    overwrite = bool(context.params.get("overwrite"))
    if path is None and overwrite:
        raise BadInput("--overwrite needs --output FILE.")
    if path is not None and not context.resilient_parsing:
        try:
            TemporaryFile(dir=_target(path, overwrite=overwrite).parent).close()
        except BadInput:
            raise
        except (OSError, ValueError) as error:
            raise BadInput(_cannot_write(path, error)) from None
    return path


def _target(path: str, *, overwrite: bool) -> Path:
    from gearwright.campaign.database import is_reserved

    file = Path(os.path.realpath(path))
    if sys.platform == "win32" and is_reserved(Path(path).name):
        raise BadInput(f"Windows keeps the name {quoted(path)} for a device. Choose another.")
    if not file.exists():
        return file
    if not file.is_file():
        raise BadInput(f"{quoted(path)} is not a file. Give --output a file's name.")
    with file.open("rb") as old:
        if old.read(len(_DATABASE)) == _DATABASE:
            raise BadInput(
                f"{quoted(path)} is a campaign, and is never replaced. Choose another name."
            )
    if not overwrite:
        raise BadInput(f"{quoted(path)} exists already. Choose another name, or add --overwrite.")
    return file


def _cannot_write(path: str, error: Exception) -> str:
    return f"Cannot write {quoted(path)}: {getattr(error, 'strerror', None) or error}."


def write(content: str | bytes, given: Mapping[str, Any]) -> None:
    """Print it or, with --output, save all of it or none. `given` holds `file_options`."""
    path = given.get("output")
    if path is None and isinstance(content, str):
        sys.stdout.write(content)
        return
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    try:
        # The command itself may have made a campaign of that name.
        file = _target(path, overwrite=given["overwrite"])
        replace_file(file, data)
    except OSError as error:
        raise CampaignError(
            f"{_cannot_write(path, error)} Whatever the command logged stands."
        ) from None
    click.echo(f"Wrote {plain(path)}.", err=True)
