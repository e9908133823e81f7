from benchmarks.measuring import Figure, milliseconds

CRAFT = (
    "nwod.Craft(tier='reproduction', complexity='advanced', size=16, quantity={}, attribute=3, "
    "crafts=4, assistants=[5] * {}, rulings={{'roll_limit': 'none'}}).odds()"
)
MACHINE = (
    "nwod.Machine(components=[f'Part {{n}}: elaborate, size {{2 * n}}' for n in range({})], "
    "tier='invention', attribute=3, crafts=4, science=3, assistants=[5] * {}, willpower={}).odds()"
)


def measure():
    took = milliseconds(CRAFT.format(7, 6), CRAFT.format(1, 0))
    yield Figure("Craft forecast: 40 successes with six assistants", took, "ms", 100)
    took = milliseconds(MACHINE.format(8, 3, 5), MACHINE.format(1, 0, 0))
    yield Figure("Machine forecast: eight components, three assistants, Willpower", took, "ms", 100)
