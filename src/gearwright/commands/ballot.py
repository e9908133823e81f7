"""The command that writes the next vote."""

from typing import TYPE_CHECKING, Annotated

from gearwright.commands.call import Call
from gearwright.commands.plans import POSTING
from gearwright.commands.reading import Reading
from gearwright.core.marks import about

if TYPE_CHECKING:
    from gearwright.votes.ballot import Ballot


class WriteBallot(Reading["Ballot"]):
    """Write the next vote: each open project and saved action, and what there is to spend.

    It is always what players may know. Each line has its progress, cost, needs and odds, and
    matches when it is ticked and pasted back.
    """

    command = "ballot"
    section = POSTING

    strategy: Annotated[bool, about("Give the best move of each project that has choices.")] = True

    def perform(self, call: Call) -> "Ballot":
        from gearwright.votes.ballot import ballot, open_to_vote, with_choices

        name, cards, stock = open_to_vote(call.players)
        projects = with_choices(call.players, cards) if self.strategy else []
        written: Ballot = call.compute(ballot, name, cards, stock, projects)
        return written
