"""A tally's winner, the figures beside a name, a plan's bill, and what its post says."""

from pathlib import Path

import pytest

from gearwright import BadInput, Campaign, NotAllowed

WORK = {"by": "Otto", "using": "mind", "target": 40, "tier": 4, "difficulty": 2}
TALLY = """\
[X] Plan Brass
-[X] Boiler x2
No. of Votes: 18
[X] Plan Powder
-[X] Flintlock
-[X] Water wheel
No. of Votes: 25"""
DECORATED = """\
[X] Plan: Sound Footing
-[X] Works = 5/5 dice, -50 R
--[X] Boiler = 13/40 (2 dice, -20 R) 42%
--[X] Water wheel = 0/40 (3 dice, -30 R)"""


def begun(campaign):
    campaign.add_character("Otto", {"mind": 3})
    campaign.add_character("Greta", {"mind": 3})
    campaign.add_stock("Gold", 20)
    campaign.add_stock("Actions", 4, owner="Otto", refill=4)
    campaign.start("invention", "Boiler", roll_cost={"Gold": 5, "Actions": 1}, **WORK)
    for name in ("Flintlock", "Water wheel"):
        campaign.start("invention", name, **WORK)
    campaign.set("Boiler", {"progress": 13})
    campaign.save_action("none", "Shop", by="Otto", yields={"Gold": 10})
    campaign.save_action("check", "Gamble", pool=3, difficulty=1, yields={"Gold": 50})
    campaign.turn("Spring")
    return campaign


@pytest.fixture(scope="module")
def unchanged(tmp_path_factory):
    with Campaign.create(tmp_path_factory.mktemp("tally") / "a", system="quest") as campaign:
        yield begun(campaign)


@pytest.fixture
def campaign(new_campaign):
    return begun(new_campaign())


def outcome(plan):
    """What is rolled, and with a ? what is asked about."""
    return ", ".join(
        line.verdict.removeprefix("Roll project ").partition(". ")[0]
        if line.pick
        else f"?{line.suggestions[0].name if line.suggestions else ''}"
        for line in plan.lines
        if line.status != "story"
    )


def counted(*options):
    return "\n".join(f"[X]{text}\nNo. of Votes: {votes}" for text, votes in options)


APPROVAL = counted((" Boiler", 4), (" Flintlock", 9), (" Rest", 7), (" Water wheel", 4))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (TALLY, {}, "Flintlock, Water wheel"),
        (TALLY, {"winners": [1]}, "Boiler x2"),
        (TALLY, {"top": 2}, "Boiler x2, Flintlock, Water wheel"),
        (TALLY.replace("18", "25"), {}, "?Boiler, ?Flintlock, ?Water wheel"),
        (TALLY.replace("18", "25"), {"winners": [4]}, "Flintlock, Water wheel"),
        (APPROVAL, {"top": 2}, "Flintlock"),
        (APPROVAL, {"top": 3}, "?Boiler, Flintlock, ?Water wheel"),
        (APPROVAL, {"top": 3, "winners": [7]}, "Flintlock, Water wheel"),
        (APPROVAL, {"top": 9}, "Boiler, Flintlock, Water wheel"),
        (
            counted(("[Forge] Boiler", 7), ("[Forge] Rest", 2), ("[Shop] Flintlock", 1)),
            {},
            "Boiler, Flintlock",
        ),
        (counted((" Boiler", 3), (" Flintlock", 0)), {"top": 2}, "Boiler"),
        (counted((" Boiler", 0), (" Flintlock", 0)), {}, "?Boiler, ?Flintlock"),
        ("Vote Tally\n[3] Boiler\n[12] Flintlock", {}, "Flintlock"),
        ("1\n[X] Boiler\n2\n[X] Flintlock", {}, "?Boiler, ?Flintlock"),
        ("[#1] Boiler\nVotes: 2\n[#2] Flintlock\nVotes: 5", {}, "?Boiler, ?Flintlock"),
        ("[X] Plan A\nVotes: 9\n-[X] Boiler\nVotes: 2", {}, "?Boiler"),
        ("[X] Plan A\n-[X] Boiler\n[X] Plan B\n-[X] Flintlock", {"winners": [3]}, "Flintlock"),
    ],
)
def test_a_tally_gives_its_winner(unchanged, text, options, expected):
    assert outcome(unchanged.plan(text, **options)) == expected


def test_top_and_winners_are_refused_where_they_mean_nothing(unchanged):
    with pytest.raises(BadInput, match="not a tally"):
        unchanged.plan("[X] Boiler\n[X] Flintlock", top=1)
    with pytest.raises(BadInput, match="Line 2 is not one of"):
        unchanged.plan(TALLY, winners=[2])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DECORATED, "Boiler, Water wheel"),
        (DECORATED.replace("-50", "-60"), "?Boiler, ?Water wheel"),
        (DECORATED.replace("13/", "12/"), "?Boiler, Water wheel"),
        ("[X] Boiler 13/41", "?Boiler"),
        ("[X] Boiler [13/???] – 42% chance", "Boiler"),
        ("[X] Boiler x2 (13/40, -10 Gold, -2 Actions)", "Boiler x2"),
        ("[X] Boiler (5 gold each, 3 actions)", "Boiler x3"),
        ("[X] Boiler (cost: 5 gp)", "Boiler"),
        ("[X] Boiler (-4 Gold)", "?Boiler"),
        ("[X] Boiler (-4 G)", "?Boiler"),
        ("[X] Flintlock (-2.5 Gold)", "Flintlock with cost.Gold=2.5"),
        ("[X] Flintlock (-2 Gold, -2 Gold)", "?Flintlock"),
        ("[X] Boiler " + "1% " * 21, "?Boiler"),
        ("[X] Flintlock (-2 G)", "?Flintlock"),
        ("[X] Flintlock x2 (-2 Gold)", "?Flintlock"),
        ("[X] Flintlock (+2 Gold)", "?Flintlock"),
        ("[X] Boiler (+2 dice)", "?Boiler"),
        ("[X] Boiler (-2 dice)", "?Boiler"),
        ("[X] Boiler (3 copies)", "?Boiler"),
        ("[X] Boiler (13/40, if it is dry)", "?Boiler"),
        ("[X] Boiler\n-[X] Go fast (2 dice)", "Boiler, ?"),
    ],
)
def test_figures_agree_supply_or_are_a_question(unchanged, text, expected):
    assert outcome(unchanged.plan(text)) == expected


def test_a_figure_that_is_not_used_is_named(unchanged):
    assert "no 'dice' or 'R'" in unchanged.plan(DECORATED).lines[2].verdict
    assert "'-20 Gold' is not paid" in unchanged.plan("[X] Bribe him (-20 Gold)").lines[0].verdict


def test_dice_and_costs_are_supplied_to_the_roll(new_campaign):
    campaign = new_campaign("plan-quest")
    campaign.add_character("Works", {"bonus": 0})
    campaign.add_stock("R", 60)
    for name in ("Boiler", "Water wheel"):
        campaign.start("project", name, by="Works", inputs={"inputs": {"cost": 40}})
    campaign.set("Boiler", {"progress": 13})
    plan = campaign.plan(DECORATED)
    assert [(one.name, one.cost, one.left) for one in plan.bill.totals] == [("R", 50, 10)]
    done = campaign.resolve(plan, dice="1,2,3,4,5")
    assert [entry.dice for entry in done.events] == [[1, 2], [3, 4, 5]]
    assert {one.name: one.amount for one in campaign.stock().stocks}["R"] == 10


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("[X] Boiler x4", []),
        ("[X] Boiler x5", ["Gold: the plan takes 25 of 20", "Otto's Actions: the plan takes 5 of"]),
        ("[X] Shop\n[X] Flintlock (-30 Gold)", []),
        ("[X] Flintlock (-30 Gold)\n[X] Shop", ["Put the line that gains it first"]),
        ("[X] Gamble\n[X] Flintlock (-30 Gold)", ["What a roll may yield is not counted"]),
    ],
)
def test_the_bill_counts_every_roll_and_no_luck(unchanged, text, short):
    problems = unchanged.plan(text).bill.problems
    assert len(problems) == len(short)
    assert all(said in problem.text for said, problem in zip(short, problems, strict=True))


def test_a_stand_in_pays_from_their_own_stock(unchanged):
    plan = unchanged.plan("[X] Boiler", {1: "Boiler by Greta"})
    assert "Greta's Actions: the plan takes 1 of 0" in plan.bill.problems[0].text


def test_a_plan_that_overspends_is_refused_whole_before_any_die(campaign, run):
    campaign.save_action("none", "Sell steam", yields={"Gold": 1}, needs=["Boiler"])
    Path("plan.txt").write_text("[X] Flintlock\n[X] Boiler x5\n[X] Sell steam")
    before = campaign.version
    assert "Gold 20 25 1 -4" in " ".join(run("resolve plan.txt").out.split())
    refused = run("resolve plan.txt --yes --dice 1")
    assert refused.status == 3
    assert all(said in refused.err for said in ("5 short", "1 short", "needs Boiler"))
    assert campaign.version == before
    shown = campaign.plan("[X] Boiler x4")
    campaign.spend("Gold", 1)
    with pytest.raises(NotAllowed, match="takes 20 of 19"):
        campaign.resolve(shown)


def test_the_command_line_takes_top_and_a_winner(campaign, run):
    Path("tally.txt").write_text(APPROVAL)
    assert "1 or 7, with --winner N" in run("resolve tally.txt --top 3").out
    rolled = run("resolve tally.txt --top 3 --winner 1 --yes --json").json["events"]
    assert [event["subject"] for event in rolled] == ["Boiler", "Flintlock"]


STORY = """\
[X] Plan Brass
-[X] Workshop
--[X] Gamble
--[X] Boiler
---[X] Polish the rivets
-[X] Visit the duke
-[ ] Insult the duke
-[X] Bomb
--[X] Hide it in the cellar
-[X] Ask about the Spy
No. of Votes: 9
[X] Plan Powder
-[X] Flee the city
No. of Votes: 2"""


def test_the_post_has_the_title_story_names_and_ledger(campaign):
    campaign.add_character("Spy", {"mind": 1}, secret=True)
    campaign.start("invention", "Bomb", secret=True, **WORK)
    campaign.add_stock("Iron", 3)
    campaign.set("Gold", {"amount+": 30}, note="Sold a musket")
    campaign.rename("Shop", "Stall")
    campaign.undo()
    first = campaign.resolve(campaign.plan(STORY), dice=[1] * 9).events[0].event
    amended = campaign.amend(first, modifiers=["Luck=+1"], dice="1")
    text = campaign.post(format="markdown")
    assert "### Plan Brass\n\n- Boiler: Polish the rivets\n- Visit the duke\n" in text
    assert "- Ask about the Spy\n\n### Gamble" in text
    assert (text.count("### Plan Brass"), amended.action) == (1, "Gamble")
    assert "| Gold | 20 | 30 | 5 | 45 |" in text
    assert "Sold a musket" in text
    left_out = ("New stock", "Stall", "Undone", "Flee", "Insult", "Powder", "Workshop")
    assert [word for word in left_out if word in text] == []
    assert "- Bomb\n- Hide it in the cellar\n" in text


def test_the_story_outlasts_an_undo_of_the_first_roll_but_not_of_all(campaign):
    plan = campaign.plan("[X] Plan Brass\n-[X] Shop\n-[X] Flintlock\n-[X] Visit the duke")
    first, second = (entry.event for entry in campaign.resolve(plan).events)
    campaign.undo(first)
    assert "Visit the duke" in campaign.post(format="bbcode")
    campaign.undo(second)
    campaign.work("Flintlock")
    assert "duke" not in campaign.post(format="bbcode")
