"""What an inventor can choose: when to use a trait, and whether to train first."""

from collections.abc import Iterator, Mapping, Sequence

from gearwright.core.choices import Boost, Change, Choices, Investment, Saved
from gearwright.core.names import key, match
from gearwright.core.wording import listed, spoken
from gearwright.systems.quest.advancement import rank_cost, spend
from gearwright.systems.quest.from_sheet import modifier
from gearwright.systems.quest.game import Book
from gearwright.systems.quest.inventing import Invention
from gearwright.systems.quest.sheet import Sheet
from gearwright.systems.quest.traits import Trait

AWARD = "award"
# How many more ranks of each stat a strategy weighs.
RANKS_AHEAD = 5


def inventors_choices(
    rule: Invention,
    sheet: Sheet,
    using: Sequence[str],
    suited: Mapping[str, Trait],
    saved: Sequence[Saved],
) -> Choices:
    """`using` are the stats of the pool, and `suited` the traits that could count."""
    counting = {boost.name for boost in rule.boosts}
    boosts = tuple(
        _boost(name, trait, rule, counts=name in counting)
        for name, trait in suited.items()
        # One that also ends with a turn is best used at once, as the forecast has it.
        if trait.uses and trait.until is None and not trait.hidden and trait.bonus >= 0
        if trait.bonus or trait.success_on
    )
    others = [one.model_dump() for one in rule.boosts if all(one.name != b.name for b in boosts)]
    awards = [one for one in saved if one.command == AWARD]
    stats = dict.fromkeys(filter(None, (match(stat, sheet.stats) for stat in using)))
    ranks = [pair for stat in stats for pair in enumerate(_ranks(rule.book, sheet, stat, awards))]
    unknown = listed(one.name for one in awards if one.inputs is None) if stats else ""
    return Choices(
        invests=tuple(rank for _, rank in sorted(ranks, key=lambda pair: pair[0])),
        boosts=boosts,
        held_back={"boosts": others} if boosts else {},
        notes=(f"Not weighed, as players do not know what it awards: {unknown}.",) * bool(unknown),
    )


def _boost(name: str, trait: Trait, rule: Invention, *, counts: bool) -> Boost:
    changes = [Change("modifiers", "append", [modifier(name, trait)])]
    if trait.success_on:
        face = min(trait.success_on, rule.own_pool.success_on)
        changes.append(Change("success_on", "lower", face))
    used, unused = ({}, {"without": [name]}) if counts else ({"traits": [name]}, {})
    return Boost(name, tuple(changes), trait.uses, used, unused)


def _ranks(book: Book, sheet: Sheet, stat: str, awards: Sequence[Saved]) -> Iterator[Investment]:
    """The next ranks of a stat, each by repeating the saved action that awards it the most."""
    amounts = [
        (int(str(one.inputs.get("experience", 1))), one)
        for one in awards
        if one.inputs and key(str(one.inputs.get("stat"))) == key(stat)
    ]
    if not amounts:
        return
    amount, action = max(amounts, key=lambda pair: pair[0])
    rank, earned, before = sheet.stats[stat], sheet.experience.get(stat, 0), None
    for _ in range(RANKS_AHEAD):
        times = max(1, -((earned - rank_cost(book, rank + 1)) // amount))
        higher, earned = spend(book, rank, earned + times * amount)
        if higher == rank:
            return
        name = f"{action.name} for {spoken(stat)} {higher}"
        cost = {stock: each * times for stock, each in action.cost.items()}
        dice = (Change("pool", "add", higher - rank),)
        yield Investment(name, dice, times, before, action.name, cost)
        rank, before = higher, name
