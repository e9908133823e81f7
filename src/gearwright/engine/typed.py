"""How a rule declares its own keys, so that a type checker knows `result.boons`."""

from typing import Annotated, Protocol, TypeVar, get_args

from gearwright.core.result import Result
from gearwright.core.rule import Rule

T_co = TypeVar("T_co", covariant=True)
# Marks a key that players may see in a campaign.
Public = Annotated[T_co, "public"]


class TypedRule(Rule):
    class OwnResult(Result):
        """A rule replaces this with a class that annotates each of its figures."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "OwnResult" in vars(cls):
            marks = {k: get_args(kind) for k, kind in cls.OwnResult.__annotations__.items()}
            cls.public_figures = frozenset(k for k in marks if "public" in marks[k])


class GivesResult(Protocol[T_co]):
    @property
    def OwnResult(self) -> type[T_co]: ...  # noqa: N802


class GivesForecast(Protocol[T_co]):
    @property
    def OwnForecast(self) -> type[T_co]: ...  # noqa: N802
