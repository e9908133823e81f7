"""The forms of fantastic science, and the traits and designs that they offer."""

from collections.abc import Iterator
from dataclasses import replace

from gearwright.core.draft import Draft
from gearwright.core.form_layout import (
    START,
    Ask,
    Fold,
    FormLayout,
    Option,
    acting_sheets,
    other_characters,
)
from gearwright.core.wording import spoken
from gearwright.systems.nwod.check import Check
from gearwright.systems.nwod.craft import Craft
from gearwright.systems.nwod.machine import Machine
from gearwright.systems.nwod.next_roll import NextRoll
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.things import Design
from gearwright.systems.nwod.typed import tier_title


def _traits(draft: Draft) -> Iterator[Option]:
    for sheet in acting_sheets(draft):
        for name, dots in sheet.stats.items():
            yield Option(name, f"{spoken(name)} {dots}" if draft.by else spoken(name))


def _items(draft: Draft) -> Iterator[Option]:
    return (Option(one.name) for one in draft.world.every(Design.kind) if not one.record.components)


def _machines(draft: Draft) -> Iterator[Option]:
    return (Option(one.name) for one in draft.world.every(Design.kind) if one.record.components)


def _tiers(draft: Draft) -> Iterator[Option]:
    return (Option(name, tier_title(name)) for name in draft.book.tables.tiers)


_DUE = Ask("due", "Ready by", "A time like dawn or 06:00, hours of work, or '3 days'.")
_CLOCK = Fold("When work begins, and working days", ("begins", "hours_a_day", "urgent"))
_TIER = Ask("tier", help="How new it is to the world.", options=_tiers)
_SPECIALITY = Ask("speciality", blank="Whichever fits")
_ASSISTANTS = Ask(
    "assistants",
    help="Each rolls too, and their successes add dice.",
    options=other_characters,
    other="Anyone else and their pool, like Otto=5",
)
_MADE_WITH = ("blueprint", "sample", "texts", "workshop", "tools", "materials", "magic")
_DICE = ("willpower", "modifiers", "roll_modifiers", "again", "rote")
_FOLDS = (
    Fold("Workshop, tools and aids", _MADE_WITH),
    Fold("Willpower and modifiers", _DICE),
)

FORMS = (
    FormLayout(
        Craft,
        (
            Ask(
                "item", "Design", "A known design gives the figures.", _items, blank="Something new"
            ),
            START,
            _DUE,
            _CLOCK,
            Fold(
                "Its figures",
                (
                    _TIER,
                    Ask("complexity", help="How intricate it is, which sets the successes needed."),
                    "size",
                    Ask("like", "Or like", "An example, which gives its complexity or its tier."),
                ),
                unless="item",
            ),
            _SPECIALITY,
            _ASSISTANTS,
            "quantity",
        ),
        _FOLDS,
        title="Craft an item",
        named_after=("item", "like"),
    ),
    FormLayout(
        Machine,
        (
            Ask("item", "Design", "A known design gives the parts.", _machines, blank="A new one"),
            START,
            _DUE,
            _CLOCK,
            Fold("Its components", ("components", _TIER), unless="item"),
            _SPECIALITY,
            _ASSISTANTS,
        ),
        _FOLDS,
        title="Build a machine",
        named_after=("item",),
    ),
    FormLayout(
        Check,
        (
            Ask(
                "using",
                "Traits",
                "Usually an attribute and a skill. Each dot is a die.",
                _traits,
                several=True,
                other="A skill with no dots",
            ),
            Ask("speciality", blank="None"),
            "willpower",
            "modifiers",
        ),
    ),
    FormLayout(
        NextRoll,
        (
            "willpower",
            Ask("modifiers", for_players=True),
            replace(_ASSISTANTS, help="Who helps with this roll, if not the usual ones."),
        ),
        (
            Fold(
                "Workshop and tools this once",
                ("workshop", "tools", "magic", replace(_SPECIALITY, other="Another one")),
            ),
        ),
    ),
    FormLayout(
        Sheet,
        ("intelligence", "composure", "crafts", "crafts_specialities", "science"),
        (
            Fold(
                "The rest of the sheet",
                ("science_specialities", "resolve", "willpower", "trait", "speciality"),
            ),
        ),
    ),
)
