"""Turns blocks into lines of styled words, for BBCode, Markdown and Discord."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import Literal, NamedTuple, TypeAlias

from gearwright.core.result import Die, Section
from gearwright.core.wording import plain
from gearwright.publish.blocks import Bars, Block, Box, Heading, Heat, Line, Throw

Style: TypeAlias = Literal["", "bold", "italic", "struck", "box"]
Role: TypeAlias = Literal["title", "heading", "line", "item"]

_TONES: dict[str, Style] = {"good": "bold", "bad": "bold", "strong": "bold", "quiet": "italic"}
_FACES: dict[str, Style] = {"hit": "bold", "dropped": "struck"}
_BAR_WIDTH = 10
# Vote counters read the text as it is shown, so escaping a bracket does not stop them.
_LIKE_A_VOTE = re.compile(r"[\W_]*[\[☐☑☒]")


class Span(NamedTuple):
    text: str
    style: Style = ""


class Row(NamedTuple):
    """One line of a post. Its spans are written with a space between them."""

    role: Role
    spans: tuple[Span, ...]


def row(role: Role, *spans: Span) -> Row:
    tidied = (span._replace(text=" ".join(plain(span.text).split())) for span in spans)
    kept = [span for span in tidied if span.text]
    if kept and _LIKE_A_VOTE.match(" ".join(span.text for span in kept)):
        kept[0] = kept[0]._replace(text=f"“{kept[0].text}”")
    return Row(role, tuple(kept))


def styled(span: Span, forms: Mapping[str, str], escaped: Callable[[str], str]) -> str:
    if span.style == "box":
        return span.text
    return forms.get(span.style, "{}").format(escaped(span.text))


def rows(blocks: Iterable[Block]) -> Iterator[Row]:
    for before, block in pairwise(chain([Line("")], blocks)):
        # Two lists with nothing between them would read as one.
        if isinstance(before, Section) and isinstance(block, Section) and not block.title:
            yield row("line", Span("Details", "bold"))
        yield from (line for line in _rows(block) if line.spans)


def _rows(block: Block) -> Iterator[Row]:
    if isinstance(block, Heading):
        tags = Span(f"({', '.join(block.tags)})" if block.tags else "", "italic")
        yield row("title" if block.level == 1 else "heading", Span(block.text, "bold"), tags)
    elif isinstance(block, Box) and block.boxed:
        yield Row("line", (Span(Box.EMPTY, "box"), Span(" ".join(plain(block.text).split()))))
    elif isinstance(block, Line):
        arrow = "→ " if block.tone == "effect" else ""
        yield row("line", Span(arrow + block.text, _TONES.get(block.tone, "")))
    elif isinstance(block, Throw):
        yield _throw(block)
    else:
        yield row("line", Span(block.title, "bold"))
        yield from _section(block) if isinstance(block, Section) else _bars(block)


def _throw(throw: Throw) -> Row:
    pool = f"{throw.itemised} → {throw.handful}" if throw.parts else throw.handful
    return row(
        "line",
        Span(f"{throw.label}: {pool}{':' if throw.dice else ''}"),
        *map(_face, throw.dice),
        Span(f"→ {throw.text}" if throw.text else ""),
    )


def _face(die: Die) -> Span:
    return Span(f"{'+' if die.added else ''}{die.face}", _FACES.get(die.mark, ""))


def _section(section: Section) -> Iterator[Row]:
    """A table as a list, with each cell of a wide one named after its column."""
    in_words = section.in_words if isinstance(section, Heat) else ()
    for cells in filter(None, in_words or section.rows):
        names = dict(enumerate(section.columns)) if len(cells) > 2 else {}
        named = [f"{names[n]}: {c}" if names.get(n) and c else c for n, c in enumerate(cells)]
        label, rest = cells[0], " · ".join(filter(None, named[1:]))
        if names.get(0) and not any(map(str.isalpha, label)):
            label, rest = "", " · ".join(filter(None, named))
        mark = "" if not (label and rest) else " —" if names else ":"
        yield row("item", Span(label + mark), Span(rest))


def _bars(chart: Bars) -> Iterator[Row]:
    for bar in chart.bars:
        full = round(bar.share * _BAR_WIDTH)
        if 0 < bar.share < 1:
            full = min(max(full, 1), _BAR_WIDTH - 1)
        # The bar comes first, so that bars line up in a font of uneven widths.
        drawn = Span("▰" * full + "▱" * (_BAR_WIDTH - full))
        yield row("line", drawn, Span(f"{bar.label}:"), Span(bar.text, "bold"))
