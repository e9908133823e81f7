"""The lab's pages: a rule's form, with the fields of a sweep, a comparison and the rest."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.lists import split_long_entries
from gearwright.core.marks import Helps
from gearwright.core.names import pick
from gearwright.core.rule import Rule
from gearwright.engine import NEVER, UNFINISHED, LongWork
from gearwright.hosting.worker_pool import LAB
from gearwright.lab.axes import axes_from, sides_of
from gearwright.lab.cells import Setup
from gearwright.lab.questions import Question
from gearwright.lab.solving import solvable
from gearwright.web import adopting, calculator_form, questions
from gearwright.web.adopting import Proposal
from gearwright.web.forms import Form
from gearwright.web.next_steps import field_texts
from gearwright.web.pages.calculators import as_download, calculator_page, index
from gearwright.web.roll_forms import kept_in
from gearwright.web.rule_addresses import rule_at
from gearwright.web.site import site_of
from gearwright.web.strategy_card import CHOICE_FIELDS

router = APIRouter()

ASK = "lab.ask"
OTHER, OTHER_TABLES = "other", "lab.house_rules"
_NEARBY = {"down": 10, "across": 5}
_USUAL_CHANCE = 80
_CHOICES = tuple(replace(field, name=f"lab.{field.name}") for field in CHOICE_FIELDS)


@router.get("/lab")
def lab(request: Request) -> Response:
    return index(request, "lab")


@router.get("/lab/{system}/{rule}")
def experiment(request: Request, system: str, rule: str) -> Response:
    kind, query = rule_at(request, system, rule), request.query_params
    sweeping = query.get(ASK, "sweep") == "sweep"
    varied = [query.get(f"lab.{side}", "") for side in _NEARBY if sweeping]
    form = calculator_form.filled_in(kind, query, [*_fields(kind)], varied)
    offered = [
        name for name in _ASKS if getattr(kind, "successes", None) or name not in _OF_SUCCESS
    ]
    offered = [name for name in offered if kind.game or name not in _OF_RULINGS]
    offered = [name for name in offered if issubclass(kind, LongWork) or name != "strategy"]
    form.values = {**_usual(kind, form), **form.values}
    answer, ask = None, offered[0]
    with kept_in(form):
        ask = pick(form.text(ASK) or ask, offered, "question")
        work = calculator_form.question_in(kind, form)
        if question := _ASKS[ask][1](work, form):
            if "format" in query:
                return as_download(question, query["format"])
            answer = LAB.run(questions.shown, question)
    asks = {name: _ASKS[name][0] for name in offered}
    context = {"answer": answer, "ask": ask, "asks": asks, "variables": [*_in_words(kind)]}
    context |= _to_adopt(request, kind, form, answer, ask) if answer else {}
    return calculator_page(request, "tools/lab.html", kind, form, **context)


def _to_adopt(
    request: Request, kind: type[Rule], form: Form, answer: questions.Shown, ask: str
) -> dict[str, Any]:
    """What the answer proposes, or else the rules that it was asked under."""
    rules = [one for one in answer.proposals if not one.inputs]
    if kind.game and not rules:
        rulings = calculator_form.rulings_in(form)
        files = [form.text(calculator_form.HOUSE_RULES)]
        if ask == "compare":
            rulings |= calculator_form.rulings_in(form, OTHER)
            files.append(form.text(OTHER_TABLES))
        if words := adopting.in_words(kind.game, rulings, tables=any(files)):
            rules = [Proposal(words, rulings=rulings, files=tuple(filter(None, files)))]
    return {
        "new_work": [(p.words, field_texts(p.inputs)) for p in answer.proposals if p.inputs],
        "new_rules": list(adopting.open_to_adopt(request, kind.game, rules)),
        "origin": site_of(request).address("", request.url.port).removesuffix("/join/"),
    }


def _variables(kind: type[Rule]) -> dict[str, InputField]:
    every = (*fields_of(kind), *calculator_form.ruling_fields(kind.game))
    return {field.name: field for field in every if field.kind != "table"}


def _in_words(kind: type[Rule]) -> Iterator[str | tuple[str, str]]:
    """The menu of what can be varied."""
    for name, field in _variables(kind).items():
        is_ruling = name.startswith(f"{calculator_form.RULING}.")
        yield (name, f"Ruling: {field.label}") if is_ruling else name


def _fields(kind: type[Rule]) -> Iterator[InputField]:
    names = tuple(_variables(kind))
    yield InputField(ASK)
    for side in _NEARBY:
        yield InputField(f"lab.{side}", kind="choice", choices=names, required=side == "down")
        yield InputField(f"lab.{side}_values", "Like 1..12 or 5,10,15. Empty tries those nearby.")
    solved = tuple(field.name for field in solvable(Setup(kind, {})))
    yield InputField("lab.solve", kind="choice", choices=solved, required=True)
    yield InputField("lab.chance", "In percent.", "number", default=_USUAL_CHANCE, least=0)
    yield from calculator_form.ruling_fields(kind.game, OTHER)
    yield InputField(OTHER_TABLES)
    yield from _CHOICES


def _usual(kind: type[Rule], form: Form) -> dict[str, str]:
    """The defaults of a first visit: vary the given numbers that most affect success."""
    numbers = [
        field for field in fields_of(kind) if field.kind == "number" and not field.repeatable
    ]
    numbers.sort(key=lambda field: (not (field.required or form.text(field.name)), not field.helps))
    names = [field.name for field in numbers] or [
        name for name, field in _variables(kind).items() if form.closed(field)
    ]
    # People ask what skill they need sooner than how hard the work may be.
    asked = [one for one in numbers if one.required or form.text(one.name)]
    by_help = [*(one for one in asked if one.helps is Helps.MORE), *numbers]
    usual = {
        "lab.down": next(iter(names), ""),
        "lab.solve": next((one.name for one in by_help if one.helps), ""),
    }
    if "lab.down" not in form.values and names[1:] and form.text(names[1]):
        usual["lab.across"] = names[1]
    return usual


def _sweeping(work: Question, form: Form) -> Question:
    variables = _variables(work.setup.kind)
    over: dict[str, object] = {}
    for side, count in _NEARBY.items():
        field = f"lab.{side}"
        if not form.text(field):
            if form.text(f"{field}_values"):
                raise BadInput("Choose what takes these values, or empty them.", f"{field}_values")
            continue
        short = {one.short_name: name for name, one in variables.items()}
        name = short[pick(InputField(form.text(field)).short_name, short, "input or ruling", field)]
        if name in over:
            raise BadInput("Choose two different things to vary.", field)
        over[name] = form.text(f"{field}_values") or _nearby(variables[name], form, count)
        with calculator_form.blamed(f"{field}_values"):
            list(axes_from(work.setup, [(name, over[name])]))
    return replace(work, sweep=[*over.items()])


def _nearby(field: InputField, form: Form, count: int) -> range | None:
    """Numbers around the one that was given. None stands for every choice."""
    if field.kind != "number":
        return None
    given = form.text(field.name)
    whole = given.removeprefix("-").isdecimal() and len(given) < 10
    centre = int(given) if whole else field.default if isinstance(field.default, int) else 0
    first = centre - count // 2 if field.least is None else max(field.least, centre - count // 2)
    last = first + count - 1 if field.most is None else min(field.most, first + count - 1)
    return range(min(first, last), last + 1)


def _solving(work: Question, form: Form) -> Question:
    typed = replace(form, values={"lab.chance": form.text("lab.chance").rstrip("% ")})
    chance = typed.number("lab.chance")
    if chance is not None and not 0 < chance <= 100:
        raise BadInput("The chance must be above 0 and at most 100.", "lab.chance")
    kind = work.setup.kind
    if issubclass(kind, LongWork) and work.within is None and not _can_fail(kind):
        raise BadInput("First give a deadline: with time enough, this cannot fail.", "within")
    return replace(work, solve=form.text("lab.solve"), chance=(chance or _USUAL_CHANCE) / 100)


def _can_fail(kind: type[LongWork]) -> bool:
    return bool({*kind.outcomes} - {*kind.successes, NEVER, UNFINISHED})


def _comparing(work: Question, form: Form) -> Question | None:
    house = calculator_form.house_rules_in(form, OTHER_TABLES)
    if work.setup.kind.game and house:
        with calculator_form.blamed(OTHER_TABLES):
            work.setup.kind.game.rulebook(house_rules=house)
    sides = sides_of(calculator_form.rulings_in(form, OTHER), house)
    return replace(work, compare=sides) if sides else None


def _planning(work: Question, form: Form) -> Question:
    form.aliases = {field.name: f"lab.{field.name}" for field in CHOICE_FIELDS}
    invests, boosts = (split_long_entries(form.text(field.name)) for field in _CHOICES)
    return replace(work, strategy=True, invests=invests, boosts=boosts)


_ASKS: dict[str, tuple[str, Callable[[Question, Form], Question | None]]] = {
    "sweep": ("Heat map", _sweeping),
    "solve": ("Solve", _solving),
    "compare": ("Compare", _comparing),
    "rulings": ("Which rulings matter", lambda work, _: replace(work, compare=())),
    "advice": ("Advice", lambda work, _: replace(work, advise=True)),
    "strategy": ("Strategy", _planning),
}
_OF_SUCCESS = ("solve", "advice")
_OF_RULINGS = ("compare", "rulings")
