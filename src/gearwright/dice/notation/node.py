"""Makes the classes of a tree's nodes."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def node_class(cls: type[T]) -> type[T]:
    """A frozen dataclass with slots, made in half the time, which every roll waits for.

    `dataclass` compiles each method of each class anew. These three need no compiling.
    """
    made: Any = dataclass(frozen=True, slots=True, eq=False, repr=False)(cls)
    names = [field.name for field in fields(made)]
    values = attrgetter(*names)
    made.__eq__ = lambda self, other: type(other) is type(self) and values(self) == values(other)
    made.__hash__ = lambda self: hash(values(self))
    made.__repr__ = lambda self: (
        f"{cls.__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"
    )
    return made  # type: ignore[no-any-return]
