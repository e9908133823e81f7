"""Limits that more than one part of the product shares. docs/limits.md lists them all."""

POOL = 1_000
MODIFIERS = 50
TARGET = 2_000
FILE_TARGET = 100_000
NAME = 100
ENTRIES = 1_000
NOTE = 2_000
SEED = 2**63 - 1
TURNS_A_ROLL = 10_000
DICE_A_ROLL = 100_000
WORK_BUDGET = 30_000_000_000
HOUSE_RULES_BYTES = 256 * 1024
