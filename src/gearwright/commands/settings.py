"""Commands that change the whole campaign: its turn, and its house rules."""

from typing import Annotated

from gearwright.campaign.reports import Entry
from gearwright.campaign.world import stored_house_rules
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.shared import HouseRulesGiven, Noted
from gearwright.core.marks import Mark, about
from gearwright.core.result import Result

_MOST_CHANGES_TOLD = 12


class Turn(Noted, Command[Entry]):
    """Start the next turn, with a name if you like."""

    command = "turn"
    verb = "Begin the next turn"
    examples = ({}, {"name": "Spring 2512"})

    name: Annotated[
        str | None, about("Such as Spring 2512. Without one it is only numbered."), Mark.POSITIONAL
    ] = None

    def perform(self, call: Call) -> Entry:
        draft = call.draft()
        number = draft.turn + 1
        name = draft.claim("turn", self.name or f"Turn {number}")
        draft.update(call.recorder.world.settings, turn=number, turn_name=name)
        result = Result("New turn", f"Turn {number} begins.")
        return call.log(draft, "turn", result, subject=name, note=self.note)


class UseHouseRules(Noted, Command[Entry]):
    """Play under these house rules from now on or, with none, under the published rules."""

    command = "house-rules use"
    route = "/house-rules"
    examples = ({"house_rules": {"rulings": {"leftover": "carried"}}},)

    house_rules: HouseRulesGiven

    def perform(self, call: Call) -> Entry:
        from gearwright.lab.handout import table_changes

        draft, book = call.draft(), call.system.game.rulebook(house_rules=self.house_rules)
        draft.update(call.recorder.world.settings, house_rules=stored_house_rules(self.house_rules))
        for name, reading in book.rulings.items():
            if reading != draft.book.rulings[name]:
                draft.tell(f"The ruling {name} is now {reading}.")
        changes = table_changes(book, draft.book)
        for change in changes[:_MOST_CHANGES_TOLD]:
            draft.tell(change)
        if more := len(changes[_MOST_CHANGES_TOLD:]):
            draft.tell(f"And {more:,} more: see the rules in force.")
        result = Result("House rules", "They count from now on. Earlier results stand.")
        return call.log(draft, "rules", result, note=self.note)
