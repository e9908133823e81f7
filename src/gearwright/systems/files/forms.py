"""The form of a system file's rule: its own inputs first, and what a sheet gives folded away."""

from collections.abc import Iterable

from gearwright.core.form_layout import START, WITHIN, Ask, Fold, FormLayout
from gearwright.core.rule import Rule
from gearwright.systems.files.definition import Entry
from gearwright.systems.files.entries import FIELD, allowed, under_way
from gearwright.systems.files.rule import FileRule


def layouts(rules: Iterable[type[Rule]]) -> tuple[FormLayout, ...]:
    """Long work comes first."""
    own = [rule for rule in rules if issubclass(rule, FileRule)]
    return tuple(map(_layout, sorted(own, key=lambda rule: not rule.definition.target)))


def _layout(rule: type[FileRule]) -> FormLayout:
    definition = rule.definition
    own = [_asked(entry, own=True) for entry in definition.inputs.values()]
    on_sheet = [
        _asked(one) for name, one in definition.entries.items() if name not in definition.inputs
    ]
    so_far = [f"{FIELD}.{entry.name}" for entry in under_way(definition).values()]
    return FormLayout(
        rule,
        (START, WITHIN, *own),
        (
            Fold("Other than on the sheet", tuple(on_sheet)),
            Fold("Work already done", tuple(so_far)),
        ),
    )


def _asked(entry: Entry, *, own: bool = False) -> Ask:
    usual = str(entry.default) if own and entry.default is not None else ""
    # A file need not say what an entry is, and its range is help in any case.
    help = entry.about if entry.choices else f"{entry.about} Give {allowed(entry)}.".strip()
    return Ask(f"{FIELD}.{entry.name}", help=help, placeholder=usual, for_players=own)
