"""Blocks as Markdown: CommonMark, with tables and strikethrough."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from gearwright.core.result import Section
from gearwright.publish import prose
from gearwright.publish.blocks import Block

STYLES = {"bold": "**{}**", "italic": "*{}*", "struck": "~~{}~~"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|~^$]|#(?!\d)|:(?=[^\s\d])")
_OPENS_A_BLOCK = re.compile(r"^(?=[-+=#])|^\d+(?=[.)](?: |$))")
# A backslash does not stop a mention, but a space of no width does. Reddit's is u/name.
_MENTION = re.compile(r"@|\bu/", re.IGNORECASE)


def escaped(text: str) -> str:
    return _MENTION.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", text))


def opened(line: str) -> str:
    """Escape the start of a line, so that it is not read as a list, a rule or a heading."""
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", line)


def _escaped(text: str) -> str:
    # Not every reader honours a backslash before HTML.
    return escaped(html.escape(text, quote=False))


def _text(row: prose.Row) -> str:
    return opened(" ".join(prose.styled(span, STYLES, _escaped) for span in row.spans))


def render(blocks: Iterable[Block]) -> str:
    paragraphs: list[str] = []
    for tabular, run in groupby(blocks, lambda b: isinstance(b, Section) and bool(b.columns)):
        if tabular:
            paragraphs += [text for b in run if isinstance(b, Section) for text in _table(b)]
        else:
            paragraphs += _paragraphs(prose.rows(run))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _paragraphs(rows: Iterable[prose.Row]) -> Iterator[str]:
    for role, run in groupby(rows, lambda row: row.role):
        if role == "item":
            yield "\n".join(f"- {_text(row)}" for row in run)
        elif role == "line":
            yield "  \n".join(map(_text, run))
        else:
            for row in run:
                unbolded = row._replace(spans=(prose.Span(row.spans[0].text), *row.spans[1:]))
                yield f"{'##' if role == 'title' else '###'} {_text(unbolded)}"


def _table(section: Section) -> Iterator[str]:
    yield _text(prose.row("line", prose.Span(section.title, "bold")))
    width = max(map(len, (section.columns, *section.rows)))
    head, *body = (
        [_text(prose.row("line", prose.Span(cell))) for cell in cells] + [""] * (width - len(cells))
        for cells in (section.columns, *section.rows)
    )
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * width, *body))
