"""The hours clock: when the work begins, how long a working day is, and when it is due."""

import math
import re
from typing import Annotated, NamedTuple

from gearwright.core.errors import BadInput
from gearwright.core.marks import about
from gearwright.core.names import match
from gearwright.core.wording import listed, number, quoted, timed
from gearwright.systems.nwod.game import DAY, Tables

Hours = Annotated[int, about("Hours of work so far.", 0, 10**12)]
# Hours of a clock that went on other work. Below 0, the hours until that clock starts.
Waited = Annotated[float, about("Hours spent on other work.", -DAY, 10**13)]

_NUMBER = r"(\d{1,9}(?:\.\d{1,4})?)"
_HOURS = re.compile(rf"{_NUMBER} ?(?:h|hours?)?")
_DAYS = re.compile(rf"{_NUMBER} ?(?:d|days?)(?:,? ?(?:and )?{_NUMBER} ?(?:h|hours?))?")
_TIME = re.compile(r"(\d{1,2})(?:[:.]([0-5]\d))? ?(am|pm)?")
_MINUTES = DAY * 60


class Clock(NamedTuple):
    """`begins` is in minutes after midnight, and `due` in hours of work from the beginning.

    Each day's work starts at `begins` and lasts `day` hours. Without a `day` it is unbroken.
    """

    begins: int | None = None
    due: float | None = None
    due_name: str = ""
    day: float | None = None
    # For a deadline that is a time of day, the hours until it, rest included.
    until: float | None = None

    @classmethod
    def of(cls, begins: str | None, due: str | None, day: float | None, tables: Tables) -> "Clock":
        start = None if begins is None else _minutes(begins, tables, "begins")
        clock = cls(start, day=day or tables.hours_a_day)
        if due is None:
            return clock
        if hours := _HOURS.fullmatch(due.lower()):
            return clock._replace(due=float(hours[1]), due_name=f"hour {hours[1]}")
        if days := _DAYS.fullmatch(due.lower()):
            return clock._due_in(due, float(days[1]), float(days[2] or 0))
        end = _minutes(due, tables, "due")
        if start is None:
            raise BadInput(
                f"To be ready by {due}, say when the work begins, with `begins` like 20:00.",
                "begins",
            )
        name, until = match(due, tables.times), ((end - start) % _MINUTES or _MINUTES) / 60
        due_name = f"{name} ({_face(end)})" if name else _face(end)
        return clock._replace(due=clock.worked_in(until), due_name=due_name, until=until)

    def _due_in(self, typed: str, days: float, hours: float) -> "Clock":
        if self.day is None:
            raise BadInput(
                f"To be ready in {typed}: how many hours is a working day? The rules do not say. "
                f"Give `hours_a_day`, which is {DAY} for work without rest, or set it once in the "
                "house rules.",
                "hours_a_day",
            )
        due = round(days * self.day + hours, 6)
        whole = days and days.is_integer() and not hours
        name = f"the end of day {number(days)}" if whole else f"hour {number(due)}"
        return self._replace(due=due, due_name=name)

    def worked_in(self, passed: float) -> float:
        """The hours of work in so many hours from the beginning."""
        days, rest = divmod(passed, DAY)
        return passed if self.day is None else days * self.day + min(rest, self.day)

    def passed(self, hours: float) -> float:
        """The hours from the beginning until so many hours of work are done."""
        return hours if self.day is None else hours + self._nights(hours) * (DAY - self.day)

    def _nights(self, hours: float) -> int:
        return max(0, math.ceil(round(hours / (self.day or DAY), 9)) - 1)

    def left(self, hours: float) -> float | None:
        return None if self.due is None else max(0.0, self.due - hours)

    def time(self, hours: float) -> str:
        """The time after so many hours of work, if it is known."""
        if self.begins is not None:
            days, minutes = divmod(self.begins + round(self.passed(hours) * 60), _MINUTES)
            return _face(minutes) + {0: "", 1: " the next day"}.get(days, f" on day {days + 1:,}")
        if self.day is None or not hours:
            return ""
        nights = self._nights(hours)
        return f"{timed(hours - nights * self.day, 'hours')} into day {nights + 1:,}"

    def reading(self, hours: float) -> str:
        """The time, and how it stands to the deadline, as a sentence."""
        words = [f"it is {time}"] if (time := self.time(hours)) else []
        if self.due is not None:
            early = self.due - hours if self.until is None else self.until - self.passed(hours)
            gap = timed(abs(early), "hours")
            gap += " of work" if self.day and self.until is None else ""
            side = (
                "right on" if not round(early, 6) else f"{gap} {'before' if early > 0 else 'past'}"
            )
            words.append(f"{side} {self.due_name}")
        text = ", ".join(words)
        return text and f"{text[0].upper()}{text[1:]}."

    def joining(self, other: "Clock", hours: float) -> float:
        """Where a new clock stands, for a crafter who is so many hours into another.

        If it began a while ago, that is the hours used since. Otherwise it is below 0, by the
        hours that the crafter can work until it begins.
        """
        if self.begins is None or other.begins is None:
            return 0
        passed = other.passed(hours)
        since = round((other.begins - self.begins) / 60 + passed, 6) % DAY
        if since < (self.until or DAY / 2):
            return self.worked_in(min(since, passed))
        return max(-DAY, hours - other.worked_in(passed + DAY - since))


def _face(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _minutes(text: str, tables: Tables, field: str) -> int:
    if name := match(text, tables.times):
        return round(tables.times[name] * 60) % _MINUTES
    found = _TIME.fullmatch(text.lower())
    if found is None or int(found[1]) > (12 if found[3] else 24):
        spans = ["a number of hours", "days like '3 days'"] if field == "due" else []
        forms = ["20:00", "8pm", *tables.times, *spans]
        raise BadInput(f"{quoted(text)} is not a time. Give {listed(forms, 'or')}.", field)
    hour = int(found[1]) % 12 + 12 * (found[3] == "pm") if found[3] else int(found[1])
    return (hour * 60 + int(found[2] or 0)) % _MINUTES
