"""A post's lines as a reader sees them: what is struck out, quoted or in a spoiler."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gearwright.core.errors import BadInput
from gearwright.core.wording import plain

PLAN_LEVELS = 20
QUOTE, SPOILER, VOTERS = "quote", "spoiler", "voters"

_TAGS = (
    "b|i|u|s|strike|color|size|font|url|user|email|post|thread|quote|spoiler|ispoiler|plain|code|"
    "icode|list|indent|left|center|right|justify|table|xtable|tr|th|td|hr|heading|sub|sup|img|"
    "attach|media"
)
_TAG = (
    rf"\[(?P<end>/)?(?P<tag>{_TAGS}|\*)"
    r"""(?:(?:=| \w{1,20}=)(?P<title>"[^"\n]{0,500}"|[^\]\n]{0,500}))?\]"""
)
_ANY_TAG = re.compile(_TAG, re.IGNORECASE)
_TOKEN = re.compile(
    rf"{_TAG}|<(?P<html_end>/)?(?P<html>s|del|strike|blockquote)>"
    r"|(?P<sign>\n|(?<!~)~~(?!~)|\|\||>!|!<)|(?P<crossed>(?:.[\u0335\u0336])+)",
    re.IGNORECASE,
)
_KINDS = {"s": "strike", "del": "strike", "~~": "strike", "blockquote": QUOTE, "||": "ispoiler"}
_SPANS = {"strike": "strike-out", QUOTE: "quote", SPOILER: "spoiler", "ispoiler": "spoiler"}
_BREAKS = (QUOTE, SPOILER, "list", "*", "tr")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ENTITY = re.compile(r"&#?\w{1,10};")
_EMPHASIS = re.compile(r"\*\*|__|`|\\(?=[\W_])")
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\(https?://[^\s()]{1,500}\)")
_ARROWS = re.compile(r" {0,3}((?:> ?)+)")
_SAID = re.compile(r"[^\[\]]{1,60} (?:said|wrote): ?↑?")
_EXPAND = re.compile(r"click to (?:expand|shrink)\.*", re.IGNORECASE)
_BUTTON = re.compile(r"spoiler(?:: (?!voters$|tally results$).*)?", re.IGNORECASE)


@dataclass
class Shown:
    """One line. `text` is what stands of it, and `whole` includes what is struck out."""

    text: str = ""
    struck: str = ""
    whole: str = ""
    # The part of `text` that is in a link, and the part in an inline spoiler or invisible.
    linked: str = ""
    hidden: str = ""
    # The quotes and spoilers around it, outermost first, each with a number of its own.
    asides: list[tuple[str, int]] = field(default_factory=list)
    # Why it cannot be told whether the line counts.
    unclear: str = ""
    indent: int = 0
    bold: bool = False
    after_gap: bool = False
    starts_struck: bool = False
    ends_struck: bool = False


class _Token(NamedTuple):
    """Text if it has no `kind`. `step` is 1 where something opens, and -1 where it closes."""

    kind: str
    text: str = ""
    step: int = 0


def bare(text: str) -> str:
    """Text without its tags, its emphasis and its invisible characters."""
    return _ANY_TAG.sub("", _EMPHASIS.sub("", _visible(text)))


def shown_lines(text: str) -> list[Shown]:
    """Every line that is not empty, in order."""
    text = "\n".join(_visible(line.expandtabs(4)) for line in text.splitlines())
    lines, gap = [], False
    for line, ended in _lines(list(_tokens(_LINK.sub(r"[url]\1[/url]", text)))):
        _tidy(line)
        if line.whole.strip():
            line.after_gap, gap = gap, False
            lines.append(line)
        else:
            gap = gap or ended
    _mark_copied_quotes(lines)
    # A forum's Reply button is the way to get a post's BBCode, and it quotes the whole post.
    outermost = {line.asides[0] if line.asides else ("", 0) for line in lines}
    if len(outermost) == 1 and outermost.pop()[0] == QUOTE:
        for line in lines:
            del line.asides[0]
    return lines


def _visible(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _COLOUR.sub("", text))
    shown = plain(unicodedata.normalize("NFKC", text))
    return "".join(c for c in shown if unicodedata.category(c) != "Cf" and c != "\ufe0f")


def _tokens(text: str) -> Iterator[_Token]:
    found = list(_TOKEN.finditer(text))
    steps, place = _paired_signs(text, found), 0
    for token in found:
        yield _Token("", text[place : token.start()])
        place = token.end()
        if name := (token["tag"] or token["html"] or "").lower():
            step = -1 if token["end"] or token["html_end"] else 1
            yield _Token(_KINDS.get(name, name), (token["title"] or "").strip("\"' ").lower(), step)
        elif token["crossed"]:
            yield from (_Token("strike", step=1), _Token("", token[0][::2]))
            yield _Token("strike", step=-1)
        elif token.start() in steps:
            yield _Token(_KINDS.get(token[0], "ispoiler"), step=steps[token.start()])
        else:
            yield _Token("\n") if token[0] == "\n" else _Token("", token[0])
    yield _Token("", text[place:])


def _paired_signs(text: str, found: Sequence[re.Match[str]]) -> dict[int, int]:
    """The places where Markdown's signs open and close. One without a partner is only text."""
    steps: dict[int, int] = {}
    waiting: dict[str, int] = {}
    line_start = 0
    for token in found:
        sign, place = token["sign"], token.start()
        if sign == "\n":
            line_start = place
        elif sign:
            opener = ">!" if sign == "!<" else sign
            start = waiting.pop(opener, None)
            # Across lines, only a pair that hugs its text counts, since "Yay~~" strikes nothing.
            if (
                start is not None
                and sign != ">!"
                and (
                    start >= line_start
                    or not (text[start - 1 : start].isalnum() or text[start + 2].isspace())
                )
            ):
                steps |= {start: 1, place: -1}
            elif sign == opener:
                waiting[opener] = place
    return steps


def _unpaired(tokens: Sequence[_Token]) -> tuple[dict[int, str], dict[int, str]]:
    """By their places, the tags that are never closed, and those that close nothing."""
    opened: dict[str, list[int]] = defaultdict(list)
    stray = {}
    for place, (kind, _, step) in enumerate(tokens):
        if kind in _SPANS and step > 0:
            opened[kind].append(place)
            if len(opened[kind]) > PLAN_LEVELS:
                raise BadInput(
                    f"The plan is past the limit of {PLAN_LEVELS} {_SPANS[kind]}s inside one "
                    "another. Paste only the winning plan.",
                    "plan",
                )
        elif kind in _SPANS and opened[kind]:
            opened[kind].pop()
        elif kind in _SPANS:
            stray[place] = _SPANS[kind]
    return {place: _SPANS[kind] for kind, places in opened.items() for place in places}, stray


def _lines(tokens: Sequence[_Token]) -> Iterator[tuple[Shown, bool]]:
    """Each line, and whether it is a whole line of the paste with no tag in it."""
    unclosed, stray = _unpaired(tokens)
    last_stray = max(stray, default=-1)
    cut = f"It may be in a {stray.get(last_stray)} that starts above the paste."
    inside: Counter[str] = Counter()
    asides: list[tuple[str, int]] = []
    line, tagged, unclear = Shown(), False, ""
    for place, (kind, text, step) in enumerate([*tokens, _Token("\n")]):
        if not kind:
            _add(line, text, inside)
            if text.strip() and not inside["strike"]:
                line.unclear = line.unclear or (cut if place < last_stray else unclear)
            continue
        if kind == "\n" or kind in _BREAKS:
            line.asides, line.ends_struck = list(asides), inside["strike"] > 0
            yield line, kind == "\n" and not tagged
            line = Shown(starts_struck=line.ends_struck)
        tagged = kind != "\n"
        if place in unclosed:
            unclear = f"It may be in a {unclosed[place]} that is never closed."
        elif place in stray:
            continue
        elif kind in (QUOTE, SPOILER) and step > 0:
            titled = {"voters": VOTERS, "tally results": ""} if kind == SPOILER else {}
            asides.append((titled.get(text, kind), place))
        elif kind in (QUOTE, SPOILER):
            del asides[-1:]
        elif kind == "color":
            inside["invisible"] = int(text == "transparent")
        else:
            inside[kind] = max(0, inside[kind] + step)


def _add(line: Shown, text: str, inside: Counter[str]) -> None:
    if text.strip() and not line.whole.strip():
        line.indent = inside["list"] + inside["indent"]
        marked = text.lstrip().startswith(("**", "__", "# ", "##"))
        line.bold = marked or any(inside[tag] for tag in ("b", "u", "size", "heading"))
    line.whole += text
    if inside["strike"]:
        line.struck += text
        return
    line.text += text
    line.linked += text if inside["url"] else ""
    line.hidden += text if inside["ispoiler"] or inside["invisible"] else ""


def _tidy(line: Shown) -> None:
    line.asides = [aside for aside in line.asides if aside[0]]
    if arrows := _ARROWS.match(line.whole):
        line.asides += [(QUOTE, -1)] * min(arrows[1].count(">"), PLAN_LEVELS)
        line.whole, line.text = line.whole[arrows.end() :], line.text.removeprefix(arrows[0])
    line.text, line.struck, line.whole, line.hidden = (
        _EMPHASIS.sub("", part) for part in (line.text, line.struck, line.whole, line.hidden)
    )
    if line.hidden.strip() and line.hidden.strip() == line.text.strip(" -"):
        line.asides.append((SPOILER, -1))
    elif line.hidden.strip():
        line.unclear = line.unclear or "Part of it is hidden."


def _copied_quotes(lines: Sequence[Shown]) -> dict[int, int]:
    """Where each quote in text copied from a page ends, by its start. -1 is above the paste."""
    opened: list[int] = []
    ends: dict[int, int] = {}
    for place, line in enumerate(lines):
        if not line.asides and _SAID.fullmatch(line.text.strip()):
            opened.append(place)
        elif not line.asides and _EXPAND.fullmatch(line.text.strip()):
            ends[opened.pop() if opened else -1] = place
    return ends


def _mark_copied_quotes(lines: Sequence[Shown]) -> None:
    """In text copied from a page, a quote or a spoiler shows its start, but not always its end."""
    ends, quote, unclear = _copied_quotes(lines), range(0), ""
    for place, line in enumerate(lines):
        if place in ends and place not in quote:
            quote = range(place, ends[place] + 1)
        if place in quote:
            line.asides.insert(0, (QUOTE, -2 - quote.start))
        elif place < ends.get(-1, 0):
            line.unclear = "It may be in a quote that starts above the paste."
        elif not line.asides:
            line.unclear = line.unclear or unclear
            if _SAID.fullmatch(line.text.strip()):
                unclear = "It may be quoted: the paste does not show where the quote ends."
            elif _BUTTON.fullmatch(line.text.strip()):
                unclear = "It may be in a spoiler: the paste does not show where that ends."
        if line.asides == [(QUOTE, -1)] * 3:
            unclear = "It may be quoted: in Discord, >>> quotes the rest of a message."
