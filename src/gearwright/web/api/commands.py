"""A route for each command, made from its declaration."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Header

from gearwright.campaign.reports import Card, Status
from gearwright.commands.base import Command, WithInputs, commands
from gearwright.commands.reading import ShowLog
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.names import unknown
from gearwright.hosting.worker_pool import in_worker
from gearwright.web.access import Visit, Visiting
from gearwright.web.api import answers

CAMPAIGN = "/campaigns/{campaign}"
LONGEST_PAGE = 500
router = APIRouter(prefix=CAMPAIGN)

_USUAL_PAGE = 50
# These answer with a file or with messages, so `files` has their routes.
_ELSEWHERE = ("post", "ballot", "export", "catalogue export")
_TYPES = {"number": "number", "switch": "boolean", "table": "object", "choice": "string"}
_KEY = "A request with a key that was seen before acts no more, and gets the first one's answer."


def route_of(kind: type[Command[Any]]) -> str:
    return (kind.route or f"/{kind.command}").rstrip("/")


def schema(field: InputField) -> Raw:
    # A text such as a modifier can also be given as a number, or by its parts.
    one: Raw = {"type": _TYPES.get(field.kind, ["string", "number", "object", "array"])}
    one |= {"enum": list(field.choices)} if field.choices else {}
    bounds = {"minimum": field.least, "maximum": field.most}
    one |= {name: bound for name, bound in bounds.items() if bound is not None}
    whole = {"type": "array", "items": one} if field.repeatable else one
    return whole | {"description": field.help}


def parameters(fields: Iterable[InputField], place: str) -> list[Raw]:
    return [
        {"name": f.name, "in": place, "required": f.required, "schema": schema(f)} for f in fields
    ]


def _command(kind: type[Command[Any]], visit: Visit, given: Raw, known: Iterable[str]) -> Any:
    visit.actor.require(kind.role)
    if strange := [name for name in given if name not in known][:20]:
        raise BadInput(Problem(unknown(name, known, "key"), name) for name in strange)
    path = {n: value for n, value in visit.request.path_params.items() if n != "campaign"}
    return kind(**{n: v for n, v in given.items() if v is not None or n == "house_rules"}, **path)


def _json(report: Any) -> Any:
    if isinstance(report, str):
        return {"text": report}
    forecasts = isinstance(report, Status) or (isinstance(report, Card) and report.work_left)
    return in_worker(report.to_json) if forecasts else report.to_json()


def _add(kind: type[Command[Any]]) -> None:
    route = route_of(kind)
    fields = [field for field in fields_of(kind) if f"{{{field.name}}}" not in route]
    properties = {field.name: schema(field) for field in fields}
    properties |= {"inputs": {"type": "object"}} if issubclass(kind, WithInputs) else {}

    def get(visit: Visiting) -> Any:
        given: Raw = {n: text for n, text in visit.request.query_params.items() if n in properties}
        lists = (field.name for field in fields if field.repeatable and field.name in given)
        given |= {name: visit.request.query_params.getlist(name) for name in list(lists)}
        command = _command(kind, visit, given, properties)
        return _json(visit.view.run(_paged(command) if isinstance(command, ShowLog) else command))

    def post(
        visit: Visiting,
        body: dict[str, Any],
        idempotency_key: Annotated[str | None, Header(description=_KEY)] = None,
    ) -> Any:
        return _json(visit.view.run(_command(kind, visit, body, properties), idempotency_key))

    posted = kind.writes or issubclass(kind, WithInputs) or "plan" in properties
    in_path = parameters((field for field in fields_of(kind) if field not in fields), "path")
    extra: Raw = {"parameters": in_path + parameters(() if posted else fields, "query")}
    if posted:
        required = [field.name for field in fields if field.required]
        body = {"properties": properties, "required": required, "additionalProperties": False}
        extra["requestBody"] = {"content": {"application/json": {"schema": body}}}
    router.add_api_route(
        route,
        post if posted else get,
        methods=["POST" if posted else "GET"],
        name=kind.command.replace(" ", "_"),
        description=kind.help(),
        openapi_extra=extra,
        **answers.gives(answers.of(kind)),
    )


def _paged(log: ShowLog) -> ShowLog:
    if (log.last or 0) > LONGEST_PAGE:
        raise BadInput(f"last is past the limit of {LONGEST_PAGE} events a page.", "last")
    return log.model_copy(update={"last": _USUAL_PAGE}) if log.last is None else log


for _kind in commands().values():
    if _kind.served and _kind.command not in _ELSEWHERE:
        _add(_kind)
