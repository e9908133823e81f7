"""An input class as a flat list of fields, from which flags, forms and references are made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from annotated_types import Ge, Le
from pydantic.fields import FieldInfo

from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import CLASSES_REMEMBERED, Inputs, Raw, singular
from gearwright.core.marks import Authority, Flag, GameMasterHelp, Helps, Listed, Mark, Names, OneOf
from gearwright.core.names import key, unknown
from gearwright.core.wording import spoken

T = TypeVar("T")
FieldKind = Literal["number", "switch", "choice", "text", "table"]
# The field under which a system file's own names stand, so that none can clash with an option.
ENTRIES = "inputs"
_INITIALS = ("ac", "bab", "dc", "hp")


@dataclass(frozen=True)
class InputField:
    """One value to fill in. `name` is its key in a raw mapping, dotted if it is nested."""

    name: str
    help: str = ""
    kind: FieldKind = "text"
    required: bool = False
    default: Any = None
    repeatable: bool = False
    positional: bool = False
    least: int | None = None
    most: int | None = None
    helps: Helps | None = None
    choices: tuple[str, ...] = ()
    listed: Listed | None = None
    names: str | None = None
    # Offered in the library and the API alone.
    for_programs: bool = False
    own_flag: str = ""
    authority: Authority = Authority.GAME_MASTER
    # The end of `help`, which players are not shown.
    game_master_help: str = ""
    own_label: str = ""
    is_deadline: bool = False

    @property
    def players_help(self) -> str:
        return self.help.removesuffix(self.game_master_help).strip()

    @property
    def is_entry(self) -> bool:
        """Whether a system file named it. It is then typed as NAME=VALUE, and has no flag."""
        return self.name.startswith(f"{ENTRIES}.")

    @property
    def short_name(self) -> str:
        return self.name.removeprefix(f"{ENTRIES}.")

    @property
    def flag(self) -> str:
        one = singular(self.name) if self.repeatable or self.kind == "table" else self.name
        return self.own_flag or "--" + one.replace("_", "-")

    @property
    def label(self) -> str:
        words = spoken(self.short_name.replace(".", " ")).split()
        words = [word.upper() if word.lower() in _INITIALS else word for word in words]
        return self.own_label or " ".join(words)


def entry_label(name: str) -> str:
    """An entry of a sheet or a project as a person would call it: "Boon 1", "Roll cost, Gold"."""
    table, _, inner = name.partition(".")
    parts = [InputField(table).label, *filter(None, inner.split("."))]
    return (" " if inner.isdecimal() else ", ").join(parts)


@lru_cache(maxsize=CLASSES_REMEMBERED)
def fields_of(model: type[Inputs]) -> tuple[InputField, ...]:
    return tuple(_fields(model, "", required=True))


def distinct(*groups: Iterable[InputField]) -> tuple[InputField, ...]:
    """The fields of several input classes. Where two share a name, the first is kept."""
    found: dict[str, InputField] = {}
    for field in (field for group in groups for field in group):
        found.setdefault(field.name, field)
    return tuple(found.values())


def declared(inputs: Mapping[str, Any], fields: Sequence[InputField]) -> Raw:
    """Inputs under their fields' dotted names.

    Any other key is refused: it could name a file, or a value that only a sheet may give.
    """
    spellings = {key(singular(field.name)): field for field in fields if field.repeatable}
    spellings |= {key(field.short_name): field for field in fields}
    spellings |= {key(field.name): field for field in fields}
    flat: Raw = {}
    strange = []
    for name, value in flattened(inputs, fields):
        table, _, entry = name.partition(".")
        if field := spellings.get(key(name)):
            one = key(name) != key(field.name) and not isinstance(value, list | tuple)
            one = one and field.repeatable
            flat[field.name] = [value] if one else value
        elif (field := spellings.get(key(table))) and field.kind == "table":
            flat[field.name] = {**flat.get(field.name, {}), entry: value}
        else:
            strange.append(name)
    if strange:
        names = sorted(field.short_name for field in fields)
        raise BadInput(
            Problem(unknown(InputField(n).short_name, names, "input"), n) for n in strange[:20]
        )
    return flat


def flattened(
    inputs: Mapping[str, Any], fields: Sequence[InputField], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    """Inputs with the nested ones under dotted names, as their fields have them."""
    for name, value in inputs.items():
        path = f"{prefix}{name}"
        if isinstance(value, Mapping) and any(f.name.startswith(f"{key(path)}.") for f in fields):
            yield from flattened(value, fields, f"{path}.")
        elif value is not None:
            yield path, value


def _fields(model: type[Inputs], prefix: str, *, required: bool) -> Iterator[InputField]:
    for name, field in model.model_fields.items():
        kind, marks, repeatable = _unwrapped(field.annotation)
        marks += field.metadata
        if Mark.INTERNAL in marks:
            continue
        authority = _first(marks, Authority)
        needed = required and field.is_required()
        if isinstance(kind, type) and issubclass(kind, Inputs) and not repeatable:
            for inner in _fields(kind, f"{prefix}{name}.", required=needed):
                yield replace(inner, authority=authority or inner.authority)
            continue
        one_of, least, most = _first(marks, OneOf), _first(marks, Ge), _first(marks, Le)
        names, flag = _first(marks, Names), _first(marks, Flag)
        more = getattr(_first(marks, GameMasterHelp), "text", "")
        yield InputField(
            name=prefix + name,
            help=f"{field.description or ''} {more}".strip(),
            kind="choice" if one_of else _kind(kind),
            required=needed,
            default=None if field.is_required() else field.get_default(call_default_factory=True),
            repeatable=repeatable,
            positional=Mark.POSITIONAL in marks,
            least=getattr(least, "ge", None),
            most=getattr(most, "le", None),
            helps=_first(marks, Helps),
            choices=one_of.words if one_of else (),
            listed=_first(marks, Listed),
            names=names.kind if names else None,
            for_programs=Mark.FOR_PROGRAMS in marks,
            authority=authority or Authority.GAME_MASTER,
            own_flag=flag.text if flag else "",
            game_master_help=more,
            is_deadline=Mark.DEADLINE in marks,
        )


def _unwrapped(annotation: Any) -> tuple[Any, list[Any], bool]:
    """The type inside `Annotated`, `| None` and `tuple[...]`, its marks, and whether it repeats."""
    origin, inside = get_origin(annotation), get_args(annotation)
    if origin not in (Annotated, Union, UnionType, tuple):
        return annotation, [], False
    kind, marks, repeatable = _unwrapped(inside[0])
    for mark in inside[1:] if origin is Annotated else ():
        marks += mark.metadata if isinstance(mark, FieldInfo) else [mark]
    return kind, marks, repeatable or origin is tuple


def _kind(annotation: Any) -> FieldKind:
    if get_origin(annotation) in (dict, Mapping):
        return "table"
    return "switch" if annotation is bool else "number" if annotation in (int, float) else "text"


def _first(marks: list[Any], kind: type[T]) -> T | None:
    return next((mark for mark in marks if isinstance(mark, kind)), None)
