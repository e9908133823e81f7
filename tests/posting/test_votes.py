"""Posts as forums, chats and vote counters give them, each with what it must come to."""

import pytest

from gearwright import BadInput, Campaign
from gearwright.votes.markup import PLAN_LEVELS
from gearwright.votes.picks import Pick
from gearwright.votes.reading import read_votes

URL = '[url="https://forum.example/posts/1"]'
TALLY = f"""\
[spoiler="Tally Results"]
[b]Vote Tally[/b] : The Boiler Quest | Page 3
[color=transparent]##### NetTally 4.0.2[/color]

[b]Task: Forge[/b]
— Voters: 2

[X][Forge] Boiler
[b]No. of Votes: 2[/b]
[b][◈] Plan: {URL}Brass[/url][/b]
[X] {URL}Flintlock[/url]
[X] {URL}Zoë[/url]

——————————————

[b]Task: Shop[/b]
— Voters: 1

[b]Support: 1[/b]
[X][Shop] Water wheel
[b]No. of Votes: 1[/b]
[spoiler="Voters"]
[X] {URL}Flintlock[/url]
[/spoiler]

Total No. of Voters: 3
[/spoiler]
"""


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    path = tmp_path_factory.mktemp("votes") / "votes.gearwright"
    with Campaign.create(path, system="quest", name="Votes") as campaign:
        for name in ("Otto", "Greta"):
            campaign.add_character(name, {"mind": 2, "engineering": 3})
        for name in ("Boiler", "Flintlock", "Water wheel", "Kite", "锅炉"):
            campaign.start(
                "invention", name, by="Otto", tier=3, difficulty=2, using="mind,engineering"
            )
        campaign.retire("Kite")
        yield campaign


def outcome(plan):
    """What is rolled, and with a ? what is asked about."""
    return ", ".join(
        str(line.pick).removeprefix("project ")
        if line.pick
        else f"?{line.suggestions[0].name if line.suggestions else ''}"
        for line in plan.lines
        if line.status != "story"
    )


QUOTES = [
    ('[QUOTE="Al, post: 1"]\n[X] Boiler\n[/QUOTE]\nToo risky for me.\n[X] Flintlock', "Flintlock"),
    ("[QUOTE][X] Boiler[/QUOTE][X] Flintlock", "Flintlock"),
    ('[QUOTE="[Bot] Al"][QUOTE]Hm[/QUOTE]\n[X] Boiler[/QUOTE]\n[X] Flintlock', "Flintlock"),
    ("[SPOILER=Old vote]\n[X] Boiler\n[/SPOILER]\n[X] Flintlock", "Flintlock"),
    ("[ISPOILER][X] Boiler[/ISPOILER]\n||[X] Water wheel||\n[X] Flintlock", "Flintlock"),
    ("[COLOR=transparent][X] Boiler[/COLOR]\n[X] Flintlock", "Flintlock"),
    ("> [X] Boiler\n\n[X] Flintlock", "Flintlock"),
    ("Al said:\n[X] Boiler\nClick to expand...\nNo.\n[X] Flintlock", "Flintlock"),
    ("Al said:\n[X] Boiler\nNo.\n[X] Flintlock", "?Boiler, ?Flintlock"),
    ("Spoiler: Old\n[X] Boiler\n[X] Flintlock", "?Boiler, ?Flintlock"),
    ("[X] Boiler\n[/QUOTE]\n[X] Flintlock", "?Boiler, Flintlock"),
    ("[X] Flintlock\n[QUOTE]\n[X] Boiler", "Flintlock, ?Boiler"),
    ("[QUOTE][X] Boiler[/QUOTE]\nSeconded.", "?Boiler"),
    ("[X] Plan Brass\n[SPOILER]\n-[X] Boiler\n[/SPOILER]", "?Boiler"),
    ("[QUOTE][X] Cancel[/QUOTE]\n-[X] Boiler", "?Boiler"),
    ("[X] Boiler [ISPOILER]x2[/ISPOILER]", "?Boiler"),
    ("[X] Boiler [SPOILER]only if it is dry[/SPOILER]", "?Boiler"),
    ("[QUOTE]Hm[QUOTE][X] Boiler[/QUOTE]\n[X] Flintlock[/QUOTE]", "Flintlock"),
]
STRIKES = [
    ("[s][X] Plan Old[/s]\n[X] Plan New\n-[X] Boiler", "Boiler"),
    ("[s][X] Boiler\n[X] Water wheel[/s][X] Flintlock", "Flintlock"),
    ("[X] Boiler [s]x2\n[X] Water wheel[/s]\n[X] Flintlock", "Boiler, Flintlock"),
    ("[s][X] Boiler\n[X] Sell the [/s]Flintlock", "?Flintlock"),
    ("[X] Boiler [s]now\n[X] Rest[/s] is sold", "?Boiler"),
    ("~~[X] Boiler\n[X] Water wheel~~\n[X] Flintlock", "Flintlock"),
    ("Yay~~\n[X] Boiler\nBye~~", "Boiler"),
    ("[X] B̶o̶i̶l̶e̶r̶ Flintlock", "Flintlock"),
    ("<s>Boiler</s>\nFlintlock", "Flintlock"),
    ("[s][X] Plan Old[/s]\n-[X] Boiler", "?Boiler"),
    ("[s][X] Rest\n[X] Boiler", "?Boiler"),
]
TASKS = [
    ("[X] Water wheel\n[Forge][X] Boiler\n[Shop][X] Flintlock", "Water wheel, Boiler, Flintlock"),
    (
        "[X] Plan Brass\n-[X][2 Actions] Boiler\n-[X][Abandon] Flintlock",
        "Boiler x2, ?Flintlock",
    ),
    ("[Pawn][X] Boiler", "?Boiler"),
    ("[X][Boiler] Yes", "?Boiler"),
    ("[X][2 Actions] Boiler x3", "?Boiler"),
    ("[X][Abandon] Plan Brass\n-[X] Boiler", "?Boiler"),
    ("[X] Cancel\n-[X] Boiler\n[X] Flintlock", "?Boiler, Flintlock"),
    ("[X] Postpone these\n-[X] Workshop\n--[X] Boiler", "?Boiler"),
    ("[X] Melt down\n[LIST][*][X] Boiler[/LIST]", "?Boiler"),
    ("[X] Postpone these:\n[X] Boiler", "?Boiler"),
    ("[B]Pawn[/B]\n[X] Boiler\n[B]Workshop[/B]\n[X] Flintlock", "?Boiler, Flintlock"),
    ("Cancel\nBoiler", "?Boiler"),
    ("Pawn\n[X] Boiler", "?Boiler"),
    ("Here is what we should put to one side:\n[X] Boiler", "?Boiler"),
    ("[X] Forge\n-[X] Pick one\n-[X] Boiler\n[X] Flintlock", "?Boiler, Flintlock"),
    ("[X] Boiler\n[X] Cancel that", "?Boiler"),
    ("[X] Pick 1 of these\n-[X] Boiler\n-[X] Flintlock", "?Boiler, ?Flintlock"),
    ("[X] Workshop (3 actions)\n-[X] Boiler x2\n-[X] Flintlock", "Boiler x2, Flintlock"),
    ("[X] Workshop (3 actions)\n-[X] Boiler\n-[X] Flintlock", "?Boiler, ?Flintlock"),
    ("[X] Turn 9\n-[X] Boiler", "?Boiler"),
]
RIVALS = [
    ("[X] Plan A\n-[X] Boiler\n[X] Go small\n-[X] Rest", "?Boiler"),
    ("[1] Go big\n-[X] Boiler\n[2] Go small\n-[X] Flintlock", "?Boiler, ?Flintlock"),
    ("[X] Ann's plan\n-[X] Boiler\n[X] Ben's plan\n-[X] Flintlock", "?Boiler, ?Flintlock"),
    ("Plan A\n[X] Boiler\nPlan B\n[X] Flintlock", "?Boiler, ?Flintlock"),
    ("[X] Boiler\nor\n[X] Flintlock", "?Boiler, ?Flintlock"),
    ("[X] Boiler\n[X] Or rest", "?Boiler"),
    ("[X] Boiler\n\nEdit: I am changing my vote.\n[X] Flintlock", "?Boiler, Flintlock"),
    ("[X] Boiler\nI agree with Al.\n[X] Boiler", "Boiler, ?Boiler"),
    ("[X][Forge] Plan A\n-[X] Boiler\n[X][Shop] Plan B\n-[X] Flintlock", "Boiler, Flintlock"),
]
TALLIES = [
    (TALLY, "Boiler, Water wheel"),
    (
        "[b]Task: Forge[/b]\n[X][Forge] Boiler\n[b]No. of Votes: 7[/b]\n"
        "[b]Task: Shop[/b]\n[X][Shop] Flintlock\n[b]No. of Votes: 5[/b]",
        "Boiler, Flintlock",
    ),
    (
        "[X] Plan Brass\n-[X] Boiler x2\nNo. of Votes: 18\n"
        "[X] Plan Powder\n-[X] Flintlock\n-[X] Water wheel\nNo. of Votes: 25",
        "Flintlock, Water wheel",
    ),
    (f"[X] Boiler\nNo. of Votes: 1\n[X] {URL}Flintlock[/url]", "Boiler"),
    (f"[X] Boiler\nNo. of Votes: 1\n[X] {URL}Flintlock[/url]\nVotes: 1", "?Boiler, ?Flintlock"),
    ("[X] Boiler\nNo. of Votes: 2\n[X] Al\n[X] Flintlock", "Boiler"),
    ("[X] Boiler\nNo. of Votes: 1\n[X] Flintlock", "Boiler, ?Flintlock"),
    ("7\n[X] Boiler\n5\n[X] Flintlock", "Boiler"),
    ("Task: Abandon\n[X] Boiler\nNo. of Votes: 3", "?Boiler"),
    ("[X] Boiler\nNo. of Votes: 0", "?Boiler"),
    (f"[X] {URL}Boiler[/url]", "Boiler"),
    *(
        (f"[{marker}] {text}\n[X] Flintlock", "?Boiler, Flintlock")
        for marker in ("#", "%", "±", "+9/-2", "12", "#1", "75%", "J", "?")
        for text in ("Boiler", "Plan Brass\n-[X] Boiler")
    ),
]
NAMES = [
    ("[X] Keep the Boiler", "?Boiler"),
    ("[X] Boiler ❌", "?Boiler"),
    ("[X] Waterwheel\n[X] Flint lock", "?Water wheel, ?Flintlock"),
    ("[X] Kite", "?"),
    ("[X] 继续锅炉", "?锅炉"),
    (f"[X] {'Rest and ' * 400}work on the Boiler", "?Boiler"),
    ("[X] Boiler\n-[X] Not this turn", "?Boiler"),
    ("[X] Boiler\nonly if it is dry", "?Boiler"),
    ("[X] Boiler\n-[X] Get Greta to help", "Boiler, ?"),
    ("[X] Boiler\n-[X] +2 dice", "Boiler, ?"),
]
ORDINARY = [
    "Here's my vote:\n[X] Boiler",
    "I don't think we should wait, if we can help it.\n[X] Boiler\n\nIf it fails, so be it.",
    "After thinking it over for a while, I have settled on this:\n[X] Boiler",
    "Sounds good\n[X] Boiler",
    "[X] No\n[X] Boiler\nMy flintlocs can wait.",
    "[X] Ann's plan\n-[X] Boiler",
    "[X] Plan: No Brakes, Never Stop\n-[X] Engineering\n--[X] Keep working on the boiler",
    "Plan Brass\n[X] Plan Brass\n-[X] Boiler",
    "[X] Plan Brass\n-[X][Action 1] Boiler\n--[X] Don't skimp on the rivets\n-[X] Stop the riot",
    "[X] Have Otto work on the Boiler\n[ ] Flintlock\nThe water is cold.",
    "[B]Personal actions[/B]\n[LIST]\n[*][X] Boiler\n[*][X] Rest\n[/LIST]",
    "Otto:\n* Boiler\n* Visit the duke",
    "[X] Write-in: \n-[X] Boiler",
    "[X] Write-in: Boiler",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [*QUOTES, *STRIKES, *TASKS, *RIVALS, *TALLIES, *NAMES, *((t, "Boiler") for t in ORDINARY)],
    ids=lambda value: value[:60],
)
def test_what_a_post_comes_to(campaign, text, expected):
    plan = campaign.plan(text)
    assert outcome(plan) == expected
    named = [line for line in plan.lines if "Boiler" in line.text or "Flintlock" in line.text]
    assert all(line.verdict != "Story" for line in named)


def test_the_tree_keeps_a_tallys_counts():
    def counts(text):
        votes = [vote for vote in read_votes(text) if vote.role == "vote"]
        return [(v.section, v.text, v.candidate.count, v.candidate.standing) for v in votes]

    assert counts(TALLY) == [("Forge", "Boiler", 2, ""), ("Shop", "Water wheel", 1, "1")]
    assert counts("7\n[X] A\n-[X] B\n5\n[X] C") == [
        ("", "A", 7, ""),
        ("", "B", 7, ""),
        ("", "C", 5, ""),
    ]
    assert counts("Vote Tally\n[12] A\n[3] B") == [("", "A", 12, ""), ("", "B", 3, "")]


@pytest.mark.parametrize(
    ("text", "correction", "expected"),
    [
        ("[X] Work on the boilr x2", "Boiler", "Boiler x2"),
        ("[X] Greta works on the boilr twice", "Boiler", "Boiler x2 by Greta"),
        ("[X][Greta][3 actions] The big kettle", "Boiler", "Boiler x3 by Greta"),
        ("[X] The big kettle, by Greta\n-[X] 2 actions", "Boiler", "Boiler x2 by Greta"),
        ("[X] Show Greta the boiler", "Boiler", "Boiler"),
        ("[X] Greta: boilr x2", "Boiler x1", "Boiler by Greta"),
        ("[X] Greta: boilr x2", "Boiler by Otto", "Boiler x2 by Otto"),
        ("[X] Greta: boilr x2", Pick("Boiler", "project"), "Boiler"),
    ],
)
def test_a_corrected_line_keeps_its_count_and_character(campaign, text, correction, expected):
    assert outcome(campaign.plan(text, {1: correction})) == expected


def test_suggestions_and_offers_keep_them_too(campaign):
    text = "[X] Greta: boilr x2"
    plan = campaign.plan(text)
    for pick in (plan.lines[0].suggestions[0], plan.offered[0]):
        assert outcome(campaign.plan(text, {1: pick})) == "Boiler x2 by Greta"
    with pytest.raises(BadInput, match="how many times"):
        campaign.plan("[X] Boiler x2 x3", {1: "Boiler"})


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: "".join(f"{'-' * depth}[X] Rest\n" for depth in range(n + 1)),
        lambda n: f"{'[QUOTE]' * n}Hm{'[/QUOTE]' * n}",
        lambda n: f"{'[S]' * n}Hm{'[/S]' * n}",
    ],
)
def test_nesting_has_a_limit(campaign, nested):
    assert campaign.plan(nested(PLAN_LEVELS)).lines
    with pytest.raises(BadInput, match=f"limit of {PLAN_LEVELS}"):
        campaign.plan(nested(PLAN_LEVELS + 1))


def test_a_very_long_number_is_only_text(campaign):
    digits = "9" * 5_000
    assert outcome(campaign.plan(f"[X] Boiler\n&#{digits};\nVotes: {digits}")) == "Boiler"
