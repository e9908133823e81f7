"""Blocks as Discord messages: its own Markdown, with no tables, split to fit."""

import textwrap
from collections.abc import Iterable, Iterator

from gearwright.publish import markdown, prose
from gearwright.publish.blocks import Block

MESSAGE = 2_000
# Escaping can double a text, and so can emoji, which count twice.
_SPAN = MESSAGE // 2 - 50
_STARTS = {"title": "## ", "item": "- "}


def render(blocks: Iterable[Block]) -> str:
    """One message as it is, or several with a line to cut at above each."""
    texts = messages(blocks)
    if len(texts) > 1:
        texts = [f"✂ message {n} of {len(texts)} ✂\n{text}" for n, text in enumerate(texts, 1)]
    return "\n\n".join(texts) + "\n"


def messages(blocks: Iterable[Block]) -> list[str]:
    """Split between entries if they fit, or else between lines, or else between words."""
    entries: list[list[str]] = []
    for row in prose.rows(blocks):
        if row.role in ("title", "heading") or not entries:
            entries.append([])
        entries[-1] += _lines(row)
    return list(_packed((text for lines in entries for text in _packed(lines, "\n")), "\n\n"))


def _lines(row: prose.Row) -> Iterator[str]:
    start = _STARTS.get(row.role, "")
    words = (
        prose.styled(span._replace(text=piece), markdown.STYLES, _escaped)
        for span in row.spans
        for piece in textwrap.wrap(span.text, _SPAN, break_on_hyphens=False)
    )
    # Room is left for the line's start, and for a backslash that keeps it plain.
    return (start + markdown.opened(line) for line in _packed(words, " ", MESSAGE - len(start) - 1))


def _escaped(text: str) -> str:
    return markdown.escaped(text).replace("&", "\\&")


def _packed(texts: Iterable[str], between: str, room: int = MESSAGE) -> Iterator[str]:
    held: list[str] = []
    used = 0
    for text in texts:
        size = len(text.encode("utf-16-le")) // 2
        if held and used + size > room:
            yield between.join(held)
            held, used = [], 0
        held.append(text)
        used += size + len(between)
    if held:
        yield between.join(held)
