"""What the log stores. These classes are the file format: docs/file-formats.md describes it."""

from typing import Any, ClassVar, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, JsonValue
from typing_extensions import TypedDict

from gearwright.core.result import Choice, DiceOrigin, Drawn, Section, Step

FORMAT = 2
# The campaign's own name, turn and house rules are a thing too, so that they change like any other.
SETTINGS = "0"

EventKind = Literal[
    "new", "add", "roll", "start", "work", "command", "set", "rename", "retire", "restore",
    "hand", "reveal", "undo", "amend", "turn", "rules", "request", "payment", "story",
]  # fmt: skip


def heading(title: str, by: str | None, subject: str | None) -> str:
    """Such as "Invention: Flintlock, by Greta"."""
    return (
        title
        + (f": {subject}" if subject else "")
        + (f", by {by}" if by and not title.endswith("?") else "")
    )


class Stored(BaseModel):
    model_config: ClassVar[ConfigDict] = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Change(TypedDict):
    """One value of one thing. No `before` means that it is new, and no `after` that it is gone."""

    thing: str
    path: list[str]
    before: NotRequired[Any]
    after: NotRequired[Any]


class Account(Stored):
    """An event in words, for one audience."""

    title: str
    verdict: str = ""
    by: str | None = None
    subject: str | None = None
    note: str = ""
    # Only ever in the game master's account.
    secret_note: str = ""
    outcome: str | None = None
    succeeded: bool | None = None
    figures: dict[str, JsonValue] = {}
    steps: tuple[Step, ...] = ()
    sections: tuple[Section, ...] = ()
    choices: tuple[Choice, ...] = ()
    effects: tuple[str, ...] = ()
    dice_origin: DiceOrigin | None = None
    # What a player typed beyond their own choices, by the input's name.
    given: dict[str, str] = {}
    # The saved action that was rolled, and the title of the plan that asked for it.
    action: str = ""
    plan_title: str = ""
    # The plan's lines that roll nothing. Only its first open roll has them.
    story: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return heading(self.title, self.by, self.subject)

    @property
    def words(self) -> str:
        """What a search of the log looks through."""
        parts = [part.label for step in self.steps[:100] for part in step.parts]
        texts = [self.title, self.by, self.subject, self.verdict, self.note, *self.effects, *parts]
        texts.append(self.secret_note)
        return "\n".join(dict.fromkeys(filter(None, texts))).casefold()


class Rolled(Stored):
    """Enough to play a roll again. `typed` is what the user gave, and `inputs` the whole."""

    rule: str
    revision: int
    typed: dict[str, JsonValue]
    inputs: dict[str, JsonValue]
    rulings: dict[str, str] = {}
    # Or the number of an earlier roll that holds the same, so that a long log stays small.
    house_rules: dict[str, JsonValue] | int | None = None
    project: str | None = None
    # The terms that were typed, or that its saved action had.
    terms: dict[str, Any] = {}
    drawn: tuple[Drawn, ...] = ()
    seed: int | None = None
    # For an amendment: the overrides up to this event count. If missing, all before the amendment.
    overrides: int | None = None


class Disclosure(Stored):
    """Players learn of an event, and their copy of the campaign changes like this."""

    event: int
    changes: tuple[Change, ...] = ()


class Event(Stored):
    number: int
    kind: EventKind
    at: str
    turn: int
    account: Account
    # What players get if the event is ever told. None if it holds nothing that they may know.
    known: Account | None = None
    changes: tuple[Change, ...] = ()
    known_changes: tuple[Change, ...] = ()
    tells: tuple[Disclosure, ...] = ()
    # Asked to be secret, rather than secret because of what it uses.
    secret: bool = False
    # It is secret, but a payment event before it tells players what their stock did.
    shown: bool = False
    by: str | None = None
    uses: tuple[str, ...] = ()
    target: int | None = None
    request: str | None = None
    # The id of the plan that made this roll.
    plan: str | None = None
    # For an event of a spreadsheet's import, or of a series of rolls: the number of the first.
    batch: int | None = None
    rolled: Rolled | None = None

    @property
    def created(self) -> list[str]:
        return [c["thing"] for c in self.changes if not c["path"] and "before" not in c]

    @property
    def mentions(self) -> set[str]:
        return {*self.uses, *(change["thing"] for change in self.changes)}
