"""What a system offers as the next step after a thing, a roll or an answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Offer:
    """A rule to play, or else a screen to open. `label` is the words on its button.

    A system need not check it: whoever shows it first tries it without dice.
    """

    label: str
    rule: str = ""
    inputs: Mapping[str, Any] = field(default_factory=dict)
    # The name of the project that it starts. Without one, the rule is played at once.
    starts: str = ""
    # Who is best at it, if the game master presses the button. A player acts for themselves.
    by: str | None = None
    # Inputs to take from the character's last roll of the rule, if they have made one.
    remembered: tuple[str, ...] = ()
    # Whether it always opens the rule's form, because it has something to ask.
    asks: bool = False
    # In place of a rule: the name of a builder, or the kind of thing to add.
    screen: str = ""
    adds: str = ""
