"""Limits that more than one part of the product shares. docs/limits.md lists them all."""

POOL = 1_000
MODIFIERS = 50
TARGET = 2_000
NAME = 100
ENTRIES = 1_000
NOTE = 2_000
SEED = 2**63 - 1
TURNS_A_ROLL = 10_000
ROLLS_A_SERIES = 50
DICE_A_ROLL = 100_000
WORK_BUDGET = 30_000_000_000
HOUSE_RULES_BYTES = 256 * 1024
RACE_WORK = 4_000_000_000

# System files.
FILE_BYTES = 64 * 1024
FILE_RULES = 30
FILE_ENTRIES = 100  # in the sheet, or in any one list of a rule
FILE_COUNTERS = 20
FILE_TABLE_ENTRIES = 1_000
FILE_DEPTH = 100  # of a formula, counting the values that it reads
FILE_NUMBER = 10**9
FILE_RESULT = 10**15
FILE_TARGET = 100_000
FILE_TURNS = 10_000
FILE_PARTS_A_ROLL = 300_000  # the turns of one roll, times the parts of their formulas
