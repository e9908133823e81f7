"""Options made from input classes, and the options that many commands share."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import click

from gearwright.cli.base import CAMPAIGN, ClickCommand
from gearwright.cli.entries import Entries, with_remarks
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField, fields_of, flattened
from gearwright.core.house_rules import HouseRules, house_rules_from
from gearwright.core.inputs import Inputs, Raw, refuse_repeats
from gearwright.core.marks import ANY_KIND
from gearwright.core.names import key
from gearwright.core.terms import Terms
from gearwright.core.wording import listed, quoted

if TYPE_CHECKING:
    from gearwright.commands.campaign import Campaign

ENVIRONMENT = "GEARWRIGHT_CAMPAIGN"
IN_A_CAMPAIGN = "In a campaign"
# In Click's `meta`: whether this command was handed the game master's view.
SEES_SECRETS = "gearwright.sees_secrets"
_NOT_PASTED = (
    "What is pasted is the players' view, so of a secret there is nothing to paste. "
    "--with-secrets gives your own view."
)
_INPUT = "input_"
_METAVARS = {"number": "N", "choice": "WORD", "table": "NAME=VALUE"}
_METAVARS |= {"dice": "FACES", "house_rules": "FILE", "kind": "KIND"}
_TYPES: Raw = {"seed": int, "within": float, "house_rules": click.Path(readable=False)}


class Option(click.Option):
    """`heading` groups it in the help. `field` is the input that it fills."""

    def __init__(
        self, *args: Any, heading: str = "Options", field: str = "", **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.heading, self.field = heading, field or self.name


def command(
    name: str, *options: click.Parameter, examples: Sequence[str]
) -> Callable[[Any], ClickCommand]:
    """A command with its own decorated parameters first, then these shared ones."""

    def made(function: Any) -> ClickCommand:
        built = click.command(name, cls=ClickCommand, examples=examples)(function)
        built.params += options
        return built

    return made


def input_options(
    fields: Iterable[InputField], heading: str, *, hidden: bool = False
) -> list[click.Parameter]:
    """A rule's flags. None is required or has a default here, because a sheet may supply it."""
    fields = list(fields)
    if entries := [field for field in fields if field.is_entry]:
        words = next((field.name for field in fields if field.positional), "")
        flags = [field for field in fields if not (field.is_entry or field.positional)]
        return [Entries(entries, words), *input_options(flags, heading, hidden=hidden)]
    return [
        click.Argument([_INPUT + field.name], nargs=-1, metavar=field.name.upper())
        if field.positional
        else _option(field, _INPUT + field.name.replace(".", "__"), heading, hidden=hidden)
        for field in fields
    ]


def field_options(
    fields: Iterable[InputField] | type[Inputs], heading: str = "Options"
) -> list[click.Parameter]:
    """The arguments and flags of a command's own fields."""
    return [
        _argument(field) if field.positional else _option(field, field.name, heading)
        for field in (fields_of(fields) if isinstance(fields, type) else fields)
        if not field.for_programs
    ]


def apart(parameters: Sequence[click.Parameter]) -> list[click.Parameter]:
    """Where a system has its own --cost or --yields, the stock's is --stock-cost, and so on."""
    inputs = {
        flag for one in parameters if (one.name or "").startswith(_INPUT) for flag in one.opts
    }
    for one in parameters:
        if one.name in Terms.model_fields and one.opts[0] in inputs:
            one.opts = [f"--stock-{one.opts[0][2:]}"]
    return list(parameters)


def _argument(field: InputField) -> click.Parameter:
    if field.kind == "table":
        return click.Argument([field.name], nargs=-1, metavar="VALUE=NEW...", type=_Pair())
    complete = completing(field.names) if field.names else None
    return click.Argument([field.name], required=field.required, shell_complete=complete)


def _option(field: InputField, name: str, heading: str, *, hidden: bool = False) -> Option:
    shared: Raw = {"heading": heading, "field": field.name, "help": _help(field), "hidden": hidden}
    if field.kind == "switch":
        flag = field.flag if field.default is False else f"{field.flag}/--no-{field.flag[2:]}"
        return Option([flag, name], is_flag=True, default=None, **shared)
    return Option(
        [field.flag, name],
        multiple=field.repeatable or field.kind == "table",
        metavar=_METAVARS.get(name) or _METAVARS.get(field.kind, "NAME" if field.names else "TEXT"),
        shell_complete=completing(field.names) if field.names else _offering(field.choices),
        type=_Pair() if field.kind == "table" else _TYPES.get(name),
        **shared,
    )


def _help(field: InputField) -> str:
    remarks = [
        listed(field.choices, "or"),
        "repeatable" if field.repeatable or field.kind == "table" else "",
        "required" if field.required else "",
        f"default {field.default}"
        if field.default and isinstance(field.default, int | str)
        else "",
    ]
    return field.help if field.kind == "switch" else with_remarks(field, remarks)


class _Pair(click.ParamType[dict[str, str]]):
    name = "pair"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return pairs([value])


def pairs(texts: Iterable[str]) -> dict[str, str]:
    """`NAME=VALUE` texts as a mapping."""
    if faulty := [text for text in texts if not text.partition("=")[0].strip() or "=" not in text]:
        raise BadInput([f"Write {quoted(text)} as NAME=VALUE, like mind=3." for text in faulty])
    return dict(text.split("=", 1) for text in texts)


def typed_inputs(given: Mapping[str, Any]) -> Raw:
    """The rule's inputs that were typed."""
    context = click.get_current_context()
    parameters = context.command.get_params(context)
    positional = {p.name for p in parameters if p.nargs == -1}
    entries = next((p.typed(given[p.name or ""]) for p in parameters if isinstance(p, Entries)), {})
    return entries | {
        name.removeprefix(_INPUT).replace("__", "."): " ".join(value)
        if name in positional
        else _gathered(value)
        for name, value in given.items()
        if name.startswith(_INPUT) and value not in (None, ())
    }


def given_fields(fields: Iterable[InputField] | type[Inputs], given: Mapping[str, Any]) -> Raw:
    """The values of those of `field_options` that were typed."""
    names = [field.name for field in (fields_of(fields) if isinstance(fields, type) else fields)]
    return {name: _gathered(given[name]) for name in names if given.get(name) not in (None, ())}


def _gathered(value: Any) -> Any:
    if isinstance(value, tuple) and isinstance(value[0], dict):
        refuse_repeats(name for pair in value for name in pair)
        return {name: one for pair in value for name, one in pair.items()}
    return list(value) if isinstance(value, tuple) else value


def _offering(words: Iterable[str]) -> Callable[..., list[str]]:
    return lambda context, option, start: [w for w in words if key(w).startswith(key(start))]


def completing(kind: str) -> Callable[..., list[str]]:
    """Shell completion for the names of things in the campaign."""

    def complete(context: click.Context, option: click.Parameter, start: str) -> list[str]:
        with suppress(GearwrightError), opened(context.params.get("campaign"), context) as campaign:
            view = campaign.players if context.params.get("as_player") else campaign
            names = [
                n for one in (view.kinds if kind == ANY_KIND else [kind]) for n in view.names(one)
            ]
            return _offering(names)(context, option, start)
        return []

    return complete


def campaign_path(given: str | None, context: click.Context | None = None) -> str | None:
    context = context or click.get_current_context()
    if given and context.meta.get(CAMPAIGN) not in (None, given):
        raise BadInput("--campaign is given twice. Keep one of them.")
    return given or context.meta.get(CAMPAIGN) or os.environ.get(ENVIRONMENT) or None


def campaign_among(args: Sequence[str]) -> str | None:
    """The value of --campaign, for a command that needs it before Click has parsed anything."""
    words = [word for arg in args for word in (arg.split("=", 1) if arg[:2] == "--" else [arg])]
    return next((value for flag, value in pairwise(words) if flag == "--campaign"), None)


def needed_path(given: str | None, context: click.Context | None = None) -> str:
    if path := campaign_path(given, context):
        return path
    raise BadInput(f"Name the campaign's file with --campaign FILE, or set {ENVIRONMENT}.")


@contextmanager
def opened(given: str | None, context: click.Context | None = None) -> Iterator["Campaign"]:
    from gearwright.commands.campaign import Campaign

    (context or click.get_current_context()).meta[SEES_SECRETS] = True
    with Campaign.open(needed_path(given, context)) as campaign:
        yield campaign


def campaign_option(heading: str = "Options") -> Option:
    about = f"The campaign's file, if not in {ENVIRONMENT}."
    return Option(
        ["--campaign"], metavar="FILE", type=click.Path(readable=False), help=about, heading=heading
    )


def as_player_option(heading: str = "Options") -> Option:
    return Option(
        ["--as-player"], is_flag=True, help="Use only what players may know.", heading=heading
    )


def as_character_option(heading: str = "Options") -> Option:
    about = "Send it as this character's player would. It may then wait as a request."
    names = completing("character")
    return Option(
        ["--as", "as_character"], metavar="NAME", help=about, shell_complete=names, heading=heading
    )


def pasting(given: Mapping[str, Any]) -> bool:
    """Whether the output is for players to read."""
    return given.get("format") not in (None, "text") and not given.get("with_secrets")


@contextmanager
def for_players(campaign: "Campaign", given: Mapping[str, Any]) -> Iterator["Campaign"]:
    """The view in which to answer a question: the players', if the answer is to be pasted."""
    if not (pasting(given) and campaign.call.is_game_master):
        yield campaign
        return
    click.get_current_context().meta[SEES_SECRETS] = False
    try:
        yield campaign.players
    except BadInput as refusal:
        refusal.problems = (*refusal.problems, Problem(_NOT_PASTED))
        raise


@contextmanager
def viewing(given: Mapping[str, Any]) -> Iterator["Campaign"]:
    """The campaign that the flags name, for whom they name."""
    as_another = given.get("as_player") or given.get("as_character") is not None
    if as_another and given.get("with_secrets"):
        raise BadInput("--with-secrets is the game master's view. Leave out --as or --as-player.")
    with opened(given["campaign"]) as campaign:
        click.get_current_context().meta[SEES_SECRETS] = not as_another
        if given.get("as_character") is None:
            yield campaign.players if given.get("as_player") else campaign
        elif given.get("as_player"):
            raise BadInput("Choose one of --as and --as-player.")
        else:
            # Whoever has the file has the table's real dice too.
            yield campaign.seat(given["as_character"], own_dice=True)


def house_rules_in(given: Mapping[str, Any], below: HouseRules | None = None) -> HouseRules | None:
    """The rulings that were typed, over the house-rule file if there is one, or else `below`."""
    house = house_rules_from(given.get("house_rules")) or below
    if not given.get("rulings"):
        return house
    return HouseRules(rulings=_gathered(given["rulings"])).over(house or HouseRules())


def typed_out(model: type[Inputs], values: Mapping[str, Any]) -> str:
    """Values as the words and flags that give them."""
    by_name = {field.name: field for field in fields_of(model)}
    if any(field.is_entry for field in by_name.values()):
        return shlex.join(f"{name}={value}" for name, value in values.get("inputs", {}).items())
    words: list[str] = []
    for name, value in flattened(
        model.respelled(values) | values.get("inputs", {}), fields_of(model)
    ):
        if name == "inputs":
            continue
        field = by_name.get(name) or InputField(name, repeatable=isinstance(value, list))
        if isinstance(value, Mapping):
            value = [f"{inner}={one}" for inner, one in value.items()]
        for one in value if isinstance(value, list | tuple) else [value]:
            if isinstance(one, bool):
                words.append(field.flag if one else f"--no-{field.flag[2:]}")
            else:
                words += [str(one)] if field.positional else [field.flag, str(one)]
    return shlex.join(words)
