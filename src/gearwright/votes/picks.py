"""What a line of a plan can be taken to mean."""

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

PLAN_ROLLS = 200
OPTION = "option"


@dataclass(frozen=True)
class Pick:
    """What to roll for a line. `kind` is "project" or "action". `by` stands in for its owner.

    A sub-vote's pick may have the kind "option" and a name like "willpower" or "magic=2". It is
    rolled 0 times, and changes the roll that it is under.
    """

    name: str
    kind: str = ""
    by: str | None = None
    times: int = 1
    # Options in the line itself, as in "Rifle with Willpower".
    options: tuple[str, ...] = ()
    # As a correction, it leaves the count and the character as the line has them.
    name_only: bool = field(default=False, compare=False, repr=False)

    def __str__(self) -> str:
        times = f" x{self.times}" if self.times != 1 and self.kind != OPTION else ""
        by = f" by {self.by}" if self.by else ""
        options = f" with {', '.join(self.options)}" if self.options else ""
        return f"{self.kind} {self.name}{times}{by}{options}".strip()

    def to_json(self) -> dict[str, Any]:
        data = asdict(self) | {"options": list(self.options)}
        del data["name_only"]
        return data


class Reading(NamedTuple):
    """What a line may mean. With no picks and no doubt it is story, and `note` may say why."""

    picks: tuple[Pick, ...] = ()
    doubt: str = ""
    note: str = ""

    @property
    def sure(self) -> bool:
        return bool(self.picks) and not self.doubt


class Asked(NamedTuple):
    """Every count and character that a line is given, whatever it names."""

    counts: tuple[int, ...] = ()
    characters: tuple[str, ...] = ()

    @property
    def times(self) -> int | None:
        """None if its counts disagree, or cannot be rolled."""
        times, *others = set(self.counts) or {1}
        return times if not others and 1 <= times <= PLAN_ROLLS else None

    @property
    def by(self) -> str | None:
        return self.characters[0] if self.characters else None
