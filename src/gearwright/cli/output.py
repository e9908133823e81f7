"""Printing a report in the format that was asked for."""

import io
import json
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import click

from gearwright.cli.options import SEES_SECRETS, Option, pasting
from gearwright.cli.output_file import file_options, write
from gearwright.core.errors import BadInput
from gearwright.core.forecast import Forecast
from gearwright.core.result import Result
from gearwright.publish.blocks import Block, Line
from gearwright.publish.result_layout import forecast_blocks, result_blocks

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
        Option(
            ["--format"],
            type=formats,
            callback=_only_one,
            help="Print it ready to paste, as players may know it.",
        ),
        Option(["--with-secrets"], is_flag=True, help="Paste the game master's view instead."),
        *file_options(),
    ]


def emit(report: Report, given: Mapping[str, Any]) -> None:
    """`given` holds the values of `output_options`."""
    if given.get("as_json"):
        write(json.dumps(report.to_json(), indent=2) + "\n", given)
    elif given.get("as_csv"):
        from gearwright.publish.tabular import as_csv

        write(as_csv(report).encode(errors="replace"), given)
    elif given.get("format") in (None, "text"):
        from gearwright.publish import terminal

        text = None if given.get("output") is None else io.StringIO()
        terminal.write(_blocks(report), text)
        if text:
            write(text.getvalue(), given)
    elif pasted := _to_paste(report, given):
        from gearwright.publish.formats import render

        write(render(pasted, given["format"], with_secrets=True), given)


def _blocks(report: Report) -> Iterable[Block]:
    """Only a campaign's reports, such as an event, need the layouts that load its code."""
    if isinstance(report, Forecast):
        return forecast_blocks(report)
    if isinstance(report, Result) and not hasattr(report, "event"):
        return result_blocks(report)
    from gearwright.publish import layout

    return map(_with_command, layout.blocks(report))


def _with_command(block: Block) -> Block:
    """A line with what to type, if it suggests a command."""
    if not isinstance(block, Line) or (one := block.suggestion) is None:
        return block
    words = ("gearwright", one.command, one.option and f"--{one.option}", one.value)
    return Line(f"{block.text} Try: {' '.join(filter(None, words))}", block.tone)


def _to_paste(report: Report, given: Mapping[str, Any]) -> Report | None:
    """A report that was made in sight of secrets is pasted only in its `for_players` form."""
    if not pasting(given):
        return report
    known: Report | None = getattr(report, "for_players", None)
    if known is None and not click.get_current_context().meta.get(SEES_SECRETS):
        return report
    if known is None:
        said = (
            "There is nothing to paste: players may not know this. --with-secrets gives your view."
        )
        if getattr(report, "event", 0) is None:
            raise BadInput(said)
        logged = getattr(report, "event", None)
        click.echo(f"Logged as event {logged}. {said}" if logged else said, err=True)
    return known
