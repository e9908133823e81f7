"""The bodies of requests about a rule outside any campaign."""

from pydantic import ConfigDict

from gearwright.commands.shared import OtherRules, Values, WithDice, Within
from gearwright.core.fields import declared, fields_of
from gearwright.core.inputs import Inputs, Raw, refuse_repeats
from gearwright.core.rule import Rule


class Body(Inputs):
    # FastAPI reads a body's schema when it makes the route.
    model_config = ConfigDict(defer_build=False)


class _OfRule(OtherRules):
    inputs: Values

    def arguments(self, rule: type[Rule]) -> Raw:
        """The keyword arguments of the rule's class."""
        refuse_repeats(rule.field_named(n) or n if "." not in n else n for n in self.inputs)
        return declared(self.inputs, fields_of(rule)) | self.other_rules


class Rolling(_OfRule, WithDice, Body):
    pass


class Forecasting(_OfRule, Within, Body):
    pass
