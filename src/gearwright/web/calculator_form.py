"""The form of a calculator or the lab: a rule's fields, filled in from the address."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.responses import Response

from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Raw
from gearwright.core.rule import Rule
from gearwright.core.rulebook import Game
from gearwright.core.wording import spoken
from gearwright.engine import LongWork
from gearwright.lab.cells import Setup
from gearwright.lab.questions import Question
from gearwright.web.forms import Form
from gearwright.web.refusals import Busy

RULING = "ruling"
HOUSE_RULES = "house_rules"
_PATIENCE = 10.0
_OPEN_WORK = threading.Lock()


@dataclass(frozen=True)
class Group:
    """Fields that belong together: those to show at once, and those to fold away."""

    title: str
    first: tuple[InputField, ...]
    rest: tuple[InputField, ...]


def asked(kind: type[Rule]) -> tuple[InputField, ...]:
    """A rule's fields. One that an example leaves out, because `like` gives it, is optional."""
    examples = [as_typed(example) for example in kind.examples]
    return tuple(
        field if all(field.name in one for one in examples) else replace(field, required=False)
        for field in fields_of(kind)
    )


def groups(kind: type[Rule]) -> list[Group]:
    """What is required, or what the rule's own examples use, is shown at once."""
    usual = {name for example in kind.examples for name in as_typed(example)}
    usual_ends = {name.rpartition(".")[2] for name in usual}
    grouped: dict[str, list[InputField]] = {}
    for field in asked(kind):
        grouped.setdefault(field.name.rpartition(".")[0], []).append(field)
    found = []
    for title, own in grouped.items():
        first = [b for b in own if b.required or b.name.rpartition(".")[2] in usual_ends]
        first = own if len(own) - len(first) < 3 else first
        found.append(Group(spoken(title), tuple(first), tuple(b for b in own if b not in first)))
    return found


def as_typed(inputs: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Inputs as the text in their fields."""
    texts: dict[str, str] = {}
    for name, value in inputs.items():
        if isinstance(value, Mapping):
            texts |= as_typed(value, f"{prefix}{name}.")
        elif isinstance(value, list | tuple):
            texts[prefix + name] = "\n".join(map(str, value))
        elif value is not None and value is not False:
            texts[prefix + name] = "yes" if value is True else str(value)
    return texts


def ruling_fields(game: Game[Any] | None, prefix: str = RULING) -> tuple[InputField, ...]:
    return tuple(
        InputField(f"{prefix}.{one.name}", one.question, "choice", choices=tuple(one.readings))
        for one in (game.rulings if game else ())
    )


def rule_fields(game: Game[Any] | None) -> tuple[InputField, ...]:
    return (*ruling_fields(game), InputField(HOUSE_RULES)) if game else ()


def rulings_in(form: Form, prefix: str = RULING) -> dict[str, str]:
    chosen = form.entries(InputField(prefix))
    return {name: reading for name, reading in chosen.items() if reading}


def house_rules_in(form: Form, name: str = HOUSE_RULES) -> HouseRules | None:
    """Always the text of a file, and never its path."""
    with blamed(name):
        return HouseRules.parse(form.text(name).encode()) if form.text(name) else None


@contextmanager
def blamed(name: str) -> Iterator[None]:
    """Attach any `BadInput` raised inside to one field."""
    try:
        yield
    except BadInput as refusal:
        raise BadInput([Problem(problem.text, name) for problem in refusal.problems]) from None


@contextmanager
def beside(form: Form) -> Iterator[None]:
    """Show a refusal in the form, which keeps its values."""
    try:
        yield
    except Busy:
        raise
    except GearwrightError as refusal:
        form.error = refusal


def filled_in(kind: type[Rule], query: QueryParams, more: Sequence[InputField] = ()) -> Form:
    """An address that gives none of the rule's inputs starts from its first example."""
    own = [*asked(kind), *more]
    if issubclass(kind, LongWork):
        own.append(InputField("within", f"A deadline, in {_unit(kind)}.", "number", least=0))
    own += rule_fields(kind.game)
    form = Form.sent(own, query, name="bench", book=kind.game.rulebook() if kind.game else None)
    if not any(field.name in query for field in fields_of(kind)) and kind.examples:
        form.values = {**as_typed(kind.examples[0]), **form.values}
    return form


def _unit(kind: type[LongWork]) -> str:
    unit = getattr(kind, "unit", None)
    return unit if isinstance(unit, str) else "the forecast’s unit of time"


def inputs_in(kind: type[Rule], form: Form) -> Raw:
    """The rule's inputs with the rulings and house rules, whose names the form then offers."""
    inputs = form.raw(fields_of(kind))
    if kind.game:
        inputs |= {"rulings": rulings_in(form), HOUSE_RULES: house_rules_in(form)}
        form.book = kind.game.rulebook(house_rules=inputs[HOUSE_RULES])
    return inputs


def question_in(kind: type[Rule], form: Form) -> Question:
    return Question(Setup(kind, inputs_in(kind, form)), form.number("within"))


def query_of(values: Mapping[str, str], **more: object) -> str:
    return "?" + urlencode({name: text for name, text in {**values, **more}.items() if text != ""})


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Anyone may ask the lab, so its work must always leave a worker free for the campaigns."""
    if not _OPEN_WORK.acquire(timeout=_PATIENCE):
        raise Busy("The lab is busy with another question. Try again shortly.")
    try:
        yield
    finally:
        _OPEN_WORK.release()


def download(content: bytes, name: str, media_type: str) -> Response:
    saved = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=saved, media_type=media_type)
