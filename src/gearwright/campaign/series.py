"""A series: several rolls of one project that were made at once, and its summary."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, Self

from gearwright.campaign.reports import Entry
from gearwright.campaign.view import View
from gearwright.core.result import Section
from gearwright.core.wording import counted
from gearwright.dice.sources import origin_of
from gearwright.engine import NEVER, UNFINISHED

_MOST_FACES_SHOWN = 16


class Stop(NamedTuple):
    """Why a series ended. `secret` words are for whoever made it, and not for a post."""

    cause: Literal["times", "end", "choice", "stock", "dice", "refused"]
    words: str = ""
    secret: bool = False


ALL_MADE = Stop("times")
NO_NEXT_ROLL = Stop("refused", "Stopped, as the next roll could not be made.")


def stop_after(roll: Entry) -> Stop | None:
    """The reason to stop that a roll shows by itself."""
    if roll.outcome == NEVER:
        return Stop("refused", "Stopped, as more rolls would gain nothing.")
    if roll.outcome not in (None, UNFINISHED):
        return Stop("end", "That decides it.")
    if roll.choices:
        choice = roll.choices[0]
        taken = f"{choice.question} For now, {choice.options[choice.picked]}."
        return Stop("choice", f"Stopped at a choice, which can still be changed. {taken}")
    return None


@dataclass(frozen=True)
class Series(Entry):
    """It reads as its last roll does, but has a table of all the `rolls` in place of the steps."""

    rolls: tuple[Entry, ...] = ()
    stop: Stop = ALL_MADE

    @classmethod
    def summing_up(cls, rolls: Sequence[Entry], stop: Stop | None = None) -> Self:
        first, last = rolls[0], rolls[-1]
        stop = stop or stop_after(last) or ALL_MADE
        told = [roll.for_players for roll in rolls if roll.for_players]
        known = NO_NEXT_ROLL if stop.secret else stop
        table = Section.of("", map(_row, rolls), ("Event", "Dice", "Result"))
        made = f"{counted(len(rolls), 'roll')} made."
        own: dict[str, Any] = {
            "verdict": " ".join(filter(None, [made, last.verdict, stop.words])),
            "steps": (),
            "sections": (table, *last.sections),
            "effects": (),
            "note": first.note,
            "secret_note": first.secret_note,
            "seed": first.seed,
            "dice_origin": origin_of(roll.dice_origin for roll in rolls),
            "for_players": cls.summing_up(told, known) if len(told) == len(rolls) else None,
        }
        kept = {field.name: getattr(last, field.name) for field in fields(Entry)}
        return cls(**kept | own, rolls=tuple(rolls), stop=stop)

    @property
    def more_to_say(self) -> bool:
        """Whether it stopped for a reason that its logged rolls do not show."""
        return self.stop != (stop_after(self.rolls[-1]) or ALL_MADE)

    @property
    def dice(self) -> list[int]:
        return [face for roll in self.rolls for face in roll.dice]

    def to_json(self) -> dict[str, Any]:
        rolls = [roll.to_json() for roll in self.rolls]
        return super().to_json() | {"series": rolls, "stopped": self.stop.cause}


def _row(roll: Entry) -> tuple[str, str, str]:
    faces = " ".join(map(str, roll.dice[:_MOST_FACES_SHOWN]))
    more = " …" if len(roll.dice) > _MOST_FACES_SHOWN else ""
    return f"#{roll.event}", faces + more, " ".join([roll.verdict, *roll.effects]).strip()


def series_of(view: View, number: int) -> list[Entry]:
    """The rolls of the series that an event is part of, oldest first. Empty if it is of none."""
    event = view.event(number)
    if event.kind != "work" or event.batch is None:
        return []
    found = [event]
    for numbers in (range(number - 1, 0, -1), range(number + 1, view.version + 1)):
        for other in map(view.event, numbers):
            if other.batch == event.batch:
                found.append(other)
            elif other.kind != "payment":
                break
    found.sort(key=lambda one: one.number)
    return [view.entry_of(one) for one in found if one.kind == "work"]
