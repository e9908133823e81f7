"""The base class of rules without dice."""

from typing import cast

from gearwright.core.result import Result
from gearwright.engine.typed import GivesResult, T_co, TypedRule


class Calculation(TypedRule):
    def calculate(self) -> Result:
        """The rule itself. It returns an `OwnResult`."""
        raise NotImplementedError

    def result(self: GivesResult[T_co]) -> T_co:
        """Work it out."""
        assert isinstance(self, Calculation)
        self.require()
        return cast(T_co, self.calculate())
