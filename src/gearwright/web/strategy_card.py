"""A project's strategy as its page shows it. The worker pool works it out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from gearwright.campaign.choices import open_project
from gearwright.campaign.reports import Card
from gearwright.commands.strategy import WithChoices
from gearwright.core.errors import Busy, GearwrightError
from gearwright.core.fields import fields_of
from gearwright.hosting.worker_pool import begun
from gearwright.lab.policies import Picture, spread
from gearwright.lab.project_strategy import ProjectStrategy, project_strategy
from gearwright.publish import strategy_layout
from gearwright.web.access import Visit
from gearwright.web.forms import Form
from gearwright.web.project_forecasts import Awaited

CHOICE_FIELDS = tuple(
    replace(field, own_label=label, help=f"{field.help} Put line breaks between them.")
    for field in fields_of(WithChoices)
    if (label := {"invests": "Investments", "boosts": "Boosts"}.get(field.name))
)
_COLOURS = 6


@dataclass(frozen=True)
class StrategyCard:
    """`found` is None while there is nothing to choose. `form` takes more choices to weigh."""

    form: Form
    found: Awaited[ProjectStrategy] | None = None

    picture_table = staticmethod(strategy_layout.picture_table)
    cases_table = staticmethod(strategy_layout.cases_table)

    @staticmethod
    def runs(picture: Picture) -> Iterator[tuple[int, int, int, str]]:
        """Each run of like cells: its column, row, width and class."""
        for down, row in enumerate(picture.cells):
            across = 0
            for move, run in groupby(row):
                yield across, down, (width := len(list(run))), _class_of(move)
                across += width

    @staticmethod
    def key(picture: Picture) -> list[tuple[str, str]]:
        return [(_class_of(move), text) for move, text in picture.key]

    @staticmethod
    def ticks(labels: tuple[object, ...], most: int) -> list[tuple[float, object]]:
        """Some labels, each with the middle of its cell in percent."""
        return [(100 * (n + 0.5) / len(labels), labels[n]) for n in spread(len(labels), most)]


def _class_of(move: int | None) -> str:
    return "move-none" if move is None else f"move-{move and (move - 1) % _COLOURS + 1}"


def strategy_card(visit: Visit, card: Card, seconds: float) -> StrategyCard | None:
    """None for a project that has no strategy."""
    if not card.work_left:
        return None
    form = Form.sent(CHOICE_FIELDS, visit.request.query_params, name="choices")
    try:
        typed = WithChoices(**form.raw(CHOICE_FIELDS))
        project = open_project(visit.view, card.name, card.deadline, typed.invests, typed.boosts)
        if not project.can_be_planned:
            return None
        if not project.has_choices:
            return StrategyCard(form)
        return StrategyCard(form, Awaited(begun(project_strategy, project)(seconds)))
    except (TimeoutError, Busy):
        return StrategyCard(form, Awaited())
    except GearwrightError as refusal:
        form.error = refusal
        return StrategyCard(form)
