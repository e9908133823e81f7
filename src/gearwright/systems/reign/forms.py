"""The forms of clockworking, and the stats and designs that they offer."""

from collections.abc import Iterator

from gearwright.core.draft import Draft
from gearwright.core.form_layout import WITHIN, Ask, Fold, FormLayout, Option, acting_sheets
from gearwright.core.wording import spoken
from gearwright.systems.reign.building import Build
from gearwright.systems.reign.checks import Check
from gearwright.systems.reign.days import FAMILIARITY
from gearwright.systems.reign.designing import Design, Options
from gearwright.systems.reign.project import NextDay
from gearwright.systems.reign.sheet import KNOWLEDGE, MECHANICS, TRAPMAKER, Sheet
from gearwright.systems.reign.things import SavedDesign


def _stats(draft: Draft) -> Iterator[Option]:
    for sheet in acting_sheets(draft):
        for name, rating in sheet.stats.items():
            yield Option(name, f"{spoken(name)} {rating}" if draft.by else spoken(name))


def _designs(draft: Draft) -> Iterator[Option]:
    for one in draft.world.every(SavedDesign.kind):
        known = draft.by.record.familiarity(one) if draft.by else "first"
        yield Option(one.name, "" if known == "first" else f"{one.name} ({FAMILIARITY[known]})")


_OPTIONS = tuple(Options.model_fields)
_SETS = ("aim", "set_master", "expert_die")

FORMS = (
    FormLayout(
        Build,
        (
            Ask(
                "design",
                help="A known one is quicker to build. A new name is saved as a design.",
                options=_designs,
                other="Its name",
                blank="Something new",
            ),
            WITHIN,
            Fold("What it can do", (*_OPTIONS, Ask("complexity", "Or its Complexity")), "design"),
        ),
        (
            Fold("Sets and modifiers", (*_SETS, "modifiers", "trapmaker")),
            Fold("Work already done", ("familiarity", "progress", "height", "snags")),
        ),
        title="Build a clockwork",
        named_after=("design",),
    ),
    FormLayout(
        Design,
        (
            Ask(
                "design", "Start from", "A saved design, which the options change.", blank="Nothing"
            ),
            *_OPTIONS,
            "save",
        ),
    ),
    FormLayout(
        Check,
        (
            Ask("using", "Stats", "A stat and a skill, whose dice add up.", _stats, several=True),
            "difficulty",
            Ask("device", "Or against", blank="No device"),
            "modifiers",
        ),
    ),
    FormLayout(NextDay, (Ask("modifiers", for_players=True), *_SETS)),
    FormLayout(Sheet, (KNOWLEDGE, MECHANICS, TRAPMAKER)),
)
