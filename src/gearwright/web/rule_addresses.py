"""Which rule a calculator's or the lab's address names."""

from collections.abc import Iterator
from contextlib import suppress

from fastapi import Request

from gearwright.core.errors import GameMasterNeeded
from gearwright.core.rule import Rule
from gearwright.core.system import OWN, System
from gearwright.systems import load
from gearwright.web.access import Visit, visited

# Followed by a campaign's name in addresses, it stands for that campaign's own system file.
_OF_CAMPAIGN = f"{OWN}-"


def address_of(visit: Visit) -> str:
    system = visit.view.system
    return _OF_CAMPAIGN + visit.slug if system.from_file else system.name


def open_rules(visit: Visit) -> Iterator[type[Rule]]:
    """The campaign's rules, less those that only the game master may forecast."""
    for rule in visit.view.system.rules:
        with suppress(GameMasterNeeded):
            _require_open(visit, rule)
            yield rule


def _require_open(visit: Visit, rule: type[Rule]) -> None:
    if visit.view.system.from_file:
        visit.view.inputs(rule.command)


def system_at(request: Request, system: str) -> System:
    if not system.startswith(_OF_CAMPAIGN):
        return load(system)
    with visited(request, system.removeprefix(_OF_CAMPAIGN), as_player=False) as visit:
        return visit.view.system


def rule_at(request: Request, system: str, rule: str) -> type[Rule]:
    if not system.startswith(_OF_CAMPAIGN):
        return load(system).rule(rule)
    with visited(request, system.removeprefix(_OF_CAMPAIGN), as_player=False) as visit:
        _require_open(visit, kind := visit.view.system.rule(rule))
        return kind
