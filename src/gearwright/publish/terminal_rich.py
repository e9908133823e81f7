"""What a terminal needs Rich for: tables, bars, and lines that must be wrapped."""

from collections.abc import Iterable
from itertools import repeat
from typing import IO

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from gearwright.core.result import Section
from gearwright.core.wording import plain
from gearwright.publish.blocks import Bars, Heat

_BAR_TONES = {"good": "green", "bad": "red"}
# Pale yellow to deep blue, which reads in order without telling red from green.
_SHADES = (
    *(f"color(16) on color({n})" for n in (230, 193, 151, 115, 74)),
    *(f"color(231) on color({n})" for n in (31, 25)),
)
_BAR_WIDTH = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"


class Printer:
    """It reads no markup. Rich itself honours NO_COLOR, pipes and old Windows consoles."""

    def __init__(self, file: IO[str], width: int | None) -> None:
        self._out = Console(file=file, width=width, markup=False, emoji=False, highlight=False)

    def line(self, indent: int, spans: Iterable[tuple[str, str]]) -> str:
        return self._printed(Text.assemble(*spans), indent)

    def table(self, indent: int, block: Section | Bars) -> str:
        return self._printed(
            _section(block) if isinstance(block, Section) else _bars(block), indent
        )

    def _printed(self, renderable: RenderableType, indent: int) -> str:
        padded = Padding(renderable, (0, 0, 0, indent), expand=False) if indent else renderable
        with self._out.capture() as captured:
            self._out.print(padded)
        return captured.get()


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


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
