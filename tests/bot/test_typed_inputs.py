"""One line of inputs, as people type it."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearwright import BadInput
from gearwright.bot.typed_inputs import parsed, table
from gearwright.campaign.preparing import every_input
from gearwright.systems import load

QUEST, NWOD, DUELS = (every_input(load(name)) for name in ("quest", "nwod", "ironkingdoms"))


@pytest.mark.parametrize(
    "line",
    [
        "using: mind; success_on: 4; new",
        "using=mind;success on=4;new;",
        "Using mind; Success-On 4; NEW",
        "using: mind\nsuccess_on: 4\n\nnew",
        "new, using = mind, success_on = 4",
        "--using mind --success-on 4 --new",
        "  using:\u00a0mind success_on:4 ; ; new",
    ],
)
def test_each_way_of_typing_gives_the_same(line):
    assert parsed(line, QUEST) == {"using": ["mind"], "success_on": "4", "new": True}


@pytest.mark.parametrize(
    ("line", "modifiers", "rest"),
    [
        ("modifiers: Good tools=+1", ["Good tools=+1"], {}),
        ("modifier Rain=-1 size=2", ["Rain=-1"], {"size": "2"}),
        ("modifiers: Rain=-1, tools=+1", ["Rain=-1, tools=+1"], {}),
        ("modifiers: Hex=-1, hidden, Luck=1; modifiers: +2", ["Hex=-1, hidden, Luck=1", "+2"], {}),
        ("modifiers:; tier:", [], {"tier": ""}),
    ],
)
def test_modifiers_are_told_from_other_inputs(line, modifiers, rest):
    assert parsed(line, NWOD) == {"modifiers": modifiers, **rest}


def test_nested_inputs_and_strange_names_are_passed_on():
    assert parsed("first.skills: bluff=3, sense motive 2; second.hp 9; dificulty: 2", DUELS) == {
        "first.skills": ["bluff=3, sense motive 2"],
        "second.hp": "9",
        "dificulty": "2",
    }


@pytest.mark.parametrize(("line", "why"), [("tier", "needs a value"), ("tier 1; tier 2", "twice")])
def test_what_would_be_lost_is_refused(line, why):
    with pytest.raises(BadInput, match=why):
        parsed(line, QUEST)


def test_a_table_of_amounts():
    found = table("Gold=1,200, Pig iron: 2.5; Otto's Actions 1,", "cost")
    assert found == {"Gold": "1,200", "Pig iron": "2.5", "Otto's Actions": "1"}
    for faulty in ("Gold", "Gold=1, Gold=2"):
        with pytest.raises(BadInput, match="`cost`"):
            table(faulty, "cost")


@given(st.lists(st.sampled_from([*" ;:=,-\n1x", "tier", "modifiers", "new", "skills", "hidden"])))
def test_any_line_is_read_or_refused(words):
    for fields in (QUEST, DUELS):
        with suppress(BadInput):
            assert all(isinstance(name, str) for name in parsed("".join(words), fields))
