"""Forecasts and the lab's reports as pictures for a forum post."""

import io
import os
import threading
import warnings
from pathlib import Path

from gearwright.core.errors import BadInput
from gearwright.core.wording import quoted

FORMATS = ("png", "svg")
_DOTS_AN_INCH = 110
# Matplotlib's settings are global, and the web server draws from several threads.
_DRAWING = threading.Lock()


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise BadInput(f"A chart's file name must end in .png or .svg, unlike {quoted(path)}.")
    return suffix


def chart(report: object, format: str = "png") -> bytes:
    """A picture of a forecast, a project's card, a sweep, a solution, a comparison or advice."""
    if format not in FORMATS:
        raise BadInput(f"A chart is png or svg, not {quoted(format)}.", "format")
    # Matplotlib takes longer to import than any other command takes to run.
    import matplotlib

    from gearwright.publish.drawing import STYLE, drawn

    picture = io.BytesIO()
    with _DRAWING, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        # A name in a script that the font lacks still gets its chart.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        undated = {"Date": None} if format == "svg" else {}
        drawn(report).savefig(picture, format=format, dpi=_DOTS_AN_INCH, metadata=undated)
    return picture.getvalue()


def plot(report: object, path: str | os.PathLike[str]) -> None:
    """Save a report's chart. The file's name says whether it is PNG or SVG."""
    picture = chart(report, format_of(path))
    try:
        Path(path).write_bytes(picture)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"Cannot write the chart {quoted(path)}: {reason}.") from None
