"""What is wrong with a system file, as data, so that a form can show each fault by its field."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, TypeAlias

from gearwright.core.errors import BadInput, Problem
from gearwright.core.names import nearest, unknown
from gearwright.core.wording import plain, quoted, spoken

MOST_FAULTS = 50
# Finding the nearest name compares every pair of letters, and a file can hold thousands of names.
_LETTER_PAIRS = 2_000_000
_LETTERS_TO_SET_UP = 12
Path: TypeAlias = tuple[str | int, ...]


class Where(NamedTuple):
    """A place in a file: the keys that lead to it, its rule's name, and the rest in words."""

    path: Path = ()
    rule: str = ""
    key: str = ""

    def at(self, key: str) -> "Where":
        shown = plain(key[:60])
        joint = ", " if self.path and isinstance(self.path[-1], int) else "."
        return Where(
            (*self.path, key), self.rule, f"{self.key}{joint}{shown}" if self.key else shown
        )

    def item(self, index: int, name: str = "") -> "Where":
        label = quoted(name) if name else index + 1
        return Where((*self.path, index), self.rule, f"{self.key} {label}")

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.rule and f"rule {quoted(self.rule)}", self.key]))


@dataclass(frozen=True)
class Fault:
    """`path` leads to the field in the file's data. `formula[start:end]` is its `place`, if any.

    `line` is given for a fault of TOML itself, which leaves no data to point into.
    """

    reason: str
    path: Path = ()
    rule: str = ""
    key: str = ""
    formula: str = ""
    place: tuple[int, int] | None = None
    nearest: str = ""
    line: int | None = None

    @property
    def text(self) -> str:
        where = f"line {self.line}" if self.line else str(Where(self.path, self.rule, self.key))
        if self.place and self.place[0] < len(self.formula):
            where += f", at character {self.place[0] + 1} of {quoted(self.formula)}"
        elif self.formula:
            where += f", {'at the end of' if self.place else 'in'} {quoted(self.formula)}"
        return f"{spoken('in ' + where)}: {self.reason}" if where else self.reason

    def to_json(self) -> dict[str, Any]:
        place = self.place and list(self.place)
        return asdict(self) | {"path": list(self.path), "place": place, "text": self.text}


class FaultyFile(BadInput):
    """A system file that cannot be used. `faults` has every cause."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__([Problem(fault.text, "system") for fault in self.faults])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.faults,)


class Faults:
    """Collects faults, and gives up once there are too many to be of use."""

    def __init__(self) -> None:
        self.found: list[Fault] = []
        self._pairs_left = _LETTER_PAIRS

    def add(
        self,
        where: Where,
        reason: str,
        formula: str = "",
        place: tuple[int, int] | None = None,
        nearest: str = "",
    ) -> None:
        if len(self.found) == MOST_FAULTS:
            last = Fault(f"There are more faults. Fix these {MOST_FAULTS} first.")
            raise FaultyFile([*self.found, last])
        fault = Fault(reason, *where, formula, place and (place[0], place[1]), nearest)
        if fault not in self.found:
            self.found.append(fault)

    def unknown(
        self,
        where: Where,
        name: str,
        names: Iterable[str],
        what: str,
        formula: str = "",
        place: tuple[int, int] | None = None,
    ) -> None:
        known = [plain(one) for one in names]
        letters = sum(len(one) + _LETTERS_TO_SET_UP for one in known)
        pairs, close = letters * (len(name) + _LETTERS_TO_SET_UP), []
        if pairs <= self._pairs_left:
            self._pairs_left -= pairs
            close = nearest(name, known)
        self.add(
            where, unknown(name, known, what, close), formula, place, close[0] if close else ""
        )
