"""Building a pool from a sheet: the stats used, and the traits that count."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gearwright.core import limits
from gearwright.core.action import Options
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, OnSheet, about
from gearwright.core.names import Name, key, match, pick, unknown
from gearwright.core.record import Thing, split_list
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, listed, spoken
from gearwright.systems.quest.advancement import rank_cost
from gearwright.systems.quest.sheet import ATTRIBUTES, Sheet
from gearwright.systems.quest.traits import WORK, Trait


def _words(given: Any) -> Any:
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list | tuple):
        return given
    return [word for text in texts for word in split_list(str(text).replace("+", ","))]


Words = Annotated[tuple[Name, ...], BeforeValidator(_words), Field(max_length=limits.MODIFIERS)]
# A trait's name may hold a comma, so these are split where the sheets are known.
TraitNames = Annotated[
    tuple[Name, ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    Field(max_length=limits.MODIFIERS),
    OnSheet(lambda sheet: sheet.traits),
]


class FromSheet(Options):
    using: Annotated[
        Words,
        about("One attribute and any skills, like mind,engineering. Each rank is a die."),
        Authority.CHOICE,
    ] = ()
    tags: Annotated[Words, about("A kind of work that this is, for traits that name it.")] = ()
    traits: Annotated[
        TraitNames, about("Use this trait, though it would not count by itself."), Authority.CHOICE
    ] = ()
    without: Annotated[TraitNames, about("Leave this trait out."), Authority.CHOICE] = ()

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        """A pool has one attribute, and a player cannot leave out a trait that hinders them."""
        held = draft.actor(Sheet).record.traits
        hinders = (held[name].bonus < 0 for name in held if match(name, self.without))
        several = len({key(name) for name in self.using} & set(ATTRIBUTES)) > 1
        beyond = {"using": several, "without": any(hinders)}.get(field.name)
        return Authority.GAME_MASTER if beyond else field.authority

    def counting(
        self,
        draft: Draft,
        who: Thing[Sheet],
        work: Iterable[str],
        usually: Iterable[str] = (),
        usually_not: Iterable[str] = (),
    ) -> dict[str, Trait]:
        """The traits that count. `work` is the rule's name, and any other words for the work.

        A project `usually` asks for some and leaves out others, whoever rolls its dice.
        """
        held = who.record.traits
        nameable = [name for name, t in held.items() if draft.sees_secrets or not t.hidden]
        asked = {pick(name, nameable, "trait", "traits") for name in self.traits}
        left_out = {pick(name, nameable, "trait", "without") for name in self.without}
        if spent := [name for name in asked if held[name].rolls_left(draft.turn) == 0]:
            raise NotAllowed([f"{who.name}'s trait {name} is spent." for name in spent], "traits")
        left_out |= {match(name, held) or name for name in usually_not} - asked
        asked |= {match(name, held) or name for name in usually}
        words = {key(word) for word in [*work, *self.using, *self.tags]}
        words = words.union(*(WORK.get(word, ()) for word in words))
        return {
            name: trait
            for name, trait in held.items()
            if name not in left_out
            and trait.affects_rolls
            and trait.rolls_left(draft.turn) != 0
            and (name in asked or trait.suits(words))
        }

    def pool(self, who: Thing[Sheet], traits: dict[str, Trait], typed: Raw) -> Raw:
        """A rule's inputs for these stats and traits."""
        inputs: Raw = {"modifiers": [modifier(name, trait) for name, trait in traits.items()]}
        if faces := [trait.success_on for trait in traits.values() if trait.success_on]:
            inputs["success_on"] = min(faces)
        if self.using:
            stats = [(spoken(name), who.record.stats[name]) for name in held_stats(who, self.using)]
            inputs["pool"] = sum(rank for _, rank in stats)
            inputs["stats"] = [{"name": name, "amount": rank} for name, rank in stats]
        elif "pool" not in typed:
            held = listed(who.record.stats) or "none yet"
            raise BadInput(
                f"using is missing: name the stats to add up, like mind,engineering. "
                f"{who.name} has {held}.",
                "using",
            )
        return inputs


def held_stats(who: Thing[Sheet], names: Sequence[str]) -> list[str]:
    held = who.record.stats
    if missing := [name for name in names if match(name, held) is None]:
        where = f"stat on {who.name}'s sheet called"
        raise NotFound([unknown(name, held, where) for name in missing], "using")
    return list(dict.fromkeys(pick(name, held, "stat") for name in names))


def training(draft: Draft, using: Sequence[str]) -> Iterable[Lever]:
    """The next rank of each stat in a pool, cheapest first: each buys the same die."""
    sheet = draft.actor(Sheet).record
    ranks = {name: sheet.stats[name] for name in using if name in sheet.stats}
    needs = {
        name: max(0, rank_cost(draft.book, rank + 1) - sheet.experience.get(name, 0))
        for name, rank in ranks.items()
    }
    for name in sorted(needs, key=needs.__getitem__):
        raised = f"Raise {spoken(name)} to {ranks[name] + 1}"
        yield Lever(raised, {"pool": sum(ranks.values()) + 1}, f"{needs[name]} experience")


def modifier(name: str, trait: Trait) -> Raw:
    return {"name": name, "amount": trait.bonus, "hidden": trait.hidden}


def spend_uses(draft: Draft, who: Thing[Sheet], traits: dict[str, Trait], rolls: int = 1) -> None:
    latest = (draft.peek(who.id) or who).record
    spent = {}
    for name, trait in traits.items():
        if trait.uses is not None and rolls:
            left = max(0, trait.uses - rolls)
            spent[name] = dict(trait) | {"uses": left}
            # What is left would tell of uses spent on secret work.
            told = "" if trait.hidden else f"{name}: {counted(trait.uses - left, 'use')} spent."
            draft.tell(f"{name}: {counted(left, 'use')} left.", secret=True, instead=told)
    if spent:
        draft.update(who, traits=latest.traits | spent)
