"""A rule without dice."""

from gearwright.core.result import Result
from gearwright.core.rule import Rule


class Calculation(Rule):
    def calculate(self) -> Result:
        raise NotImplementedError

    def result(self) -> Result:
        """Work it out."""
        self.require()
        return self.calculate()
