"""Working days, crafters side by side, and hours that are promised only once."""

import json
from collections import Counter
from functools import cache
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import BadInput, Campaign, NotAllowed, nwod

RESULTS = ("dramatic_failure", "failure", "success", "exceptional")
MUSKET = {"like": "musket", "size": 3}
SMITH = MUSKET | {"attribute": 2, "crafts": 3}
NIGHT = {"begins": "18:00", "due": "dawn"}
WAGON = ["Frame: reproduction, simple, size 4", "Boiler: invention, simple, size 1, by Tom"]


def hits(successes, dice):
    return [8] * successes + [2] * (dice - successes)


@cache
def one_roll(dice):
    face = icepool.d10.explode([10], depth=12).map(lambda total: total // 10 + (total % 10 >= 8))
    pool = dice @ face
    return [(n, float(pool.probability(n))) for n in pool.outcomes()]


@cache
def job(needed, dice, limit, pace):
    """Every way that one extended action can go, as the chance of each (result, hours)."""
    ways = Counter()
    for gain, chance in one_roll(dice):
        if gain >= needed or limit == 1:
            result = "exceptional" if gain >= needed + 5 else RESULTS[1 + (gain >= needed)]
            ways[result, pace] += chance
        else:
            for (result, hours), then in job(needed - gain, dice, limit - 1, pace).items():
                ways[result, hours + pace] += chance * then
    return ways


def joined(one, other, time, result=lambda a, b: min(a, b, key=RESULTS.index)):
    ways = Counter()
    for ((a, s), p), ((b, t), q) in product(one.items(), other.items()):
        ways[result(a, b), time(s, t)] += p * q
    return ways


def after(first, then, spare=0):
    return joined(first, then, lambda s, t: max(0, s - spare) + t, lambda _, own: own)


def ready(ways, by):
    return pytest.approx(sum(p for (r, t), p in ways.items() if r in RESULTS[2:] and t <= by))


def agrees(forecast, ways):
    for result in RESULTS:
        chance = sum(p for (r, _), p in ways.items() if r == result)
        assert forecast.odds.get(result, 0) == pytest.approx(chance, abs=1e-9)
    assert forecast.duration.mean == pytest.approx(sum(t * p for (_, t), p in ways.items()))
    for hours in {t for _, t in ways}:
        assert forecast.timing.succeeded_by(hours) == ready(ways, hours)


ONE_MUSKET = job(4, 6, 5, 4)
FRAME, BOILER = job(3, 6, 5, 3), job(2, 8, 7, 4)


@pytest.fixture
def shop(tmp_path):
    with Campaign.create(tmp_path / "guns.gearwright", system="nwod") as campaign:
        ada = {"intelligence": 3, "composure": 2, "crafts": "3 (Gunsmithing)", "willpower": 2}
        tom = {"intelligence": 3, "composure": 1, "crafts": "4 (Engines)", "science": 3}
        campaign.add_character("Ada", ada)
        campaign.add_character("Tom", tom | {"willpower": 1})
        yield campaign
        assert campaign.verify().faults == ()


def ahead(view, name):
    (row,) = view.show(name).forecasts
    assert row.forecast, row.note
    return row.forecast


def muskets(shop, *names, **more):
    for name in names:
        shop.start("craft", name, by="Ada", **MUSKET | NIGHT | more)


@pytest.mark.parametrize(
    ("due", "hours"), [("3 days", 12), ("1d", 4), ("2.5 Days", 10), ("1 day and 4 hours", 8)]
)
def test_days_are_working_days(due, hours):
    forecast = nwod.Craft(**SMITH, due=due, hours_a_day=4).odds()
    assert (forecast.deadline, forecast.within) == (hours, ready(ONE_MUSKET, hours))


def test_days_need_the_length_of_a_day_from_somewhere(tmp_path):
    with pytest.raises(BadInput, match="how many hours is a working day") as refusal:
        nwod.Craft(**SMITH, due="3 days")
    assert refusal.value.problems[0].field == "hours_a_day"
    ours = tmp_path / "ours.toml"
    ours.write_text("[tables]\nhours_a_day = 7.5\n")
    assert nwod.Craft(**SMITH, due="2 days", house_rules=ours).odds().deadline == 15
    assert nwod.Craft(**SMITH, due="2 days", house_rules=ours, hours_a_day=24).odds().deadline == 48


@pytest.mark.parametrize(
    ("clock", "reading"),
    [
        ({"begins": "9am"}, "It is 21:00."),
        ({"begins": "9am", "hours_a_day": 8}, "It is 13:00 the next day."),
        ({"begins": "9am", "hours_a_day": 12}, "It is 21:00."),
        (
            {"due": "3 days", "hours_a_day": 5},
            "It is 2 hours into day 3, 3 hours of work before the end of day 3.",
        ),
        (NIGHT | {"hours_a_day": 8}, "It is 22:00 the next day, 16 hours past dawn (06:00)."),
    ],
)
def test_the_clock_skips_the_hours_of_rest(clock, reading):
    result = nwod.Craft(**SMITH, **clock).roll(dice=hits(1, 6) * 2 + hits(2, 6))
    assert (result.hours, result.verdict.endswith(reading)) == (12, True), result.verdict


def test_a_night_holds_no_more_than_a_working_day():
    assert nwod.Craft(**SMITH, **NIGHT, hours_a_day=8).odds().within == ready(ONE_MUSKET, 8)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from("ABC"), st.integers(1, 3)), min_size=2, max_size=4),
    st.tuples(*[st.integers(1, 3)] * 3),
)
def test_side_by_side_agrees_with_brute_force(parts, dots):
    dots = dict(zip("ABC", dots, strict=True))
    by = {"A": "", "B": ", by B", "C": ", by C"}
    rule = nwod.Machine(
        components=[f"P{n}: simple, size 1, x{x}{by[who]}" for n, (who, x) in enumerate(parts)],
        crafters=[f"{w}: composure 1, crafts {dots[w]}" for w in dict(parts) if w != "A"],
        tier="reproduction",
        composure=1,
        crafts=dots["A"],
    )
    lanes = {who: Counter({("exceptional", 0): 1.0}) for who in "ABC"}
    for who, x in parts:
        ways = job(1 + x, dots[who] + 2, dots[who] + 1, 1 + x)
        lanes[who] = joined(lanes[who], ways, lambda s, t: s + t)
    agrees(rule.odds(), joined(joined(lanes["A"], lanes["B"], max), lanes["C"], max))


def test_a_machine_that_is_rolled_at_once_takes_as_long_as_its_slowest_crafter():
    tom = ["Tom: intelligence 3, crafts 4, science 3"]
    rule = nwod.Machine(components=WAGON, crafters=tom, composure=2, crafts=3, begins="noon")
    result = rule.roll(dice=hits(1, 6) + hits(2, 6) + hits(2, 8))
    assert (result.hours, result.rolls) == (6, 3)
    assert result.verdict.endswith("It is 18:00.")


@pytest.mark.parametrize(
    ("crafters", "fault"),
    [
        ([], "Give the dots of Tom"),
        (["Tom: crafts 4"], "Tom's Intelligence"),
        (["Tom: crafts 4", "Eve: crafts 1"], "Eve has no component"),
        (["Tom: crafts 4", "tom: crafts 3"], "given twice"),
        (["Tom: charm 4"], "not a crafter's dots"),
    ],
)
def test_a_crafter_who_is_not_fully_given_is_refused(crafters, fault):
    with pytest.raises(BadInput, match=fault):
        nwod.Machine(components=WAGON, crafters=crafters, composure=2, crafts=3)


def test_each_component_is_judged_and_rolled_by_its_own_crafter(shop):
    with pytest.raises(NotAllowed, match="Crafts 4, but Ada has 3"):
        shop.start(
            "machine", "Cart", by="Tom", components=["Boiler: invention, simple, size 1, by Ada"]
        )
    with pytest.raises(BadInput, match="Tom"):
        shop.start("machine", "Cart", by="Ada", components=[WAGON[1] + "m"])
    with pytest.raises(NotAllowed, match="cannot assist"):
        shop.start("machine", "Cart", by="Ada", components=WAGON, assistants=["Tom"])
    shop.start("machine", "Wagon", by="Ada", components=WAGON, begins="noon", due="8")
    both = joined(FRAME, BOILER, max)
    agrees(ahead(shop, "Wagon"), both)
    assert ahead(shop.players, "Wagon").within == ready(both, 8)

    assert "It is 15:00" in shop.work("Wagon", dice=hits(1, 6)).verdict
    rest = Counter({(r, t + 3): p for (r, t), p in job(2, 6, 4, 3).items()})
    assert ahead(shop, "Wagon").within == ready(joined(rest, BOILER, max), 8)
    assert "It is 16:00" in shop.work("Wagon", by="Tom", willpower=True, dice=hits(1, 11)).verdict
    assert (shop.show("Ada").willpower, shop.show("Tom").willpower) == (2, 0)
    shop.work("Wagon", dice=hits(2, 6))
    last = shop.work("Wagon", dice=hits(1, 8))
    assert (last.by, last.outcome, last.hours, shop.show("Wagon").hours) == ("Tom", "success", 8, 8)
    assert "It is 20:00, right on hour 8" in last.verdict


def test_a_crafter_who_ran_late_makes_the_whole_machine_late(shop):
    shop.start("machine", "Wagon", by="Ada", components=WAGON, due="5")
    shop.work("Wagon", dice=hits(0, 6))
    shop.work("Wagon", dice=hits(3, 6))
    assert ahead(shop, "Wagon").within == 0


def test_a_component_that_is_handed_over_is_not_worked_on_in_the_past(shop):
    parts = [WAGON[0], "Seat: reproduction, simple, size 1"]
    shop.start("machine", "Cart", by="Ada", components=parts, begins="noon")
    shop.work("Cart", dice=hits(1, 6))
    shop.set("Cart", {"components.Seat.crafter": "Tom"})
    assert [one["crafter"] for one in shop.players.show("Cart").components] == ["Ada", "Tom"]
    assert "It is 17:00" in shop.work("Cart", by="Tom", dice=hits(1, 6)).verdict
    with pytest.raises(NotAllowed, match="assist as well"):
        shop.set("Cart", {"assistants": "Tom"})
    shop.add_character("Spy", {"composure": 3, "crafts": "3 (Locks)"}, secret=True)
    with pytest.raises(BadInput, match="Spy is secret"):
        shop.set("Cart", {"components.Frame.crafter": "Spy"})


def test_another_player_consents_to_being_named_and_then_rolls_their_own(shop):
    ada, tom = shop.seat("Ada", trusted=True), shop.seat("Tom")
    asked = ada.start("machine", "Wagon", components=WAGON)
    assert (asked.kind, shop.names("project")) == ("request", [])
    assert ada.requests().requests[0].waits_for == "Tom or the game master"
    tom.approve(asked.request)
    assert (tom.work("Wagon").kind, ada.work("Wagon").kind) == ("work", "work")

    shop.start("machine", "Cart", by="Ada", components=WAGON)
    shop.set("Tom", {"crafts_specialities": "Engines, Gunsmithing"})
    assert tom.work("Cart", component="Frame").kind == "request"
    asked = ada.work("Cart", component="Boiler")
    assert asked.kind == "request"
    assert tom.approve(asked.request).by == "Tom"


def test_two_muskets_by_dawn_are_not_each_as_likely_as_one(shop):
    muskets(shop, "First")
    both = after(ONE_MUSKET, ONE_MUSKET)
    assert shop.odds("craft", by="Ada", **MUSKET, **NIGHT).within == ready(both, 12)
    muskets(shop, "Second", "Third")
    assert ahead(shop, "First").within == ready(ONE_MUSKET, 12)
    agrees(ahead(shop, "Second"), both)
    agrees(ahead(shop.players, "Third"), after(both, ONE_MUSKET))
    assert ahead(shop, "Second").answer.startswith("Ready by dawn (06:00), after First: 13.3%.")

    # The hours stay spent once the first is finished, and come back if its roll is undone.
    shop.work("First", dice=hits(1, 6))
    assert ahead(shop, "Second").within == ready(after(job(3, 6, 4, 4), ONE_MUSKET), 8)
    shop.work("First", dice=hits(3, 6))
    assert ahead(shop.players, "Second").within == ready(ONE_MUSKET, 4)
    shop.undo()
    assert shop.show("Second").hours_left == 8
    assert "It is 02:00 the next day" in shop.work("Second", dice=hits(1, 6)).verdict
    assert shop.show("First").hours_left == 4


def test_only_work_that_is_due_is_promised_and_urgent_work_goes_first(shop):
    shop.start("craft", "Some day", by="Ada", **MUSKET)
    muskets(shop, "First")
    assert ahead(shop, "First").within == ready(ONE_MUSKET, 12)
    muskets(shop, "Second", urgent=True)
    assert ahead(shop, "Second").within == ready(ONE_MUSKET, 12)
    assert ahead(shop, "First").within == ready(after(ONE_MUSKET, ONE_MUSKET), 12)
    shop.work("Some day", dice=hits(0, 6))
    assert ahead(shop, "Second").within == ready(ONE_MUSKET, 8)


def test_a_later_project_joins_the_crafters_clock(shop):
    muskets(shop, "First")
    muskets(shop, "At half past ten", begins="22:30")
    agrees(ahead(shop, "At half past ten"), after(ONE_MUSKET, ONE_MUSKET, spare=4.5))
    shop.work("First", dice=hits(1, 6))
    assert shop.show("At half past ten").hours_left == 7.5
    muskets(shop, "The same night")
    assert shop.show("The same night").hours_left == 8


def test_a_project_that_begins_earlier_in_the_same_night_shares_it(shop):
    muskets(shop, "First", begins="20:00")
    muskets(shop, "Second")
    assert ahead(shop, "Second").within == ready(after(ONE_MUSKET, ONE_MUSKET), 12)


def test_a_component_is_promised_by_its_own_crafter_alone(shop):
    shop.start("machine", "Wagon", by="Ada", components=WAGON, due="20")
    muskets(shop, "Musket")
    agrees(ahead(shop, "Musket"), after(FRAME, ONE_MUSKET))
    shop.start("machine", "Cart", by="Ada", components=WAGON, due="30")
    adas = after(after(FRAME, ONE_MUSKET), FRAME)
    agrees(ahead(shop, "Cart"), joined(adas, after(BOILER, BOILER), max))


def test_players_learn_nothing_of_a_secret_project_from_the_clock(tmp_path):
    def seen(secret):
        with Campaign.create(tmp_path / f"{secret}.gearwright", system="nwod", name="G") as shop:
            shop.add_character("Ada", {"composure": 2, "crafts": "3 (Gunsmithing)"})
            if secret:
                muskets(shop, "Assassin's gun", secret=True)
                shop.work("Assassin's gun", dice=hits(1, 6))
            muskets(shop, "Musket")
            if secret:
                shop.work("Assassin's gun", dice=hits(1, 6))
                assert ahead(shop, "Musket").within == ready(after(job(2, 6, 3, 4), ONE_MUSKET), 8)
            assert not shop.work("Musket", dice=hits(1, 6)).secret
            ada = shop.seat("Ada")
            answers = (ada.status(), ada.log(), ada.odds("craft", **MUSKET, **NIGHT))
            return json.dumps([one.to_json() for one in answers], default=str), ada.export()

    assert seen(secret=True) == seen(secret=False)
