"""The report of `verify`, as blocks and as CSV rows."""

from collections.abc import Iterator

from gearwright.campaign.verifying import MOST_FAULTS, Verification
from gearwright.core.wording import counted
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line


@layout.blocks.register
def _blocks(report: Verification) -> Iterator[Block]:
    yield Heading("Verification")
    yield from map(Line, report.faults)
    if len(report.faults) == MOST_FAULTS:
        yield Line(f"Checking stopped after {MOST_FAULTS} faults.", "quiet")
    if report.revised:
        rolls = counted(report.revised, "roll")
        yield Line(f"Not replayed: {rolls} made under another revision of the rule.", "quiet")
    yield Line(report.verdict, "good" if report.sound else "bad")


@tabular.rows.register
def _rows(report: Verification) -> Iterator[tabular.Row]:
    yield ("figure", "value")
    yield from ((n, getattr(report, n)) for n in ("sound", "events", "replayed", "revised"))
    yield from (("fault", fault) for fault in report.faults)
