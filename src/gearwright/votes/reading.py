"""Reading a plan as a forum, a vote counter or a chat gives it."""

import html
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

from gearwright.core.errors import BadInput
from gearwright.core.wording import plain

PLAN_CHARACTERS = 100_000
PLAN_LINES = 1_000
_LONGEST_LINE = 2_000

_TAGS = (
    "b|i|u|s|strike|color|size|font|url|user|email|post|thread|quote|spoiler|ispoiler|plain|code|"
    "icode|list|indent|left|center|right|justify|table|xtable|tr|th|td|hr|heading|sub|sup|img|"
    "attach|media"
)
_TAG = re.compile(
    rf"\[(?:(?:{_TAGS})(?:(?:=| \w+=)[^\]\n]{{0,500}})?|/(?:{_TAGS}))\]|\[\*\]", re.IGNORECASE
)
_STRIKE = re.compile(r"(\[/?(?:s|strike)\]|~~)", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_EMPHASIS = re.compile(r"\*\*|__|`|\|\||\\(?=\W)")
_BULLETS = r"[\s>*•◦·◈#\"“'‐‑‒–—―−-]*(?:\d{1,3}[.)]\s+)?"
_VOTE = re.compile(
    rf"(?P<lead>{_BULLETS})(?:\[\s*(?P<mark>[xх×✓✔✗✘☒☑+-]|#?\d{{1,4}}%?|)\ufe0f?\s*\]|(?P<box>[☒☑✅☐]))"
    r"\ufe0f?\s*(?:\[(?P<task>[^\[\]]*)\](?=.*\w))?(?P<text>.*)",
    re.IGNORECASE,
)
_LISTED = re.compile(rf"(?P<lead>{_BULLETS})(?P<text>.*)")
_DASH = re.compile(r"[‐‑‒–—―−-]")
_PLAN = re.compile(r"\W*(?:base |proposed )?plan\b", re.IGNORECASE)
_COUNT = re.compile(
    r"(?:no\. of |total )?votes?:? ?\d+|\d+(?: votes?| (?:people have|person has) voted)?",
    re.IGNORECASE,
)

# "for" is ticked, "against" is unticked or struck out, "ranked" has a number, and "" has no box.
Mark = Literal["for", "against", "ranked", ""]


@dataclass(frozen=True)
class Vote:
    """One line. `depth` counts a sub-vote's dashes or indents. `task` is that of `[X][Task]`."""

    text: str
    mark: Mark = ""
    depth: int = 0
    task: str = ""

    @property
    def names_a_plan(self) -> bool:
        return not self.depth and bool(_PLAN.match(self.text))

    @property
    def is_a_count(self) -> bool:
        """Whether it is a vote counter's number of votes."""
        return not self.mark and bool(_COUNT.fullmatch(self.text))


def read_votes(text: str) -> list[Vote]:
    """Every line that says something, in order."""
    if len(text) > PLAN_CHARACTERS:
        raise BadInput(f"The plan is past the limit of {PLAN_CHARACTERS:,} characters.", "plan")
    votes = []
    struck = False
    for line in text.splitlines():
        kept, gone, struck = _unstruck(line, struck)
        vote = _vote(kept)
        if _vote(gone).text and not vote.text:
            vote = Vote(_vote(gone).text, "against", _vote(kept + gone).depth)
        elif _vote(gone).mark:
            vote = Vote(vote.text, "against", vote.depth)
        if vote.text:
            votes.append(vote)
    if len(votes) > PLAN_LINES:
        raise BadInput(f"The plan is past the limit of {PLAN_LINES:,} lines.", "plan")
    if not votes:
        raise BadInput("The plan is empty. Paste its lines, like: [X] Work on the boiler", "plan")
    top = min(vote.depth for vote in [vote for vote in votes if vote.mark] or votes)
    return [replace(vote, depth=max(0, vote.depth - top)) for vote in votes]


def bare(text: str) -> str:
    """Text without its tags, its emphasis and its invisible characters."""
    shown = plain(unicodedata.normalize("NFKC", html.unescape(_COLOUR.sub("", text))))
    shown = "".join(letter for letter in shown if unicodedata.category(letter) != "Cf")
    return _TAG.sub("", _EMPHASIS.sub("", shown))


def _unstruck(line: str, struck: bool) -> tuple[str, str, bool]:
    """What stands of a line, what is struck out, and whether a tag strikes the next line too."""
    kept: list[str] = []
    gone: list[str] = []
    pieces = _STRIKE.split(line)
    # Tildes strike only in pairs, within a line.
    tildes = pieces.count("~~") // 2 * 2
    for place, piece in enumerate(pieces):
        if place % 2 == 0:
            (gone if struck or tildes % 2 else kept).append(piece)
        elif piece == "~~":
            tildes = max(0, tildes - 1)
        else:
            struck = "/" not in piece
    return "".join(kept), "".join(gone), struck


def _depth(lead: str) -> int:
    return len(_DASH.findall(lead)) + (len(lead) - len(lead.lstrip())) // 2


def _vote(line: str) -> Vote:
    line = bare(line)
    if len(line) > _LONGEST_LINE:
        line = line[:_LONGEST_LINE] + " … (cut short)"
    found = _VOTE.match(line)
    if found is None:
        item = _LISTED.match(line)
        return Vote(" ".join(item["text"].split()), "", _depth(item["lead"])) if item else Vote("")
    sign = found["box"] or found["mark"]
    mark: Mark = "against" if sign in ("", "-", "☐") else "for"
    depth = _depth(found["lead"])
    text, task = " ".join(found["text"].split()), (found["task"] or "").strip()
    return Vote(text, "ranked" if re.search(r"\d", sign) else mark, depth, task)
