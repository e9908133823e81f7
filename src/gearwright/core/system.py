"""Everything that one system hands upward."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gearwright.core.action import Action, Project, ProjectTurn, SystemCommand
from gearwright.core.names import pick
from gearwright.core.record import CHARACTER, DESIGN, PROJECT, Record
from gearwright.core.rule import Rule
from gearwright.core.rulebook import Game

# The name of any system that comes from a table's own file.
OWN = "own"


@dataclass(frozen=True)
class Example:
    """An example campaign. `play` is given an empty `gearwright.Campaign`."""

    name: str
    play: Callable[[Any], None]


@dataclass(frozen=True)
class System:
    game: Game[Any]
    rules: tuple[type[Rule], ...]
    records: tuple[type[Record], ...]
    example: Example
    actions: tuple[type[Action[Any]], ...] = ()
    commands: tuple[type[SystemCommand], ...] = ()
    project_turn: type[ProjectTurn] | None = None

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def text(self) -> str:
        """The system file that it was compiled from, if any."""
        return ""

    @property
    def from_file(self) -> bool:
        return bool(self.text)

    @property
    def for_players(self) -> "System":
        """The same system, less whatever its own rules hide from players."""
        return self

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(record.kind for record in self.records))

    @property
    def addable(self) -> dict[str, type[Record]]:
        """The kinds of thing that a user can type in. A project is started instead."""
        return {r.kind: r for r in reversed(self.records) if not issubclass(r, Project)}

    @property
    def sheet(self) -> type[Record]:
        return self.addable[CHARACTER]

    @property
    def has_prices(self) -> bool:
        """Whether any rule sets terms of its own."""
        return any(rule.terms is not Rule.terms for rule in self.rules)

    def takes_terms(self, kind: str) -> bool:
        """Whether a thing of that kind can have a cost that would ever be paid."""
        crafted = any(action.crafts is not Action.crafts for action in self.actions)
        return kind in (PROJECT, "action") or (kind == DESIGN and crafted)

    def rule(self, name: str) -> type[Rule]:
        rules = {rule.command: rule for rule in self.rules}
        return rules[pick(name, rules, "rule" if self.from_file else f"{self.name} rule")]

    def command(self, name: str) -> type[SystemCommand]:
        commands = {command.command: command for command in self.commands}
        return commands[
            pick(name, commands, "command" if self.from_file else f"{self.name} command")
        ]

    def action(self, rule: type[Rule]) -> type[Action[Any]]:
        """How a rule is played in a campaign. Without its own action it is only logged."""
        return next((action for action in self.actions if action.rule is rule), Action)
