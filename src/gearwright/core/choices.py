"""The choices that a strategy weighs: investments and boosts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple

MOST_CHOICES = 12
ABOUT_INVESTS = "A lasting change that takes time, like 'Study: pool=+1, takes 4'."
ABOUT_BOOSTS = "A change to single rolls, like 'Insight: pool=+3, 2 uses'."


class Change(NamedTuple):
    """What a choice does to one input, by its field's name.

    `add` raises a number, `append` adds entries to a list, and `lower` takes the lesser number.
    """

    input: str
    how: Literal["add", "set", "append", "lower"]
    value: Any


@dataclass(frozen=True)
class Investment:
    """Made once, between two rolls. It takes time, and changes the work for good."""

    name: str
    changes: tuple[Change, ...]
    takes: int
    # The investment that must come before it.
    after: str | None = None
    # In a campaign: the saved action that is done `takes` times, and what those cost in all.
    action: str | None = None
    cost: Mapping[str, Decimal] = field(default_factory=dict)


@dataclass(frozen=True)
class Boost:
    """Chosen before a roll, for that roll alone. With `uses` None, it never runs out."""

    name: str
    changes: tuple[Change, ...]
    uses: int | None
    # In a campaign: the options of a project's roll that use it, and that leave it out.
    used: Mapping[str, Any] | None = None
    unused: Mapping[str, Any] = field(default_factory=dict)


class Saved(NamedTuple):
    """A saved action without a roll. `inputs` is None in a view that does not know them."""

    name: str
    command: str
    inputs: Mapping[str, Any] | None
    cost: Mapping[str, Decimal]


@dataclass(frozen=True)
class Choices:
    """The choices that some work offers unasked."""

    invests: tuple[Investment, ...] = ()
    boosts: tuple[Boost, ...] = ()
    # The inputs that stop the work from spending those boosts by itself.
    held_back: Mapping[str, Any] = field(default_factory=dict)
    # The inputs that leave out what a strategy does not weigh, which a note must tell.
    left_out: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    # The option of a project's roll that names the part to work on.
    part_option: str = ""
