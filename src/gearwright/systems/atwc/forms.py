"""The forms for working a device."""

from collections.abc import Iterator

from gearwright.core.draft import Draft
from gearwright.core.form_layout import Ask, Fold, FormLayout, Option
from gearwright.systems.atwc.actions import Who
from gearwright.systems.atwc.attempt import Attempt
from gearwright.systems.atwc.device import Device
from gearwright.systems.atwc.tech import Sheet


def _devices(draft: Draft) -> Iterator[Option]:
    for one in draft.world.every(Device.kind):
        yield Option(one.name, one.name + " (broken)" * one.record.broken)


_DEVICE = Ask(
    "device",
    help="One of the party's, a model such as a pocket watch, or ratings like 'OM 2, R 3, C 4'.",
    options=_devices,
    other="A model, or ratings",
    blank="Another",
)
_TASK = Ask("task", blank=None)

FORMS = (
    FormLayout(
        Attempt,
        (_DEVICE, _TASK, "unfamiliar"),
        (
            Fold(
                "Constructing a new one",
                (Ask("item", "Its name", "What to call it, if not after its model."),),
            ),
        ),
        title="Attempt a task",
    ),
    FormLayout(Who, (_DEVICE, _TASK, "unfamiliar"), title="Who should try?"),
    FormLayout(Sheet, ("intelligence", "bonus")),
)
