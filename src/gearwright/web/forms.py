"""Forms made from fields: what to draw, what was typed, and what was wrong with it."""

import dataclasses
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from starlette.datastructures import ImmutableMultiDict

from gearwright.campaign.view import View
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField
from gearwright.core.form_layout import WITHIN, Ask, FormLayout, Option
from gearwright.core.inputs import Raw
from gearwright.core.marks import OnSheet
from gearwright.core.names import key, match
from gearwright.core.record import CHARACTER
from gearwright.core.rule import Rule
from gearwright.core.rulebook import Rulebook
from gearwright.core.wording import quoted
from gearwright.dice.sources import DiceWanted
from gearwright.web import offers
from gearwright.web.offers import OfferedOptions
from gearwright.web.refusals import status_of
from gearwright.web.submitted import Posted as Posted
from gearwright.web.submitted import Submitted

_HALVES = ("name", "value")
# Ends the name of the box in which something is typed that a field does not offer.
_OTHER = ":other"


def optional(fields: Iterable[InputField]) -> tuple[InputField, ...]:
    """The same fields where a sheet or an earlier roll may fill them in."""
    return tuple(replace(field, required=False) for field in fields)


def deadline_field(kind: type[Rule]) -> InputField:
    """The deadline for which the odds of long work are asked."""
    unit = getattr(kind, "unit", None)
    unit = unit if isinstance(unit, str) else "of the forecast’s units of time"
    about = f"The odds then give the chance of finishing in this many {unit}."
    return InputField(WITHIN, about, "number", least=0, own_label="Done within")


def typed(fields: Iterable[InputField], data: ImmutableMultiDict[str, Any]) -> dict[str, str]:
    """The text in each of these fields, empty ones too. A table's are named `table.entry`."""
    return _read(fields, data)[0]


class FaultyRow(NamedTuple):
    """A table's new row, or a name beside a choice, that cannot be entered. It is shown again."""

    table: str
    name: str
    value: str
    fault: str


def _read(
    fields: Iterable[InputField], data: ImmutableMultiDict[str, Any], several: Collection[str] = ()
) -> tuple[dict[str, str], list[FaultyRow]]:
    texts: dict[str, list[str]] = {}
    for name, value in data.multi_items():
        if isinstance(value, str):
            texts.setdefault(name, []).append(value.replace("\r\n", "\n").strip())
    values: dict[str, str] = {}
    faulty: list[FaultyRow] = []
    for field in fields:
        if field.kind == "table":
            values |= {n: sent[-1] for n, sent in texts.items() if n.startswith(f"{field.name}.")}
            held = {key(name) for name, text in values.items() if text}
            new = (texts.get(f"{field.name}:{half}", ()) for half in _HALVES)
            for name, text in filter(any, zip_longest(*new, fillvalue="")):
                entry = f"{field.name}.{name}"
                if fault := _row_fault(name, text, twice=key(entry) in held):
                    faulty.append(FaultyRow(field.name, name, text, fault))
                else:
                    values[entry] = text
                    held.add(key(entry))
            continue
        if sent := texts.get(field.name):
            between = "\n" if field.repeatable else ", " if field.name in several else None
            values[field.name] = between.join(filter(None, sent)) if between else sent[-1]
        if other := texts.get(field.name + _OTHER, [""])[-1]:
            if chosen := values.get(field.name):
                fault = f"{quoted(chosen)} is chosen and {quoted(other)} is typed. Keep one."
                faulty.append(FaultyRow(field.name, other, "", fault))
            else:
                values[field.name] = other
    return values, faulty


def _row_fault(name: str, value: str, *, twice: bool) -> str:
    if not name:
        return f"The value {quoted(value)} has no name. Give it one, or empty it."
    if not value:
        return f"{quoted(name)} has no value. Give it one, or empty its name."
    return f"{quoted(name)} is given twice. Keep one of them." if twice else ""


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
    # The character whose sheet supplies the names to offer. Without one, any sheet does.
    actor: str | None = None
    # The field that shows the faults of an input which has no field of its own.
    aliases: Mapping[str, str] = dataclasses.field(default_factory=dict)
    faulty_rows: Sequence[FaultyRow] = ()
    layout: FormLayout | None = None
    # The fields that its answer still lacks, which must not be folded away.
    needed: Collection[str] = ()
    # The names that were asked for, shared with the `Submitted` that this came from.
    read: set[str] = dataclasses.field(default_factory=set)
    _sorted: tuple[GearwrightError, dict[str, list[str]]] | None = dataclasses.field(
        default=None, init=False, repr=False
    )

    @classmethod
    def sent(
        cls,
        fields: Sequence[InputField],
        data: ImmutableMultiDict[str, Any],
        layout: FormLayout | None = None,
        **more: Any,
    ) -> "Form":
        """The form as it was posted, or as a query string fills it in."""
        asks = layout.asks if layout else {}
        labels = {name: ask.label for name, ask in asks.items() if ask.label}
        fields = [replace(f, own_label=labels[f.name]) if f.name in labels else f for f in fields]
        values, faulty = _read(fields, data, [name for name, ask in asks.items() if ask.several])
        form = cls(fields, values, faulty_rows=faulty, layout=layout, **more)
        if isinstance(data, Submitted):
            form.read = data.read
            data.faults += [Problem(row.fault, row.table) for row in faulty]
        return form

    def raw(self, fields: Iterable[InputField] | None = None) -> Raw:
        """What was typed, as a rule takes it. An empty field is left to the sheet or default."""
        raw: Raw = {}
        for field in self.fields if fields is None else fields:
            if field.kind == "table":
                if table := {name: text for name, text in self.entries(field).items() if text}:
                    raw[field.name] = table
            elif text := self.text(field.name):
                lines = [line.strip() for line in text.splitlines() if line.strip()]
                raw[field.name] = lines if field.repeatable else text
        return raw

    def texts(self, fields: Iterable[InputField] | None = None) -> dict[str, str]:
        """What was typed, as a stored thing takes it. An empty text clears its entry."""
        texts: dict[str, str] = {}
        for field in self.fields if fields is None else fields:
            if field.kind == "table":
                texts |= {f"{field.name}.{n}": text for n, text in self.entries(field).items()}
            elif field.name in self.values:
                texts[field.name] = self.text(field.name)
        return texts

    def text(self, name: str) -> str:
        self.read.update((name, name + _OTHER))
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
        self.read.update(f"{field.name}:{half}" for half in _HALVES)
        return {n.removeprefix(start): self.text(n) for n in self.values if n.startswith(start)}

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
        if isinstance(field.listed, OnSheet) and self.view:
            sheets = self.view.world.every(CHARACTER)
            own = [one for one in sheets if key(one.name) == key(self.actor or "")] or sheets
            names += [name for sheet in own for name in field.listed.held(sheet.record)]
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

    @cached_property
    def asks(self) -> Mapping[str, Ask]:
        """What its layout says of each field."""
        return self.layout.asks if self.layout else {}

    @cached_property
    def _draft(self) -> Draft | None:
        if self.view is None:
            return None
        draft = self.view.world.draft()
        draft.by = self.view.world.named(CHARACTER, self.actor) if self.actor else None
        return draft

    @cached_property
    def _offered(self) -> dict[str, list[Option] | None]:
        return {}

    def _to_choose_from(self, field: InputField) -> list[Option] | None:
        """None for a field that is typed. Set `actor` before the first call."""
        if field.name not in self._offered:
            self._offered[field.name] = self._found(field)
        return self._offered[field.name]

    def _found(self, field: InputField) -> list[Option] | None:
        ask, draft = self.asks.get(field.name), self._draft
        if draft is None:
            return None
        if ask and ask.options:
            return list(ask.options(draft))
        if offers.is_term(field):
            return list(offers.term_options(field, draft))
        if self.stored or field.kind == "table":
            return None
        names = self.options(field)
        if offers.is_held_by_campaign(field):
            return list(map(Option, names)) if names or ask else None
        few = ask and self.closed(field) and len(names) <= offers.MOST_BUTTONS
        return list(offers.in_words(names)) if few else None

    def _ask(self, field: InputField) -> Ask:
        ask = self.asks.get(field.name, Ask(field.name))
        plain = ask == Ask(field.name) and offers.is_held_by_campaign(field)
        return offers.plain_ask(field) if plain else ask

    def offer(self, field: InputField) -> OfferedOptions | None:
        """What to choose from, if the campaign or the rules hold any."""
        if not (options := self._to_choose_from(field)):
            return None
        ask, text = self._ask(field), self.text(field.name)
        if field.kind == "table" and not offers.is_term(field):
            return None
        offer = offers.offer_of(ask, options, text, several=field.repeatable or ask.several)
        beside = next((row.name for row in self.faulty_rows if row.table == field.name), "")
        return replace(offer, typed=offer.typed or beside)

    def offers_nothing(self, field: InputField) -> bool:
        """Whether it can only be chosen, and there is nothing to choose, so that it is left out."""
        empty = self._to_choose_from(field) == [] and not self._ask(field).other
        return empty and not self.touched([field])

    def choose_usual(self) -> None:
        """Fill a fresh form with what is usually chosen, unless its address says otherwise."""
        usual: dict[str, str] = {}
        for field in self.fields:
            if field.name not in self.asks or any(map(self.text, self._instead_of(field))):
                continue
            names = [one.value for one in self._to_choose_from(field) or () if one.usual]
            if field.kind == "table":
                usual |= {f"{field.name}.{name}": "" for name in names}
            elif names:
                usual[field.name] = ("\n" if field.repeatable else ", ").join(names)
        self.values = {**usual, **self.values}

    def _instead_of(self, field: InputField) -> list[str]:
        return self.layout.instead_of(field.name) if self.layout else []

    @property
    def for_player(self) -> bool:
        return self.view is not None and self.view.world.side != "master"

    def help(self, field: InputField) -> str:
        """A player is not told what the game master can hide."""
        own = field.players_help if self.for_player else field.help
        if field.kind == "table":
            # A name and its value have a box each here.
            own = re.sub(r", like \w+=\d+", "", own)
        return self._ask(field).help or own

    def placeholder(self, field: InputField) -> str:
        """What an empty box stands for. In a campaign's roll, the sheet may overrule a default."""
        shown = (self.stored or not self.view) and type(field.default) in (int, float, str)
        ask = self.asks.get(field.name, Ask(field.name))
        return ask.placeholder or ask.other or (str(field.default) if shown else "")

    @property
    def status(self) -> int:
        """The HTTP status of a page that shows this form."""
        status = status_of(self.error) if self.error else 200
        return 400 if status == 404 else status

    def problems(self, field: InputField | None = None) -> list[str]:
        """What is wrong with one field or, with none, what belongs to no field."""
        if self.error is None:
            return []
        if self._sorted is None or self._sorted[0] is not self.error:
            self._sorted = self.error, self._by_field(self.error)
        return list(self._sorted[1].get(field.name if field else "", ()))

    def _by_field(self, error: GearwrightError) -> dict[str, list[str]]:
        labels = {one.name: f"“{one.label}”" for one in self.fields}
        texts: dict[str, list[str]] = {}
        for problem in error.problems:
            field = self._field_of(problem)
            text = _labelled(problem._replace(text=problem.worded(labels)), field)
            offer = self.offer(field) if field else None
            if field and offer and offer.several and not offer.chosen and field.kind != "table":
                text = f"{field.label}: tick at least one."
            texts.setdefault(field.name if field else "", []).append(text)
        return texts

    def touched(self, fields: Iterable[InputField]) -> bool:
        """Whether any of these holds a value or a fault, so that they must not be folded away."""
        return any(self.raw([field]) or self.problems(field) for field in fields)

    def _field_of(self, problem: Problem) -> InputField | None:
        parts = self.aliases.get(problem.field, problem.field).split(".")
        by_name = {key(field.name): field for field in self.fields}
        names = [".".join(parts[:count]) for count in range(len(parts), 0, -1)] + parts[-1:]
        return next((by_name[key(name)] for name in names if key(name) in by_name), None)


def _labelled(problem: Problem, field: InputField | None) -> str:
    """The message with the field's label for its key, and without the help that stands by it."""
    if field is None:
        return problem.text
    text = problem.text.removesuffix(f" {field.help}").removesuffix(f" {field.players_help}")
    if text.startswith(f"{quoted(field.name)} is filled in"):
        return field.label + text.removeprefix(quoted(field.name))
    if text.startswith((f"{field.name} ", f"{field.name}:")):
        return field.label + text.removeprefix(field.name)
    return text
