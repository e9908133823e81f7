"""Puts a form's fields in the order of its layout, with the rest folded away."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gearwright.core.fields import InputField
from gearwright.core.form_layout import Ask, Fold, FormLayout, asks_in
from gearwright.core.marks import Authority
from gearwright.web.forms import Form
from gearwright.web.offers import is_term
from gearwright.web.roll_forms import DICE


@dataclass(frozen=True)
class Group:
    """Folded fields. With `unless`, they are open while that field is empty."""

    title: str
    fields: tuple[InputField, ...]
    unless: str = ""
    is_open: bool = False


@dataclass(frozen=True)
class Arranged:
    """`first` stands above the buttons, as runs of fields and the groups between them."""

    first: tuple[list[InputField] | Group, ...]
    folds: tuple[Group, ...]
    # The fields in sight that a player may fill in, but only the game master can approve.
    to_approve: frozenset[str]


def arranged(
    form: Form,
    layout: FormLayout,
    *,
    before: Sequence[str] = (),
    after: Sequence[str] = (),
    asking: Iterable[InputField] = (),
) -> Arranged:
    """`asking` are a player's inputs. Those of them that need the game master are folded away."""
    skipped = [field.name for field in DICE]
    left = {f.name: f for f in form.fields if not (f.name in skipped or form.offers_nothing(f))}
    theirs = {one.name for one in asking if one.authority is Authority.GAME_MASTER}
    asks = layout.asks
    in_sight = {
        name
        for name in theirs & left.keys()
        if left[name].is_deadline or asks.get(name, Ask(name)).for_players
    }

    def taken(items: Iterable[Ask | str]) -> tuple[InputField, ...]:
        return tuple(left.pop(ask.name) for ask in asks_in(items) if ask.name in left)

    first: list[list[InputField] | Group] = []
    # One that holds nothing but the game master's inputs is of little use to a player.
    folds = [fold for fold in layout.folds if {a.name for a in asks_in([fold])} - theirs]
    for item in (*before, *layout.first, *after):
        names = {ask.name for ask in asks_in([item])} & left.keys()
        if names <= theirs - in_sight:
            folds = [item, *folds] if isinstance(item, Fold) else folds
        elif isinstance(item, Fold) and (not item.unless or _can_be_spared(form, item)):
            fields = taken(item.fields)
            is_open = bool(item.unless and not form.text(item.unless)) or form.touched(fields)
            first.append(Group(item.title, fields, item.unless, is_open))
        elif first and isinstance(first[-1], list):
            first[-1] += taken(item.fields if isinstance(item, Fold) else [item])
        else:
            first.append([*taken(item.fields if isinstance(item, Fold) else [item])])
    groups = [(fold.title, taken(fold.fields)) for fold in folds]
    if terms := [name for name, field in left.items() if is_term(field)]:
        groups.append(("Costs and needs", taken([*terms, "show_payment"])))
    groups.append(("Ask the game master for more" if theirs else "More options", taken([*left])))
    shown = (Group(title, fields, "", form.touched(fields)) for title, fields in groups if fields)
    return Arranged(tuple(first), tuple(shown), frozenset(in_sight))


def _can_be_spared(form: Form, fold: Fold) -> bool:
    """Whether there is something to choose, such as a design, that gives what the fold asks."""
    return fold.unless in form and form.offer(form[fold.unless]) is not None
