"""Next steps as a page shows them. Templates call these functions."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_jsonable_python

from gearwright.campaign.ledger import held_now
from gearwright.campaign.reports import Card, Entry
from gearwright.commands import next_steps
from gearwright.commands.correctable import Correctable, correctable, obstacle_to_reveal
from gearwright.commands.next_steps import NextStep
from gearwright.core.action import SystemCommand
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.modifier import Modifier
from gearwright.core.names import key
from gearwright.core.rule import Documented
from gearwright.core.wording import spoken
from gearwright.web.access import Visit
from gearwright.web.calculator_form import as_typed
from gearwright.web.forms import Form


def after(visit: Visit, card: Card) -> list[NextStep]:
    return next_steps.after_thing(visit.view.call, card.name, card.kind)


def after_answer(visit: Visit, kind: type[Documented], inputs: Raw) -> list[NextStep]:
    if not issubclass(kind, SystemCommand) or kind.writes:
        return []
    return next_steps.after_answer(visit.view.call, kind.command, inputs)


def after_event(visit: Visit, entry: Entry) -> list[NextStep]:
    """A roll that stands can be made again."""
    if entry.state != "stands" or entry.event is None:
        return []
    return next_steps.after_roll(visit.view.call, visit.view.event(entry.event))


def obstacle(visit: Visit, project: Card, inputs: Raw | None = None) -> str:
    return next_steps.obstacle_to_work(visit.view.call, project.name, inputs)


def others_might(visit: Visit, project: Card) -> bool:
    """Whether another character might get past what holds up a project's next roll."""
    if any(need.is_project for need in project.bill.needs):
        return False
    own = {key(one.name) for one in held_now(visit.view) if one.owner}
    shared = (line for line in project.bill.costs if line.stock and key(line.name) not in own)
    return not any(line.shortfall and not line.owner for line in shared)


def corrections(visit: Visit, entry: Entry) -> Correctable:
    return correctable(visit.view.call, entry.event or 0)


def why_not_reveal(visit: Visit, card: Card) -> str:
    return obstacle_to_reveal(visit.view.call, card.name, card.kind)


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


def particulars(step: NextStep, subject: str = "") -> list[str]:
    """Who does it, and with what. The page's own subject goes without saying."""
    words = [f"By {step.by}" if step.by else ""]
    for name, text in _texts(step).items():
        label = InputField(name).label
        if name == "using":
            words.append(" + ".join(spoken(one) for one in re.findall(r"\w[^,+\n]*", text)))
        elif text not in (subject, "", *step.offer.label.split()):
            words.append(label if text == "yes" else f"{label}: {', '.join(text.splitlines())}")
    return list(filter(None, [*words, step.waits_for and f"Waits for {step.waits_for}"]))


def _texts(step: NextStep) -> dict[str, str]:
    return field_texts({**step.offer.inputs, **step.more})


def field_texts(given: Mapping[str, Any]) -> dict[str, str]:
    """Inputs as the text in a form's fields."""
    inputs = dict(given)
    for name, value in inputs.items():
        # An amendment stores its modifiers as tables.
        if name.endswith("modifiers") and isinstance(value, list):
            inputs[name] = [_modifier(one) if isinstance(one, Mapping) else one for one in value]
    return as_typed(inputs)


def _modifier(values: Mapping[str, Any]) -> str:
    one = Modifier(**values.get("modifier", values))
    rolls = f"{values['first']}-{values['last']}: " if "first" in values else ""
    return f"{rolls}{one}"


def missing_kinds(visit: Visit, form: Form, faults: Sequence[str]) -> list[str]:
    """The kinds of thing that a form's faults say are missing, if the visitor may add them."""
    said = " ".join([*faults, str(form.error or "")])
    asked = {field.names for field in form.fields}
    addable = visit.view.system.addable if visit.is_game_master else ()
    return [kind for kind in addable if kind in asked and f" no {kind}" in said]
