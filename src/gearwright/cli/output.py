"""Printing a report in the format that was asked for."""

import json
import sys
from collections.abc import Mapping
from typing import Any, Protocol

import click

from gearwright.cli.options import Option
from gearwright.core.errors import BadInput

FORMATS = ("text", "markdown", "bbcode", "discord")
_CHOSEN = "gearwright.format"


class Report(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def _only_one(context: click.Context, option: click.Parameter, value: Any) -> Any:
    # Checked while parsing, so that nothing is rolled for a command that is then refused.
    if value and (first := context.meta.setdefault(_CHOSEN, option.opts[0])) != option.opts[0]:
        raise BadInput(f"Choose one of {first} and {option.opts[0]}.")
    return value


def output_options() -> list[Option]:
    formats = click.Choice(FORMATS, case_sensitive=False)
    return [
        Option(
            ["--json", "as_json"], is_flag=True, callback=_only_one, help="Print one JSON object."
        ),
        Option(["--csv", "as_csv"], is_flag=True, callback=_only_one, help="Print a table as CSV."),
        Option(["--format"], type=formats, callback=_only_one, help="Print it ready to paste."),
    ]


def emit(report: Report, given: Mapping[str, Any]) -> None:
    """`given` holds the values of `output_options`."""
    if given.get("as_json"):
        sys.stdout.write(json.dumps(report.to_json(), indent=2) + "\n")
    elif given.get("as_csv"):
        from gearwright.publish.tabular import as_csv

        sys.stdout.flush()
        sys.stdout.buffer.write(as_csv(report).encode(errors="replace"))
    elif given.get("format") in (None, "text"):
        from gearwright.publish import layout, terminal

        terminal.write(layout.blocks(report))
    else:
        from gearwright.publish.formats import render

        sys.stdout.write(render(report, given["format"]))
