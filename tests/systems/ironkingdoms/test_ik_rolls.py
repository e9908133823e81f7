"""Shots, appraisals, tactics and duels, against worked examples and plain enumeration."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright.core.errors import BadInput, NotAllowed
from gearwright.ironkingdoms import Appraise, Duel, Shootout, Shot, Tactics, Volley

approx = pytest.approx
D20 = range(1, 21)
PISTOL = {"damage": "2d6", "threat": 19, "multiplier": 3}


def wounds(attack, ac, sides, threat, multiplier):
    """A duel's shot with one damage die, face by face: the chance of each (damage, dropped)."""
    hits = [face == 20 or (face != 1 and face + attack >= ac) for face in range(21)]
    kinds = Counter()
    for one, two, three in product(D20, repeat=3):
        critical = hits[one] and one >= threat and hits[two]
        kinds[hits[one], critical, critical and two >= threat and hits[three]] += 1
    chances = Counter()
    for (hit, critical, dropped), ways in kinds.items():
        for face in range(1, sides + 1):
            chances[sides * multiplier if critical else face * hit, dropped] += ways / 8000 / sides
    return chances


def beats(ours, theirs):
    pairs = [((a + ours, ours), (b + theirs, theirs)) for a, b in product(D20, D20)]
    return sum(a > b for a, b in pairs) / sum(a != b for a, b in pairs)


def fight(hp, opening, usual, leader, rounds):
    """Both sides' hit points together, round by round: each (outcome, hit points, round)."""
    standing, ends = {tuple(hp): 1.0}, Counter()
    for n in range(1, rounds + 1):
        shots, after = opening if n == 1 else usual, Counter()
        for (state, p), (a, q), (b, r) in product(standing.items(), *(s.items() for s in shots)):
            left = list(state)
            for side in (1, 0) if leader else (0, 1):
                if leader is None or left[side] > 0:
                    damage, dropped = (a, b)[side]
                    left[1 - side] = min(left[1 - side] - damage, -1 if dropped else 999)
            if min(left) > 0:
                after[tuple(left)] += p * q * r
            else:
                winner = "first_wins" if left[0] > 0 else "second_wins"
                ends[winner if max(left) > 0 else "both_fall", tuple(left), n] += p * q * r
        standing = after
    ends["neither_falls", (1, 1), rounds] = sum(standing.values())
    return ends


def by_outcome(ends):
    odds = Counter()
    for (outcome, _, _), chance in ends.items():
        odds[outcome] += chance
    return {outcome: chance for outcome, chance in odds.items() if chance}


@pytest.mark.parametrize(("reading", "dropped"), [("hit", 0.0095), ("threat", 0.001)])
def test_the_second_confirmation(reading, dropped):
    shot = Shot(attack=8, ac=10, duel=True, rulings={"second_confirm": reading}, **PISTOL)
    odds = {"miss": 0.05, "hit": 0.855, "critical": 0.095 - dropped, "dropped": dropped}
    assert shot.odds().odds == approx(odds)


@pytest.mark.parametrize(
    ("inputs", "dice", "outcome", "damage"),
    [
        ({"duel": True}, [19, 12], "critical", 36),
        ({"duel": True, "damage_bonus": 1}, [19, 19, 6], "dropped", 39),
        ({"duel": True}, [19, 20, 5], "critical", 36),
        ({}, [19, 19, 1, 2, 3, 4, 5, 6], "critical", 21),
        ({}, [20, 5, 3, 3], "hit", 6),
        ({"ac": 40}, [19], "miss", 0),
        ({"ac": 40}, [20, 19, 1, 1], "hit", 2),
        ({"attack": 40}, [1], "miss", 0),
        ({"damage": "1d4-3"}, [6, 1], "hit", 1),
        ({"range": 79, "increment": 40}, [8, 1, 1], "hit", 2),
        ({"range": 80, "increment": 40}, [9], "miss", 0),
        ({"cover": "light", "like": "pistol"}, [9], "miss", 0),
        ({"cover": "light", "like": "carbine"}, [6, 1, 1], "hit", 2),
        ({"prone": True}, [9], "miss", 0),
    ],
)
def test_a_shot(inputs, dice, outcome, damage):
    result = Shot(**{"attack": 8, "ac": 14, **PISTOL} | inputs).roll(dice=dice)
    assert (result.outcome, result.damage) == (outcome, damage)


def test_mean_damage_counts_criticals():
    assert Shot(attack=8, ac=14, **PISTOL).odds().damage == approx(7 * (0.75 + 0.1 * 0.75 * 2))


@pytest.mark.parametrize(("damage", "words"), [("2d6!", "explode"), ("200d6", "limit of 1,000")])
def test_damage_has_a_highest_value(damage, words):
    with pytest.raises(BadInput, match=words):
        Shot(attack=8, ac=14, damage=damage)


def test_a_volley_gives_each_target_one_shot_while_they_last():
    targets = ["A, AC 15, 40 ft", "a, AC 15", "B, AC 1, 41 ft", "C, unseen"]
    targets += ["D, AC 15, heavy cover", "E, AC 1"]
    volley = Volley(dex=18, loaded=2, attack=10, damage="1d8", increment=40, targets=targets)
    result = volley.roll(dice=[7, 5, 8])
    assert (result.outcome, result.damage) == ("some_hit", {"A": 5, "D": 0})
    odds = {"all_miss": 0.3 * 0.4, "some_hit": 0.7 * 0.4 + 0.3 * 0.6, "all_hit": 0.7 * 0.6}
    assert volley.odds().odds == approx(odds)
    assert volley.changed(moved=True).roll().outcome == "no_shots"


def test_renald_appraises_sherron():
    renald = Appraise(bonus=5, bluff=4, charisma=3, bab=7, dex=16, familiarity=1, asks="bab,dex")
    honest = renald.roll(dice=[13, 14])
    assert (honest.facts, honest.deceived, honest.learned) == (2, False, {"bab": 7, "dex": 16})
    for lie, about, learned in [(None, None, (4, 16)), (3, "bab", (10, 16)), (-3, "dex", (7, 13))]:
        fooled = renald.changed(lie=lie, lie_about=about).roll(dice=[13, 15])
        assert (fooled.deceived, tuple(fooled.learned.values())) == (True, learned)
    with pytest.raises(NotAllowed, match="Charisma bonus: 3, not 4"):
        renald.changed(lie=4).roll()


def test_appraisal_odds_and_edges():
    look = Appraise(bonus=0, bluff=0, charisma=2)
    assert [look.roll(dice=[n, 1]).facts for n in (9, 10, 14, 15, 19, 20)] == [0, 1, 1, 2, 2, 3]
    assert look.odds().deceived == approx(sum(10 <= a < b for a, b in product(D20, D20)) / 400)
    assert not look.changed(charisma=0).roll(dice=[10, 20]).deceived
    assert look.changed(bab=0).roll(dice=[10, 20]).learned == {"bab": 2}


@pytest.mark.parametrize(
    ("inputs", "face", "figures"),
    [
        ({"use": "surprise"}, 17, {"dc": 15, "allies": 2}),
        ({"use": "surprise"}, 11, {"dc": 15, "allies": 0}),
        ({"use": "positioning", "opposing": 3}, 10, {"dc": 13, "moves": 2}),
        ({"use": "ambush", "target_int": 2, "opposing": 6}, 13, {"dc": 21}),
        ({"use": "ambush", "target_int": 4, "opposing": 1}, 11, {"dc": 19}),
        ({"use": "cover", "opposing": -2}, 9, {"dc": 10, "cover": 7}),
        ({"use": "lore", "modifiers": ["Obscure=10"]}, 12, {"dc": 20}),
    ],
)
def test_each_use_of_tactics(inputs, face, figures):
    rule = Tactics(bonus=8, **inputs)
    result = rule.roll(dice=[face])
    assert (result.outcome, result.figures) == ("success", figures)
    assert rule.odds().chance == approx(sum(n + 8 >= figures["dc"] for n in D20) / 20)


def test_known_shootouts():
    side = {"hp": 40, "attack": 8, "ac": 14, **PISTOL}
    odds = {"both_fall": 0.1018792219, "first_wins": 0.449060389, "second_wins": 0.449060389}
    assert Shootout(first=side, second=side, judged=True).odds().odds == approx(odds)
    quick = PISTOL | {"hp": 22, "attack": 6, "ac": 17, "flat_ac": 10, "damage": "2d4+1"}
    forecast = Shootout(first=quick | {"initiative": 7}, second=side).odds()
    assert forecast.odds == approx({"first_wins": 0.193257703, "second_wins": 0.806742297})


SIDE = st.fixed_dictionaries(
    {
        "hp": st.integers(1, 9),
        "attack": st.integers(-2, 12),
        "ac": st.integers(10, 24),
        "flat_ac": st.integers(8, 12),
        "threat": st.integers(15, 20),
        "multiplier": st.integers(1, 4),
        "initiative": st.integers(-1, 3),
    }
)


@settings(max_examples=20)
@given(SIDE, SIDE, st.booleans(), st.integers(1, 5), st.sampled_from(["first_round", "always"]))
def test_a_shootout_matches_both_sides_tracked_together(a, b, judged, rounds, flat):
    def shots(ac):
        pairs = [(a, b), (b, a)]
        return [wounds(s["attack"], f[ac], 3, s["threat"], s["multiplier"]) for s, f in pairs]

    opening, usual = shots("flat_ac"), shots("flat_ac" if flat == "always" else "ac")
    quicker, ends = beats(a["initiative"], b["initiative"]), Counter()
    for leader, p in {None: 1}.items() if judged else {0: quicker, 1: 1 - quicker}.items():
        for end, q in fight((a["hp"], b["hp"]), opening, usual, leader, rounds).items():
            ends[end] += p * q
    sides = {"first": a | {"damage": "1d3"}, "second": b | {"damage": "1d3"}}
    rule = Shootout(**sides, judged=judged, rounds=rounds, rulings={"flat_footed": flat})
    forecast = rule.odds(within=2)
    assert forecast.odds == approx(by_outcome(ends))
    assert forecast.duration.mean == approx(sum(n * p for (_, _, n), p in ends.items()))
    soon = sum(p for (end, _, n), p in ends.items() if end == "first_wins" and n <= 2)
    assert forecast.within == approx(soon)


def test_a_shootout_played():
    side = {"hp": 5, "attack": 0, "ac": 10, "damage": "1d6"}
    unjudged = Shootout(first=side, second=side)
    assert unjudged.roll(dice=[7, 7, 3, 9, 10, 5]).outcome == "second_wins"
    assert unjudged.roll(dice=[9, 3, 10, 4, 2]).outcome == "unfinished"
    assert unjudged.changed(judged=True).roll(dice=[10, 5, 10, 6]).outcome == "both_fall"
    assert unjudged.changed(judged=True, rounds=1).roll(dice=[2, 2]).outcome == "neither_falls"
    assert unjudged.changed(second={"hp": 99}).roll(dice=[9, 3, 20, 20, 10]).hp["second"] == -1


RENALD = {"levels": ["fighter=4"], "dex": 14, "hp": 7, "armor": "breastplate", "damage": "1d4"}
RENALD |= {"feats": ["Weapon Focus (pistol)", "Persuasive"], "skills": ["intimidate=4", "bluff=5"]}
SHERRON = {"levels": ["rogue=4"], "dex": 16, "hp": 6, "armor": "leather", "uncanny_dodge": True}
SHERRON |= {"feats": ["Quick Draw", "Improved Initiative", "Dodge"], "charisma": 14}
SHERRON |= {"damage": "1d4", "threat": 18, "multiplier": 4, "fear_save": 1}


@pytest.mark.parametrize("judged", [False, True])
@pytest.mark.parametrize("evil_eye", ["mutual", "challenger"])
def test_a_whole_duel_matches_numbers_added_by_hand(judged, evil_eye):
    # Renald: attack +7, AC 15 flat and 18 later, initiative +2, Intimidate +8, level check +4.
    # Sherron: attack +6, AC 10 and 17, initiative +11, Intimidate +2, level check +5.
    his, hers = beats(8, 5), beats(2, 4)
    nerves = {
        (r, s): (hers if r else 1 - hers) * (his if s else 1 - his) for r in (0, 1) for s in (0, 1)
    }
    if evil_eye == "challenger":
        nerves = {(0, 1): his, (1, 0): 1 - his}
    usual, ends = [wounds(7, 17, 4, 20, 2), wounds(6, 18, 4, 18, 4)], Counter()
    for (r, s), p in nerves.items():
        opening = [wounds(7 - 2 * r, 10, 4, 20, 2), wounds(6 - 2 * s, 15, 4, 18, 4)]
        quicker = beats(2 - 2 * r, 11 - 2 * s)
        for leader, q in {None: 1}.items() if judged else {0: quicker, 1: 1 - quicker}.items():
            for end, chance in fight((7, 6), opening, usual, leader, 6).items():
                ends[end] += p * q * chance
    terms = {"judged": judged, "holstered": True, "rounds": 6, "rulings": {"evil_eye": evil_eye}}
    duel = Duel(first=RENALD, second=SHERRON, **terms)
    forecast = duel.odds()
    assert forecast.odds == approx(by_outcome(ends))
    assert forecast.duration.mean == approx(sum(n * p for (_, _, n), p in ends.items()))
    for n, side in enumerate(["first", "second"]):
        fell = [(hp[n], p) for (_, hp, _), p in ends.items() if hp[n] < 0]
        assert forecast.dies[side] == approx(sum(p * 0.9 ** max(0, 10 + hp) for hp, p in fell))
        outright = sum(p for hp, p in fell if hp <= -10)
        assert duel.changed(tended=True).odds().dies[side] == approx(outright)


@pytest.mark.parametrize("immune", [{"fearless": True}, {"intelligence": 0}])
def test_who_cannot_be_intimidated(immune):
    duel = Duel(first=RENALD | immune, second=SHERRON)
    assert duel.roll(dice=[1, 1, 1, 1, 20, 1]).shaken == ["second"]


def test_the_evil_eye_reaches_thirty_feet():
    result = Duel(first=RENALD, second=SHERRON, range=31, judged=True).roll(dice=[1] * 6)
    assert (result.rounds, result.outcome) == (1, "unfinished")


def test_a_duel_names_every_fault_by_its_side():
    with pytest.raises(BadInput) as refused:
        Duel(first=RENALD | {"armor": "lether"}, second=SHERRON | {"like": "pistl"})
    assert [problem.field for problem in refused.value.problems] == ["first.armor", "second.like"]
