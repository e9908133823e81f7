"""Commands for house-rule files, and the handout of the rules in force."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from gearwright.campaign.database import new_file
from gearwright.cli import options
from gearwright.cli.base import Group
from gearwright.cli.options import command, opened
from gearwright.cli.output import emit, output_options
from gearwright.commands.shared import Noted, OtherRules
from gearwright.core.errors import BadInput
from gearwright.core.house_rules import HouseRules
from gearwright.core.result import Result, Section
from gearwright.core.rulebook import Game, Rulebook
from gearwright.core.wording import counted, plain
from gearwright.lab.handout import handout
from gearwright.lab.starter import starter
from gearwright.systems import load, system_from

_file = click.Path(readable=False)
_system = click.option("--system", metavar="NAME", help="The system, if not the campaign's.")
house_rules_command = Group("house-rules", help="Write, check and adopt a file of house rules.")


def _in_force(system: str | None, given: Mapping[str, Any]) -> tuple[Game[Any], Rulebook[Any]]:
    """A flag beats a file, which beats the campaign's own rules."""
    house = options.house_rules_in(given) or HouseRules()
    hiding, own = options.pasting(given) or given.get("as_player"), None
    named = system_from(system) if system else load(house.system) if house.system else None
    game = (named.for_players if hiding else named).game if named else None
    if options.campaign_path(given.get("campaign")):
        with options.viewing({"campaign": None, **given}) as campaign:
            view = campaign.players if hiding else campaign
            game = game or view.system.game
            if game is view.system.game:
                own = view.rulebook.house_rules
    if game is None:
        raise BadInput("Name the system, such as quest, or a campaign with --campaign.")
    if hiding:
        house = game.known_house_rules(house) or HouseRules()
        click.get_current_context().meta[options.SEES_SECRETS] = False
    return game, game.rulebook(house_rules=house.over(own) if own else house)


@command(
    "rules",
    *options.field_options(OtherRules),
    options.as_player_option(),
    options.as_character_option(),
    options.campaign_option(),
    *output_options(),
    examples=["rules quest", "rules quest --house-rules ours.toml --format bbcode"],
)
@click.argument("system", required=False)
def rules_command(system: str | None, **given: Any) -> None:
    """Print the rules in force as a handout, with the changes marked."""
    emit(handout(*_in_force(system, given), keys=not options.pasting(given)), given)


@command("new", options.campaign_option(), examples=["house-rules new ours.toml --system quest"])
@click.argument("file", type=_file)
@_system
def _new(file: str, system: str | None, **given: Any) -> None:
    """Write a commented starter file. In a campaign, it holds the campaign's changes."""
    text = starter(*_in_force(system, given))
    with new_file(Path(file)) as draft:
        draft.write_text(text, "utf-8")
    click.echo(f"Wrote {plain(file)}. Edit it, then try it with --house-rules on any rule.")


@command("check", *output_options(), examples=["house-rules check ours.toml"])
@click.argument("file", type=_file)
@click.option("--system", metavar="NAME", help="The system, if the file does not name it.")
def _check(file: str, system: str | None, **given: Any) -> None:
    """Find what is wrong with a file, or list what it changes."""
    house = HouseRules.read(file)
    if not (system or house.system or options.campaign_path(None)):
        raise BadInput('The file names no system. Add a line like system = "quest", or --system.')
    game = load(name).game if (name := system or house.system) else _in_force(None, {})[0]
    checked = game.known_house_rules(house) if options.pasting(given) else house
    # Nothing of a campaign is read here but the name of its system.
    click.get_current_context().meta[options.SEES_SECRETS] = False
    rules = handout(game, game.rulebook(house_rules=checked))
    verdict = f"These house rules are sound: {counted(len(rules.changes), 'change')}."
    figures = {"changes": rules.to_json()["changes"]}
    rows = [(change.key, change.worded) for change in rules.changes]
    sections = (Section.of("House changes", rows),) if rows else ()
    emit(Result(rules.title, verdict, figures=figures, sections=sections), given)


@command(
    "use",
    options.field_options(OtherRules)[0],
    *options.field_options(Noted),
    options.campaign_option(),
    *output_options(),
    examples=["house-rules use ours.toml", "house-rules use --ruling leftover=carried"],
)
@click.argument("file", type=_file, required=False)
@click.option("--published", is_flag=True, help="Go back to the rules as published.")
def _use(file: str | None, published: bool, **given: Any) -> None:
    """Play a campaign under these rules from now on.

    The campaign keeps its own copy, and earlier results stand. A file replaces the campaign's house
    rules; a ruling alone is added to them.
    """
    if bool(file) == published and not (given["rulings"] and not published):
        raise BadInput("Give a house-rule file, a --ruling, or --published.")
    with opened(given["campaign"]) as campaign:
        own = None if published else campaign.rulebook.house_rules
        house = options.house_rules_in(given | {"house_rules": file}, own)
        emit(campaign.use_house_rules(house, **options.given_fields(Noted, given)), given)


for _command in (_new, _check, _use):
    house_rules_command.add_command(_command)
