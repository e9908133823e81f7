"""Reign's clockwork designer."""

from starlette.responses import Response

from gearwright.core.blanks import Blank, blanks
from gearwright.systems.reign.building import Build
from gearwright.systems.reign.designing import Design, Options
from gearwright.web import bench
from gearwright.web.access import Acting
from gearwright.web.desk import Desk, routers, save_design
from gearwright.web.forms import Form, Posted
from gearwright.web.questions import foreseen
from gearwright.web.slow import slow

_OPTIONS = blanks(Options)
_BUILDER = (
    Blank("pool", "Like 7, or 8+MD."),
    *(blank for blank in blanks(Build) if blank.name == "familiarity"),
)


def _draw(desk: Desk, saving: Form | None = None) -> Response:
    form, tables = desk.form(*_OPTIONS, *_BUILDER), desk.book.tables
    result = odds = None
    costs: dict[str, int] = {}
    with bench.beside(form):
        design = desk.rule(Design, **form.raw(_OPTIONS))
        result = design.result()
        costs = {line.option: line.times * line.each for line in design.lines(tables)}
        if form.text("pool"):
            work = {"familiarity": "first", "complexity": result.complexity, **form.raw(_BUILDER)}
            odds = slow(foreseen, desk.rule(Build, **work))
    starts = {
        card.name: bench.as_typed({blank.name: card.figures[blank.name] for blank in _OPTIONS})
        for card in desk.cards("design")
        # A design that is known only by its Complexity has no options to start from.
        if any(card.figures[blank.name] != blank.default for blank in _OPTIONS)
    }
    context = {"result": result, "odds": odds, "costs": costs, "starts": starts}
    return desk.page(form, saving, tables=tables, **context)


router, campaign_router = routers("clockwork", _draw)


@campaign_router.post("/builders/clockwork")
def save(visit: Acting, posted: Posted) -> Response:
    desk = Desk("clockwork", visit.request, visit)
    return save_design(desk, visit, posted, Design.command, desk.form(*_OPTIONS).raw, _draw)
