"""Refusing a new name that looks like a misspelling of a known one."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Self

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.marks import about
from gearwright.core.names import key
from gearwright.core.record import Record
from gearwright.core.wording import quoted

NewDesign = Annotated[bool, about("The design really is new, though another has a similar name.")]
_ALIKE = 0.8
_LONGER_BY = 2
# "Rifle 2" and "Rifle Mk II" are the next in a series, not slips.
_NUMBER = re.compile(r"\d+|\b(?:[ivx]+|[a-z])$")
_MARKED_NEW = re.compile(r"\s*\(new\)\s*$", re.IGNORECASE)


def near_miss(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` may be a slip for. None if it is itself among them."""
    wanted, known = key(name), {key(one): one for one in names}
    if wanted in known:
        return None
    series = _NUMBER.sub("", wanted).strip()
    others = [
        one
        for one in known
        if abs(len(one) - len(wanted)) <= _LONGER_BY and _NUMBER.sub("", one).strip() != series
    ]
    return next((known[one] for one in get_close_matches(wanted, others, 1, _ALIKE)), None)


def check_new_design(draft: Draft, kind: str, name: str, field: str) -> None:
    """Refuse the name of a design that is about to be made, if it is nearly another's."""
    if near := near_miss(name, draft.world.names(kind, secret=draft.sees_secrets)):
        raise BadInput(
            f"There is no {kind} {quoted(name)}. Did you mean {near}? "
            "If it really is a new one, turn on `new`.",
            field,
        )


class SheetOfStats(Record):
    """A sheet on which any name can become a skill."""

    @classmethod
    def usual_stats(cls, draft: Draft) -> Iterable[str]:
        """The attributes and skills that the rules name."""
        raise NotImplementedError

    def stat_names(self) -> Iterable[str]:
        raise NotImplementedError

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        """A skill that is nearly a known one is refused, unless its name ends in "(new)"."""
        plain = {_MARKED_NEW.sub("", name): value for name, value in entries.items()}
        sheet = super().entered(plain, draft, old)
        known = {*map(key, cls.usual_stats(draft)), *(old.stat_names() if old else ())}
        confirmed = [key(name) for name in plain if name not in entries]
        new = [
            stat
            for stat in dict.fromkeys(sheet.stat_names())
            if stat not in known and not any(name.endswith(stat) for name in confirmed)
        ]
        # In an import the row before usually has the same skills, which spares reading the party.
        latest = draft.world.get(str(draft.world.next_id() - 1))
        if latest and isinstance(latest.record, cls) and not latest.secret:
            known.update(latest.record.stat_names())
        if not known.issuperset(new):
            known.update(stat for who in draft.every(cls) for stat in who.record.stat_names())
        faults = [
            f"There is no skill {quoted(stat)}. Did you mean {near}? "
            f"If it really is a new one, name it {quoted(f'{stat} (new)')}."
            for stat in new
            if (near := near_miss(stat, sorted(known)))
        ]
        if faults:
            raise BadInput(faults)
        return sheet
