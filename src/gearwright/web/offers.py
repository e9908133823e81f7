"""What a field offers to choose from, in place of a box to type names in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gearwright.campaign.bills import design_name, held_items
from gearwright.campaign.stock import STOCK, short_name
from gearwright.core.amounts import written
from gearwright.core.draft import Draft
from gearwright.core.fields import InputField
from gearwright.core.form_layout import Ask, Option
from gearwright.core.lists import split_list
from gearwright.core.marks import OnSheet
from gearwright.core.names import key, match
from gearwright.core.record import DESIGN, PROJECT
from gearwright.core.terms import TABLES
from gearwright.core.wording import spoken

# Past this many, a single choice is a menu and not a row of buttons.
MOST_BUTTONS = 6
_NEEDS = "needs"


@dataclass(frozen=True)
class OfferedOptions:
    """`chosen` are among the options. `typed` stands in the box for something else, if any."""

    options: tuple[Option, ...]
    chosen: tuple[str, ...]
    several: bool
    other: str
    blank: str | None
    typed: str = ""

    @property
    def is_menu(self) -> bool:
        return not self.several and len(self.options) > MOST_BUTTONS


def offer_of(ask: Ask, options: Iterable[Option], text: str, *, several: bool) -> OfferedOptions:
    """A value that is not among the options joins them, so that it is seen and sent again."""
    known: dict[str, Option] = {}
    for option in options:
        known.setdefault(option.value, option)
    names = split_list(text, known) if several else [text] * bool(text)
    if several and not ask.other:
        # A pool may be typed like mind+engineering.
        names = [part for name in names for part in _summands(name, known)]
    chosen = tuple(match(name, known) or name for name in names)
    if ask.other and not several and text and chosen[0] not in known:
        return OfferedOptions(tuple(known.values()), (), several, ask.other, ask.blank, text)
    more = [Option(name) for name in dict.fromkeys(chosen) if name not in known]
    return OfferedOptions((*known.values(), *more), chosen, several, ask.other, ask.blank)


def _summands(name: str, known: Iterable[str]) -> list[str]:
    parts = [part.strip() for part in name.split("+")]
    return parts if all(match(part, known) for part in parts) else [name]


def is_term(field: InputField) -> bool:
    """Whether it is a cost, a yield or a need."""
    return field.name in TABLES if field.kind == "table" else field.name == _NEEDS


def is_held_by_campaign(field: InputField) -> bool:
    return bool(field.names) or isinstance(field.listed, OnSheet)


def plain_ask(field: InputField) -> Ask:
    """For a field that no layout speaks of. A design or a listed name can also be a new one."""
    open_ended = bool(field.listed) or field.names == DESIGN or field.repeatable
    return Ask(field.name, other="Something else" * open_ended)


def in_words(names: Sequence[str]) -> Iterator[Option]:
    return (Option(name, spoken(name)) for name in names)


def term_options(field: InputField, draft: Draft) -> Iterator[Option]:
    """The stocks and things that a cost, a yield or a need of `draft.by` can name."""
    if field.name == _NEEDS:
        yield from map(Option, draft.world.names(DESIGN, secret=draft.sees_secrets))
        yield from map(Option, field.choices)
        for project in draft.world.every(PROJECT):
            if project.record.standing().succeeded:
                yield Option(project.name)
    else:
        yield from _stocks(draft)
    if field.name != "yields":
        for item, ingredient in held_items(draft, draft.by.id if draft.by else None):
            name = design_name(draft, item, ingredient)
            if field.name == _NEEDS or draft.world.named(DESIGN, name):
                yield Option(name)
            else:
                yield Option(item.name)


def _stocks(draft: Draft) -> Iterator[Option]:
    """The actor's own come first, because they hide the party's of the same name."""
    own, seen = draft.by.id if draft.by else None, set()
    for stock in sorted(draft.world.every(STOCK), key=lambda one: one.owner is None):
        name = short_name(stock, draft.peek(stock.owner))
        if key(name) not in seen and (own is None or stock.owner in (own, None)):
            seen.add(key(name))
            held = f" ({written(stock.record.amount)} held)" * (stock.owner in (own, None))
            yield Option(name, name + held)
