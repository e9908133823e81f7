"""Commands that move a campaign's play on, or take it back."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import Any

import click

from gearwright.cli import options
from gearwright.cli.asking import with_answers
from gearwright.cli.base import Command
from gearwright.cli.options import command, input_options, opened, typed_inputs
from gearwright.cli.output import emit, output_options
from gearwright.core.errors import GearwrightError
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Inputs
from gearwright.core.system import System


class SystemCommand(Command):
    """A command that has more options once the campaign's system is known."""

    def __init__(
        self, *args: Any, more: Callable[[System], list[click.Parameter]], **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self._more = more
        self._added: list[click.Parameter] = []

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [
            word for arg in args for word in (arg.split("=", 1) if arg.startswith("--") else [arg])
        ]
        path = next((value for flag, value in pairwise(words) if flag == "--campaign"), None)
        self._added = []
        lenient = ctx.resilient_parsing or not {"-h", "--help"}.isdisjoint(args)
        with suppress(*([GearwrightError] if lenient else [])), opened(path, ctx) as campaign:
            self._added = self._more(campaign.system)
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self._added, *super().get_params(ctx)]


def work_options(system: System) -> list[click.Parameter]:
    return (
        input_options(fields_of(system.project_turn), f"For {system.name}")
        if system.project_turn
        else []
    )


def _every_input(system: System) -> list[click.Parameter]:
    models: list[type[Inputs]] = [
        *system.rules,
        *system.actions,
        *filter(None, [system.project_turn]),
    ]
    found: dict[str, InputField] = {
        field.flag: field for model in models for field in fields_of(model)
    }
    return input_options(found.values(), "Inputs", hidden=True)


def _shared() -> list[click.Parameter]:
    return [options.note_option(), options.campaign_option(), *output_options()]


def _work(project: str, **given: Any) -> None:
    """Make a project's next roll.

    The campaign's system adds options, such as --modifier. To list them, name the campaign
    beside --help.
    """
    inputs = typed_inputs(given) | {"by": given["by"], "note": given["note"]}
    with opened(given["campaign"]) as campaign:
        entry = with_answers(
            given,
            lambda dice, choices, ask: campaign.work(
                project, dice=dice, choices=choices, ask=ask, **inputs
            ),
        )
    emit(entry, given)


work_command = SystemCommand(
    "work",
    callback=_work,
    help=_work.__doc__,
    more=work_options,
    params=[
        click.Argument(["project"], shell_complete=options.completing("project")),
        options.by_option("Who does the work this once, if not the project's owner."),
        *options.dice_options(),
        *options.rulebook_options(),
        *_shared(),
    ],
    examples=[
        "work Flintlock",
        "work Flintlock --dice 5,6,5,6,5,1,2 --modifier Rain=-1 --note 'The roof leaks'",
    ],
)


def _amend(event: int | None, **given: Any) -> None:
    """Correct a roll and keep its dice.

    Give the flags of the roll that should have been different. Dice that it already had stay as
    they fell; any more are generated, or come from --dice. If the sheet was wrong, set it right
    and then amend with no flags. Without EVENT, the latest roll is amended.
    Take EVENT from 'gearwright log': a post has other numbers once there is a secret.
    """
    inputs = typed_inputs(given) | {"note": given["note"]}
    with opened(given["campaign"]) as campaign:
        entry = with_answers(
            given,
            lambda dice, choices, ask: campaign.amend(
                event, dice=dice, choices=choices or None, ask=ask, **inputs
            ),
        )
    emit(entry, given)


amend_command = SystemCommand(
    "amend",
    callback=_amend,
    help=_amend.__doc__,
    more=_every_input,
    params=[
        click.Argument(["event"], type=int, required=False),
        *options.dice_options(),
        *options.rulebook_options(),
        *_shared(),
    ],
    examples=["amend --modifier 'Good tools=+1'", "amend 12 --modifier Blessing=+1 --dice 6"],
)


@command("undo", *_shared(), examples=["undo", "undo 12 --note 'Wrong character'"])
@click.argument("event", type=int, required=False)
def undo_command(event: int | None, **given: Any) -> None:
    """Take back the latest event, or the one numbered.

    The log keeps both. If later events depend on it, they are named and nothing changes.
    Take EVENT from 'gearwright log': a post has other numbers once there is a secret.
    """
    with opened(given["campaign"]) as campaign:
        emit(campaign.undo(event, note=given["note"]), given)


@command("turn", *_shared(), examples=["turn", "turn 'Spring 2512'"])
@click.argument("name", required=False)
def turn_command(name: str | None, **given: Any) -> None:
    """Start the next turn, with a name if you like."""
    with opened(given["campaign"]) as campaign:
        emit(campaign.turn(name, note=given["note"]), given)
