"""Sub-votes that name an option of their roll."""

import pytest

from gearwright import BadInput

RIFLE = "Rifle for the watch"


@pytest.fixture
def campaign(new_campaign):
    return new_campaign("nwod", example=True)


def by_hand(campaign, **options):
    entry = campaign.work(RIFLE, seed=5, **options)
    campaign.undo()
    return entry.steps


@pytest.mark.parametrize(
    ("text", "corrections", "options"),
    [
        ("\n-[X] Spend Willpower", {}, {"willpower": True}),
        ("\n-[X] Use a point of will power on it", {}, {"willpower": True}),
        (", with Willpower", {}, {"willpower": True}),
        (", with Willpower", {1: RIFLE}, {"willpower": True}),
        ("\n-[X] Willpower\n-[X] Work alone", {}, {"willpower": True, "alone": True}),
        ("\n-[X] Spend Willpower", {2: None}, {}),
        ("\n-[ ] Spend Willpower", {}, {}),
        ("\n-[X] Try really hard", {2: "willpower"}, {"willpower": True}),
        ("\n-[X] Magic, 2 dice", {2: "magic=2"}, {"magic": 2}),
        ("\n-[X] Tom helps", {2: "assistants=Tom"}, {"assistants": ["Tom"]}),
        ("\n-[X] In the rain", {2: "modifier=Rain=-1"}, {"modifiers": ["Rain=-1"]}),
    ],
)
def test_an_option_is_rolled_as_if_it_were_typed(campaign, text, corrections, options):
    expected = by_hand(campaign, **options)
    [entry] = campaign.resolve(campaign.plan(f"[X] {RIFLE}{text}", corrections), seed=5).events
    assert entry.steps == expected


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        ("\n-[X] Don't spend Willpower", "willpower"),
        ("\n-[X] Spend Wilpower", "willpower"),
        ("\n-[X] Spend 2 Willpower", "willpower"),
        ("\n-[X] Spend Willpower on the rifle", "willpower"),
        ("\n-[X][Never] Spend Willpower", "willpower"),
        ("\n[X] Spend Willpower", "willpower"),
        ("\n- Spend Willpower", "willpower"),
        (" x2\n-[X] Spend Willpower", "willpower"),
        ("\n-[X] Use 2 dice of magic", "magic=2"),
        ("\n-[X] Get Tom to help", "assistants=Tom"),
    ],
)
def test_an_option_that_is_not_wholly_understood_is_asked_about(campaign, text, suggested):
    text = f"[X] {RIFLE}{text}"
    [line] = campaign.plan(text).unsure
    assert (line.number, line.suggestions[0].name) == (2, suggested)
    assert campaign.plan(text, {2: line.suggestions[0]}).lines[0].options == (suggested,)


def test_an_option_goes_with_its_roll(campaign):
    text = f"[X] Steam wagon\n[X] {RIFLE}\n-[X] Spend Willpower"
    assert [line.options for line in campaign.plan(text).lines] == [(), ("willpower",), ()]
    plan = campaign.plan(text, {2: None})
    assert [(n.status, n.options) for n in plan.lines[::2]] == [("matched", ()), ("story", ())]
    with pytest.raises(BadInput, match="Did you mean willpower"):
        campaign.plan(text, {3: "wilpower=yes"})


def test_a_trait_on_the_sheet_is_asked_about(new_campaign):
    campaign = new_campaign(example=True)
    campaign.save_action("craft", "Guns", by="Greta", item="Flintlock", using="mind,engineering")
    text = "[X] Guns\n-[X] Steady hands\n-[X] Mind the rivets"
    assert [line.status for line in campaign.plan(text).lines] == ["matched", "unsure", "story"]
    assert campaign.plan(text).lines[1].suggestions[0].name == "traits=Steady hands"
    [entry] = campaign.resolve(campaign.plan(text, {2: "without=Steady hands"})).events
    assert len(entry.dice) == 8
