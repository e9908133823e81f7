import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearwright import BadInput, quest
from gearwright.core.modifier import Modifier
from gearwright.core.wording import percent, plain


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Rain=-1", ("Rain", -1, False)),
        (" Heavy  rain = −2 ", ("Heavy rain", -2, False)),
        ("+2 Blessing", ("Blessing", 2, False)),
        ("Mark 2 tools +1", ("Mark 2 tools", 1, False)),
        ("Curse=-1 hidden", ("Curse", -1, True)),
        ("-1", ("Modifier", -1, False)),
        (3, ("Modifier", 3, False)),
    ],
)
def test_modifiers_are_read_as_typed(text, read):
    assert tuple(Modifier.model_validate(text).part) == read


def test_every_fault_is_reported_at_once():
    with pytest.raises(BadInput) as refused:
        quest.Check(pool=3000, dificulty=1, modifier="rain")
    assert [problem.field for problem in refused.value.problems] == [
        "pool", "modifiers", "difficulty", "dificulty",
    ]  # fmt: skip
    assert "limit of 1,000" in str(refused.value)
    assert "Did you mean difficulty?" in str(refused.value)


def test_a_rule_is_frozen_and_hashable():
    rule = quest.Check(pool=3, difficulty=1, rulings={"critical": "at_least"})
    assert {rule: 1}[quest.Check(pool="3", difficulty=1, rulings=["critical=at_least"])] == 1
    with pytest.raises(ValueError, match="frozen"):
        rule.pool = 4
    assert rule.changed(pool=4).book is rule.book


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_no_chance_is_rounded_to_impossible_or_certain(chance):
    assert percent(chance) not in ("0%", "0.0%", "100%", "100.0%")


@given(st.text())
def test_plain_text_holds_no_control_character(text):
    assert not any(ord(letter) < 32 or 127 <= ord(letter) < 160 for letter in plain(text))


@given(
    st.dictionaries(
        st.sampled_from(list(quest.Invention.model_fields)),
        st.text(max_size=8) | st.integers() | st.none() | st.lists(st.text(max_size=5), max_size=2),
    )
)
def test_any_inputs_give_a_rule_or_a_known_error(raw):
    try:
        rule = quest.Invention(**{"pool": 5, "difficulty": 2, "tier": 1} | raw)
    except BadInput as refusal:
        assert refusal.problems  # noqa: PT017
    else:
        assert sum(rule.odds().odds.values()) == pytest.approx(1)
