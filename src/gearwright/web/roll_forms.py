"""What every form that rolls shares: real dice, a note, and running its command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from starlette.datastructures import FormData, ImmutableMultiDict

from gearwright.commands.authority import Proposable, needs_of
from gearwright.commands.base import Command
from gearwright.commands.shared import Noted, Secret, WithDice
from gearwright.core.errors import Busy, GearwrightError
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.dice.sources import DiceWanted
from gearwright.web.access import Visit
from gearwright.web.forms import Form

T = TypeVar("T")

(NOTE, SECRET_NOTE), (SECRET,) = fields_of(Noted), fields_of(Secret)
_DICE, SEED = (field for field in fields_of(WithDice) if not field.for_programs)
FACES = replace(_DICE, own_label="Faces")
DICE = (FACES, SEED)


def dice_fields(visit: Visit) -> tuple[InputField, ...]:
    return DICE if visit.actor.own_dice else ()


def character_field(visit: Visit, name: str, about: str) -> tuple[InputField, ...]:
    """A menu of the characters, for the game master. A player has only their own."""
    names = tuple(visit.view.names("character")) if visit.is_game_master else ()
    return (InputField(name, about, "choice", choices=names),) if names else ()


def waits_for(visit: Visit, command: Callable[[], Proposable]) -> str:
    """Who would have to answer, if a player sent this command."""
    if not visit.is_game_master:
        with suppress(GearwrightError):
            if not (made := command()).only_asks(visit.view.call):
                return needs_of(visit.view.call, made).waits_for(trusted=visit.actor.trusted)
    return ""


def attempt(
    visit: Visit, form: Form, posted: FormData, command: Callable[[], Command[T]]
) -> T | None:
    """Run a form's command. A refusal, or a call for more dice, is left in the form."""
    with kept_in(form):
        return visit.run(command(), posted)
    return None


@contextmanager
def kept_in(form: Form) -> Iterator[None]:
    """Show a refusal, or a call for more dice, in the form, which keeps its values."""
    try:
        yield
    except Busy:
        raise
    except DiceWanted as wanted:
        form.wanted = wanted
    except GearwrightError as refusal:
        form.error = refusal


def dice_in(form: Form, posted: ImmutableMultiDict[str, Any]) -> Raw:
    """The `dice` and `seed` of a roll. They are read even if not offered, to be refused."""
    faces = f"{posted.get('dice', '')} {posted.get(':more', '')}".strip()
    form.values = {**form.values, "dice": faces}
    by_hand = faces or ":by-hand" in posted or ":more" in posted
    return {"dice": faces if by_hand else None, "seed": posted.get("seed") or None}
