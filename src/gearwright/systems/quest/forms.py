"""The forms of the quest, and the stats and traits that they offer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gearwright.core.draft import Draft
from gearwright.core.form_layout import (
    START,
    WITHIN,
    Ask,
    Fold,
    FormLayout,
    Option,
    acting_sheets,
    every_sheet,
    other_characters,
)
from gearwright.core.wording import spoken
from gearwright.systems.quest.advancement import Advance
from gearwright.systems.quest.checks import Check, Contest
from gearwright.systems.quest.commands import Award
from gearwright.systems.quest.crafting import Craft, Practice
from gearwright.systems.quest.inventing import Invention
from gearwright.systems.quest.project import InventionProject, NextAction
from gearwright.systems.quest.sheet import ATTRIBUTES, Sheet
from gearwright.systems.quest.things import Design
from gearwright.systems.quest.traits import Trait

ENGINEERING = "engineering"


def _stats(draft: Draft) -> Iterator[Option]:
    for sheet in acting_sheets(draft):
        for name in sorted(sheet.stats, key=lambda name: (name not in ATTRIBUTES, name)):
            yield Option(name, f"{spoken(name)} {sheet.stats[name]}" if draft.by else spoken(name))


def _stats_at_the_bench(draft: Draft) -> Iterable[Option]:
    """Those of the latest invention are ticked, or else Mind and the likeliest skill."""
    if draft.by is None:
        return _stats(draft)
    stats = draft.by.record.stats
    skills = [name for name in stats if name not in ATTRIBUTES]
    best = max(skills, key=lambda name: (name == ENGINEERING, stats[name]), default="")
    earlier = [one.record.using for one in draft.every(InventionProject, draft.by.id)]
    usual = next(filter(None, reversed(earlier)), ("mind", best))
    return [option._replace(usual=option.value in usual) for option in _stats(draft)]


def _anyones_stats(draft: Draft) -> Iterator[Option]:
    return (Option(name, spoken(name)) for one in every_sheet(draft) for name in one.record.stats)


def _live_traits(draft: Draft) -> Iterator[tuple[str, Trait]]:
    for sheet in acting_sheets(draft):
        for name, trait in sheet.traits.items():
            known = draft.sees_secrets or not trait.hidden
            if known and trait.affects_rolls and trait.rolls_left(draft.turn) != 0:
                yield name, trait


def _traits_for_other_work(draft: Draft) -> Iterator[Option]:
    for name, trait in _live_traits(draft):
        if trait.only or trait.on_request:
            yield Option(name, f"{name} {trait.bonus:+}")


def _traits_to_leave_out(draft: Draft) -> Iterator[Option]:
    return (Option(name, f"{name} {trait.bonus:+}") for name, trait in _live_traits(draft))


def _designs(draft: Draft) -> Iterator[Option]:
    designs = draft.world.every(Design.kind)
    latest = next((one for one in reversed(designs) if not one.secret), None)
    return (Option(one.name, usual=one is latest) for one in designs)


_USING = Ask("using", "Stats", "One attribute and any skills. Each rank is a die.", _stats)
_AT_THE_BENCH = replace(_USING, options=_stats_at_the_bench)
_TRAITS = Ask(
    "traits", "Call on", "Traits that suit the work count without a tick.", _traits_for_other_work
)
_WITHOUT = Ask("without", "Leave out", "A trait to save for later.", _traits_to_leave_out)
_DICE = Fold("Traits and modifiers", (_TRAITS, "modifiers", _WITHOUT, "tags"))
_DESIGN = Ask("item", "Design", options=_designs, other="Its name", blank="Something new")
_DIFFICULTY = Fold("Its Difficulty", ("difficulty",), unless="item")

FORMS = (
    FormLayout(
        Invention,
        (
            START,
            WITHIN,
            _AT_THE_BENCH,
            Ask("difficulty", help="The successes that make one point of progress."),
            "tier",
            Ask("like", "Or as advanced as", "An example, which gives the Tier."),
        ),
        (_DICE, Fold("Work already done", ("target", "progress", "leftover"))),
        title="Start an invention",
    ),
    FormLayout(Craft, (_DESIGN, _DIFFICULTY, _AT_THE_BENCH), (_DICE,)),
    FormLayout(Practice, (_DESIGN, _DIFFICULTY, WITHIN, "goal", _AT_THE_BENCH), (_DICE,)),
    FormLayout(Check, (_USING, "difficulty"), (_DICE,)),
    FormLayout(
        Contest,
        (
            _USING,
            Ask("opponent", options=other_characters, blank="Someone else"),
            Fold("Their pool", ("against",), unless="opponent"),
        ),
        (
            _DICE,
            Fold(
                "The opponent’s stats and modifiers",
                (
                    Ask("opponent_using", "Their stats", options=_anyones_stats),
                    "against_modifiers",
                    "against_success_on",
                ),
            ),
        ),
    ),
    FormLayout(Advance, (Ask("stat", options=_stats, other="Its name", blank="A new skill"), "to")),
    FormLayout(
        Award,
        (Ask("stat", options=_stats, other="Its name", blank="A new skill"), "experience", "new"),
    ),
    FormLayout(
        NextAction,
        (Ask("modifiers", for_players=True), _TRAITS),
        (Fold("Other stats this once", (_USING, _WITHOUT, "tags")),),
    ),
    FormLayout(
        Sheet,
        (*ATTRIBUTES, Ask("skill", "Skills", options=lambda _: [Option(ENGINEERING, usual=True)])),
        (Fold("Traits and experience", ("trait", "experience", "crafted")),),
    ),
)
