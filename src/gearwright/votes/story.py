"""What a post repeats of a plan: its title, and the winning lines that roll nothing."""

from collections.abc import Mapping, Sequence

from gearwright.votes.judging import Judge
from gearwright.votes.matching import Matcher
from gearwright.votes.picks import Reading
from gearwright.votes.tree import Vote

_LONGEST_LINE = 2_000


def told(
    votes: Sequence[Vote], readings: Mapping[Vote, Reading], judge: Judge, matcher: Matcher
) -> tuple[str, tuple[str, ...]]:
    """The title and the story lines, less any under a secret roll.

    Other lines are the voters' own words. To drop one that holds a secret's name would tell them.
    """
    rolled = [vote for vote in votes if readings[vote].sure]
    # Of rivals that were settled line by line, the one with a roll in it has won.
    winning = {one for vote in rolled for one in (vote.root, *vote.root.headings)}
    secret = {vote for vote in rolled if matcher.is_secret(readings[vote].picks[0])}
    titles, story = [], []
    for vote in votes:
        line = (vote, *vote.ancestors)
        if not all(one.stands for one in line) or not secret.isdisjoint(line):
            continue
        if judge.has_rivals(vote) and vote.root not in winning:
            continue
        if judge.is_title(vote):
            titles += [vote.text] if vote.role == "vote" or vote in winning else []
        elif vote.role == "vote" and not (readings[vote].picks or judge.is_no_story(vote)):
            # A line that names a roll, and was corrected to story, takes its sub-votes with it.
            above = [one for one in line[:0:-1] if readings[one].sure]
            if not any(judge.names_roll(one) and one not in above for one in line[1:]):
                parts = (*(readings[one].picks[0].name for one in above), vote.written)
                story.append(": ".join(parts)[:_LONGEST_LINE])
    return " · ".join(dict.fromkeys(titles))[:_LONGEST_LINE], tuple(story)
