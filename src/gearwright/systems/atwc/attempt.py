"""An attempt to operate, maintain, repair or construct a device."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Helps, Listed, Mark, Names, about
from gearwright.core.names import Name, key, match_loosely, unknown
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, percent, spoken
from gearwright.dice.draws import Face
from gearwright.dice.table import Table
from gearwright.engine import Forecast, Public, Result, SingleRoll, Summary
from gearwright.systems.atwc.game import GAME, Book
from gearwright.systems.atwc.ratings import HIGHEST_RATING, Task, are_ratings, ratings_in


def attempt(
    table: Table, book: Book, tech: int, rating: int, unfamiliar: bool, insist: bool
) -> str:
    tables = book.tables
    short = f"Tech {tech} is {rating - tech} short of the rating of {rating}"
    if hopeless(book, tech, rating, unfamiliar):
        if not insist:
            table.say(f"{short}: a glance shows that it is hopeless.")
            return "failure"
        table.say(f"{short}: it is hopeless, but they insist.")
        if not unfamiliar:
            return "damaged"
    if unfamiliar:
        target = rating + tables.unfamiliar_margin
        table.say(f"Unfamiliar and rated {rating}: the die plus tech {tech} must reach {target}.")
        total = table.draw("Technology roll", Face(tables.sides, tech))
        if total >= target:
            return "success"
        if total - tech > tables.damage_on:
            return "failure"
        table.say(f"A failure on a natural {total - tech} does damage.")
        return "damaged"
    if tech >= rating:
        table.say(f"Tech {tech} meets the rating of {rating}: it takes only time and tools.")
        return "success"
    table.say(f"{short}: it works on {tables.stretch_success_on} or more.")
    lucky = table.draw("Chance", Face(tables.sides)) >= tables.stretch_success_on
    return "success" if lucky else "damaged"


def hopeless(book: Book, tech: int, rating: int, unfamiliar: bool) -> bool:
    tables = book.tables
    return rating - tech > (
        tables.sides - tables.unfamiliar_margin if unfamiliar else tables.stretch
    )


DEVICE = "device"
MOST_DAMAGE = 10_000
DeviceName = Annotated[
    Name,
    about("A device's name, or its ratings, like 'OM 2, R 3, C 4'."),
    Listed(DEVICE, lambda tables: tables.catalogue, closed=False),
    Names(DEVICE),
]
Damage = Annotated[int, about("Damage done to it since it last worked.", 0, MOST_DAMAGE)]


class Tried(NamedTuple):
    outcome: str


def rating_now(book: Book, task: str, rating: int, damage: int) -> int:
    harder = task == "repair" and book.rulings["damage"] == "harder"
    return rating + harder * damage * book.tables.harder_by


def model_named(name: str, catalogue: Mapping[str, str]) -> str | None:
    """The catalogue's model of that name, or the only one that ends in that word: "robot"."""
    ending = [model for model in catalogue if key(model).endswith(f" {key(name)}")]
    return match_loosely(name, catalogue) or (ending[0] if len(ending) == 1 else None)


class Attempt(SingleRoll):
    """Operate, maintain, repair or construct a clockwork device.

    An understood task needs no roll if tech meets its rating, and is an even chance one point
    short. An unfamiliar one needs a d6 plus tech to reach the rating plus 5.
    """

    game = GAME
    command = "attempt"
    outcomes = ("damaged", "failure", "success")
    successes = frozenset({"success"})
    examples = (
        {"tech": 3, "device": "OM 2, R 3, C 4", "task": "repair", "unfamiliar": True},
        {"tech": 0, "device": "pocket watch", "task": "repair"},
    )

    class OwnResult(Result):
        rating: Public[int]

    class OwnForecast(Forecast):
        rating: int

    tech: Annotated[
        int,
        about(
            "The character's grasp of machines, set against the device's rating.",
            -HIGHEST_RATING,
            HIGHEST_RATING,
        ),
        Helps.MORE,
    ]
    device: Annotated[DeviceName, Authority.CHOICE]
    task: Annotated[Task, Authority.CHOICE]
    unfamiliar: Annotated[
        bool, about("The character does not know how it works."), Authority.FIGURE
    ] = False
    insist: Annotated[bool, about("Try it even if it is hopeless.")] = False
    damage: Annotated[Damage, Helps.LESS] = 0
    # What a campaign knows. Without one, `broken` is None: any device may be in need of repair.
    ratings: Annotated[str | None, Mark.INTERNAL] = None
    broken: Annotated[bool | None, Mark.INTERNAL] = None
    failed_before: Annotated[bool, Mark.INTERNAL] = False

    def _validate(self, inputs: Raw) -> None:
        device = inputs.get("device")
        if isinstance(device, str) and not inputs.get("ratings"):
            tables = GAME.rulebook(inputs["rulings"], inputs["house_rules"]).tables
            inputs = inputs | {"device": model_named(device, tables.catalogue) or device}
        super()._validate(inputs)

    @cached_property
    def rated(self) -> dict[str, int]:
        return ratings_in(self.ratings or self.book.tables.catalogue.get(self.device, self.device))

    @property
    def rating(self) -> int:
        return rating_now(self.book, self.task, self.rated[self.task], self.damage)

    @property
    def named(self) -> bool:
        return bool(self.ratings) or self.device in self.book.tables.catalogue

    @property
    def subject(self) -> str:
        return self.device if self.named else "a device"

    @property
    def title(self) -> str:
        return f"{spoken(self.task)} {self.subject}"

    def faults(self) -> Iterable[Problem]:
        if not self.named and not are_ratings(self.device):
            missing = unknown(self.device, self.book.tables.catalogue, DEVICE)
            yield Problem(f"{missing} Or give its ratings, like 'OM 2, R 3, C 4'.", DEVICE)
            return
        try:
            if self.task not in self.rated:
                yield Problem(unrated(self.device, self.task), DEVICE)
        except BadInput as error:
            yield Problem(str(error), DEVICE)

    def unmet(self) -> Iterable[str]:
        yield from obstacles(self.device if self.named else "The device", self.task, self._broken)
        if self.unfamiliar and self.failed_before and self.book.rulings["retries"] == "once":
            yield (
                f"This character has already failed to work out how to {self.task} it. "
                "Let someone else try, or rule that retries are unlimited."
            )

    @property
    def _broken(self) -> bool | None:
        return True if self.damage else self.broken

    def figures(self) -> Mapping[str, Any]:
        return {"rating": self.rating}

    def play(self, table: Table) -> Tried:
        if raised := self.rating - self.rated[self.task]:
            table.say(f"Damage has raised the Repair rating by {counted(raised, 'point')}.")
        return Tried(
            attempt(table, self.book, self.tech, self.rating, self.unfamiliar, self.insist)
        )

    def verdict(self, played: Tried) -> str:
        if played.outcome == "success":
            worked_out = f": they work out how to {self.task} it" if self.unfamiliar else ""
            return f"Success{worked_out}."
        if played.outcome == "damaged":
            return "Failure, and the mechanism is damaged."
        if not self.insist and hopeless(self.book, self.tech, self.rating, self.unfamiliar):
            return "Failure: it is far beyond their skill, so they leave it alone."
        return f"Failure: they cannot work out how to {self.task} it."

    def summarise(self, spread: Mapping[Tried, float]) -> Summary:
        odds = self.in_order({played.outcome: chance for played, chance in spread.items()})
        harm = f", and does damage {percent(odds['damaged'])}" if "damaged" in odds else ""
        return Summary(headline=f"Succeeds {percent(odds.get('success', 0))} of the time{harm}.")

    def levers(self) -> Iterable[Lever]:
        if self.tech < HIGHEST_RATING:
            yield Lever("Hand it to someone with 1 more tech", {"tech": self.tech + 1})
        if self.unfamiliar:
            yield Lever("Find out how it works first", {"unfamiliar": False}, "a teacher or a plan")


def obstacles(name: str, task: str, broken: bool | None) -> Iterable[str]:
    """Why a device in this condition is not ready for the task."""
    if task == "operate" and broken:
        yield f"{name} is broken. Repair it before it is operated."
    if task == "repair" and broken is False:
        yield f"{name} is in working order, so there is nothing to repair."


def unrated(name: str, task: str) -> str:
    return f"{name} has no {spoken(task)} rating. Add one to its ratings, like {task[0].upper()} 2."
