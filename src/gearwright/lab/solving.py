"""Finds the least helpful value of one input that still succeeds with a given chance."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from gearwright.core.errors import BadInput, NotFound
from gearwright.core.fields import InputField, fields_of
from gearwright.core.limits import TARGET
from gearwright.core.marks import Helps
from gearwright.core.names import unknown
from gearwright.core.wording import listed, percent, quoted, timed
from gearwright.core.work_budget import bounded
from gearwright.lab.axes import change_to, field_named
from gearwright.lab.cells import Cell, Setup, Work, described, drafted, require_sense, tried

# Every value up to here is tried. Past it forecasts cost more, so values are sampled first.
EVERY_VALUE_TO = 100
_PROBE_RATIO = 1.1
_BATCH = 16
_NEIGHBOURS = 2


@dataclass(frozen=True)
class Solution:
    """`solution` is None if no value will do. `rows` holds the values around it, or the best."""

    title: str
    given: str
    name: str
    wanted: float
    solution: int | None
    answer: str
    rows: tuple[Cell, ...]

    @property
    def label(self) -> str:
        return InputField(self.name).label

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "answer": self.answer,
            "solve": self.name,
            "chance": self.wanted,
            "solution": self.solution,
            "rows": [row.to_json() for row in self.rows],
        }


def solvable(setup: Setup) -> list[InputField]:
    return [field for field in fields_of(setup.kind) if field.helps and field.kind == "number"]


@bounded("search", "Sweep a few values instead.")
def solve(rule: Work, name: str, *, chance: float, within: float | None = None) -> Solution:
    """The fewest dice, the highest Difficulty or the like: `solve(rule, "pool", chance=0.8)`."""
    setup = drafted(rule)
    field = _input(setup, name)
    if not (isinstance(chance, int | float) and 0 < chance <= 1):
        wrong = f"{chance:g}" if isinstance(chance, float) else quoted(chance)
        raise BadInput(
            f"chance must be above 0 and at most 1, like 0.8 for 80%, not {wrong}.",
            "chance",
        )
    search = _Search(setup, field, chance, setup.deadline(within))
    values = _probes(field)
    found = search.first(values)
    cells = sorted(search.cells.values(), key=lambda cell: abs(search.value(cell) - 1))
    require_sense(cells)
    centre = found or max(cells, key=lambda cell: round(cell.chance or -bool(cell.refused), 12))
    near = range(search.value(centre) - _NEIGHBOURS, search.value(centre) + _NEIGHBOURS + 1)
    return Solution(
        title=setup.title,
        given=described(setup, [field.name]),
        name=field.name,
        wanted=chance,
        solution=search.value(found) if found else None,
        answer=_answer(field, chance, centre, bool(found), search.value(centre) == values[0]),
        rows=tuple(search.scan([n for n in near if min(values) <= n <= max(values)])),
    )


def _input(setup: Setup, name: str) -> InputField:
    names = [field.short_name for field in solvable(setup)]
    if not names or not getattr(setup.kind, "successes", None):
        raise BadInput(f"{setup.title} has no chance of success to solve for. Sweep it instead.")
    field = field_named(setup, name)
    if field is None:
        raise NotFound(unknown(name, names, "input to solve for called"))
    if field.short_name not in names:
        raise BadInput(
            f"{field.short_name} has no helpful direction. "
            f"Sweep it, or solve for {listed(names, 'or')}."
        )
    return field


def _probes(field: InputField) -> list[int]:
    """The values to try, least helpful first."""
    least = -TARGET if field.least is None else field.least
    most = TARGET if field.most is None else field.most
    sizes = list(range(EVERY_VALUE_TO + 1))
    while sizes[-1] < max(-least, most):
        sizes.append(math.ceil(sizes[-1] * _PROBE_RATIO))
    values = {least, most, *(n for size in sizes for n in (size, -size) if least < n < most)}
    return sorted(values, reverse=field.helps is Helps.LESS)


class _Search:
    """Scans from the least helpful value. Bisection fails where values are refused or odds dip."""

    def __init__(
        self, setup: Setup, field: InputField, wanted: float, within: float | None
    ) -> None:
        self.setup, self.field, self.within = setup, field, within
        # An exact half must meet 0.5 whichever way its sum was rounded.
        self.enough = wanted if wanted == 1 else wanted * (1 - 1e-12)
        self.cells: dict[int, Cell] = {}

    def value(self, cell: Cell) -> int:
        value: int = cell.inputs[self.field.name]
        return value

    def scan(self, values: Sequence[int]) -> Iterator[Cell]:
        for start in range(0, len(values), _BATCH):
            batch = values[start : start + _BATCH]
            new = [value for value in batch if value not in self.cells]
            changes = [change_to(self.setup, self.field, value) for value in new]
            for value, found in zip(new, tried(self.setup, changes, self.within), strict=True):
                self.cells[value] = Cell({self.field.name: value}, found)
            yield from (self.cells[value] for value in batch)

    def meets(self, cell: Cell) -> bool:
        return (cell.chance or 0) >= self.enough

    def first(self, values: Sequence[int]) -> Cell | None:
        for n, cell in enumerate(self.scan(values)):
            for start, end in self._doubtful(values[max(0, n - 2) : n + 1]):
                if abs(end - start) > 1 and (found := self.first(_between(start, end))):
                    return found
            if self.meets(cell):
                return cell
        return None

    def _doubtful(self, latest: Sequence[int]) -> Iterable[tuple[int, int]]:
        """The gaps between the latest probes in which a solution could lie."""
        gaps = list(pairwise(latest))
        if not gaps:
            return []
        last, this = (self.cells[value] for value in gaps[-1])
        if last.chance is None and this.chance is None:
            return gaps[-1:] if abs(latest[-1]) <= TARGET else []
        if last.chance is None or this.chance is None or self.meets(this):
            return gaps[-1:]
        # A fall means a peak, on one side of the last probe or the other.
        return gaps if this.chance < last.chance - 1e-9 else []


def _between(start: int, end: int) -> list[int]:
    stride = max(1, abs(end - start) // EVERY_VALUE_TO)
    return [*range(start, end, stride if end > start else -stride), end]


def _answer(field: InputField, wanted: float, cell: Cell, found: bool, at_end: bool) -> str:
    name, forecast = field.label.lower(), cell.forecast
    if forecast is None:
        return f"No value of {name} is allowed. {cell.refused}"
    value, chance = f"{cell.inputs[field.name]:,}", percent(forecast.chance)
    goal, hint = f"{wanted * 100:.10g}% of the time", ""
    if forecast.unit and forecast.deadline is not None:
        goal = f"within {timed(forecast.deadline, forecast.unit)} {goal}"
    elif forecast.unit and forecast.chance == 1:
        hint = " That is with no deadline: give one to make time count."
    if not found:
        best = f" {field.label} {value} does best, with {chance}." if forecast.chance else ""
        return f"No value of {name} succeeds {goal}.{best}"
    extreme = "lowest" if field.helps is Helps.MORE else "highest"
    if at_end:
        return f"Even {name} {value}, the {extreme} there is, succeeds {goal} ({chance}).{hint}"
    return f"{field.label} {value} is the {extreme} that succeeds {goal} ({chance}).{hint}"
