"""What answers hold, for the OpenAPI document. A rule or a kind of thing adds keys of its own."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict
from starlette.responses import Response

_REFUSED = "Refused, with every cause."


class Answer(BaseModel):
    model_config: ClassVar[ConfigDict] = ConfigDict(extra="allow")


class Problem(Answer):
    text: str
    field: str


class Refusal(Answer):
    problems: list[Problem]


class Section(Answer):
    title: str
    columns: list[str]
    rows: list[list[str]]


class Step(Answer):
    label: str
    text: str
    parts: list[dict[str, Any]]
    dice: list[dict[str, Any]]


class Choice(Answer):
    question: str
    options: list[str]
    picked: int


class Result(Answer):
    title: str
    outcome: str | None
    succeeded: bool | None
    verdict: str
    dice: list[int]
    steps: list[Step]
    sections: list[Section]
    choices: list[Choice]


class Entry(Result):
    """An event. Its number is null if nothing had to be logged."""

    event: int | None
    kind: str
    turn: int
    by: str | None
    subject: str | None
    note: str
    secret_note: str
    state: str
    corrects: int | None
    effects: list[str]
    given: dict[str, str]
    # Only where several rolls were asked for: each of them, and why there are no more.
    series: "list[Entry] | None" = None
    stopped: str | None = None


class Log(Answer):
    """Oldest first. Give `earlier` as `before` for the page before."""

    events: list[Entry]
    earlier: int | None


class Duration(Answer):
    unit: str
    mean: float
    median: float
    p90: float


class Forecast(Answer):
    title: str
    answer: str
    odds: dict[str, float]
    duration: Duration | None = None
    within: float | None = None


class Card(Answer):
    name: str
    kind: str
    summary: str
    owner: str | None
    retired: bool
    version: int
    sections: list[Section]


class Status(Answer):
    name: str
    system: str
    turn: int
    turn_name: str
    characters: list[Card]
    projects: list[Card]
    things: list[Card]


class ProjectAdvice(Answer):
    answer: str
    cases: list[dict[str, Any]]


class Strategy(Answer):
    """`best`, `plain` and `by_policy` have a `chance`, and a `mean` time if that is the aim."""

    answer: str
    aim: str
    best: dict[str, float]
    plain: dict[str, float]
    now: dict[str, Any] | None
    policy: list[str]
    by_policy: dict[str, float] | None


class ProjectStrategy(Answer):
    """`now` and `policy` are what all `cases` agree on. A lone case's keys are here too."""

    answer: str
    now: dict[str, Any] | None
    policy: list[str]
    cases: list[Strategy]


class Handout(Answer):
    rulings: dict[str, str]
    tables: dict[str, Any]


class Listing(Answer):
    """`campaign` is its name in addresses."""

    campaign: str
    name: str
    system: str


class System(Answer):
    name: str
    title: str
    rules: list[str]
    commands: list[str]
    kinds: list[str]


class Link(Answer):
    character: str | None
    address: str
    own_dice: bool
    trusted: bool


class Request(Answer):
    number: int
    by: str
    summary: str
    inputs: dict[str, str]
    state: str
    waits_for: str
    stale: bool
    reason: str
    result: int | None


class Requests(Answer):
    requests: list[Request]


class Stock(Answer):
    """It also has the turn's `opening`, `in`, `out` and `closing`."""

    name: str
    owner: str | None
    amount: float


class Ledger(Answer):
    turn: int
    stocks: list[Stock]


class Plan(Answer):
    lines: list[dict[str, Any]]
    rolls: int
    unsure: list[int]
    winners: list[str]
    title: str
    story: list[str]
    bill: dict[str, Any]


class Resolution(Answer):
    events: list[Entry]
    spare: list[str]


def of(command: Any) -> Any:
    """The model that has the name of what a command's `perform` returns."""
    returns = command.perform.__annotations__["return"]
    return globals().get(getattr(returns, "__name__", returns), Answer)


def gives(model: Any, *file_types: str) -> dict[str, Any]:
    """A route's options. The library's own JSON is sent as it is, not passed through the model."""
    refusal = {"model": Refusal, "description": _REFUSED}
    files: dict[str, Any] = {"content": {name: {} for name in file_types}} if file_types else {}
    responses = {200: {"model": model, **files}, "4XX": refusal, 503: refusal}
    return {"response_model": None, "responses": responses}


def sends(media_type: str) -> dict[str, Any]:
    """The same for a route whose answer is not JSON."""
    responses: dict[Any, Any] = {200: {"content": {media_type: {}}}}
    refusal = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    responses |= {status: {"description": _REFUSED, "content": refusal} for status in ("4XX", 503)}
    return {"response_model": None, "response_class": Response, "responses": responses}
