"""A system file in a campaign: sheets, projects, who decides what, and editing the file."""

import pytest

from gearwright import BadInput, Campaign, NotAllowed
from gearwright.systems import STARTERS
from gearwright.systems.files import starter, system_from_text

CLOCKS = starter("clocks").text


def edited(*pairs, text=CLOCKS):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return system_from_text(text)


@pytest.fixture
def crew(new_campaign):
    game = new_campaign(starter("clocks"))
    game.add_character("Vey", {"Action": "3"})
    game.add_character("Orlan")
    game.start("project", "Goggles", by="Vey", inputs={"segments": 6})
    game.work("Goggles", dice="6,1,1")
    return game


@pytest.mark.parametrize("name", STARTERS)
def test_turn_by_turn_gives_what_one_roll_gives(new_campaign, name):
    game, (rule,) = new_campaign(name), starter(name).rules.values()
    whole = rule().roll(seed=3)
    game.add_character("Ada")
    game.start(rule.command, "Work", by="Ada")
    for turn in range(1, whole.turns + 1):
        heading = f"{rule.definition.unit} {turn}".capitalize()
        steps = [step for step in whole.steps if step.label.partition(",")[0] == heading]
        faces = [die.face for step in steps for die in step.dice]
        last = game.work("Work", dice=faces or None)
    assert (last.outcome, last.figures) == (whole.outcome, whole.figures)
    assert game.players.show("Work").standing.outcome == whole.outcome
    assert game.verify().sound


def test_the_forecast_goes_on_from_the_progress_and_the_sheet(crew):
    crew.set("Vey", {"action": 1})
    expected = starter("clocks").rule("project", {"action": 1, "segments": 3}).odds().duration
    for view in (crew, crew.players):
        assert view.show("Goggles").work_left[0].rule.odds().duration == expected


def test_an_input_given_to_work_counts_once(crew):
    assert len(crew.work("Goggles", inputs={"extra": 1}, dice="1,1,1,1").dice) == 4
    assert len(crew.work("Goggles", dice="1,1,1").dice) == 3
    with pytest.raises(BadInput, match="segments"):
        crew.work("Goggles", inputs={"segments": 24})


def test_unfinished_work_is_kept_and_can_be_overridden(crew):
    crew.roll("project", by="Orlan", inputs={"segments": 9}, dice="4,1")
    crew.set("Project", {"progress": "5", "segments": "10"})
    assert crew.players.show("Project").standing == type(crew.show("Project").standing)(5, 10)
    crew.set("Project", {"outcome": "Done"})
    with pytest.raises(NotAllowed, match="finished"):
        crew.work("Project")


def test_a_player_works_and_the_game_master_decides_inputs(crew):
    vey = crew.seat("Vey")
    assert vey.work("Goggles", inputs={"extra": 4}).kind == "request"
    assert crew.seat("Orlan").work("Goggles").kind == "request"
    assert vey.start("project", "Boat").kind == "request"
    assert vey.roll("project", inputs={"action": 4}).kind == "request"
    assert vey.work("Goggles").kind == "work"
    assert crew.seat("Vey", trusted=True).start("project", "Raft").kind == "start"


def test_an_edit_says_what_it_does_and_leaves_the_past_alone(crew):
    new = edited(
        'target = "segments"', 'target = "2 * segments"',
        "[sheet]", "[sheet]\nluck = { min = 0, max = 3, default = 1 }",
        "gain = 3", "gain = 4",
    )  # fmt: skip
    before, past = crew.export(), crew.log().events
    preview = crew.use_system(new, preview=True)
    assert crew.export() == before
    assert preview.effects == (
        "Vey gains Luck 1.",
        "Orlan gains Luck 1.",
        "Goggles keeps its progress of 3, and needs 12 in all, not 6.",
    )
    with Campaign.open(crew.path) as elsewhere:
        assert crew.use_system(new).effects == preview.effects
        assert elsewhere.work("Goggles", dice="6,1,1").verdict == "Progress 7/12."
    assert crew.log().events[: len(past)] == past
    with Campaign.import_("copy.gearwright", crew.export()) as copy:
        assert copy.system.text == new.text
        assert (copy.verify().sound, copy.verify().replayed) == (True, 2)


def test_an_earlier_roll_is_not_amended_under_later_rules(crew):
    roll = crew.version
    crew.use_system(edited("gain = 3", "gain = 4"))
    with pytest.raises(NotAllowed, match="system file"):
        crew.amend(roll, inputs={"extra": -1})
    crew.undo()
    assert crew.system.text == CLOCKS
    assert crew.amend(roll, inputs={"extra": -1}).dice == [6, 1]


@pytest.mark.parametrize(
    "change",
    [
        ('name = "project"', 'name = "job"'),
        ("max = 4, default = 2", "max = 2, default = 2"),
        ("max = 24, default = 8", "max = 4, default = 4"),
        ("action", "skill", "max = 4, default = 2,", "max = 4,"),
    ],
)
def test_an_edit_that_stops_play_is_refused_and_loses_nothing(crew, change):
    with pytest.raises(NotAllowed, match="anyway"):
        crew.use_system(edited(*change))
    crew.use_system(edited(*change), anyway=True)
    assert crew.post(format="markdown")
    assert crew.players.status().to_json()
    crew.use_system(starter("clocks"))
    assert crew.work("Goggles", dice="6,1,1").outcome == "done"


def test_an_edit_is_public_even_if_it_touches_a_secret(crew):
    crew.add_character("Spy", secret=True)
    crew.use_system(edited("[sheet]", "[sheet]\nluck = { min = 0, max = 3, default = 1 }"))
    assert crew.players.show("Vey").entries == {"action": "3", "luck": "1"}
    assert crew.show("Spy").entries["luck"] == "1"
    assert "Spy" not in crew.players.export()


def test_saved_actions_plans_and_spreadsheets(crew):
    crew.save_action("project", "Tinker", by="Vey", inputs={"segments": 1})
    crew.set("Tinker", {"segments": 2})
    assert crew.show("Tinker").entries == {"segments": "2"}
    assert crew.roll_action("Tinker", dice="4,1,1").figures["progress"] == 2
    crew.resolve(crew.plan("[X] Work on Goggles"))
    assert crew.show("Goggles").standing.progress > 3
    crew.import_table("character", b"Name;Action\nWick;4\n")
    assert b"Wick,4" in crew.export_table("character")


def _hidden(text):
    return system_from_text(text if "reveal" in text else _with_reveal(text))


def _with_reveal(text):
    return text.replace("\ntarget =", '\nreveal = "progress >= 9000"\ntarget =')


# For each starter that can hide its target: the input that the target reads, and two values.
TARGETS = {
    "clocks": ("segments", 12, 24),
    "skill-challenge": ("complexity", 3, 5),
    "weekly-craft": ("price", 5000, 9000),
    "plan-quest": ("cost", 1500, 2000),
    "forge": ("grade", 2, 3),
}


def seen(game, rule):
    seat, found = game.seat("Ada"), []
    site = game.publish(f"{game.path}.site").parent
    asks = [
        lambda: game.players.export(),
        lambda: game.players.status(everything=True).to_json(),
        lambda: game.players.show("Work").to_json(),
        lambda: game.players.show("Work").entries,
        lambda: game.players.export_table("character"),
        lambda: game.post(format="bbcode"),
        lambda: {page.name: page.read_text() for page in site.glob("*.html")},
        lambda: seat.odds(rule).to_json(),
        lambda: seat.inputs(rule, by="Ada"),
        lambda: seat.start(rule, "Probe", inputs={"progress": 21}).to_json(),
    ]
    for ask in asks:
        try:
            found.append(ask())
        except (BadInput, NotAllowed) as refusal:
            found.append(str(refusal))
    return found


def begun(game, rule, inputs, secret=False):
    game.add_character("Ada")
    if secret:
        game.start(rule, "Doom", by="Ada", secret=True)
        game.work("Doom", seed=2)
    game.start(rule, "Work", by="Ada", inputs=inputs)
    game.seat("Ada", own_dice=True).work("Work", seed=1)
    return game


@pytest.mark.parametrize("name", STARTERS)
def test_players_see_no_difference(new_campaign, name):
    """Twins differ in a secret project and, where the rule allows it, in a hidden target."""
    (rule,) = starter(name).rules
    entry, *values = TARGETS.get(name, (None, None, None))
    system = _hidden(starter(name).text) if entry else name
    twins = [
        begun(new_campaign(system), rule, {entry: value} if entry else {}, secret)
        for value, secret in zip(values, (False, True), strict=True)
    ]
    assert seen(twins[0], rule) == seen(twins[1], rule)
    assert (twins[0].players.show("Work").standing.target is None) == bool(entry)


def test_players_see_no_difference_between_files_that_differ_in_what_is_hidden(new_campaign):
    forge = starter("forge").text
    other = edited("2 = 20", "2 = 31", "max = 3, default = 2", "max = 3, default = 3", text=forge)
    twins = [begun(new_campaign(one), "forge", {}) for one in (starter("forge"), other)]
    assert seen(twins[0], "forge") == seen(twins[1], "forge")


def test_the_target_is_told_when_its_test_holds_and_stays_told(new_campaign):
    game = begun(new_campaign("forge"), "forge", {"grade": 2})
    game.work("Work", dice="20")
    assert game.players.show("Work").standing.target == 20
    game.undo()
    assert game.players.show("Work").entries["grade"] == "2"


def test_a_sheet_is_checked_and_takes_steps(crew):
    crew.set("Vey", {"action+": 1})
    crew.set("Goggles", {"progress+": 2})
    assert crew.show("Vey").entries["action"] == "4"
    assert crew.show("Goggles").standing.progress == 5
    for stats in ({"action": 5}, {"acton": 1}):
        with pytest.raises(BadInput, match="action"):
            crew.add_character("Wick", stats)
