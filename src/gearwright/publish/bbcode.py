"""Blocks as XenForo BBCode: stock tags only, with no tables and no colours."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from gearwright.publish import prose
from gearwright.publish.blocks import Block

_STYLES = {"bold": "[B]{}[/B]", "italic": "[I]{}[/I]", "struck": "[S]{}[/S]"}
# Tags, mentions, links and smilies, and then the Markdown that XenForo turns into BBCode.
_ACTIVE = re.compile(r"[\[@]|[:;]\S|www\.|8-\)|[*_`]|~~|^>|^(#+|[-+]|\d+[.)])\s", re.IGNORECASE)
_ENDS_PLAIN = re.compile(r"(?<=\[)(?=\s*/\s*plain)", re.IGNORECASE)


def escaped(text: str) -> str:
    if not _ACTIVE.search(text):
        return text
    return "".join(f"[PLAIN]{piece}[/PLAIN]" for piece in _ENDS_PLAIN.split(text))


def render(blocks: Iterable[Block]) -> str:
    """A title after the first folds what follows it into a spoiler, to keep the post short."""
    parts: list[list[prose.Row]] = []
    for row in prose.rows(blocks):
        if row.role == "title" or not parts:
            parts.append([])
        parts[-1].append(row)
    texts = ["\n".join(_lines(part)) for part in parts[:1]]
    for title, *rest in parts[1:]:
        # Nothing can be escaped inside a tag.
        words = " ".join(re.findall(r"[^\W_]+", title.spans[0].text))
        texts.append("\n".join([f'[SPOILER="{words}"]', *_lines(rest), "[/SPOILER]"]))
    return "\n\n".join(texts) + "\n"


def _lines(rows: Iterable[prose.Row]) -> Iterator[str]:
    for place, (role, run) in enumerate(groupby(rows, lambda row: row.role)):
        lines = [" ".join(prose.styled(s, _STYLES, escaped) for s in row.spans) for row in run]
        if role == "item":
            yield from ("[LIST]", *(f"[*]{line}" for line in lines), "[/LIST]")
        elif role == "title":
            yield from (f"[SIZE=5]{line}[/SIZE]" for line in lines)
        else:
            yield from [""] if role == "heading" and place else []
            yield from lines
