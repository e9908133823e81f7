"""The slash commands as Discord wants them described."""

from collections.abc import Iterable
from typing import Any

from gearwright.bot import plans, seating, suggestions
from gearwright.bot.messages import shortened
from gearwright.bot.slash import SLASHES
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw

_SUBCOMMAND, _STRING, _BOOLEAN, _USER = 1, 3, 5, 6
_IN_A_SERVER = 0


def described() -> list[Raw]:
    subcommands = [
        _named(name.partition(" ")[2], kind.__doc__ or "")
        | {"type": _SUBCOMMAND, "options": _options(name, fields_of(kind))}
        for name, kind in seating.SUBCOMMANDS.items()
    ]
    own = [
        _named(n, one.help) | {"options": _options(n, one.options)} for n, one in SLASHES.items()
    ]
    own.append(_named(plans.COMMAND, plans.SUMMARY) | {"options": []})
    group = _named(seating.GROUP, seating.SUMMARY) | {"options": subcommands}
    return [command | {"type": 1, "contexts": [_IN_A_SERVER]} for command in (*own, group)]


def _named(name: str, help: str) -> Raw:
    return {"name": name, "description": shortened(" ".join(help.split()), 100)}


def _options(command: str, fields: Iterable[InputField]) -> list[Raw]:
    """Numbers are typed as text, so that the command itself says what is wrong with one."""
    return [
        _named(field.name, field.help or field.label)
        | {
            "type": _USER
            if field.name == seating.MEMBER
            else _BOOLEAN
            if field.kind == "switch"
            else _STRING,
            "required": field.required,
            "autocomplete": suggestions.has_any(command, field),
        }
        for field in fields
    ]


def are_current(registered: Iterable[Any]) -> bool:
    """Discord allows few registrations a day. It adds keys of its own, and drops false ones."""
    ours = {command["name"]: _essentials(command) for command in described()}
    return ours == {command["name"]: _essentials(command) for command in registered}


def _essentials(command: Any) -> tuple[Any, ...]:
    keys = ("name", "description", "type", "required", "autocomplete", "contexts")
    options = map(_essentials, command.get("options") or ())
    return (*(command.get(name) or None for name in keys), *options)
