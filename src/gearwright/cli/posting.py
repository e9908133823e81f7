"""Commands that take a turn from the winning vote to the finished post."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from gearwright.campaign.preparing import Modified, rule_named
from gearwright.campaign.saved import ACTION, action_fields
from gearwright.cli import options
from gearwright.cli.asking import with_answers
from gearwright.cli.base import Group
from gearwright.cli.options import command, input_options, opened, pairs, typed_inputs
from gearwright.cli.output import emit, output_options
from gearwright.cli.playing import SystemCommand
from gearwright.core.errors import BadInput, GearwrightError, NotFound
from gearwright.core.fields import fields_of
from gearwright.core.names import key
from gearwright.core.system import System
from gearwright.core.text import decoded, read_bytes
from gearwright.core.wording import counted, plain, quoted
from gearwright.publish import layout, terminal
from gearwright.votes.matching import Pick
from gearwright.votes.plans import Plan, PlanLine
from gearwright.votes.reading import PLAN_CHARACTERS

if TYPE_CHECKING:
    from gearwright.commands.campaign import Campaign

_STORY = "story"


def _shared() -> list[click.Parameter]:
    return [options.campaign_option(), *output_options()]


@command("post", *_shared(), examples=["post --format bbcode", "post Spring --format discord"])
@click.argument("named", metavar="[TURN]", required=False)
@click.option("--turn", hidden=True)
def post_command(named: str | None, turn: str | None, **given: Any) -> None:
    """Write this turn's results and the sheets, ready to paste.

    It is always what players may know. TURN is the number or the name of an earlier turn, which
    is posted with the sheets as they stood at its end.
    """
    with opened(given["campaign"]) as campaign:
        emit(campaign.post(turn=turn if named is None else named), given)


@command("publish", options.campaign_option(), examples=["publish site"])
@click.argument("folder", type=click.Path(readable=False))
def publish_command(folder: str, **given: Any) -> None:
    """Write what players may know as a folder of web pages.

    Any host of static pages can serve them. Run it again to bring them up to date. It overwrites
    nothing that it did not write.
    """
    if not folder.strip():
        raise BadInput("Name the folder to publish into, like: gearwright publish site")
    with opened(given["campaign"]) as campaign:
        index = campaign.publish(folder)
    click.echo(plain(f"Published. Open {index}, or upload the folder to your host."))


@command(
    "resolve",
    *options.dice_options(),
    *_shared(),
    examples=[
        "resolve plan.txt",
        "resolve plan.txt --line '3=Boiler x2 by Greta' --story 4 --yes",
    ],
)
@click.argument("file", type=click.Path(readable=False, allow_dash=True), default="-")
@click.option("--line", "lines", multiple=True, metavar="N=NAME", help="Roll this for line N.")
@click.option("--story", multiple=True, type=int, metavar="N", help="Roll nothing for line N.")
@click.option("--yes", is_flag=True, help="Roll without asking, if no line is unsure.")
@click.option("--preview", is_flag=True, help="Only show the matches.")
def resolve_command(file: str, yes: bool, preview: bool, **given: Any) -> None:
    """Roll the winning plan, from FILE or pasted in.

    Each line is matched to a project or a saved action, or left as story. You see the matches
    first and settle any that are unsure; then all are rolled, or none. Away from a terminal,
    nothing is rolled without --yes.
    """
    if yes and preview:
        raise BadInput("Choose one of --yes and --preview.")
    corrections = _corrections(given["lines"], given["story"])
    with opened(given["campaign"]) as campaign:
        text = _pasted(file)
        plan = campaign.plan(text, corrections)
        if not (yes or preview or given["as_json"]) and sys.stdin.isatty():
            plan = _agreed(campaign, text, corrections)
        elif not yes:
            emit(plan, given)
            if not any(given[name] for name in ("as_json", "as_csv", "format")):
                click.echo("  Correct it with --line N=NAME or --story N, and roll it with --yes.")
            return
        resolution = with_answers(
            given,
            lambda dice, choices, ask: campaign.resolve(plan, dice=dice, choices=choices, ask=ask),
        )
    emit(resolution, given)


def _corrections(lines: tuple[str, ...], story: tuple[int, ...]) -> dict[int, Pick | str | None]:
    numbers = [text.partition("=")[0].strip() for text in lines]
    for text, number in zip(lines, numbers, strict=True):
        if "=" not in text or not (number.isdecimal() and len(number) < 10):
            raise BadInput(f"Write --line {quoted(text)} as N=NAME, like 3=Boiler.")
    named = [*map(int, numbers), *set(story)]
    if twice := [number for number in set(named) if named.count(number) > 1]:
        raise BadInput([f"Line {number} is corrected twice. Keep one." for number in twice])
    return {int(n): name for n, name in pairs(lines).items()} | dict.fromkeys(story)


def _pasted(file: str) -> str:
    # No character takes more than four bytes.
    most = 4 * PLAN_CHARACTERS
    if file == "-" and sys.stdin.isatty():
        keys = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        click.echo(f"Paste the plan, then press {keys} on an empty line.", err=True)
        return sys.stdin.read(most)
    content = sys.stdin.buffer.read(most + 1) if file == "-" else read_bytes(file, most, "the plan")
    if len(content) > most:
        raise BadInput(f"The plan is past the limit of {PLAN_CHARACTERS:,} characters.")
    return decoded(content, "The plan")


def _agreed(campaign: "Campaign", text: str, corrections: dict[int, Pick | str | None]) -> Plan:
    """Ask about each unsure line, and any other that the game master picks, until they agree."""
    while True:
        plan = campaign.plan(text, corrections)
        terminal.write(layout.blocks(plan), sys.stderr)
        asked = plan.unsure
        if not asked:
            question = f"Make {counted(plan.rolls, 'roll')}? yes, no, or a line's number to change"
            numbers = [str(line.number) for line in plan.lines]
            answers = click.Choice(["yes", "y", "no", "n", *numbers], case_sensitive=False)
            answer = click.prompt(question, type=answers, show_choices=False, err=True)
            if answer in ("no", "n"):
                raise click.Abort
            if answer not in numbers:
                return plan
            asked = (plan.lines[int(answer) - 1],)
        for line in asked:
            corrections[line.number] = _meant(campaign, text, line)


def _meant(campaign: "Campaign", text: str, line: PlanLine) -> Pick | None:
    offered = {str(n): pick for n, pick in enumerate((*line.suggestions, None), 1)}

    def understood(answer: str) -> list[Pick | None]:
        meant = None if key(answer) == _STORY else offered.get(answer.strip(), answer)
        try:
            return [campaign.plan(text, {line.number: meant}).lines[line.number - 1].pick]
        except GearwrightError as fault:
            raise click.UsageError(plain(str(fault))) from None

    click.echo(plain(f"Line {line.number}: {line.text}"), err=True)
    for number, pick in offered.items():
        click.echo(plain(f"  {number}. {pick or 'story: roll nothing'}"), err=True)
    question = "A number, or a name like 'Boiler x2 by Greta'"
    answers: list[Pick | None] = click.prompt(question, value_proc=understood, err=True)
    return answers[0]


class _RuleCommand(SystemCommand):
    """A command that takes the flags of the rule that its first word names."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, more=self._flags, **kwargs)
        self._words: list[str] = []

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self._words = list(args)
        return super().parse_args(ctx, args)

    def _flags(self, system: System) -> list[click.Parameter]:
        if self._words and not self._words[0].startswith("-"):
            rule = rule_named(system, self._words[0])
            return input_options(action_fields(system, rule).values(), f"For {rule.command}")
        for flag, word in zip(self._words, self._words[1:], strict=False):
            with suppress(NotFound):
                if not flag.startswith("-") or "=" in flag:
                    rule = rule_named(system, word)
                    return input_options(action_fields(system, rule).values(), "Inputs")
        return []

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        # A free roll's expression takes the words that RULE and NAME leave.
        return sorted(super().get_params(ctx), key=lambda parameter: parameter.nargs == -1)


def _save(rule: str, name: str, **given: Any) -> None:
    """Keep a rule with its character and inputs under a name.

    RULE is one of the system's rules, or 'roll', and takes the same flags here. To list them, give
    RULE and the campaign beside --help. The sheet is read anew each time the action is rolled.
    """
    inputs = typed_inputs(given) | {name: given[name] for name in ("by", "note", "secret")}
    with opened(given["campaign"]) as campaign:
        emit(campaign.save_action(rule, name, **inputs), given)


@command(
    "roll",
    options.by_option("Who does it this once, if not its own character."),
    *input_options(fields_of(Modified), "Options"),
    *options.dice_options(),
    options.note_option(),
    *_shared(),
    examples=["action roll 'Craft flintlocks' --modifier Rain=-1"],
)
@click.argument("name", shell_complete=options.completing(ACTION))
def _roll(name: str, **given: Any) -> None:
    """Roll a saved action."""
    inputs = typed_inputs(given) | {"by": given["by"], "note": given["note"]}
    with opened(given["campaign"]) as campaign:
        entry = with_answers(
            given,
            lambda dice, choices, ask: campaign.roll_action(
                name, dice=dice, choices=choices, ask=ask, **inputs
            ),
        )
    emit(entry, given)


action_command = Group("action", help="Save a roll under a name, for plans to use, or roll it.")
action_command.add_command(
    _RuleCommand(
        "save",
        callback=_save,
        help=_save.__doc__,
        params=[
            click.Argument(["rule"]),
            click.Argument(["name"]),
            options.by_option("The character who does it."),
            options.secret_option(),
            options.note_option(),
            *_shared(),
        ],
        examples=[
            "action save craft 'Craft flintlocks' --by Greta --item Flintlock --using engineering",
            "action save roll Weather 2d6",
        ],
    )
)
action_command.add_command(_roll)
