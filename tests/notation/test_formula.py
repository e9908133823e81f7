"""The formulas of system files: their trees, their faults, and their groups of dice."""

import itertools
import math
import pickle
from collections import defaultdict

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright.core.errors import BadInput
from gearwright.dice.live import LiveTable
from gearwright.dice.notation import formula as f
from gearwright.dice.notation.formula import Misread, group_of, is_reserved, parse_formula
from gearwright.dice.sources import Typed


def shape(node):
    """The tree as a nested list, with the operator first."""
    below = [shape(part) for part in f.parts(node)]
    match node:
        case f.Number(value=leaf) | f.Name(name=leaf):
            return leaf
        case (
            f.Compare(sign=head) | f.Logic(word=head) | f.Extreme(which=head) | f.Lookup(table=head)
        ):
            return [head, *below]
        case f.Quotient():
            return ["up" if node.up else "down", *below]
        case f.FaceCount():
            return [f"{node.face}s", *below]
    return [type(node).__name__, *below]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a or b and not c = 1", ["or", "a", ["and", "b", ["Not", ["=", "c", 1]]]]),
        ("2 + 2 * size − 1", ["Sum", 2, ["Product", 2, "size"], ["Negative", 1]]),
        ("a * b / 2 rounded up * 3", ["Product", ["up", ["Product", "a", "b"], 2], 3]),
        ("-a / -2 Rounded Down", ["down", ["Negative", "a"], ["Negative", 2]]),
        ("MAX(a, 1,\n work[size + 1])", ["max", "a", 1, ["work", ["Sum", "size", 1]]]),
        ("6s in best >= 2", [">=", ["6s", "best"], 2]),
        ("not (a) or(b)", ["or", ["Not", "a"], "b"]),
        ("order + android + notes + minor", ["Sum", "order", "android", "notes", "minor"]),
        ("d + dc + d20_bonus + dice + größe", ["Sum", "d", "dc", "d20_bonus", "dice", "größe"]),
        ("8d6>=5", ["Dice", 8, 6, 5]),
        ("8d6 >= 5", [">=", ["Dice", 8, 6], 5]),
        ("d6 != 3", ["!=", ["Dice", 1, 6], 3]),
        ("skill + d20 >= 15", [">=", ["Sum", "skill", ["Dice", 1, 20]], 15]),
        ("(pool + 1)d(size)>=(need)!", ["Dice", ["Sum", "pool", 1], "size", "need"]),
        ("d(size) + d% + dF", ["Sum", ["Dice", 1, "size"], ["Dice", 1, 100], ["Dice", 1, 3]]),
        ("3 / d6 rounded up", ["up", 3, ["Dice", 1, 6]]),
    ],
)
def test_the_tree(text, tree):
    assert shape(parse_formula(text)) == tree
    assert pickle.loads(pickle.dumps(parse_formula(text))) in {parse_formula(text)}


def test_every_node_has_its_place():
    text = " 2 * (a + 1)d6kh1 - work[size]"
    assert [text[slice(*node.place)] for node in f.walk(parse_formula(text))] == [
        *(text.strip(), "2 * (a + 1)d6kh1", "2", "(a + 1)d6kh1", "(a + 1)", "a", "1", "6"),
        *("- work[size]", "work[size]", "size"),
    ]


@pytest.mark.parametrize(
    ("text", "at", "mention"),
    [
        ("", 0, "missing"),
        ("a +", 3, "missing"),
        ("a and or b", 6, "missing"),
        ("1 < a < 5", 6, "chain"),
        ("a => 5", 2, ">="),
        ("a / 2", 2, "a / 2 rounded down, or a / 2 rounded up"),
        ("a / 2 * 3 rounded up", 2, "rounded down"),
        ("a * 1.5", 5, "whole numbers"),
        ("work[size", 9, "closing bracket"),
        ("tool bonus", 5, "one word"),
        ("floor(a)", 0, "rounded down"),
        ("max(a)", 0, "two or more"),
        ("6s in 3", 6, "name of a roll"),
        ("8d6>=need", 3, "in brackets"),
        ("skill + d20>=15", 11, "d20+skill>=15"),
        ("(pool)d6r1", 8, "(pool)d6ro1"),
        ("d6[fire]", 2, "no label"),
        ("not " * 21 + "a", 82, "limit of 20"),
        ("a[" * 21, 41, "limit of 20"),
        ("a+" * 250 + "a", 500, "limit of 500"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_has_its_place_and_cause(text, at, mention):
    with pytest.raises(Misread) as fault:
        parse_formula(text)
    again = pickle.loads(pickle.dumps(fault.value))
    assert again.at == at
    assert mention in again.reason


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"dDfkx6_s", "ro", "not", "in", "max"]), min_size=1, max_size=4))
def test_a_name_is_reserved_just_if_it_does_not_read_as_one(pieces):
    name = "".join(pieces)
    try:
        readable = shape(parse_formula(f"{name} + 1")) == ["Sum", name, 1]
    except Misread:
        readable = False
    assert is_reserved(name) != readable


def group(text, watched=(), **names):
    dice = parse_formula(text)
    values = (names[p.name] if isinstance(p, f.Name) else p.value for p in f.parts(dice))
    return group_of(dice, *values, watched=watched)


def rows(dice):
    totals, counts, chances = dice.joint()
    found = {(t, *c): p for t, c, p in zip(totals, counts, chances, strict=True)}
    assert len(found) == len(totals) <= dice.estimate.rows
    return found


@pytest.mark.parametrize(
    ("text", "typed", "total", "faces"),
    [
        ("3d6kh1", [6, 2, 6], 6, (6, 2, 6)),
        ("2d6>=5!", [6, 2, 6, 1], 2, (6, 2, 6, 1)),
        ("2d6ro6", [6, 2, 1], 3, (2, 1)),
    ],
)
def test_a_throw_has_every_face_that_shows(text, typed, total, faces):
    throw = LiveTable(Typed(typed)).draw("Roll", group(text, [6]))
    assert (throw.total, throw.faces, throw.counts) == (total, faces, (faces.count(6),))
    assert throw in group(text, [6]).distribution()


def test_formulas_may_give_numbers_that_notation_refuses():
    assert rows(group("(n)d(s)!", [1], n=-2, s=0)) == {(0, 0): 1}
    assert rows(group("(n)d2kh3", n=1)) == {(1,): 0.5, (2,): 0.5}
    assert rows(group("2d6>=(t)", t=7)) == {(0,): 1}
    assert rows(group("2d6>=(t)", t=-3)) == pytest.approx({(2,): 1})
    for text, n, cause in (
        ("d(n)", 0, "one side"),
        ("d(n)!", 1, "never"),
        ("(n)d6", 10**9, "limit"),
    ):
        with pytest.raises(BadInput, match=cause):
            group(text, n=n)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.integers(0, 4),
    st.sampled_from(["d4", "d4ro1", "d4rr>=3", "dF"]),
    st.sampled_from(["", "kh1", "kl2", "dl1", "kh0"]),
    st.sampled_from(["", ">=1", "cs=1", "<=1"]),
    st.lists(st.integers(0, 5), max_size=4),
)
def test_joint_odds_match_brute_force(count, die, keep, counting, watched):
    faces = {
        "d4": [1, 2, 3, 4],
        "d4ro1": [1, 2, 3, 4] + [2, 3, 4] * 4,
        "d4rr>=3": [1, 2],
        "dF": [-1, 0, 1],
    }[die]
    kept = {"": slice(9), "kh1": slice(-1, 9), "kl2": slice(2), "dl1": slice(1, 9), "kh0": slice(0)}
    score = {"": int, ">=1": (1).__le__, "cs=1": (1).__eq__, "<=1": (1).__ge__}[counting]
    expected = defaultdict(float)
    for hand in itertools.product(set(faces), repeat=count):
        total = sum(map(score, sorted(hand)[kept[keep]]))
        chance = math.prod(faces.count(face) / len(faces) for face in hand)
        expected[total, *map(hand.count, watched)] += chance
    assert rows(group(f"(n){die}{keep}{counting}", watched, n=count)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "score", "again"),
    [("2d8!", int, {8}), ("2d8>=6!", (6).__le__, {8}), ("2d8x>=7cs>=8", (8).__le__, {7, 8})],
)
def test_joint_odds_of_exploding_dice_match_icepool(text, score, again):
    chain = icepool.Die([icepool.Vector([0, 0, 0])])
    shown = {n: icepool.Vector([int(score(n)), int(n == 1), int(n == 8)]) for n in range(1, 9)}
    for _ in range(14):
        chain = icepool.Die([chain + row if n in again else row for n, row in shown.items()])
    theirs, ours = 2 @ chain, rows(group(text, [1, 8]))
    assert max(abs(ours.get(tuple(row), 0) - theirs.probability(row)) for row in theirs) < 1e-8
    assert sum(ours.values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("text", ["600d6>=5", "300d6kh1", "60d6", "60d6>=5!"])
def test_a_large_pool_keeps_the_mean_of_each_count(text):
    dice = group(text, [1])
    _, counts, chances = dice.joint()
    assert chances @ counts[:, 0] == pytest.approx(dice.pool.count / (6 if dice.whole else 5))


def test_odds_past_the_limit_are_refused_but_the_dice_roll():
    dice = group("2000d20", [1, 2, 3])
    with pytest.raises(BadInput, match="limit"):
        dice.joint()
    assert LiveTable(Typed([2] * 2000)).draw("Roll", dice).counts == (0, 2000, 0)
