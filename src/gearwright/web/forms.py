"""Forms made from fields: what to draw, what was typed, and what was wrong with it."""

import dataclasses
import re
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.datastructures import FormData, ImmutableMultiDict

from gearwright.campaign.view import View
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.names import key, match
from gearwright.core.rulebook import Rulebook
from gearwright.core.wording import quoted
from gearwright.dice.sources import DiceWanted
from gearwright.web.refusals import status_of

MOST_FIELDS = 5_000


async def _posted(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_files=4, max_fields=MOST_FIELDS) as posted:
        yield posted


# List it after the access dependency, so that a stranger's body is never read.
Posted = Annotated[FormData, Depends(_posted)]


def optional(fields: Iterable[InputField]) -> tuple[InputField, ...]:
    """The same fields where a sheet or an earlier roll may fill them in."""
    return tuple(replace(field, required=False) for field in fields)


def typed(fields: Iterable[InputField], data: ImmutableMultiDict[str, Any]) -> dict[str, str]:
    """The text in each of these fields, empty ones too. A table's are named `table.entry`."""
    texts = {name: value for name, value in data.multi_items() if isinstance(value, str)}
    values: dict[str, str] = {}
    for field in fields:
        if field.kind == "table":
            values |= {n: text for n, text in texts.items() if n.startswith(f"{field.name}.")}
            new = (data.getlist(f"{field.name}:{half}") for half in ("name", "value"))
            for name, text in zip(*new, strict=False):
                if str(name).strip():
                    values[f"{field.name}.{str(name).strip()}"] = str(text)
        elif field.repeatable and field.name in texts:
            values[field.name] = "\n".join(map(str, data.getlist(field.name)))
        elif field.name in texts:
            values[field.name] = texts[field.name]
    return {name: text.replace("\r\n", "\n").strip() for name, text in values.items()}


def whole_number(text: object, name: str) -> int | None:
    """A number that no input class validates, such as a seed. None if nothing was typed."""
    if text is None or not str(text).strip():
        return None
    if not re.fullmatch(r"[0-9]{1,19}", str(text).strip()):
        raise BadInput(f"{name} must be a whole number, 0 or more, not {quoted(text)}.", name)
    return int(str(text))


@dataclass
class Form:
    """`book` and `view` supply the names to choose from. `name` keeps two forms' ids apart."""

    fields: Sequence[InputField]
    values: Mapping[str, str] = dataclasses.field(default_factory=dict)
    name: str = "form"
    book: Rulebook[Any] | None = None
    view: View | None = None
    # A stored thing's form: a switch that is off says "no", and a list is typed with commas.
    stored: bool = False
    error: GearwrightError | None = None
    wanted: DiceWanted | None = None

    @classmethod
    def sent(
        cls, fields: Sequence[InputField], data: ImmutableMultiDict[str, Any], **more: Any
    ) -> "Form":
        """The form as it was posted, or as a query string fills it in."""
        return cls(fields, typed(fields, data), **more)

    def raw(self, fields: Iterable[InputField] | None = None) -> Raw:
        """What was typed, as a rule takes it. An empty field is left to the sheet or default."""
        raw: Raw = {}
        for field in self.fields if fields is None else fields:
            if field.kind == "table":
                if table := {name: text for name, text in self.entries(field).items() if text}:
                    raw[field.name] = table
            elif text := self.values.get(field.name):
                lines = [line.strip() for line in text.splitlines() if line.strip()]
                raw[field.name] = lines if field.repeatable else text
        return raw

    def text(self, name: str) -> str:
        return self.values.get(name, "")

    def on(self, name: str) -> bool:
        return self.text(name).lower() in ("yes", "true", "on", "1")

    def number(self, name: str) -> float | None:
        text = self.text(name)
        try:
            return float(text) if text else None
        except ValueError:
            raise BadInput(f"{name} must be a number, not {quoted(text)}.", name) from None

    def entries(self, field: InputField) -> dict[str, str]:
        start = f"{field.name}."
        return {n.removeprefix(start): v for n, v in self.values.items() if n.startswith(start)}

    def __getitem__(self, name: str) -> InputField:
        return {field.name: field for field in self.fields}[name]

    def __contains__(self, name: str) -> bool:
        return any(field.name == name for field in self.fields)

    def id(self, name: str) -> str:
        return f"{self.name}-" + re.sub(r"[^\w.-]", lambda odd: f"_{ord(odd[0]):x}", name)

    def options(self, field: InputField) -> list[str]:
        book = self.book or (self.view.rulebook if self.view and field.listed else None)
        names = [
            *field.choices,
            *(field.listed.names(book.tables) if field.listed and book else ()),
        ]
        if field.names and self.view:
            names += self.view.names(field.names)
        return list(dict.fromkeys(map(str, names)))

    def closed(self, field: InputField) -> bool:
        """Whether to offer a menu: the options are all there is, and they hold what was typed."""
        listed = field.listed and field.listed.closed and not field.names
        if field.repeatable or not (field.choices or listed):
            return False
        options, text = self.options(field), self.text(field.name)
        return bool(options) and (not text or match(text, options) is not None)

    def chosen(self, field: InputField) -> str | None:
        return match(self.text(field.name), self.options(field))

    @property
    def status(self) -> int:
        """The HTTP status of a page that shows this form."""
        status = status_of(self.error) if self.error else 200
        return 400 if status == 404 else status

    def problems(self, field: InputField | None = None) -> list[str]:
        """What is wrong with one field or, with none, what belongs to no field."""
        found = self.error.problems if self.error else ()
        labels = {one.name: f"“{one.label}”" for one in self.fields} if found else {}
        own = (problem for problem in found if self._field_of(problem) == field)
        return [_labelled(one._replace(text=one.worded(labels)), field) for one in own]

    def touched(self, fields: Iterable[InputField]) -> bool:
        """Whether any of these holds a value or a fault, so that they must not be folded away."""
        return any(self.raw([field]) or self.problems(field) for field in fields)

    def _field_of(self, problem: Problem) -> InputField | None:
        parts = problem.field.split(".")
        by_name = {key(field.name): field for field in self.fields}
        names = [".".join(parts[:count]) for count in range(len(parts), 0, -1)] + parts[-1:]
        return next((by_name[key(name)] for name in names if key(name) in by_name), None)


def _labelled(problem: Problem, field: InputField | None) -> str:
    """The message with the field's label for its key, and without the help that stands by it."""
    if field is None:
        return problem.text
    text = problem.text.removesuffix(f" {field.help}")
    if text.startswith((f"{field.name} ", f"{field.name}:")):
        return field.label + text.removeprefix(field.name)
    return text
