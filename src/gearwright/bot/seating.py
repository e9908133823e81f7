"""`/table`: claiming a channel for a campaign, and seating its members."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from gearwright.bot.messages import Message, Reply, said
from gearwright.bot.visit import Asker, Visit, Workshop
from gearwright.commands.actor import Role
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Inputs
from gearwright.core.marks import Names, about
from gearwright.core.record import CHARACTER
from gearwright.hosting.channels import Channel, Channels, Seat
from gearwright.publish.markdown import escaped

GROUP = "table"
SUMMARY = "For the game master: this channel's campaign, and who plays whom."
MEMBER = "member"
_SEATS_A_MESSAGE = 5


class Claim(Inputs):
    """Play a campaign in this channel, with you as its game master."""

    code: Annotated[str, about("From the terminal, or from the campaign's Discord page.")]


class ChannelCommand(Inputs):
    # Whether the channel is told.
    announced: ClassVar[bool] = False

    def make(self, visit: Visit, channels: Channels) -> tuple[Message, ...]:
        raise NotImplementedError


class GiveSeat(ChannelCommand):
    """Let a member play a character, or change what their seat allows."""

    announced = True

    member: Annotated[int, about("The player.")]
    character: Annotated[str, about("Their character."), Names(CHARACTER)]
    trusted: Annotated[
        bool | None, about("Let whatever they type go through at once, marked in the log.")
    ] = None
    real_dice: Annotated[bool | None, about("Let them type the faces of their own dice.")] = None

    def make(self, visit: Visit, channels: Channels) -> tuple[Message, ...]:
        if self.member == visit.channel.game_master:
            raise BadInput("You need no seat: name any character in the option `by`.", MEMBER)
        character = visit.view.players.thing(self.character, CHARACTER)
        new = Seat(character=character.id, began=visit.view.origin(character.id))
        with channels.changing(visit.channel) as channel:
            old = channel.seats.get(self.member, new)
            same = (old.character, old.began) == (new.character, new.began)
            seat = channel.seats[self.member] = old if same else new
            seat.trusted = seat.trusted if self.trusted is None else self.trusted
            seat.own_dice = seat.own_dice if self.real_dice is None else self.real_dice
        return (Message(_plays(self.member, character.name, seat)),)


class Unseat(ChannelCommand):
    """Take a member's seat away. They can still look."""

    member: Annotated[int, about("The player.")]

    def make(self, visit: Visit, channels: Channels) -> tuple[Message, ...]:
        with channels.changing(visit.channel) as channel:
            had = channel.seats.pop(self.member, None)
        return (Message(f"<@{self.member}> {'has no seat now' if had else 'had no seat'}."),)


class ListSeats(ChannelCommand):
    """List who plays whom."""

    def make(self, visit: Visit, channels: Channels) -> tuple[Message, ...]:
        seats = visit.channel.seats.items()
        lines = [_plays(member, seat.name_in(visit.view), seat) for member, seat in seats]
        lines = lines or ["Nobody has a seat yet. Give one with /table seat."]
        starts = range(0, len(lines), _SEATS_A_MESSAGE)
        return tuple(Message("\n".join(lines[n : n + _SEATS_A_MESSAGE])) for n in starts)


class Follow(ChannelCommand):
    """Choose whether what happens on the web or the command line is posted here too."""

    on: Annotated[bool, about("True to post it, False to post only what is done here.")]

    def make(self, visit: Visit, channels: Channels) -> tuple[Message, ...]:
        with channels.changing(visit.channel) as channel:
            channel.follows = self.on
        return said(_following(channel))


class Release(ChannelCommand):
    """Stop playing in this channel, and drop its seats. The campaign is untouched."""

    def make(self, visit: Visit, channels: Channels) -> tuple[Message, ...]:
        channels.release(visit.channel)
        return said("This channel has no campaign now.")


SUBCOMMANDS: dict[str, type[Claim | ChannelCommand]] = {
    f"{GROUP} claim": Claim,
    f"{GROUP} seat": GiveSeat,
    f"{GROUP} unseat": Unseat,
    f"{GROUP} seats": ListSeats,
    f"{GROUP} follow": Follow,
    f"{GROUP} release": Release,
}


def answer(workshop: Workshop, asker: Asker, name: str, given: Mapping[str, Any]) -> Reply:
    subcommand = SUBCOMMANDS[name](**given)
    if isinstance(subcommand, Claim):
        return _claimed(
            workshop.channels.claim(
                subcommand.code, asker.channel, asker.channel_name, asker.member
            )
        )
    with workshop.visited(asker) as visit:
        visit.view.call.actor.require(Role.GAME_MASTER)
        found = subcommand.make(visit, workshop.channels)
    return Reply(public=found) if subcommand.announced else Reply(found)


def _claimed(channel: Channel) -> Reply:
    with channel.open() as campaign:
        name = escaped(campaign.players.name)
    return Reply(
        said("Now give each player a seat with /table seat.", _following(channel)),
        (Message(f"**{name}** is played here, with <@{channel.game_master}> as game master."),),
    )


def _following(channel: Channel) -> str:
    if channel.follows:
        return (
            "What happens on the web or the command line is posted here too, as players may know "
            "it. /table follow turns that off."
        )
    return "Only what is done in this channel is posted here."


def _plays(member: int, character: str, seat: Seat) -> str:
    allowed = ", trusted" * seat.trusted + ", with real dice" * seat.own_dice
    return f"<@{member}> plays **{escaped(character)}**{allowed}."
