"""Commands that change the whole campaign: its turn, and its house rules."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from gearwright.campaign.known_rules import rule_changes, shown_by
from gearwright.campaign.reports import Entry
from gearwright.campaign.stock import renew
from gearwright.campaign.world import document, stored_house_rules
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.shared import HouseRulesGiven, Noted
from gearwright.core.draft import Draft
from gearwright.core.marks import Mark, about
from gearwright.core.record import PROJECT, Thing
from gearwright.core.result import Result, Step
from gearwright.core.rulebook import Rulebook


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
        renew(draft, call.recorder.players.draft(), number)
        result = Result("New turn", f"Turn {number} begins.")
        return call.log(draft, "turn", result, subject=name, note=self.note)


class UseHouseRules(Noted, Command[Entry]):
    """Play under these house rules from now on or, with none, under the published rules."""

    command = "house-rules use"
    route = "/house-rules"
    examples = ({"house_rules": {"rulings": {"leftover": "carried"}}},)

    house_rules: HouseRulesGiven

    def perform(self, call: Call) -> Entry:
        world, game = call.recorder.world, call.system.game
        draft, book = call.draft(), game.rulebook(house_rules=self.house_rules)
        before, draft.book = draft.book, book
        draft.update(world.settings, house_rules=stored_house_rules(self.house_rules))
        for text in rule_changes(book, before):
            draft.tell(text, secret=True)
        shown = shown_by(call.recorder.players.select("kind = ?", PROJECT))
        known_before = game.known_house_rules(before.house_rules, shown)
        projects = world.select("kind = ? AND finished = 0 ORDER BY born, id", PROJECT)
        followed = [(project, _followed(project, draft, before)) for project in projects]
        for project, own in followed:
            # A total that players know stays known to them when it moves.
            if not project.secret and project.id in own.changed:
                known = document(own.changed[project.id], "players")
                shown |= shown_by([call.recorder.players.thing(project.id, known)])
        known_book = game.rulebook(house_rules=game.known_house_rules(self.house_rules, shown))
        told = list(rule_changes(known_book, game.rulebook(house_rules=known_before)))
        for text in told:
            draft.tell("", secret=True, instead=text)
        apart = [p for p, own in followed if p.secret and _changes_openly(call, own)]
        for project, own in followed:
            if project not in apart:
                _join(draft, project, before, own)
        result = Result("House rules", "They count from now on. Earlier results stand.")
        # Even a bare entry would tell players that a hidden tier was changed.
        unseen = not (told or _changes_openly(call, draft)) and book.tables != before.tables
        entry = call.log(draft, "rules", result, known=None if unseen else result, note=self.note)
        for project in apart:
            own = call.draft()
            project.record.follow_rules(own.use(project), own, before)
            call.log(own, "set", Result("New total"), subject=project.name)
        return entry

    def repeated(self, entries: Sequence[Entry]) -> Entry:
        return entries[0]


def _followed(project: Thing[Any], draft: Draft, before: Rulebook[Any]) -> Draft:
    """What new rules would do to one project, in a draft of its own."""
    own = replace(draft, used={}, changed={}, created=[], effects=[])
    project.record.follow_rules(project, own, before)
    return own


def _changes_openly(call: Call, draft: Draft) -> bool:
    """Whether it changes a value that is not hidden."""
    return any(
        document(thing, "players") != document(call.recorder.world.get(thing.id), "players")
        for thing in draft.changed.values()
    )


def _join(draft: Draft, project: Thing[Any], before: Rulebook[Any], own: Draft) -> None:
    """Make a project's change part of the event, so that an undo takes both back."""
    if project.secret:
        draft.changed |= own.changed
        draft.effects += [Step(effect.text, secret=True) for effect in own.effects]
        return
    # The log is searched by what an event used, which would tell whose hidden total moved.
    project.record.follow_rules(project, replace(draft, used={}), before)
