"""What every command declares, and the list of them all."""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

from gearwright.campaign.reports import Entry
from gearwright.commands.actor import Role
from gearwright.commands.call import Call
from gearwright.commands.shared import Values
from gearwright.core.errors import Stale
from gearwright.core.fields import InputField, declared, fields_of
from gearwright.core.house_rules import house_rules_from
from gearwright.core.inputs import Frozen, Inputs, Raw, refuse_repeats, singular
from gearwright.core.marks import Authority, Mark, about
from gearwright.core.names import key, pick
from gearwright.core.record import with_lists
from gearwright.core.rule import Documented
from gearwright.core.system import System
from gearwright.core.terms import TABLES

T = TypeVar("T")
_DECLARED: dict[str, type["Command[Any]"]] = {}


class Command(Documented, Generic[T]):
    """Something done to a campaign, or asked of it. Only `gate.run` calls `perform`.

    Declaring one in this package gives it flags, an API route and a form. `command` is its name,
    and its words on the command line.
    """

    role: ClassVar[Role] = Role.GAME_MASTER
    writes: ClassVar[bool] = True
    # Its heading in the command line's help.
    section: ClassVar[str] = "A campaign"
    # The words on its button, if not its name.
    verb: ClassVar[str] = ""
    # Its path under a campaign in the API, if not its name.
    route: ClassVar[str] = ""
    # False if it names a file of this computer, so that no server offers it.
    served: ClassVar[bool] = True

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "command" in vars(cls):
            _DECLARED[cls.command] = cls

    @classmethod
    def of(cls, options: Mapping[str, Any] = Frozen(), /, **fields: Any) -> Self:
        """From a program's keyword arguments, in which house rules may be a file's path."""
        own = {field.name for field in fields_of(cls) if not field.positional} | {"ask", "inputs"}
        # A system may have an input called cost or yields, which is never a table.
        own -= (
            {n for n in TABLES if n in options and not isinstance(options[n], Mapping | None)}
            if issubclass(cls, WithInputs)
            else set()
        )
        inputs = {n: v for n, v in options.items() if n not in own and issubclass(cls, WithInputs)}
        fields |= {n: v for n, v in options.items() if n not in inputs and v is not None}
        if inputs:
            fields["inputs"] = {**fields.get("inputs", {}), **inputs}
        if "house_rules" in fields:
            fields["house_rules"] = house_rules_from(fields["house_rules"])
        return cls(**fields)

    def access(self, system: System) -> tuple[Role, bool]:
        """The least role that may run it, and whether it writes."""
        return self.role, self.writes

    def perform(self, call: Call) -> T:
        raise NotImplementedError

    def repeated(self, entries: Sequence[Entry]) -> Any:
        """The answer to a request id that was seen before, from what it logged then."""
        return entries[-1]


class Versioned(Inputs):
    version: Annotated[
        int | None,
        about("Do nothing if the thing's version is another now."),
        Mark.FOR_PROGRAMS,
        Authority.CHOICE,
    ] = None

    @property
    def subject(self) -> tuple[str, str | None]:
        """The name and kind of the thing that `version` is about."""
        raise NotImplementedError

    def check_version(self, call: Call) -> None:
        (name, kind), view = self.subject, call.view
        if self.version is not None and self.version != view.version_of(view.thing(name, kind)):
            raise Stale(
                f"{name} has changed since this page was drawn, so nothing was done. "
                "Look it over, and send it again if you still mean to."
            )


class WithInputs(Inputs):
    """A command that also takes the inputs of a rule, or of something else in the system."""

    # True if its inputs depend on an earlier event, so that no help can list them.
    takes_any_input: ClassVar[bool] = False

    inputs: Annotated[Values, Mark.INTERNAL]

    @classmethod
    def possible_inputs(cls, system: System, name: str | None) -> Sequence[InputField]:
        """The inputs that it can take. `name` is that of the rule or command, if it names one."""
        raise NotImplementedError

    def input_fields(self, call: Call) -> Sequence[InputField]:
        return self.possible_inputs(call.system, getattr(self, "rule", None))

    def typed(self, call: Call) -> Raw:
        fields = self.input_fields(call)
        lists = {key(singular(field.name)): field.name for field in fields if field.repeatable}
        refuse_repeats(lists.get(key(name), name) for name in self.inputs)
        return with_lists(declared(self.inputs, fields), fields, call.view.world.draft())


@cache
def commands() -> Mapping[str, type[Command[Any]]]:
    """Every command, by its name."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return _DECLARED


def command_named(name: str) -> type[Command[Any]]:
    return commands()[pick(name, commands(), "command")]
