"""The OpenAPI document. Each rule and command gets its own path, with inputs from its fields."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from gearwright.campaign.preparing import FREE_ROLL, action_fields, rule_named
from gearwright.commands.rolls import Work
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.system import System
from gearwright.engine import DiceRule
from gearwright.systems import SYSTEMS, load
from gearwright.web.api.commands import CAMPAIGN, schema
from gearwright.web.rendering import API


class _Use(NamedTuple):
    """A general route, the names that fill it in, and the inputs that it then takes."""

    route: str
    names: dict[str, str]
    fields: Iterable[InputField]
    about: str


def document(app: FastAPI) -> Raw:
    about = "Send a link's token as a bearer token. Routes under /systems need none."
    whole = get_openapi(title=app.title, version=app.version, description=about, routes=app.routes)
    whole["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    paths, general = whole["paths"], deepcopy(whole["paths"])
    uses: dict[str, list[tuple[str, _Use]]] = defaultdict(list)
    for name in SYSTEMS:
        for use in _uses(load(name)):
            paths.pop(API + use.route, None)
            uses[(API + use.route).format(campaign="{campaign}", **use.names)].append((name, use))
    for path, shared in uses.items():
        operation = deepcopy(general[API + shared[0][1].route]["post"])
        paths[path] = {"post": _specific(operation, shared, whole["components"]["schemas"])}
    for path, operations in paths.items():
        for operation in operations.values():
            operation["security"] = [] if path.startswith(f"{API}/systems") else [{"token": []}]
    return whole


def _uses(system: System) -> Iterator[_Use]:
    for rule in (*system.rules, rule_named(system, FREE_ROLL)):
        verbs = ["roll", *(["odds"] if issubclass(rule, DiceRule) else [])]
        names, about = {"rule": rule.command}, rule.summary()
        for verb in verbs:
            route = f"/systems/{{system}}/rules/{{rule}}/{verb}"
            yield _Use(route, {"system": system.name} | names, fields_of(rule), about)
        for verb in verbs + ["start"] * system.action(rule).starts:
            yield _Use(
                f"{CAMPAIGN}/rules/{{rule}}/{verb}", names, action_fields(system, rule), about
            )
    for command in system.commands:
        route, names = f"{CAMPAIGN}/commands/{{name}}", {"name": command.command}
        yield _Use(route, names, fields_of(command), command.summary())
    yield _Use(f"{CAMPAIGN}/work", {}, Work.possible_inputs(system, None), "Options of the roll.")


def _specific(operation: Raw, uses: list[tuple[str, _Use]], schemas: Raw) -> Raw:
    """In a campaign its system decides which inputs apply, so each system's are listed.

    None is marked required, because a sheet or a catalogue entry may supply it.
    """
    names = uses[0][1].names
    operation["operationId"] = "_".join([*names.values(), operation["operationId"]])
    operation["parameters"] = [p for p in operation["parameters"] if p["name"] not in names]
    content = operation["requestBody"]["content"]["application/json"]
    if shared := content["schema"].get("$ref"):
        content["schema"] = deepcopy(schemas[shared.rpartition("/")[2]])
    body = content["schema"]
    each = [
        {
            "title": system,
            "description": use.about,
            "type": "object",
            "properties": {field.name: schema(field) for field in use.fields},
        }
        for system, use in uses
    ]
    body["properties"]["inputs"] = each[0] if len(each) == 1 else {"anyOf": each}
    return operation
