import pytest

from gearwright import nwod, reign
from gearwright.core.errors import BadInput
from gearwright.engine.roll import Roll


@pytest.mark.parametrize(
    ("rule", "as_marked", "meant"),
    [
        (nwod.Check(pool=2), "0,3,0,8", "10,3,10,8"),
        (reign.Check(pool=3), [0, 10, 4], "10,10,4"),
        (Roll(expression="d100+d10"), "00,0", "100,10"),
    ],
)
def test_a_zero_is_the_highest_face_of_a_d10_or_of_percentile_dice(rule, as_marked, meant):
    assert rule.roll(dice=as_marked).to_json() == rule.roll(dice=meant).to_json()


def test_a_zero_is_still_blank_on_a_fate_die_and_no_face_of_a_d6():
    assert Roll(expression="2dF").roll(dice="0,1").total == 1
    with pytest.raises(BadInput, match="0 is not a face of a d6"):
        Roll(expression="d6").roll(dice="0")


def test_the_command_line_reads_a_zero_so_too(run):
    assert run("roll 2d10 --dice 0,4 --json").json["total"] == 14
