"""Asking for missing faces and for a player's choices.

Nothing waits inside a rule or holds the campaign: the rule is run again with each answer.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from gearwright.core.errors import BadInput
from gearwright.core.result import faces_of
from gearwright.core.wording import plain
from gearwright.dice.live import ChoiceWanted
from gearwright.dice.sources import DiceSource, DiceWanted, Typed, as_read, dice_source, parse_faces

T = TypeVar("T")


def with_answers(given: Mapping[str, Any], play: Callable[[DiceSource, list[int], bool], T]) -> T:
    """Call `play(dice, choices, ask)` until it has all that it needs."""
    source = dice_source(given.get("dice"), given.get("seed"))
    interactive = sys.stdin is not None and sys.stdin.isatty() and not given.get("as_json")
    choices: list[int] = []
    while True:
        try:
            return play(source, choices, interactive)
        except DiceWanted as wanted:
            if not interactive or not isinstance(source, Typed):
                raise
            source.add(_faces(wanted))
        except ChoiceWanted as wanted:
            choices.append(_choice(wanted))


def _faces(wanted: DiceWanted) -> list[int]:
    def checked(text: str) -> list[int]:
        try:
            faces = [as_read(face, wanted.sides) for face in parse_faces(text)]
        except BadInput as fault:
            raise click.UsageError(str(fault)) from None
        possible = faces_of(wanted.sides)
        if len(faces) > wanted.count or not all(face in possible for face in faces):
            raise click.UsageError(
                f"Give {wanted.count} faces from {possible[0]} to {possible[-1]}."
            )
        return faces

    question = plain(f"Roll {wanted.dice} for {wanted.purpose}")
    faces: list[int] = click.prompt(question, value_proc=checked, err=True)
    return faces


def _choice(wanted: ChoiceWanted) -> int:
    choice = wanted.choice
    click.echo(plain(f"{wanted.label}: {' '.join(map(str, wanted.faces))}"), err=True)
    for number, option in enumerate(choice.options, 1):
        click.echo(plain(f"  {number}. {option}"), err=True)
    offered = click.IntRange(1, len(choice.options))
    picked: int = click.prompt(plain(choice.question), choice.picked + 1, type=offered, err=True)
    return picked - 1
