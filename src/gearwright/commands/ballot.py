"""The command that writes the next vote."""

from typing import TYPE_CHECKING

from gearwright.commands.call import Call
from gearwright.commands.plans import POSTING
from gearwright.commands.reading import Reading

if TYPE_CHECKING:
    from gearwright.votes.ballot import Ballot


class WriteBallot(Reading["Ballot"]):
    """Write the next vote: each open project and saved action, and what there is to spend.

    It is always what players may know. Each line has its progress, cost, needs and odds, and
    matches when it is ticked and pasted back.
    """

    command = "ballot"
    section = POSTING

    def perform(self, call: Call) -> "Ballot":
        from gearwright.votes.ballot import ballot, open_to_vote

        written: Ballot = call.compute(ballot, *open_to_vote(call.players))
        return written
