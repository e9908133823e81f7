"""Reading a post, as a forum, a vote counter or a chat gives it, into a tree of votes."""

import re
from collections.abc import Callable, Sequence

from gearwright.core.errors import BadInput
from gearwright.votes.figures import TITLE, TO_SPEND
from gearwright.votes.markup import PLAN_LEVELS, VOTERS, Shown, shown_lines
from gearwright.votes.tallies import read_tally
from gearwright.votes.tree import Mark, Vote
from gearwright.votes.vocabulary import calls_off, hedges, only_denies, only_sorts

PLAN_CHARACTERS = 100_000
PLAN_LINES = 1_000
# A line without a box that has more words than this is a sentence.
_HEADING_WORDS = 4
# A sentence that ends in one of these and a colon only presents the vote.
_PRESENTING = ("this", "vote", "plan", "mine", "with", "goes", "so")
# Any more, or a longer one than a name may be, are read as part of the text.
_MOST_TASKS = 5

_DASHES = "‐‑‒–—―−-"
_LEAD = re.compile(rf"[\s>*•◦▪·◈#\"“'{_DASHES}]*(?:\d{{1,3}}[.)]\s+)?")
_STEP = re.compile(rf"[•◦▪·{_DASHES}]|◦|\*(?=\s)")
_BOX = r"(?:\[ ?(?P<marker>#?\d{1,6} ?%?|\+\d{1,6}/[-−]\d{1,6}|[^\[\]]?) ?\]|(?P<box>[☒☑✅☐✓✔]))"
_TASK = re.compile(r" ?\[([^\[\]]{0,100})\]")
_VOTE = re.compile(rf"(?P<before>(?:\[[^\[\]]{{2,100}}\] ?){{0,{_MOST_TASKS}}}?){_BOX}")
_TICKS = frozenset("xх×✓✔✗✘☒☑✅+")


def read_votes(text: str, undecorate: Callable[[Vote], None] | None = None) -> list[Vote]:
    """Every line that says something, in order, each linked to those above and below it.

    `undecorate` takes the figures out of a vote.
    """
    if len(text) > PLAN_CHARACTERS:
        raise BadInput(f"The plan is past the limit of {PLAN_CHARACTERS:,} characters.", "plan")
    votes = _votes(shown_lines(text))
    if not votes:
        raise BadInput("The plan is empty. Paste its lines, like: [X] Work on the boiler", "plan")
    boxed = [vote for vote in votes if vote.mark]
    top = min(vote.depth for vote in boxed or votes)
    for vote in votes:
        vote.role = "prose" if boxed and not vote.mark else "vote"
        vote.depth -= top
    read_tally(votes)
    for vote in votes:
        if vote.role == "prose" and vote.text.startswith((TITLE, TO_SPEND)):
            vote.role = "tally"
        elif vote.role == "vote" and undecorate:
            undecorate(vote)
    _link_parents(votes)
    _link_headings([vote for vote in votes if vote.role in ("vote", "prose")])
    for vote in votes:
        vote.depth = max(0, vote.depth)
    return votes


def _votes(lines: Sequence[Shown]) -> list[Vote]:
    votes: list[Vote] = []
    cut_off, gap = None, False
    for line in lines:
        vote, gone = _vote(line.text), _vote(line.struck)
        if gone.text and not vote.words:
            vote = _vote(line.whole)
            vote.struck = True
        elif gone.mark and not vote.mark:
            vote.mark, vote.depth = "ranked", _vote(line.whole).depth
            vote.unclear = "Its box is struck out, but not all of its text."
        gap = gap or line.after_gap or not vote.text
        if not vote.text:
            continue
        if not vote.struck:
            if cut_off and line.starts_struck and not vote.marker:
                cut_off.unclear = "A strike-out joins it to the end of a later line."
            cut_off = vote if line.ends_struck else None
        kinds = [kind for kind, _ in line.asides]
        vote.aside = VOTERS if VOTERS in kinds else kinds[0] if kinds else ""
        vote.number, vote.depth = len(votes) + 1, vote.depth + line.indent
        vote.unclear, vote.bold = vote.unclear or line.unclear, line.bold
        vote.linked = vote.text.removeprefix("Plan: ") == " ".join(line.linked.split())
        vote.after_gap, gap = gap, False
        votes.append(vote)
        if len(votes) > PLAN_LINES:
            raise BadInput(f"The plan is past the limit of {PLAN_LINES:,} lines.", "plan")
    return votes


def _vote(line: str) -> Vote:
    lead = found[0] if (found := _LEAD.match(line)) else ""
    depth = len(_STEP.findall(lead)) + lead.count("◦") + (len(lead) - len(lead.lstrip())) // 2
    text = " ".join(line[len(lead) :].split())
    if not (box := _VOTE.match(text)):
        return Vote(text, depth=depth)
    marker = (box["box"] or box["marker"]).strip()
    mark: Mark = "against" if marker in ("", "☐", "_", *_DASHES) else "ranked"
    tasks, start = _TASK.findall(box["before"]), box.end()
    while (
        len(tasks) < _MOST_TASKS and (task := _TASK.match(text, start)) and task.end() < len(text)
    ):
        tasks.append(task[1])
        start = task.end()
    return Vote(
        # A box with a task and no text still heads its sub-votes.
        text[start:].strip() or (tasks.pop() if tasks else ""),
        mark="for" if marker.lower() in _TICKS else mark,
        marker=marker,
        depth=depth,
        tasks=tuple(task.strip() for task in tasks if task.strip()),
    )


def _link_parents(votes: Sequence[Vote]) -> None:
    above: list[Vote] = []
    shallowest_aside = None
    for vote in (vote for vote in votes if vote.role == "vote"):
        if vote.aside:
            shallowest_aside = min(
                vote.depth, vote.depth if shallowest_aside is None else shallowest_aside
            )
            continue
        while above and above[-1].depth >= vote.depth:
            above.pop()
        if len(above) > PLAN_LEVELS:
            raise BadInput(
                f"Line {vote.number} is past the limit of {PLAN_LEVELS} levels of sub-votes.",
                "plan",
            )
        if above:
            vote.parent = above[-1]
            vote.parent.children.append(vote)
        elif shallowest_aside is not None and shallowest_aside < vote.depth:
            vote.unclear = vote.unclear or "It may be under a vote that is quoted or in a spoiler."
        above.append(vote)


def _link_headings(lines: Sequence[Vote]) -> None:
    """A heading holds until the next one. Headings in a row all hold."""
    headings: tuple[Vote, ...] = ()
    used = False
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        if line.aside:
            continue
        if line.role == "vote":
            # A sub-vote heads only what is beside it.
            beside = tuple(h for h in headings if not h.parent or h.depth <= line.depth)
            headings, used = beside, used and beside == headings
        if after and line.stands and not line.children and _heads(line, after):
            kept = headings[:-1] if used else headings
            # Of a very long row, one that is not plain is enough to doubt the votes under it.
            kept = kept if len(kept) < PLAN_LEVELS else _doubtful(kept)
            line.headings, headings, used = kept, (*kept, line), False
        elif line.role == "vote":
            line.headings, used = headings, True


def _doubtful(headings: Sequence[Vote]) -> tuple[Vote, ...]:
    return tuple(heading for heading in headings if not only_sorts(heading.words))[:1]


def _heads(line: Vote, after: Vote) -> bool:
    points = line.text.endswith(":") or line.words[-1:] in (("these",), ("following",), ("below",))
    if line.is_name and line.mark:
        return False
    if line.role == "vote":
        denies = calls_off(line.words) if line.mark else only_denies(line.words)
        return points or (denies and not line.tasks)
    if after.aside:
        return False
    if len(line.words) > _HEADING_WORDS:
        return points and (hedges(line.words) or line.words[-1] not in _PRESENTING)
    if line.text.endswith((".", "!", "?", "~")):
        return points and hedges(line.words)
    if after.role == "vote" or after.text.endswith(":") or after.bold:
        set_apart = points or line.bold or after.depth > line.depth
        # Text copied from a page has lost its bold type.
        set_apart = set_apart or (len(line.words) <= 2 and not after.after_gap)
        return set_apart or line.is_title or hedges(line.words) or only_sorts(line.words)
    return hedges(line.words) and (points or line.bold)
