import io
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from posting.readers import VOTE, from_bbcode

from gearwright import BadInput, NotAllowed
from gearwright.cli import main
from gearwright.engine import DiceRule
from gearwright.systems import SYSTEMS
from gearwright.votes.picks import Pick
from gearwright.votes.reading import read_votes

PLAN = """\
[QUOTE="Reader, post: 1, member: 2"][B][X] Plan Full Steam[/B]
-[X] Work on the [COLOR=rgb(1, 2, 3)]Boiler[/COLOR] (2 actions)
--[X] Mind the rivets
-[x][Greta] Craft flintlocks
-[X] Visit the duke
[b]No. of Votes: 12[/b]
[spoiler=Voters][url="https://forum.example/1"]Zoë[/url][/spoiler][/QUOTE]
"""
BOILER = Pick("Boiler", "project")


@pytest.fixture
def campaign(new_campaign):
    campaign = new_campaign(example=True)
    campaign.save_action(
        "craft", "Craft flintlocks", by="Greta", item="Flintlock", using="mind,engineering"
    )
    Path("plan.txt").write_text(PLAN, "utf-8")
    return campaign


def test_a_pasted_plan_becomes_a_well_formed_post(campaign, run):
    campaign.turn("Winter")
    before = campaign.version
    assert run("resolve plan.txt --json").json["rolls"] == 3
    assert campaign.version == before
    faces = [5, 5, 1, 1, 1, 1, 1], [6, 6, 6, 6, 2, 2, 2], [5, 6, 3, 3, 3, 3, 3, 3, 3]
    ran = run("resolve plan.txt --yes --json --dice", " ".join(map(str, faces)))
    assert tuple(event["dice"] for event in ran.json["events"]) == faces
    shown = from_bbcode(run("post --format bbcode").out)
    assert "Mind 3 + Engineering 5 + Steady hands 1 → 9d6: 5 6 3 3" in shown
    assert "Progress 6/???" in shown
    assert "Greta gains 1 Experience with Flintlock." in shown
    assert not VOTE.search(shown)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("[X] Boiler", 1),
        ("boiler", 1),
        ("[X] Rest\n\x1b[32m[X] Boiler\x1b[0m", 1),
        ("1. Boiler", 1),
        ("> - **[x]** Continue working on the `boiler`.", 1),
        ("\\[X\\] Boiler", 1),
        ("–[ X ]\u00a0Boi\u200bler ×3", 3),
        ("[LIST][*][✓][Workshop] 2x Boiler[/LIST]", 2),
        ("☒ Otto: Boiler, twice", 2),
        ("［Ｘ］ Otto’s Boiler", 1),
        ("[X] Otto\n-[X] Boiler", 1),
        ("[X] [S]Craft flintlocks[/S] Boiler", 1),
        ("[X] Plan Boiler or bust\r\n-[X] Boiler x 2\r\n", 2),
    ],
)
def test_sure_lines(campaign, text, times):
    plan = campaign.plan(text)
    assert not plan.unsure
    assert [line.pick for line in plan.lines if line.pick] == [
        Pick("Boiler", "project", None, times)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[X] Don't work on the Boiler",
        "[X] Sell the Boiler",
        "[X] Boilr",
        "[X] Boiler?",
        "[] Workshop\n-[X] Boiler",
        "[X] Plan Boiler",
        "[X] Visit the duke\nI do like the boiler",
        "[X] Boiler +2",
        "[X] Boiler (+3 dice)",
        "[X] Boiler x0",
        "[X] Boiler x2 x3",
        "[X] Boiler x99999",
        "[X] Boiler, Craft flintlocks",
        "[X] Flintlock",
        "[X][Greta] Boiler",
        "[X] Greta\n-[X] Boiler",
        "[2] Boiler",
        "[X] Boiler\n-[X] 2 actions",
        "[X] Boiler\n-[X] Greta",
        "- [x] Boiler\n  - [x] only if it is dry",
        "Plan A\n- Boiler\nPlan B\n- Rest",
        "[X] Visit the duke\nBoiler",
        "[X] If the duke agrees\n-[X] Boiler",
        "Do not touch these:\nBoiler",
        "[X] Sell the boiler\n-[X] Boiler",
        "[X] Plan A\n-[X] Boiler\n[X] Plan B\n-[X] Visit the duke",
        "[X] Boiler\nNo. of Votes: 9\n[X] Visit the duke\nNo. of Votes: 9",
    ],
)
def test_nothing_is_rolled_on_a_guess(campaign, text):
    plan, before = campaign.plan(text), campaign.version
    assert plan.unsure
    assert plan.rolls == 0
    with pytest.raises(BadInput, match="Unsure"):
        campaign.resolve(plan)
    assert campaign.version == before


@pytest.mark.parametrize(
    "text",
    [
        "[ ] Boiler",
        "[-] Boiler",
        "[S][X] Boiler[/S]",
        "-[X] ~~Boiler~~",
        "[S][X] Rest\n[X] Boiler[/S]",
    ],
)
def test_story(campaign, text):
    assert {line.status for line in campaign.plan(text).lines} == {"story"}


def test_corrections(campaign, run):
    campaign.save_action("roll", "Boiler", expression="1d6")
    text = "[X] Boiler\n[X] Tinker\n[X] Craft flintlocks"
    assert len(campaign.plan(text).lines[0].suggestions) == 2
    plan = campaign.plan(text, {1: BOILER, 2: "project boiler x2 by greta", 3: None})
    assert [n.pick for n in plan.lines] == [BOILER, Pick("Boiler", "project", "Greta", 2), None]
    assert [entry.by for entry in campaign.resolve(plan).events] == ["Otto", "Greta", "Greta"]
    with pytest.raises(BadInput) as refused:
        campaign.plan(text, {1: "Boiler", 2: "Flintlock", 3: "Craft flintloks", 4: None})
    said = ["it is both", "is finished", "Did you mean Craft flintlocks", "from 1 to 3"]
    assert all(s in p.text for s, p in zip(said, refused.value.problems, strict=True))
    assert run("resolve plan.txt --line 2=Boiler --story 2").status == 2
    assert run("resolve plan.txt --line '2=action Boiler' --story 4 --json").json["rolls"] == 2


def test_a_refusal_or_too_few_dice_rolls_nothing(campaign):
    plan = campaign.plan(PLAN)
    before = campaign.export()
    with pytest.raises(BadInput, match=r"9d6 more for line 4 \(Craft flintlocks\)"):
        campaign.resolve(plan, dice=[1] * 14)
    with pytest.raises(BadInput, match="Too many faces"):
        campaign.resolve(plan, dice=[1] * 24)
    assert campaign.export() == before
    campaign.retire("Greta")
    before = campaign.export()
    with pytest.raises(NotAllowed, match="Line 4, Craft flintlocks: Greta is retired"):
        campaign.resolve(plan)
    assert campaign.export() == before


def test_a_seed_gives_each_roll_its_own_dice_and_a_request_acts_once(campaign):
    plan = campaign.plan(PLAN)
    first = campaign.once("form", lambda: campaign.resolve(plan, seed=1))
    assert first[0].dice != first[1].dice
    assert campaign.once("form", lambda: campaign.resolve(plan, seed=1)) == first


def test_rolls_past_a_projects_end_are_left_unmade(campaign):
    campaign.set("Boiler", {"target": 4})
    resolution = campaign.resolve(campaign.plan("[X] Boiler x3"), dice=[6] * 7)
    assert len(resolution.events) == 1
    assert resolution.spare == ("Line 1: 2 rolls not made, as Boiler has ended.",)


def test_a_secret_roll_is_left_out_of_a_pasted_resolution(campaign, run):
    Path("plan.txt").write_text("[X] Powder mill\n[X] Boiler")
    assert run("resolve plan.txt --json").json["lines"][0]["secret"]
    pasted = run("resolve plan.txt --yes --format bbcode").out
    assert "Boiler" in pasted
    assert "Powder" not in pasted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_in_any_usual_encoding(campaign, encoding, monkeypatch):
    campaign.rename("Boiler", "Chaudière")
    content = "[X] Plan Zoë’s\r\n–[X] Work on the Chaudière\r\n".encode(encoding)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert main(["resolve", "--yes"]) == 0
    assert campaign.log(last=1).events[0].subject == "Chaudière"


@pytest.mark.parametrize(("last", "rolled"), [("no", []), ("yes", ["Boiler", "Boiler", None])])
def test_a_terminal_asks(campaign, monkeypatch, last, rolled):
    Path("plan.txt").write_text("[X] Boilr\n[X] Sell the boiler\n[X] Tinker\n[X] Guns")
    answers = ["1", "nonsense", "story", "3", "Boiler", "4", "Craft flintlocks", last]
    keyboard = io.StringIO("\n".join(answers) + "\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    before = campaign.version
    main(["resolve", "plan.txt"])
    assert [entry.subject for entry in campaign.log().events[before:]] == rolled


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "empty"),
        ("x" * 100_001, "100,000"),
        ("a\n" * 1001, "1,000"),
        ("Boiler x200\n" * 2, "200"),
    ],
    ids=range(4),
)
def test_limits(campaign, text, said):
    with pytest.raises(BadInput, match=said):
        campaign.resolve(campaign.plan(text))


@given(st.lists(st.sampled_from([*"[]-Xx \n~*1?", "[X]", "[S]", "[/S]", "&#0;", "\ud800"])))
def test_any_paste_is_read_or_refused(pieces):
    with suppress(BadInput):
        assert all(vote.text.isprintable() for vote in read_votes("".join(pieces)))


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_system_resolves_its_projects_and_saved_actions(new_campaign, system):
    campaign = new_campaign(system, example=True)
    rule = next(r for r in campaign.system.rules if issubclass(r, DiceRule) and r.examples)
    campaign.save_action(rule.command, "The usual", **rule.examples[0])
    projects = [card.name for card in campaign.players.status().projects if not card.outcome]
    plan = campaign.plan("".join(f"[X] {name}\n" for name in ["The usual", *projects]))
    first, *rest = campaign.resolve(plan, seed=3).events
    assert first.dice == rule(**rule.examples[0]).roll(seed=3).dice
    assert [entry.subject for entry in rest] == projects
    assert first.verdict in from_bbcode(campaign.post(format="bbcode"))
