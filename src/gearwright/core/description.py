"""The public words about a character, which every system's sheet has."""

from typing import Annotated

from gearwright.core.marks import about
from gearwright.core.names import Note
from gearwright.core.result import Section

# The field's name, and its type.
DESCRIPTION = "description"
Described = Annotated[Note, about("Who they are. Players can read it.")]


def described(description: str) -> Section:
    """A description as a card shows it."""
    return Section.of("", [(line,) for line in description.splitlines() if line])
