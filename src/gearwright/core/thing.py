"""A named thing in a campaign, and the part of its record that a draft needs."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

from gearwright.core.inputs import Inputs
from gearwright.core.terms import NO_TERMS, Terms

PROJECT = "project"
DESIGN = "design"


class Values(Inputs):
    # What users call it. Names are unique within a kind.
    kind: ClassVar[str]

    def replace(self, **values: Any) -> Self:
        return type(self)(**{**dict(self), **values})


RecordT = TypeVar("RecordT", bound=Values, covariant=True)


@dataclass(frozen=True)
class Thing(Generic[RecordT]):
    """A record with its name and owner. The id is the campaign's own and is never shown."""

    id: str
    name: str
    record: RecordT
    owner: str | None = None
    secret: bool = False
    retired: bool = False
    # What a project, design or saved action costs, needs and yields.
    terms: Terms = field(default_factory=lambda: NO_TERMS)
