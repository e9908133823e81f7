"""The marks that a field of an input class can carry."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any

from pydantic import Field, GetCoreSchemaHandler
from pydantic_core import core_schema

from gearwright.core.names import Name, match, pick

# For `Names`: a thing of any kind.
ANY_KIND = "*"


def about(text: str, least: int | None = None, most: int | None = None) -> Any:
    """A field's help, and its range if it is a number."""
    return Field(description=text, ge=least, le=most)


class Helps(Enum):
    """The direction in which a number makes success likelier."""

    MORE = 1
    LESS = -1


class Mark(Enum):
    # Filled in from a sheet or a project: no flag and no form field.
    INTERNAL = "internal"
    # Given on the command line without a flag.
    POSITIONAL = "positional"
    # Offered in the library and the API, with no flag and no form field.
    FOR_PROGRAMS = "for programs"
    # Names the project that is kept when long work is rolled all at once.
    PROJECT_NAME = "project name"
    # When the work must be ready, which a form asks before the rest.
    DEADLINE = "deadline"


class Authority(Enum):
    """Who decides an input when a player sends it. Unless it is marked, the game master does."""

    GAME_MASTER = "game master"
    # The player's own. Naming another's character or thing needs that player's consent.
    CHOICE = "choice"
    # The same, and anyone in the party may be named.
    PARTY = "party"
    # The player's if the campaign holds no such figure and the roll changes nothing.
    FIGURE = "figure"

    @property
    def is_choice(self) -> bool:
        return self in (Authority.CHOICE, Authority.PARTY)


class OneOf:
    """A word from a fixed list, in any letter case. `aliases` are other names for the words."""

    def __init__(self, *words: str, aliases: Mapping[str, str] | None = None) -> None:
        self.words = words
        self.aliases = aliases or {}

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        return core_schema.no_info_after_validator_function(self._word, handler(source))

    def _word(self, text: str | None) -> str | None:
        if text is None:
            return None
        alias = match(text, self.aliases)
        return self.aliases[alias] if alias else pick(text, self.words, "choice")


@dataclass(frozen=True)
class Listed:
    """A name from the rulebook's tables. If not `closed`, the names are only suggestions."""

    what: str
    names: Callable[[Any], Iterable[str]]
    closed: bool = True


@dataclass(frozen=True)
class Names:
    """The name of something in the campaign, so that a form can offer the choices."""

    kind: str


class OnSheet(Listed):
    """A name that no table lists, but a character's sheet may. `held` gives one sheet's."""

    def __init__(self, held: Callable[[Any], Iterable[str]]) -> None:
        super().__init__("name", lambda _: (), closed=False)
        self.held = held


@dataclass(frozen=True)
class GameMasterHelp:
    """The end of a field's help, which players are not shown."""

    text: str


@dataclass(frozen=True)
class Flag:
    """A field's flag, where it does not follow from its name."""

    text: str


ProjectName = Annotated[
    Name | None,
    about("Its name, when it is rolled to its end at once."),
    Authority.CHOICE,
    Mark.PROJECT_NAME,
]
