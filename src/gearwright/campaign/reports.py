"""What reading a campaign gives: entries of the log, cards of things, and the status."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gearwright.campaign.bills import Bill
from gearwright.campaign.events import Account, heading
from gearwright.core.action import Standing, WorkLeft
from gearwright.core.fields import InputField
from gearwright.core.forecast import Forecast
from gearwright.core.record import CHARACTER, PROJECT
from gearwright.core.result import HasFigures, Result, Section
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.engine import DiceRule, forecast_all
from gearwright.engine.spending import Purse, Spending


@dataclass(frozen=True)
class Entry(Result):
    """An event as one audience reads it. `event` is None if nothing had to be logged.

    Players have their own numbers, and never get `at` or `seed`.
    """

    event: int | None = None
    kind: str = ""
    turn: int = 0
    by: str | None = None
    subject: str | None = None
    note: str = ""
    secret_note: str = ""
    effects: tuple[str, ...] = ()
    # What a player typed beyond their own choices, by the input's name.
    given: Mapping[str, str] = field(default_factory=dict)
    # The saved action that was rolled, the title of its plan, and that plan's story lines.
    action: str = ""
    plan_title: str = ""
    story: tuple[str, ...] = ()
    state: str = "stands"  # or "undone", or "amended"
    corrects: int | None = None  # the event that an undo or an amendment is about
    secret: bool = False
    # For the game master: the number by which players, and so the posts, know it.
    players_event: int | None = None
    at: str | None = None
    seed: int | None = None
    plan: str | None = None
    # Of a secret event: the things whose players' copies it has left behind.
    unseen: tuple[str, ...] = ()
    # The same event as players read it, on an entry that the game master logs or asks for.
    for_players: "Entry | None" = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, account: Account, **more: Any) -> "Entry":
        return cls(**dict(account), **more)

    @property
    def heading(self) -> str:
        return heading(self.title, self.by, self.subject)

    @property
    def dice(self) -> list[int]:
        return [die.face for step in self.steps for die in step.dice]

    def to_json(self) -> dict[str, Any]:
        own = ("event", "kind", "turn", "by", "subject", "note", "state", "corrects", "secret")
        for_game_master = ("players_event", "at", "seed", "secret_note")
        data = super().to_json() | {name: getattr(self, name) for name in (*own, *for_game_master)}
        data |= {"unseen": list(self.unseen)} if self.unseen else {}
        data |= {"action": self.action, "plan_title": self.plan_title, "story": list(self.story)}
        return data | {"effects": list(self.effects), "given": dict(self.given)}


@dataclass(frozen=True)
class ForecastRow:
    """One row of a project's forecast."""

    label: str
    forecast: Forecast | None
    note: str = ""
    spending: Spending | None = None

    @property
    def answer(self) -> str:
        return self.forecast.answer if self.forecast else self.note

    def to_json(self) -> dict[str, Any]:
        odds = self.forecast.to_json() if self.forecast else {}
        odds |= self.spending.to_json() if self.spending else {}
        return odds | {"label": self.label, "answer": self.answer}


@dataclass(frozen=True)
class Card(HasFigures):
    """A character, project, design or other thing, as one audience sees it."""

    name: str
    kind: str
    summary: str = ""
    owner: str | None = None
    secret: bool = False
    retired: bool = False
    # The number of the last event that changed it, by which a stale form is known.
    version: int = 0
    figures: Mapping[str, Any] = field(default_factory=dict)
    sections: tuple[Section, ...] = ()
    entries: Mapping[str, str] = field(default_factory=dict)
    wordings: tuple[InputField, ...] = ()
    standing: Standing | None = None
    work_left: tuple[WorkLeft, ...] = ()
    deadline: float | None = None
    terms: Terms = field(default_factory=lambda: NO_TERMS)
    # For its next roll, or for one of a design, as its owner would pay.
    bill: Bill = field(default_factory=Bill)
    purse: Purse | None = None
    # For the game master: each entry's label, with the players' value and the real one.
    differences: tuple[tuple[str, str, str], ...] = ()
    # How a finished project ended, in words.
    ending: str = ""
    # The builder in which a project is played, if it has one.
    screen: str = ""

    @property
    def progress(self) -> float | None:
        return self.standing.progress if self.standing else None

    @property
    def target(self) -> float | None:
        return self.standing.target if self.standing else None

    @property
    def outcome(self) -> str | None:
        return self.standing.outcome if self.standing else None

    @property
    def fraction(self) -> str:
        """A project's progress as `4/10`, or `4/???` while its total is hidden."""
        return self.standing.fraction if self.standing else ""

    @cached_property
    def forecasts(self) -> tuple[ForecastRow, ...]:
        """Worked out on first use, when the file is no longer held."""
        rules = [o.rule for o in self.work_left if isinstance(o.rule, DiceRule)]
        found = iter(forecast_all(rules, self.deadline))
        rows = []
        for left in self.work_left:
            odds = next(found) if isinstance(left.rule, DiceRule) else None
            known = odds if isinstance(odds, Forecast) else None
            note = left.note if known else str(odds or left.note)
            spending = self.purse.spending(left.rule, known) if self.purse else None
            rows.append(ForecastRow(left.label, known, note, spending))
        return tuple(rows)

    @property
    def spending(self) -> tuple[Spending, ...]:
        """The forecast of cost for each of `forecasts`. Empty if its rolls cost nothing."""
        return tuple(row.spending for row in self.forecasts if row.spending)

    def to_json(self) -> dict[str, Any]:
        own = ("name", "kind", "summary", "owner", "secret", "retired", "version")
        data = {**self.figures, **{name: getattr(self, name) for name in own}}
        if self.standing:
            data |= {"progress": self.progress, "target": self.target, "outcome": self.outcome}
            data["forecasts"] = [row.to_json() for row in self.forecasts]
            if spending := self.spending:
                data |= (Spending(spending[0].rolls) if spending[1:] else spending[0]).to_json()
        if self.differences:
            data["differences"] = [
                {"entry": label, "players": theirs, "real": real}
                for label, theirs, real in self.differences
            ]
        if self.bill or not self.terms.is_empty:
            data |= {"terms": self.terms.to_json(), "bill": self.bill.to_json()}
        return data | {"sections": [section.to_json() for section in self.sections]}


@dataclass(frozen=True)
class Status:
    """`things` holds the cards of each kind, and `more` counts older ones that were left out."""

    name: str
    system: str
    turn: int
    turn_name: str
    things: Mapping[str, tuple[Card, ...]]
    more: Mapping[str, int]
    # How many players' requests wait.
    waiting: int = 0
    # The name that a system file gives itself.
    own_rules: str = ""

    @property
    def characters(self) -> tuple[Card, ...]:
        return self.things.get(CHARACTER, ())

    @property
    def projects(self) -> tuple[Card, ...]:
        return self.things.get(PROJECT, ())

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("name", "system", "turn", "turn_name")},
            **cards_json(card for cards in self.things.values() for card in cards),
            "more": dict(self.more),
            "waiting": self.waiting,
        }


def cards_json(cards: Iterable[Card]) -> dict[str, list[dict[str, Any]]]:
    data: dict[str, list[dict[str, Any]]] = {"characters": [], "projects": [], "things": []}
    for card in cards:
        data[f"{card.kind}s" if card.kind in (CHARACTER, PROJECT) else "things"].append(
            card.to_json()
        )
    return data


@dataclass(frozen=True)
class Log:
    """A page of the log, oldest first. `earlier` is the `before` of the page before it, if any."""

    events: tuple[Entry, ...]
    earlier: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {"events": [entry.to_json() for entry in self.events], "earlier": self.earlier}
