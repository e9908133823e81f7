"""A vote counter's output: its own lines, its voters, and which votes each count is for."""

import re
from collections.abc import Sequence

from gearwright.votes.markup import VOTERS
from gearwright.votes.tree import Candidate, Vote

_COUNT = re.compile(
    r"(?:no\. of |number of )?votes?:? ?(\d{1,9})"
    r"|(\d{1,9})(?: votes?| (?:people have|person has) voted)?",
    re.IGNORECASE,
)
_STANDING = re.compile(r"(?:support|score|ranking): ([-+#%/\d]+)(?: \(.*\))?", re.IGNORECASE)
_TASK = re.compile(r"task: (.{1,100}).*", re.IGNORECASE)
_HEADER = re.compile(r"vote tally\b|nettally \d|(?:adhoc|scheduled) vote count\b", re.IGNORECASE)
# NetTally writes this in invisible letters.
_SIGNATURE = re.compile(r"nettally \d", re.IGNORECASE)
_TOTAL = re.compile(r"(?:total (?:no\. of )?vote(?:r?s)|voters):? \d+", re.IGNORECASE)
_BUTTON = re.compile(r"(?:spoiler: )?(?:voters|tally results):?", re.IGNORECASE)
_MAYBE_A_VOTER = "It may be a voter's name."
_NO_TASK = "【none】"


def read_tally(votes: Sequence[Vote]) -> None:
    """Tell a tally's own lines and its voters from its votes, and give the votes their counts."""
    for vote in votes:
        if vote.aside == VOTERS or vote.marker == "◈":
            vote.role = "voter"
        elif vote.aside and not vote.mark and _SIGNATURE.match(vote.text):
            vote.role = "tally"
    lines = [vote for vote in votes if not (vote.aside or vote.struck) and vote.role != "voter"]
    for vote in lines:
        whole = (_COUNT, _STANDING, _TOTAL, _BUTTON, _TASK)
        own = _HEADER.match(vote.text) or any(form.fullmatch(vote.text) for form in whole)
        if own and not vote.mark:
            vote.role = "tally"
    headed = any(vote.role == "tally" and _HEADER.match(vote.text) for vote in lines)
    for place, vote in enumerate(lines):
        if (count := _count(vote)) is not None and not vote.text.isdecimal():
            _mark_voters(lines, place + 1, count, headed=headed)
    _count_candidates([vote for vote in lines if vote.role in ("vote", "tally")], headed=headed)


def _count(vote: Vote) -> int | None:
    found = _COUNT.fullmatch(vote.text) if vote.role == "tally" else None
    return int(found[1] or found[2]) if found else None


def _counted(lines: Sequence[Vote], place: int) -> bool:
    return place < len(lines) and _count(lines[place]) is not None


def _mark_linked_voters(lines: Sequence[Vote], start: int, count: int) -> bool:
    """Mark the links that follow a count, and say whether there were any."""
    end = start
    while end < len(lines) and lines[end].linked and lines[end].role != "tally":
        heads = end + 1 < len(lines) and lines[end + 1].depth > lines[end].depth
        if heads or _counted(lines, end + 1) or (lines[end].after_gap and end - start >= count):
            break
        lines[end].role = "voter"
        end += 1
    return end > start


def _mark_voters(lines: Sequence[Vote], start: int, count: int, *, headed: bool) -> None:
    """Voters follow a count: as links, or as just that many lines with no count of their own."""
    if start < len(lines) and lines[start].role == "tally" and _BUTTON.fullmatch(lines[start].text):
        start += 1
    if _mark_linked_voters(lines, start, count):
        return
    end = start
    while end < len(lines) and lines[end].role != "tally" and not lines[end].after_gap:
        end += 1
    names = [line for line in lines[start:end] if line.depth <= 0 and not line.tasks]
    if len(names) == end - start == count and not _counted(lines, end):
        for name in names:
            name.role = "voter"
            name.unclear = "" if headed or count > 1 else _MAYBE_A_VOTER
    elif any(line.tasks for line in lines[start:end]):
        for name in names:
            name.unclear = name.unclear or _MAYBE_A_VOTER


def _count_candidates(lines: Sequence[Vote], *, headed: bool) -> None:
    # NetTally puts a count after its votes, and a forum's own counter may put it before them.
    first = next((v for v in lines if v.role == "vote" or _count(v) is not None), None)
    leading = first is not None and first.role == "tally"
    tallied = headed or any(_count(vote) is not None for vote in lines)
    candidate, section, filled = Candidate(), "", False
    for vote in lines:
        if vote.role == "vote":
            if vote.mark == "ranked" and not vote.depth and filled:
                candidate = Candidate()
            if headed and not vote.depth and vote.marker.isdecimal():
                candidate.count = int(vote.marker)
            vote.section, vote.candidate, filled = section, candidate if tallied else None, True
            continue
        count, standing = _count(vote), _STANDING.fullmatch(vote.text)
        task = _TASK.fullmatch(vote.text)
        if count is not None and filled and not leading:
            candidate.count, candidate.bare = count, vote.text.isdecimal()
            candidate, filled = Candidate(), False
            continue
        if filled and (task or standing or count is not None):
            candidate, filled = Candidate(), False
        if task:
            section = "" if task[1].lower() == _NO_TASK else task[1]
        elif standing:
            candidate.standing = standing[1]
        elif count is not None and leading:
            candidate.count, candidate.bare = count, vote.text.isdecimal()
