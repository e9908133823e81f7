"""What a system sees of a campaign during one action, and the effects that it hands back."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from pydantic import TypeAdapter, ValidationError

from gearwright.core import limits
from gearwright.core.errors import BadInput, GameMasterNeeded, NotAllowed, NotFound
from gearwright.core.names import Name, key, unknown
from gearwright.core.result import Step
from gearwright.core.rule import Rule
from gearwright.core.rulebook import Rulebook
from gearwright.core.thing import PROJECT, Thing, Values
from gearwright.core.wording import quoted

R = TypeVar("R", bound=Values)
RuleT = TypeVar("RuleT", bound=Rule)
_NAME = TypeAdapter(Name, config={"defer_build": True})


class World(Protocol):
    """The things of a campaign, as the game master or as the players know them."""

    def get(self, thing_id: str) -> Thing[Any] | None: ...

    def named(self, kind: str, name: str) -> Thing[Any] | None: ...

    def every(self, kind: str, owner: str | None = None) -> list[Thing[Any]]:
        """Those of a kind that are not retired, oldest first."""

    def recent_projects(self, since: str | None = None) -> list[Thing[Any]]:
        """The projects under way, and any that changed since the thing with that id began.

        It may give more. It is for when reading every finished project would be too slow.
        """
        return [*self.every(PROJECT), *self.retired(PROJECT)]

    def retired(self, kind: str) -> list[Thing[Any]]: ...

    def of_model(self, kind: str, model: str, most: int | None = None) -> list[Thing[Any]]:
        """Those whose value `model` is this name, and are not secret. Retired ones come last."""
        ever = (one for one in (*self.every(kind), *self.retired(kind)) if not one.secret)
        return [one for one in ever if key(one.record.model or "") == key(model)][:most]

    def names(self, kind: str, *, secret: bool) -> list[str]: ...

    def next_id(self) -> int: ...


@dataclass
class Draft:
    """A draft over the world: changes collect in `changed`, and the campaign logs them or not.

    An action that uses or changes a secret thing is secret as a whole, so `used` notes each one.
    """

    world: World
    book: Rulebook[Any]
    turn: int
    # The `System` in force. That class refers to this one, so its type cannot be named here.
    system: Any
    by: Thing[Any] | None = None
    # False when a player acts or looks: then no secret thing can be found or suggested.
    sees_secrets: bool = True
    # True when the game master asked for this action to be secret.
    secret: bool = False
    # True when the game master approved what a player sent.
    approved: bool = False
    # What a player typed beyond their own choices, and those of them that others may not read.
    given: dict[str, str] = field(default_factory=dict)
    given_secretly: frozenset[str] = frozenset()
    # True when an earlier roll is played again, in the world as it was before that roll.
    amending: bool = False
    used: dict[str, Thing[Any]] = field(default_factory=dict)
    changed: dict[str, Thing[Any]] = field(default_factory=dict)
    created: list[str] = field(default_factory=list)
    effects: list[Step] = field(default_factory=list)

    @property
    def is_secret(self) -> bool:
        return self.secret or any(thing.secret for thing in self.used.values())

    @property
    def allowed_by_game_master(self) -> bool:
        """Whether the game master does this, or has approved it."""
        return self.sees_secrets or self.approved

    def require_game_master(self, reason: str, field: str = "") -> None:
        if not self.allowed_by_game_master:
            raise GameMasterNeeded(reason, field)

    def rule(self, rule: type[RuleT], /, **inputs: Any) -> RuleT:
        """A rule under the rulings and tables in force."""
        if rule.game is None:
            return rule(**inputs)
        make = rule.corrected if self.amending else rule
        return make(**inputs, rulings=self.book.rulings, house_rules=self.book.house_rules)

    def actor(self, sheet: type[R]) -> Thing[R]:
        """The character who acts, for an action that needs one."""
        if self.by is None or not isinstance(self.by.record, sheet):
            raise BadInput("Say which character does this, with `by`.", "by")
        return self.changed.get(self.by.id, self.by)

    def get(self, record: type[R], thing_id: str | None) -> Thing[R] | None:
        """The thing that a record refers to, to act with."""
        thing = self.peek(thing_id)
        return self.use(thing) if thing and isinstance(thing.record, record) else None

    def peek(self, thing_id: str | None) -> Thing[Any] | None:
        """The thing that a record refers to, only to describe it."""
        if thing_id is None:
            return None
        return self._seen(self.changed.get(thing_id) or self.world.get(thing_id))

    def name_of(self, thing_id: str | None) -> str | None:
        thing = self.peek(thing_id)
        return thing.name if thing else None

    def lookup(self, record: type[R], name: str) -> Thing[R] | None:
        """The thing of that name, if there is one."""
        thing = self._seen(self._named(record.kind, name))
        return self.use(thing) if thing and isinstance(thing.record, record) else None

    def find(self, record: type[R], name: str, field: str = "") -> Thing[R]:
        """The thing of that name, to act with. A miss is refused with the nearest names."""
        thing = self.lookup(record, name)
        if thing is None:
            names = self.world.names(record.kind, secret=self.sees_secrets)
            raise NotFound(unknown(name, names, record.kind), field)
        if thing.retired:
            raise NotAllowed(f"{thing.name} is retired. Restore it to use it again.", field)
        return thing

    def every(self, record: type[R], owner: str | None = None) -> Iterator[Thing[R]]:
        """Those in play that are not secret: the party, its devices, a character's designs."""
        for thing in self.world.every(record.kind, owner):
            if not thing.secret and isinstance(thing.record, record):
                yield self.changed.get(thing.id, thing)

    def use(self, thing: Thing[R]) -> Thing[R]:
        """Note that this action depends on a thing."""
        if thing.id not in self.created:
            self.used.setdefault(thing.id, thing)
        return thing

    def create(self, name: str, record: R, owner: Thing[Any] | None = None) -> Thing[R]:
        """Add a thing. A name that is taken is refused; `free_name` finds one that is not."""
        name = self.claim(record.kind, name)
        thing_id = str(self.world.next_id() + len(self.created))
        thing = Thing(thing_id, name, record, self.use(owner).id if owner else None)
        self.created.append(thing_id)
        self.changed[thing_id] = thing
        return thing

    def keep_project(self, name: str, project: R) -> Thing[R]:
        """Keep work that was rolled at once as the actor's project, under a name that is free."""
        thing = self.create(self.free_name(PROJECT, name), project, self.by)
        self.tell(f"Kept as the project {thing.name}.")
        return thing

    def update(self, thing: Thing[R], /, **values: Any) -> Thing[R]:
        """Change some of a thing's values."""
        latest: Thing[R] = self.changed.get(thing.id, thing)
        return self.put(replace(latest, record=latest.record.replace(**values)))

    def put(self, thing: Thing[R]) -> Thing[R]:
        self.changed[thing.id] = self.use(thing)
        return thing

    def tell(self, text: str, *, secret: bool = False, instead: str = "") -> None:
        """Word an effect for the log. Players read `instead` of a secret one, or nothing."""
        self.effects.append(Step(text, secret=secret, instead=instead))

    def claim(self, kind: str, name: str, own_id: str | None = None) -> str:
        """A name, tidied, if no thing of that kind has it, other than the one with `own_id`."""
        try:
            name = _NAME.validate_python(name)
        except ValidationError:
            raise BadInput(
                f"{quoted(name)} will not do as a name: it needs a letter or a digit, and the "
                f"limit is {limits.NAME} characters.",
                "name",
            ) from None
        holder = self._holder(kind, name)
        if holder and holder.id != own_id:
            raise BadInput(f"The {kind} {holder.name} exists already. Choose another name.", "name")
        return name

    def free_name(self, kind: str, name: str) -> str:
        """`name`, or `name 2`, `name 3` and so on if it is taken."""
        if not self._holder(kind, name[: limits.NAME]):
            return name[: limits.NAME]
        stem = name[: limits.NAME - 8]
        # Galloping keeps the thousandth of a kind as quick to name as the second.
        taken, free = 1, 2
        while self._holder(kind, f"{stem} {free}"):
            taken, free = free, free * 2
        while free - taken > 1:
            middle = (taken + free) // 2
            taken, free = (
                (middle, free) if self._holder(kind, f"{stem} {middle}") else (taken, middle)
            )
        return f"{stem} {free}"

    def _holder(self, kind: str, name: str) -> Thing[Any] | None:
        # "That name is taken" would give a secret away, so the secret thing makes way instead.
        thing = self._named(kind, name)
        return None if thing and thing.secret and not self.is_secret else thing

    def _named(self, kind: str, name: str) -> Thing[Any] | None:
        for thing in self.changed.values():
            if thing.record.kind == kind and key(thing.name) == key(name):
                return thing
        return self.world.named(kind, name)

    def _seen(self, thing: Thing[Any] | None) -> Thing[Any] | None:
        return None if thing and thing.secret and not self.sees_secrets else thing
