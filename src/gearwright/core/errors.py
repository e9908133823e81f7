"""The errors that a user can cause. Each names its cause and the fix."""

import re
from collections.abc import Iterable, Mapping
from typing import ClassVar, NamedTuple

from gearwright.core.wording import spoken

_INPUT = r"`([\w.]+)`"


class Problem(NamedTuple):
    """One thing that is wrong, and the input that it belongs to, if any.

    The text names any other input in backticks, like `by`, and never as a flag or a label.
    """

    text: str
    field: str = ""

    def worded(self, names: Mapping[str, str]) -> str:
        """The text with each input as a front end calls it, such as "--by" or "Character"."""
        return re.sub(_INPUT, lambda found: names.get(found[1], found[1]), self.text)

    @property
    def in_words(self) -> str:
        """The text where there are neither flags nor fields: each input is a label in quotes."""
        names = re.findall(_INPUT, self.text)
        return self.worded({name: f"“{spoken(name.replace('.', ' '))}”" for name in names})


class GearwrightError(Exception):
    """Anything that Gearwright refuses. `problems` lists every cause at once."""

    exit_status: ClassVar[int] = 2
    # A command that would put it right, which only the command line names.
    command: str = ""

    def __init__(self, problems: str | Iterable[str | Problem], field: str = "") -> None:
        listed = [problems] if isinstance(problems, str) else problems
        self.problems = tuple(p if isinstance(p, Problem) else Problem(p, field) for p in listed)
        super().__init__("\n".join(problem.text for problem in self.problems))

    @property
    def in_words(self) -> str:
        return " ".join(problem.in_words for problem in self.problems)

    def __reduce__(self) -> tuple[type["GearwrightError"], tuple[object, ...]]:
        return type(self), (self.problems,)


class CampaignError(GearwrightError):
    """The campaign file cannot be read or written, is not a campaign, or is newer."""

    exit_status = 1


class BadInput(GearwrightError, ValueError):
    """A value outside its range or table, a faulty file, or something past a limit."""

    exit_status = 2


class NotFound(BadInput):
    """No such name."""


class NotAllowed(GearwrightError):
    """Valid input that misses a requirement of the rules, or is not permitted."""

    exit_status = 3


class Stale(NotAllowed):
    """What was asked for rests on something that has changed since."""


class GameMasterNeeded(NotAllowed):
    """Only the game master can do this. From a player, it is kept as a request."""


class HiddenInputsNeeded(GameMasterNeeded):
    """The game master has inputs to fill in, which the player may not know."""


class Busy(GearwrightError):
    """Too many requests, or too much work waiting."""
