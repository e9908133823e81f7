"""Tech ratings, device ratings, attempts, and the order in which a party should try."""

from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright.atwc import Attempt, Rating
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.inputs import Frozen
from gearwright.systems.atwc.game import GAME
from gearwright.systems.atwc.party import Candidate, Job
from gearwright.systems.atwc.ratings import TASKS, ratings_in, written


def test_every_intelligence_score():
    techs = [Rating(intelligence=score).result().tech for score in range(3, 19)]
    assert techs == [-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("bonus", "words"),
    [(-1, "below average"), (0, "average person"), (2, "common"), (4, "sophist"), (5, "intricate")],
)
def test_a_bonus_is_added_and_the_rating_put_in_words(bonus, words):
    result = Rating(intelligence=10, bonus=bonus).result()
    assert result.tech == bonus
    assert words in result.verdict


@pytest.mark.parametrize("score", [2, 19, 10**9])
def test_intelligence_outside_the_table(score):
    with pytest.raises(BadInput, match="from 3 to 18"):
        Rating(intelligence=score)


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("OM 2, R 3, C 4", "OM 2, R 3, C 4"),
        ("o1 m3 r4 c5", "O 1, M 3, R 4, C 5"),
        ("(O/M: 0; R=1; C2)", "OM 0, R 1, C 2"),
        ("c4r3om2", "OM 2, R 3, C 4"),
        ("Operate 1, Maintain 1, Repair 1, Construct 12", "OMR 1, C 12"),
        ("R 3", "R 3"),
    ],
)
def test_ratings_as_players_write_them(text, usual):
    assert written(ratings_in(text)) == usual


@pytest.mark.parametrize(
    ("device", "mention"),
    [
        ("pocket wach", "Did you mean Pocket watch"),
        ("R 1 2", "give its ratings"),
        ("OM 2", "no Repair rating"),
        ("R 1, R 2", "twice"),
        ("R 101", "limit of 100"),
        ("R -1", "from 0"),
    ],
)
def test_faulty_devices(device, mention):
    with pytest.raises(BadInput, match=mention):
        Attempt(tech=0, device=device, task="repair")


@pytest.mark.parametrize(
    ("name", "ratings"),
    [
        ("pocket watch", [0, 0, 1, 2]),
        ("Single task automaton", [1, 1, 2, 3]),
        ("LITTLE ROBOT", [2, 2, 3, 4]),
    ],
)
def test_the_catalogue(name, ratings):
    assert [Attempt(tech=0, device=name, task=task).odds().rating for task in TASKS] == ratings


S, F, D = "success", "failure", "damaged"


@pytest.mark.parametrize(
    ("short", "unfamiliar", "insist", "by_face"),
    [
        (-1, False, False, S),
        (0, False, True, S),
        (1, False, False, [D, D, D, S, S, S]),
        (2, False, False, F),
        (2, False, True, D),
        (-4, True, False, [S, S, S, S, S, S]),
        (-3, True, False, [D, S, S, S, S, S]),
        (0, True, False, [D, F, F, F, S, S]),
        (1, True, False, [D, F, F, F, F, S]),
        (2, True, False, F),
        (2, True, True, [D, F, F, F, F, F]),
    ],
)
def test_every_face_and_the_odds(short, unfamiliar, insist, by_face):
    rule = Attempt(tech=3 - short, device="R 3", task="r", unfamiliar=unfamiliar, insist=insist)
    if isinstance(by_face, str):
        assert (rule.roll().outcome, rule.roll().dice) == (by_face, [])
        assert rule.odds().odds == {by_face: 1}
    else:
        assert [rule.roll(dice=[face]).outcome for face in range(1, 7)] == by_face
        assert rule.odds().odds == pytest.approx({o: by_face.count(o) / 6 for o in by_face})


@pytest.mark.parametrize("robot", ["OM 2, R 3, C 4", "O 1, M 2, R 3, C 4"])
def test_the_story_holds_under_either_operate_rating(robot):
    rule = Attempt(tech=3, device=robot, task="operate", unfamiliar=True)
    assert rule.roll(dice=[2]).outcome == F
    assert rule.changed(tech=1).roll(dice=[6]).outcome == S


def test_damage_stops_operation_and_may_make_repair_harder():
    rule = Attempt(tech=1, device="pocket watch", task="repair", damage=1)
    assert rule.odds().chance == 1
    assert rule.changed(rulings={"damage": "harder"}).odds().chance == 0.5
    with pytest.raises(NotAllowed, match="Repair it"):
        rule.changed(task="operate").roll()


def test_house_rules_extend_the_tables():
    bands = [*GAME.published_tables["intelligence"], {"lowest": 19, "highest": 20, "modifier": 4}]
    house = {"tables": {"intelligence": bands, "catalogue": {"Wings": "om1 r3 c4"}, "stretch": 2}}
    assert Rating(intelligence=20, house_rules=house).result().tech == 4
    assert Attempt(tech=1, device="wings", task="repair", house_rules=house).odds().chance == 0.5


@pytest.mark.parametrize(("lowest", "fault"), [(18, "overlap at 18"), (20, "19 is missing")])
def test_faulty_bands(lowest, fault):
    bands = [
        *GAME.published_tables["intelligence"],
        {"lowest": lowest, "highest": 20, "modifier": 4},
    ]
    with pytest.raises(BadInput, match=fault):
        Rating(intelligence=10, house_rules={"tables": {"intelligence": bands}})


def by_every_roll(party, task, ruling):
    """The chances of success and of damage, from the published rules and every run of faces."""
    successes = damages = 0
    for faces in product(range(1, 7), repeat=len(party)):
        harm = 0
        for who, face in zip(party, faces, strict=True):
            short = 3 + harm * (task == "repair" and ruling == "harder") - who.tech
            if short > 1 or (harm and task == "operate"):
                continue
            if face >= short + 5 if who.unfamiliar else short < 1 or face >= 4:
                successes += 1
                break
            harm += face == 1 or not who.unfamiliar
        damages += harm > 0
    return successes / 6 ** len(party), damages / 6 ** len(party)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.builds(Candidate, st.just(""), st.integers(1, 7), st.booleans()), max_size=4),
    st.sampled_from(TASKS),
    st.sampled_from(["broken", "harder"]),
)
def test_the_plan_is_exact_and_no_order_is_better(party, task, ruling):
    job = Job(GAME.rulebook(Frozen(damage=ruling)), task, 3)
    plan = job.plan(party)
    planned = [one.who for one in plan.order]
    assert (plan.chance, plan.risk) == pytest.approx(by_every_roll(planned, task, ruling))
    assert plan.chance == pytest.approx(max(job.in_order(o).chance for o in permutations(party)))


@pytest.mark.parametrize(
    ("task", "ruling", "chance"),
    [("operate", "broken", 2 / 3), ("repair", "broken", 1), ("repair", "harder", 5 / 6)],
)
def test_trying_again_and_again(task, ruling, chance):
    job = Job(GAME.rulebook(Frozen(damage=ruling)), task, 3)
    assert job.persisting(Candidate("Jyrgal", 3, unfamiliar=True)) == pytest.approx(chance)
