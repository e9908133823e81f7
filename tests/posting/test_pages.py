import json
from pathlib import Path

import pytest
from posting.readers import Page

from gearwright import BadInput, CampaignError
from gearwright.publish.folder import MANIFEST, write_folder
from gearwright.publish.formats import FORMATS
from gearwright.publish.tabular import as_csv
from gearwright.systems import SYSTEMS


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def seen(campaign):
    """Everything that is written for players."""
    folder = campaign.publish(campaign.path.stem).parent
    posts = [campaign.post(turn=turn) for turn in campaign.turns()]
    texts = [campaign.post(turn=post.turn, format=f) for post in posts for f in FORMATS]
    return contents(folder), texts, [(json.dumps(p.to_json()), as_csv(p)) for p in posts]


@pytest.mark.parametrize("system", SYSTEMS)
def test_pages_are_whole_and_every_link_stays_in_the_folder(new_campaign, run, system):
    campaign = new_campaign(system, example=True)
    assert run("publish site").status == 0
    files = contents("site")
    pages = {name: Page(text.decode()) for name, text in files.items() if name.endswith(".html")}
    assert {link for page in pages.values() for link in page.links} == {
        *files.keys() - {MANIFEST},
        "data:,",
    }
    assert not any("script" in page.tags for page in pages.values())
    for entry in campaign.players.log().events:
        assert entry.kind == "turn" or entry.verdict in pages[f"turn-{entry.turn}.html"].text
    assert all(name in pages["sheets.html"].text for name in campaign.players.names("character"))
    assert campaign.system.game.title in pages["rules.html"].text


@pytest.mark.parametrize("system", SYSTEMS)
def test_secret_things_and_rolls_change_nothing_that_players_get(new_campaign, system):
    def played(secrets):
        campaign = new_campaign(system, example=True)
        known = campaign.show(campaign.names("character")[0])
        if secrets:
            for name in ("Spy", "Newcomer"):
                campaign.add_character(name, known.entries, secret=True)
            campaign.save_action("roll", "Plot", by="Spy", expression="3d6")
            campaign.resolve(campaign.plan("[X] Plot x2"))
        campaign.turn("Later")
        campaign.add_character("Newcomer", known.entries)
        campaign.roll("roll", by="Newcomer", expression="2d6", dice="1,2")
        if secrets:
            campaign.roll("roll", by=known.name, expression="1d20", secret=True)
            campaign.undo()
        return seen(campaign)

    assert played(secrets=True) == played(secrets=False)


def test_a_hidden_tier_and_a_secret_project_change_nothing_that_players_get(new_campaign):
    def played(tier, curse):
        campaign = new_campaign()
        campaign.add_character("Greta", {"mind": 4, f"trait.{curse}": "-1, hidden"})
        work = {"by": "Greta", "using": "mind", "difficulty": 1}
        if tier > 3:
            campaign.start("invention", "Bomb", tier=1, secret=True, **work)
            campaign.resolve(campaign.plan("[X] Bomb x9"), seed=1)
        campaign.start("invention", "Boiler", tier=tier, **work)
        for _ in range(3):
            campaign.turn()
            campaign.resolve(campaign.plan("[X] Boiler"), dice="6,1,1")
        return seen(campaign)

    pages, *_ = low = played(3, "Cursed")
    assert low == played(6, "Poisoned")
    assert b"<polyline" in pages["project-boiler.html"]
    assert b"3/???" in pages["project-boiler.html"]


def test_publishing_again_updates_and_tidies_only_its_own_pages(new_campaign):
    campaign = new_campaign(example=True)
    campaign.publish("site")
    Path("site/notes.html").write_text("mine")
    campaign.rename("Greta", "Grete")
    campaign.publish("site")
    campaign.publish("fresh")
    assert contents("site") == contents("fresh") | {"notes.html": b"mine"}


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("name", ["index.html", MANIFEST])
def test_a_file_that_it_did_not_write_stops_everything(new_campaign, published, name):
    campaign = new_campaign(example=True)
    campaign.publish("site") if published else Path("site").mkdir()
    Path("site", name).write_text("mine")
    before = contents("site")
    campaign.turn()
    with pytest.raises(BadInput, match=name):
        campaign.publish("site")
    assert contents("site") == before


def test_names_that_share_their_letters_get_a_page_each(new_campaign):
    campaign = new_campaign()
    names = ["Zoë", "Zoe", "Zoe 2", "工匠", "職人", "../../x", "CON"]
    for name in names:
        campaign.add_character(name)
    campaign.publish("site")
    assert len(list(Path("site").glob("character*.html"))) == len(names)


def test_an_interrupted_run_can_be_repeated(monkeypatch):
    write_folder(Path("site"), {"a.html": "1", "b.html": "1"})
    move = Path.replace

    def failing(source, target):
        if target.name == "b.html":
            raise OSError(28, "No space left on device")
        return move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing)
        with pytest.raises(CampaignError, match="No space"):
            write_folder(Path("site"), {"a.html": "2", "b.html": "2"})
    write_folder(Path("site"), {"a.html": "3", "b.html": "3"})
    assert [Path("site", name).read_text() for name in ("a.html", "b.html")] == ["3", "3"]


def test_a_file_is_not_a_folder(new_campaign, run):
    assert "not a folder" in run("publish", new_campaign().path).err
    assert "Name the folder" in run("publish", "").err
