"""The balance lab's options, which every rule has."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from gearwright.cli.options import Option
from gearwright.cli.output import Report
from gearwright.core.choices import ABOUT_BOOSTS, ABOUT_INVESTS
from gearwright.core.errors import BadInput
from gearwright.core.names import key
from gearwright.core.wording import listed, plain, quoted

if TYPE_CHECKING:
    from gearwright.core.rule import Rule
    from gearwright.lab.cells import Setup

LAB = "The balance lab"
QUESTIONS = ("sweep", "solve", "compare", "advise", "strategy")
_CHOICES = {"invests": "--invest", "boosts": "--boost"}
_PATIENCE = 0.5  # seconds before a sweep shows its progress


def _picture(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
    if path is not None:
        from gearwright.publish.charts import format_of

        format_of(path)
    return path


def _share(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        return float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        raise BadInput(f"Write --chance like 0.8 or 80%, not {quoted(text)}.") from None


def plot_option(heading: str = "Options") -> Option:
    return Option(
        ["--plot"],
        metavar="FILE",
        type=click.Path(readable=False),
        callback=_picture,
        help="Also draw it, as a .png or .svg chart.",
        heading=heading,
    )


def advise_option(heading: str = "Options") -> Option:
    about = "Show what each change open to the player would buy, best first."
    return Option(["--advise"], is_flag=True, help=about, heading=heading)


def strategy_options(heading: str = "Options") -> Iterator[Option]:
    about = "Work out the best way to finish: what to do now, and when to spend what."
    yield Option(["--strategy"], is_flag=True, help=about, heading=heading)
    for name, about in (("invests", ABOUT_INVESTS), ("boosts", ABOUT_BOOSTS)):
        yield Option(
            [_CHOICES[name], name],
            multiple=True,
            metavar="CHOICE",
            help=f"{about} For --strategy.  [repeatable]",
            heading=heading,
        )


def lab_options(rule: "type[Rule]") -> Iterator[Option]:
    about = "Try each value of an input or a ruling, like NAME=1..30 or NAME=5,10.  [repeatable]"
    yield Option(["--sweep"], multiple=True, metavar="NAME=VALUES", help=about, heading=LAB)
    if getattr(rule, "successes", None):
        about = "Find the least helpful value of this input that still meets --chance."
        yield Option(["--solve"], metavar="NAME", help=about, heading=LAB)
        about = "The chance of success that --solve must reach, like 0.8 or 80%."
        yield Option(["--chance"], metavar="P", callback=_share, help=about, heading=LAB)
        yield advise_option(LAB)
    if hasattr(rule, "parts"):
        yield from strategy_options(LAB)
    if rule.game:
        about = (
            "Set a house-rule file, or a ruling as NAME=VALUE, beside the rules in force. "
            "The word 'rulings' shows which rulings matter.  [repeatable]"
        )
        yield Option(["--compare"], multiple=True, metavar="RULES", help=about, heading=LAB)
    yield plot_option(LAB)


def questions(given: Mapping[str, Any]) -> list[str]:
    """The lab's flags that were given."""
    return [f"--{name}" for name in QUESTIONS if given.get(name) not in (None, False, ())]


def check_flags(given: Mapping[str, Any]) -> None:
    asked = questions(given)
    if len(asked) > 1 and asked != ["--sweep", "--compare"]:
        raise BadInput(f"Choose one of {listed(asked)}.")
    for name, flag in _CHOICES.items():
        if given.get(name) and "--strategy" not in asked:
            raise BadInput(f"{flag} is a choice for a strategy to weigh, so add --strategy.")
    if "--solve" in asked and given["chance"] is None:
        raise BadInput("--solve needs the chance to reach, like --chance 0.8.")
    if "--solve" not in asked and given.get("chance") is not None:
        raise BadInput("--chance is what --solve aims for, so add --solve NAME, like --solve pool.")


def answer(setup: "Setup", given: Mapping[str, Any]) -> Report:
    from gearwright.lab.questions import Question

    sides = given.get("compare") or None
    if any(key(side) == "rulings" for side in sides or ()):
        if len(given["compare"]) > 1 or given["sweep"]:
            raise BadInput(
                "--compare rulings stands alone. Leave out --sweep and any other --compare."
            )
        sides = ()
    pairs = (text.partition("=") for text in given["sweep"])
    over = [(name.strip(), values if equals else None) for name, equals, values in pairs]
    names = ("within", "solve", "chance", "advise", "strategy", *_CHOICES)
    rest = {name: given[name] for name in names if name in given}
    with _progress() as watcher:
        report: Report = Question(setup, sweep=over or None, compare=sides, **rest).answer(watcher)
    return report


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    """A bar on the terminal, once a sweep has turned out to be long."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task, shown_from = bar.add_task("Sweeping"), time.monotonic() + _PATIENCE
    with ExitStack() as stack:

        def watcher(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if done < total and not bar.live.is_started and time.monotonic() > shown_from:
                stack.enter_context(bar)

        yield watcher


def save_chart(report: Report, given: Mapping[str, Any]) -> None:
    if given.get("plot") is not None:
        from gearwright.publish.charts import plot

        plot(report, given["plot"])
        click.echo(f"Chart saved as {plain(given['plot'])}.", err=True)
