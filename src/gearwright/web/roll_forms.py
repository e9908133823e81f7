"""What every form that rolls shares: real dice, a note, and where the result is shown."""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.datastructures import FormData

from gearwright.campaign.reports import Card, Entry
from gearwright.core.errors import GearwrightError
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.dice.sources import DiceWanted
from gearwright.web.access import Visit
from gearwright.web.forms import Form, whole_number
from gearwright.web.refusals import Stale

NOTE = InputField("note", "A remark for the log.")
SECRET = InputField("secret", "Keep it from players until you reveal it.", "switch")
_DICE = (
    InputField("dice", "The faces that you rolled, in order, like 5 6 1."),
    InputField("seed", "Or a number that makes the roll repeatable.", "number", least=0),
)


def dice_fields(visit: Visit) -> tuple[InputField, ...]:
    return _DICE if visit.own_dice else ()


def character_field(visit: Visit, name: str, about: str) -> tuple[InputField, ...]:
    """A menu of the characters, for the game master. A player has only their own."""
    names = tuple(visit.view.names("character")) if visit.is_game_master else ()
    return (InputField(name, about, "choice", choices=names),) if names else ()


def check_fresh(card: Card, version: object) -> None:
    if version is not None and str(version) != str(card.version):
        raise Stale(
            f"{card.name} has changed since this page was drawn, so nothing was done. "
            "Look it over, and send it again if you still mean to."
        )


@dataclass
class Attempt:
    """A posted form, and what came of it: an entry, a fault in the form, or more dice wanted."""

    form: Form
    entry: Entry | None = None
    wanted: DiceWanted | None = None

    def make(self, visit: Visit, posted: FormData, act: Callable[[], Entry]) -> Entry | None:
        """Act once. A form that is sent again gets the entry that it made the first time."""
        made: list[Entry] = []
        try:
            logged = visit.once(posted, lambda: made.append(act()))
        except DiceWanted as wanted:
            self.wanted = wanted
        except GearwrightError as error:
            self.form.error = error
        else:
            self.entry = (made or logged)[-1]
        return self.entry

    def dice(self, posted: FormData) -> Raw:
        """The `dice` and `seed` of a roll. They are read even if not offered, to be refused."""
        faces = f"{posted.get('dice', '')} {posted.get(':more', '')}".strip()
        self.form.values = {**self.form.values, "dice": faces}
        by_hand = faces or ":by-hand" in posted or ":more" in posted
        seed = whole_number(posted.get("seed"), "seed")
        return {"dice": faces if by_hand else None, "seed": seed}
