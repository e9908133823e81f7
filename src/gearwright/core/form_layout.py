"""How a system wants a form laid out: its order, its words, and what it offers to choose from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from gearwright.core.draft import Draft
from gearwright.core.inputs import Inputs
from gearwright.core.record import CHARACTER, Thing

# Fields that a form for long work has beside the rule's inputs: its name, and the odds' deadline.
START, WITHIN = "start", "within"


class Option(NamedTuple):
    value: str
    # What is shown, if not the value.
    words: str = ""
    # Whether a fresh form has it chosen. In a table, it is an empty row of that name.
    usual: bool = False


# `draft.by` is the character who acts, if one is chosen. A player's draft holds no secret.
Offering: TypeAlias = Callable[[Draft], Iterable[Option]]


@dataclass(frozen=True)
class Ask:
    """One field of a form. Whatever is left empty here follows from the input itself."""

    name: str
    label: str = ""
    help: str = ""
    options: Offering | None = None
    # Whether several options make up one text, like the stats of a pool.
    several: bool = False
    # The words in a box for something that is not among the options. Without them, there is none.
    other: str = ""
    # What choosing no option is called. None if one must be chosen.
    blank: str | None = ""
    # What an empty box stands for.
    placeholder: str = ""
    # Whether a player sees it at once, though the game master has to approve it.
    for_players: bool = False


@dataclass(frozen=True)
class Fold:
    """Fields that are folded away under a title. They are open while `unless` is empty."""

    title: str
    fields: tuple[Ask | str, ...]
    unless: str = ""


@dataclass(frozen=True)
class FormLayout:
    """`first` stands above the buttons, and `folds` below. All else goes under More options."""

    # A rule, a command, a project's turn or a sheet.
    of: type[Inputs]
    first: tuple[Ask | Fold | str, ...]
    folds: tuple[Fold, ...] = ()
    title: str = ""
    # The fields that name a project which is given no name, the first that is filled in.
    named_after: tuple[str, ...] = ()

    def instead_of(self, name: str) -> list[str]:
        """The fields that are asked unless that one is filled in."""
        folds = (one for one in self.first if isinstance(one, Fold) and one.unless == name)
        return [ask.name for ask in asks_in(folds)]

    @property
    def asks(self) -> dict[str, Ask]:
        return {ask.name: ask for ask in asks_in((*self.first, *self.folds))}


def asks_in(items: Iterable[Ask | Fold | str]) -> Iterator[Ask]:
    for item in items:
        if isinstance(item, Fold):
            yield from asks_in(item.fields)
        else:
            yield Ask(item) if isinstance(item, str) else item


def every_sheet(draft: Draft) -> list[Thing[Any]]:
    return draft.world.every(CHARACTER)


def acting_sheets(draft: Draft) -> list[Any]:
    """The sheet of whoever acts or, while nobody is chosen, all of them."""
    return [one.record for one in ([draft.by] if draft.by else every_sheet(draft))]


def other_characters(draft: Draft) -> Iterator[Option]:
    own = draft.by.id if draft.by else None
    return (Option(one.name) for one in every_sheet(draft) if one.id != own)
