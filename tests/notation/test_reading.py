"""What notation means, and how it rolls."""

import pytest

from gearwright.dice.notation import parse
from gearwright.dice.sources import DiceWanted
from gearwright.engine.roll import Roll
from gearwright.systems.ironkingdoms.things import SavedWeapon


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("2d6+3", [3, 4], 10),
        ("2D6 − 1", [3, 4], 6),
        ("d20", [20], 20),
        ("d%", [100], 100),
        ("(1d4+1)*2", [3], 8),
        ("1d4+1×2", [3], 5),
        ("10-(d4-d6)", [1, 5], 14),
        ("-d4+-1", [3], -4),
        ("0d6", [], 0),
        ("7", [], 7),
        ("4d6kh3", [1, 6, 3, 4], 13),
        ("4d6k3", [1, 6, 3, 4], 13),
        ("4d6dl1", [1, 6, 3, 4], 13),
        ("4d6dh1", [1, 6, 3, 4], 8),
        ("2d20kl1", [17, 4], 4),
        ("2d20KH", [17, 4], 17),
        ("8d6>=5", [5, 6, 5, 6, 5, 1, 2, 3], 5),
        ("3d6cs>=5", [5, 6, 4], 2),
        ("3d6<=2", [1, 2, 3], 2),
        ("3d6cs=4", [4, 5, 4], 2),
        ("4d6kh2>=4", [4, 5, 6, 1], 2),
        ("3d6!", [6, 1, 6, 6, 2, 3], 24),
        ("2d6!+d4", [6, 1, 2, 4], 13),
        ("5d10x10cs>=8", [10, 9, 8, 7, 1, 8], 4),
        ("2d10x>=9cs>=8", [9, 8, 10, 1], 3),
        ("2d10>=8!", [8, 10, 5], 2),
        ("1d10>=8!", [10, 10, 10, 3], 3),
        ("1d10x=10", [10, 3], 13),
        ("1d6x1", [1, 3], 4),
        ("4d6d1", [1, 6, 3, 4], 13),
        ("2d6ro<=2+d4", [1, 5, 2, 4], 11),
        ("2d6rr1", [1, 1, 1, 4, 2], 6),
        ("4d6ro1kh3", [1, 2, 3, 4, 6], 13),
        ("2d6ro1>=5", [1, 5, 6], 2),
        ("2d6 >= 5", [3, 4], 0),
        ("(2d6)>=7", [3, 4], 1),
        ("1d20+13>=19", [5], 0),
        ("3d6+1<=9", [1, 3, 4], 1),
        ("1d20+2 > 1d20+1", [4, 5], 0),
        ("max(1d8!, 1d6!)", [8, 3, 5], 11),
        ("MIN(2d6, 7)", [6, 6], 7),
        ("3d6 / 2 rounded up", [1, 2, 4], 4),
        ("-d6/2 rounded down", [3], -2),
        ("(1+1)d(2*3)", [6, 5], 11),
        ("1d20+5 # 2d6 - attack", [9], 14),
        ("2+3d6>=5", [5, 6, 1], 4),
        ("1d6>=5+1d8>=5", [5, 8], 2),
        ("5+1d20cs>=15", [15], 6),
        ("1d20kh1+5", [7], 12),
    ],
)
def test_a_roll_uses_exactly_these_faces(text, faces, total):
    result = Roll(text).roll(dice=faces)
    assert (result.total, result.outcome, result.dice) == (total, str(total), faces)


def test_the_explanation_marks_each_die_and_shows_the_sum():
    echo, step = Roll("3d6kh2 - 1d10>=8! * 2").roll(dice="2,6,2,10,3").steps
    assert echo.text.startswith("(3 dice of 6 sides, keeping the highest 2) minus ")
    assert [(die.face, die.mark, die.added) for die in step.dice] == [
        (2, "", False),
        (6, "", False),
        (2, "dropped", False),
        (10, "hit", False),
        (3, "miss", True),
    ]
    assert step.text == "8 − 1 × 2 = 6"


@pytest.mark.parametrize(
    ("text", "faces", "working"),
    [
        ("1d8+1d6[fire]+3", "2,4", "2 + 4 [fire] + 3 = 9"),
        ("d6[two-handed_axe]", "2", "2 [two-handed_axe]"),
        ("1d20+13>=19", "5", "5 + 13 = 18, which is less than 19"),
        ("(2d6)>=7", "3,4", "7, which is at least 7"),
        ("max(d8, d6)-9", "2,5", "max(2, 5) − 9 = −4"),
        ("3d6/2 rounded up", "1,2,4", "7 / 2 rounded up = 4"),
    ],
)
def test_the_explanation_shows_the_working(text, faces, working):
    assert Roll(text).roll(dice=faces).steps[1].text == working


def test_a_re_rolled_die_is_struck_out_and_its_new_face_follows_the_pool():
    _, step = Roll("2d6ro1").roll(dice="1,4,1").steps
    marks = [(die.face, die.mark, die.added) for die in step.dice]
    assert marks == [(1, "dropped", False), (4, "", False), (1, "", True)]


def test_labels_and_the_comment_are_shown_as_typed():
    result = Roll("d6 [Fire_Bolt − 1] # 2 × luck").roll(dice=[3])
    assert result.title == "Roll 1d6[Fire_Bolt − 1] # 2 × luck"
    assert result.steps[0].text == "1 die of 6 sides [Fire_Bolt − 1]."


def test_fate_dice_show_their_own_faces():
    result = Roll("4dF+2").roll(dice="1,2,3,3")
    assert (result.total, [die.face for die in result.steps[1].dice]) == (3, [-1, 0, 1, 1])


@pytest.mark.parametrize(
    ("stored", "meant"),
    [("1d6+1d8k1", "1d6+(1d8k1)"), ("5 + d20>=15 - d6>=2", "5 + (d20>=15) - (d6>=2)")],
)
def test_a_stored_weapon_keeps_the_meaning_that_it_had(stored, meant):
    assert SavedWeapon(damage=stored).damage == meant


def test_missing_faces_are_named():
    with pytest.raises(DiceWanted, match=r"1d6.*added"):
        Roll("2d6!").roll(dice="6,1")


@pytest.mark.parametrize(
    ("text", "usual", "words"),
    [
        ("D% + 3", "1d100+3", "1 die of 100 sides plus 3"),
        ("4d6dl1", "4d6kh3", "4 dice of 6 sides, keeping the highest 3"),
        ("2d20kl", "2d20kl1", "2 dice of 20 sides, keeping the lowest"),
        ("(d4+1)*2", "(1d4+1)*2", "(1 die of 4 sides plus 1) times 2"),
        ("4df", "4dF", "4 Fate dice (−1, 0 or 1)"),
        ("2d6RO<=2", "2d6ro<=2", "2 dice of 6 sides, re-rolling each 2 or less once"),
        ("d6rr=1", "1d6rr1", "1 die of 6 sides, re-rolling each 1 until none is left"),
        ("d10x=9", "1d10x=9", "1 die of 10 sides, adding a die for each 9"),
        ("(2d6)≥7", "(2d6)>=7", "whether 2 dice of 6 sides is at least 7 (1 if so, 0 if not)"),
        ("min(2d6,7)", "min(2d6, 7)", "the lowest of 2 dice of 6 sides and 7"),
        (
            "5d10x>=9cs>=8",
            "5d10x>=9cs>=8",
            "5 dice of 10 sides, adding a die for each 9 or more, "
            "counting each 8 or more as a success",
        ),
    ],
)
def test_the_echo(text, usual, words):
    assert (str(parse(text)), parse(text).words) == (usual, words)


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [("2d6+3", 5, 15), ("3d6!", 3, None), ("10-d6!", None, 9), ("d6!*0", 0, 0), ("d6x1", 2, None)],
)
def test_bounds(text, least, most):
    assert (parse(text).minimum, parse(text).maximum) == (least, most)
