"""The form of a calculator or the lab: a rule's fields, filled in from the address."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Raw
from gearwright.core.names import key, match_loosely
from gearwright.core.rule import Rule
from gearwright.core.rulebook import Game
from gearwright.core.wording import spoken
from gearwright.engine import LongWork
from gearwright.lab.cells import Setup
from gearwright.lab.questions import Question
from gearwright.web.forms import Form, deadline_field, typed

RULING = "ruling"
HOUSE_RULES = "house_rules"
# A hidden field: the names of those that still hold the example's value, untouched.
EXAMPLE = "example"
_LIKE = "like"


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
    for field in (one for one in asked(kind) if not one.is_deadline):
        grouped.setdefault(field.short_name.rpartition(".")[0], []).append(field)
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
        InputField(
            f"{prefix}.{one.name}",
            one.question,
            "choice",
            choices=tuple(one.readings),
            own_label=one.label,
        )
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


def filled_in(
    kind: type[Rule],
    query: QueryParams,
    more: Sequence[InputField] = (),
    varied: Sequence[str] = (),
) -> Form:
    """An address that gives none of the rule's inputs starts from its first example."""
    own = [*asked(kind), *more, InputField(EXAMPLE)]
    if issubclass(kind, LongWork):
        own.append(deadline_field(kind))
    own += rule_fields(kind.game)
    form = Form.sent(own, query, name="inputs", book=kind.game.rulebook() if kind.game else None)
    example = as_typed(kind.examples[0]) if kind.examples else {}
    if typed(fields_of(kind), query):
        marked = example.keys() & form.text(EXAMPLE).split()
        untouched = {n for n in marked if key(form.text(n)) == key(example[n])}
    else:
        form.values, untouched = {**example, **form.values}, set(example)
    _clear_examples(kind, form, untouched, varied)
    return form


def _clear_examples(
    kind: type[Rule], form: Form, untouched: set[str], varied: Sequence[str]
) -> None:
    """Where `like` and a value that it would give meet, the one that is only an example goes."""
    book = form.book
    if book and kind.game:
        # A fault in the house rules is reported when the inputs are read.
        with suppress(GearwrightError):
            book = kind.game.rulebook(house_rules=house_rules_in(form))
    catalogue = kind.catalogue(book) if book else {}
    suppliable = {name for entry in catalogue.values() for name in entry}
    supplied = set(catalogue.get(match_loosely(form.text(_LIKE), catalogue) or "", ()))
    if _LIKE in varied:
        cleared = untouched & suppliable
    elif _LIKE in untouched:
        overridden = all(name in varied or form.text(name) for name in supplied)
        cleared = {_LIKE} if overridden else set()
    else:
        cleared = untouched & supplied
    left = (untouched - cleared) & {*suppliable, _LIKE}
    form.values = {name: text for name, text in form.values.items() if name not in cleared}
    form.values = {**form.values, EXAMPLE: " ".join(sorted(left))}


def inputs_in(kind: type[Rule], form: Form) -> Raw:
    """The rule's inputs with the rulings and house rules, whose names the form then offers."""
    inputs = form.raw(fields_of(kind))
    if kind.game:
        inputs |= {"rulings": rulings_in(form), HOUSE_RULES: house_rules_in(form)}
        form.book = kind.game.rulebook(house_rules=inputs[HOUSE_RULES])
    return inputs


def question_in(kind: type[Rule], form: Form) -> Question:
    # No campaign stands behind this form, so its rules are only those that it holds.
    own = rulings_in(form) or form.text(HOUSE_RULES)
    rules = "Your house rules" if own else "Published rules"
    setup = Setup(kind, inputs_in(kind, form), rules=rules, in_words=True)
    return Question(setup, form.number("within"))


def query_of(values: Mapping[str, str], **more: object) -> str:
    return "?" + urlencode({name: text for name, text in {**values, **more}.items() if text != ""})
