"""Refuses the parts of a request that its route would ignore."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from fastapi import Request
from fastapi.dependencies.models import Dependant

from gearwright.core.errors import BadInput, Problem
from gearwright.core.names import unknown
from gearwright.core.wording import quoted

_MOST_NAMED = 20


async def refuse_ignored(request: Request) -> None:
    """An unknown query parameter, and a parameter or a key of the body that is given twice."""
    route = request.scope["route"]
    extra = [p for p in (route.openapi_extra or {}).get("parameters", ()) if p["in"] == "query"]
    known = sorted({*_parameters(route.dependant), *(one["name"] for one in extra)})
    if strange := [name for name in request.query_params if name not in known][:_MOST_NAMED]:
        raise BadInput(Problem(unknown(name, known, "query parameter"), name) for name in strange)
    lists = {one["name"] for one in extra if one["schema"]["type"] == "array"}
    _once_each(name for name, _ in request.query_params.multi_items() if name not in lists)
    if route.body_field:
        # FastAPI reports a body that is not JSON.
        with suppress(json.JSONDecodeError, UnicodeError, RecursionError):
            json.loads(await request.body(), object_pairs_hook=_keys, parse_int=str)


def _parameters(dependant: Dependant) -> Iterator[str]:
    yield from (parameter.alias for parameter in dependant.query_params)
    for inner in dependant.dependencies:
        yield from _parameters(inner)


def _keys(pairs: list[tuple[str, Any]]) -> None:
    _once_each(name for name, _ in pairs)


def _once_each(names: Iterable[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1][:_MOST_NAMED]:
        raise BadInput(Problem(f"{quoted(n)} is given twice. Keep one of them.", n) for n in twice)
