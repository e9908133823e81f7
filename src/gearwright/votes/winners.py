"""Which of a tally's rival options won. What its counts cannot settle is left as a question."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias

from gearwright.core.errors import BadInput
from gearwright.core.wording import counted, listed
from gearwright.votes.tree import Candidate, Vote
from gearwright.votes.vocabulary import Words

# The top-level lines that are counted, or chosen, together.
Option: TypeAlias = list[Vote]


def decide(votes: Sequence[Vote], top: int | None, winners: Collection[int]) -> list[str]:
    """Mark each line as won, lost or tied, and say in words what won.

    Each task takes its first `top` options. `winners` are lines that the game master says won.
    """
    tasks: dict[Words, dict[object, Option]] = defaultdict(dict)
    for vote in votes:
        if vote.stands and not vote.parent and _may_compete(vote):
            tasks[vote.task].setdefault(vote.candidate or vote, []).append(vote)
    contests = [list(options.values()) for options in tasks.values()]
    if top is not None and not any(map(_is_counted, contests)):
        raise BadInput("This is not a tally with counts, so leave out `top`.", "top")
    rivals = {v.number for options in contests if options[1:] for one in options for v in one}
    if strange := sorted(set(winners) - rivals):
        raise BadInput(f"Line {strange[0]} is not one of several rival options.", "winners")
    said: list[str] = []
    for options in contests:
        chosen = [one for one in options if any(vote.number in winners for vote in one)]
        if _is_counted(options):
            said += _by_count(options, top or 1, chosen)
        elif options[1:]:
            said += _by_choice(options, chosen)
    return said


def _by_choice(options: Sequence[Option], chosen: Sequence[Option]) -> Iterator[str]:
    for option in options:
        if chosen:
            _mark(option, won=option in chosen, why="Another was chosen.")
        else:
            option[0].rival = True
    if chosen:
        yield f"Chosen: {listed(option[0].text for option in chosen)}."


def _may_compete(vote: Vote) -> bool:
    ranked = vote.mark == "ranked" and not vote.unclear
    title = vote.is_title and not vote.is_name
    return vote.role == "vote" and bool(vote.candidate or title or ranked)


def _count(option: Option) -> int:
    return (option[0].candidate or Candidate()).count or 0


def _is_counted(options: Sequence[Option]) -> bool:
    """Whether plain counts decide it. Under a rank or a score, the count is only of voters."""
    for vote in (vote for option in options for vote in option):
        own = vote.candidate
        if own is None or own.count is None or vote.unclear:
            return False
        if (own.standing and not own.standing.isdecimal()) or (
            vote.mark == "ranked" and vote.marker != str(own.count)
        ):
            return False
    # Bare numbers that rise may only number the options.
    counts = [_count(option) for option in options]
    bare = any(option[0].candidate and option[0].candidate.bare for option in options)
    return not bare or counts == sorted(counts, reverse=True)


def _by_count(options: Sequence[Option], top: int, chosen: Sequence[Option]) -> Iterator[str]:
    ranked = sorted(options, key=lambda option: (option not in chosen, -_count(option)))
    places = max(top, len(chosen))
    won = [option for option in ranked[:places] if _count(option) or option in chosen]
    if not won:
        return
    least, others = _count(won[-1]), ranked[len(won) :]
    tied = []
    if won[-1] not in chosen and others and _count(others[0]) == least:
        tied = [one for one in ranked if _count(one) == least and one not in chosen]
    for option in ranked:
        if option in tied:
            option[0].rival = True
            for vote in option:
                vote.tied = f"It is in a tie at {counted(least, 'vote')}, so say which won."
        else:
            _mark(option, won=option in won, why=f"It lost, with {_votes(option)}.")
    first = ranked[0][0]
    task = f" in {name}" if (name := first.tasks[0] if first.tasks else first.section) else ""
    for word, group in (("Won", [one for one in won if one not in tied]), ("Tied", tied)):
        if group and (options[1:] or task):
            yield f"{word}{task}: {listed(f'{one[0].text} ({_votes(one)})' for one in group)}."


def _votes(option: Option) -> str:
    return counted(_count(option), "vote")


def _mark(option: Option, *, won: bool, why: str) -> None:
    for vote in option:
        vote.won = won
        if won and vote.mark == "ranked":
            vote.mark = "for"
        for line in () if won else (vote, *vote.descendants):
            line.lost = why
