"""Faults and warnings, each at its field and in the form's words rather than TOML's."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gearwright.core.wording import quoted
from gearwright.systems.files import Fault
from gearwright.systems.files.faults import Path
from gearwright.web.editor.draft import Row
from gearwright.web.editor.parts import RULES, SINGLE
from gearwright.web.editor.writing import Spot

_EMPTY = "This is empty."
_REWORDED = {
    r'^This is missing\. (Name the \w+), like name = "(.*)"\.': r"\1, like “\2”.",
    r"^There is no (rule|outcome)\. Begin .*": r"There is no \1 yet. Fill in at least one.",
    r"^This is empty\. Give it entries.*": f"{_EMPTY} Write a line like small = 4.",
    r"^Give min and max, or choices.*": "Give a min and a max, or choices, or a table: just one.",
    r"^This must be a whole number, not ''\.": "This needs a whole number.",
    r"Give the rule a target, or leave this out\.": "Empty this, or give the rule a target.",
    r"Leave this out, or add another (\w+) after it\.": r"Empty this, or move the \1 up.",
    r"test it in a when\.": "test it in an outcome’s “When”.",
    r"Dice stand only in values\.": "Dice go only under “Dice and values”.",
    r"Give a gain instead\.": "Untick this, and give the progress gained.",
}


class Remark(NamedTuple):
    """`field` is a name in the form, if it has one. `marked` is a formula, cut around the place."""

    text: str
    field: str = ""
    where: str = ""
    marked: tuple[str, ...] = ()
    warning: bool = False
    line: int | None = None


def placed(fault: Fault, spots: Mapping[Path, Spot] | None, *, warning: bool = False) -> Remark:
    """Without `spots` it is for the text, whose words are the file's own."""
    paths = (fault.path[:n] for n in range(len(fault.path), 0, -1))
    path = next((one for one in paths if one in (spots or {})), None)
    if spots is None or path is None:
        return Remark(fault.text, warning=warning, line=fault.line)
    text, spot = fault.reason, spots[path]
    for theirs, ours in _REWORDED.items():
        text = re.sub(theirs, ours, text)
    if deeper := fault.path[len(path) :]:
        text = f"{quoted(str(deeper[0]).strip())}: {text}"
    marked: tuple[str, ...] = ()
    if fault.place and not fault.formula:
        text = "This needs a number or a formula."
    elif fault.place:
        start, end = fault.place
        marked = (fault.formula[:start], fault.formula[start:end] or " ", fault.formula[end:])
    inside = deeper or fault.place or fault.formula or text.startswith(_EMPTY)
    return Remark(text, spot.content if inside else spot.name, spot.words, marked, warning)


def contradictions(draft: Row) -> Iterator[Remark]:
    """In the file a target alone makes long work, so the checker cannot see this."""
    for n, rule in enumerate(draft.rows(RULES)):
        if rule.kind == SINGLE and rule.texts.get("target", "").strip():
            text = "A single roll has no target. Empty this, or make the rule long work."
            yield Remark(text, f"rule.{n}.target", f"Rule {n + 1}, target")
