"""Commands that work out the best way to finish. Each answers from the view of its actor."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from gearwright.commands.actor import Role
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.reading import Reading
from gearwright.commands.rolls import OfRule
from gearwright.commands.shared import OtherRules, Within
from gearwright.core.choices import ABOUT_BOOSTS, ABOUT_INVESTS, MOST_CHOICES
from gearwright.core.lists import Separated, split_long_entries
from gearwright.core.marks import Mark, Names, about
from gearwright.core.record import PROJECT

if TYPE_CHECKING:
    from gearwright.lab.project_strategy import ProjectStrategy
    from gearwright.lab.strategies import Strategy

_Choices = Annotated[tuple[str, ...], Field(max_length=MOST_CHOICES), Separated(split_long_entries)]


class WithChoices(Within):
    invests: Annotated[_Choices, about(ABOUT_INVESTS)] = ()
    boosts: Annotated[_Choices, about(ABOUT_BOOSTS)] = ()


class PlanProject(WithChoices, Reading["ProjectStrategy"]):
    """Work out the best way to finish a project: what to do now, and when to spend what."""

    command = "strategy"
    examples = ({"project": "Boiler"}, {"project": "Boiler", "boosts": ["Luck: pool=+2, 1 use"]})

    project: Annotated[str, about("The project."), Names(PROJECT), Mark.POSITIONAL]

    def perform(self, call: Call) -> "ProjectStrategy":
        from gearwright.campaign.choices import open_project
        from gearwright.lab.project_strategy import project_strategy

        project = open_project(call.view, self.project, self.within, self.invests, self.boosts)
        found: ProjectStrategy = call.compute(project_strategy, project)
        return found


class PlanRule(WithChoices, OtherRules, OfRule, Command["Strategy"]):
    """Work out the best way through work that has not begun, with the numbers from a sheet."""

    command = "rule strategy"
    route = "/rules/{rule}/strategy"
    role = Role.READER
    writes = False
    examples = (
        {
            "rule": "invention",
            "by": "Greta",
            "inputs": {"using": "mind", "tier": 2, "difficulty": 2},
            "invests": ["Study: pool=+1, takes 4"],
        },
    )

    def perform(self, call: Call) -> "Strategy":
        from gearwright.lab.strategies import strategy

        by, typed = call.whose(self.by), self.typed(call) | self.other_rules
        found: Strategy = call.compute(
            strategy,
            call.view.rule(self.rule, by=by, **typed),
            invests=self.invests,
            boosts=self.boosts,
            within=self.within,
            purse=call.view.purse(self.rule, by=by, **typed),
        )
        return found
