"""From a checked definition to a rule class."""

import copyreg
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, PlainSerializer, PlainValidator

from gearwright.engine import NEVER, UNFINISHED
from gearwright.systems.files.definition import DONE, OUT_OF_TURNS, Definition, Entry, identifier
from gearwright.systems.files.entries import FIELD, declared, under_way
from gearwright.systems.files.long_work import FileWork
from gearwright.systems.files.rule import FileRoll, FileRule

if TYPE_CHECKING:
    ModelClass = type
else:
    ModelClass = type(BaseModel)

_PUBLIC = frozenset({"progress", "counters", "turns", "overflow", "revealed", "cost", "roll_cost"})


class RuleClass(ModelClass):
    """The class of compiled rules' classes. No module holds them, so they pickle as their file."""


def _pickled(kind: Any) -> tuple[Any, ...]:
    return kind.source.rule_class, (kind.command,)


copyreg.pickle(RuleClass, _pickled)


class Units(str):
    """A unit's plural. The wording of times gets the singular by taking off an "s"."""

    one: str

    def removesuffix(self, suffix: str, /) -> str:
        return self.one if suffix == "s" else super().removesuffix(suffix)


def compiled(rule: Definition, source: object, *, secrets: bool = True) -> type[FileRule]:
    """Without `secrets`, no form or help shows the inputs that `reveal` hides."""
    entries = {**rule.entries, **under_way(rule)}
    shown = {name: one for name, one in entries.items() if secrets or name not in rule.hidden}
    usual = {one.name: _usual(one) for name, one in shown.items() if name in rule.entries}
    # `FileRule` validates the mapping before Pydantic sees it.
    marks = PlainValidator(lambda inputs: inputs), PlainSerializer(lambda inputs: dict(inputs))
    namespace: dict[str, Any] = {
        "__module__": __name__,
        "__doc__": rule.about or _summary(rule),
        "__annotations__": {FIELD: Annotated[declared(shown, rule), *marks]},
        "command": rule.name,
        "examples": ({FIELD: usual},),
        "source": source,
        "definition": rule,
        "entries": entries,
        "public_figures": _PUBLIC if rule.reveal else _PUBLIC | {"target"},
    }
    # Files usually list the best outcome first, and the engine wants the worst.
    last = list(reversed(rule.qualities if rule.target else rule.outcomes))
    won = [identifier(one.name) for one in last if one.success]
    lost = [identifier(one.name) for one in last if not one.success]
    if rule.target:
        won = won or [DONE]
        lost = [NEVER, UNFINISHED, *rule.endings, *[OUT_OF_TURNS] * bool(rule.limit)]
        namespace["unit"] = Units(rule.units)
        namespace["unit"].one = rule.unit
    namespace |= {"outcomes": tuple(dict.fromkeys(lost + won)), "successes": frozenset(won)}
    base = FileWork if rule.target else FileRoll
    kind: Any = RuleClass(base.__name__, (base,), namespace)
    assert issubclass(kind, FileRule)
    return kind  # type: ignore[no-any-return]


def _usual(entry: Entry) -> int | str | None:
    if entry.default is not None:
        return entry.default
    return next(iter(entry.choices.entries)) if entry.choices else entry.most


def _summary(rule: Definition) -> str:
    return f"Long work, one {rule.unit} at a time." if rule.target else "A single roll."
