"""`Campaign`: a campaign's file, with a method for each command."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, overload

from gearwright.campaign import migrations, transfer
from gearwright.campaign.changes import value_at
from gearwright.campaign.database import Database
from gearwright.campaign.events import SETTINGS
from gearwright.campaign.ledger import Ledger
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.reports import Entry
from gearwright.campaign.requests import Requests
from gearwright.campaign.store import Store
from gearwright.campaign.view import View
from gearwright.campaign.world import stored_system
from gearwright.commands import (
    corrections,
    files,
    gate,
    plans,
    reading,
    rolls,
    settings,
    things,
)
from gearwright.commands.actor import GAME_MASTER, READER, Actor, Role
from gearwright.commands.ballot import WriteBallot
from gearwright.commands.base import Command
from gearwright.commands.call import Call
from gearwright.commands.requests import Approve, Decline, ShowRequests, Withdraw
from gearwright.commands.stock import AddStock, Gain, Salvage, ShowStock, Spend
from gearwright.commands.strategy import PlanProject
from gearwright.commands.system_commands import RunSystemCommand
from gearwright.commands.system_file import UseSystem
from gearwright.core.forecast import Forecast
from gearwright.core.house_rules import HouseRulesSource, house_rules_from
from gearwright.core.record import CHARACTER
from gearwright.systems import load, system_from

if TYPE_CHECKING:
    from gearwright.campaign.verifying import Verification
    from gearwright.lab.project_strategy import ProjectStrategy
    from gearwright.publish.post import Post
    from gearwright.spreadsheets.tables import Imported
    from gearwright.systems import SystemSource
    from gearwright.votes.ballot import Ballot
    from gearwright.votes.plans import Corrections, Plan
    from gearwright.votes.resolving import Resolution

T = TypeVar("T")
FilePath: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = Mapping[str, Any]


class Campaign(View):
    """A campaign as one actor sees it, by default the game master. Close it, or use `with`.

    A method's `options` are the other fields of its command, and the inputs of its rule.
    """

    def __init__(self, call: Call) -> None:
        super().__init__(call.view.world)
        self.call = call

    @classmethod
    def create(
        cls,
        path: FilePath,
        *,
        system: "SystemSource",
        name: str | None = None,
        house_rules: HouseRulesSource | None = None,
    ) -> Self:
        """Make a new campaign. An existing file is never overwritten.

        `system` is the name of a system or a starter, a system file, or the path of one.
        """
        loaded, house = system_from(system), house_rules_from(house_rules)
        with Database.creating(Path(path)) as database:
            Recorder(Store(database), loaded).begin(name or Path(path).stem, house)
        return cls.open(path)

    @classmethod
    def example(cls, path: FilePath, *, system: str) -> Self:
        """Make a new campaign that holds a system's example game."""
        loaded = load(system)
        with Database.creating(Path(path)) as database:
            recorder = Recorder(Store(database), loaded)
            recorder.begin(loaded.example.name, None)
            loaded.example.play(cls(Call(recorder, GAME_MASTER)))
        return cls.open(path)

    @classmethod
    def open(cls, path: FilePath) -> Self:
        store = Store(Database.open(Path(path)))
        try:
            migrations.upgrade(store.database)
            settings = store.document("master", SETTINGS)
            name, text = (value_at(settings, ["values", n]) for n in ("system", "system_file"))
            if not isinstance(name, str):
                raise store.database.failure("is damaged. Use a backup of it")
            return cls(Call(Recorder(store, stored_system(store, name, text)), GAME_MASTER))
        except BaseException:
            store.database.close()
            raise

    @classmethod
    def import_(cls, path: FilePath, export: str | bytes | IO[bytes]) -> Self:
        """Make a new campaign from the text of an export, or a binary file that holds one."""
        transfer.import_into(Path(path), export)
        return cls.open(path)

    @property
    def path(self) -> Path:
        return self._store.database.path

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def players(self) -> Self:
        """The campaign as players know it. It only reads."""
        return type(self)(replace(self.call, actor=READER))

    def seat(self, character: str, *, own_dice: bool = False, trusted: bool = False) -> Self:
        """The campaign for the player of one character, who may act for that character alone."""
        self.call.actor.require(Role.GAME_MASTER)
        player = Actor(Role.PLAYER, self.players.thing(character, CHARACTER).id, own_dice, trusted)
        return type(self)(replace(self.call, actor=player))

    def run(self, command: Command[T], request_id: str | None = None) -> T:
        return gate.run(self.call, command, request_id)

    def transaction(self) -> AbstractContextManager[None]:
        """Make several actions one: all of them are kept, or none."""
        return self.call.recorder.transaction()

    def once(self, request: str, act: Callable[[], object]) -> tuple[Entry, ...]:
        """Call `act` unless this request id was seen before. Gives the entries that it logged."""
        return gate.once(self.call, request, act)

    def add_character(self, name: str, stats: Values | None = None, **options: Any) -> Entry:
        return self.add(CHARACTER, name, stats, **options)

    def add(self, kind: str, name: str, stats: Values | None = None, **options: Any) -> Entry:
        return self.run(things.Add.of(options, kind=kind, name=name, stats=stats or {}))

    def roll(self, rule: str, /, **options: Any) -> Entry:
        return self.run(rolls.Play.of(options, rule=rule))

    def odds(self, rule: str, /, **options: Any) -> Forecast:
        return self.run(rolls.Odds.of(options, rule=rule))

    def strategy(self, project: str, /, **options: Any) -> "ProjectStrategy":
        return self.run(PlanProject.of(options, project=project))

    def start(self, rule: str, name: str, /, **options: Any) -> Entry:
        return self.run(rolls.Start.of(options, rule=rule, name=name))

    def work(self, project: str, /, **options: Any) -> Entry:
        return self.run(rolls.Work.of(options, project=project))

    def command(self, command: str, /, **options: Any) -> Entry:
        return self.run(RunSystemCommand.of(options, name=command))

    def turn(self, name: str | None = None, **options: Any) -> Entry:
        return self.run(settings.Turn.of(options, name=name))

    def use_house_rules(self, house_rules: HouseRulesSource | None, **options: Any) -> Entry:
        return self.run(settings.UseHouseRules.of(options, house_rules=house_rules))

    def use_system(self, system: "SystemSource", **options: Any) -> Entry:
        """Play under an edited system file from now on. With `preview`, only say what it does."""
        return self.run(UseSystem.of(options, text=system_from(system).text))

    def set(self, name: str, values: Values, **options: Any) -> Entry:
        return self.run(things.Set.of(options, name=name, values=values))

    def rename(self, name: str, new_name: str, **options: Any) -> Entry:
        return self.run(things.Rename.of(options, name=name, new_name=new_name))

    def hand(self, name: str, to: str, **options: Any) -> Entry:
        return self.run(things.Hand.of(options, name=name, to=to))

    def retire(self, name: str, **options: Any) -> Entry:
        return self.run(things.Retire.of(options, name=name))

    def restore(self, name: str, **options: Any) -> Entry:
        return self.run(things.Restore.of(options, name=name))

    def reveal(self, name: str | None = None, **options: Any) -> Entry:
        return self.run(corrections.Reveal.of(options, name=name))

    def undo(self, event: int | None = None, **options: Any) -> Entry:
        return self.run(corrections.Undo.of(options, event=event))

    def amend(self, event: int | None = None, /, **options: Any) -> Entry:
        return self.run(corrections.Amend.of(options, event=event))

    def choose(self, event: int, choices: list[int]) -> Entry:
        return self.run(corrections.Choose.of(event=event, choices=choices))

    def add_stock(self, name: str, amount: Any = None, **options: Any) -> Entry:
        return self.run(AddStock.of(options, name=name, amount=amount))

    def stock(self, *, turn: int | str | None = None) -> Ledger:
        return self.run(ShowStock.of(turn=turn))

    def spend(self, name: str, amount: Any, **options: Any) -> Entry:
        return self.run(Spend.of(options, name=name, amount=amount))

    def gain(self, name: str, amount: Any, **options: Any) -> Entry:
        return self.run(Gain.of(options, name=name, amount=amount))

    def salvage(self, name: str, *, share: Any, **options: Any) -> Entry:
        return self.run(Salvage.of(options, name=name, share=share))

    def requests(self) -> Requests:
        return self.run(ShowRequests())

    def approve(self, request: int, /, **options: Any) -> Entry:
        return self.run(Approve.of(options, request=request))

    def decline(self, request: int, /, **options: Any) -> Entry:
        return self.run(Decline.of(options, request=request))

    def withdraw(self, request: int, /, **options: Any) -> Entry:
        return self.run(Withdraw.of(options, request=request))

    def save_action(self, rule: str, name: str, /, **options: Any) -> Entry:
        return self.run(plans.SaveAction.of(options, rule=rule, name=name))

    def roll_action(self, name: str, /, **options: Any) -> Entry:
        return self.run(plans.RollAction.of(options, name=name))

    @overload
    def ballot(self, *, format: None = None) -> "Ballot": ...

    @overload
    def ballot(self, *, format: str) -> str: ...

    def ballot(self, *, format: str | None = None) -> "Ballot | str":
        """The next vote as players know it: as text in one of a post's formats, or as data."""
        from gearwright.publish.formats import render

        ballot = self.run(WriteBallot())
        return ballot if format is None else render(ballot, format)

    def plan(self, text: str, corrections: "Corrections | None" = None, **options: Any) -> "Plan":
        return self.run(plans.PreviewPlan.of(options, plan=text, corrections=corrections or {}))

    def resolve(self, plan: "Plan", **options: Any) -> "Resolution":
        return self.run(plans.Resolve.of(options, plan=plan))

    @overload
    def post(self, *, turn: int | str | None = None, format: None = None) -> "Post": ...

    @overload
    def post(self, *, turn: int | str | None = None, format: str) -> str: ...

    def post(self, *, turn: int | str | None = None, format: str | None = None) -> "Post | str":
        """A turn as players know it: as text in "bbcode", "markdown" or "discord", or as data."""
        from gearwright.publish.formats import render

        post = self.run(reading.WritePost.of(turn=turn))
        return post if format is None else render(post, format)

    def publish(self, folder: FilePath) -> Path:
        return self.run(files.Publish(folder=folder))

    def import_table(self, kind: str, source: FilePath | bytes, **options: Any) -> "Imported":
        return self.run(files.ImportTable.of(options, kind=kind, file=source))

    def export_table(self, kind: str, *, as_player: bool = False) -> bytes:
        return (self.players if as_player else self).run(files.ExportTable(kind=kind))

    def export(self) -> str:
        return self.run(files.Export())

    def backup(self, to: FilePath | None = None) -> Path:
        return self.run(files.Backup.of(to=to))

    def verify(self) -> "Verification":
        return self.run(files.Verify())
