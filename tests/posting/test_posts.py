"""After a change of wording, record the posts again: python -m tests.posting.test_posts"""

import tempfile
from pathlib import Path

import pytest

from gearwright import BadInput, Campaign
from gearwright.publish.formats import FORMATS
from gearwright.systems import SYSTEMS

RECORDED = Path(__file__).parent / "recorded"


def every_post(campaign, format):
    turns = campaign.turns() if format == "bbcode" else [None]
    return "\n".join(campaign.post(turn=turn, format=format) for turn in turns)


@pytest.mark.parametrize("system", SYSTEMS)
def test_posts_are_as_recorded_and_well_formed(new_campaign, system):
    from posting.readers import READERS, VOTE

    campaign = new_campaign(system, example=True)
    for format in FORMATS:
        text = every_post(campaign, format)
        assert text == (RECORDED / f"{system}-{format}.txt").read_text("utf-8"), __doc__
        assert not VOTE.search(READERS[format](text))


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_earlier_turn_is_posted_as_it_was_at_its_end(new_campaign, system, monkeypatch):
    campaign, then = new_campaign(system), []
    next_turn = campaign.turn

    def turn(name):
        post = campaign.post()
        for card in post.cards:
            now = campaign.players.show(card.name, kind=card.kind)
            assert (card.summary, card.sections) == (now.summary, now.sections)
        then.append(campaign.post(format="bbcode"))
        next_turn(name)

    monkeypatch.setattr(campaign, "turn", turn)
    campaign.system.example.play(campaign)
    campaign.rename(campaign.names("character")[0], "Someone else")
    assert len(then) > 1
    assert [campaign.post(turn=n, format="bbcode") for n in range(len(then))] == then


def test_a_turn_is_found_by_number_or_name(new_campaign, run):
    campaign = new_campaign(example=True)
    for given in ("2", "summer", "'Turn 2'", "'Turn 2: Summer'"):
        assert run(f"post {given} --json").json["turn"] == 2
    assert "Did you mean Summer?" in run("post Sumer").err
    assert "from 0 to 3" in run("post 9").err
    campaign.turn("Summer")
    with pytest.raises(BadInput, match="turn 2 or 4"):
        campaign.post(turn="Summer")


def test_amendments_undos_and_an_undone_turn(new_campaign):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 2})
    campaign.turn("Spring")
    campaign.roll("check", by="Greta", using="mind", difficulty=1, dice="1,2", note="Mistake")
    campaign.undo()
    campaign.roll("check", by="Greta", using="mind", difficulty=1, dice="3,4")
    campaign.turn("Too soon")
    campaign.undo()
    campaign.amend(modifiers=["Tools=+1"], dice="6")
    campaign.set("Greta", {"mind": 4})
    text = campaign.post(format="discord")
    assert "Turn 1: Spring" in text
    assert "Undone: Check, by Greta" in text
    assert "Mistake" not in text
    assert "amends #6" in text
    assert "Mind 2 + Tools 1 → 3d6: 3 4 **6**" in text
    assert "Rank: 4" in text


def test_a_revealed_history_is_posted_in_the_turn_of_its_reveal(new_campaign):
    campaign = new_campaign(example=True)
    campaign.reveal("Powder mill")
    assert "Powder mill" not in campaign.post(turn="Summer", format="bbcode")
    assert "Otto starts Powder mill" in campaign.post(format="bbcode")


if __name__ == "__main__":
    for name in SYSTEMS:
        with tempfile.TemporaryDirectory() as folder:  # noqa: SIM117
            with Campaign.example(Path(folder) / "example.gearwright", system=name) as example:
                for each in FORMATS:
                    recording = every_post(example, each).encode()
                    (RECORDED / f"{name}-{each}.txt").write_bytes(recording)
