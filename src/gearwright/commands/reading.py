"""Commands that look at a campaign. Each answers from the view that its actor may see."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar

from gearwright.campaign.reports import Card, Log, Status
from gearwright.commands.actor import Role
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.plans import POSTING
from gearwright.commands.shared import Kind, ThingName, Within
from gearwright.core.marks import ANY_KIND, Flag, Mark, Names, about
from gearwright.core.record import PROJECT

if TYPE_CHECKING:
    from gearwright.lab.advising import ProjectAdvice
    from gearwright.lab.handout import Handout
    from gearwright.publish.post import Post

T = TypeVar("T")
_About = Annotated[str | None, about("Only events about this thing."), Names(ANY_KIND)]


class Reading(Command[T]):
    role = Role.READER
    writes = False
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = ({},)


class ShowStatus(Reading[Status]):
    """List the characters, the projects and what has been made."""

    command = "status"
    route = "/"

    everything: Annotated[bool, about("Include older and retired things."), Flag("--all")] = False

    def perform(self, call: Call) -> Status:
        return call.view.status(everything=self.everything)


class Show(Within, Reading[Card]):
    """Show a character or a thing, or a project with its forecast from here on."""

    command = "show"
    examples = ({"name": "Greta"}, {"name": "Boiler", "within": 5})

    name: ThingName
    kind: Kind = None

    def perform(self, call: Call) -> Card:
        return call.view.show(self.name, kind=self.kind, within=self.within)


class Advise(Within, Reading["ProjectAdvice"]):
    """Show what each change open to the player would buy for a project, best first."""

    command = "advice"
    examples = ({"project": "Boiler"},)

    project: Annotated[
        str, about("The project that is asked about, by its name."), Names(PROJECT), Mark.POSITIONAL
    ]

    def perform(self, call: Call) -> "ProjectAdvice":
        from gearwright.lab.advising import advise_project

        card = call.view.show(self.project, kind=PROJECT, within=self.within)
        advice: ProjectAdvice = call.compute(advise_project, card)
        return advice


class ShowLog(Reading[Log]):
    """Show what has happened, oldest first."""

    command = "log"
    examples = ({}, {"about": "Boiler", "last": 5})

    last: Annotated[int | None, about("How many events.")] = None
    before: Annotated[int | None, about("Only events before this one.")] = None
    turn: Annotated[int | None, about("Only events of this turn.")] = None
    search: Annotated[str | None, about("Only events with these words.")] = None
    kind: Kind = None
    about: _About = None

    def perform(self, call: Call) -> Log:
        return call.view.log(**dict(self))


class ShowRules(Reading["Handout"]):
    """Show the rules in force as a handout, with the changes marked."""

    command = "rules"
    section = "House rules"

    def perform(self, call: Call) -> "Handout":
        from gearwright.lab.handout import handout

        return handout(call.view.system.game, call.view.rulebook)


class WritePost(Reading["Post"]):
    """Write this turn's results and the sheets, ready to paste.

    It is always what players may know. An earlier turn is posted with the sheets as they stood at
    its end.
    """

    command = "post"
    section = POSTING
    examples = ({}, {"turn": "1"})

    turn: Annotated[str | None, about("An earlier turn's number or name."), Mark.POSITIONAL] = None

    def perform(self, call: Call) -> "Post":
        from gearwright.publish.gathering import turn_post

        return turn_post(call.players, self.turn)
