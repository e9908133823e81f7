"""How a system's rules are played in a campaign. The fields of each class are its options."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.core.inputs import Inputs, Raw, merged
from gearwright.core.marks import Authority
from gearwright.core.offer import Offer
from gearwright.core.record import PROJECT, Record, Thing
from gearwright.core.result import HIDDEN, Result
from gearwright.core.rule import Documented, Lever, Rule
from gearwright.core.rulebook import Rulebook, TableEntry
from gearwright.core.wording import number

RuleT = TypeVar("RuleT", bound=Rule)


@dataclass(frozen=True)
class WorkLeft:
    """One row of a project's forecast: the work that is left, or a note if it cannot be said."""

    label: str = ""
    rule: Rule | None = None
    note: str = ""
    # Advice that only the sheet can give, beside the rule's own.
    levers: tuple[Lever, ...] = ()


@dataclass(frozen=True)
class Standing:
    """How far a project has come. `target` is None while it is hidden."""

    progress: float
    target: float | None
    outcome: str | None = None  # None while the work goes on
    failed: bool = False

    @property
    def succeeded(self) -> bool:
        return self.outcome is not None and not self.failed

    @property
    def fraction(self) -> str:
        """Like `4/10`, or `4/???` while the target is hidden."""
        return f"{number(self.progress)}/{number(self.target) if self.target else HIDDEN}"


class Project(Record):
    """Long work that is rolled a turn at a time."""

    kind: ClassVar[str] = PROJECT
    # The builder in which it is played, if a plain roll is not enough.
    screen: ClassVar[str] = ""

    def standing(self) -> Standing:
        raise NotImplementedError

    def open_to(self, thing: Thing[Any], character_id: str) -> bool:
        """Whether that character's player may make the next roll."""
        return thing.owner == character_id

    def open_choice(self) -> str:
        """What can be decided now or never, in words. Several rolls at once stop there."""
        return ""

    def shows(self, thing: Thing[Any]) -> Iterable[TableEntry]:
        """The secret entries of house rules that players learn from their copy of it."""
        return ()

    def follow_rules(self, thing: Thing[Any], draft: Draft, before: Rulebook[Any]) -> None:
        """Bring what it copied from the tables into line with `draft.book`, and tell how.

        Players must be told the same whatever its hidden values are.
        """

    def work_left(self, thing: Thing[Any], draft: Draft) -> Iterable[WorkLeft]:
        """The work from here on. `draft.by` is the owner. Players get this from their own copy."""
        raise NotImplementedError


class Options(Inputs):
    """What a system takes in a campaign. These methods say more than a field's `Authority` can."""

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        """Who decides this value of an input, when the player of `draft.by` sends it."""
        return field.authority

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        """Whether the result can change anything. What the actor chose to spend does not count."""
        return True

    def needs_game_master(self, draft: Draft, typed: Raw) -> bool:
        """Whether the game master has a say even if a player types nothing of theirs."""
        return False


class Action(Options, Generic[RuleT]):
    """A rule played from a sheet, with effects. Its fields are flags beside the rule's own."""

    rule: ClassVar[type[Rule]]
    # Whether it can be started as a project.
    starts: ClassVar[bool] = False
    # Whether several projects of one name can be under way, as crafts can. They are numbered.
    repeatable: ClassVar[bool] = False
    # Whether another character has a say part way, so that a player cannot roll it all at once.
    only_in_steps: ClassVar[bool] = False
    # Inputs that players do not learn from the log, even if one of them typed it.
    hidden_inputs: ClassVar[frozenset[str]] = frozenset()

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        """The inputs that the campaign's catalogue and the sheet supply."""
        return {}

    def inputs(self, draft: Draft, typed: Raw) -> Raw:
        """All of the rule's inputs. What was typed wins, and its modifiers join the sheet's."""
        supplied = self.from_campaign(draft, typed)
        inputs = merged(supplied, typed)
        if supplied.get("modifiers") and isinstance(typed.get("modifiers"), list | tuple):
            inputs["modifiers"] = [*supplied["modifiers"], *typed["modifiers"]]
        return inputs

    def levers(self, draft: Draft, typed: Raw) -> Iterable[Lever]:
        """Advice that only the sheet can give, beside the rule's own."""
        return ()

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return type(self).settle is not Action.settle

    def crafts(self, draft: Draft, rule: RuleT) -> tuple[Thing[Any] | None, int]:
        """The known design that it makes, and how many, so that they can be paid for."""
        return None, 0

    def again(self, draft: Draft, rule: str, typed: Raw) -> Offer | None:
        """The offer to repeat a roll that was made with these inputs."""
        return Offer("Roll again", rule, typed)

    def require(self, draft: Draft, rule: RuleT) -> None:
        """Refuse, before any die falls, whatever `settle` could not keep."""

    def settle(self, draft: Draft, rule: RuleT, result: Result) -> None:
        """Apply the effects of a result."""

    def start(self, draft: Draft, rule: RuleT, typed: Raw) -> Project:
        """The project that starting it opens."""
        raise BadInput(f"{rule.title} is settled at once, so it cannot be started as a project.")


class ProjectTurn(Options):
    """A project's next roll. Its fields are the flags of `gearwright work`."""

    def rule(self, draft: Draft, project: Thing[Any]) -> Rule:
        """The work that is left, of which one turn is played. `draft.by` does it."""
        raise NotImplementedError

    def touches(self, draft: Draft, project: Thing[Any]) -> Iterable[Thing[Any]]:
        """Characters who have a say in this roll, beside the project's owner."""
        return ()

    def settle(self, draft: Draft, project: Thing[Any], rule: Any, result: Result) -> None:
        raise NotImplementedError


class SystemCommand(Documented, Options):
    """Something that a system does to a campaign, or asks of it, without dice."""

    # False for a question: it is not logged, and players may ask it of their own view.
    writes: ClassVar[bool] = True
    # Whether a player may do this for their own character.
    for_players: ClassVar[bool] = False

    def perform(self, draft: Draft) -> Result:
        """Players see the result's title, verdict, sections and public steps."""
        raise NotImplementedError

    def next_steps(self, draft: Draft) -> Iterable[Offer]:
        """For a question: what its answer leads to."""
        return ()
