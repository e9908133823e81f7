"""The page of several rolls that were made at once."""

from fastapi import APIRouter
from starlette.responses import Response

from gearwright.campaign.series import Series, series_of
from gearwright.core.errors import NotFound
from gearwright.core.record import PROJECT
from gearwright.web.access import Visit, Visiting

campaign_router = APIRouter()


def after_series(visit: Visit, series: Series) -> Response:
    """A reason to stop that the log does not hold is shown at once, as a refusal is."""
    return _page(visit, series) if series.more_to_say else visit.go(f"/log/{series.event}/series")


@campaign_router.get("/log/{event}/series")
def show_series(visit: Visiting, event: int) -> Response:
    with visit.view.reading():
        rolls = series_of(visit.view, event)
    if not rolls:
        raise NotFound(f"Event {event} is not one of several rolls.")
    return _page(visit, Series.summing_up(rolls))


def _page(visit: Visit, series: Series) -> Response:
    with visit.view.reading() as draft:
        rolled = visit.view.event(series.event or 0).rolled
        thing = draft.peek(rolled.project) if rolled else None
        project = visit.view.show(thing.name, kind=PROJECT) if thing else None
    return visit.page("series.html", series=series, project=project)
