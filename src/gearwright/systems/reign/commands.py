"""The commands that declare a design routine and describe a device."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from gearwright.core.action import SystemCommand
from gearwright.core.draft import Draft
from gearwright.core.errors import NotAllowed
from gearwright.core.marks import Authority, Names, about
from gearwright.core.names import Name
from gearwright.core.result import Result
from gearwright.core.wording import listed
from gearwright.systems.reign.days import Purpose
from gearwright.systems.reign.sheet import Sheet, learn
from gearwright.systems.reign.things import Device, SavedDesign


class Routine(SystemCommand):
    """Declare a design routine, so that wide sets speed it up.

    With a character it is routine for them; without one, for everyone who has made it.
    """

    command: ClassVar[str] = "routine"
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = ({"by": "Zov", "design": "Lock"},)

    design: Annotated[
        Name, about("A saved design that the character has made before."), Names(SavedDesign.kind)
    ]

    def perform(self, draft: Draft) -> Result:
        design = draft.find(SavedDesign, self.design, "design")
        makers = (who for who in draft.every(Sheet) if who.record.familiarity(design) != "first")
        people = [draft.actor(Sheet)] if draft.by else list(makers)
        if not people:
            raise NotAllowed(
                f"Nobody has made {design.name} yet. Say for whom it is routine, with `by`.",
                "by",
            )
        for who in people:
            learn(draft, who, design, "routine")
        names = listed(who.name for who in people)
        return Result("Routine", f"{design.name} is now routine for {names}.")


class Describe(SystemCommand):
    """Say what a device does, in no more words than its height."""

    command: ClassVar[str] = "describe"
    for_players: ClassVar[bool] = True
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = (
        {"device": "Lock", "description": "Opens only to its own key"},
    )

    device: Annotated[
        Name,
        about("The finished clockwork that the words are for."),
        Names(Device.kind),
        Authority.CHOICE,
    ]
    description: Annotated[Purpose, Authority.CHOICE]

    def perform(self, draft: Draft) -> Result:
        device = draft.find(Device, self.device, "device")
        if device.record.description:
            draft.require_game_master(f"What {device.name} does is settled.", "device")
        draft.update(device, description=self.description)
        return Result(device.name, self.description or "It has no description now.")
