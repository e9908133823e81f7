"""The race solver against a plain walk over every state, on made-up races."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import BadInput
from gearwright.dice.draws import Face, Successes
from gearwright.dice.live import LiveTable
from gearwright.dice.sources import Typed
from gearwright.dice.table import bind
from gearwright.odds import stepping
from gearwright.odds.branches import distribution
from gearwright.odds.finish import percentiles
from gearwright.odds.race import PROGRESS, Race, Run, Turn, each_turn
from gearwright.odds.solver import solve


def turn(table, carry, rows):
    row = rows[carry]
    return row[table.draw("", Face(len(row))) - 1]


def placed_turn(table, carry, rows, progress):
    return turn(table, (carry + progress) % len(rows), rows)


def verdict(surplus, carry):
    return (min(surplus, 2) if surplus >= 0 else "short", carry)


@dataclass
class Walked:
    chances: Counter
    by_turn: list
    tally: float
    left: float


def walk(race, turns=400):
    mass, walked = {(0, race.carry): 1.0}, Walked(Counter(), [], 0, 0)
    for n in range(race.limit or turns):
        rows, *reads = (race.opening[n] if n < len(race.opening) else race.turn).arguments
        after, ended = Counter(), 0
        for (progress, carry), chance in mass.items():
            row = rows[(carry + (race.progress + progress) * len(reads)) % len(rows)]
            for one in row:
                share, total = chance / len(row), max(progress + one.gain, -race.progress)
                walked.tally += share * one.tally[0]
                if one.stop or total >= race.target or n + 1 == race.limit:
                    walked.chances[race.verdict(total - race.target, one.carry)] += share
                    ended += share
                else:
                    after[total, one.carry] += share
        walked.by_turn.append(ended)
        mass = after
    walked.left = sum(mass.values())
    return walked


@st.composite
def races(draw):
    states = draw(st.integers(1, 3))
    stops = st.sampled_from([False] * 7 + [True])
    tally = st.tuples(st.integers(0, 2))
    one = st.builds(
        Turn, st.sampled_from([0, 0, 1, 2, 5]), st.integers(0, states - 1), stops, tally
    )
    rows = st.tuples(*[st.lists(one, min_size=1, max_size=3).map(tuple)] * states)
    calls = rows.map(lambda made: each_turn(turn, made))
    opening = tuple(draw(st.lists(calls, max_size=2)))
    limit = draw(st.none() | st.integers(1, 12))
    race = Race(1, draw(calls), verdict, opening, limit, 0, draw(st.booleans()))
    return [
        race._replace(target=t) for t in draw(st.lists(st.integers(1, 9), min_size=1, max_size=3))
    ]


@settings(max_examples=150)
@given(races())
def test_the_solver_agrees_with_a_plain_walk(batch):
    agrees_with_a_plain_walk(batch)


@settings(max_examples=60)
@given(races())
def test_so_do_the_methods_for_long_races(batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gearwright.odds.solver.NEAR", 0)
        patch.setattr("gearwright.odds.short_races.NEAR", 0)
        agrees_with_a_plain_walk(batch)


@pytest.mark.parametrize("limit", [None, 3, 11])
@pytest.mark.parametrize("target", [128, 129, 139, 140, 141])
def test_gains_with_a_common_factor_end_with_the_true_surplus(target, limit):
    gains = [(0, False), (20, False), (60, False), (60, False), (40, True)]
    usual = each_turn(turn, (tuple(Turn(gain, 0, stop, (1,)) for gain, stop in gains),))
    opening = each_turn(turn, ((Turn(10, 0, tally=(0,)), Turn(30, 0, tally=(2,))),))
    agrees_with_a_plain_walk([Race(target, usual, surplus_of, limit=limit, carry=0)])
    agrees_with_a_plain_walk([Race(target, usual, surplus_of, (opening,), limit, 0)])


@pytest.mark.parametrize("gains", [(1,), (0, 1), (0, 0, 0, 2), (1, 3, 8), (0, 2, 200), (0, 6, 9)])
def test_short_races_agree_with_a_plain_walk(gains):
    usual = each_turn(turn, (tuple(Turn(gain, 0, tally=(gain % 3,)) for gain in gains),))
    for targets in ((1, 2, 16, 17, 40), (130,) if max(gains) > 2 else (1,)):
        agrees_with_a_plain_walk([Race(n, usual, verdict, carry=0) for n in targets])


def agrees_with_a_plain_walk(batch):
    for race, finish in zip(batch, solve(batch), strict=True):
        walked = walk(race, 1200 if len(race.turn.arguments[0]) > 1 else 300)
        assert finish.never == pytest.approx(walked.left, abs=1e-8)
        assert finish.chances == pytest.approx(dict(walked.chances), abs=1e-8)
        for turns in (1, 2, 5, 30):
            within = sum(walked.by_turn[:turns])
            assert finish.ended_by(turns, finish.verdicts) == pytest.approx(within, abs=1e-9)
        if not finish.never:
            assert finish.tallies == pytest.approx([walked.tally], abs=1e-5)
            mean = sum(n * chance for n, chance in enumerate(walked.by_turn, 1))
            assert finish.mean == pytest.approx(mean, abs=1e-5)
            for share, found in ((0.5, finish.median), (0.9, finish.p90)):
                assert sum(walked.by_turn[: int(found)]) >= share - 1e-9
                assert sum(walked.by_turn[: int(found) - 1]) < share - 1e-13


UP_OR_DOWN = each_turn(turn, ((*[Turn(-1, 0, tally=(1,))] * 2, *[Turn(1, 0, tally=(0,))] * 4),))


def test_a_setback_takes_progress_away():
    (finish,) = solve([Race(5, UP_OR_DOWN, verdict, carry=0)])
    # From progress p, the next point takes 3 - 1.5 / 2^p turns on average.
    assert finish.mean == pytest.approx(12.09375)


@pytest.mark.parametrize("progress", [0, 3])
def test_setbacks_stop_at_no_progress(progress):
    rows = ((Turn(-2, 0, tally=(1,)), Turn(-3, 0, True, (0,)), Turn(2, 0, tally=(0,))),)
    batch = [Race(n, each_turn(turn, rows), surplus_of, carry=0, progress=progress) for n in (2, 5)]
    for race, finish in zip(batch, solve(batch), strict=True):
        assert finish.chances == pytest.approx(dict(walk(race).chances))
    run, table = (
        Run(Race(5, UP_OR_DOWN, verdict, carry=0, progress=progress)),
        LiveTable(Typed([1] * 5)),
    )
    for _ in range(5):
        run.take_turn(table, "")
    assert run.gained == -progress


@st.composite
def wandering_races(draw):
    """With setbacks, and turns that read progress."""
    states = draw(st.integers(1, 3))
    gains = st.sampled_from([-7, -2, -1, 0, 0, 1, 1, 2, 3, 9])
    stops = st.sampled_from([False] * 9 + [True])
    one = st.builds(Turn, gains, st.integers(0, states - 1), stops, st.tuples(st.integers(0, 2)))
    rows = st.tuples(*[st.lists(one, min_size=1, max_size=3).map(tuple)] * states)
    calls = rows.map(lambda made: each_turn(turn, made))
    calls |= rows.map(lambda made: each_turn(placed_turn, made, PROGRESS))
    opening = tuple(draw(st.lists(calls, max_size=1)))
    limit, progress = draw(st.none() | st.integers(1, 12)), draw(st.integers(0, 3))
    race = Race(1, draw(calls), verdict, opening, limit, 0, progress=progress)
    return [
        race._replace(target=t) for t in draw(st.sets(st.integers(1, 6), min_size=1, max_size=2))
    ]


@pytest.mark.parametrize("by_stretch", [False, True])
@settings(max_examples=60)
@given(batch=wandering_races())
def test_setbacks_and_turns_that_read_progress_agree_with_a_plain_walk(by_stretch, batch):
    with pytest.MonkeyPatch.context() as patch:
        if by_stretch:
            patch.setattr("gearwright.odds.solver.stepper", stepping._Stretch)
        finishes = solve(batch)
    for race, finish in zip(batch, finishes, strict=True):
        walked = walk(race, 150)
        for turns in (1, 2, 5, 30, 150):
            within = sum(walked.by_turn[:turns])
            assert finish.ended_by(turns, finish.verdicts) == pytest.approx(within, abs=1e-9)
        assert finish.never + sum(finish.chances.values()) == pytest.approx(1)
        assert finish.never <= walked.left + 1e-9
        unsettled = max(0, walked.left - finish.never)
        assert finish.chances == pytest.approx(
            {verdict: walked.chances[verdict] for verdict in finish.chances}, abs=unsettled + 1e-9
        )
        if walked.left < 1e-12:
            assert finish.tallies == pytest.approx([walked.tally], abs=1e-6)


def steps(*gains):
    return each_turn(turn, (tuple(Turn(gain, 0, tally=(int(gain < 0),)) for gain in gains),))


@pytest.mark.parametrize(
    ("up", "down", "idle", "target"),
    [(1, 2, 0, 40), (1, 2, 5, 300), (1, 1, 1, 150), (2, 1, 0, 2_500), (1, 1, 400, 6)],
)
def test_a_slow_walk_takes_the_time_that_its_recurrence_gives(up, down, idle, target):
    race = Race(target, steps(*[1] * up, *[-1] * down, *[0] * idle), verdict, carry=0)
    (finish,) = solve([race])
    sides, wait, mean = up + down + idle, 0, 0
    for _ in range(target):
        wait = (sides + down * wait) / up
        mean += wait
    assert finish.mean == pytest.approx(mean, rel=1e-7)
    assert finish.tallies == pytest.approx([mean * down / sides], rel=1e-7)
    assert finish.chances == pytest.approx({(0, 0): 1})
    assert finish.ended_by(finish.median, finish.verdicts) == pytest.approx(0.5, abs=0.01)


def test_a_walk_too_slow_for_a_float_is_refused():
    with pytest.raises(BadInput, match="too long to count"):
        solve([Race(500, steps(1, *[-1] * 9), verdict, carry=0)])


def test_gains_that_are_always_lost_again_never_end():
    rows = ((Turn(1, 1, tally=(0,)),), (Turn(-1, 0, tally=(0,)),))
    short, long = solve([Race(n, each_turn(turn, rows), verdict, carry=0) for n in (1, 2)])
    assert (short.never, long.never) == (0, 1)


@pytest.mark.parametrize("gains", [(1, 2, 3), (0, 40, 42, 68), (-2, 3, 6)])
def test_a_target_of_100_000_obeys_walds_identity(gains):
    (finish,) = solve([Race(100_000, steps(*gains), surplus_of, carry=0)])
    assert sum(finish.chances.values()) == pytest.approx(1)
    total = 100_000 + sum(surplus * chance for surplus, chance in finish.chances.items())
    # Losses that stop at no progress are the only difference, and they are few.
    assert finish.mean * np.mean(gains) == pytest.approx(total, abs=2 if min(gains) < 0 else 1e-5)


def surplus_of(surplus, carry):
    return surplus


def rarely(table, carry, dice):
    return Turn(int(table.draw("", Successes(dice, 6, 5)) == dice))


def test_a_vast_horizon_is_a_negative_binomial():
    (finish,) = solve([Race(60, each_turn(rarely, 20), verdict)])
    assert finish.mean == pytest.approx(60 * 3**20)
    assert finish.ended_by(finish.median, finish.verdicts) == pytest.approx(0.5)


@pytest.mark.parametrize("dice", [1, 2, 4, 7])
@pytest.mark.parametrize("target", [1, 2, 40])
def test_a_percentile_is_the_first_turn_that_reaches_its_share(dice, target):
    (finish,) = solve([Race(target, each_turn(rarely, dice), verdict)])
    shares, hit = (0.01, 0.5, 0.9, 0.9999), 3.0**-dice

    def ended(turns):
        short = (math.comb(turns, k) * hit**k * (1 - hit) ** (turns - k) for k in range(target))
        return 1 - math.fsum(short)

    for share, found in zip(shares, percentiles([(finish, s) for s in shares]), strict=True):
        assert ended(int(found) - 1) < share <= ended(int(found)) + 1e-12


@pytest.mark.parametrize("target", [1, 500])
def test_work_that_could_idle_for_ever_is_never_certain_to_be_done(target):
    def often(table, carry):
        return Turn(table.draw("", Successes(1000, 6, 5)))

    (finish,) = solve([Race(target, each_turn(often), verdict)])
    assert 0.999 < finish.ended_by(1000, finish.verdicts) < 1
    assert percentiles([(finish, 1)]) == [math.inf]


def test_a_horizon_near_the_largest_float_has_percentiles():
    (finish,) = solve([Race(60, each_turn(rarely, 1000), verdict)])
    assert 0.9 * finish.mean < finish.median < finish.mean < finish.p90 < math.inf


def test_a_tiny_chance_is_not_lost_to_rounding():
    (finish,) = solve([Race(10, each_turn(rarely, 6), verdict)])
    assert finish.ended_by(9, finish.verdicts) == 0
    assert finish.ended_by(10, finish.verdicts) == pytest.approx(3.0**-60, rel=1e-9, abs=0)
    assert finish.ended_by(1e12, finish.verdicts) < 1


def test_totalled_sub_rules_equal_a_flat_loop():
    def die(table, sides):
        return table.draw("", Face(sides)) - 2

    def flat(table):
        return sum(die(table, sides) for sides in (4, 6, 6))

    def totalled(table):
        return table.total([bind(die, sides) for sides in (4, 6, 6)])

    assert distribution(totalled) == pytest.approx(distribution(flat))


@pytest.mark.parametrize("again", [None, 6])
def test_a_decided_draw_equals_two_draws_in_a_row(again):
    def which(table):
        return Successes(table.draw("", Face(3)), 6, 5, again), ()

    def flat(table):
        return table.draw("", *which(table)) * 2

    def decided(table):
        return table.decided(bind(which)) * 2

    assert distribution(decided) == pytest.approx(distribution(flat), rel=1e-12, abs=0)
    assert distribution(decided).whole == distribution(flat).whole == (again is None)
    assert decided(LiveTable(Typed([2, 5, 1]))) == 2


def test_too_many_states_are_refused():
    def counting(table, carry):
        return Turn(1, carry + 1)

    with pytest.raises(BadInput, match="limit of 2,000 carried states"):
        solve([Race(5, each_turn(counting), verdict, carry=0)])
