"""Next steps as a page shows them. Templates have this module as `onward`."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from gearwright.campaign.reports import Card, Entry
from gearwright.commands import next_steps
from gearwright.commands.next_steps import NextStep
from gearwright.core.fields import InputField
from gearwright.core.modifier import Modifier
from gearwright.core.wording import spoken
from gearwright.web.access import Visit
from gearwright.web.calculator_form import as_typed
from gearwright.web.forms import Form


def after(visit: Visit, card: Card) -> list[NextStep]:
    return next_steps.after_thing(visit.view.call, card.name, card.kind)


def after_answer(visit: Visit, command: str, inputs: Mapping[str, Any]) -> list[NextStep]:
    return next_steps.after_answer(visit.view.call, command, dict(inputs))


def after_event(visit: Visit, entry: Entry) -> list[NextStep]:
    """A roll that stands can be made again."""
    if entry.state != "stands" or entry.event is None:
        return []
    return next_steps.after_roll(visit.view.call, visit.view.event(entry.event))


def obstacle(visit: Visit, project: Card) -> str:
    return next_steps.obstacle_to_work(visit.view.call, project.name)


def sent(step: NextStep) -> str:
    """What its button posts."""
    return json.dumps(to_jsonable_python(step.fields))


def address(visit: Visit, step: NextStep) -> str:
    """Its form or screen, filled in."""
    offer, texts = step.offer, _texts(step)
    if offer.screen or offer.adds:
        path = f"/builders/{offer.screen}" if offer.screen else f"/add/{offer.adds}"
        return visit.url(path, **texts)
    own = {"by": step.by if visit.is_game_master else None, "start": offer.starts}
    return visit.url(f"/act/rule/{offer.rule}", **texts | own)


def particulars(step: NextStep, subject: str = "") -> str:
    """Who does it, and with what. The page's own subject goes without saying."""
    words = [step.by or ""]
    for name, text in _texts(step).items():
        label = InputField(name).label
        if text not in (subject, "") and text not in step.offer.label.split():
            listed = text.replace("\n", ", ")
            if name == "using":
                listed = " + ".join(spoken(one.strip()) for one in listed.split(","))
            words.append(label if text == "yes" else f"{label}: {listed}")
    return " · ".join(filter(None, words))


def _texts(step: NextStep) -> dict[str, str]:
    inputs = {**step.offer.inputs, **step.more}
    for name, value in inputs.items():
        # An amendment stores its modifiers as tables.
        if name.endswith("modifiers") and isinstance(value, list):
            inputs[name] = [_modifier(one) if isinstance(one, Mapping) else one for one in value]
    return as_typed(inputs)


def _modifier(values: Mapping[str, Any]) -> str:
    one = Modifier(**values.get("modifier", values))
    rolls = f"{values['first']}-{values['last']}: " if "first" in values else ""
    return f"{rolls}{one.name}={one.amount:+}{' hidden' * one.hidden}"


def missing_kinds(visit: Visit, form: Form) -> list[str]:
    """The kinds of thing that a form asks for and lacks, which the game master could add."""
    if not visit.is_game_master:
        return []
    kinds = [
        field.names
        for field in form.fields
        if field.names in visit.view.system.addable
        and (form.problems(field) or not visit.view.names(field.names))
    ]
    return list(dict.fromkeys(filter(None, kinds)))
