"""A calculator for every rule. Its address holds all that was typed, so it can be shared."""

import secrets
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request
from starlette.datastructures import QueryParams
from starlette.responses import RedirectResponse, Response

from gearwright.core.fields import fields_of
from gearwright.core.names import pick
from gearwright.core.rule import Rule
from gearwright.engine import DiceRule
from gearwright.engine.roll import Roll
from gearwright.hosting.worker_pool import CALCULATORS, LAB
from gearwright.lab.questions import Question
from gearwright.systems import STARTERS, SYSTEMS, load
from gearwright.web import calculator_form
from gearwright.web.builder_context import BUILDERS
from gearwright.web.downloads import download
from gearwright.web.forms import Form, whole_number
from gearwright.web.questions import FILE_TYPES, as_file, shown, shown_roll
from gearwright.web.rendering import page
from gearwright.web.roll_forms import FACES, dice_in, kept_in
from gearwright.web.rule_addresses import rule_at, system_at

router = APIRouter()

NEW_SEED = "new"


def index(request: Request, tab: str) -> Response:
    systems = [load(name) for name in SYSTEMS | STARTERS]
    return page(request, "tools/index.html", tab=tab, systems=systems, builders=BUILDERS)


@router.get("/calculators")
def calculators(request: Request) -> Response:
    return index(request, "calculators")


@router.get("/calculators/roll")
def free_roll(request: Request) -> Response:
    return _calculator(request, Roll)


@router.get("/calculators/{system}/{rule}")
def calculator(request: Request, system: str, rule: str) -> Response:
    return _calculator(request, rule_at(request, system, rule))


def _calculator(request: Request, kind: type[Rule]) -> Response:
    query, rolls = request.query_params, issubclass(kind, DiceRule)
    form = calculator_form.filled_in(kind, query, [FACES] if rolls else [])
    dice = dice_in(form, query)["dice"] if rolls else None
    if query.get("seed") == NEW_SEED:
        # With its seed in the address, a roll can be shared, and its choices made again.
        seed = "" if form.text("dice") else secrets.randbelow(10**9)
        return RedirectResponse(
            request.url.path + calculator_form.query_of(form.values, seed=seed), 303
        )
    odds = rolled = None
    with kept_in(form):
        question = calculator_form.question_in(kind, form)
        if "format" in query:
            return as_download(question, query["format"])
        if rolls and (dice is not None or query.get("seed", "").strip()):
            with kept_in(form):
                rolled = CALCULATORS.run(shown_roll, question.setup, dice=dice, **_choices(query))
        odds = CALCULATORS.run(shown, question)
    context = {"odds": odds, "rolled": rolled, "rolls": rolls, "seed": query.get("seed", "")}
    return calculator_page(request, "tools/calculator.html", kind, form, **context)


def _choices(query: QueryParams) -> dict[str, Any]:
    choices = [whole_number(n, "choices") or 0 for n in query.get("choices", "").split()]
    seed = whole_number(query.get("seed"), "seed")
    return {"choices": choices, "seed": seed}


def as_download(question: Question, format: str) -> Response:
    format = pick(format, FILE_TYPES, "format")
    content = LAB.run(as_file, question, format)
    return download(content, f"{question.setup.kind.command}.{format}", FILE_TYPES[format])


def calculator_page(
    request: Request, template: str, kind: type[Rule], form: Form, **context: Any
) -> Response:
    rules = calculator_form.rule_fields(kind.game)
    shared = {
        "within",
        calculator_form.EXAMPLE,
        *(field.name for field in (*fields_of(kind), *rules)),
    }
    context |= {
        "kind": kind,
        "form": form,
        "groups": calculator_form.groups(kind),
        "rule_fields": rules,
    }
    context["work"] = {name: text for name, text in form.values.items() if name in shared}
    system = request.path_params.get("system")
    path = quote(f"{system}/{kind.command}" if system else kind.command)
    context["system_title"] = system_at(request, system).game.title if system else ""
    return page(
        request, template, form.status, path=path, query_of=calculator_form.query_of, **context
    )
