"""The hours clock: when the work begins, and when it is due."""

import re
from typing import NamedTuple

from gearwright.core.errors import BadInput
from gearwright.core.names import match
from gearwright.core.wording import listed, quoted, timed
from gearwright.systems.nwod.game import Tables

_HOURS = re.compile(r"(\d{1,9}(?:\.\d{1,4})?) ?(?:h|hours?)?")
_TIME = re.compile(r"(\d{1,2})(?:[:.]([0-5]\d))? ?(am|pm)?")
_DAY = 24 * 60


class Clock(NamedTuple):
    """`begins` is in minutes after midnight, and `due` in hours of work from the beginning."""

    begins: int | None = None
    due: float | None = None
    due_name: str = ""

    @classmethod
    def of(cls, begins: str | None, due: str | None, tables: Tables) -> "Clock":
        start = None if begins is None else _minutes(begins, tables, "begins")
        if due is None:
            return cls(start)
        if hours := _HOURS.fullmatch(due.lower()):
            return cls(start, float(hours[1]), f"hour {hours[1]}")
        end = _minutes(due, tables, "due")
        if start is None:
            raise BadInput(
                f"To be ready by {due}, say when the work begins, with `begins` like 20:00.",
                "begins",
            )
        name = match(due, tables.times)
        due_name = f"{name} ({_face(end)})" if name else _face(end)
        return cls(start, ((end - start) % _DAY or _DAY) / 60, due_name)

    def left(self, hours: float) -> float | None:
        return None if self.due is None else max(0.0, self.due - hours)

    def time(self, hours: float) -> str:
        """The time of day after so many hours of work, if it is known."""
        if self.begins is None:
            return ""
        days, minutes = divmod(self.begins + round(hours * 60), _DAY)
        return _face(minutes) + {0: "", 1: " the next day"}.get(days, f" on day {days + 1:,}")

    def reading(self, hours: float) -> str:
        """The time, and how it stands to the deadline, as a sentence."""
        words = [f"it is {self.time(hours)}"] if self.begins is not None else []
        if self.due is not None:
            gap = timed(abs(self.due - hours), "hours")
            side = f"{gap} before" if hours < self.due else f"{gap} past"
            words.append(f"{'right on' if hours == self.due else side} {self.due_name}")
        text = ", ".join(words)
        return text and f"{text[0].upper()}{text[1:]}."


def _face(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _minutes(text: str, tables: Tables, field: str) -> int:
    if name := match(text, tables.times):
        return round(tables.times[name] * 60) % _DAY
    found = _TIME.fullmatch(text.lower())
    if found is None or int(found[1]) > (12 if found[3] else 24):
        forms = ["20:00", "8pm", *tables.times, *(["a number of hours"] if field == "due" else [])]
        raise BadInput(f"{quoted(text)} is not a time. Give {listed(forms, 'or')}.", field)
    hour = int(found[1]) % 12 + 12 * (found[3] == "pm") if found[3] else int(found[1])
    return (hour * 60 + int(found[2] or 0)) % _DAY
