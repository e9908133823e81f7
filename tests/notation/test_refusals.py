"""How notation is refused, and what is just within its limits."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright.core.errors import BadInput
from gearwright.dice.notation import limits, parse
from gearwright.engine.roll import Roll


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
        ("2d6/2", ["2d6/2 rounded down", "2d6/2 rounded up"]),
        ("6/(d6-1) rounded up", ["character 3", "divided by 0"]),
        ("d6rr<=6", ["never end"]),
        ("d100rr<=99", ["limit", "90%"]),
        ("(3-3)d(1-1)", ["one side"]),
        ("8d6>=(3+4)", ["has no 7"]),
        ("6d10!>=9>=8", ["explode on 9"]),
        ("4d6 d4", ["Join dice"]),
        ("1d20 attack", ["# attack"]),
        ("1d20+str", ["no names"]),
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
    ("text", "spellings"),
    [
        ("4d6r1kh3", ["4d6ro1kh3", "4d6rr1kh3"]),
        ("1d10x10", ["1d10*10", "1d10x=10"]),
        ("2d6 x 5", ["2d6*5", "2d6x=5"]),
        ("5+1d20>=15", ["1d20+5>=15", "5+(1d20>=15)"]),
        ("5+2d20kh1>=15", ["2d20kh1+5>=15", "5+(2d20kh1>=15)"]),
        ("1d20>=15+5", ["(1d20)>=15+5", "(1d20>=15)+5"]),
        ("1d20+1d4>=15", ["(1d20+1d4)>=15"]),
        ("1d6 + 1d8 k1", ["max(1d6, 1d8)", "1d6 + 1d8"]),
        ("d6+d8kl", ["min(d6, d8)", "d6+d8"]),
        ("8d6>=2d6", ["(8d6)>=2d6"]),
        ("2d6=6", ["2d6cs=6", "(2d6)=6"]),
        ("2d6!=6", ["2d6x=6", "(2d6)!=6"]),
        ("2d6ro<3", ["2d6ro<=3", "2d6ro<=2"]),
        ("4d6kh3ro1", ["4d6ro1kh3"]),
        ("2d6ro1!", ["2d6ro1", "2d6!"]),
        ("6d10>=8!>=9", ["6d10>=8x>=9", "(6d10>=8!)>=9"]),
        ("8d6[fire]>=5", ["8d6>=5[fire]", "(8d6[fire])>=5"]),
    ],
)
def test_two_meanings_are_refused_with_spellings_that_work(text, spellings):
    with pytest.raises(BadInput) as refusal:
        Roll(text)
    offered = str(refusal.value).partition("rite")[2]
    assert [s for s in spellings if f" {s} " not in offered and f" {s}." not in offered] == []
    assert len({parse(spelling) for spelling in spellings}) == len(spellings)


@pytest.mark.parametrize(
    ("text", "feature"),
    {
        "3d6!!": "Compounding",
        "3d6!p": "Penetrating",
        "3d6xo": "only once",
        "3d6e6": "Exploding with e",
        "6d10>=7f1": "failures",
        "d20cf<=2": "critical failures",
        "2d6min2": "minimum for each die",
        "2d6ma5": "maximum for each die",
        "{d6,d8}kh1": "{…}",
        "(d6,d8)kh1": "Lists",
        "4d6sa": "Sorting",
        "4d6u": "Unique",
        "d8ra8": "Re-rolling and adding",
        "4d6rol1": "highest or lowest",
        "4d6ro<>3": "every face but one",
        "4d6k>3": "by their face",
        "4dF.1": "kinds of Fate dice",
        "4dF!": "Fate dice that explode",
        "(d4)d6": "rolled number",
        "6#4d6": "Repeating",
        "d6^2": "Powers",
        "d8%3": "Remainders",
        "d8*1.5": "Fractions",
        "floor(d8/3)": "floor",
    }.items(),
)
def test_what_is_not_supported_is_named(text, feature):
    with pytest.raises(BadInput, match="not supported") as refusal:
        Roll(text)
    assert feature in str(refusal.value).partition("'. ")[2]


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
PIECES += [*",#", "ro", "rr1", "dF", "max(", "[a]", "/2 rounded up"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_gives_a_result_or_a_known_error(text):
    try:
        roll = Roll(text)
    except BadInput as error:
        message = str(error)
    else:
        message = roll.odds().answer
        assert parse(str(parse(text))) == parse(text)
        assert roll.roll(seed=1).outcome in roll.odds().odds
    assert not set(message) & set("\x00\x1b\r\n")
    assert message.endswith(".")


def test_the_grammar_is_not_imported_until_notation_is_read():
    code = "import sys, gearwright.engine.roll; sys.exit(sys.argv[1] in sys.modules)"
    module = "gearwright.dice.notation.grammar"
    assert subprocess.run([sys.executable, "-c", code, module], check=False).returncode == 0
