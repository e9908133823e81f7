"""A report's layout, apart from any format. All text in a block is plain: renderers escape it."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeAlias

from gearwright.core.result import Die, Part, Section
from gearwright.core.wording import listed

Tone: TypeAlias = Literal["", "good", "bad", "strong", "quiet", "effect"]


@dataclass(frozen=True)
class Heading:
    """Level 1 heads a whole report, and level 2 an entry or a thing. `tags` are small remarks."""

    text: str
    level: int = 2
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Suggestion:
    """A command that follows from a line. Only the command line words it."""

    command: str
    option: str = ""
    value: str = ""


@dataclass(frozen=True)
class Line:
    text: str
    tone: Tone = ""
    suggestion: Suggestion | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Box(Line):
    """A line of a ballot, with a box to tick. It is never wrapped, since it is pasted back."""

    EMPTY: ClassVar[str] = "[ ]"

    boxed: bool = True


@dataclass(frozen=True)
class Throw:
    """Dice that were rolled: their parts, their faces, and what they came to."""

    label: str
    parts: tuple[Part, ...]
    dice: tuple[Die, ...]
    text: str

    @property
    def itemised(self) -> str:
        """Such as "Mind 3 + Engineering 5 − Rain 1"."""
        terms = [f"{'−' if p.amount < 0 else '+'} {p.label} {abs(p.amount)}" for p in self.parts]
        if self.parts and self.parts[0].amount < 0:
            terms[0] = f"{self.parts[0].label} −{-self.parts[0].amount}"
        return " ".join(terms).removeprefix("+ ")

    @property
    def handful(self) -> str:
        """Such as "7d6"."""
        names = [die.name for die in self.dice if not die.added]
        return listed(f"{names.count(n)}{n}" for n in dict.fromkeys(names)) or "no dice"


@dataclass(frozen=True)
class Bar:
    label: str
    share: float
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Bars:
    title: str
    bars: tuple[Bar, ...]


@dataclass(frozen=True)
class Heat(Section):
    """A table of figures. `shades` run from 0 to 1, for the cells after each row's label.

    They only repeat what the figures say, so a renderer may treat this as any other section.
    """

    shades: tuple[tuple[float | None, ...], ...] = ()
    # For a format that has no tables, its rows in words.
    in_words: tuple[tuple[str, str], ...] = ()


Block: TypeAlias = Heading | Line | Throw | Section | Bars
