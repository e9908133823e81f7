"""What a roll or a calculation gives: data only. Rendering is a separate pass."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

HIDDEN = "???"
DieMark = Literal["", "hit", "miss", "dropped"]
# An amendment can leave a roll "mixed": some of its faces were typed, and some were not.
DiceOrigin = Literal["generated", "seeded", "typed", "mixed"]


class Part(NamedTuple):
    """One term of a pool or a bonus. Players see a hidden one's amount but not its label."""

    label: str
    amount: int
    hidden: bool = False


def itemised(label: str, amount: int, parts: Iterable[Part]) -> tuple[Part, ...]:
    """A sheet's own parts, unless another number was typed over them."""
    own = tuple(parts)
    return own if own and sum(part.amount for part in own) == amount else (Part(label, amount),)


def summed(parts: Iterable[Part]) -> str:
    """ "Base +10, Dex +2". Players read this, so a hidden label stays hidden."""
    return ", ".join(f"{HIDDEN if part.hidden else part.label} {part.amount:+}" for part in parts)


# What stands for the sides of a Fate die.
FATE = 0


def faces_of(sides: int) -> range:
    return range(-1, 2) if sides == FATE else range(1, sides + 1)


def die_name(sides: int) -> str:
    return "dF" if sides == FATE else f"d{sides}"


class Die(NamedTuple):
    face: int
    sides: int
    mark: DieMark = ""
    added: bool = False

    @property
    def name(self) -> str:
        return die_name(self.sides)


class Drawn(NamedTuple):
    """The faces that one request for dice got. `draw` counts the draws that share a label."""

    label: str
    draw: int
    handful: str
    sides: int
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Step:
    """One line of an explanation. If dice were rolled, `label` says what for."""

    text: str
    label: str = ""
    parts: tuple[Part, ...] = ()
    dice: tuple[Die, ...] = ()
    secret: bool = False
    instead: str = ""  # what players read in place of a secret step

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "text": self.text,
            "parts": [part._asdict() for part in self.parts],
            "dice": [die._asdict() for die in self.dice],
            "secret": self.secret,
        }


def known_steps(steps: Iterable[Step]) -> tuple[Step, ...]:
    """An explanation as players may read it."""
    known = []
    for step in steps:
        if not step.secret:
            parts = tuple(p._replace(label=HIDDEN) if p.hidden else p for p in step.parts)
            known.append(replace(step, parts=parts))
        elif step.instead:
            known.append(Step(step.instead))
    return tuple(known)


@dataclass(frozen=True)
class Section:
    """A small table. Without `columns`, each row is a label and its value, or a single line."""

    title: str
    rows: tuple[tuple[str, ...], ...]
    columns: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, title: str, rows: Iterable[Iterable[object]], columns: Iterable[str] = ()
    ) -> "Section":
        return cls(title, tuple(tuple(map(str, row)) for row in rows), tuple(columns))

    def to_json(self) -> dict[str, Any]:
        rows = [list(row) for row in self.rows]
        return {"title": self.title, "columns": list(self.columns), "rows": rows}


@dataclass(frozen=True)
class Choice:
    """A question that the player had during a roll, and the option taken."""

    question: str
    options: tuple[str, ...]
    picked: int

    def to_json(self) -> dict[str, Any]:
        return {"question": self.question, "options": list(self.options), "picked": self.picked}


class HasFigures:
    """Sets a dataclass's `figures` as attributes, but never over one that it has already."""

    figures: Mapping[str, Any]

    def __post_init__(self) -> None:
        kind: type = type(self)
        own, taken = vars(self), _attributes(kind)
        for name, value in self.figures.items():
            if name not in taken:
                own.setdefault(name, value)


@lru_cache(maxsize=512)
def _attributes(kind: type) -> frozenset[str]:
    return frozenset(dir(kind))


@dataclass(frozen=True)
class Result(HasFigures):
    """`outcome` is None for a rule without dice. `verdict` is the answer in a sentence."""

    title: str
    verdict: str = ""
    outcome: str | None = None
    succeeded: bool | None = None
    figures: Mapping[str, Any] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    sections: tuple[Section, ...] = ()
    choices: tuple[Choice, ...] = ()
    drawn: tuple[Drawn, ...] = ()
    dice_origin: DiceOrigin | None = None

    @property
    def dice(self) -> list[int]:
        """Every face, in rolling order."""
        return [face for drawn in self.drawn for face in drawn.faces]

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "outcome": self.outcome,
            "succeeded": self.succeeded,
            "verdict": self.verdict,
            **self.figures,
            "dice": self.dice,
            "dice_origin": self.dice_origin,
            "steps": [step.to_json() for step in self.steps],
            "sections": [section.to_json() for section in self.sections],
            "choices": [choice.to_json() for choice in self.choices],
        }
