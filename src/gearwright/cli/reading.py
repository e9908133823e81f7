"""Commands that look at a campaign."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from gearwright.cli import lab, options
from gearwright.cli.options import command
from gearwright.cli.output import Report, emit, output_options
from gearwright.core.errors import BadInput

if TYPE_CHECKING:
    from gearwright.campaign.view import View

_A_PAGE = 20


def _shared() -> list[click.Parameter]:
    return [options.as_player_option(), options.campaign_option(), *output_options()]


@contextmanager
def viewing(given: Mapping[str, Any]) -> Iterator["View"]:
    with options.opened(given["campaign"]) as campaign:
        yield campaign.players if given["as_player"] else campaign


@command("status", *_shared(), examples=["status", "status --as-player"])
@click.option("--all", "everything", is_flag=True, help="Include older and retired things.")
def status_command(everything: bool, **given: Any) -> None:
    """List the characters, the projects and what has been made."""
    with viewing(given) as view:
        emit(view.status(everything=everything), given)


@command(
    "show",
    options.kind_option(),
    options.within_option(),
    lab.advise_option(),
    lab.plot_option(),
    *_shared(),
    examples=[
        "show Greta",
        "show Flintlock --within 5",
        "show Flintlock --advise",
        "show Flintlock --kind design",
    ],
)
@click.argument("name", shell_complete=options.completing())
def show_command(name: str, **given: Any) -> None:
    """Show a character or a thing, or a project with its forecast from here on."""
    with viewing(given) as view:
        card = view.show(name, kind=given["kind"], within=given["within"])
    report: Report = card
    if given["advise"]:
        from gearwright.lab.advising import advise_project

        if not card.work_left:
            raise BadInput(
                f"{card.name} is not a project in progress. For advice on a roll, add --advise "
                "and --by to the rule's own command."
            )
        report = advise_project(card)
    lab.save_chart(report, given)
    emit(report, given)


@command("log", options.kind_option(), *_shared(), examples=["log", "log --about Flintlock --all"])
@click.option("--last", type=int, metavar="N", help=f"How many.  [default {_A_PAGE}; all as JSON]")
@click.option("--all", "everything", is_flag=True, help="Every event.")
@click.option("--before", type=int, metavar="N", help="Only events before this one.")
@click.option("--turn", type=int, metavar="N", help="Only events of this turn.")
@click.option("--about", metavar="NAME", help="Only events about this character or thing.")
@click.option("--search", metavar="WORDS", help="Only events with these words.")
def log_command(last: int | None, everything: bool, **given: Any) -> None:
    """Show what has happened, oldest first."""
    if last is None and not (everything or given["as_json"]):
        last = _A_PAGE
    filters = {name: given[name] for name in ("before", "turn", "about", "kind", "search")}
    with viewing(given) as view:
        emit(view.log(last=last, **filters), given)
