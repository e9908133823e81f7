"""Options made from input classes, and the options that many commands share."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import click

from gearwright.cli.base import CAMPAIGN, Command
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw, singular
from gearwright.core.names import key
from gearwright.core.wording import listed, quoted

if TYPE_CHECKING:
    from gearwright.commands.campaign import Campaign

ENVIRONMENT = "GEARWRIGHT_CAMPAIGN"
IN_A_CAMPAIGN = "In a campaign"
_INPUT = "input_"


class Option(click.Option):
    """`heading` groups it in the help. `field` is the input that it fills."""

    def __init__(
        self, *args: Any, heading: str = "Options", field: str = "", **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.heading, self.field = heading, field or self.name


def command(
    name: str, *options: click.Parameter, examples: Sequence[str]
) -> Callable[[Any], Command]:
    """A command with its own decorated parameters first, then these shared ones."""

    def made(function: Any) -> Command:
        built = click.command(name, cls=Command, examples=examples)(function)
        built.params += options
        return built

    return made


def input_options(
    fields: Iterable[InputField], heading: str, *, hidden: bool = False
) -> list[click.Parameter]:
    """No option is required or has a default here, because a sheet may supply it."""
    return [_input_option(field, heading, hidden) for field in fields]


def _input_option(field: InputField, heading: str, hidden: bool) -> click.Parameter:
    name = _INPUT + field.name.replace(".", "__")
    if field.positional:
        return click.Argument([name], nargs=-1, metavar=field.name.upper())
    shared: Raw = {"heading": heading, "field": field.name, "help": _help(field), "hidden": hidden}
    if field.kind == "switch":
        flag = field.flag if field.default is False else f"{field.flag}/--no-{field.flag[2:]}"
        return Option([flag, name], is_flag=True, default=None, **shared)
    return Option(
        [singular(field.flag) if field.kind == "table" else field.flag, name],
        multiple=field.repeatable or field.kind == "table",
        metavar={"number": "N", "choice": "WORD", "table": "NAME=VALUE"}.get(field.kind, "TEXT"),
        shell_complete=completing(field.names) if field.names else _offering(field.choices),
        type=_Pair() if field.kind == "table" else None,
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
    remark = "; ".join(filter(None, remarks if field.kind != "switch" else []))
    return f"{field.help}  [{remark}]" if remark else field.help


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
    """The raw mapping of the inputs that were typed, with any rulings and house rules."""
    context = click.get_current_context()
    positional = {p.name for p in context.command.get_params(context) if p.nargs == -1}
    typed: Raw = {}
    for name, value in given.items():
        if value is None or value == ():
            continue
        field = name.removeprefix(_INPUT).replace("__", ".")
        if name in ("rulings", "house_rules"):
            typed[name] = value
        elif not name.startswith(_INPUT):
            continue
        elif name in positional:
            typed[field] = " ".join(value)
        elif isinstance(value, tuple) and isinstance(value[0], dict):
            typed[field] = {name: one for pair in value for name, one in pair.items()}
        else:
            typed[field] = list(value) if isinstance(value, tuple) else value
    return typed


def _offering(words: Iterable[str]) -> Callable[..., list[str]]:
    return lambda context, option, start: [w for w in words if key(w).startswith(key(start))]


def completing(*kinds: str) -> Callable[..., list[str]]:
    """Shell completion for the names of things in the campaign."""

    def complete(context: click.Context, option: click.Parameter, start: str) -> list[str]:
        with suppress(GearwrightError), opened(context.params.get("campaign"), context) as campaign:
            view = campaign.players if context.params.get("as_player") else campaign
            names = [name for kind in kinds or view.kinds for name in view.names(kind)]
            return _offering(names)(context, option, start)
        return []

    return complete


def campaign_path(given: str | None, context: click.Context | None = None) -> str | None:
    context = context or click.get_current_context()
    return given or context.meta.get(CAMPAIGN) or os.environ.get(ENVIRONMENT) or None


def needed_path(given: str | None, context: click.Context | None = None) -> str:
    if path := campaign_path(given, context):
        return path
    raise BadInput(f"Name the campaign's file with --campaign FILE, or set {ENVIRONMENT}.")


@contextmanager
def opened(given: str | None, context: click.Context | None = None) -> Iterator["Campaign"]:
    from gearwright.commands.campaign import Campaign

    with Campaign.open(needed_path(given, context)) as campaign:
        yield campaign


def campaign_option(heading: str = "Options") -> Option:
    about = f"The campaign's file, if not in {ENVIRONMENT}."
    return Option(
        ["--campaign"], metavar="FILE", type=click.Path(readable=False), help=about, heading=heading
    )


def by_option(about: str, heading: str = "Options") -> Option:
    names = completing("character")
    return Option(["--by"], metavar="NAME", help=about, shell_complete=names, heading=heading)


def note_option(heading: str = "Options") -> Option:
    return Option(
        ["--note"], default="", metavar="TEXT", help="A remark for the log.", heading=heading
    )


def secret_option(heading: str = "Options") -> Option:
    about = "Keep it from players until it is revealed."
    return Option(["--secret"], is_flag=True, help=about, heading=heading)


def as_player_option(heading: str = "Options") -> Option:
    return Option(
        ["--as-player"], is_flag=True, help="Use only what players may know.", heading=heading
    )


def kind_option() -> Option:
    about = "Which kind of thing is meant, where several share the name."
    return Option(["--kind"], metavar="KIND", help=about)


def within_option(heading: str = "Options") -> Option:
    about = "Also give the chance of success within this much time."
    return Option(["--within"], type=float, metavar="N", help=about, heading=heading)


def dice_options(heading: str = "Options") -> list[Option]:
    typed = "Faces rolled elsewhere, in rolling order, like 5,6,1."
    return [
        Option(["--dice"], metavar="FACES", help=typed, heading=heading),
        Option(
            ["--seed"], type=int, metavar="N", help="Make the roll repeatable.", heading=heading
        ),
    ]


def rulebook_options(heading: str = "Options") -> list[Option]:
    ruling = "Take another reading of the rules.  [repeatable]"
    house = "Rulings and tables from a TOML file."
    return [
        Option(
            ["--ruling", "rulings"],
            multiple=True,
            metavar="NAME=VALUE",
            help=ruling,
            heading=heading,
        ),
        Option(
            ["--house-rules"],
            metavar="FILE",
            type=click.Path(readable=False),
            help=house,
            heading=heading,
        ),
    ]
