"""A calculator for every rule. Its address holds all that was typed, so it can be shared."""

import secrets
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from gearwright.core.blanks import Blank, blanks
from gearwright.core.names import pick
from gearwright.core.rule import Rule
from gearwright.engine import DiceRule
from gearwright.engine.roll import Roll
from gearwright.systems import SYSTEMS, load
from gearwright.web import bench
from gearwright.web.desk import BUILDERS
from gearwright.web.forms import Form, whole_number
from gearwright.web.questions import FILE_TYPES, Question, Rolling, as_file, rule_at, shown
from gearwright.web.rendering import page
from gearwright.web.slow import slow

router = APIRouter()

NEW_SEED = "new"
_DICE = Blank("dice", "Faces in rolling order, like 5,6,1.")


def index(request: Request, tab: str) -> Response:
    systems = [load(name) for name in SYSTEMS]
    return page(request, "tools/index.html", tab=tab, systems=systems, builders=BUILDERS)


@router.get("/calculators")
def calculators(request: Request) -> Response:
    return index(request, "calculators")


@router.get("/calculators/roll")
def free_roll(request: Request) -> Response:
    return _calculator(request, Roll)


@router.get("/calculators/{system}/{rule}")
def calculator(request: Request, system: str, rule: str) -> Response:
    return _calculator(request, rule_at(system, rule))


def _calculator(request: Request, kind: type[Rule]) -> Response:
    query, rolls = request.query_params, issubclass(kind, DiceRule)
    form = bench.bench_form(kind, query, [_DICE] if rolls else [])
    if query.get("seed") == NEW_SEED:
        # With its seed in the address, a roll can be shared, and its choices made again.
        seed = "" if form.text("dice") else secrets.randbelow(10**9)
        return RedirectResponse(request.url.path + bench.query_of(form.values, seed=seed), 303)
    odds = rolled = None
    with bench.beside(form):
        question = Question(kind, bench.inputs_in(kind, form), form.number("within"))
        if "format" in query:
            return as_download(question, query["format"])
        if rolls and (form.text("dice") or query.get("seed")):
            with bench.beside(form):
                rolled = slow(shown, _rolling(question, form, request))
        odds = slow(shown, question)
    context = {"odds": odds, "rolled": rolled, "rolls": rolls, "seed": query.get("seed", "")}
    return bench_page(request, "tools/calculator.html", kind, form, **context)


def _rolling(question: Question, form: Form, request: Request) -> Rolling:
    query = request.query_params
    choices = tuple(whole_number(n, "choices") or 0 for n in query.get("choices", "").split())
    rolling = Rolling(question.kind, question.inputs, choices=choices)
    if form.text("dice"):
        return replace(rolling, dice=form.text("dice"))
    return replace(rolling, seed=whole_number(query.get("seed"), "seed") or 0)


def as_download(question: Question, format: str) -> Response:
    format = pick(format, FILE_TYPES, "format")
    with bench.one_at_a_time():
        content = slow(as_file, question, format)
    return bench.download(content, f"{question.kind.command}.{format}", FILE_TYPES[format])


def bench_page(
    request: Request, template: str, kind: type[Rule], form: Form, **context: Any
) -> Response:
    rules = bench.rule_blanks(kind.game)
    shared = {"within", *(blank.name for blank in (*blanks(kind), *rules))}
    context |= {"kind": kind, "form": form, "groups": bench.groups(kind), "rule_blanks": rules}
    context["work"] = {name: text for name, text in form.values.items() if name in shared}
    path = f"{kind.game.name}/{kind.command}" if kind.game else kind.command
    return page(request, template, form.status, path=path, query_of=bench.query_of, **context)
