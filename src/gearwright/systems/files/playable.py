"""A system file as a whole system, with a sheet, actions and projects."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from gearwright.core.errors import BadInput
from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Frozen, Inputs
from gearwright.core.rulebook import NO_RULINGS, Game, Rulebook
from gearwright.core.system import OWN, System
from gearwright.engine.project import WorkProject
from gearwright.systems.files.actions import action_of, turn_of
from gearwright.systems.files.compiling import compiled
from gearwright.systems.files.sheet import Sheet
from gearwright.systems.files.starters.examples import example_of
from gearwright.systems.files.system import SystemFile

_NO_TABLES: Rulebook[Any] = Rulebook(NO_RULINGS, Inputs())


class _FileGame(Game[Any]):
    def rulebook(
        self, rulings: Frozen[str, str] = NO_RULINGS, house_rules: HouseRules | None = None
    ) -> Rulebook[Any]:
        if rulings or (house_rules and (house_rules.rulings or house_rules.tables)):
            reason = "A system file has no rulings or house rules. Change the file itself."
            raise BadInput(reason, "rulings" if rulings else "house_rules")
        return _NO_TABLES


@dataclass(frozen=True, kw_only=True)
class FileSystem(System):
    file: SystemFile

    @property
    def text(self) -> str:
        return self.file.text

    @property
    def for_players(self) -> System:
        hides = any(rule.reveal for rule in self.file.contents.rules)
        return playable(self.file, self.name, secrets=False) if hides else self


@lru_cache(maxsize=64)
def playable(file: SystemFile, name: str = OWN, *, secrets: bool = True) -> FileSystem:
    """`name` is a starter's, if it is one. Without `secrets` it shows nothing that is hidden."""
    rules = tuple(
        compiled(rule.definition, file, secrets=False)
        if rule.definition.hidden and not secrets
        else rule
        for rule in file.rules.values()
    )
    return FileSystem(
        game=_FileGame(name, file.name, "", Inputs, (), file.handout(secrets=secrets)),
        rules=rules,
        records=(Sheet, WorkProject),
        example=example_of(name, file),
        actions=tuple(map(action_of, rules)),
        project_turn=turn_of(file.contents.rules),
        file=file,
    )
