from decimal import Decimal

import pytest

from gearwright.core.amounts import so_much


@pytest.mark.parametrize(
    "said", ["1 Action", "1 Research Point", "1 Worker", "1 Coin", "1 Plank", "1 Day"]
)
def test_one_of_a_plural_name_is_singular(said):
    name = f"{said[2:]}s"
    assert (so_much(Decimal(1), name), so_much(Decimal(2), name)) == (said, f"2 {name}")


@pytest.mark.parametrize("name", ["Gold", "Brass", "Gas", "Lens", "Canvas", "Status", "Supplies"])
def test_any_other_name_is_left_alone(name):
    assert so_much(Decimal(1), name) == f"1 {name}"
