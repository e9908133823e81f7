import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearwright import BadInput
from gearwright.core.lists import joined, split_list
from gearwright.systems import load


def modifiers(typed):
    check = load("quest").rule("check")(pool=5, difficulty=1, modifiers=typed)
    return [str(one) for one in check.modifiers]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Tools=+1, Rain=-1", ["Tools=+1", "Rain=-1"]),
        ("Tools=1,Rain=-1", ["Tools=+1", "Rain=-1"]),
        ("Tools +1; -1 Rain\n+2", ["Tools=+1", "Rain=-1", "Modifier=+2"]),
        ("Curse=-1, hidden", ["Curse=-1 hidden"]),
        ("Curse=-1, Hidden, Tools=+1", ["Curse=-1 hidden", "Tools=+1"]),
        ("Tools=+1, Hidden door=-1", ["Tools=+1", "Hidden door=-1"]),
        ("Rain, heavy=-2, Tools=+1", ["Rain, heavy=-2", "Tools=+1"]),
        ('"Rain, heavy"=-2', ["Rain, heavy=-2"]),
        ("+2 Blessing, greater", ["Blessing, greater=+2"]),
        ("Tools (2, both)=+1,", ["Tools (2, both)=+1"]),
        ("+1 sword=+1", ["+1 sword=+1"]),
    ],
)
def test_modifiers_on_one_line(typed, read):
    assert modifiers(typed) == modifiers([typed]) == read


@pytest.mark.parametrize(
    "typed", ["Tools=+1 Rain=-1", "Tools +1 Rain -1", "Tools=+1, Rain", "Tools=x, Rain=-1"]
)
def test_a_line_that_is_not_all_modifiers_is_refused(typed):
    with pytest.raises(BadInput, match="modifiers"):
        modifiers(typed)


def test_entries_with_commas_of_their_own_have_semicolons_between_them():
    parts = "Boiler: reproduction, simple, size 2; Valve: reproduction, simple, size 1"
    machine = load("nwod").rule("machine")
    example = {**machine.examples[0], "components": parts, "assistants": "Otto=5, 4"}
    assert [one.name for one in machine(**example).components] == ["Boiler", "Valve"]
    assert [one.pool for one in machine(**example).assistants] == [5, 4]


@given(st.lists(st.from_regex(r"[a-z]{1,3}([,;] [a-z]{1,3}){0,2}", fullmatch=True)))
def test_a_list_reads_back_as_it_was_written(names):
    assert split_list(joined(names)) == names
