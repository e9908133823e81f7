"""A request: something that a player sent, kept until whoever decides on it has answered."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pydantic import JsonValue

from gearwright.core.inputs import Raw
from gearwright.core.record import Record

REQUEST = "request"
State = Literal["waiting", "approved", "declined", "withdrawn"]


class Request(Record):
    """Its name is its number, and its owner the character who asks. It retires when answered."""

    kind = REQUEST
    form = REQUEST

    # The command's name, and its fields as they were sent.
    command: str
    sent: dict[str, JsonValue]
    # What it asks, like "start Rifle".
    summary: str
    # What the player's link allowed when it was sent.
    trusted: bool = False
    own_dice: bool = False
    # For a project's roll, the players' number of the event that last moved the project.
    after_event: int | None = None
    # The ids of the characters whose players have consented.
    agreed: tuple[str, ...] = ()
    state: State = "waiting"
    reason: str = ""

    def known(self) -> Raw:
        # All of it came from a player. What the game master fills in goes only into the roll.
        return self.model_dump(mode="json")


@dataclass(frozen=True)
class RequestCard:
    """A request as one person sees it."""

    number: int
    by: str
    summary: str
    # What the player typed, by the input's name.
    inputs: dict[str, str]
    note: str
    state: State
    # The project whose roll it asks for, if any.
    project: str | None = None
    # Why it was declined, or why it has gone stale.
    reason: str = ""
    stale: bool = False
    # Who must answer, like "Otto or the game master".
    waits_for: str = ""
    # Whether it lacks something that the game master must fill in.
    incomplete: bool = False
    may_answer: bool = False
    may_withdraw: bool = False
    # The event that came of it, by its number in this person's log.
    result: int | None = None

    @property
    def heading(self) -> str:
        return f"{self.by} asks to {self.summary}"

    @property
    def standing(self) -> str:
        """Where it stands, in a sentence."""
        if self.stale:
            return f"Gone stale: {self.reason}"
        if self.state == "waiting":
            return f"Waiting for {self.waits_for}."
        return f"{self.state.capitalize()}{': ' + self.reason if self.reason else '.'}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Requests:
    """Those that wait, oldest first, and then the latest that were answered."""

    requests: tuple[RequestCard, ...]

    @property
    def for_players(self) -> "Requests":
        """What the log tells everyone. Inputs may be hidden, and event numbers differ."""
        return Requests(tuple(replace(one, inputs={}, result=None) for one in self.requests))

    @property
    def waiting(self) -> tuple[RequestCard, ...]:
        return tuple(one for one in self.requests if one.state == "waiting")

    def to_json(self) -> dict[str, Any]:
        return {"requests": [one.to_json() for one in self.requests]}
