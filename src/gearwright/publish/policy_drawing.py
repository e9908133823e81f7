"""Draws the picture of a strategy with Matplotlib."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from gearwright.core.wording import number, plain
from gearwright.lab.policies import Picture, spread

_PLAIN, _NO_WAY, _EDGE = "#d5d9df", "#ffffff", "#8a8f98"


def draw_policy(plot: Axes, picture: Picture, case: str, colours: Sequence[str]) -> None:
    def colour(move: int | None) -> str:
        return _NO_WAY if move is None else colours[(move - 1) % len(colours)] if move else _PLAIN

    plot.imshow(
        np.array([[to_rgb(colour(n)) for n in row] for row in picture.cells]), aspect="auto"
    )
    plot.plot([picture.here], [0], "o", color="white", mec="black")
    across, down = spread(len(picture.columns), 10), spread(len(picture.rows), 8)
    plot.set_xticks(across, [number(picture.columns[n]) for n in across])
    plot.set_yticks(down, [_wrapped(picture.rows[n]) for n in down])
    title = plain(": ".join(filter(None, [case, picture.title])))
    plot.set(xlabel=picture.across, ylabel=picture.down, title=textwrap.shorten(title, 80))
    patches = [Patch(fc=colour(n), ec=_EDGE, label=_wrapped(t)) for n, t in picture.key]
    plot.legend(handles=patches, loc="upper left", bbox_to_anchor=(1, 1))


def _wrapped(text: str) -> str:
    # Matplotlib leaves a label that begins with an underscore out of the legend.
    return " " + textwrap.fill(plain(text), 24, max_lines=2, placeholder="…")
