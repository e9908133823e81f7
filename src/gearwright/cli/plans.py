"""Resolving a plan on the command line, where the game master settles each unsure line."""

import sys
from dataclasses import replace

import click

from gearwright.cli.base import Group
from gearwright.cli.derived import Derived
from gearwright.cli.options import Option, pairs, pasting
from gearwright.cli.output import emit
from gearwright.commands.campaign import Campaign
from gearwright.commands.plans import PreviewPlan, Resolve, RollAction, SaveAction
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.text import decoded, read_bytes
from gearwright.core.wording import counted, listed, plain, quoted
from gearwright.publish import layout, terminal
from gearwright.votes.picks import Pick
from gearwright.votes.plans import Plan, PlanLine, preview
from gearwright.votes.reading import PLAN_CHARACTERS

_STORY = "story"


class _Resolve(Derived):
    """Roll the winning plan, or a tally's winner, from FILE or pasted in.

    Each line is matched to a project or a saved action, or left as story. You see the matches
    and the bill first, and settle any line that is unsure; then all are rolled, or none. Away from
    a terminal, nothing is rolled without --yes.
    """

    def answer(self, campaign: Campaign, fields: Raw, given: Raw) -> int | None:
        if given["yes"] and given["preview"]:
            raise BadInput("Choose one of --yes and --preview.")
        corrections, text = (
            _corrections(given["lines"], given["story"]),
            _pasted(given["file"], given["encoding"]),
        )
        tally: Raw = {name: fields.pop(name) for name in ("top", "winners") if name in fields}
        plan = campaign.plan(text, corrections, **tally)
        if not any(given[name] for name in ("yes", "preview", "as_json")) and sys.stdin.isatty():
            plan = _agreed(campaign, text, corrections, tally)
        elif not given["yes"]:
            if pasting(given):
                known = _as_known(campaign, plan, PreviewPlan.of(tally, plan=text), corrections)
                plan = replace(plan, for_players=known)
            emit(plan, given)
            if not any(given[name] for name in ("as_json", "as_csv", "format")):
                if rivals := [line.number for line in plan.lines if line.rival and plan.unsure]:
                    click.echo(f"  Say which line won, {listed(rivals, 'or')}, with --winner N.")
                click.echo("  Correct it with --line N=NAME or --story N, and roll it with --yes.")
            return None
        return super().answer(campaign, fields | {"plan": plan}, given)


def _as_known(
    campaign: Campaign, plan: Plan, asked: PreviewPlan, corrections: dict[int, Pick | str | None]
) -> Plan:
    """The plan as matched to what players know. A line corrected to a secret is story to them."""
    secret = {
        line.number: None for line in plan.lines if line.secret and line.number in corrections
    }
    with campaign.players.reading() as draft:
        return preview(
            draft, asked.plan, corrections | secret, top=asked.top, winners=asked.winners
        )


def _corrections(lines: tuple[str, ...], story: tuple[int, ...]) -> dict[int, Pick | str | None]:
    numbers = [text.partition("=")[0].strip() for text in lines]
    for text, number in zip(lines, numbers, strict=True):
        if "=" not in text or not (number.isdecimal() and len(number) < 10):
            raise BadInput(f"Write --line {quoted(text)} as N=NAME, like 3=Boiler.")
    named = [*map(int, numbers), *set(story)]
    if twice := [number for number in set(named) if named.count(number) > 1]:
        raise BadInput([f"Line {number} is corrected twice. Keep one." for number in twice])
    return {int(n): name for n, name in pairs(lines).items()} | dict.fromkeys(story)


def _pasted(file: str, encoding: str | None) -> str:
    # No character takes more than four bytes.
    most = 4 * PLAN_CHARACTERS
    if file == "-" and sys.stdin.isatty():
        keys = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        click.echo(f"Paste the plan, then press {keys} on an empty line.", err=True)
        return sys.stdin.read(most)
    content = sys.stdin.buffer.read(most + 1) if file == "-" else read_bytes(file, most, "the plan")
    if len(content) > most:
        raise BadInput(f"The plan is past the limit of {PLAN_CHARACTERS:,} characters.")
    return decoded(content, "The plan", encoding)


def _agreed(
    campaign: Campaign, text: str, corrections: dict[int, Pick | str | None], tally: Raw
) -> Plan:
    """Ask about each unsure line, and any other that the game master picks, until they agree."""
    while True:
        plan = campaign.plan(text, corrections, **tally)
        terminal.write(layout.blocks(plan), sys.stderr)
        asked = plan.unsure
        if asked and (winner := _winner(plan)):
            tally = tally | {"winners": [*tally.get("winners", ()), winner]}
            continue
        if not asked:
            deed = f"Make {counted(plan.rolls, 'roll')}" if plan.rolls else "Keep its story"
            question = f"{deed}? yes, no, or a line's number to change"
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


def _winner(plan: Plan) -> int | None:
    if not (rivals := [str(line.number) for line in plan.lines if line.rival]):
        return None
    question = f"Which line won, {listed(rivals, 'or')}? Or press Enter to settle each line"
    answers = click.Choice([*rivals, ""])
    answer = click.prompt(
        question, "", type=answers, show_choices=False, show_default=False, err=True
    )
    return int(answer) if answer else None


def _meant(campaign: Campaign, text: str, line: PlanLine) -> Pick | None:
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


resolve_command = _Resolve(
    Resolve,
    click.Argument(["file"], type=click.Path(readable=False, allow_dash=True), default="-"),
    Option(["--line", "lines"], multiple=True, metavar="N=NAME", help="Roll this for line N."),
    Option(["--story"], multiple=True, type=int, metavar="N", help="Roll nothing for line N."),
    Option(["--yes"], is_flag=True, help="Roll without asking, if no line is unsure."),
    Option(["--preview"], is_flag=True, help="Only show the matches."),
    Option(["--encoding"], metavar="TEXT", help="The file's, like cp1250, if letters look wrong."),
    fixed={"plan": None, "corrections": {}},
    help=_Resolve.__doc__,
    examples=[
        "resolve plan.txt",
        "resolve tally.txt --top 4",
        "resolve plan.txt --line '3=Boiler x2 by Greta' --story 4 --yes",
    ],
)
action_command = Group(
    "action",
    help="Save a roll under a name, for plans to use, or roll it.",
    commands=[Derived(SaveAction), Derived(RollAction)],
)
