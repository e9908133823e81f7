"""Blocks as HTML: the templates and styles that the web and the published pages share."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from gearwright.core import wording
from gearwright.core.amounts import signed, written
from gearwright.publish import layout


def environment(package: str, folder: str) -> Environment:
    """The templates of a folder, and `blocks.html`. Everything that they print is escaped.

    The folder gives `die.html`, because drawn dice would make a published page too large.
    """
    made = Environment(
        loader=ChoiceLoader([PackageLoader(package, folder), PackageLoader("gearwright.publish")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals["layout"] = layout
    made.filters |= {"written": written, "signed": signed}
    made.filters["shape"] = lambda block: type(block).__name__
    for name in ("percent", "number", "spoken", "timed", "counted"):
        made.filters[name] = getattr(wording, name)
    return made
