"""Pydantic's findings, reworded for people who are not programmers."""

from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gearwright.core.errors import GearwrightError, Problem
from gearwright.core.marks import Mark
from gearwright.core.names import unknown
from gearwright.core.wording import quoted

_MOST = 20
_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "yes or no",
    "string": "text",
    "tuple": "a list",
    "list": "a list",
    "dict": "a table of names and values",
    "mapping": "a table of names and values",
    "model": "a table of names and values",
}


def problems(error: ValidationError, model: type[BaseModel]) -> list[Problem]:
    """Everything that is wrong, each beside the input that it is about."""
    found: list[Problem] = []
    for detail in error.errors(include_url=False)[:_MOST]:
        field = ".".join(str(p) for p in detail["loc"] if isinstance(p, str) and p != "[key]")
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, GearwrightError):
            found += [_inside(field, problem) for problem in cause.problems]
        else:
            found.append(Problem(_worded(detail, field, model), field))
    return list(dict.fromkeys(found))


def _inside(field: str, problem: Problem) -> Problem:
    if not field:
        return problem
    if not problem.field:
        return Problem(f"{field}: {problem.text}", field)
    joint = "." if problem.text.startswith(problem.field) else ": "
    return Problem(f"{field}{joint}{problem.text}", f"{field}.{problem.field}")


def _worded(detail: ErrorDetails, field: str, model: type[BaseModel]) -> str:
    kind, given = detail["type"], detail["input"]
    context: dict[str, Any] = detail.get("ctx", {})
    declared = model.model_fields.get(field)
    about = f" {declared.description}" if declared and declared.description else ""
    if kind == "missing":
        return f"{field} is missing.{about}"
    if kind == "extra_forbidden":
        return unknown(field, _offered(model), "setting")
    if kind == "greater_than_equal":
        return f"{field} must be at least {context['ge']:,}, not {_shown(given)}."
    if kind == "less_than_equal":
        return f"{field} is {_shown(given)}, past the limit of {context['le']:,}."
    if kind in ("too_long", "string_too_long"):
        what = "entries" if kind == "too_long" else "characters"
        return f"{field} is too long: the limit is {context['max_length']:,} {what}."
    if wanted := _WANTED.get(kind.partition("_")[0]):
        return f"{field} must be {wanted}, not {_shown(given)}."
    reason = str(context.get("error", detail["msg"])).rstrip(".")
    return f"{field}: {reason}." if field else f"{reason}."


def _offered(model: type[BaseModel]) -> list[str]:
    return [
        name for name, field in model.model_fields.items() if Mark.INTERNAL not in field.metadata
    ]


def _shown(given: object) -> str:
    if isinstance(given, int) and abs(given) > 10**60:
        return "a huge number"
    text = quoted(given)
    return text[1:-1] if text[1:-1].lstrip("-").isdigit() else text
