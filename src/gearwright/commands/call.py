"""What a command is given when it runs: the campaign, and who asks."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gearwright.campaign.events import Event, EventKind
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.reports import Entry
from gearwright.campaign.view import View
from gearwright.commands.actor import Actor, Role
from gearwright.core.draft import Draft
from gearwright.core.errors import NotAllowed
from gearwright.core.names import key
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.core.system import System


@dataclass(frozen=True)
class Call:
    recorder: Recorder
    actor: Actor
    # Calls a pure function that may take long. A server does that in another process.
    compute: Callable[..., Any] = operator.call
    # For a player's command that goes through: what the log marks as theirs, the request that it
    # was kept as, and whether the game master approved that.
    given: Mapping[str, str] = field(default_factory=dict)
    request: Thing[Any] | None = None
    approved: bool = False

    @property
    def system(self) -> System:
        return self.recorder.system

    @property
    def is_game_master(self) -> bool:
        return self.actor.role is Role.GAME_MASTER

    @property
    def view(self) -> View:
        """The campaign as the actor may know it."""
        return View(self.recorder.world) if self.is_game_master else self.players

    @property
    def players(self) -> View:
        return View(self.recorder.players)

    @property
    def character(self) -> Thing[Any] | None:
        """A player's own character, as players know it."""
        if self.actor.character is None:
            return None
        character = self.recorder.players.get(self.actor.character)
        if character is None or character.retired:
            raise NotAllowed("The character is no longer in play. Ask the game master.")
        return character

    def whose(self, by: str | None) -> str | None:
        """The character that a question is about: the one named, or else a player's own."""
        return own.name if by is None and (own := self.character) else by

    def draft(self, by: str | None = None, *, secret: bool = False) -> Draft:
        """A draft over the real campaign. A player's can find no secret thing in it."""
        draft = replace(self.recorder.world.draft(), secret=secret)
        draft.sees_secrets, draft.approved = self.is_game_master, self.approved
        draft.given = dict(self.given)
        if self.request:
            draft.use(self.request)
        if own := self.character:
            if by is not None and key(by) != key(own.name):
                raise NotAllowed(f"You may act only for {own.name}.", "by")
            draft.by = draft.get(self.system.sheet, own.id)
        elif by is not None:
            draft.by = draft.find(self.system.sheet, by, "by")
        return draft

    def players_draft(self) -> Draft:
        """A draft over the players' view, for a player's own character. It is never logged."""
        return replace(self.recorder.players.draft(), by=self.character)

    def log(self, draft: Draft, kind: EventKind, result: Result, **more: Any) -> Entry:
        """Log a draft. Players read the same `result`, unless `known` is given for them."""
        return self.entry(self.recorder.log(draft, kind, result, more.pop("known", result), **more))

    def entry(self, event: Event) -> Entry:
        return self.view.entry_of(event)
