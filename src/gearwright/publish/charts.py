"""Forecasts and the lab's reports as pictures for a forum post."""

import hashlib
import io
import os
import threading
import warnings
import zlib
from pathlib import Path

from gearwright.core.errors import BadInput
from gearwright.core.text import read_bytes, replace_file
from gearwright.core.wording import quoted

FORMATS = ("png", "svg")
_DOTS_AN_INCH = 110
_PNG_END = 12  # the bytes of the closing chunk
_LARGEST = 64 * 2**20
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
    return _signed(picture.getvalue(), format)


def _signed(picture: bytes, format: str) -> bytes:
    """The picture with its own digest in a comment, by which an unedited chart is known."""
    mark = b"Gearwright chart " + hashlib.sha256(picture).hexdigest().encode()
    if format == "svg":
        return picture + b"<!-- " + mark + b" -->\n"
    chunk = b"tEXtComment\0" + mark
    whole = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return picture[:-_PNG_END] + whole + picture[-_PNG_END:]


def _is_chart(content: bytes, format: str) -> bool:
    added = len(_signed(b"", format))
    if format == "svg":
        # Version control on Windows changes line ends, which is no edit.
        content = content.replace(b"\r\n", b"\n")
        return content == _signed(content[:-added], format)
    return content == _signed(content[: -added - _PNG_END] + content[-_PNG_END:], format)


def plot(report: object, path: str | os.PathLike[str]) -> None:
    """Save a report's chart as PNG or SVG, by its name. It replaces only an earlier chart."""
    format = format_of(path)
    try:
        file = Path(os.path.realpath(path))
        old = read_bytes(file, _LARGEST, "the file") if file.is_file() else b""
        if old and not _is_chart(old, format):
            raise BadInput(
                f"{quoted(path)} would be overwritten, and Gearwright did not draw it, or it was "
                "edited since. Move it away, or choose another name."
            )
        replace_file(file, chart(report, format))
    except BadInput:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"Cannot write the chart {quoted(path)}: {reason}.") from None
