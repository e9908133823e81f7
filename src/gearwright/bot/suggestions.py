"""Autocomplete. It reads only the asker's own view, so it offers nothing that they may not know."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from gearwright.bot import seating, typed_inputs
from gearwright.bot.messages import shortened
from gearwright.bot.slash import FROM_THE_LOG, INPUTS, SLASHES
from gearwright.bot.visit import Asker, Workshop
from gearwright.campaign.preparing import FREE_ROLL
from gearwright.campaign.reports import Entry
from gearwright.commands.actor import Role
from gearwright.commands.base import WithInputs
from gearwright.commands.campaign import Campaign
from gearwright.commands.system_commands import RunSystemCommand
from gearwright.core.errors import GearwrightError
from gearwright.core.fields import InputField, fields_of
from gearwright.core.marks import ANY_KIND, OnSheet
from gearwright.core.names import key
from gearwright.core.record import CHARACTER, PROJECT
from gearwright.engine import DiceRule

MOST_CHOICES = 25
_LONGEST = 100
# Each value that can be offered, with the words that are shown for it.
Offers = dict[str, str]


def _plain(names: Iterable[object]) -> Offers:
    return {str(name): str(name) for name in names}


def _rules(view: Campaign, command: str) -> Offers:
    system, rules = view.system, view.system.rules
    if command == "start":
        return _plain(rule.command for rule in rules if system.action(rule).starts)
    fitting = (rule for rule in rules if command != "odds" or issubclass(rule, DiceRule))
    return _plain([*(rule.command for rule in fitting), FREE_ROLL])


def _system_commands(view: Campaign, command: str) -> Offers:
    names, role = (one.command for one in view.system.commands), view.call.actor.role
    return _plain(n for n in names if RunSystemCommand.of(name=n).access(view.system)[0] <= role)


def _requests(view: Campaign, command: str) -> Offers:
    cards = (card for card in view.requests().waiting if card.may_answer)
    return {str(card.number): f"{card.number}: {card.heading}" for card in cards}


def _events(view: Campaign, command: str) -> Offers:
    latest = (one for one in reversed(view.log(last=100).events) if one.state == "stands")
    fitting = (one for one in latest if (one.secret if command == "reveal" else one.kind != "undo"))
    return {
        f"{FROM_THE_LOG}{one.event}": f"{_numbered(one)}: {one.heading}. {one.verdict}"
        for one in fitting
    }


def _numbered(entry: Entry) -> str:
    return f"Secret #{entry.event}" if entry.secret else f"#{entry.players_event} in the channel"


def _open_projects(view: Campaign, command: str) -> Offers:
    """A player's own come first."""
    projects = view.world.select("kind = ? AND retired = 0 AND finished = 0 ORDER BY born", PROJECT)
    own = view.call.actor.character
    return _plain(one.name for one in sorted(projects, key=lambda one: one.owner != own))


# By the option's name, or by the command's and the option's.
_OFFERS: dict[str, Callable[[Campaign, str], Offers]] = {
    "rule": _rules,
    "do name": _system_commands,
    "request": _requests,
    "event": _events,
    "project": _open_projects,
    "kind": lambda view, _: _plain(view.kinds),
    "turn": lambda view, _: {str(n): f"{n}: {name}" for n, name in reversed(view.turns().items())},
}


def _offering(command: str, field: InputField) -> Callable[[Campaign, str], Offers] | None:
    return _OFFERS.get(f"{command} {field.name}") or _OFFERS.get(field.name)


def has_any(command: str, field: InputField) -> bool:
    return bool(field is INPUTS or _offering(command, field) or field.names or field.choices)


def offered(
    workshop: Workshop, asker: Asker, command: str, option: str, given: Mapping[str, Any]
) -> Offers:
    """What to offer for the `option` that is being typed. A refusal offers nothing."""
    slash, subcommand = SLASHES.get(command), seating.SUBCOMMANDS.get(command)
    fields = slash.options if slash else fields_of(subcommand) if subcommand else ()
    field = next((one for one in fields if one.name == option), None)
    typed, found = str(given.get(option, "")), {}
    with suppress(GearwrightError), workshop.visited(asker) as visit:
        view = visit.view
        view.call.actor.require(slash.kind.role if slash else Role.GAME_MASTER)
        if slash and field is INPUTS:
            asked = slash.built(view.call, _enough(slash.options, given))
            assert isinstance(asked, WithInputs)
            found = _next_inputs(view, typed, asked.input_fields(view.call))
        elif field and (offering := _offering(command, field)):
            found = _matching(offering(view, command), typed)
        elif field:
            found = _matching(_plain(_values(view if slash else view.players, field)), typed)
    fitting = [
        (value, words) for value, words in found.items() if shortened(value, _LONGEST) == value
    ]
    return {value: shortened(words, _LONGEST) for value, words in fitting[:MOST_CHOICES]}


def _enough(options: Iterable[InputField], given: Mapping[str, Any]) -> dict[str, Any]:
    """A new project needs no name yet for its inputs to be known."""
    return {one.name: given.get(one.name) or "?" for one in options if one.required}


def _matching(offers: Offers, typed: str) -> Offers:
    wanted = key(typed[:_LONGEST])
    found = [(value, words) for value, words in offers.items() if wanted in key(words)]
    return dict(sorted(found, key=lambda one: not key(one[1]).startswith(wanted)))


def _values(view: Campaign, field: InputField) -> list[str]:
    kinds = view.kinds if field.names == ANY_KIND else [field.names] if field.names else []
    listed = list(field.listed.names(view.rulebook.tables)) if field.listed else []
    if isinstance(field.listed, OnSheet):
        own = view.call.character
        sheets = [own] if own else view.world.every(CHARACTER)
        listed += [name for sheet in sheets for name in field.listed.held(sheet.record)]
    return [*field.choices, *(name for kind in kinds for name in view.names(kind)), *listed]


def _next_inputs(view: Campaign, typed: str, fields: Sequence[InputField]) -> Offers:
    """The whole line, with its last input completed or another begun.

    Discord puts the words that were shown into the box, so they must be the value itself.
    """
    if len(typed) > _LONGEST:
        return {}
    pieces = list(typed_inputs.pieces(typed, fields))
    last = pieces.pop() if pieces and not typed.rstrip().endswith(";") else ""
    field, value = typed_inputs.named(last, fields)
    # What was typed comes first, so that pressing Enter keeps it.
    kept = [typed.strip()] if value or (field and field.kind == "switch") else []
    if field and (values := _matching(_plain(_values(view, field)), value or "")):
        return _plain([*kept, *("; ".join([*pieces, f"{field.name}: {one}"]) for one in values)])
    if kept:
        pieces, last = [*pieces, last], ""
    used = {found.name for found, _ in (typed_inputs.named(p, fields) for p in pieces) if found}
    unused = [one for one in fields if one.name not in used and not one.for_programs]
    if not view.call.is_game_master:
        unused.sort(key=lambda one: not one.authority.is_choice)
    names = _plain(one.name + ":" * (one.kind != "switch") for one in unused)
    return _plain([*kept, *("; ".join([*pieces, name]) for name in _matching(names, last))])
