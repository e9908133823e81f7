"""Reign's clockwork designer."""

from starlette.responses import Response

from gearwright.core.fields import InputField, fields_of
from gearwright.systems.reign.building import Build
from gearwright.systems.reign.designing import Design, Options
from gearwright.web import calculator_form
from gearwright.web.access import Visiting
from gearwright.web.builder_context import BuilderContext, routers, save_design
from gearwright.web.forms import Form, Posted
from gearwright.web.questions import shown_odds
from gearwright.web.roll_forms import kept_in

_OPTIONS = fields_of(Options)
_BUILDER = (
    InputField("pool", "Like 7, or 8+MD."),
    *(field for field in fields_of(Build) if field.name == "familiarity"),
)


def _draw(builder: BuilderContext, saving: Form | None = None) -> Response:
    form, tables = builder.form(*_OPTIONS, *_BUILDER), builder.book.tables
    result = odds = None
    costs: dict[str, int] = {}
    with kept_in(form):
        design = builder.rule(Design, **form.raw(_OPTIONS))
        result = design.result()
        costs = {line.option: line.times * line.each for line in design.lines(tables)}
        if form.text("pool"):
            work = {"familiarity": "first", "complexity": result.complexity, **form.raw(_BUILDER)}
            odds = builder.compute(shown_odds, builder.rule(Build, **work))
    starts = {
        card.name: calculator_form.as_typed(
            {field.name: card.figures[field.name] for field in _OPTIONS}
        )
        for card in builder.cards("design")
        # A design that is known only by its Complexity has no options to start from.
        if any(card.figures[field.name] != field.default for field in _OPTIONS)
    }
    context = {"result": result, "odds": odds, "costs": costs, "starts": starts}
    return builder.page(form, saving, tables=tables, **context)


router, campaign_router = routers("clockwork", _draw)


@campaign_router.post("/builders/clockwork")
def save(visit: Visiting, posted: Posted) -> Response:
    builder = BuilderContext("clockwork", visit.request, visit)
    return save_design(builder, visit, posted, Design.command, builder.form(*_OPTIONS).raw, _draw)
