"""Forms made from blanks: what to draw, what was typed, and what was wrong with it."""

import re
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.datastructures import FormData, ImmutableMultiDict

from gearwright.campaign.view import View
from gearwright.core.blanks import Blank
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.inputs import Raw
from gearwright.core.names import key, match
from gearwright.core.rulebook import Rulebook
from gearwright.core.wording import quoted
from gearwright.web.refusals import status_of

MOST_FIELDS = 5_000


async def _posted(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_files=4, max_fields=MOST_FIELDS) as posted:
        yield posted


# List it after the access dependency, so that a stranger's body is never read.
Posted = Annotated[FormData, Depends(_posted)]


def distinct(*groups: Iterable[Blank]) -> tuple[Blank, ...]:
    """The blanks of several input classes. Where two share a name, the first is kept."""
    found: dict[str, Blank] = {}
    for blank in (blank for group in groups for blank in group):
        found.setdefault(blank.name, blank)
    return tuple(found.values())


def optional(blanks: Iterable[Blank]) -> tuple[Blank, ...]:
    """The same blanks where a sheet or an earlier roll may fill them in."""
    return tuple(replace(blank, required=False) for blank in blanks)


def typed(blanks: Iterable[Blank], data: ImmutableMultiDict[str, Any]) -> dict[str, str]:
    """The text in each of these blanks, empty ones too. A table's are named `table.entry`."""
    texts = {name: value for name, value in data.multi_items() if isinstance(value, str)}
    values: dict[str, str] = {}
    for blank in blanks:
        if blank.kind == "table":
            values |= {n: text for n, text in texts.items() if n.startswith(f"{blank.name}.")}
            new = (data.getlist(f"{blank.name}:{half}") for half in ("name", "value"))
            for name, text in zip(*new, strict=False):
                if str(name).strip():
                    values[f"{blank.name}.{str(name).strip()}"] = str(text)
        elif blank.repeatable and blank.name in texts:
            values[blank.name] = "\n".join(map(str, data.getlist(blank.name)))
        elif blank.name in texts:
            values[blank.name] = texts[blank.name]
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

    blanks: Sequence[Blank]
    values: Mapping[str, str] = field(default_factory=dict)
    name: str = "form"
    book: Rulebook[Any] | None = None
    view: View | None = None
    # A stored thing's form: a switch that is off says "no", and a list is typed with commas.
    stored: bool = False
    error: GearwrightError | None = None

    @classmethod
    def sent(
        cls, blanks: Sequence[Blank], data: ImmutableMultiDict[str, Any], **more: Any
    ) -> "Form":
        """The form as it was posted, or as a query string fills it in."""
        return cls(blanks, typed(blanks, data), **more)

    def raw(self, blanks: Iterable[Blank] | None = None) -> Raw:
        """What was typed, as a rule takes it. An empty blank is left to the sheet or default."""
        raw: Raw = {}
        for blank in self.blanks if blanks is None else blanks:
            if blank.kind == "table":
                if table := {name: text for name, text in self.entries(blank).items() if text}:
                    raw[blank.name] = table
            elif text := self.values.get(blank.name):
                lines = [line.strip() for line in text.splitlines() if line.strip()]
                raw[blank.name] = lines if blank.repeatable else text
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

    def entries(self, blank: Blank) -> dict[str, str]:
        start = f"{blank.name}."
        return {n.removeprefix(start): v for n, v in self.values.items() if n.startswith(start)}

    def __getitem__(self, name: str) -> Blank:
        return {blank.name: blank for blank in self.blanks}[name]

    def __contains__(self, name: str) -> bool:
        return any(blank.name == name for blank in self.blanks)

    def id(self, name: str) -> str:
        return f"{self.name}-" + re.sub(r"[^\w.-]", lambda odd: f"_{ord(odd[0]):x}", name)

    def options(self, blank: Blank) -> list[str]:
        book = self.book or (self.view.rulebook if self.view and blank.listed else None)
        names = [
            *blank.choices,
            *(blank.listed.names(book.tables) if blank.listed and book else ()),
        ]
        if blank.names and self.view:
            names += self.view.names(blank.names)
        return list(dict.fromkeys(map(str, names)))

    def closed(self, blank: Blank) -> bool:
        """Whether to offer a menu: the options are all there is, and they hold what was typed."""
        listed = blank.listed and blank.listed.closed and not blank.names
        if blank.repeatable or not (blank.choices or listed):
            return False
        options, text = self.options(blank), self.text(blank.name)
        return bool(options) and (not text or match(text, options) is not None)

    def chosen(self, blank: Blank) -> str | None:
        return match(self.text(blank.name), self.options(blank))

    @property
    def status(self) -> int:
        """The HTTP status of a page that shows this form."""
        status = status_of(self.error) if self.error else 200
        return 400 if status == 404 else status

    def problems(self, blank: Blank | None = None) -> list[str]:
        """What is wrong with one blank or, with none, what belongs to no blank."""
        found = self.error.problems if self.error else ()
        texts = [_labelled(p, blank) for p in found if self._blank_of(p) == blank]
        # A message that was written for the command line names a flag, which is a field here.
        fields = {one.flag: f"“{one.label}”" for one in self.blanks} if texts else {}
        return [re.sub(r"--[\w.-]*\w", lambda flag: fields.get(flag[0], flag[0]), t) for t in texts]

    def touched(self, blanks: Iterable[Blank]) -> bool:
        """Whether any of these holds a value or a fault, so that they must not be folded away."""
        return any(self.raw([blank]) or self.problems(blank) for blank in blanks)

    def _blank_of(self, problem: Problem) -> Blank | None:
        parts = problem.field.split(".")
        by_name = {key(blank.name): blank for blank in self.blanks}
        names = [".".join(parts[:count]) for count in range(len(parts), 0, -1)] + parts[-1:]
        return next((by_name[key(name)] for name in names if key(name) in by_name), None)


def _labelled(problem: Problem, blank: Blank | None) -> str:
    """The message with the field's label for its key, and without the help that stands by it."""
    if blank is None:
        return problem.text
    text = problem.text.removesuffix(f" {blank.help}")
    if text.startswith((f"{blank.name} ", f"{blank.name}:")):
        return blank.label + text.removeprefix(blank.name)
    return text
