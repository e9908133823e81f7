"""Prints blocks on a terminal. Nothing is shown by colour alone."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import IO, TYPE_CHECKING, TypeAlias

from gearwright.core.result import Die, Section
from gearwright.core.wording import plain
from gearwright.publish.blocks import Bars, Block, Box, Heading, Line, Throw

if TYPE_CHECKING:
    from gearwright.publish.terminal_rich import Printer

# Text and its style.
Span: TypeAlias = tuple[str, str]

_TONES = {
    "": "",
    "good": "bold green",
    "bad": "bold red",
    "strong": "bold",
    "quiet": "dim",
    "effect": "cyan",
}
_FACES = {
    "": ("{}", "bold"),
    "hit": ("[{}]", "bold green"),
    "miss": ("{}", "dim"),
    "dropped": ("({})", "dim"),
}
_CODES = {"bold": "1", "dim": "2", "underline": "4", "red": "31", "green": "32", "cyan": "36"}
_COLOUR_SETTINGS = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE")
_PIPED_WIDTH = 100


class _Screen:
    """Loading Rich takes a tenth of a roll's time, so a line that fits is written without it."""

    def __init__(self, file: IO[str]) -> None:
        self.file, self.coloured = file, file.isatty()
        self.width = shutil.get_terminal_size().columns if self.coloured else _PIPED_WIDTH
        unusual = os.name == "nt" or os.environ.get("TERM", "").lower() in ("dumb", "unknown")
        self.usual = not (self.coloured and unusual) and not any(
            name in os.environ for name in _COLOUR_SETTINGS
        )

    @cached_property
    def rich(self) -> "Printer":
        from gearwright.publish.terminal_rich import Printer

        return Printer(self.file, None if self.coloured else _PIPED_WIDTH)

    def line(self, indent: int, spans: Sequence[Span]) -> str:
        spans = [(plain(text), style) for text, style in spans if text]
        whole = "".join(text for text, _ in spans)
        # Any character beyond ASCII might take two columns.
        widest = indent + len(whole) + sum(not one.isascii() for one in whole)
        if not (self.usual and widest <= self.width and whole.isprintable()):
            return self.rich.line(indent, spans)
        shown = "".join(_styled(*span) for span in spans) if self.coloured else whole
        return f"{' ' * indent}{shown}\n"


def _styled(text: str, style: str) -> str:
    codes = ";".join(_CODES[word] for word in style.split())
    return f"\x1b[{codes}m{text}\x1b[0m" if codes else text


def write(blocks: Iterable[Block], file: IO[str] | None = None) -> None:
    screen = _Screen(file or sys.stdout)
    for number, block in enumerate(blocks):
        titled = isinstance(block, Section | Bars) and block.title
        gap = "\n" if number and (isinstance(block, Heading) or titled) else ""
        text = gap + "".join(_rendered(screen, block))
        # Tables pad every line to their width, which is litter in a pipe or a pasted post.
        screen.file.write("".join(f"{line.rstrip()}\n" for line in text.splitlines()))


def _rendered(screen: _Screen, block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        tags = f"  ({', '.join(block.tags)})" if block.tags else ""
        style = "bold underline" if block.level == 1 else "bold"
        yield screen.line(0, [(block.text, style), (tags, "dim")])
    elif isinstance(block, Box):
        # It is never wrapped, so that it can be copied as one line.
        yield plain(f"{Box.EMPTY} {block.text}" if block.boxed else block.text) + "\n"
    elif isinstance(block, Line):
        arrow = "→ " if block.tone == "effect" else ""
        yield screen.line(2, [(arrow + block.text, _TONES[block.tone])])
    elif isinstance(block, Throw):
        yield from _throw(screen, block)
    else:
        if block.title:
            yield screen.line(2, [(block.title, "bold")])
        yield screen.rich.table(4 if block.title else 2, block)


def _throw(screen: _Screen, throw: Throw) -> Iterator[str]:
    pool = f"{throw.itemised} → {throw.handful}" if throw.parts else throw.handful
    faces = [span for die in throw.dice for span in ((" ", ""), _face(die))][1:]
    result = f"{'  ' if throw.dice else ''}→ {throw.text}" if throw.text else ""
    head = [(f"{throw.label}: ", "bold"), (pool, "")]
    if throw.parts:
        yield screen.line(2, head)
        yield screen.line(4, [*faces, (result, "")])
    else:
        yield screen.line(2, [*head, ("  ", ""), *faces, (result, "")])


def _face(die: Die) -> Span:
    form, style = _FACES[die.mark]
    return ("+" if die.added else "") + form.format(die.face), style
