"""The layouts of a system's forms. Only the web asks for them, so a command never loads them."""

from importlib import import_module
from importlib.util import find_spec

from gearwright.core.form_layout import FormLayout
from gearwright.core.system import System


def layouts_of(system: System) -> tuple[FormLayout, ...]:
    """A new campaign leads to the first, if that is a rule's."""
    if system.from_file:
        from gearwright.systems.files.forms import layouts

        return layouts(system.rules)
    module = f"gearwright.systems.{system.name}.forms"
    return import_module(module).FORMS if find_spec(module) else ()


def layout_of(system: System, of: type | None) -> FormLayout | None:
    return next((layout for layout in layouts_of(system) if layout.of is of), None)
