"""Prints blocks on a terminal. Nothing is shown by colour alone."""

import sys
from collections.abc import Iterable
from itertools import repeat
from typing import IO

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from gearwright.core.result import Die, Section
from gearwright.core.wording import plain
from gearwright.publish.blocks import Bars, Block, Box, Heading, Heat, Line, Throw

_TONES = {
    "": "",
    "good": "bold green",
    "bad": "bold red",
    "strong": "bold",
    "quiet": "dim",
    "effect": "cyan",
}
_BAR_TONES = {"good": "green", "bad": "red"}
_FACES = {
    "": ("{}", "bold"),
    "hit": ("[{}]", "bold green"),
    "miss": ("{}", "dim"),
    "dropped": ("({})", "dim"),
}
# Pale yellow to deep blue, which reads in order without telling red from green.
_SHADES = (
    *(f"color(16) on color({n})" for n in (230, 193, 151, 115, 74)),
    *(f"color(231) on color({n})" for n in (31, 25)),
)
_BAR_WIDTH = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
_PIPED_WIDTH = 100


def console(file: IO[str] | None = None) -> Console:
    """A console that reads no markup. Rich itself honours NO_COLOR and pipes."""
    file = file or sys.stdout
    width = None if file.isatty() else _PIPED_WIDTH
    return Console(file=file, width=width, markup=False, emoji=False, highlight=False)


def write(blocks: Iterable[Block], file: IO[str] | None = None) -> None:
    out = console(file)
    first = True
    for block in blocks:
        titled = isinstance(block, Section | Bars) and block.title
        with out.capture() as captured:
            if (isinstance(block, Heading) or titled) and not first:
                out.print()
            for renderable in _rendered(block):
                out.print(renderable, soft_wrap=isinstance(block, Box))
        # Tables pad every line to their width, which is litter in a pipe or a pasted post.
        out.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
        first = False


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def _rendered(block: Block) -> list[RenderableType]:
    if isinstance(block, Heading):
        heading = _text(block.text, "bold underline" if block.level == 1 else "bold")
        tags = _text(f"  ({', '.join(block.tags)})" if block.tags else "", "dim")
        return [Text.assemble(heading, tags)]
    if isinstance(block, Box):
        return [_text(f"{Box.EMPTY} {block.text}" if block.boxed else block.text)]
    if isinstance(block, Line):
        arrow = "→ " if block.tone == "effect" else ""
        return [_indented(_text(arrow + block.text, _TONES[block.tone]))]
    if isinstance(block, Throw):
        return _throw(block)
    body = _section(block) if isinstance(block, Section) else _bars(block)
    if not block.title:
        return [_indented(body)]
    return [_indented(_text(block.title, "bold")), _indented(body, 4)]


def _indented(renderable: RenderableType, by: int = 2) -> Padding:
    return Padding(renderable, (0, 0, 0, by), expand=False)


def _throw(throw: Throw) -> list[RenderableType]:
    pool = f"{throw.itemised} → {throw.handful}" if throw.parts else throw.handful
    faces = Text(" ").join(map(_face, throw.dice))
    result = _text(f"{'  ' if throw.dice else ''}→ {throw.text}" if throw.text else "")
    head = Text.assemble(_text(f"{throw.label}: ", "bold"), _text(pool))
    if not throw.parts:
        return [_indented(Text.assemble(head, "  ", faces, result))]
    return [_indented(head), _indented(Text.assemble(faces, result), 4)]


def _face(die: Die) -> Text:
    form, style = _FACES[die.mark]
    return Text(("+" if die.added else "") + form.format(die.face), style)


def _heat(heat: Heat) -> Table:
    table = Table(box=None, padding=0, header_style="dim")
    table.add_column(_text(heat.columns[0]), overflow="fold")
    widths = [max(map(len, column)) + 2 for column in zip(heat.columns, *heat.rows, strict=True)]
    for header in heat.columns[1:]:
        table.add_column(_text(f"  {header}"), justify="right", overflow="fold")
    for (label, *cells), shades in zip(heat.rows, heat.shades or repeat(()), strict=False):
        texts = [_text(cell.rjust(width)) for cell, width in zip(cells, widths[1:], strict=True)]
        for text, shade in zip(texts, shades, strict=False):
            if shade is not None:
                text.stylize(_SHADES[round(shade * (len(_SHADES) - 1))])
        table.add_row(_text(label), *texts)
    return table


def _section(section: Section) -> Table:
    if isinstance(section, Heat):
        return _heat(section)
    table = Table(box=None, show_header=bool(section.columns), padding=(0, 2, 0, 0), pad_edge=False)
    width = max(len(section.columns), *map(len, section.rows), 0)
    for n in range(width):
        header = section.columns[n] if n < len(section.columns) else ""
        table.add_column(_text(header), header_style="dim", overflow="fold")
    for row in section.rows:
        table.add_row(*map(_text, row))
    return table


def _bars(chart: Bars) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(overflow="fold")
    table.add_column(width=_BAR_WIDTH, no_wrap=True)
    table.add_column(justify="right", no_wrap=True)
    for bar in chart.bars:
        full, part = divmod(max(int(bar.share > 0), round(bar.share * _BAR_WIDTH * 8)), 8)
        drawn = Text(("█" * full + _EIGHTHS[part]).rstrip(), _BAR_TONES.get(bar.tone, "blue"))
        table.add_row(_text(bar.label), drawn, _text(bar.text))
    return table
