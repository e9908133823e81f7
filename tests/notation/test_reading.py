"""What notation means, how it rolls, and how it is refused."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright.core.errors import BadInput
from gearwright.dice.notation import limits, parse
from gearwright.dice.sources import DiceWanted
from gearwright.engine.roll import Roll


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


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("5d10>8", ["character 5", "5d10>=8 ", "5d10>=9 "]),
        ("5d10<3", ["5d10<=3 ", "5d10<=2 "]),
        ("5d10x>8", ["5d10x>=8 ", "5d10x>=9 "]),
        ("5d10!>=8", ["character 6", "5d10x>=8 ", "5d10>=8! "]),
        ("4d6!kh3", ["4d6kh3 ", "4d6! "]),
        ("2d6x10", ["2d6*10"]),
        ("2d6>=7", ["has no 7"]),
        ("d1!", ["never end"]),
        ("d6x>=1", ["never end"]),
        ("3d6!!", ["character 4", "Compounding"]),
        ("2d6kh3", ["keep 3 of 2"]),
        ("d0", ["character 2", "one side"]),
        ("2d6+*3", ["character 5", "'*3'"]),
        ("2d6+", ["its end", "number"]),
        ("(2d6", ["closing bracket"]),
        ("2d6/2", ["division"]),
        ("1 0", ["character 3"]),
        (" ", ["what to roll"]),
        ("9999999d999999999", ["limit of 2,000 dice"]),
        ("1500d6+1500d6", ["limit of 2,000 dice"]),
        ("d999999999", ["limit of 10,000 sides"]),
        ("9" * 400, ["limit of 1,000,000,000"]),
        ("999999999*999999999", ["limit", "for a total"]),
        ("1000d1000", ["limit of 200,000 different totals"]),
        ("1000d100kh500", ["limit", "steps"]),
        ("d100x>=2", ["limit", "90%"]),
        ("(" * 21 + "1" + ")" * 21, ["limit of 20 brackets"]),
        ("1+" * 300 + "1", ["limit of 500 characters"]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals_name_the_place_and_the_fix(text, mentions):
    with pytest.raises(BadInput) as refusal:
        Roll(text)
    assert [word for word in mentions if word not in str(refusal.value)] == []
    assert refusal.value.problems[0].field == "expression"


@pytest.mark.parametrize(
    "text",
    [
        f"{limits.DICE}d6",
        f"{limits.DICE}d10x>=2cs>=2",
        f"d{limits.SIDES}",
        "-(" * limits.NESTING + "d6" + ")" * limits.NESTING,
        "+".join(["d6"] * (limits.LENGTH // 3)),
    ],
    ids=lambda text: text[:20],
)
def test_a_roll_at_a_limit_has_odds(text):
    assert Roll(text).odds().odds[Roll(text).roll(seed=1).outcome] > 0


PIECES = [*"0123456dD%+-−*()!x<>= ", "d6", "2d10", "kh", "kl", "dl", "cs", ">=", "99999"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_gives_a_result_or_a_known_error(text):
    try:
        roll = Roll(text)
    except BadInput as error:
        message = str(error)
    else:
        message = roll.odds().answer
        assert roll.roll(seed=1).outcome in roll.odds().odds
    assert not set(message) & set("\x00\x1b\r\n")
    assert message.endswith(".")


def test_the_grammar_is_not_imported_until_notation_is_read():
    code = "import sys, gearwright.engine.roll; sys.exit(sys.argv[1] in sys.modules)"
    module = "gearwright.dice.notation.grammar"
    assert subprocess.run([sys.executable, "-c", code, module], check=False).returncode == 0
