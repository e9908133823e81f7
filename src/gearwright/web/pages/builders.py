"""The pages that list a campaign's builders, its system's calculators, and its lab."""

from fastapi import APIRouter
from starlette.responses import Response

from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Raw
from gearwright.lab.starter import starter
from gearwright.web import calculator_form
from gearwright.web.access import Visit, Visiting
from gearwright.web.builder_context import BUILDERS
from gearwright.web.rule_addresses import address_of, open_rules

campaign_router = APIRouter()

# Longer house rules would not fit in an address.
_LONGEST_TABLES = 4_000


@campaign_router.get("/builders")
def builders(visit: Visiting) -> Response:
    return _listing(visit, "calculators")


@campaign_router.get("/lab")
def campaign_lab(visit: Visiting) -> Response:
    return _listing(visit, "lab")


def _listing(visit: Visit, tool: str) -> Response:
    """Each rule's link carries the campaign's house rules."""
    system, house = visit.view.system, visit.view.rulebook.house_rules or HouseRules()
    rules = {f"{calculator_form.RULING}.{name}": reading for name, reading in house.rulings.items()}
    tables = ""
    if house.tables:
        book = system.game.rulebook(house_rules=HouseRules(tables=house.tables))
        lines = starter(system.game, book).splitlines()
        tables = "\n".join(line for line in lines if line and not line.startswith("#"))
    fits = len(tables) <= _LONGEST_TABLES
    query = calculator_form.query_of(rules, house_rules=tables if fits else "").removesuffix("?")
    own = {name: one for name, one in BUILDERS.items() if one.system == system.name}
    context: Raw = {"system": system, "builders": {} if tool == "lab" else own, "tool": tool}
    context |= {"address": address_of(visit), "rules": [*open_rules(visit)]}
    return visit.page("tools/builders.html", 200, query=query, fits=fits, **context)
