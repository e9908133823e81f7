"""Which of a rule's inputs a form shows at once. The rest are folded away."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from gearwright.core.errors import GearwrightError
from gearwright.core.fields import InputField, fields_of, flattened
from gearwright.core.form_layout import START, WITHIN, FormLayout
from gearwright.core.inputs import Raw
from gearwright.core.rule import Rule
from gearwright.web.access import Visit
from gearwright.web.layouts import layout_of

_ALWAYS_SHOWN = ("like", "modifiers")


def layout_for(
    visit: Visit, rule: type[Rule], inputs: tuple[InputField, ...], by: str | None
) -> FormLayout:
    """The system's layout, or else one from the rule's examples. With no sheet, more is asked."""
    layout = layout_of(visit.view.system, rule)
    if layout and (by or visit.character):
        return layout
    layout = layout or FormLayout(rule, (START, WITHIN))
    usual = (field.name for field in usual_inputs(visit, rule, inputs, by))
    more = [layout.asks.get(name, name) for name in usual]
    return replace(layout, first=(*layout.first, *more))


def usual_inputs(
    visit: Visit, rule: type[Rule], inputs: tuple[InputField, ...], by: str | None
) -> Iterable[InputField]:
    """The inputs that the rule needs or its examples use, unless the sheet supplies them."""
    by = by or visit.character
    first, *others = [rule.respelled(example) for example in rule.examples[:2]] or [{}]
    usual = {field.name for field in fields_of(rule) if field.required} | first.keys()
    usual |= {name for name, _ in flattened(first, inputs) if InputField(name).is_entry}
    usual |= {b.name for b in inputs if b.default is None and any(b.name in one for one in others)}
    # A whole side of a contest, such as `second.hp`, can come from an opponent's sheet.
    rivals = [name for name in visit.view.names("character") if name != by][:4]
    sides = [{b.name: one for b in inputs if b.names == "character"} for one in rivals]
    for name in list(usual) if by else ():
        whole = name.partition(".")[0]
        rest = {other: value for other, value in first.items() if other != whole}
        for side in [{}, *(sides if whole != name else [])]:
            with suppress(GearwrightError):
                if _holds(visit.view.inputs(rule.command, by=by, **rest | side), name):
                    usual.discard(name)
        if name in usual and _spared(visit, rule, by, rest, name):
            usual.discard(name)
    for field in inputs:
        if field.name in (*usual, *_ALWAYS_SHOWN) or field.names or field.required:
            yield field


def _spared(visit: Visit, rule: type[Rule], by: str | None, rest: Raw, name: str) -> bool:
    """Whether the rule asks for it only when there is no sheet, which answers in another way."""
    try:
        visit.view.rule(rule.command, **rest)
    except GearwrightError as error:
        if any(problem.field == name for problem in error.problems):
            with suppress(GearwrightError):
                visit.view.rule(rule.command, by=by, **rest)
                return True
    return False


def _holds(inputs: Raw, name: str) -> bool:
    whole, _, part = name.partition(".")
    return whole in inputs and (not part or part in inputs[whole])
