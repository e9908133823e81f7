"""The base of everything that a user fills in."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, ClassVar, NoReturn, TypeAlias, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from gearwright.core.errors import BadInput, Problem
from gearwright.core.names import key
from gearwright.core.problems import problems
from gearwright.core.wording import quoted

Raw: TypeAlias = dict[str, Any]
K = TypeVar("K")
V = TypeVar("V")
# Each fault may search a table for a near miss, so thousands of them would take minutes.
_MOST_FAULTS = 50
# Each edit of a system file makes new classes, so what is cached by class needs a bound.
CLASSES_REMEMBERED = 512


class Frozen(dict[K, V]):
    """A mapping that can be hashed, because it cannot change."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("This mapping cannot be changed.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


class Inputs(BaseModel):
    """Frozen and validated. Keys may be spelled as flags are: `First.Flat-AC`, `assistant`."""

    model_config: ClassVar[ConfigDict] = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )

    def __init__(self, /, **raw: Any) -> None:
        self._validate(self.respelled(raw))
        if faults := list(islice(self.faults(), _MOST_FAULTS)):
            raise BadInput(faults)

    def _validate(self, inputs: Raw) -> None:
        try:
            BaseModel.__init__(self, **inputs)
        except ValidationError as error:
            raise BadInput(problems(error, type(self))) from None

    @classmethod
    def check_fields(cls, raw: Mapping[str, Any]) -> None:
        """Refuse what is wrong with each field by itself."""
        cls.__new__(cls)._validate(cls.respelled(raw))

    def faults(self) -> Iterable[str | Problem]:
        """What is wrong with the fields taken together."""
        return ()

    @classmethod
    def field_named(cls, name: str) -> str | None:
        """The field that a key, or the part of it before a dot, stands for."""
        return _spellings(cls).get(key(name.partition(".")[0]))

    @classmethod
    def respelled(cls, raw: Mapping[str, Any]) -> Raw:
        """The same inputs under their fields' own names, with dotted keys nested."""
        if raw.keys() <= cls.__pydantic_fields__.keys():
            return dict(raw)
        spelled: Raw = {}
        for name, value in raw.items():
            field, inner = cls.field_named(name), name.partition(".")[2]
            if field is None:
                spelled[name] = value
            elif inner:
                spelled = merged(spelled, {field: {inner.replace("-", "_"): value}})
            elif key(name) != key(field) and not isinstance(value, list | tuple):
                spelled[field] = [value]
            else:
                spelled = merged(spelled, {field: value})
        return spelled


def refuse_repeats(names: Iterable[str]) -> None:
    """Refuse a name that is given twice, in any spelling: one of its values would be lost."""
    seen = set()
    for name in names:
        if key(name) in seen:
            raise BadInput(f"{quoted(name)} is given twice. Keep one of them.", name)
        seen.add(key(name))


def singular(field: str) -> str:
    """The flag of a repeatable input: `assistants` is given as `--assistant`."""
    return field.removesuffix("ies") + "y" if field.endswith("ies") else field.removesuffix("s")


@lru_cache(maxsize=CLASSES_REMEMBERED)
def _spellings(model: type[Inputs]) -> dict[str, str]:
    fields = model.model_fields
    repeatable = [n for n, field in fields.items() if get_origin(field.annotation) is tuple]
    return {key(singular(name)): name for name in repeatable} | {key(n): n for n in fields}


def merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> Raw:
    """`above` laid over `below`, table by table. Keys match as names do."""
    result = dict(below)
    spelled = {key(str(name)): name for name in below}
    for given, value in above.items():
        name = spelled.get(key(str(given)), given)
        under = result.get(name)
        if isinstance(under, BaseModel):
            under = {field: getattr(under, field) for field in under.model_fields_set}
        both_tables = isinstance(under, Mapping) and isinstance(value, Mapping)
        result[name] = merged(under, value) if both_tables and under else value
    return result
