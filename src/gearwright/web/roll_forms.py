"""What every form that rolls shares: real dice, a note, and where the result is shown."""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.datastructures import FormData

from gearwright.campaign.reports import Entry
from gearwright.commands.base import Command
from gearwright.commands.shared import Noted, Secret
from gearwright.core.errors import GearwrightError
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.dice.sources import DiceWanted
from gearwright.web.access import Visit
from gearwright.web.forms import Form, whole_number

(NOTE,), (SECRET,) = fields_of(Noted), fields_of(Secret)
_DICE = (
    InputField("dice", "The faces that you rolled, in order, like 5 6 1."),
    InputField("seed", "Or a number that makes the roll repeatable.", "number", least=0),
)


def dice_fields(visit: Visit) -> tuple[InputField, ...]:
    return _DICE if visit.actor.own_dice else ()


def character_field(visit: Visit, name: str, about: str) -> tuple[InputField, ...]:
    """A menu of the characters, for the game master. A player has only their own."""
    names = tuple(visit.view.names("character")) if visit.is_game_master else ()
    return (InputField(name, about, "choice", choices=names),) if names else ()


@dataclass
class Attempt:
    """A posted form, and what came of it: an entry, a fault in the form, or more dice wanted."""

    form: Form
    entry: Entry | None = None
    wanted: DiceWanted | None = None

    def make(
        self, visit: Visit, posted: FormData, command: Callable[[], Command[Entry]]
    ) -> Entry | None:
        """Run the form's command. A form that is sent again gets the entry that it made before."""
        try:
            self.entry = visit.run(command(), posted)
        except DiceWanted as wanted:
            self.wanted = wanted
        except GearwrightError as error:
            self.form.error = error
        return self.entry

    def dice(self, posted: FormData) -> Raw:
        """The `dice` and `seed` of a roll. They are read even if not offered, to be refused."""
        faces = f"{posted.get('dice', '')} {posted.get(':more', '')}".strip()
        self.form.values = {**self.form.values, "dice": faces}
        by_hand = faces or ":by-hand" in posted or ":more" in posted
        seed = whole_number(posted.get("seed"), "seed")
        return {"dice": faces if by_hand else None, "seed": seed}
