"""Dice notation, a file to each stage: grammar, syntax, meaning, limits, roll, odds and words."""

from gearwright.dice.notation.expression import Expression, Notation, parse

__all__ = ["Expression", "Notation", "parse"]
