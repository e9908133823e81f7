import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import BadInput, Campaign, GearwrightError, NotAllowed

GRETA = {"by": "Greta", "using": "mind"}


def state(view):
    return [
        (c.kind, c.name, c.owner, c.retired, c.entries)
        for cards in view.status(everything=True).things.values()
        for c in cards
    ]


def test_undo_takes_back_every_effect_and_stays_in_the_log(game):
    before = state(game)
    crafted = game.roll("craft", item="Pump", dice="5,5,1", **GRETA)
    undone = game.undo()
    assert state(game) == before
    assert (game.entry(crafted.event).state, undone.corrects) == ("undone", crafted.event)
    with pytest.raises(NotAllowed, match="undone already"):
        game.undo(crafted.event)


def test_undo_names_the_events_that_depend_on_its_target(game):
    first, second = (game.work("Glider", dice="5,1,1") for _ in range(2))
    with pytest.raises(
        NotAllowed, match=rf"{second.event} \(Invention: Glider, by Greta\).*override"
    ):
        game.undo(first.event)
    raised = game.set("Greta", {"mind": 4})
    game.roll("check", difficulty=1, **GRETA)
    with pytest.raises(NotAllowed, match="Check"):
        game.undo(raised.event)


def test_an_unrelated_later_roll_does_not_stop_an_undo(game):
    crafted = game.roll("craft", item="Pump", dice="5,5,1", **GRETA)
    game.roll("check", difficulty=1, **GRETA)
    game.undo(crafted.event)
    assert game.show("Greta").crafted == {}


def test_a_reveal_outlives_undo(game):
    game.work("Glider", dice="5,5,5")
    game.undo()
    assert game.players.show("Glider").fraction == "0/5"


def test_amending_adds_a_die_and_keeps_the_others(game):
    crafted = game.roll("craft", item="Pump", dice="5,2,1", **GRETA)
    amended = game.amend(modifier="Good tools=+1", dice="6")
    assert (amended.dice, amended.outcome, amended.dice_origin) == ([5, 2, 1, 6], "normal", "typed")
    assert [(item.name, item.quality) for item in game.status().things["item"]] == [
        ("Pump", "normal")
    ]
    assert (game.show("Greta").crafted, game.entry(crafted.event).state) == ({"Pump": 1}, "amended")
    assert game.amend(modifier="Good tools=-2").dice == [5]
    game.undo()
    game.undo()
    assert [item.quality for item in game.players.status().things["item"]] == ["terrible"]


def test_amending_follows_a_corrected_sheet(game):
    game.work("Glider", dice="5,2,1")
    with pytest.raises(BadInput, match="changes nothing"):
        game.amend()
    game.set("Greta", {"trait.Gifted": "+1"})
    assert game.amend(dice="6", with_overrides=True).progress == game.show("Glider").progress == 2


def test_a_seeded_die_cannot_pass_as_generated(game):
    game.roll("check", difficulty=1, **GRETA)
    assert game.amend(modifier="+1", seed=3).dice_origin == "seeded"


def test_renaming_handing_over_and_retiring(game):
    game.add_character("Otto", {"mind": 1})
    game.roll("craft", item="Pump", dice="5,5,1", **GRETA)
    game.rename("Pump", "Bilge pump", kind="design")
    assert game.show("Greta").crafted == {"Bilge pump": 1}
    game.hand("Glider", "otto")
    assert game.work("Glider", dice="5").by == "Otto"
    assert game.work("Glider", by="Greta", dice="1,1,1").by == "Greta"
    game.retire("Otto")
    with pytest.raises(NotAllowed, match="retired"):
        game.work("Glider")
    assert [card.name for card in game.status().characters] == ["Greta"]
    game.restore("Otto")
    with pytest.raises(BadInput, match="exists already"):
        game.rename("Otto", "GRETA")


def test_a_repeated_request_acts_once(game):
    first, again = (game.once("tap-1", lambda: game.work("Glider")) for _ in range(2))
    assert first == again
    assert game.show("Glider").actions == 1


def test_a_transaction_is_all_or_nothing(game):
    def both():
        with game.transaction():
            game.work("Glider")
            game.work("No such thing")

    before = game.export()
    with pytest.raises(BadInput):
        both()
    assert game.export() == before


def test_turns_and_pages_of_the_log(game):
    game.turn("Spring")
    game.work("Glider", note="A fine morning")
    assert game.turns() == {0: "Opening", 1: "Spring"}
    assert [entry.kind for entry in game.log(turn=1).events] == ["turn", "work"]
    assert [entry.kind for entry in game.log(about="glider").events] == ["start", "work"]
    assert len(game.log(search="FINE morning").events) == 1
    page = game.log(last=4)
    assert [entry.event for entry in game.log(last=4, before=page.earlier).events] == [1, 2]


STEPS = [
    lambda c, n: c.work("Glider", seed=n),
    lambda c, n: c.roll("craft", item="Pump", seed=n, secret=n % 3 == 0, **GRETA),
    lambda c, n: c.command("award", by="Greta", stat="mind", experience=n + 1, secret=n % 2 == 0),
    lambda c, n: c.set("Greta", {"trait.Luck": f"+1, {n} uses" + ", hidden" * (n % 2)}),
    lambda c, n: c.start("invention", "Kite", target=3, difficulty=1, secret=True, **GRETA),
    lambda c, n: c.work("Kite", seed=n),
    lambda c, n: c.reveal("Kite"),
    lambda c, n: c.reveal(event=c.version - n % 3),
    lambda c, n: c.undo(),
    lambda c, n: c.undo(c.version - n % 4),
    lambda c, n: c.amend(modifier=f"{n % 3 - 1}", seed=n),
    lambda c, n: c.rename("Pump", "Kite", kind="design"),
    lambda c, n: c.turn(),
]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 9)), min_size=10, max_size=30))
def test_any_play_leaves_a_campaign_that_reads_and_round_trips(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("play")
    with Campaign.create(folder / "a", system="quest") as game, game.transaction():
        game.add_character("Greta", {"mind": 3})
        game.add("design", "Pump", {"difficulty": 1})
        game.start("invention", "Glider", tier=1, difficulty=1, **GRETA)
        for step, number in steps:
            version = game.version
            try:
                step(game, number)
            except (BadInput, NotAllowed):
                assert game.version == version
        with Campaign.import_(folder / "b", game.export()) as copy:
            assert (copy.export(), state(copy)) == (game.export(), state(game))
            assert copy.players.export() == game.players.export()
        public = [card.name for card in game.status(everything=True).projects if not card.secret]
        assert sorted(
            card.name for card in game.players.status(everything=True).projects
        ) == sorted(public)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: text.replace('"format": 2', '"format": 99', 1), "newer"),
        (lambda text: text.replace('"number": 3', '"number": 4'), "Event 3"),
        (lambda text: text.replace('"difficulty": 2', '"difficulty": -2'), "Event 3"),
        (lambda text: "[1, 2]", "not a Gearwright export"),
    ],
)
def test_a_faulty_export_is_refused_and_leaves_no_file(game, tmp_path, spoil, message):
    with pytest.raises(GearwrightError, match=message):
        Campaign.import_("copy.gearwright", spoil(game.export()))
    assert list(tmp_path.iterdir()) == [game.path]


def test_the_itemised_sheet_cannot_be_forged(game):
    with pytest.raises(BadInput, match="no input 'stats'"):
        game.roll("check", by="Greta", pool=9, stats=["Mind=9"], difficulty=1)
