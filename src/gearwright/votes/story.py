"""What a post repeats of a plan: its title, and the winning lines in which players see no roll."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gearwright.votes.judging import Judge
from gearwright.votes.picks import Reading
from gearwright.votes.tree import Vote

_LONGEST_LINE = 2_000


class Story(NamedTuple):
    title: str
    lines: tuple[str, ...]


def told(
    votes: Sequence[Vote],
    readings: Mapping[Vote, Reading],
    judge: Judge,
    known: Judge,
    *,
    secret: Collection[Vote],
    withheld: Collection[Vote],
) -> Story:
    """The story as it would be in a campaign with no secrets, less the lines that are `withheld`.

    The lines are the voters' own words, so a gap among them would point to a secret. `known` judges
    by what players know, and the lines in `secret` are rolled unseen.
    """
    rolled = [vote for vote in votes if readings[vote].sure]
    # Of rivals that were settled line by line, the one with a roll in it has won.
    winning = {one for vote in rolled for one in (vote.root, *vote.root.headings)}
    seen = {vote: Reading() if vote in secret else readings[vote] for vote in votes}
    titles, story = [], []
    for vote in votes:
        line = (vote, *vote.ancestors)
        if not all(one.stands for one in line) or vote in withheld:
            continue
        if judge.has_rivals(vote) and vote.root not in winning:
            continue
        if known.is_title(vote):
            titles += [vote.text] if vote.role == "vote" or vote in winning else []
        elif vote.role == "vote" and not (seen[vote].picks or known.is_no_story(vote)):
            # A line that names a roll, and was corrected to story, takes its sub-votes with it.
            above = [one for one in line[:0:-1] if seen[one].sure]
            if not any(known.names_roll(one) and one not in above for one in line[1:]):
                parts = (*(seen[one].picks[0].name for one in above), vote.written)
                story.append(": ".join(parts)[:_LONGEST_LINE])
    return Story(" · ".join(dict.fromkeys(titles))[:_LONGEST_LINE], tuple(story))
